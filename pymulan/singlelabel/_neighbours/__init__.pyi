from ._distance import Scaling as Scaling
from ._estimator import IBk as IBk
from ._paired import paired_distances as paired_distances
from ._search import Neighbours as Neighbours
from ._search import NeighbourSearch as NeighbourSearch
from ._votes import NeighbourClasses as NeighbourClasses
from ._votes import NeighbourValues as NeighbourValues
from ._votes import Voters as Voters
