import zipfile
from functools import cache

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.exceptions import NotFittedError

import pymulan as pm
from pymulan.auto._ensemble import Ensemble
from pymulan.measures import MEASURES
from tests.auto.examples import curved, task_of, worded
from tests.encoding.tables import trees

NEW_X, NEW_Y, NEW_CHANCES = curved(3000, seed=1)
NEW = pm.MultiLabelInstances.from_arrays(NEW_X, NEW_Y)


@cache
def fitted():
    return pm.AutoLearner().fit(*curved(600)[:2])


def skill_of(model):
    return model.summary().loc["all together", "skill"]


def test_its_probabilities_are_near_the_true_ones_and_calibrated():
    chances = fitted().predict_proba(NEW_X)
    assert np.abs(chances - NEW_CHANCES).mean() < 0.06
    tenths = pd.DataFrame({"said": chances.ravel(), "true": NEW_CHANCES.ravel()})
    means = tenths.groupby((10 * tenths.said).astype(int)).mean()
    np.testing.assert_allclose(means.said, means.true, atol=0.06)


def test_the_summary_foretells_the_loss_on_new_rows():
    summary, chances = fitted().summary(), fitted().predict_proba(NEW_X)
    assert list(summary) == ["weight", "skill", "log loss", "average precision", "seconds"]
    assert list(summary.index[-2:]) == ["all together", "label frequencies"]
    assert summary.weight.min() >= 0
    assert 0.8 < summary.weight.sum() < 1.3
    loss = -np.log(np.where(NEW_Y, chances, 1 - chances)).mean()
    assert summary.loc["all together", "log loss"] == pytest.approx(loss, abs=0.03)
    with pytest.raises(NotFittedError):
        pm.AutoLearner().summary()


@pytest.mark.parametrize("make", [lambda: curved(800), lambda: worded(800, 12)])
def test_shuffled_labels_give_chance_and_its_own_estimate_says_so(make):
    X, Y = make()[:2]
    Y = np.random.default_rng(2).permutation(Y)
    model = pm.AutoLearner().fit(X[:400], Y[:400])
    assert pm.auc(Y[400:], model.predict_proba(X[400:])) == pytest.approx(0.5, abs=0.05)
    assert model.summary().skill.abs().max() < 0.015


@pytest.mark.parametrize("n_noisy", [0, 1])
def test_labels_that_never_vary_add_no_skill(n_noisy):
    random = np.random.default_rng(0)
    Y = np.tile([0, 1], (80, 30))
    Y[:, :n_noisy] = random.integers(2, size=(80, n_noisy))
    assert skill_of(pm.AutoLearner().fit(random.normal(size=(80, 4)), Y)) < 0.05


@pytest.mark.parametrize("option", ["groups", "order"])
def test_its_held_out_rows_follow_the_groups_or_times_of_an_outer_validation(option):
    """Rows come in sixes that are nearly alike, and only memory can tell their labels."""
    X, Y, _ = curved(60)
    units = np.repeat(np.arange(60), 6)
    X = X[units] + np.random.default_rng(0).normal(0, 0.01, (360, 5))
    data = pm.MultiLabelInstances.from_arrays(X, np.random.default_rng(1).permutation(Y)[units])
    assert skill_of(pm.AutoLearner().build(data)) > 0.8
    assert skill_of(pm.AutoLearner().build(pm.data.set_aside(data, **{option: units}))) < 0.15


@pytest.mark.parametrize(
    ("n_columns", "rows"),
    [(12, np.append(np.arange(200), np.arange(150))), (5, np.tile(np.arange(200), 2))],
    ids=["some rows of a wide table", "all rows of a narrow one"],
)
@pytest.mark.parametrize("kind", ["category", "int"])
def test_copies_among_categories_or_counts_earn_no_skill(n_columns, rows, kind):
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.integers(4, size=(400, n_columns))).add_prefix("x").astype(kind)
    model = pm.AutoLearner().fit(X.iloc[rows], random.integers(2, size=(200, 3))[rows])
    assert skill_of(model) < 0.05
    assert np.abs(model.predict_proba(X[200:]) - 0.5).mean() < 0.1


@given(st.integers(0, 99), st.integers(1, 7), st.booleans())
def test_rows_that_are_drawn_afresh_are_never_taken_for_copies(seed, n_columns, is_noisy):
    random = np.random.default_rng(seed)
    n_values = int(np.ceil(200 ** (1 / n_columns)))
    shares = random.dirichlet(np.full(n_values, 3))
    codes = random.choice(n_values, (500, n_columns), p=shares)
    Y = random.integers(2, size=(500, 2)) if is_noisy else codes[:, :2] % 2
    assert task_of(pd.DataFrame(codes).add_prefix("x").astype("category"), Y).has_lone_rows


def test_copies_of_rows_make_it_no_surer_than_it_should_be():
    X, Y, _ = curved(150)
    model = pm.AutoLearner().fit(np.tile(X, (2, 1)), np.tile(Y, (2, 1)))
    chances = model.predict_proba(NEW_X)
    loss = -np.log(np.where(NEW_Y, chances, 1 - chances)).mean()
    assert model.summary().loc["all together", "log loss"] == pytest.approx(loss, abs=0.06)


def test_rows_that_are_equal_by_chance_are_held_out_alone():
    random = np.random.default_rng(0)
    flags, cases = random.integers(2, size=(400, 7)), random.integers(80, size=400)
    X, Y, _ = curved(400)
    assert task_of(flags, flags[:, :2]).has_lone_rows
    assert task_of(X[cases], Y).has_lone_rows
    assert task_of(X[cases % 10], Y[cases % 10]).has_lone_rows
    assert not task_of(X[cases], Y[cases]).has_lone_rows
    listed = np.tile(np.arange(80), 5)
    assert task_of(pd.DataFrame({"case": pd.Categorical(listed)}), Y[listed]).has_lone_rows


def test_another_target_needs_no_fit_and_changes_only_the_decisions(monkeypatch):
    X, Y, _ = curved(80)
    model, afresh = pm.AutoLearner().fit(X, Y), pm.AutoLearner("MacroRecall").fit(X, Y)
    before = model.predict(NEW_X)
    monkeypatch.delattr(Ensemble, "fit")
    other = model.with_target("MacroRecall")
    np.testing.assert_array_equal(other.predict(NEW_X), afresh.predict(NEW_X))
    np.testing.assert_array_equal(other.predict_proba(NEW_X), model.predict_proba(NEW_X))
    assert (other.predict(NEW_X) != before).any()
    assert model.target is None
    np.testing.assert_array_equal(model.predict(NEW_X), before)


def test_no_other_target_does_clearly_better_on_a_targets_measure():
    names = [m.name for m in MEASURES.values() if m.needs == "bipartition" and m.context is None]
    evaluator = pm.Evaluator(measures=names, zero_division=0)
    scores = pd.DataFrame(
        {name: evaluator.evaluate(fitted().with_target(name), NEW).measures for name in names}
    )
    scores.loc["Hamming Loss"] *= -1
    # The rest turn on what 0 / 0 is.
    checked = [name for name in names if "Precision" not in name and "Example" not in name]
    regrets = {name: scores.loc[name].max() - scores.loc[name, name] for name in checked}
    assert max(regrets.values()) < 0.015, regrets


@pytest.mark.parametrize("name", ["Ranking Loss", "Precision@2", "Macro-averaged AUC"])
def test_a_measure_without_decisions_gives_the_default_ones(name):
    assert (fitted().with_target(name).predict(NEW_X) == fitted().predict(NEW_X)).all()


@pytest.mark.parametrize(
    ("name", "message"), [("Macro RMSE", "a measure of labels"), ("Haming Loss", "Hamming Loss")]
)
def test_a_wrong_target_is_refused(name, message):
    with pytest.raises(ValueError, match=message):
        fitted().with_target(name)
    with pytest.raises(ValueError, match=message):
        pm.AutoLearner(name).build(NEW)


def test_missing_labels_lower_no_probability():
    X, Y, _ = curved(900)
    is_hidden = np.random.default_rng(3).random(Y.shape) < 0.5
    chances = pm.AutoLearner().fit(X, np.where(is_hidden, np.nan, Y)).predict_proba(NEW_X)
    np.testing.assert_allclose(chances.mean(axis=0), NEW_CHANCES.mean(axis=0), atol=0.04)
    assert np.abs(chances - NEW_CHANCES).mean() < 0.08


def test_weights_count_and_only_their_ratios_matter():
    X, Y, _ = curved(100)
    both, weights = (np.vstack([X, X]), np.vstack([Y, 1 - Y])), np.repeat([1.0, 0.0], 100)
    alone = pm.AutoLearner().fit(X, Y).predict_proba(NEW_X)
    np.testing.assert_array_equal(
        pm.AutoLearner().fit(*both, 8 * weights).predict_proba(NEW_X), alone
    )
    mostly = pm.AutoLearner().fit(*both, weights + 0.01).predict_proba(NEW_X)
    assert pm.auc(NEW_Y[:, :2], mostly[:, :2]) > 0.8


def test_ten_rows_teach_an_easy_label_beside_constant_and_one_row_labels():
    X = np.array([[0], [1], [2], [3], [4], [10], [11], [12], [13], [14.0]])
    Y = np.column_stack([X[:, 0] > 5, np.zeros(10), np.ones(10), X[:, 0] == 2])
    model = pm.AutoLearner().fit(X, Y)
    for name in (None, *(m.name for m in MEASURES.values() if "F" in m.name)):
        decisions = model.with_target(name).predict([[0.5], [13.5]])
        assert decisions[:, :3].tolist() == [[0, 0, 1], [1, 0, 1]], name


def test_rows_get_no_label_only_if_training_rows_often_had_none():
    X, Y, _ = curved(200)
    for target in (None, "Micro-averaged F-Measure", "Example-Based F Measure", "Subset Accuracy"):
        assert not fitted().with_target(target).predict(NEW_X).any(axis=1).all()
    model = pm.AutoLearner().fit(X[Y.any(axis=1)], Y[Y.any(axis=1)])
    for target in (None, "Micro-averaged F-Measure", "Example-Based F Measure", "Subset Accuracy"):
        assert model.with_target(target).predict(NEW_X).any(axis=1).all()


CELLS = st.sampled_from([0.0, 1.0, -3.5, 1e-300, 1e300, np.nan])


@pytest.mark.filterwarnings("error")
@settings(max_examples=25)
@given(st.data(), st.integers(1, 9), st.integers(1, 3), st.integers(1, 3))
def test_any_small_table_gives_probabilities_and_decisions(drawn, n_rows, width, n_labels):
    X = drawn.draw(arrays(float, (n_rows, width), elements=CELLS))
    Y = drawn.draw(arrays(float, (n_rows, n_labels), elements=st.sampled_from([0, 1, np.nan])))
    Y[0, 0] = 1
    model = pm.AutoLearner().fit(
        X, Y, drawn.draw(arrays(float, n_rows, elements=st.floats(1, 1e6)))
    )
    new = drawn.draw(arrays(float, (4, width), elements=CELLS))
    chances = model.predict_proba(new)
    assert ((chances > 0) & (chances < 1)).all()
    for name, measure in MEASURES.items():
        if measure.needs == "bipartition":
            assert model.with_target(name).predict(new).shape == chances.shape


def test_a_raw_table_is_learnt_and_saved_without_its_texts(tmp_path):
    (X, Y), (new, truth) = trees(150), trees(60, seed=1)
    pm.AutoLearner().fit(X, Y).save(tmp_path / "model")
    model = pm.load_model(tmp_path / "model")
    assert pm.f_measure(truth, model.predict(new), average=None).min() > 0.9
    with pytest.warns(pm.DataWarning, match="'chalk'"):
        assert model.predict(new[:1].assign(soil="chalk"))[0, 0] == truth.oak[0]
    with zipfile.ZipFile(tmp_path / "model") as archive:
        assert X.note[0].encode() not in b"".join(map(archive.read, archive.namelist()))


def test_bare_texts_are_learnt():
    X, Y = trees(60)
    model = pm.AutoLearner().fit(X.note.tolist(), Y[["oak"]])
    assert model.predict(["our old oak fell here", "an elm"]).tolist() == [[1], [0]]


@pytest.mark.parametrize("ids", [np.arange(60) + 500, [f"T-{row:03}" for row in range(60)]])
def test_an_id_column_is_not_learnt_from_nor_needed_later(ids):
    X, Y, _ = curved(60)
    rows = np.argsort(Y[:, 1])
    X, Y = pd.DataFrame(X[rows], columns=list("abcde")), Y[rows]
    with pytest.warns(pm.DataWarning, match="'ticket_id' only names the rows"):
        model = pm.AutoLearner().fit(X.assign(ticket_id=ids), Y)
    expected = pm.AutoLearner().fit(X, Y).predict_proba(X)
    np.testing.assert_array_equal(model.predict_proba(X), expected)
    np.testing.assert_array_equal(model.predict_proba(X.assign(ticket_id=ids[::-1])), expected)
    assert model.feature_names_in_.tolist() == list("abcde")
