from ._base import MultiTargetRegressor as MultiTargetRegressor
from ._chains import EnsembleOfRegressorChains as EnsembleOfRegressorChains
from ._chains import RegressorChain as RegressorChain
from ._linear_combinations import RandomLinearCombinations as RandomLinearCombinations
from ._single_target import MultiTargetStacking as MultiTargetStacking
from ._single_target import OnOtherEstimates as OnOtherEstimates
from ._single_target import SingleTargetRegressor as SingleTargetRegressor
from ._stages import JoinedValues as JoinedValues
