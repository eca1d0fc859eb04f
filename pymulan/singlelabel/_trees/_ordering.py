"""Putting a node's rows in the order of a numeric column."""

from typing import NamedTuple

import numpy as np

from ..._util import Floats, Ints, Whole, hot_subroutine, inlined, sort_as_weka, subroutine

# Beyond this, going through the words of `marks` is slower than comparing the rows.
_MOST_WORDS_PER_ROW = 16
_ONE, _WORD_SHIFT, _BIT_MASK = np.uint64(1), np.uint64(6), np.uint64(63)


class Sorter(NamedTuple):
    """Scratch arrays.

    Attributes
    ----------
    marks : ndarray
        A bit for each rank, all clear between uses.
    n_before : ndarray
        For each word of `marks`, the bits set in earlier words.
    """

    ordered: Ints
    keys: Floats
    marks: Ints
    n_before: Ints


def make_sorter(n_rows: int) -> Sorter:
    n_words = n_rows // 64 + 1
    return Sorter(
        np.empty(n_rows, np.uint32),
        np.empty(n_rows),
        np.zeros(n_words, np.uint64),
        np.empty(n_words, np.uint64),
    )


@subroutine
def sort_by_cell(rows: Ints, cells: Floats, keys: Floats) -> None:
    """Sort in place, with missing cells last and ties as Weka leaves them."""
    for place, row in enumerate(rows):
        keys[place] = np.inf if np.isnan(cells[row]) else cells[row]
    sort_as_weka(keys[: len(rows)], rows)


@inlined
def sorted_by_rank(rows: Ints, ranks: Ints, sorter: Sorter) -> Ints:
    """Since no two ranks are equal, a row's place is the number of marked ranks below its own."""
    ordered, marks, n_before = sorter.ordered[: len(rows)], sorter.marks, sorter.n_before
    if len(marks) > _MOST_WORDS_PER_ROW * len(rows):
        for place, row in enumerate(rows):
            ordered[place], sorter.keys[place] = row, ranks[row]
        sort_as_weka(sorter.keys[: len(rows)], ordered)
        return ordered
    for row in rows:
        marks[ranks[row] >> _WORD_SHIFT] |= _ONE << (ranks[row] & _BIT_MASK)
    n_marked = np.uint64(0)
    for word in range(len(marks)):
        n_before[word] = n_marked
        n_marked += _count_bits(marks[word])
    for row in rows:
        word, below = ranks[row] >> _WORD_SHIFT, (_ONE << (ranks[row] & _BIT_MASK)) - _ONE
        ordered[n_before[word] + _count_bits(marks[word] & below)] = row
    marks[:] = 0
    return ordered


@hot_subroutine
def _count_bits(word: Whole) -> Whole:
    """By pairs, fours and eights. The compiler knows this form, and makes it one instruction."""
    word -= (word >> _ONE) & np.uint64(0x5555555555555555)
    pairs = np.uint64(0x3333333333333333)
    word = (word & pairs) + ((word >> np.uint64(2)) & pairs)
    word = (word + (word >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return (word * np.uint64(0x0101010101010101)) >> np.uint64(56)
