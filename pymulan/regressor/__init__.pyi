from ._base import MultiTargetRegressor as MultiTargetRegressor
from ._chains import (
    EnsembleOfRegressorChains as EnsembleOfRegressorChains,
    RegressorChain as RegressorChain,
)
from ._linear_combinations import RandomLinearCombinations as RandomLinearCombinations
from ._single_target import (
    MultiTargetStacking as MultiTargetStacking,
    SingleTargetRegressor as SingleTargetRegressor,
)
