import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from matplotlib import pyplot
from matplotlib.figure import Figure
from scipy import stats

import pymulan as pm
from pymulan.experiment._friedman import blocks_for_friedman
from pymulan.experiment._wilcoxon import blocks_for_wilcoxon

# Table 6 of Demšar, "Statistical Comparisons of Classifiers over Multiple Data Sets" (2006).
DEMSAR = pd.DataFrame(
    [
        [0.763, 0.768, 0.771, 0.798],
        [0.599, 0.591, 0.590, 0.569],
        [0.954, 0.971, 0.968, 0.967],
        [0.628, 0.661, 0.654, 0.657],
        [0.882, 0.888, 0.886, 0.898],
        [0.936, 0.931, 0.916, 0.931],
        [0.661, 0.668, 0.609, 0.685],
        [0.583, 0.583, 0.563, 0.625],
        [0.775, 0.838, 0.866, 0.875],
        [1.000, 1.000, 1.000, 1.000],
        [0.940, 0.962, 0.965, 0.962],
        [0.619, 0.666, 0.614, 0.669],
        [0.972, 0.981, 0.9751, 0.975],  # Printed as 0.975 twice, but ranked 2 and 3.
        [0.957, 0.978, 0.946, 0.970],
    ],
    columns=["C4.5", "C4.5+m", "C4.5+cf", "C4.5+m+cf"],
)
# His Table 5: the critical values of the Nemenyi test for 2 to 10 classifiers.
CRITICAL_VALUES = {
    0.05: [1.960, 2.343, 2.569, 2.728, 2.850, 2.949, 3.031, 3.102, 3.164],
    0.10: [1.645, 2.052, 2.291, 2.459, 2.589, 2.693, 2.780, 2.855, 2.920],
}

tied_tables = arrays(
    np.int64,
    st.tuples(st.integers(2, 9), st.integers(3, 5)),
    elements=st.integers(0, 4),
    fill=st.nothing(),
)


def wilcoxon(first, second):
    return pm.wilcoxon_test({"a": first, "b": second}, greater_is_better=True).iloc[0]


def test_demsars_ranks_and_critical_differences():
    ranks = pm.mean_ranks(DEMSAR, greater_is_better=True)
    assert ranks.round(3).tolist() == [3.143, 2.000, 2.893, 1.964]
    strict = pm.nemenyi_test(DEMSAR, greater_is_better=True)
    assert round(strict.critical_difference, 2) == 1.25
    assert len(strict.groups) == 1
    loose = pm.nemenyi_test(DEMSAR, greater_is_better=True, alpha=0.1)
    assert round(loose.critical_difference, 2) == 1.12
    assert loose.groups == (("C4.5+m+cf", "C4.5+m", "C4.5+cf"), ("C4.5+cf", "C4.5"))


def test_demsars_friedman_statistic_is_ours_without_the_correction_for_ties():
    result = pm.friedman_test(DEMSAR, greater_is_better=True)
    # Three rows tie two methods and one ties all four.
    correction = 1 - (3 * (2**3 - 2) + (4**3 - 4)) / (14 * (4**3 - 4))
    assert round(result.statistic * correction, 2) == 9.28
    f = 13 * result.statistic / (14 * 3 - result.statistic)
    assert result.iman_davenport == pytest.approx(f)
    assert result.iman_davenport_p_value == pytest.approx(stats.f.sf(f, 3, 39))


def test_demsars_wilcoxon_example():
    pair = pm.wilcoxon_test(DEMSAR, greater_is_better=True).iloc[0]
    assert (pair.wins, pair.ties, pair.losses, pair.favoured) == (2, 2, 10, "C4.5+m")
    # His T of 12 ranks the two ties too: they raise both losses by 2, and half of 1 + 2 is added.
    assert pair.statistic + 2 * 2 + 1.5 == 12
    assert pair.p_value < 0.05


@pytest.mark.parametrize("alpha", CRITICAL_VALUES)
def test_published_critical_values(alpha):
    for k, published in enumerate(CRITICAL_VALUES[alpha], start=2):
        result = pm.nemenyi_test(np.ones((6, k)), greater_is_better=True, alpha=alpha)
        ours = result.critical_difference / np.sqrt(k * (k + 1) / 36)
        assert ours == pytest.approx(published, abs=1e-3)


@given(tied_tables.filter(lambda table: np.ptp(table, axis=1).any()))
def test_friedman_equals_scipy(table):
    ours, theirs = (
        pm.friedman_test(table, greater_is_better=True),
        stats.friedmanchisquare(*table.T),
    )
    assert (ours.statistic, ours.p_value) == pytest.approx(tuple(theirs), abs=1e-9)


@given(tied_tables.filter(lambda table: (table[:, 0] != table[:, 1]).sum() > 1))
def test_wilcoxon_with_ties_equals_scipys_exhaustive_permutation_test(table):
    a, b = table[:7, 0], table[:7, 1]
    if (a != b).any():
        theirs = stats.wilcoxon(a, b, method=stats.PermutationMethod())
        assert wilcoxon(a, b)[["statistic", "p_value"]].tolist() == pytest.approx(list(theirs))


@pytest.mark.parametrize(("n", "method"), [(6, "exact"), (45, "exact"), (250, "asymptotic")])
def test_wilcoxon_equals_scipy(n, method):
    a, b = np.random.default_rng(n).normal([[0.2], [0]], size=(2, n))
    theirs = stats.wilcoxon(a, b, method=method)
    assert wilcoxon(a, b)[["statistic", "p_value"]].tolist() == pytest.approx(list(theirs))


@given(tied_tables)
def test_direction_reverses_ranks_and_keeps_p_values(table):
    up, down = (pm.nemenyi_test(table, greater_is_better=way) for way in (True, False))
    np.testing.assert_allclose(up.mean_ranks + down.mean_ranks, table.shape[1] + 1)
    np.testing.assert_allclose(up.p_values, down.p_values)
    gaps = np.abs(np.subtract.outer(*[up.mean_ranks.to_numpy()] * 2))
    np.testing.assert_array_equal(up.p_values < 0.05, gaps > up.critical_difference)


def test_rounding_errors_are_ties():
    assert 0.1 + 0.2 != 0.3
    assert pm.mean_ranks([[0.1 + 0.2, 0.3]], greater_is_better=True).tolist() == [1.5, 1.5]
    assert wilcoxon([0.1 + 0.2], [0.3]).ties == 1
    assert wilcoxon([0.3, 0.8], [0.2, 0.9]).statistic == 1.5
    assert pm.mean_ranks([[1e-20, 2e-20]], greater_is_better=True).tolist() == [2, 1]


def test_nan_drops_a_row_from_ranks_but_only_from_its_own_pairs():
    holed = DEMSAR.copy()
    holed.iloc[0, 3] = np.nan
    ours, expected = (pm.friedman_test(t, greater_is_better=True) for t in (holed, DEMSAR[1:]))
    assert (ours.n_blocks, ours.statistic) == (13, expected.statistic)
    pairs = pm.wilcoxon_test(holed, greater_is_better=True)
    assert pairs["n_blocks"].tolist() == [14, 14, 13, 14, 13, 13]
    assert np.isnan(wilcoxon([np.nan], [1.0]).p_value)


def test_identical_methods_and_perfect_agreement():
    same = pm.friedman_test(np.ones((5, 3)), greater_is_better=True)
    assert (same.p_value, same.iman_davenport_p_value) == (1, 1)
    assert wilcoxon([1, 2], [1, 2])[["p_value", "favoured"]].tolist() == [1, None]
    agreed = pm.friedman_test([[1, 2, 3], [4, 5, 6]], greater_is_better=True)
    assert (agreed.iman_davenport, agreed.iman_davenport_p_value) == (np.inf, 1 / 6)


def test_holm():
    adjusted = pm.holm_correction([0.01, np.nan, 0.04, 0.03, 0.005, 0.9])
    np.testing.assert_allclose(adjusted, [0.04, np.nan, 0.09, 0.09, 0.025, 0.9])
    pairs = pm.wilcoxon_test(DEMSAR, greater_is_better=True)
    assert pairs["holm_p_value"].min() == 6 * pairs["p_value"].min()
    with pytest.raises(ValueError, match="from 0 to 1"):
        pm.holm_correction([2])


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ([[1], [2]], "at least two methods"),
        ([[1, 2], [np.nan, 1]], "1 rows without NaN"),
        ({"data": ["x", "y"], "a": [1, 2]}, "only numbers"),
        ([[1, np.inf], [1, 2]], "infinite"),
        (pd.DataFrame([[1, 2], [1, 2]], columns=["a", "a"]), "two columns named 'a'"),
    ],
)
def test_bad_tables(table, message):
    with pytest.raises(ValueError, match=message):
        pm.friedman_test(table, greater_is_better=True)


def test_the_diagram_names_every_method_and_joins_each_group():
    result = pm.nemenyi_test(DEMSAR, greater_is_better=True, alpha=0.1)
    [axes] = result.plot("AUC", Figure().subplots()).axes
    assert {"AUC", "CD = 1.12", "C4.5 (3.14)", "C4.5+m+cf (1.96)"} <= {
        text.get_text() for text in axes.texts
    }
    assert sum(line.get_linewidth() == 3 for line in axes.lines) == 2


RANKINGS = [
    pm.nemenyi_test(DEMSAR, greater_is_better=True),
    pm.bonferroni_dunn_test(DEMSAR, "C4.5", greater_is_better=True),
]


@pytest.mark.parametrize("result", RANKINGS)
def test_a_new_diagram_is_a_figure_that_pyplot_shows(result, tmp_path):
    figure = result.plot("AUC")
    assert figure is pyplot.gcf()
    figure.savefig(tmp_path / "ranks.pdf")
    pyplot.close(figure)
    assert (tmp_path / "ranks.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("result", RANKINGS)
def test_a_diagram_goes_on_the_given_axes_alone(result):
    figure, open_before = Figure(figsize=(9, 3)), pyplot.get_fignums()
    other, given = figure.subfigures().subplots(1, 2)
    assert result.plot("AUC", ax=given) is figure
    assert given.has_data()
    assert not other.has_data()
    assert tuple(figure.get_size_inches()) == (9, 3)
    assert pyplot.get_fignums() == open_before


@given(st.floats(0.0005, 0.3), st.integers(3, 12))
def test_the_blocks_needed_are_the_fewest_that_can_be_significant(alpha, n_methods):
    def unanimous(n_blocks):
        return np.tile(np.arange(n_methods), (n_blocks, 1))

    def wilcoxon(n_blocks):
        return pm.wilcoxon_test(unanimous(n_blocks)[:, :2], greater_is_better=True).p_value[0]

    def friedman(n_blocks):
        return pm.friedman_test(unanimous(n_blocks), greater_is_better=True).p_value

    needed = blocks_for_wilcoxon(alpha)
    assert wilcoxon(needed) < alpha <= wilcoxon(needed - 1)
    needed = blocks_for_friedman(n_methods, alpha)
    assert friedman(needed) < alpha
    assert needed == 2 or friedman(needed - 1) >= alpha


# Demšar's Table 5(b), for 2 to 10 methods. For 9 at 0.05 he prints 2.724, where the normal
# distribution has 2.734.
DUNN = {
    0.05: [1.960, 2.241, 2.394, 2.498, 2.576, 2.638, 2.690, 2.734, 2.773],
    0.10: [1.645, 1.960, 2.128, 2.241, 2.326, 2.394, 2.450, 2.498, 2.539],
}


@pytest.mark.parametrize("alpha", DUNN)
def test_bonferroni_dunn_has_demsars_critical_values(alpha):
    for k, q in enumerate(DUNN[alpha], start=2):
        found = pm.bonferroni_dunn_test(np.eye(14, k), 0, greater_is_better=True, alpha=alpha)
        assert found.critical_difference / np.sqrt(k * (k + 1) / 84) == pytest.approx(q, abs=5e-4)


@given(st.integers(0, 999))
def test_those_beyond_the_critical_difference_are_those_with_a_small_p(seed):
    random = np.random.default_rng(seed)
    scores = random.integers(0, 3, (12, 5)) + random.integers(0, 4, 5)
    found = pm.bonferroni_dunn_test(scores, 2, greater_is_better=True)
    assert {*found.better, *found.worse} == set(found.p_values.index[found.p_values < 0.05])
    assert all(scores[:, method].mean() > scores[:, 2].mean() for method in found.better)


@given(st.integers(0, 999))
def test_wins_ties_and_losses_equal_a_plain_count(seed):
    losses = np.random.default_rng(seed).choice([0.1, 0.2, np.nan], (6, 3))
    expected = [
        [sum(sign(a, b) for a, b in losses[:, [0, j]]) for sign in (np.less, np.equal, np.greater)]
        for j in (1, 2)
    ]
    assert pm.win_tie_loss(losses, greater_is_better=False, control=0).values.tolist() == expected
    totals = pm.win_tie_loss(losses, greater_is_better=False)
    assert totals.loc[0].tolist() == np.sum(expected, axis=0).tolist()


def test_the_control_must_be_a_column():
    with pytest.raises(ValueError, match="unknown method 'neu'; did you mean 'new'"):
        pm.bonferroni_dunn_test({"new": [1, 2], "old": [2, 1]}, "neu", greater_is_better=True)
