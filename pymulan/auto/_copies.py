"""Training rows that were copied, as by oversampling, a join or a file read twice.

A row that is held out while its copy stays in would teach the blend that memory never errs. But
rows may also be equal by chance, and so will new ones be; then memory deserves its credit.
"""

import numpy as np
import pandas as pd
from scipy import sparse

from .._util import Array, Bools, Ints
from ._inputs import Table

# Fewer copies do less harm than folds in place of leaving out single rows.
_FEWEST_COPIES = 0.1
# Fewer distinct rows are a list of cases, which new rows will repeat.
_FEWEST_ORIGINALS = 50
_NEARLY_ALL = 0.9
# Of the rows that are repeated, the share with a near twin from which chance may explain them.
_MANY_NEAR_TWINS = 0.25


def originals(table: Table, labels: sparse.csr_array) -> Ints:
    """A number for each row, which it shares with its copies if the table has many of those."""
    lone = np.arange(len(table))
    _, firsts, equal_rows, counts = np.unique(
        _row_hashes(table.numbers, table.words),
        return_index=True,
        return_inverse=True,
        return_counts=True,
    )
    n_repeats = len(table) - len(firsts)
    if n_repeats < _FEWEST_COPIES * len(table) or len(firsts) < _FEWEST_ORIGINALS:
        return lone
    _, examples = np.unique(_row_hashes(table.numbers, table.words, labels), return_inverse=True)
    n_examples = examples.max() + 1
    do_labels_agree = len(table) - n_examples >= _NEARLY_ALL * n_repeats
    if do_labels_agree and not _may_repeat_by_chance(table.take(firsts), counts > 1):
        return equal_rows
    # If equal rows always have equal labels, they may be a list of cases, each given as often.
    return _whole_copies(examples) if n_examples > len(firsts) else lone


def _whole_copies(examples: Ints) -> Ints:
    """If every example stands a multiple of k times, which chance never arranges, each k are one.

    >>> _whole_copies(np.array([0, 1, 0, 0, 1, 0])).tolist()
    [0, 2, 0, 1, 2, 1]
    """
    k = np.gcd.reduce(np.bincount(examples))
    if k == 1:
        return np.arange(len(examples))
    return examples.argsort(kind="stable").argsort() // k


def _may_repeat_by_chance(distinct: Table, is_repeated: Bools) -> bool:
    if _is_detailed(distinct):
        return False
    return bool(_has_near_twin(distinct)[is_repeated].mean() >= _MANY_NEAR_TWINS)


def _is_detailed(table: Table) -> bool:
    """Whether it has a text, or a number in which nearly all the rows differ."""
    return bool(table.are_terms.any() or (table.n_distinct() >= _NEARLY_ALL * len(table)).any())


def _has_near_twin(distinct: Table) -> Bools:
    """For each row, whether it equals another once each has had at most one cell set to 0.

    Chance makes rows that differ in one category or count more often than it makes equal ones.
    Copying makes none.
    """
    cells = _cell_hashes(distinct.numbers, distinct.words)
    wholes = cells.sum(axis=1)
    owners = np.repeat(np.arange(len(distinct)), np.diff(cells.indptr))
    variants = np.concatenate([wholes, wholes[owners] - cells.data])
    is_shared = pd.Index(variants).duplicated(keep=False)
    has_twin = is_shared[: len(distinct)].copy()
    has_twin[owners[is_shared[len(distinct) :]]] = True
    return has_twin


def _row_hashes(*blocks: Array | sparse.csr_array) -> Array:
    """Sums of integers, unlike those of floats, are the same in any order."""
    return _cell_hashes(*blocks).sum(axis=1)


def _cell_hashes(*blocks: Array | sparse.csr_array) -> sparse.csr_array:
    """The blocks side by side, with a hash of its value and its column in each cell but the 0s."""
    cells = sparse.hstack([sparse.csr_array(block) for block in blocks], format="csr")
    cells.eliminate_zeros()
    factors = np.random.default_rng(0).integers(2**64, size=cells.shape[1], dtype=np.uint64)
    hashes = pd.util.hash_array(cells.data) * factors[cells.indices]
    return sparse.csr_array((hashes, cells.indices, cells.indptr), cells.shape)
