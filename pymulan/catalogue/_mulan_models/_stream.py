"""Java's serialised form, parsed by javaobj into inert objects."""

import io
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from javaobj.v2.api import ObjectTransformer
from javaobj.v2.beans import JavaString
from javaobj.v2.core import JavaStreamParser

from ..._util import Array

# The parser takes seven calls for each level of a tree. Java's own stack ends sooner than this.
_MOST_CALLS = 50_000
_RECURSION_LOCK = threading.Lock()
_PRIMITIVES = {
    "B": "u1",
    "C": ">u2",
    "D": ">f8",
    "F": ">f4",
    "I": ">i4",
    "J": ">i8",
    "S": ">i2",
    "Z": "?",
}


def parse(content: bytes) -> list[Any]:
    """The objects in a stream. An array of numbers is a list whose one item is an ndarray."""
    try:
        with _deep_recursion():
            return _Parser(io.BytesIO(content), [_WholeArrays()]).run()
    except EOFError:
        raise ValueError("it ends in the middle of the model") from None
    except RecursionError:
        raise ValueError("its objects are nested without end") from None


class _WholeArrays(ObjectTransformer):
    def load_array(self, reader: Any, type_code: int, size: int) -> list[Array] | None:
        if chr(type_code) not in _PRIMITIVES:
            return None
        dtype = np.dtype(_PRIMITIVES[chr(type_code)])
        # The file's length limits the memory taken, whatever size it claims.
        cells = reader.file_descriptor.read(size * dtype.itemsize)
        if len(cells) < size * dtype.itemsize:
            raise EOFError
        return [np.frombuffer(cells, dtype)]


class _Parser(JavaStreamParser):
    """javaobj takes the Hangul from U+D000 on for halves of surrogate pairs, and fails."""

    def _new_handle(self) -> int:
        self._latest_handle: int = super()._new_handle()
        return self._latest_handle

    def _read_new_string(self, type_code: int) -> JavaString:
        try:
            return super()._read_new_string(type_code)
        except UnicodeDecodeError as error:
            halves = error.object.replace(b"\xc0\x80", b"\0").decode("utf-8", "surrogatepass")
        text = JavaString(self._latest_handle, b"")
        text.value = halves.encode("utf-16", "surrogatepass").decode("utf-16")
        self._set_handle(self._latest_handle, text)
        return text


@contextmanager
def _deep_recursion() -> Iterator[None]:
    with _RECURSION_LOCK:
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(max(limit, _MOST_CALLS))
        try:
            yield
        finally:
            sys.setrecursionlimit(limit)
