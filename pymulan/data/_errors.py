"""What is raised or warned when data is at fault."""

import os

from .._util import visible


class DataError(ValueError):
    """Data that cannot be used. The message names the file and line, if any, and the cause.

    Parameters
    ----------
    cause : str
        What is wrong, and how to mend it.
    path : str or path-like or None, default=None
        The file at fault.
    line : int or None, default=None
        The line in it, counted from 1.
    """

    def __init__(
        self, cause: str, path: str | os.PathLike[str] | None = None, line: int | None = None
    ) -> None:
        super().__init__(cause, path, line)
        self.cause = cause
        self.path = path
        self.line = line

    def __str__(self) -> str:
        place = [] if self.path is None else [os.fspath(self.path)]
        if self.line is not None:
            place.append(f"line {self.line}")
        return visible(f"{', '.join(place)}: {self.cause}" if place else self.cause)


class DataWarning(UserWarning):
    """Data that can be used, but probably not with the result that was meant."""
