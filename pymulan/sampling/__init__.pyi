from ._imbalance import Imbalance as Imbalance, imbalance as imbalance
from ._local import MLSOL as MLSOL, MLUL as MLUL
from ._mlsmote import MLSMOTE as MLSMOTE
from ._random import MLROS as MLROS, MLRUS as MLRUS, REMEDIAL as REMEDIAL
from ._resampled import Resampled as Resampled
from ._undersampling_ensembles import COCOA as COCOA, ECCRU as ECCRU
