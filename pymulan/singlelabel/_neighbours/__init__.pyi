from ._distance import Scaling as Scaling
from ._search import Neighbours as Neighbours, NeighbourSearch as NeighbourSearch
