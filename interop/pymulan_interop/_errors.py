"""Java's exceptions as Python's."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ._jvm import java_class

OUT_OF_MEMORY = "Java needs more memory; set $PYMULAN_JAVA_HEAP or call start_jvm(max_heap=...)"


class WekaError(ValueError):
    """Weka refused a class name, an option or the data, or failed.

    Attributes
    ----------
    java_trace : str
        Java's stack trace; empty if Java threw no exception.
    """

    java_trace: str = ""


@contextmanager
def java_errors(doing: str) -> Iterator[None]:
    """Turn a Java exception into a one-line WekaError that holds no Java object."""
    throwable = java_class("java.lang.Throwable")
    try:
        yield
    except throwable as thrown:
        error = WekaError(f"{doing}: {_describe(thrown)}")
        error.java_trace = str(thrown.stacktrace())
        try:
            raise error from None
        finally:
            # Dask pickles an error with its context, and a Java exception cannot be pickled.
            error.__context__ = None


def _describe(thrown: Any) -> str:
    while thrown.getMessage() is None and thrown.getCause() is not None:
        thrown = thrown.getCause()
    if isinstance(thrown, java_class("java.lang.OutOfMemoryError")):
        return OUT_OF_MEMORY
    message = " ".join(str(thrown.getMessage() or "").split())
    return f"{message} ({thrown.getClass().getName()})".strip()
