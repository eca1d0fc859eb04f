"""Keeping the solver's rare paths out of its inner loop."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba.extending import register_jitable

_Function = TypeVar("_Function", bound=Callable[..., Any])


def cold_subroutine(function: _Function) -> _Function:
    """A `subroutine` that is not expanded even in a `hot_subroutine`, as a plain one would be.

    Each expansion is compiled again, which for the solver came to a quarter of the time.
    """
    apart = register_jitable(_nrt=False, error_model="numpy", forceinline=False)
    return cast(_Function, apart(function))
