"""The kernel of two bags: exp(-‖x - x'‖²) summed over all pairs of their instances."""

from dataclasses import dataclass

import numpy as np

from .._util import Floats, Ints
from ._bags import Bags, Block

# Smaller exponents add nothing to a sum, and underflow is slow.
_LEAST_EXPONENT = -300.0


def kernel_sums(bags: Bags, others: Bags) -> Floats:
    """Bags x others: the sums S. Given one object twice, it computes only half of them."""
    origin = others.centre()
    sums = np.zeros((len(bags), len(others)))
    column_blocks = list(others.blocks(origin))
    for place, rows in enumerate(column_blocks if bags is others else bags.blocks(origin)):
        for columns in column_blocks[place if bags is others else 0 :]:
            tile = _summed_tile(rows, columns)
            sums[rows.bags, columns.bags] += tile
            if bags is others and rows is not columns:
                sums[columns.bags, rows.bags] += tile.T
    return sums


def own_sums(bags: Bags, origin: Floats | None) -> Floats:
    """S(X, X) for each bag X."""
    sums = np.zeros(len(bags))
    blocks = list(bags.blocks(origin))
    for place, rows in enumerate(blocks):
        sums[rows.bags] += _summed_tile(rows, rows).diagonal()
        last_bag = rows.bags.stop - 1
        for columns in blocks[place + 1 :]:
            if columns.bags.start > last_bag:
                break
            sums[last_bag] += 2 * _summed_tile(rows, columns)[-1, 0]
    return sums


def divisors(normalization: str, sizes: Ints, own: Floats) -> Floats:
    """Each bag's d in the kernel S(X, X') / (d(X) d(X')), from its size and its S(X, X)."""
    if normalization == "cosine":
        # Each instance adds 1 to S(X, X), unless a huge γ has magnified its rounding error.
        return np.sqrt(np.maximum(own, sizes))
    return sizes.astype(np.float64) if normalization == "mean" else np.ones(len(sizes))


@dataclass(frozen=True)
class ExactMap:
    """Maps a bag to its kernel with each training bag."""

    training: Bags
    normalization: str
    training_divisors: Floats

    @classmethod
    def fitted(cls, bags: Bags, normalization: str) -> tuple["ExactMap", Floats]:
        """The map, and the kernel matrix of the training bags."""
        sums = kernel_sums(bags, bags)
        by_bag = divisors(normalization, bags.sizes, sums.diagonal())
        return cls(bags, normalization, by_bag), normalized(sums, by_bag, by_bag)

    def transform(self, bags: Bags) -> Floats:
        by_bag = divisors(self.normalization, bags.sizes, own_sums(bags, self.training.centre()))
        return normalized(kernel_sums(bags, self.training), by_bag, self.training_divisors)


def normalized(sums: Floats, by_row: Floats, by_column: Floats) -> Floats:
    """Divide the sums in place."""
    sums /= by_row[:, None]
    sums /= by_column
    return sums


def _summed_tile(rows: Block, columns: Block) -> Floats:
    tile = rows.closeness(columns)
    np.exp(np.clip(tile, _LEAST_EXPONENT, 0.0, out=tile), out=tile)
    return rows.reduce(np.add, columns.reduce(np.add, tile).T).T
