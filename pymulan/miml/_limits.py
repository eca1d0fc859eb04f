"""How large a table the bag learners make, and what they do beyond that.

The limits are fixed, so that no result depends on the machine.
"""

import logging

from .._util import NONE, Estimator, integer, one_of
from ..data import DataError
from ._bags import Bags

_logger = logging.getLogger("pymulan")

LANDMARKS = integer(1) | one_of("auto") | NONE

# An exact fit holds two tables of bags x bags, which then come to 1 GB.
MOST_EXACT_BAGS = 8192
# The exact kernel of so many takes about a minute, however few the bags are.
MOST_EXACT_INSTANCES = 150_000

_EXACT_CELLS = 2 * MOST_EXACT_BAGS**2
_FEWEST_COLUMNS, _MOST_COLUMNS = 100, 1000
_CELLS_OF_A_NARROW_TABLE = 50_000_000
# These take 16 GB, and about a quarter of an hour.
_REFUSED_CELLS = 2 * 10**9
_REFUSED_PAIRS = 5 * 10**10


def affordable_columns(n_bags: int) -> int:
    """How many landmarks or medoids stand in for so many bags."""
    return min(max(_CELLS_OF_A_NARROW_TABLE // n_bags, _FEWEST_COLUMNS), _MOST_COLUMNS)


def is_exact_affordable(n_bags: int, n_instances: int, labels_at_once: int = 1) -> bool:
    n_cells = _exact_cells(n_bags, labels_at_once)
    return n_cells <= _EXACT_CELLS and n_instances <= MOST_EXACT_INSTANCES


def chosen_landmarks(learner: Estimator, bags: Bags, labels_at_once: int = 1) -> int | None:
    """What the learner's `n_landmarks` comes to. None is the exact kernel."""
    name, asked = type(learner).__name__, learner.n_landmarks
    if asked != "auto":
        if asked is None:
            n_cells = _exact_cells(len(bags), labels_at_once)
        else:
            n_cells = len(bags) * min(asked, bags.n_instances)
        check_memory(f"{name}(n_landmarks={asked})", bags, n_cells, f"{name}(n_landmarks='auto')")
        return None if asked is None else int(asked)
    if is_exact_affordable(len(bags), bags.n_instances, labels_at_once):
        return None
    count = affordable_columns(len(bags))
    announce(name, bags, f"approximates its kernel from {count:,} landmarks; see n_landmarks")
    return count


def announce(name: str, bags: Bags, shortcut: str) -> None:
    _logger.warning("For %s, %s %s", _described(bags), name, shortcut)


def check_memory(name: str, bags: Bags, n_cells: int, instead: str) -> None:
    if n_cells > _REFUSED_CELLS:
        raise DataError(
            f"{name} would need {8 * n_cells / 1e9:,.0f} GB for {_described(bags)}; use {instead}"
        )


def check_pairs(name: str, bags: Bags, n_others: int) -> None:
    """Refuse to measure the distances of all these instances from too many others."""
    if (n_pairs := bags.n_instances * n_others) > _REFUSED_PAIRS:
        raise DataError(
            f"{name} would compare {n_pairs:.1e} pairs of instances for {_described(bags)}, and "
            f"its limit is {_REFUSED_PAIRS:.0e}; use MIMLSVMPlus() or AutoLearner(), which scale"
        )


def _exact_cells(n_bags: int, labels_at_once: int) -> int:
    """The kernel of the bags, and that of the (bag, label) pairs which one SVM learns from."""
    return n_bags**2 + (labels_at_once * n_bags) ** 2


def _described(bags: Bags) -> str:
    return f"{len(bags):,} bags with {bags.n_instances:,} instances"
