"""Processes that are pymulan's own: the command and its workers, never a library user's."""

import atexit
import gc
import importlib
import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

_Result = TypeVar("_Result")


def load_libraries_for_good() -> None:
    """Import scikit-learn, and with it SciPy and pandas, out of the garbage collector's sight.

    Their objects live as long as the process. Searching them for garbage, again and again while
    they are imported and once more at exit, would take a third of a short command's time.
    """
    gc.disable()
    try:
        importlib.import_module("sklearn.base")
    finally:
        gc.freeze()
        gc.enable()
    atexit.register(gc.freeze)


def in_processes(
    function: Callable[..., _Result], calls: Iterable[tuple[Any, ...]], n_workers: int
) -> Iterator[_Result]:
    """Start `function(*call)` for each call in order, and yield the results as they come.

    One worker is this process itself. The death of any other raises `BrokenExecutor`.
    """
    from joblib import Parallel, delayed, parallel_config

    with parallel_config(
        "loky", inner_max_num_threads=1, initializer=_start_worker, initargs=(os.getpid(),)
    ):
        run = Parallel(n_workers, return_as="generator_unordered", batch_size=1, max_nbytes=None)
    yield from run(delayed(function)(*call) for call in calls)


def _start_worker(parent: int) -> None:
    _end_with(parent)
    load_libraries_for_good()


def _end_with(parent: int) -> None:
    """Make this worker end once its parent has, even if that was killed without warning."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    # On Windows a launcher may stand between the two, and the parent's id never changes.
    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()
