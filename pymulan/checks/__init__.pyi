from ._parity import parity as parity
from ._report import ParityReport as ParityReport
