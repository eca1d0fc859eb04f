"""The source files of a user's modules, and importing from their very text.

Python's bytecode misses an edit that keeps a file's size within one second, and a worker may have
another copy of a file, or none. So each module is read once, and that text is what runs everywhere.
"""

import ast
import sys
import sysconfig
import threading
import traceback
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib.abc import MetaPathFinder, SourceLoader
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import resolve_name, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

KNOWN_PACKAGES = ("pymulan", "pymulan_interop", "sklearn", "lightgbm", "xgboost", "numpy")
"""Expressions name their classes and defaults without an import, and no key follows their code."""

_INSTALL_FOLDERS = {"site-packages", "dist-packages"}
_STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib"))


@dataclass(frozen=True)
class Source(SourceLoader):
    """A module's text, and the loader that runs it. It keeps no bytecode."""

    path: str
    text: bytes

    def get_filename(self, fullname: str) -> str:
        return self.path

    def get_data(self, path: str) -> bytes:
        return self.text if path == self.path else Path(path).read_bytes()


def is_known(module_name: str | None) -> bool:
    return (module_name or "").partition(".")[0] in KNOWN_PACKAGES


def is_installed(path: str) -> bool:
    return not _INSTALL_FOLDERS.isdisjoint(Path(path).parts)


def _is_own_file(module_name: str, path: str | None) -> bool:
    if path is None or not path.endswith(".py") or is_known(module_name):
        return False
    return not is_installed(path) and not Path(path).is_relative_to(_STANDARD_LIBRARY)


def is_own(module_name: str | None) -> bool:
    """Whether a module is the user's: a script, a notebook, or a file that is not installed."""
    module = sys.modules.get(module_name or "")
    if module is None or module_name == "__main__":
        return True
    return _is_own_file(module.__name__, getattr(module, "__file__", None))


def source_of(module: ModuleType | None) -> Source | None:
    """The text that a module was run from, if it was imported here."""
    loader = getattr(module, "__loader__", None)
    return loader if isinstance(loader, Source) else None


def place_in_own_code(error: BaseException) -> str:
    """Such as " (mine.py, line 7)", if the error arose under a module that was imported here."""
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        if isinstance(frame.f_globals.get("__loader__"), Source):
            return f" ({Path(frame.f_code.co_filename).name}, line {line})"
    return ""


def sources_under(module_names: Iterable[str]) -> dict[str, Source]:
    """These modules, and the user's others that they import at any depth, in functions too."""
    waiting, found = list(module_names), dict[str, Source | None]()
    while waiting:
        name = waiting.pop()
        if name not in found:
            source = found[name] = _find_source(name)
            waiting += _imported_by(name, source) if source else ()
    return {name: source for name, source in found.items() if source}


def packages_imported_by(sources: Mapping[str, Source]) -> set[str]:
    """The top-level names of all that these modules import."""
    imported = (each for name, source in sources.items() for each in _imported_by(name, source))
    return {name.partition(".")[0] for name in imported}


def _find_source(name: str) -> Source | None:
    if name in ("", "__main__"):
        return None
    if source := source_of(sys.modules.get(name)):
        return source
    spec = _find_spec(name)
    return _read(spec) if spec and spec.origin and Path(spec.origin).is_file() else None


def _find_spec(name: str) -> ModuleSpec | None:
    """Unlike importlib's, this runs no package on the way."""
    if name in sys.modules:
        return getattr(sys.modules[name], "__spec__", None)
    package, _, last = name.rpartition(".")
    if not package:
        return PathFinder.find_spec(name)
    folders = getattr(_find_spec(package), "submodule_search_locations", None)
    return PathFinder.find_spec(last, list(folders)) if folders and not is_known(name) else None


def _read(spec: ModuleSpec) -> Source | None:
    if spec.origin is None or not _is_own_file(spec.name, spec.origin):
        return None
    return Source(spec.origin, Path(spec.origin).read_bytes())


def _imported_by(name: str, source: Source) -> Iterator[str]:
    """Each name that could be a module which it imports."""
    yield name.rpartition(".")[0]
    package = name if source.is_package(name) else name.rpartition(".")[0]
    # A module that cannot be parsed, or reaches above its package, fails where it is imported.
    with suppress(SyntaxError, ImportError):
        for node in ast.walk(ast.parse(source.text)):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                origin = resolve_name("." * node.level + (node.module or ""), package)
                yield from (origin, *(f"{origin}.{alias.name}" for alias in node.names))


class _Finder(MetaPathFinder):
    """Serves the sources that it holds. One that `discovers` adds the user's other modules."""

    def __init__(self, sources: Mapping[str, Source], discovers: bool = False) -> None:
        self.sources, self._discovers = dict(sources), discovers

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: Any = None
    ) -> ModuleSpec | None:
        source = self.sources.get(fullname)
        if source is None and self._discovers and (spec := PathFinder.find_spec(fullname, path)):
            source = _read(spec)
        if source is not None:
            self.sources[fullname] = source
            return spec_from_file_location(fullname, source.path, loader=source)
        # A folder of helpers without an `__init__.py`, on a worker that has no such folder.
        if (
            fullname in _with_packages(self.sources)
            and PathFinder.find_spec(fullname, path) is None
        ):
            return ModuleSpec(fullname, None, is_package=True)
        return None

    def install(self) -> None:
        """Behind the finders of built-in modules, and before any other."""
        rivals = (f is PathFinder or isinstance(f, _Finder) for f in sys.meta_path)
        sys.meta_path.insert(list(rivals).index(True), self)


@contextmanager
def serving(sources: Mapping[str, Source], discovers: bool = False) -> Iterator[None]:
    """Import from these sources, and afterwards forget the modules, so that an edit is seen."""
    finder, before = _Finder(sources, discovers), set(sys.modules)
    finder.install()
    try:
        yield
    finally:
        sys.meta_path.remove(finder)
        _forget(_with_packages(finder.sources) - before)


def _with_packages(names: Iterable[str]) -> set[str]:
    return {name.rsplit(".", up)[0] for name in names for up in range(name.count(".") + 1)}


def _forget(names: Iterable[str]) -> None:
    for name in names:
        sys.modules.pop(name, None)
        # Or else `from package import name` would still find it.
        package, _, last = name.rpartition(".")
        getattr(sys.modules.get(package), "__dict__", {}).pop(last, None)


class _WorkerFinder(_Finder):
    """A worker outlives a run, and what its modules read as they were imported may change."""

    def __init__(self) -> None:
        super().__init__({})
        self._run, self._lock = "", threading.Lock()

    @contextmanager
    def adopting(self, sources: Mapping[str, Source], run: str) -> Iterator[None]:
        """Import these sources from now on, and afresh if the run is a new one."""
        with self._lock:
            if sources and run != self._run:
                _forget(_with_packages([*self.sources, *sources]))
                self.sources, self._run = dict(sources), run
                if self not in sys.meta_path:
                    self.install()
            yield


adopting = _WorkerFinder().adopting
