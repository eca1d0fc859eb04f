from ._estimator import NaiveBayes as NaiveBayes
from ._logarithms import LEAST_COLUMNS_FOR_LOGARITHMS as LEAST_COLUMNS_FOR_LOGARITHMS
from ._logarithms import suits_logarithms as suits_logarithms
from ._models import DeferredTables as DeferredTables
from ._models import DensityTables as DensityTables
from ._models import IntervalTables as IntervalTables
from ._models import LogarithmTables as LogarithmTables
from ._models import Tables as Tables
