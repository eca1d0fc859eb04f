from ._design import Design as Design
from ._estimator import Logistic as Logistic
from ._models import LogisticModels as LogisticModels
from ._solver import fit_log_odds as fit_log_odds
