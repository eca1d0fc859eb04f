"""The ways in which inner loops are compiled."""

import hashlib
import inspect
import logging
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import register_jitable

_logger = logging.getLogger("pymulan.compiling")

_Function = TypeVar("_Function", bound=Callable[..., Any])


def compiled(function: _Function) -> _Function:
    """Compile on first call, cache on disk and release the GIL.

    There is no fast-math: the order of every sum is part of giving Weka's numbers.
    """
    return _compile(function)


def inlined(function: _Function) -> _Function:
    """Like `compiled`, for a small function to be expanded within its compiled callers."""
    return _compile(function, inline="always")


def uncounted(function: _Function) -> _Function:
    """Like `compiled`, for a function that allocates nothing and so needs no reference counts.

    Where tuples of arrays are passed around, counting them would cost more than the work.
    """
    return _compile(function, _nrt=False, no_cfunc_wrapper=True)


def subroutine(function: _Function) -> _Function:
    """Like `uncounted`, for compiled callers only, which spares compiling a wrapper for Python."""
    return cast(_Function, register_jitable(_nrt=False, error_model="numpy")(function))


def hot_subroutine(function: _Function) -> _Function:
    """A `subroutine` that is expanded within its callers."""
    expanded = register_jitable(_nrt=False, error_model="numpy", forceinline=True)
    return cast(_Function, expanded(function))


def _compile(function: _Function, **options: Any) -> _Function:
    dispatcher = numba.njit(function, nogil=True, error_model="numpy", **options)
    try:
        dispatcher.enable_caching()
    except RuntimeError:
        _logger.debug("no writable cache folder for %s", function.__qualname__)
    else:
        # numba notices a change in a kernel's own file, but not in the files of those it calls.
        index = dispatcher._cache._cache_file
        index._source_stamp = index._source_stamp, _stamp(Path(inspect.getfile(function)).parent)
    return cast(_Function, dispatcher)


@cache
def _stamp(folder: Path) -> bytes:
    """A digest of all that a folder's kernels can call: each other, and those of `_util`."""
    sources = [*sorted(folder.glob("*.py")), *sorted(Path(__file__).parent.glob("*.py"))]
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).digest()


class _CompilationNotice(event.Listener):
    """Logs each of our kernels that is really compiled, as opposed to read from the cache."""

    def on_start(self, started: Any) -> None:
        function = started.data["dispatcher"].py_func
        if function.__module__.startswith("pymulan."):
            _logger.info("compiling %s.%s", function.__module__, function.__name__)

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompilationNotice())
