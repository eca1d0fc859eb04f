"""BP-MLL: a neural network trained to rank true labels above false ones."""

from itertools import pairwise

import numpy as np
from scipy import sparse

from ..._util import (
    FLAG,
    SEED,
    SEQUENCE,
    Constraint,
    Floats,
    Ints,
    JavaRandom,
    Rows,
    as_rows,
    check_interrupt,
    column_ranges,
    integer,
    number,
    parameter,
    require,
    require_shape,
    with_parameters,
)
from ...data import DataError, Features, MultiLabelInstances
from ...singlelabel import PlainEncoding
from .._base import MultiLabelLearner
from .._output import MultiLabelOutput
from .._training_rows import labelled_rows, weighed
from ._network import Network, network_outputs, train_rows

_INPUT_LIMIT = 0.8
_HIDDEN_PER_INPUT = 0.2
_WORK_AT_ONCE = 1 << 26
_SHUFFLE_SEED = 1
_THRESHOLD_MARGIN = 0.1

_SIZES = Constraint(
    lambda value: SEQUENCE.accepts(value) and all(map(integer(1).accepts, value)),
    "a list of layer sizes such as [20, 10]",
)


@with_parameters
class BPMLL(MultiLabelLearner):
    """A tanh network whose loss is exp(false label's output - true label's), over all such pairs.

    Weights change after every row. A linear function of the outputs, fitted afterwards, gives
    each row its threshold, which a label must strictly exceed. From Zhang and Zhou, "Multilabel
    Neural Networks with Applications to Functional Genomics and Text Categorization" (2006).

    Unlike Mulan's, it is always seeded, has at least one hidden unit, and replaces a missing
    feature by its mean. A missing label is in no pair.

    Parameters
    ----------
    hidden_layers : list of int or None, default=None
        Their sizes. None means one layer with a fifth as many units as inputs.
    epochs : int, default=100
        The number of passes over the rows.
    learning_rate : float, default=0.05
        The step size.
    weight_decay : float, default=1e-05
        The share of every weight that is lost at each step.
    normalize : bool, default=True
        Scale each input's training range to [-0.8, 0.8].
    corrected : bool, default=True
        Propagate errors through the weights as they were before the step, and scale a row's step by
        its weight over the mean weight. Mulan uses the updated weights, which is not the gradient,
        and ignores row weights.
    random_state : int or None, default=1
        The seed of the first weights.

    Attributes
    ----------
    layer_sizes_ : tuple of int
        The numbers of inputs, of units in each hidden layer, and of labels.
    label_names_ : list of str
        The labels' names.
    n_features_in_ : int
        The number of features.

    Examples
    --------
    >>> import pymulan as pm
    >>> pm.BPMLL(hidden_layers=[4], epochs=5).build(pm.load("outings")).layer_sizes_[1:]
    (4, 5)
    """

    hidden_layers: list[int] | None = parameter(_SIZES, default=None)
    epochs: int = parameter(integer(1), default=100)
    learning_rate: float = parameter(number(0, 1, closed="right"), default=0.05)
    weight_decay: float = parameter(number(0, 1), default=1e-5)
    normalize: bool = parameter(FLAG, default=True)
    corrected: bool = parameter(FLAG, default=True)
    random_state: int | None = parameter(SEED, default=1)

    def _fit(self, data: MultiLabelInstances) -> None:
        data = labelled_rows(weighed(data, self.corrected))
        self.encoding_ = PlainEncoding.imputing(data.features)
        inputs = self.encoding_.transform(data.features)
        self.ranges_ = column_ranges(inputs) if self.normalize else None
        n_inputs, hidden = inputs.shape[1], self.hidden_layers
        if hidden is None:
            hidden = [max(int(_HIDDEN_PER_INPUT * n_inputs + 0.5), 1)]
        self.layer_sizes_ = (n_inputs, *map(int, hidden), data.n_labels)
        self.weights_ = _first_weights(self.layer_sizes_, JavaRandom(self._seed))

        rows, truth = self._rows(data.features), data.Y.copy()
        row_weights = data.weights / data.weights.mean()
        network = self._network(self.weights_)
        rates = float(self.learning_rate), float(self.weight_decay)
        order, shuffle = np.arange(len(data)), JavaRandom(_SHUFFLE_SEED).permutation(len(data))
        for _ in range(self.epochs):
            order = order[shuffle]
            # In pieces, between which Ctrl-C is answered.
            for piece in np.array_split(
                order, 1 + len(order) * len(self.weights_) // _WORK_AT_ONCE
            ):
                check_interrupt()
                train_rows(network, rows, truth, row_weights, piece, *rates, bool(self.corrected))
        if not np.isfinite(self.weights_).all():
            raise DataError("BPMLL's weights overflowed; scale the features or use normalize=True")

        outputs = self._outputs(rows)
        design = np.column_stack([outputs, np.ones(len(outputs))])
        roots, ideal = np.sqrt(row_weights), _ideal_thresholds(outputs, truth)
        self.threshold_weights_ = np.linalg.lstsq(roots[:, None] * design, roots * ideal)[0]

    def _predict(self, features: Features) -> MultiLabelOutput:
        outputs = self._outputs(self._rows(features))
        thresholds = outputs @ self.threshold_weights_[:-1] + self.threshold_weights_[-1]
        return MultiLabelOutput(outputs > thresholds[:, None], (outputs + 1) / 2)

    def _rows(self, features: Features) -> Rows:
        cells = sparse.csr_array(self.encoding_.transform(features))
        cells.data = self._scaled(cells.data, cells.indices)
        return as_rows(cells)

    def _scaled(self, values: Floats, columns: Ints) -> Floats:
        if self.ranges_ is None:
            return values
        lows, highs = self.ranges_
        widths = np.where(highs > lows, highs - lows, np.inf)
        shares = (values - lows[columns]) / widths[columns]
        return shares * (2 * _INPUT_LIMIT) - _INPUT_LIMIT

    def _network(self, weights: Floats) -> Network:
        inputs = np.arange(self.layer_sizes_[0])
        zeros = self._scaled(np.zeros(len(inputs)), inputs)
        return Network(np.array(self.layer_sizes_), weights, zeros)

    def _outputs(self, rows: Rows) -> Floats:
        require(rows.width == self.layer_sizes_[0], "columns")
        outputs = np.empty((len(rows.starts) - 1, self.layer_sizes_[-1]))
        network_outputs(self._network(self.weights_.copy()), rows, outputs)
        return outputs

    def _check_state(self) -> None:
        sizes = np.array(self.layer_sizes_)
        require(len(sizes) > 1 and sizes > 0, "layers")
        require_shape(self.weights_, (sizes[:-1] + 1) @ sizes[1:])


def _first_weights(sizes: tuple[int, ...], random: JavaRandom) -> Floats:
    # Mulan draws two weights for each input, which it never uses.
    random.reals(2 * sizes[0])
    layers = [random.reals(n * (fan_in + 1)).reshape(n, -1) for fan_in, n in pairwise(sizes)]
    return np.concatenate([layer.T.ravel() for layer in layers]) - 0.5


def _ideal_thresholds(outputs: Floats, truth: Ints) -> Floats:
    """Midway between each row's lowest true output and its highest false one."""
    lowest = np.where(truth == 1, outputs, np.inf).min(axis=1)
    highest = np.where(truth == 0, outputs, -np.inf).max(axis=1)
    return np.select(
        [np.isinf(lowest), np.isinf(highest)],
        [highest + _THRESHOLD_MARGIN, lowest - _THRESHOLD_MARGIN],
        (lowest + highest) / 2,
    )
