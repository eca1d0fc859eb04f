from ._base import Learner as Learner, MultiLabelLearner as MultiLabelLearner
from ._cardinality import cardinality_threshold as cardinality_threshold
from ._forest import MultiLabelRandomForest as MultiLabelRandomForest
from ._forest_arrays import ForestArrays as ForestArrays
from ._offers import Offers as Offers, offers_of as offers_of
from ._output import MultiLabelOutput as MultiLabelOutput
from ._scikit import (
    ScikitLearner as ScikitLearner,
    as_learner as as_learner,
    output_of as output_of,
    plain_inputs as plain_inputs,
)
from ._training_rows import with_gaps_filled as with_gaps_filled
from .lazy import IBLR_ML as IBLR_ML, BRkNN as BRkNN, DMLkNN as DMLkNN, MLkNN as MLkNN
from .meta import (
    HMC as HMC,
    HOMER as HOMER,
    MLCSSP as MLCSSP,
    Centres as Centres,
    ClusteringBased as ClusteringBased,
    EnsembleOfSubsetLearners as EnsembleOfSubsetLearners,
    Node as Node,
    RAkEL as RAkEL,
    RAkELd as RAkELd,
    SubsetLearner as SubsetLearner,
)
from .neural import BPMLL as BPMLL, MMPLearner as MMPLearner
from .thresholding import (
    MLPTO as MLPTO,
    ExampleBasedFMeasureOptimizer as ExampleBasedFMeasureOptimizer,
    MetaLabeler as MetaLabeler,
    OneThreshold as OneThreshold,
    RCut as RCut,
    SCut as SCut,
    ThresholdPrediction as ThresholdPrediction,
)
from .transformation import (
    PPT as PPT,
    TRANSFORMATIONS as TRANSFORMATIONS,
    AdaBoostMH as AdaBoostMH,
    BinaryChain as BinaryChain,
    BinaryRelevance as BinaryRelevance,
    CalibratedLabelRanking as CalibratedLabelRanking,
    ChainLayout as ChainLayout,
    ClassifierChain as ClassifierChain,
    EnsembleOfClassifierChains as EnsembleOfClassifierChains,
    EnsembleOfPrunedSets as EnsembleOfPrunedSets,
    IncludeLabelsClassifier as IncludeLabelsClassifier,
    LabelPowerset as LabelPowerset,
    Member as Member,
    MultiClassLearner as MultiClassLearner,
    MultiLabelStacking as MultiLabelStacking,
    PairModels as PairModels,
    Pairwise as Pairwise,
    PrunedSets as PrunedSets,
    RandomLabel as RandomLabel,
    SelectRandom as SelectRandom,
    Split as Split,
    TwoStageClassifierChainArchitecture as TwoStageClassifierChainArchitecture,
    TwoStagePrunedClassifierChainArchitecture as TwoStagePrunedClassifierChainArchitecture,
    TwoStageVotingArchitecture as TwoStageVotingArchitecture,
    bootstrap_rows as bootstrap_rows,
    chain_order as chain_order,
    confidences_by_size as confidences_by_size,
    declared_codes as declared_codes,
    ensemble_size as ensemble_size,
    member_or_default as member_or_default,
    multiclass_rows as multiclass_rows,
    predict_declared as predict_declared,
    random_order as random_order,
)
