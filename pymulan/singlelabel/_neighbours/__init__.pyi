from ._distance import Scaling as Scaling
from ._search import Neighbours as Neighbours
from ._search import NeighbourSearch as NeighbourSearch
