"""Saying beforehand that a fit will be long."""

import logging
import threading

from ..._util import Ints

_logger = logging.getLogger("pymulan")

_MANY_ROWS = 5_000
# A machine of many rows takes up to 16 ns for each pair of them.
_ROW_PAIRS_IN_MINUTES = 10**10


class Forecast:
    """Adds up the work of large machines, which may come a label or a fold at a time."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._row_pairs = 0.0

    def expect(self, n_rows: Ints) -> None:
        """Count machines of so many rows, and speak when the work first comes to minutes."""
        large = n_rows[n_rows >= _MANY_ROWS].astype(float)
        with self._lock:
            before = self._row_pairs
            self._row_pairs = after = before + large @ large
        if before < _ROW_PAIRS_IN_MINUTES <= after:
            _logger.warning(
                "SMO can take minutes or more on %s rows, since its time grows with their square; "
                "LinearOneVsAll() fits a linear machine for each label far sooner",
                f"{n_rows.max():,}",
            )


FORECAST = Forecast()
