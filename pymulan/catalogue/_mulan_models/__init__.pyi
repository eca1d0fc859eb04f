from ._learners import read_learner as read_learner
from ._records import Unsupported as Unsupported
