"""A Java object's fields, each checked for the type that its reader expects."""

from collections.abc import Collection
from typing import Any

import numpy as np
from javaobj.v2.beans import JavaArray, JavaInstance, JavaString

from ..._util import Array, Floats, Ints
from ._layouts import FIELDS_OF


class Unsupported(ValueError):
    """A sound model that holds something which has no counterpart here. It names that thing."""


class Record:
    """An object of one of the `expected` classes. Another class or layout is `Unsupported`."""

    def __init__(self, instance: Any, expected: str | Collection[str]) -> None:
        expected = [expected] if isinstance(expected, str) else expected
        if not isinstance(instance, JavaInstance):
            raise ValueError(f"there is no object where {_listed(expected)} belongs")
        self.java_class: str = instance.classdesc.name
        self.identity = id(instance)
        if self.java_class not in expected:
            raise Unsupported(f"{self.java_class}, where only {_listed(expected)} can be read")
        self._instance = instance
        self._fields: dict[str, Any] = {}
        for declarer, values in instance.field_data.items():
            own = {field.name: value for field, value in values.items()}
            is_java_library = declarer.name.startswith("java.")
            if not is_java_library and (extra := own.keys() - FIELDS_OF.get(declarer.name, set())):
                raise _unknown_layout(declarer.name, f"has a field {min(extra)}")
            self._fields |= own

    def require_field(self, name: str) -> None:
        if name not in self._fields:
            raise _unknown_layout(self.java_class, f"lacks the field {name}")

    def has(self, name: str) -> bool:
        """Whether a field is other than null."""
        return self._raw(name) is not None

    def identity_of(self, name: str) -> int:
        """Equal for fields that refer to one object."""
        return id(self._raw(name))

    def flag(self, name: str) -> bool:
        return self._typed(name, bool)

    def integer(self, name: str) -> int:
        return self._typed(name, int)

    def number(self, name: str) -> float:
        return self._typed(name, float)

    def text(self, name: str) -> str:
        return self._typed(name, JavaString).value

    def texts(self, name: str) -> list[str]:
        return [self._checked(name, item, JavaString).value for item in self.items(name)]

    def array(self, name: str) -> Array:
        """An array of primitives, or a rectangular one of such arrays, in the file's own type."""
        return self._array(name, self._raw(name))

    def floats(self, name: str) -> Floats:
        return self.array(name).astype(np.float64)

    def ints(self, name: str) -> Ints:
        return self.array(name).astype(np.int64, casting="safe")

    def ragged(self, name: str) -> list[Floats]:
        """An array of arrays of numbers, in which null stands for an empty one."""
        rows = (np.empty(0) if row is None else self._array(name, row) for row in self.items(name))
        return [row.astype(np.float64) for row in rows]

    def items(self, name: str) -> list[Any]:
        """The unread objects in an array or an ArrayList."""
        if isinstance(value := self._raw(name), JavaArray):
            return value
        written = Record(value, "java.util.ArrayList")._instance.annotations.values()
        return next(iter(written))[1:]

    def record(self, name: str, expected: str | Collection[str]) -> "Record":
        return Record(self._raw(name), expected)

    def records(self, name: str, expected: str | Collection[str]) -> list["Record"]:
        return [Record(item, expected) for item in self.items(name)]

    def _raw(self, name: str) -> Any:
        self.require_field(name)
        return self._fields[name]

    def _typed(self, name: str, kind: type) -> Any:
        return self._checked(name, self._raw(name), kind)

    def _checked(self, name: str, value: Any, kind: type) -> Any:
        if type(value) is not kind:
            raise ValueError(f"{self.java_class}.{name} is null, or of another type")
        return value

    def _array(self, name: str, value: Any) -> Array:
        items = self._checked(name, value, JavaArray)
        if items and isinstance(items[0], np.ndarray):
            return items[0]
        rows = [self._checked(name, item, JavaArray)[0] for item in items]
        return np.array([self._checked(name, row, np.ndarray) for row in rows])


def _listed(names: Collection[str]) -> str:
    *others, last = [name.rpartition(".")[2] for name in names]
    return f"{', '.join(others)} or {last}" if others else last


def _unknown_layout(java_class: str, difference: str) -> Unsupported:
    return Unsupported(
        f"{java_class} in the layout of another version of Mulan or Weka: it {difference}"
    )
