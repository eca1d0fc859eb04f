"""Forward and backward passes through BP-MLL's network, one row at a time."""

import math
from typing import NamedTuple

import numpy as np

from ..._util import Floats, Ints, Rows, compiled


class Network(NamedTuple):
    """Layer sizes from the inputs on, and each layer's (inputs, then bias) x units, end to end."""

    sizes: Ints
    weights: Floats
    zeros: Floats
    """For each input, its value in a sparse row that does not store it."""


@compiled
def network_outputs(network: Network, rows: Rows, outputs: Floats) -> None:
    signals = np.empty((len(network.sizes), network.sizes.max() + 1))
    for row in range(len(outputs)):
        _forward(network, rows, row, signals)
        for label in range(outputs.shape[1]):
            outputs[row, label] = signals[-1, label]


@compiled
def train_rows(
    network: Network,
    rows: Rows,
    truth: Ints,
    row_weights: Floats,
    order: Ints,
    rate: float,
    decay: float,
    corrected: bool,
) -> None:
    """Take one step for each row that has both true and false labels. -1 is neither."""
    sizes = network.sizes
    signals = np.empty((len(sizes), sizes.max() + 1))
    errors = np.empty_like(signals)
    for row in order:
        _forward(network, rows, row, signals)
        if not _output_errors(signals[-1], truth[row], row_weights[row], errors[-1]):
            continue
        stop = len(network.weights)
        for layer in range(len(sizes) - 1, 0, -1):
            n_inputs, n_units = sizes[layer - 1], sizes[layer]
            start = stop - (n_inputs + 1) * n_units
            weights, above, below = network.weights[start:stop], errors[layer], errors[layer - 1]
            if layer > 1 and corrected:
                _propagate(weights, n_units, signals[layer - 1], above, below)
            for source in range(n_inputs + 1):
                signal, outgoing = signals[layer - 1, source], weights[source * n_units :]
                for unit in range(n_units):
                    outgoing[unit] += rate * above[unit] * signal - decay * outgoing[unit]
            if layer > 1 and not corrected:
                _propagate(weights, n_units, signals[layer - 1], above, below)
            stop = start


@compiled
def _forward(network: Network, rows: Rows, row: int, signals: Floats) -> None:
    """Fill layers x units with every unit's output; each layer ends in a 1, for the biases."""
    sizes, start = network.sizes, 0
    for column in range(sizes[0]):
        signals[0, column] = network.zeros[column]
    for cell in range(rows.starts[row], rows.starts[row + 1]):
        signals[0, rows.columns[cell]] = rows.values[cell]
    for layer in range(1, len(sizes)):
        n_inputs, n_units, sums = sizes[layer - 1], sizes[layer], signals[layer]
        signals[layer - 1, n_inputs] = 1.0
        for unit in range(n_units):
            sums[unit] = 0.0
        for source in range(n_inputs + 1):
            signal, outgoing = signals[layer - 1, source], network.weights[start:]
            for unit in range(n_units):
                sums[unit] += outgoing[unit] * signal
            start += n_units
        for unit in range(n_units):
            # tanh, in the form that rounds as Mulan's does.
            sums[unit] = 2 / (1 + math.exp(-2 * sums[unit])) - 1


@compiled
def _output_errors(outputs: Floats, truth: Ints, weight: float, errors: Floats) -> bool:
    """Fill in the loss's downhill slope at each output unit's sum. False if there is no pair."""
    n_labels, n_pairs = len(truth), 0
    for label in range(n_labels):
        errors[label] = 0.0
    for label in range(n_labels):
        if truth[label] == 1:
            for other in range(n_labels):
                if truth[other] == 0:
                    loss = math.exp(outputs[other] - outputs[label])
                    errors[label] += loss
                    errors[other] -= loss
                    n_pairs += 1
    for label in range(n_labels):
        errors[label] = errors[label] * (weight / n_pairs) * (1 - outputs[label] ** 2)
    return n_pairs > 0


@compiled
def _propagate(weights: Floats, n_units: int, inputs: Floats, above: Floats, below: Floats) -> None:
    for source in range(len(weights) // n_units - 1):
        total = 0.0
        for unit in range(n_units):
            total += above[unit] * weights[source * n_units + unit]
        below[source] = total * (1 - inputs[source] ** 2)
