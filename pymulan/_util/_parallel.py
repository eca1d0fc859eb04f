"""Running independent pieces of work side by side."""

import sys
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any, TypeVar

from joblib import Parallel, delayed, effective_n_jobs
from threadpoolctl import ThreadpoolController

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def count_workers(n_jobs: int | None) -> int:
    """The workers that `n_jobs` asks for: None is one and -1 is every core, as in scikit-learn."""
    return int(effective_n_jobs(n_jobs))


@lru_cache(maxsize=1)
def _native_pools(n_modules: int) -> ThreadpoolController:
    """The BLAS and OpenMP libraries. Finding them is slow, and only an import brings a new one."""
    return ThreadpoolController()


def one_native_thread() -> Any:
    """A context in which BLAS and OpenMP use one thread."""
    return _native_pools(len(sys.modules)).limit(limits=1)


def parallel_map(
    function: Callable[[_Item], _Result], items: Iterable[_Item], n_jobs: int | None
) -> Iterator[_Result]:
    """Yield `function(item)` for each item, in order.

    The workers are threads: the kernels release the GIL, and threads share data, compiled code
    and the JVM. `joblib.parallel_config(backend="loky")` makes them processes.
    """
    if count_workers(n_jobs) == 1:
        yield from map(function, items)
        return
    with one_native_thread():
        run = Parallel(n_jobs=n_jobs, prefer="threads", return_as="generator", batch_size=1)
        yield from run(delayed(function)(item) for item in items)
