"""Ctrl-C stops compiled loops."""

import inspect
import os
import subprocess
import sys

import numpy as np
import pytest

import pymulan as pm
from pymulan._util import check_interrupt
from pymulan.classifier.meta._balanced_kmeans import balanced_clusters

SLOW_FIT = """
import os, signal, threading, time
import numpy as np
import pymulan as pm

signal.signal(signal.SIGINT, signal.default_int_handler)
random = np.random.default_rng(0)
X, Y = random.normal(size=(200, 3)), random.integers(0, 2, (200, 2))
for n_jobs in (1, 2):
    learner = pm.BinaryRelevance(pm.SMO(scaling="none"), n_jobs=n_jobs)
    before = learner.fit(X, Y).predict(X)
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    started = time.process_time()
    try:
        learner.fit(X * [20_000, 10, 1] + [50_000, 40, 0], Y)  # Income, age and a score.
    except KeyboardInterrupt:
        for thread in set(threading.enumerate()) - {threading.current_thread()}:
            thread.join()
        print(time.process_time() - started < 3, (learner.fit(X, Y).predict(X) == before).all())
"""


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_ctrl_c_ends_a_slow_fit_and_its_threads():
    printed = subprocess.check_output([sys.executable, "-c", SLOW_FIT], text=True, timeout=600)
    assert printed.split() == ["True"] * 4


def noise(*shape):
    return np.random.default_rng(0).normal(size=shape)


def classes(n_rows, n_classes=2, n_targets=1):
    return np.random.default_rng(1).integers(0, n_classes, (n_rows, n_targets))


def features(X, **options):
    return pm.MultiLabelInstances.from_arrays(X, classes(len(X)), **options).features


def fit(base, X, n_classes=2, n_targets=1, **options):
    targets = classes(len(X), n_classes, n_targets)
    return pm.fit_targets(base, features(X, **options), targets, n_classes)


def predict(models, X):
    return models.distributions(features(X))


WORK = {
    "_solve_all": lambda: fit(pm.SMO(C=1e4), noise(1000, 10)),
    "_multiply": lambda: fit(pm.SMO(kernel="rbf"), noise(1500, 1200)),
    "_apply_kernel": lambda: fit(pm.SMO(kernel="rbf"), noise(3000, 1)),
    "_fit_all": lambda: fit(pm.SMO(calibrate=True), noise(100, 1), n_targets=1400),
    "_couple_all": lambda: predict(fit(pm.SMO(calibrate=True), noise(90, 2), 30), noise(9000, 2)),
    "grow": lambda: fit(pm.J48(mdl_correction=False), noise(4000, 200), n_targets=3),
    "_predict": lambda: predict(fit(pm.J48(), noise(20, 1), n_targets=300), noise(4000, 1)),
    "_count": lambda: fit(
        pm.NaiveBayes(), noise(2000, 100) > 0, n_targets=700, categorical_features=range(100)
    ),
    "fill_distributions": lambda: predict(
        fit(pm.NaiveBayes(), noise(400, 1400), n_targets=100), noise(256, 1400)
    ),
    "_scan": lambda: pm.MLkNN().fit(np.ones((300, 300)), classes(300)),
    "_weigh_alike": lambda: pm.DMLkNN().fit(X := noise(1500, 1), classes(1500, 2, 40)).predict(X),
    "_train_epoch": lambda: pm.MMPLearner().fit(noise(2000, 400), classes(2000, 2, 100)),
    "check_interrupt": lambda: pm.BPMLL(epochs=1).fit(noise(20, 3), classes(20, 2, 3)),
    "_add_squared_gaps": lambda: balanced_clusters(noise(1000, 1000) > 0, 70, 1, True),
}


@pytest.mark.parametrize("kernel", WORK)
def test_a_long_kernel_lets_python_interrupt_it(kernel):
    def press_ctrl_c_within_kernel(frame, event, _):
        if event == "call" and frame.f_code is check_interrupt.__code__:
            [calling_line] = inspect.getframeinfo(frame.f_back).code_context
            if f"{kernel}(" in calling_line:
                raise KeyboardInterrupt

    sys.setprofile(press_ctrl_c_within_kernel)
    try:
        with pytest.raises(KeyboardInterrupt):
            WORK[kernel]()
    finally:
        sys.setprofile(None)
