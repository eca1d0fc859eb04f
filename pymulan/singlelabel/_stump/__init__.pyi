from ._estimator import DecisionStump as DecisionStump
from ._losses import Loss as Loss
from ._losses import losses_of as losses_of
from ._models import Split as Split
from ._models import Stumps as Stumps
from ._models import class_shares as class_shares
from ._search import SplitSearch as SplitSearch
