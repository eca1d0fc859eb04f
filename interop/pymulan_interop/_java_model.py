"""A trained Java model that Python can copy, pickle and save."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ._bulk import call, method
from ._errors import java_errors
from ._heap import require_room
from ._jvm import java_class

_HELPER, _BYTES = "weka.core.SerializationHelper", "java.io.ByteArrayOutputStream"
# Predicting leaves these as they are, and reading a forest takes far longer than asking it.
_UNCHANGING = tuple(f"weka.classifiers.{family}." for family in ("trees", "bayes", "functions"))


class JavaModel:
    """Holds a Java object, whose saved state is its serialized bytes.

    Deserializing can run any code on Java's class path. So loading only keeps the bytes, which
    become an object on first use, and a model file that holds this class must be trusted.
    """

    def __init__(self, trained: Any) -> None:
        self._object = trained
        self._serialized: bytes | None = None
        self._lock = threading.Lock()

    @contextmanager
    def borrowed(self) -> Iterator[Any]:
        """The Java object as it was trained, for one thread at a time: it predicts through buffers.

        One that may learn from its queries, as IBk does, is lent once and then read afresh.
        """
        with self._lock:
            model = self._object = self._read() if self._object is None else self._object
            if _may_change(model):
                self._write()
                self._object = None
            yield model

    def _read(self) -> Any:
        with java_errors("the saved Weka model cannot be read"):
            require_room(len(self._serialized or b""))
            stream = java_class("java.io.ByteArrayInputStream")(self._serialized)
            return call(method(_HELPER, "read", "java.io.InputStream"), stream)

    def _write(self) -> bytes:
        if self._serialized is None:
            with java_errors("the Weka model cannot be saved"):
                stream = java_class(_BYTES)()
                write = method(_HELPER, "write", "java.io.OutputStream", "java.lang.Object")
                call(write, stream, self._object)
                self._serialized = bytes(call(method(_BYTES, "toByteArray"), stream))
        return self._serialized

    def __getstate__(self) -> dict[str, bytes]:
        with self._lock:
            return {"serialized": self._write()}

    def __setstate__(self, state: dict[str, bytes]) -> None:
        self._object = None
        self._serialized = state["serialized"]
        self._lock = threading.Lock()


def _may_change(model: Any) -> bool:
    can_be_copied = isinstance(model, java_class("java.io.Serializable"))
    return can_be_copied and not str(model.getClass().getName()).startswith(_UNCHANGING)
