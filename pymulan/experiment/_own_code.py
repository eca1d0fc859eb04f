"""The code that a user brings to a study: its part in the keys, and its way to the workers."""

import io
import pickle
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from importlib import metadata
from inspect import ismethod
from numbers import Real
from pathlib import Path
from types import ModuleType
from typing import Any
from uuid import uuid4

import cloudpickle
from sklearn.frozen import FrozenEstimator

from .. import __version__
from .._util import is_estimator
from ..catalogue import (
    Source,
    adopting,
    is_installed,
    is_known,
    packages_imported_by,
    source_of,
    sources_under,
)
from ._fingerprints import digest
from ._live_code import LiveCode

# cloudpickle has one registry for all threads.
_REGISTRY_LOCK = threading.Lock()


@dataclass(frozen=True)
class Parcel:
    """A pickle, with the sources that a worker needs to open it."""

    sources: dict[str, Source]
    run: str
    content: bytes

    def open(self) -> Any:
        with adopting(self.sources, self.run):
            return pickle.loads(self.content)


class OwnCode:
    """Gathers the user's modules that a study's learners and measures depend on."""

    def __init__(self) -> None:
        self.sources: dict[str, Source] = {}
        self._run = uuid4().hex
        self._versions: dict[tuple[int, ...], tuple[list[Any], str]] = {}

    def version(self, value: Any) -> str | None:
        """A digest of all within a value that a learner expression alone could not make."""
        if not (parts := list(_foreign_parts(value))):
            return None
        # The points of a grid have the same classes. The parts are kept, and with them their ids.
        identities = tuple(map(id, parts))
        if identities not in self._versions:
            self._versions[identities] = parts, self._digest(parts)
        return self._versions[identities][1]

    def _digest(self, parts: list[Any]) -> str:
        live = LiveCode()
        in_memory = live.digest(parts)
        sources = {
            name: self.sources.setdefault(name, source)
            for name, source in sources_under(live.modules).items()
        }
        texts = {name: live.digest(source.text) for name, source in sources.items()}
        installed = [live.digest(_installed_texts(part)) for part in parts]
        libraries = {
            name: metadata.version(name)
            for package in live.packages | packages_imported_by(sources)
            for name in self._distributions.get(package, ())
        }
        # The table of changes cannot tell which of our learners the code calls.
        return digest([in_memory, texts, installed, libraries, __version__])

    @cached_property
    def _distributions(self) -> Mapping[str, list[str]]:
        """By the name that is imported, the names that pip knows."""
        return metadata.packages_distributions()

    def parcel(self, value: Any) -> Parcel:
        """Modules that the program imported itself may differ from their files, so go by value."""
        modules = [sys.modules[name] for name in self.sources if name in sys.modules]
        content = io.BytesIO()
        with _REGISTRY_LOCK, ExitStack() as stack:
            for module in modules:
                if not source_of(module) and not _goes_by_value(module):
                    cloudpickle.register_pickle_by_value(module)
                    stack.callback(cloudpickle.unregister_pickle_by_value, module)
            try:
                _Pickler(content).dump(value)
            except (TypeError, pickle.PicklingError) as error:
                raise ValueError(
                    f"a learner or a measure cannot be sent to workers: {error}. Put it in a file "
                    "that --import (imports=) names, or use one job"
                ) from error
        return Parcel(self.sources, self._run, content.getvalue())


def _goes_by_value(module: ModuleType) -> bool:
    return module.__name__ in cloudpickle.list_registry_pickle_by_value()


class _Pickler(cloudpickle.Pickler):
    def reducer_override(self, obj: Any) -> Any:
        # cloudpickle's own way never ends if two modules import each other.
        if isinstance(obj, ModuleType) and _goes_by_value(obj):
            members = {name: value for name, value in vars(obj).items() if name != "__builtins__"}
            return ModuleType, (obj.__name__,), members | {"__spec__": None, "__loader__": None}
        return super().reducer_override(obj)


def _foreign_parts(value: Any) -> Iterator[Any]:
    """The classes, functions and objects that a learner's fingerprint only names."""
    if isinstance(value, FrozenEstimator):
        yield value
    elif is_estimator(value):
        yield from _foreign_parts([type(value), value.get_params(deep=False)])
    elif isinstance(value, Mapping):
        yield from _foreign_parts(list(value.values()))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _foreign_parts(item)
    elif not (value is None or isinstance(value, str | Real | range) or _is_told_by_name(value)):
        yield value


def _is_told_by_name(value: Any) -> bool:
    name = getattr(value, "__qualname__", "<none>")
    is_plain = "<" not in name and not ismethod(value)
    return is_plain and is_known(getattr(value, "__module__", None))


def _installed_texts(part: Any) -> list[bytes]:
    """The files of the installed package, if any, from which a class comes."""
    if not isinstance(part, type):
        return []
    package = sys.modules.get(part.__module__.partition(".")[0])
    file = getattr(package, "__file__", None)
    if file is None or not is_installed(file):
        return []
    paths = Path(file).parent.rglob("*.py") if hasattr(package, "__path__") else [Path(file)]
    return [path.read_bytes() for path in sorted(paths)]
