import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.preprocessing import StandardScaler

import pymulan as pm
from pymulan.classifier.neural._mmp import _LOSSES, _row_loss
from pymulan.measures import find_measure
from tests.reference import load


@pytest.mark.parametrize("hidden", [[], [3], [4, 3]])
def test_only_a_corrected_step_follows_the_gradient(hidden):
    x, truth, rate = np.array([0.3, -0.5]), np.array([True, False, True, False]), 0.5
    sizes = (2, *hidden, 4)
    # A step this small leaves the weights as they were drawn.
    start = pm.BPMLL(hidden, 1, 1e-300, 0, normalize=False).fit([x], [truth]).weights_

    def loss(weights):
        signal = x
        for n_units in sizes[1:]:
            layer, weights = np.split(weights, [(len(signal) + 1) * n_units])
            signal = np.tanh(np.append(signal, 1) @ layer.reshape(-1, n_units))
        return np.exp(signal[~truth] - signal[truth, None]).mean()

    gradient = [(loss(start + h) - loss(start - h)) / 2e-6 for h in np.eye(len(start)) * 1e-6]
    for corrected in (True, False):
        learner = pm.BPMLL(hidden, 1, rate, 0, normalize=False, corrected=corrected)
        step = (start - learner.fit([x], [truth]).weights_) / rate
        assert np.allclose(step, gradient, atol=1e-8) == (corrected or not hidden)


def test_bpmll_has_a_hidden_unit_for_a_single_input_and_sizes_each_fit_afresh():
    X = np.linspace(0, 1, 40)[:, None]
    Y = np.hstack([X > 0.5, X <= 0.5])
    learner = pm.BPMLL().fit(X, Y)
    assert learner.layer_sizes_ == (1, 1, 2)
    assert (learner.predict(X) == Y).mean() > 0.9
    assert learner.fit(np.tile(X, 20), Y).layer_sizes_ == (20, 4, 2)


def test_bpmll_refuses_an_empty_layer():
    with pytest.raises(ValueError, match="hidden_layers must be a list of layer sizes"):
        pm.BPMLL([3, 0]).fit(np.eye(2), np.eye(2))


@pytest.mark.parametrize("loss", _LOSSES)
@given(st.lists(st.tuples(st.integers(0, 3), st.booleans()), min_size=2, max_size=6))
def test_mmp_losses_are_the_measures(loss, labels):
    scores, truth = np.array([s for s, _ in labels], float), np.array([t for _, t in labels])
    expected = find_measure(loss).function([truth], [scores]) if truth.any() else 0
    assert _row_loss(scores, truth, _LOSSES.index(loss)) == pytest.approx(expected)


def mmp_step(update):
    """Each label's step, best-scoring label first, on a row whose two worst labels are true."""
    x = np.array([[1.0, 2.0]])
    start = pm.MMPLearner().fit(x, np.ones((1, 4)))
    order = np.argsort(-(start.coef_ @ x[0] + start.intercept_))
    learner = pm.MMPLearner("ErrorSetSize", update).fit(x, [np.isin(range(4), order[2:])])
    np.testing.assert_array_equal(learner.intercept_, start.intercept_)
    steps = (learner.coef_ - start.coef_)[order] / x
    np.testing.assert_allclose(steps[:, 0], steps[:, 1], atol=1e-12)
    return steps[:, 0]


def test_mmp_shares_out_the_loss():
    np.testing.assert_allclose(mmp_step("uniform"), [-2, -2, 2, 2])
    np.testing.assert_allclose(mmp_step("max"), [-4, 0, 0, 4])
    randomized = mmp_step("randomized")
    np.testing.assert_allclose([randomized[:2].sum(), randomized[2:].sum()], [-4, 4])
    assert abs(randomized[2] - randomized[3]) > 0.01


@pytest.mark.public_data
@pytest.mark.parametrize("update", ["uniform", "max", "randomized"])
def test_on_scaled_features_mmp_ranks_better_than_the_labels_frequencies(update):
    train, test = load("emotions", "train"), load("emotions", "test")
    scale = StandardScaler().fit(train.X).transform
    scores = (
        pm.MMPLearner(update=update).fit(scale(train.X), train.Y).decision_function(scale(test.X))
    )
    constant = np.broadcast_to(train.Y.mean(axis=0), test.Y.shape)
    assert pm.ranking_loss(test.Y, scores) < pm.ranking_loss(test.Y, constant)
