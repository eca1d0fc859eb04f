"""However and wherever a study runs, its measures are the same."""

import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import pytest
from sklearn.exceptions import ConvergenceWarning

import pymulan as pm
from tests.experiment.studies import MANY_FOLDS, TWO_LEARNERS, counts, run, written

FOLDS = 60


@pytest.fixture(scope="module")
def serial(tmp_path_factory):
    folder = tmp_path_factory.mktemp("serial")
    pm.load("outings").save(folder / "mine.arff")
    assert counts(run(folder, MANY_FOLDS)) == (FOLDS, 0)
    return folder


@pytest.fixture
def study(serial, tmp_path):
    for name in ("mine.arff", "mine.xml"):
        shutil.copy(serial / name, tmp_path)
    return written(tmp_path, MANY_FOLDS)


def measures(folder):
    return (folder / "out" / "results.csv").read_text()


def test_two_runs_on_one_folder(serial, study, tmp_path):
    with ThreadPoolExecutor() as pool:
        runs = [pool.submit(pm.run_study, study, tmp_path / "out") for _ in range(2)]
    assert [sum(counts(each.result())) for each in runs] == [FOLDS, FOLDS]
    assert measures(tmp_path) == measures(serial)


# The pause after each fold gives the kill time to arrive, however fast the machine.
WITH_PAUSES = """
import sys, time
import pymulan as pm
pm.run_study(*sys.argv[1:], n_jobs=2, progress=lambda *_: time.sleep(0.2))
"""


def test_a_killed_run_leaves_no_workers_and_resumes(serial, study, tmp_path):
    psutil, out = pytest.importorskip("psutil"), tmp_path / "out"
    command = [sys.executable, "-c", WITH_PAUSES, study, out]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        stored = 0
        while stored < 6 and process.poll() is None:
            time.sleep(0.05)
            with suppress(OSError, ValueError):
                stored = pm.load_study(out).reused
        assert len(psutil.Process(process.pid).children()) >= 2
        process.kill()
        # The workers hold the pipe too, so it closes only when the last of them has ended.
        process.communicate(timeout=60)
    stored = pm.load_study(out).reused
    assert 6 <= stored < FOLDS
    assert counts(pm.run_study(study, out, n_jobs=2)) == (FOLDS - stored, stored)
    assert measures(tmp_path) == measures(serial)


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_a_worker_hands_its_warnings_back(tmp_path, n_jobs):
    text = TWO_LEARNERS.replace("NaiveBayes()", "LogisticRegression(max_iter=1)")
    with pytest.warns(ConvergenceWarning):
        assert counts(run(tmp_path, text, n_jobs=n_jobs)) == (6, 0)


@pytest.fixture
def cluster():
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=0,
        host="127.0.0.1",
        protocol="tcp://",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    ) as cluster:
        yield cluster


def test_dask_with_a_worker_killed_midway(serial, study, tmp_path, cluster):
    command = [sys.executable, "-m", "dask", "worker", cluster.scheduler_address]
    command += ["--host", "127.0.0.1", "--nthreads", "1", "--no-nanny", "--no-dashboard"]
    command += ["--dashboard-address", "127.0.0.1:0", "--local-directory", tmp_path / "scratch"]
    with ExitStack() as stack:
        workers = [stack.enter_context(subprocess.Popen(command)) for _ in range(2)]
        for worker in workers:
            stack.callback(worker.kill)
        cluster.wait_for_workers(2, timeout=120)
        killed_at = []

        def interfere(done, total):
            if done == 0:
                (tmp_path / "mine.arff").unlink()
            elif not killed_at:
                workers[0].kill()
                killed_at.append(done)

        address = cluster.scheduler_address
        results = pm.run_study(study, tmp_path / "out", scheduler=address, progress=interfere)
        assert len(cluster.scheduler.workers) == 1
    assert killed_at[0] < FOLDS
    assert counts(results) == (FOLDS, 0)
    assert measures(tmp_path) == measures(serial)


def test_a_scheduler_that_goes_away_ends_the_run(study, tmp_path, cluster):
    address = cluster.scheduler_address
    with ThreadPoolExecutor() as pool:
        running = pool.submit(pm.run_study, study, tmp_path / "out", scheduler=address)
        while len(cluster.scheduler.tasks) <= 45 and not running.done():
            time.sleep(0.02)
        cluster.close()
        with pytest.raises(OSError, match="scheduler went away"):
            running.result(timeout=120)
    assert pm.load_study(tmp_path / "out").pending == FOLDS


def test_jobs_and_a_scheduler_exclude_each_other(study, tmp_path, cluster):
    with pytest.raises(ValueError, match="not both"):
        pm.run_study(study, tmp_path / "out", n_jobs=2, scheduler=cluster.scheduler_address)
