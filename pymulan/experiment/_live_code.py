"""A digest of a user's classes, functions and objects, as they are in memory.

A notebook has no source file, a file may have changed since it was imported, and a constant may
come from a file of settings. What a function will do is told only by its code and all that it uses.
"""

import copyreg
import dis
import hashlib
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from importlib.util import resolve_name
from types import CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any

from ..catalogue import is_own, source_of

_PROTOCOL = 4


class LiveCode:
    """Follows references through the user's modules. Of a library's code it takes only the name.

    Attributes
    ----------
    modules : set of str
        The user's modules that it has met, and the names that their functions may import.
    packages : set of str
        The top-level names of all the modules that it has met, the libraries' too.
    """

    def __init__(self) -> None:
        self.modules: set[str] = set()
        self.packages: set[str] = set()
        # Each value is kept, so that no other can get its id.
        self._met: dict[int, tuple[Any, str]] = {}

    def digest(self, value: Any) -> str:
        if type(value) in (type(None), bool, int, float, complex, str):
            return repr(value)
        if isinstance(value, bytes | bytearray):
            return hashlib.sha256(value).hexdigest()
        if id(value) not in self._met:
            self._met[id(value)] = value, "cycle"
            parts = [self.digest(part) for part in self._parts(value)]
            in_order = sorted(parts) if isinstance(value, set | frozenset) else parts
            self._met[id(value)] = (
                value,
                self.digest(repr((type(value).__name__, in_order)).encode()),
            )
        return self._met[id(value)][1]

    def _parts(self, value: Any) -> list[Any]:
        if type(value) in (list, tuple, set, frozenset):
            return list(value)
        if type(value) in (dict, MappingProxyType):
            return list(value.items())
        match value:
            case ModuleType():
                return [value.__name__, self._follows(value.__name__) and _members(value)]
            case type() if self._follows(value.__module__):
                return [value.__qualname__, value.__bases__, _members(value)]
            case type():
                return [value.__module__, value.__qualname__]
            case FunctionType():
                return self._function_parts(value)
            case CodeType():
                handlers = value.co_exceptiontable
                return [value.co_code, value.co_consts, value.co_names, value.co_varnames, handlers]
            case property():
                return [value.fget]
            case cached_property():
                return [value.func]
            case staticmethod() | classmethod():
                return [value.__func__]
        # A compiled function's type does not tell its library.
        self._note_package(getattr(value, "__module__", None))
        # Such as the functions of lru_cache and numba, whose other state is a cache.
        wrapped = getattr(value, "__dict__", {}).get("__wrapped__")
        if wrapped is not None and not is_own(type(value).__module__):
            return [type(value), wrapped]
        return [type(value), *_state(value)]

    def _function_parts(self, function: FunctionType) -> list[Any]:
        cells = list(_enclosed(function))
        # A decorator gives its wrapper the `__module__` of the function within.
        if not self._follows(function.__globals__.get("__name__", "")):
            return [function.__module__, function.__qualname__, cells]
        code, known = function.__code__, function.__globals__
        steps = list(_instructions(code))
        used = {name: known[name] for name in _globals_in(steps) if name in known}
        imported = list(_imports_in(steps, known.get("__package__")))
        self.modules.update(imported)
        for name in imported:
            self._note_package(name)
        # One that the program has imported already will not be read from its file again.
        held = [sys.modules[name] for name in imported if name in sys.modules and is_own(name)]
        held = [module for module in held if not source_of(module)]
        return [code, function.__defaults__, function.__kwdefaults__, cells, used, held]

    def _follows(self, module_name: str) -> bool:
        self._note_package(module_name)
        if follows := is_own(module_name):
            self.modules.add(module_name)
        return follows

    def _note_package(self, module_name: str | None) -> None:
        if isinstance(module_name, str):
            self.packages.add(module_name.partition(".")[0])


def _enclosed(function: FunctionType) -> Iterator[Any]:
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # The variable was never set.
            yield cell.cell_contents


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    """Its own, then those of the functions within it."""
    yield from (step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _globals_in(steps: list[dis.Instruction]) -> list[str]:
    """Without such as `__file__`, so that a folder may move."""
    names = (step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"))
    return [name for name in names if not name.startswith("__")]


def _imports_in(steps: list[dis.Instruction], package: str | None) -> Iterator[str]:
    # An import's two arguments stand before it: its leading dots, and the names after `from`.
    for dots, members, step in zip(steps, steps[1:], steps[2:], strict=False):
        if step.opname == "IMPORT_NAME" and (package or not dots.argval):
            module = resolve_name("." * dots.argval + step.argval, package)
            yield from (module, *(f"{module}.{member}" for member in members.argval or ()))


def _members(owner: type | ModuleType) -> dict[str, Any]:
    """Without Python's notes on it, which come and go."""
    members = sorted(vars(owner).items())
    return {name: value for name, value in members if callable(value) or not name.startswith("__")}


def _state(value: Any) -> list[Any]:
    """What a pickle would hold. A lock or an open file has nothing of the kind."""
    reduce = copyreg.dispatch_table.get(type(value), lambda each: each.__reduce_ex__(_PROTOCOL))
    try:
        reduced = reduce(value)
    except Exception:  # Each library has its own way to refuse.
        return []
    parts = [reduced] if isinstance(reduced, str) else reduced
    return [list(part) if isinstance(part, Iterator) else part for part in parts]
