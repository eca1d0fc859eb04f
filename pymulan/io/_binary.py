"""What the readers of binary formats share: a library does their reading."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..data import DataError


@contextmanager
def needing_extra(extra: str, path: Path) -> Iterator[None]:
    """Around the import of a library that only one of pymulan's extras installs."""
    try:
        yield
    except ModuleNotFoundError as error:
        remedy = f'pip install "pymulan[{extra}]"'
        raise DataError(f"reading it needs {error.name}; run {remedy}", path) from error


@contextmanager
def read_by_library(kind: str, path: Path) -> Iterator[None]:
    """Name the file in whatever a library raises, which for a damaged one can be anything."""
    try:
        yield
    except DataError:
        raise
    except Exception as error:
        reason = str(error) or type(error).__name__
        raise DataError(f"it cannot be read as {kind} ({reason}); is it damaged?", path) from error
