from ._contract import check_learner as check_learner
from ._parity import parity as parity
from ._report import ParityReport as ParityReport
