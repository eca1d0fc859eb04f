"""Threads and forks change no result, under scikit-learn's and joblib's settings too."""

import os
import subprocess
import sys
import threading
import time

import joblib
import pytest
import sklearn
from sklearn.compose import make_column_transformer
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import pymulan as pm
from pymulan._util import check_interrupt, parallel_map
from tests.learners import arrays

X, Y = arrays("rows")

FORKING = """
import multiprocessing
import pymulan as pm

def fit(expression):
    data = pm.load("outings")
    return pm.make_learner(expression).build(data).predict(data).tolist()

for expression in [
    "ClusteringBased(BinaryRelevance(GaussianNB()))",
    "HOMER(BinaryRelevance(GaussianNB()), method='clustering')",
    "BinaryRelevance(HistGradientBoostingClassifier(max_iter=2))",
]:
    expected = fit(expression)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(fit, [expression]).get(60) == expected
"""


def test_workers_get_scikit_learns_settings():
    # The second step picks columns by name, so the first has to give a frame.
    chosen = make_column_transformer(("passthrough", ["x0", "x1"]))
    base = make_pipeline(StandardScaler(), chosen, GaussianNB())
    data = pm.MultiLabelInstances.from_arrays(X, Y)

    def mean(n_jobs):
        evaluator = pm.Evaluator(n_jobs=n_jobs, measures=["Hamming Loss"])
        return evaluator.cross_validate(pm.BinaryRelevance(base, n_jobs=n_jobs), data, folds=2).mean

    with sklearn.config_context(transform_output="pandas"):
        assert mean(2) == mean(1)


@pytest.mark.parametrize(("backend", "is_here"), [("multiprocessing", True), ("loky", False)])
def test_joblibs_backend_is_used_if_it_can_be(backend, is_here):
    with joblib.parallel_config(backend=backend):
        results = list(parallel_map(lambda item: (item, os.getpid()), range(2), 2))
    assert [(item, pid == os.getpid()) for item, pid in results] == [(0, is_here), (1, is_here)]


def test_a_failure_stops_the_other_workers_and_theirs():
    started, stopped = threading.Event(), threading.Event()

    def go_on(_):
        started.set()
        try:
            for _ in range(1000):
                check_interrupt()
                time.sleep(0.01)
        except KeyboardInterrupt:
            stopped.set()

    def work(fails):
        if fails:
            started.wait(10)
            raise ValueError("the first failure")
        return list(parallel_map(go_on, range(2), 2))

    with pytest.raises(ValueError, match="the first failure"):
        list(parallel_map(work, [True, False], 2))
    assert stopped.wait(10)
    assert list(parallel_map(abs, [-1, -2], 2)) == [1, 2]


@pytest.mark.skipif(sys.platform != "linux", reason="only there is fork usual")
def test_learners_that_use_openmp_work_before_and_after_a_fork():
    environment = os.environ | {"OMP_NUM_THREADS": "2"}
    subprocess.run([sys.executable, "-c", FORKING], env=environment, check=True)
