"""The ways in which inner loops are compiled."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

from numba.core import config, event
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numba.extending import register_jitable

from ._kernel_cache import KernelCache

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
    return _compile(function, _nrt=False)


def subroutine(function: _Function) -> _Function:
    """Like `uncounted`, for compiled callers only, which spares compiling a wrapper for Python."""
    return cast(_Function, register_jitable(_nrt=False, error_model="numpy")(function))


def hot_subroutine(function: _Function) -> _Function:
    """A `subroutine` that is expanded within its callers."""
    expanded = register_jitable(_nrt=False, error_model="numpy", forceinline=True)
    return cast(_Function, expanded(function))


def cold_subroutine(function: _Function) -> _Function:
    """A `subroutine` that is not expanded even in a `hot_subroutine`, as a plain one would be.

    It is for rare paths, since each expansion is compiled again.
    """
    apart = register_jitable(_nrt=False, error_model="numpy", forceinline=False)
    return cast(_Function, apart(function))


def _compile(function: _Function, **options: Any) -> _Function:
    options |= {"nopython": True, "nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    kernel = _Kernel(function, targetoptions=options)
    kernel._cache = KernelCache(function)
    return cast(_Function, kernel)


class _Kernel(CPUDispatcher):
    def compile(self, signature: Any) -> Any:
        with global_compiler_lock, _jit_enabled(), _keeping_interrupts():
            return super().compile(signature)


@contextmanager
def _jit_enabled() -> Iterator[None]:
    """Set `NUMBA_DISABLE_JIT` aside for our kernels, whose intrinsics have no form in Python."""
    was_disabled, config.DISABLE_JIT = config.DISABLE_JIT, False
    try:
        yield
    finally:
        config.DISABLE_JIT = was_disabled


@contextmanager
def _keeping_interrupts() -> Iterator[None]:
    """Raise a Ctrl-C that fell into one of LLVM's callbacks, which can only drop it."""
    usual_hook, dropped = sys.unraisablehook, []

    def note(unraisable: Any) -> None:
        if unraisable.exc_type is KeyboardInterrupt:
            dropped.append(unraisable.exc_value)
        else:
            usual_hook(unraisable)

    sys.unraisablehook = note
    try:
        yield
    finally:
        sys.unraisablehook = usual_hook
        if dropped:
            raise dropped[0] from None


class _CompilationNotice(event.Listener):
    """Logs each of our functions that is really compiled, as opposed to read from the cache.

    A callee is compiled within its caller, so the records nest like brackets.
    """

    def on_start(self, started: Any) -> None:
        self._log(logging.INFO, "compiling %s", started)

    def on_end(self, ended: Any) -> None:
        self._log(logging.DEBUG, "finished with %s", ended)

    def _log(self, level: int, message: str, compilation: Any) -> None:
        function = compilation.data["dispatcher"].py_func
        if (function.__module__ or "").startswith("pymulan."):
            _logger.log(level, message, f"{function.__module__}.{function.__name__}")


event.register("numba:compile", _CompilationNotice())
