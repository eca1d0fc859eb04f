from ._inputs import LinearInputs as LinearInputs
from ._learners import LinearOneVsAll as LinearOneVsAll
from ._learners import ProbabilisticLabelTree as ProbabilisticLabelTree
from ._tree import LabelTree as LabelTree
