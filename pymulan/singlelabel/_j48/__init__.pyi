from ._estimator import J48 as J48
from ._prediction import Trees as Trees, tested_columns as tested_columns
