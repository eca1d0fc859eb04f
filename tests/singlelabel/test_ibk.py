from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pymulan as pm
from pymulan.singlelabel._neighbours import _search
from tests.parity.live import KINDS, fitted, generated

problems = st.builds(generated, st.sampled_from(KINDS), st.integers(0, 999), n_rows=st.just(40))


def test_all_rows_that_tie_with_the_last_neighbour_vote():
    model = pm.IBk().fit([[0], [2], [2], [4]], list("abbc"))
    np.testing.assert_allclose(model.predict_proba([[1]]), [np.array([1.25, 2.25, 0.25]) / 3.75])


@pytest.mark.parametrize(
    ("weighting", "votes"),
    [(None, [1, 3]), ("inverse", [1 / 0.251, 3 / 0.751]), ("similarity", [0.75, 3 * 0.25])],
)
def test_a_mean_is_weighted_by_rows_and_nearness(weighting, votes):
    model = pm.IBk(5, weighting).fit([[0], [4]], [0.5, 2.5], sample_weight=[1, 3])
    assert model.predict([[1]])[0] == pytest.approx(np.average([0.5, 2.5], weights=votes))


def test_a_query_far_beyond_the_ranges_still_follows_its_neighbours():
    X, learner = [[0], [1]], pm.IBk(weighting="similarity")
    assert learner.fit(X, list("ab")).predict([[9]])[0] == "b"
    assert learner.fit(X, [0.5, 2.5]).predict([[9]])[0] == pytest.approx(2.5)


def test_only_as_in_weka_does_a_query_widen_the_ranges_and_only_for_its_call():
    X, y, near, far = [[0, 0], [1, 1]], list("ab"), [0.9, 0.3], [100, 0]
    assert pm.IBk().fit(X, y).predict([far, near])[1] == "b"
    model = pm.as_mulan(pm.IBk()).fit(X, y)
    assert list(model.predict([near, far, near])[::2]) == ["b", "a"]
    assert model.predict([near])[0] == "b"


def test_only_as_in_weka_does_a_row_without_weight_take_a_place():
    rows = [[0], [1], [5]], list("abc"), [1, 0, 1]
    assert pm.IBk().fit(*rows).predict_proba([[1]])[0, 0] == pytest.approx(0.6)
    assert pm.as_mulan(pm.IBk()).fit(*rows).predict_proba([[1]])[0, 0] == pytest.approx(1 / 3)


@given(problems, st.booleans())
def test_neither_blocks_nor_other_targets_change_an_answer(problem, corrected):
    learner = pm.IBk(3, "inverse", corrected=corrected)
    expected = fitted(learner, problem).distributions(problem.test)[:, 1:]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_search, "_PAIRS_IN_BLOCK", 1)
        alone = fitted(learner, replace(problem, targets=problem.targets[:, 1:]))
        np.testing.assert_array_equal(alone.distributions(problem.test), expected)


def test_a_saved_model_with_missing_targets_predicts_the_same(tmp_path):
    problem = generated("everything")
    targets = np.where(problem.targets < 0, np.nan, problem.targets + 0.5)
    data = pm.MultiLabelInstances.from_arrays(problem.features.matrix, targets, task="regression")
    model = pm.SingleTargetRegressor(pm.IBk(3)).build(data)
    model.save(tmp_path / "model")
    np.testing.assert_array_equal(
        pm.load_model(tmp_path / "model").predict(data), model.predict(data)
    )


def test_options():
    pasted = (
        '-K 5 -W 0 -F -A "weka.core.neighboursearch.LinearNNSearch '
        '-A \\"weka.core.EuclideanDistance -R first-last\\""'
    )
    assert pm.IBk.from_options(pasted).to_options() == ["-K", "5", "-F"]
    assert pm.make_learner("BinaryRelevance(IBk('-I'))").estimator.weighting == "inverse"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-X", "option -X"),
        ("-W 100", "-W 100: only 0"),
        ("-A weka.core.neighboursearch.KDTree", "only LinearNNSearch"),
        ('-A "LinearNNSearch -A weka.core.ManhattanDistance"', "only EuclideanDistance"),
        ("-K 0", "k must be"),
    ],
)
def test_options_we_lack_are_refused_by_name(options, message):
    with pytest.raises(ValueError, match=message):
        pm.IBk.from_options(options)
