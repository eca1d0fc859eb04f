from ._estimator import NaiveBayes as NaiveBayes
from ._models import DeferredTables as DeferredTables, Tables as Tables
