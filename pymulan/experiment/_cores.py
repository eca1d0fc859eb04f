"""Running jobs on local cores. Workers only return cells: their parent does all the writing."""

import os
import threading
import time
import warnings
from collections.abc import Generator, Mapping, Sequence
from concurrent.futures import BrokenExecutor

from joblib import Parallel, delayed, parallel_config

from .._util import count_workers, one_native_thread
from ._datasets import Dataset
from ._jobs import Job, run_job
from ._store import Cell


def on_cores(
    jobs: Sequence[Job], datasets: Mapping[str, Dataset], n_jobs: int | None
) -> Generator[list[Cell], None, None]:
    """Yield each job's cells as it ends. More than one core means worker processes."""
    with parallel_config(
        "loky", inner_max_num_threads=1, initializer=_end_with, initargs=(os.getpid(),)
    ):
        run = Parallel(
            count_workers(n_jobs), return_as="generator_unordered", batch_size=1, max_nbytes=None
        )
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
    # One BLAS thread whatever `n_jobs` is: it keeps sums in one order, and CPU times whole.
    with warnings.catch_warnings(record=True) as caught, one_native_thread():
        cells = run_job(job, dataset)
    return cells, [(str(warning.message), warning.category) for warning in caught]
