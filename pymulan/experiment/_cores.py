"""Running jobs on local cores. Workers only return cells: their parent does all the writing."""

import os
import threading
import time
import warnings
from collections import deque
from collections.abc import Generator, Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor

from joblib import Parallel, delayed, parallel_config
from threadpoolctl import threadpool_limits

from .._util import count_workers
from ._datasets import Dataset
from ._jobs import Job, run_job
from ._store import Cell

_TRIAL_SECONDS = 3
_BUSY_ENOUGH = 0.8
_SECONDS_WORTH_PROCESSES = 15
_AS_THEY_END = {"return_as": "generator_unordered", "batch_size": 1}


def on_cores(
    jobs: Sequence[Job], datasets: Mapping[str, Dataset], n_jobs: int | None
) -> Generator[list[Cell], None, None]:
    """Yield each job's cells as it ends.

    Threads suit short studies, since a process takes seconds to import what it needs, and large
    folds, whose kernels release the GIL. But half of a small fold's time is spent in Python. So a
    study starts on threads, and moves to processes if it is long and leaves cores idle.
    """
    waiting, workers = deque(jobs), count_workers(n_jobs)
    # One BLAS thread whatever `n_jobs` is: it keeps sums in one order, and CPU times whole.
    with threadpool_limits(limits=1):
        run = Parallel(workers, backend="threading", pre_dispatch="n_jobs", **_AS_THEY_END)
        taken = _while_threads_suffice(waiting, workers)
        yield from run(delayed(run_job)(job, datasets[job.dataset]) for job in taken)
    if waiting:
        yield from _on_processes(waiting, datasets, workers)


def _while_threads_suffice(waiting: deque[Job], workers: int) -> Iterator[Job]:
    started, cpu_started, total = time.perf_counter(), time.process_time(), len(waiting)
    while waiting:
        seconds, taken = time.perf_counter() - started, total - len(waiting)
        if workers > 1 and taken and seconds > _TRIAL_SECONDS:
            busy = (time.process_time() - cpu_started) / (seconds * workers)
            if busy < _BUSY_ENOUGH and seconds * len(waiting) / taken > _SECONDS_WORTH_PROCESSES:
                return
        yield waiting.popleft()


def _on_processes(
    jobs: Sequence[Job], datasets: Mapping[str, Dataset], workers: int
) -> Iterator[list[Cell]]:
    with parallel_config(
        "loky", inner_max_num_threads=1, initializer=_end_with, initargs=(os.getpid(),)
    ):
        run = Parallel(workers, max_nbytes=None, **_AS_THEY_END)
    try:
        for cells, messages in run(delayed(_run_apart)(j, datasets[j.dataset]) for j in jobs):
            for message, category in messages:
                warnings.warn(message, category, stacklevel=1)
            yield cells
    except BrokenExecutor as error:
        raise OSError(
            "a worker process died, perhaps for lack of memory; the finished folds are kept, "
            "so run the study again with fewer jobs"
        ) from error


def _end_with(parent: int) -> None:
    """Make this worker end once its parent has, even if that was killed without warning."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    # On Windows a launcher may stand between the two, and the parent's id never changes.
    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()


def _run_apart(job: Job, dataset: Dataset) -> tuple[list[Cell], list[tuple[str, type[Warning]]]]:
    """A job's cells, and its warnings for the parent to show. Nothing else runs in this process."""
    with warnings.catch_warnings(record=True) as caught:
        cells = run_job(job, dataset)
    return cells, [(str(warning.message), warning.category) for warning in caught]
