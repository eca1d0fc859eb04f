"""What every learner promises. A new public learner is picked up by itself."""

import copy
import pickle
from functools import cache

import joblib
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import get_scorer
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils import estimator_checks

import pymulan as pm
from pymulan._util import constraints_of
from pymulan.catalogue import expression_of
from tests.learners import (
    NAMES,
    arrays,
    assert_same_outputs,
    data_for,
    kind_of,
    make,
    mixed_frame,
    parts,
)

FLAT = [name for name in NAMES if kind_of(make(name)) != "bags"]
CLASSIFIERS = [name for name in NAMES if kind_of(make(name)) != "regression"]

every_learner = pytest.mark.parametrize("name", NAMES)
every_flat_learner = pytest.mark.parametrize("name", FLAT)
every_classifier = pytest.mark.parametrize("name", CLASSIFIERS)

# Libraries that multiply sparse and dense matrices by different routines round differently.
ROUNDING = 1e-6


@cache
def fitted(name):
    """A fitted learner, its training data, new rows and its output for them."""
    learner = make(name)
    data, new = data_for(learner), data_for(learner, n_rows=20, seed=1)
    learner.build(data)
    return learner, data, new, learner.make_prediction(new)


def assert_sound(output, n_rows, n_labels):
    assert parts(output)
    for part in parts(output).values():
        assert part.shape == (n_rows, n_labels)
        assert np.isfinite(part).all()
    if output.ranking is not None:
        assert (np.sort(output.ranking, axis=1) == np.arange(1, n_labels + 1)).all()
    if output.bipartition is not None:
        assert output.bipartition.dtype == bool


@every_learner
def test_output_is_rows_by_labels_with_names(name):
    _, data, new, output = fitted(name)
    assert_sound(output, len(new), data.n_labels)
    assert list(output.label_names) == data.label_names


@every_learner
def test_both_faces_agree(name):
    learner, data, new, output = fitted(name)
    other = make(name).fit(data.X, data.Y)
    assert_same_outputs(other.make_prediction(new.X), output)
    decisions = output.values if data.task == "regression" else output.bipartition
    if decisions is None:
        with pytest.raises(AttributeError):
            learner.predict(new.X)
    else:
        np.testing.assert_array_equal(learner.predict(new.X), decisions)
    has_probabilities = output.confidences is not None and output.probabilistic
    assert hasattr(learner, "predict_proba") == has_probabilities
    assert hasattr(learner, "decision_function") == (output.ranking is not None)
    if has_probabilities:
        probabilities = learner.predict_proba(new.X)
        np.testing.assert_array_equal(probabilities, output.confidences)
        assert ((probabilities >= 0) & (probabilities <= 1 + 1e-12)).all()


@every_learner
def test_clone_is_unfitted_and_refitting_starts_afresh(name):
    learner, data, new, output = fitted(name)
    other = clone(learner)
    with pytest.raises(NotFittedError):
        other.make_prediction(new)
    other.build(data_for(other, n_labels=3, n_rows=36, seed=2)).build(data)
    assert_same_outputs(other.make_prediction(new), output)
    assert expression_of(other) == expression_of(make(name))


@every_learner
def test_pickling_and_saving_keep_the_predictions(name, tmp_path):
    learner, _, new, output = fitted(name)
    assert_same_outputs(pickle.loads(pickle.dumps(learner)).make_prediction(new), output)
    learner.save(tmp_path / "model")
    assert_same_outputs(pm.load_model(tmp_path / "model").make_prediction(new), output)


@every_learner
def test_predicting_changes_nothing(name):
    learner, data, new, output = fitted(name)
    before = joblib.hash(learner)
    learner.make_prediction(data)
    assert joblib.hash(learner) == before
    assert_same_outputs(learner.make_prediction(new), output)
    assert_sound(learner.make_prediction(new.take([3])), 1, data.n_labels)


@every_learner
def test_a_rows_answer_does_not_depend_on_its_batch(name):
    learner, _, new, output = fitted(name)
    rows = [17, 2, 9, 2]
    assert_same_outputs(learner.make_prediction(new.take(rows)), output.take(rows), ROUNDING)


@every_learner
def test_inputs_are_neither_changed_nor_kept(name):
    learner, _, new, output = fitted(name)
    X, Y = copy.deepcopy(arrays(kind_of(learner)))
    before = joblib.hash((X, Y))
    other = make(name).fit(X, Y)
    other.make_prediction(X)
    assert joblib.hash((X, Y)) == before
    for part in (*X, Y):
        part[:] = 0
    assert_same_outputs(other.make_prediction(new), output)


@every_flat_learner
def test_sparse_equals_dense(name):
    learner, data, new, output = fitted(name)
    other = make(name).fit(sparse.csr_array(data.X), data.Y)
    assert_same_outputs(other.make_prediction(sparse.csc_matrix(new.X)), output, ROUNDING)
    assert_same_outputs(other.make_prediction(new.X), output, ROUNDING)
    assert_same_outputs(learner.make_prediction(sparse.csr_array(new.X)), output, ROUNDING)


@every_flat_learner
def test_frames_with_nominal_and_missing_values_are_matched_by_name(name):
    learner, frame = make(name), mixed_frame()
    labels = pd.DataFrame(arrays(kind_of(learner))[1], columns=list("wxyz"))
    output = learner.fit(frame, labels).make_prediction(frame)
    assert_sound(output, *labels.shape)
    reordered = frame[frame.columns[::-1]].assign(sky=frame["sky"].astype(object))
    assert_same_outputs(learner.make_prediction(reordered), output, ROUNDING)
    with pytest.raises(pm.DataError, match="'sky'"):
        learner.make_prediction(frame.drop(columns="sky"))
    with pytest.raises(pm.DataError, match="'sky' holds 'hail'"):
        learner.make_prediction(frame.assign(sky="hail"))


@every_learner
def test_constant_labels(name):
    learner = make(name)
    X, Y = arrays(kind_of(learner))
    Y = Y.copy()
    Y[:, 1], Y[:, 2] = 0, 1
    assert_sound(learner.fit(X, Y).make_prediction(X), *Y.shape)


def slots_for_a_base(name):
    """The parameters that take a base learner, with a member that has one where need be."""
    learner = make(name)
    if kind_of(learner) != "rows" or name in ("ScikitLearner", "ThresholdPrediction"):
        return []
    return [slot for slot in ("estimator", "learner") if slot in learner.get_params(deep=False)]


@pytest.mark.parametrize("name", [name for name in NAMES if slots_for_a_base(name)])
@pytest.mark.parametrize("base", [LogisticRegression(), pm.NaiveBayes(), pm.SMO()], ids=repr)
def test_constant_labels_with_other_bases_even_one_that_refuses_a_single_class(name, base):
    members = {"estimator": base, "learner": pm.BinaryRelevance(base)}
    learner = make(name).set_params(**{slot: members[slot] for slot in slots_for_a_base(name)})
    X, Y = arrays("rows")
    Y = Y * [1, 0, 0, 1] + [0, 0, 1, 0]
    assert_sound(learner.fit(X, Y).make_prediction(X), *Y.shape)


@every_learner
def test_two_labels(name):
    learner = make(name)
    data = data_for(learner, n_labels=2)
    assert_sound(learner.build(data).make_prediction(data), len(data), 2)


@every_learner
def test_missing_labels_are_not_read_as_zero(name):
    learner = make(name)
    X, Y = arrays(kind_of(learner))
    hidden = (np.arange(len(Y)) % 3 == 0)[:, None] & (np.arange(4) < 2)
    masked = clone(learner).fit(X, np.where(hidden, np.nan, Y)).make_prediction(X)
    zeroed = clone(learner).fit(X, np.where(hidden, 0, Y)).make_prediction(X)
    assert_sound(masked, *Y.shape)
    assert any((part != getattr(zeroed, key)).any() for key, part in parts(masked).items())


@every_learner
def test_results_do_not_depend_on_n_jobs(name):
    learner, data, new, output = fitted(name)
    if "n_jobs" in learner.get_params(deep=False):
        threaded = clone(learner).set_params(n_jobs=2).build(data)
        assert_same_outputs(threaded.make_prediction(new), output)
    serial, parallel = (pm.Evaluator(n_jobs=n).cross_validate(learner, data, 2) for n in (1, 2))
    np.testing.assert_equal(serial.per_fold, parallel.per_fold)


@every_classifier
def test_works_in_pipelines_scorers_and_cross_val_predict(name):
    learner, data, new, output = fitted(name)
    pipeline = make_pipeline(FunctionTransformer(), clone(learner))
    measure = "Hamming Loss" if output.ranking is None else "Ranking Loss"
    score = pm.scorer(measure)(pipeline.fit(data.X, data.Y), new.X, new.Y)
    assert score == -pm.Evaluator().measure(output, new).measures[measure]
    if output.confidences is not None:
        method = "predict_proba" if output.probabilistic else "decision_function"
        assert (
            cross_val_predict(pipeline, data.X, data.Y, cv=2, method=method).shape == data.Y.shape
        )
        expected = pm.auc(new.Y, output.confidences)
        assert get_scorer("roc_auc")(learner, new.X, new.Y) == pytest.approx(expected)


@every_learner
def test_the_wrong_kind_of_example_is_a_clear_error(name):
    learner = make(name)
    X, _ = arrays("rows" if kind_of(learner) == "bags" else "bags")
    with pytest.raises(pm.DataError, match="bags"):
        learner.fit(X, arrays(kind_of(learner))[1])


@every_learner
def test_every_parameter_is_constrained_and_the_docstring_has_an_example(name):
    learner = make(name)
    assert learner.get_params(deep=False).keys() <= constraints_of(type(learner)).keys()
    assert ">>>" in type(learner).__doc__


API_CHECKS = [
    estimator_checks.check_estimator_cloneable,
    estimator_checks.check_estimator_repr,
    estimator_checks.check_estimator_tags_renamed,
    estimator_checks.check_valid_tag_types,
    estimator_checks.check_mixin_order,
    estimator_checks.check_no_attributes_set_in_init,
    estimator_checks.check_do_not_raise_errors_in_init_or_set_params,
    estimator_checks.check_parameters_default_constructible,
    estimator_checks.check_get_params_invariance,
    estimator_checks.check_set_params,
]

# The other checks make one column of arbitrary classes, which is no multi-label target. Left out
# as well: weights as repeated rows (Weka's learners count rows as well as weights).
DATA_CHECKS = [
    estimator_checks.check_estimators_fit_returns_self,
    estimator_checks.check_estimators_overwrite_params,
    estimator_checks.check_dont_overwrite_parameters,
    estimator_checks.check_dict_unchanged,
    estimator_checks.check_fit_check_is_fitted,
    estimator_checks.check_n_features_in,
    estimator_checks.check_estimators_dtypes,
    estimator_checks.check_estimators_empty_data_messages,
    estimator_checks.check_complex_data,
    estimator_checks.check_fit1d,
    estimator_checks.check_fit2d_predict1d,
    estimator_checks.check_readonly_memmap_input,
    estimator_checks.check_f_contiguous_array_estimator,
    estimator_checks.check_estimators_pickle,
    estimator_checks.check_estimators_unfitted,
    estimator_checks.check_requires_y_none,
]


@every_learner
def test_scikit_learns_api_checks(name):
    for check in API_CHECKS:
        check(name, make(name))


@every_flat_learner
def test_scikit_learns_data_checks(name, monkeypatch):
    """The checks' one column of classes is turned into three labels on its way into `fit`."""
    learner, real_fit = make(name), pm.MultiLabelLearner.fit

    def fit(self, X, y, sample_weight=None):
        if y is not None and np.ndim(y) == 2 and np.shape(y)[1] == 1 and not np.iscomplexobj(y):
            first = np.asarray(y) == np.asarray(y)[:1]
            y = np.hstack([first, ~first, np.roll(first, 1)]).astype(int)
        return real_fit(self, X, y, sample_weight)

    monkeypatch.setattr(type(learner), "fit", fit)
    if not getattr(learner, "_gives_bipartition", True):
        monkeypatch.setattr(type(learner), "predict", type(learner).decision_function)
    for check in DATA_CHECKS:
        check(name, clone(learner))
