from ._brknn import BRkNN as BRkNN
from ._dmlknn import DMLkNN as DMLkNN
from ._iblr import IBLR_ML as IBLR_ML
from ._mlknn import MLkNN as MLkNN
