from ._adaboost import AdaBoostMH as AdaBoostMH
from ._binary_relevance import (
    BinaryRelevance as BinaryRelevance,
    member_or_default as member_or_default,
    whole_labelsets as whole_labelsets,
)
from ._chain import (
    BinaryChain as BinaryChain,
    ChainLayout as ChainLayout,
    chain_order as chain_order,
    check_each_once as check_each_once,
    label_positions as label_positions,
    random_order as random_order,
)
from ._classifier_chain import (
    ClassifierChain as ClassifierChain,
    EnsembleOfClassifierChains as EnsembleOfClassifierChains,
)
from ._declared_order import (
    declared_codes as declared_codes,
    predict_declared as predict_declared,
    reversed_labels as reversed_labels,
)
from ._include_labels import IncludeLabelsClassifier as IncludeLabelsClassifier
from ._label_powerset import LabelPowerset as LabelPowerset
from ._multiclass import MultiClassLearner as MultiClassLearner
from ._multiclass_rows import TRANSFORMATIONS as TRANSFORMATIONS, multiclass_rows as multiclass_rows
from ._pairs import PairModels as PairModels
from ._pairwise import CalibratedLabelRanking as CalibratedLabelRanking, Pairwise as Pairwise
from ._pruned_sets import (
    PPT as PPT,
    EnsembleOfPrunedSets as EnsembleOfPrunedSets,
    PrunedSets as PrunedSets,
)
from ._random_label import (
    RandomLabel as RandomLabel,
    SelectRandom as SelectRandom,
    confidences_by_size as confidences_by_size,
    ensemble_size as ensemble_size,
)
from ._stacking import MultiLabelStacking as MultiLabelStacking
from ._stumps import Split as Split
from ._two_stage import (
    TwoStageClassifierChainArchitecture as TwoStageClassifierChainArchitecture,
    TwoStagePrunedClassifierChainArchitecture as TwoStagePrunedClassifierChainArchitecture,
    TwoStageVotingArchitecture as TwoStageVotingArchitecture,
)
from ._voting import (
    Member as Member,
    VotingEnsemble as VotingEnsemble,
    bootstrap_rows as bootstrap_rows,
)
