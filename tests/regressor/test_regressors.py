from unittest import mock

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor

import pymulan as pm
from pymulan.data import shuffled_folds
from tests import reference
from tests.learners import arrays

REGRESSORS = [
    pm.SingleTargetRegressor,
    pm.RegressorChain,
    pm.EnsembleOfRegressorChains,
    pm.MultiTargetStacking,
    pm.RandomLinearCombinations,
]
X, Y = arrays("regression", n_labels=3)


def estimates(inputs, target, train_on):
    if train_on == "out-of-fold":
        return cross_val_predict(
            Ridge(9), inputs, target, cv=shuffled_folds(len(target), 3, seed=1)
        )
    return target if train_on == "true" else Ridge(9).fit(inputs, target).predict(inputs)


@pytest.mark.parametrize("train_on", ["true", "in-sample", "out-of-fold"])
def test_a_chain_feeds_each_target_to_the_next(train_on):
    first = Ridge(9).fit(X, Y[:, 1]).predict(X)
    second = Ridge(9).fit(np.c_[X, estimates(X, Y[:, 1], train_on)], Y[:, 0])
    chain = pm.RegressorChain(Ridge(9), order=[1, 0], train_on=train_on).fit(X, Y[:, :2])
    np.testing.assert_allclose(chain.predict(X), np.c_[second.predict(np.c_[X, first]), first])


@pytest.mark.parametrize("train_on", ["in-sample", "out-of-fold"])
def test_stacking_feeds_every_estimate_to_every_target(train_on):
    second = Ridge(1).fit(np.c_[X, estimates(X, Y, train_on)], Y)
    expected = second.predict(np.c_[X, estimates(X, Y, "in-sample")])
    stack = pm.MultiTargetStacking(Ridge(9), Ridge(1), train_on).fit(X, Y)
    np.testing.assert_allclose(stack.predict(X), expected)


def test_the_ensemble_averages_distinct_orders():
    ensemble = pm.EnsembleOfRegressorChains(Ridge(9), 10, bootstrap=False).fit(X, Y)
    orders = {tuple(chain.order) for chain in ensemble.chains_}
    assert len(orders) == len(ensemble.chains_) == 6
    each = [pm.RegressorChain(Ridge(9), order).fit(X, Y).predict(X) for order in orders]
    np.testing.assert_allclose(ensemble.predict(X), np.mean(each, axis=0))


@given(seed=st.integers(0, 99), k=st.integers(1, 3), mixtures=st.integers(3, 8))
def test_mixtures_of_a_linear_model_decode_to_that_model(seed, k, mixtures):
    model = pm.RandomLinearCombinations(Ridge(9), mixtures, k, random_state=seed).fit(X, Y)
    np.testing.assert_allclose(model.predict(X), Ridge(9).fit(X, Y).predict(X), atol=1e-8)
    used = model.coefficients_ != 0
    assert (used.sum(axis=0) == k).all()
    assert np.ptp(used.sum(axis=1)) <= 1


def test_too_few_mixtures_are_refused():
    with pytest.raises(ValueError, match="n_estimators >= 3"):
        pm.RandomLinearCombinations(n_estimators=2).fit(X, Y)


def test_relative_errors_compare_with_the_training_mean():
    data = pm.MultiLabelInstances.from_arrays(X, Y)
    constant = pm.SingleTargetRegressor(DummyRegressor())
    assert pm.Evaluator().cross_validate(constant, data, 3).mean["Macro RelRMSE"] == pytest.approx(
        1
    )
    assert pm.scorer("Macro RelMAE")(constant.fit(X, Y), X[:9], Y[:9]) == pytest.approx(-1)


@pytest.mark.public_data
@pytest.mark.parametrize("regressor", REGRESSORS)
def test_each_beats_the_mean_on_real_data(regressor):
    result = pm.Evaluator().holdout(regressor(), reference.load("jura"))
    assert result.mean["Macro RelRMSE"] < 0.8


def test_mulans_inner_folds_are_not_shuffled():
    stack = pm.as_mulan(pm.MultiTargetStacking(Ridge(9), Ridge(1), "out-of-fold")).fit(X, Y)
    others, held_out = Y[:, 1:], cross_val_predict(Ridge(9), X, Y[:, 1:], cv=KFold(3))
    second = Ridge(1).fit(np.c_[X, held_out], Y[:, 0])
    expected = second.predict(np.c_[X, estimates(X, others, "in-sample")])
    np.testing.assert_allclose(stack.predict(X)[:, 0], expected)


def test_mulans_second_stage_lacks_the_targets_own_estimate():
    inputs = np.c_[X, estimates(X, Y[:, [0, 2]], "in-sample")]
    stack = pm.as_mulan(pm.MultiTargetStacking(Ridge(9), Ridge(1))).fit(X, Y)
    expected = Ridge(1).fit(inputs, Y[:, 1]).predict(inputs)
    np.testing.assert_allclose(stack.predict(X)[:, 1], expected)


def test_the_ensemble_draws_no_row_of_weight_zero():
    weights, spoilt = np.arange(len(Y)) % 2, Y.copy()
    spoilt[::2] = 1e6
    ensemble = pm.EnsembleOfRegressorChains(KNeighborsRegressor(1)).fit(X, spoilt, weights)
    assert ensemble.predict(X).max() <= Y.max() + 1e-9


@pytest.mark.parametrize("kind", REGRESSORS)
def test_a_time_in_seconds_hides_no_other_column(kind):
    exact = X @ np.random.default_rng(0).normal(size=(X.shape[1], 3))
    timed, units = np.column_stack([X, np.linspace(1.70e9, 1.73e9, len(X))]), np.array([1e8, 1, 1])
    np.testing.assert_allclose(
        kind().fit(timed, exact * units).predict(timed) / units, exact, atol=1e-6
    )


@given(st.integers(0, 999), st.sampled_from([5, 40]))
def test_least_squares_is_the_same_in_any_units_and_storage(seed, n_rows):
    random = np.random.default_rng(seed)
    rows = random.normal(size=(n_rows + 5, 8)) * (random.random((n_rows + 5, 8)) < 0.6)
    rows[:, 6], rows[:, 7] = 3, rows[:, 0] - rows[:, 1]
    targets, weights = random.normal(size=(n_rows, 2)), 1 + random.random(n_rows)
    targets[0, 0] = np.nan

    def predicted(inputs):
        return pm.SingleTargetRegressor().fit(inputs[:n_rows], targets, weights).predict(inputs)

    expected, rescaled = predicted(rows), rows * 10.0 ** random.integers(-8, 9, 8)
    np.testing.assert_allclose(predicted(rescaled), expected, atol=1e-6)
    with mock.patch("pymulan.singlelabel._least_squares._MOST_CELLS_MADE_DENSE", 0):
        np.testing.assert_allclose(predicted(sparse.csr_array(rescaled)), expected, atol=1e-6)
    residuals = weights * np.nan_to_num(targets - expected[:n_rows]).T
    np.testing.assert_allclose(residuals @ rows[:n_rows], 0, atol=1e-8)


def metals(**columns):
    return pd.DataFrame(Y, columns=["zinc", "lead", "cobalt"]).assign(**columns)


def known_in(rows):
    return np.where(np.isin(np.arange(len(Y)), rows), 1.0, np.nan)


@pytest.mark.parametrize("kind", REGRESSORS)
@pytest.mark.parametrize("base", [None, Ridge()], ids=repr)
def test_a_target_without_values_is_named(kind, base):
    with pytest.raises(pm.DataError, match=r"^target 'cobalt' is missing in every training row$"):
        kind(base).fit(X, metals(cobalt=np.nan))
    with pytest.raises(pm.DataError, match="'lead' is missing in every training row"):
        kind(base).fit(X, metals(lead=known_in([0])), sample_weight=np.arange(len(Y)))


@pytest.mark.parametrize(
    ("learner", "message"),
    [
        (pm.RegressorChain(train_on="out-of-fold"), "'cobalt' is missing .* an inner fold"),
        (pm.MultiTargetStacking(train_on="out-of-fold"), "'cobalt' is missing .* an inner fold"),
        (pm.EnsembleOfRegressorChains(), "'cobalt' is missing .* a bootstrap sample"),
        (pm.RandomLinearCombinations(), "all of the targets 'lead' and 'cobalt'"),
    ],
)
def test_a_target_without_values_in_a_part_of_the_rows_is_named(learner, message):
    with pytest.raises(pm.DataError, match=message):
        learner.fit(X, metals(lead=known_in(range(1, len(Y))), cobalt=known_in([0])))
