"""Running independent pieces of work side by side."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any, TypeVar

from joblib import Parallel, delayed, effective_n_jobs
from joblib.parallel import get_active_backend
from threadpoolctl import ThreadpoolController

from ._interrupts import Errand, check_interrupt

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


def _leave_openmp_threads_behind() -> None:
    """GNU OpenMP's threads do not survive a fork, and a child that calls on them waits for ever."""
    _native_pools(len(sys.modules)).select(prefix="libgomp").limit(limits=1)


if sys.platform == "linux":
    os.register_at_fork(after_in_child=_leave_openmp_threads_behind)


def parallel_map(
    function: Callable[[_Item], _Result], items: Iterable[_Item], n_jobs: int | None
) -> Iterator[_Result]:
    """Yield `function(item)` for each item, in order. If that ends early, the workers stop too.

    The workers are threads: the kernels release the GIL, and threads share data, compiled code
    and the JVM. `joblib.parallel_config(backend="loky")` makes them processes.
    """
    if count_workers(n_jobs) == 1:
        for item in items:
            check_interrupt()
            yield function(item)
        return
    import sklearn

    # scikit-learn keeps its settings for each thread. Its own `Parallel` hands them on, but also
    # resets the warning filters, which all threads share.
    errand, settings = Errand(), sklearn.get_config()

    def work_on(item: _Item) -> _Result:
        with errand.running(), sklearn.config_context(**settings):
            return function(item)

    # joblib's "multiprocessing" can neither yield results as they come nor send a closure.
    can_yield = get_active_backend(prefer="threads")[0].supports_return_generator
    backend = None if can_yield else "threading"
    run = Parallel(n_jobs, backend, prefer="threads", return_as="generator", batch_size=1)
    try:
        with one_native_thread():
            yield from run(delayed(work_on)(item) for item in items)
    finally:
        errand.is_abandoned = True
