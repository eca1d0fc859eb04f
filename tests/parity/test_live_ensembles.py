"""The ensembles and their small members against Weka's, on generated problems."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pymulan as pm
from pymulan.singlelabel import fit_values
from pymulan.singlelabel._stump import _weka_order
from tests.parity.live import DIFFICULTIES, both_distributions, fitted, generated, twin

pytestmark = pytest.mark.java

USUAL = ("missing_values", "weights")
problems = st.builds(
    generated,
    st.sets(st.sampled_from(DIFFICULTIES)).map(tuple) | st.just(USUAL),
    seed=st.integers(0, 999),
    n_classes=st.integers(2, 3),
    n_rows=st.sampled_from([20, 50]),
)
few = settings(max_examples=6)


def as_weka(expression):
    return pm.as_mulan(pm.make_learner(expression))


def assert_same_values(ours, problem):
    noise = np.random.default_rng(0).normal(size=problem.targets.shape).round(1)
    targets = np.where(problem.targets < 0, np.nan, problem.targets + noise)
    found, java = (
        fit_values(side, problem.features, targets, problem.weights).values(problem.test)
        for side in (ours, pm.WekaRegressor(ours.weka_classname, ours.to_options()))
    )
    np.testing.assert_allclose(found, java, 0, 1e-12)


@pytest.mark.parametrize(
    "expression",
    [
        "ZeroR()",
        "DecisionStump()",
        "AdaBoostM1()",
        "AdaBoostM1('-Q -P 80 -S 4 -I 5')",
        "AdaBoostM1('-P 90 -I 4 -W J48')",
        "Bagging('-I 4')",
        "Bagging('-I 3 -P 60 -represent-copies-using-weights -W RandomTree')",
        "Bagging('-I 2 -S 5 -W AdaBoostM1 -- -Q -I 3')",
    ],
)
@few
@given(problems)
def test_classes(expression, problem):
    np.testing.assert_allclose(*both_distributions(as_weka(expression), problem), 0, 1e-12)


@few
@given(problems)
def test_boosted_members_get_wekas_seeds(problem):
    # Weka's trees fail on a branch whose rows all weigh 0.
    problem = replace(problem, weights=np.where(problem.weights, problem.weights, 0.3))
    ours = as_weka("AdaBoostM1('-I 4 -W RandomTree -- -depth 2')")
    np.testing.assert_allclose(*both_distributions(ours, problem), 0, 1e-12)


@pytest.mark.parametrize(
    "expression",
    [
        "ZeroR()",
        "DecisionStump()",
        "AdditiveRegression()",
        "AdditiveRegression('-A -S 0.3 -I 5 -W REPTree')",
        "Bagging('-I 4')",
        "Bagging('-I 2 -W AdditiveRegression -- -I 3')",
    ],
)
@few
@given(problems)
def test_numbers(expression, problem):
    assert_same_values(as_weka(expression), problem)


@few
@given(problems)
def test_counts_of_words(problem):
    """Weka's takes neither missing nor nominal cells, so it is given what ours makes of them."""

    def sizes(features):
        return pm.Features(abs(features.matrix), features.attributes)

    def words(features):
        cells = pm.singlelabel.one_hot(pm.Features(features.dense(), features.attributes))
        columns = [pm.Attribute(f"word{j}") for j in range(cells.shape[1])]
        return pm.Features(np.nan_to_num(cells), columns)

    ours = pm.NaiveBayesMultinomial()
    problem = replace(problem, features=sizes(problem.features), test=sizes(problem.test))
    found = fitted(ours, problem).distributions(problem.test)
    java = fitted(twin(ours), replace(problem, features=words(problem.features)))
    np.testing.assert_allclose(found, java.distributions(words(problem.test)), 0, 1e-10)


@pytest.mark.parametrize(("member", "options"), [("OneR", ""), ("RandomTree", "-depth 2")])
def test_a_bridged_member_gets_samples_or_seeds_as_in_weka(member, options):
    ours = pm.AdaBoostM1(pm.WekaClassifier(member, options), n_estimators=4)
    problem = generated(USUAL, n_classes=2, n_rows=50)
    np.testing.assert_allclose(*both_distributions(ours, problem), 0, 1e-12)


@pytest.mark.parametrize("cells", [[-1, -1, -1, -1], [-1, -1, -1, np.nan], [2, 2, 2, np.nan]])
def test_a_stump_without_a_column_that_varies(cells):
    features = pm.Features(np.array(cells, float)[:, None], [pm.Attribute("x")])
    problem = replace(
        generated("plain", n_rows=4),
        features=features,
        targets=np.array([[0], [0], [1], [2]]),
        test=features,
    )
    np.testing.assert_array_equal(*both_distributions(as_weka("DecisionStump()"), problem))
    assert_same_values(as_weka("DecisionStump()"), problem)


def test_row_orders_that_are_not_kept_are_found_again(monkeypatch):
    monkeypatch.setattr(_weka_order, "_ALWAYS_AFFORDABLE", 0)
    problem = generated(("sparse", "heavy_ties", "weights"), n_rows=50)
    assert _weka_order.RowOrders.of(problem.features)._step > 1
    assert_same_values(as_weka("AdditiveRegression()"), problem)
