from ._estimator import J48 as J48
from ._prediction import TALLY as TALLY
from ._prediction import Trees as Trees
from ._prediction import tested_columns as tested_columns
from ._tree import NODE as NODE
