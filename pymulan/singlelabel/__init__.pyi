from ._adapter import (
    base_or_default as base_or_default,
    binary_decisions as binary_decisions,
    fit_targets as fit_targets,
    fit_values as fit_values,
    predict_binary as predict_binary,
    traits_of as traits_of,
)
from ._base import (
    SchemaClassifier as SchemaClassifier,
    SchemaEstimator as SchemaEstimator,
    SchemaRegressor as SchemaRegressor,
    most_probable as most_probable,
)
from ._encoding import PlainEncoding as PlainEncoding, one_hot as one_hot
from ._j48 import J48 as J48, Trees as Trees, tested_columns as tested_columns
from ._least_squares import LinearModels as LinearModels, fit_least_squares as fit_least_squares
from ._models import (
    MISSING_CLASS as MISSING_CLASS,
    ClassModels as ClassModels,
    JoinedModels as JoinedModels,
    ValueModels as ValueModels,
)
from ._naive_bayes import (
    DeferredTables as DeferredTables,
    NaiveBayes as NaiveBayes,
    Tables as Tables,
)
from ._neighbours import (
    Neighbours as Neighbours,
    NeighbourSearch as NeighbourSearch,
    Scaling as Scaling,
)
from ._scikit import (
    ScikitClassifiers as ScikitClassifiers,
    ScikitRegressors as ScikitRegressors,
    decides_itself as decides_itself,
    final_learner as final_learner,
    is_search as is_search,
    seeded_clone as seeded_clone,
    weight_arguments as weight_arguments,
)
from ._smo import (
    SMO as SMO,
    Calibration as Calibration,
    Hyperplanes as Hyperplanes,
    Pairs as Pairs,
    PairwiseModels as PairwiseModels,
    Preparation as Preparation,
    Problem as Problem,
    RegroupedModels as RegroupedModels,
    SupportVectors as SupportVectors,
)
from ._weka_learner import WekaLearner as WekaLearner
