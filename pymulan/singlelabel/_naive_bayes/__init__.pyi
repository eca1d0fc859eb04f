from ._estimator import NaiveBayes as NaiveBayes
from ._models import DeferredTables as DeferredTables
from ._models import Tables as Tables
