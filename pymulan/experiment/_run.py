"""Running a study file: compute what its folder lacks, then report."""

import logging
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from time import perf_counter

from .._util import JOBS, PathLike, check_value, count_workers, user_path
from ._cluster import dask_client, on_cluster
from ._cores import on_cores
from ._jobs import missing_jobs
from ._report import write_report
from ._report_folder import check_folder
from ._results import StudyResults
from ._store import Store
from ._study_file import read_study


def run_study(
    file: PathLike,
    out: PathLike,
    *,
    n_jobs: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[int, int], None] | None = None,
    as_mulan: bool = False,
) -> StudyResults:
    """Run the study that a TOML file describes, and write its results and report to a folder.

    Each fold is stored as it ends, and those that the folder already holds are reused. A fold
    that fails does not stop the others: look at the result's `failures`.

    Parameters
    ----------
    file : str or path
        The study file. All of it is checked before any work starts.
    out : str or path
        The folder, which is made if need be. It is refused if the report would replace a file that
        the study did not write.
    n_jobs : int or None, default=None
        The number of local cores; None for one, -1 for all. It changes no result.
    scheduler : str or None, default=None
        The address of a Dask scheduler, whose workers then do the work.
    progress : callable or None, default=None
        Called with the number of folds done in this run and their total.
    as_mulan : bool, default=False
        Run it as if the file said `as_mulan = true`.

    Returns
    -------
    StudyResults
        Every fold of the study, computed or reused.
    """
    check_value("a study", "n_jobs", n_jobs, JOBS)
    if scheduler is not None and n_jobs not in (None, 1):
        raise ValueError("choose local jobs or a scheduler, not both")
    study, folder = read_study(user_path(file), as_mulan), user_path(out)
    check_folder(folder)
    datasets = {dataset.name: dataset for dataset in study.datasets}
    report = progress or (lambda done, total: None)
    with ExitStack() as stack:
        client = None if scheduler is None else stack.enter_context(dask_client(scheduler))
        store = Store(folder, create=True)
        if notice := study.mend_notice():
            logging.getLogger("pymulan.study").info(notice)
        jobs = missing_jobs(study, store.cells())
        if client is None:
            cores = count_workers(n_jobs)
            workers = "1 core" if cores == 1 else f"{cores} cores"
            finished = on_cores(jobs, datasets, n_jobs)
        else:
            workers, finished = "a Dask cluster", on_cluster(jobs, datasets, client)
        run, started = store.start_run(study.plan, workers), perf_counter()
        done, computed, total = 0, 0, sum(len(job.methods) for job in jobs)
        report(done, total)
        for cells in stack.enter_context(closing(finished)):
            store.add(cells, run, perf_counter() - started)
            done += len(cells)
            computed += sum(cell.error is None for cell in cells)
            report(done, total)
    # This run's own plan: another run on the folder may have stored a different one since.
    results = replace(StudyResults._read(store, study.plan), computed=computed)
    write_report(results, folder)
    return results
