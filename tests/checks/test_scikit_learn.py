"""scikit-learn's own checks, unpatched. A declared failure must fail for its stated reason."""

import re

import pytest
from sklearn.utils import estimator_checks

from tests.learners import NAMES, make

# A reason, and what the failure says when that is its cause.
CLASSES = "its labels are classes other than 0 and 1", "a label is 0 or 1|convert string to float"
VECTOR = "its y is a vector, not a table of labels", "Y must have a column for each label"
PER_CLASS = "it wants a column for each class, where ours have one for each label", r"^$|mismatch"
COUNTED = "rows count as well as weights, in Weka's learners and in samples", "Not equal|k=10 needs"
CERTAIN = "it forbids probabilities of exactly 0 and 1", "not strictly ordered"
ONE_ROW = "neighbours and inner folds need more than one row", "k=10 needs|at least (2|two) rows"
ONE_LABEL = "it fits one label, and this learner needs two", "at least two labels|1 targets need"
NO_DECISIONS = "it wants decisions, and this learner only ranks", "no decisions|attribute 'predict'"

CLASSIFIERS_FAIL = {
    "check_estimators_dtypes": CLASSES,
    "check_sample_weights_pandas_series": CLASSES,
    "check_sample_weights_not_an_array": CLASSES,
    "check_sample_weights_shape": CLASSES,
    "check_sample_weights_not_overwritten": CLASSES,
    "check_classifier_data_not_an_array": CLASSES,
    "check_classifiers_classes": CLASSES,
    "check_fit2d_1feature": CLASSES,
    "check_classifiers_one_label": VECTOR,
    "check_classifiers_one_label_sample_weights": VECTOR,
    "check_classifiers_regression_target": VECTOR,
    "check_decision_proba_consistency": VECTOR,
    "check_classifier_not_supporting_multiclass": VECTOR,
    "check_estimator_sparse_array": PER_CLASS,
    "check_estimator_sparse_matrix": PER_CLASS,
    "check_classifier_multioutput": PER_CLASS,
    "check_classifiers_train": PER_CLASS,
    "check_sample_weight_equivalence_on_dense_data": COUNTED,
    "check_sample_weight_equivalence_on_sparse_data": COUNTED,
    "check_classifiers_multilabel_output_format_predict_proba": CERTAIN,
    "check_fit2d_1sample": ONE_ROW,
}
# These learners fail whichever checks meet their limit.
LIMITS = {
    **dict.fromkeys(["RandomLabel", "SelectRandom", "ScikitLearner"], ONE_LABEL),
    **dict.fromkeys(["MMPLearner", "MultiClassLearner", "Pairwise"], NO_DECISIONS),
    "RandomLinearCombinations": ONE_LABEL,
    "EnsembleOfRegressorChains": (COUNTED[0], "`sample_weight` is not equivalent"),
}


def first_cause(error):
    cause = error.__cause__ or error.__context__
    return error if cause is None else first_cause(cause)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", [name for name in NAMES if make(name).offers.rows])
def test_a_learner_passes_or_fails_for_a_declared_reason(name):
    learner = make(name)
    declared = CLASSIFIERS_FAIL if learner._task == "classification" else {}
    reasons = {check: reason for check, (reason, _) in declared.items()}
    results = estimator_checks.check_estimator(
        learner, expected_failed_checks=reasons, on_fail=None, on_skip=None
    )

    unexplained = {}
    for result in results:
        causes = filter(None, [declared.get(result["check_name"]), LIMITS.get(name)])
        if result["status"] in ("failed", "xfail"):
            text = str(first_cause(result["exception"]))
            if not any(re.search(pattern, text) for _, pattern in causes):
                unexplained[result["check_name"]] = text
    assert unexplained == {}
    assert sum(result["status"] == "passed" for result in results) >= (20 if name in LIMITS else 40)


@pytest.mark.parametrize("name", [name for name in NAMES if not make(name).offers.rows])
def test_a_bag_learner_passes_the_checks_that_need_no_table(name):
    """`check_estimator` runs next to nothing on an estimator that takes no table."""
    for check in (
        estimator_checks.check_estimator_cloneable,
        estimator_checks.check_estimator_repr,
        estimator_checks.check_valid_tag_types,
        estimator_checks.check_mixin_order,
        estimator_checks.check_no_attributes_set_in_init,
        estimator_checks.check_do_not_raise_errors_in_init_or_set_params,
        estimator_checks.check_parameters_default_constructible,
        estimator_checks.check_get_params_invariance,
        estimator_checks.check_set_params,
    ):
        check(name, make(name))
