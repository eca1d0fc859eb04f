from ._calibration import Calibration as Calibration
from ._estimator import SMO as SMO
from ._machines import Hyperplanes as Hyperplanes, SupportVectors as SupportVectors
from ._pairs import Pairs as Pairs, Problem as Problem
from ._prediction import PairwiseModels as PairwiseModels, RegroupedModels as RegroupedModels
from ._preparation import Preparation as Preparation
