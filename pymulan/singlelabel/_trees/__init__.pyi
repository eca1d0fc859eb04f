from ._prediction import Grove as Grove
from ._prediction import Groves as Groves
from ._random_trees import RandomForest as RandomForest
from ._random_trees import RandomTree as RandomTree
from ._rep_tree import REPTree as REPTree
