"""What the readers of binary formats share: a library does their reading."""

import importlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from ..data import DataError


def extra_module(name: str, extra: str, path: Path) -> ModuleType:
    """A module that only one of pymulan's extras installs."""
    try:
        return importlib.import_module(name)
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
