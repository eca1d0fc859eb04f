"""What scikit-multilearn and MEKA call things. These are only ever suggested, never accepted."""

from collections.abc import Collection

from ._suggestions import unknown

_LEARNERS = {
    "BR": "BinaryRelevance()",
    "BRUpdateable": "BinaryRelevance(SGDClassifier())",
    "CC": "ClassifierChain()",
    "CCUpdateable": "ClassifierChain(SGDClassifier())",
    "ECC": "EnsembleOfClassifierChains()",
    "PCC": "ProbabilisticClassifierChain()",
    "MCC": "ProbabilisticClassifierChain()",
    "LC": "LabelPowerset()",
    "LP": "LabelPowerset()",
    "PS": "PrunedSets()",
    "PSt": "PPT()",
    "EPS": "EnsembleOfPrunedSets()",
    "RT": "MultiClassLearner()",
    "MBR": "MultiLabelStacking()",
    "CLR": "CalibratedLabelRanking()",
    "RakelO": "RAkEL(LabelPowerset())",
    "RakelD": "RAkELd(LabelPowerset())",
    "BRkNNaClassifier": "BRkNN(extension='a')",
    "BRkNNbClassifier": "BRkNN(extension='b')",
    "LabelSpacePartitioningClassifier": "SubsetLearner()",
    "InstanceBasedLogisticRegression": "IBLR_ML()",
}
# Of several, the first that the learner has.
_PARAMETERS = {
    "classifier": ("estimator", "learner"),
    "base_classifier": ("estimator", "learner"),
    "s": ("smoothing",),
    "labelset_size": ("k",),
    "model_count": ("n_estimators",),
}
_NEEDLESS = ("require_dense", "base_classifier_require_dense")


def learner_for(spelling: str) -> str | None:
    """The expression for a learner that goes by this name elsewhere, in any case of letters."""
    return next(
        (ours for name, ours in _LEARNERS.items() if name.lower() == spelling.lower()), None
    )


def unknown_parameter(name: str, known: Collection[str]) -> str:
    """As `unknown`, but a parameter of scikit-multilearn's is told what stands for it.

    >>> unknown_parameter("s", ["k", "smoothing"])
    "unknown parameter 's'; did you mean 'smoothing'?"
    """
    if name in _NEEDLESS:
        return (
            f"unknown parameter {name!r}; leave it out: a base learner gets the form that it takes"
        )
    for ours in _PARAMETERS.get(name, ()):
        if ours in known:
            return f"unknown parameter {name!r}; did you mean {ours!r}?"
    return unknown("parameter", name, known)
