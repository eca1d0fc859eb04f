"""Handing the sorted lists down a tree, on a stack."""

import numpy as np

from ..._util import Array, Ints, hot_subroutine, subroutine
from ._sorted_lists import KEEP, MOVE, divide_lists, filter_lists
from ._tree import ENTRIES, Record, Tree


@subroutine
def list_root(tree: Tree, all_lists: Ints, fates: Ints, lists: Ints) -> None:
    fates[:] = 0
    fates[-1] = KEEP
    _set_fates(fates, tree.members, tree.nodes[0], np.uint8(KEEP))
    notes = tree.notes[0]
    notes["lists_start"] = 0
    notes["lists_stop"] = notes["free_entry"] = filter_lists(all_lists, fates, lists)


@hot_subroutine
def enqueue(nodes: Array, child: int, queue: Ints, size: int) -> int:
    """Add a child to those that will get lists, keeping the heaviest last. Returns their number."""
    queue[size] = child
    if size and nodes[queue[size - 1]]["weight"] > nodes[child]["weight"]:
        queue[size - 1], queue[size] = child, queue[size - 1]
    return size + 1


@subroutine
def share_lists(tree: Tree, parent: int, children: Ints, fates: Ints, lists: Ints) -> bool:
    """Give some children their lists: the last in the parent's place, the others on the stack."""
    notes, heir = tree.notes[parent], tree.nodes[children[-1]]
    start, stop, free = notes["lists_start"], notes["lists_stop"], notes["free_entry"]
    _set_fates(fates, tree.members, tree.nodes[parent], np.uint8(0))
    for child in children:
        _set_fates(fates, tree.members, tree.nodes[child], np.uint8(KEEP))
    if len(children) == 1:
        fates[-1] = KEEP
        stop = start + filter_lists(lists[start:stop], fates, lists[start:])
    fates[-1] = KEEP | MOVE
    for child in children[:-1]:
        if free + stop - start >= len(lists):
            tree.is_short[ENTRIES] = True
            return False
        n_kept = n_moved = 0
        if stop > start:
            _set_fates(fates, tree.members, tree.nodes[child], np.uint8(MOVE))
            # Rows that miss the tested value are in the heir too.
            for member in tree.members[heir["start"] : heir["stop"]]:
                fates[member["row"]] |= KEEP
            n_kept, n_moved = divide_lists(lists[start:stop], fates, lists[free:])
            _set_fates(fates, tree.members, tree.nodes[child], np.uint8(KEEP))
        _note_lists(tree.notes[child], free, free + n_moved, free + n_moved)
        stop, free = start + n_kept, free + n_moved
    _note_lists(tree.notes[children[-1]], start, stop, free)
    return True


@subroutine
def _set_fates(fates: Ints, members: Array, node: Record, fate: np.uint8) -> None:
    for member in members[node["start"] : node["stop"]]:
        fates[member["row"]] = fate


@subroutine
def _note_lists(notes: Record, start: int, stop: int, free: int) -> None:
    notes["lists_start"], notes["lists_stop"], notes["free_entry"] = start, stop, free
