"""What the learners share that learn from their neighbours' labels."""

from ..._util import Floats
from ...data import MultiLabelInstances
from ...singlelabel import NeighbourSearch
from .._base import MultiLabelLearner
from .._training_rows import labelled_rows, weighed


class NeighbourLearner(MultiLabelLearner):
    """Keeps the training rows, with their labels and weights."""

    corrected: bool

    def _keep(self, data: MultiLabelInstances) -> MultiLabelInstances:
        """Keep the rows that teach something, and return them."""
        data = labelled_rows(weighed(data, self.corrected))
        self.search_ = NeighbourSearch.over(data.features, skips_dates=not self.corrected)
        self.labels_, self.weights_ = data.Y, data.weights
        return data

    @property
    def _weights(self) -> Floats | None:
        return self.weights_ if self.corrected else None
