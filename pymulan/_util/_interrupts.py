"""Stopping long work at Ctrl-C, also in compiled loops and in worker threads.

Python handles a signal only between its own instructions, and only in the main thread. So a long
kernel calls back into Python now and then, and a worker asks whether its result is still awaited.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ._compiled import hot_subroutine, subroutine

# About a tenth of a second. A check must be rare, since it may wait 5 ms for the GIL.
_WORK_BETWEEN_CHECKS = 1 << 26

_errand: ContextVar["Errand | None"] = ContextVar("errand", default=None)


@dataclass
class Errand:
    """Work handed to other threads, perhaps by a thread that is itself on an errand."""

    outer: "Errand | None" = field(default_factory=_errand.get)
    is_abandoned: bool = False

    @contextmanager
    def running(self) -> Iterator[None]:
        token = _errand.set(self)
        try:
            check_interrupt()
            yield
        finally:
            _errand.reset(token)


def check_interrupt() -> None:
    """Raise KeyboardInterrupt in a worker whose result is no longer awaited."""
    errand = _errand.get()
    while errand is not None:
        if errand.is_abandoned:
            raise KeyboardInterrupt
        errand = errand.outer


@hot_subroutine
def paced(work: int) -> int:
    """Answer Ctrl-C in a kernel, as in `work = paced(work + len(row))`.

    `work` counts steps of about a nanosecond since the last check. The kernel should be
    `uncounted`, because numba never frees the arrays that it counts when an exception passes.
    """
    if work < _WORK_BETWEEN_CHECKS:
        return work
    _visit_python()
    return 0


@subroutine
def _visit_python() -> None:
    _call_check_interrupt()


@intrinsic
def _call_check_interrupt(_: Any) -> Any:
    """Running any Python runs the pending signal handlers too. An exception ends the kernel."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        python = context.get_python_api(builder)
        gil = python.gil_ensure()
        check = python.unserialize(python.serialize_object(check_interrupt))
        with builder.if_then(cgutils.is_not_null(builder, check)):
            python.decref(python.call_function_objargs(check, ()))
            python.decref(check)
        has_raised = cgutils.is_not_null(builder, python.err_occurred())
        python.gil_release(gil)
        with builder.if_then(has_raised):
            context.call_conv.return_exc(builder)
        return context.get_dummy_value()

    return types.void(), emit
