"""Classes by name, for learner expressions and model files.

A class's bare name is its stable name. So a stored class may move, but renaming it or its
attributes needs a new model format.
"""

import inspect
from functools import cache

from sklearn.base import BaseEstimator
from sklearn.utils import all_estimators

import pymulan

_PUBLIC = dir(pymulan)

# The classes that fitted models hold besides the public ones, under the package that offers them.
_STATE_CLASSES = {
    "pymulan.data": "Schema Targets",
    "pymulan.singlelabel": """
        JoinedModels OneTarget LinearModels PlainEncoding ScikitClassifiers ScikitRegressors
        Trees Tables DeferredTables NeighbourSearch Scaling
        Calibration Hyperplanes Pairs PairwiseModels Preparation Problem RegroupedModels
        SupportVectors
        NeighbourClasses NeighbourValues Voters
        AdditiveModels BaggedModels BoostedModels Constants Stumps WordCounts
        Grove Groves
        LogisticModels
        DensityTables IntervalTables LogarithmTables
        Split
    """,
    "pymulan.encoding": "DateParts SentenceModel Standardisation TextTerms Vocabulary",
    "pymulan.classifier": """
        BinaryChain Centres ChainLayout ForestArrays LoneLabel Member Node PairModels
        NeighbourShares
        LabelTree LinearInputs
        DistanceModel RegressionPipeline
    """,
    "pymulan.miml": """
        Bags Chains ColumnGroup ExactMap InstanceKernel InstanceVectors LinearScores Link
        NystroemMap Preprocessing
    """,
    "pymulan.regressor": "JoinedValues OnOtherEstimates",
    "pymulan.auto": """
        Blend BoostedTrees Ensemble ForestScores Inputs KernelScores Labelsets LinearMember
        NeighbourScores Rules Space Stack TreeColumns
        AxisStatistics BagInputs BagMember BagRidge InstanceSpace NearestInstances
    """,
    "pymulan.measures": "OwnMeasure",
    "pymulan.evaluation": "Scorer",
    "pymulan_interop": "WekaModels",
}
PACKAGE_OF = {
    **{name: package for package, names in _STATE_CLASSES.items() for name in names.split()},
    **dict.fromkeys(_PUBLIC, "pymulan"),
}
"""For each stable name, the package from which it can be imported."""


def own_estimator(name: str) -> type | None:
    """The public estimator class of this name, if it can be made."""
    found = getattr(pymulan, name) if name in _PUBLIC and name[0].isupper() else None
    if isinstance(found, type) and issubclass(found, BaseEstimator):
        learns = hasattr(found, "fit") or hasattr(found, "resample")
        return found if learns and not inspect.isabstract(found) else None
    return None


def own_estimators() -> dict[str, type]:
    return {name: found for name in _PUBLIC if (found := own_estimator(name))}


@cache
def scikit_estimators() -> dict[str, type]:
    return dict(all_estimators())
