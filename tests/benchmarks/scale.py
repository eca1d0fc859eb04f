"""Whole commands, large sets, ten times the rows and two cores, as Markdown tables.

    python -m tests.benchmarks.scale [random-label] [large] [rows] [cores] [start] [compile]

It needs $PYMULAN_DATA, and a quiet machine with two cores. Each cell of `random-label` and `large`
is a `pymulan evaluate` process of its own, so its time and memory include starting and loading.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path
from unittest import mock

import numpy as np
from threadpoolctl import threadpool_limits

import pymulan as pm
from tests.benchmarks.processes import measured
from tests.benchmarks.tables import header, row

BASES = ("J48()", "NaiveBayes()", "SMO()")
PAPER_SETS = ("emotions", "genbase", "scene", "yeast", "enron", "medical")
LARGE = [
    *(
        (learner, name)
        for name in ("bibtex", "tmc2007")
        for learner in (
            *(f"BinaryRelevance({base})" for base in BASES),
            "RandomLabel(NaiveBayes())",
            "MLkNN()",
            "HOMER()",
        )
    ),
    ("BinaryRelevance(NaiveBayes())", "delicious"),
    ("HOMER()", "delicious"),
    ("LabelPowerset(SMO())", "enron"),
]
TWO_CORES = [
    *((f"BinaryRelevance({base})", "yeast") for base in BASES),
    ("BinaryRelevance(NaiveBayes())", "bibtex"),
    ("RandomLabel(J48(), threshold=0.2)", "yeast"),
    ("MLkNN()", "yeast"),
]
# The least that any command with a scikit-learn estimator and a compiled loop can cost.
FLOOR = """
import gc
gc.disable()
import numba, sklearn.base

@numba.njit(cache=True)
def double(value):
    return 2 * value

double(1)
gc.freeze()
"""


def command(*arguments):
    return python("-m", "pymulan", *arguments)


def python(*arguments):
    return measured([sys.executable, *arguments], stderr=subprocess.DEVNULL)


def random_label():
    header("CPU seconds", *(f"`RandomLabel({base})`" for base in BASES))
    for name in PAPER_SETS:
        usages = [command("evaluate", name, "-l", f"RandomLabel({base})")[2] for base in BASES]
        row(name, *(f"{usage.ru_utime + usage.ru_stime:.1f}" for usage in usages))


def large():
    header("Learner", "Data", "CPU seconds", "Peak MB", "Hamming loss", text_columns=2)
    for learner, name in LARGE:
        output, _, usage = command(
            "evaluate", name, "-l", learner, "--given-split", "--format=json"
        )
        loss = json.loads(output)["measures"]["Hamming Loss"]
        seconds = usage.ru_utime + usage.ru_stime
        row(f"`{learner}`", name, f"{seconds:.0f}", usage.ru_maxrss // 1024, f"{loss:.4f}")


def jittered(data, copies):
    """Copies of the rows with a little noise, so that none is a duplicate."""
    X = np.tile(data.X, (copies, 1))
    noise = np.random.default_rng(0).normal(size=X.shape) * 0.1 * X.std(axis=0)
    return pm.MultiLabelInstances.from_arrays(X + noise, np.tile(data.Y, (copies, 1)))


def cost(expression, copies):
    """CPU seconds and peak megabytes to train and predict."""
    parts = (jittered(pm.load("yeast", split=split), copies) for split in ("train", "test"))
    train, test = parts
    tracemalloc.start()
    started = time.process_time()
    pm.make_learner(expression).build(train).make_prediction(test)
    seconds, peak = time.process_time() - started, tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak / 2**20


@threadpool_limits.wrap(1)
def rows():
    header("Learner", "Seconds", "at ten times", "Factor", "MB", "at ten times", "Factor")
    for expression in (*(f"BinaryRelevance({base})" for base in BASES), "MLkNN()"):
        cost(expression, 1)
        (time_1, memory_1), (time_10, memory_10) = cost(expression, 1), cost(expression, 10)
        times = f"{time_1:.3f}", f"{time_10:.2f}", f"{time_10 / time_1:.0f}"
        row(
            f"`{expression}`",
            *times,
            f"{memory_1:.0f}",
            f"{memory_10:.0f}",
            f"{memory_10 / memory_1:.0f}",
        )
    print(f"\nJ48's nodes hold {rows_in_nodes(10) / rows_in_nodes(1):.0f} times as many rows.")


def rows_in_nodes(copies):
    """The rows of all the nodes that J48 has to score, which is the size of its task."""
    grown = pm.BinaryRelevance(pm.J48(pruned=False, collapse=False))
    nodes = grown.build(jittered(pm.load("yeast", split="train"), copies)).models_.nodes
    return nodes["weight"][nodes["n_branches"] > 0].sum()


def ten_folds(learner, data, n_jobs):
    started = time.perf_counter()
    pm.Evaluator(n_jobs=n_jobs).cross_validate(learner, data)
    return time.perf_counter() - started


@threadpool_limits.wrap(1)
def cores():
    header("Ten folds", "Data", "One core, seconds", "Two cores", "Factor", text_columns=2)
    for expression, name in TWO_CORES:
        learner, data = pm.make_learner(expression), pm.load(name)
        # Taken in turns, so that both see the same moods of the machine.
        one, two = np.min([[ten_folds(learner, data, n) for n in (1, 2)] for _ in range(4)], axis=0)
        row(f"`{expression}`", name, f"{one:.2f}", f"{two:.2f}", f"{one / two:.2f}")


def start():
    evaluate = "evaluate", "emotions", "-l", "BinaryRelevance(J48())"
    with tempfile.TemporaryDirectory() as folder:
        floor = Path(folder, "floor.py")
        floor.write_text(FLOOR)
        programs = {
            "the floor": [floor],
            "`pymulan --help`": ["-m", "pymulan", "--help"],
            f"`pymulan {' '.join(evaluate)}`": ["-m", "pymulan", *evaluate],
        }
        # In turns. The first round fills the caches.
        rounds = [[python(*program)[2] for program in programs.values()] for _ in range(8)][1:]
    seconds = np.array([[usage.ru_utime + usage.ru_stime for usage in each] for each in rounds])
    header("Process", "CPU seconds", "× the floor")
    for name, own in zip(programs, seconds.T, strict=True):
        row(name, f"{np.median(own):.2f}", f"{np.median(own / seconds[:, 0]):.2f}")


def first_runs():
    header("From an empty cache", "Seconds", "CPU seconds")
    evaluations = (("evaluate", "outings", "-l", f"RandomLabel({base})") for base in BASES)
    for arguments in (*evaluations, ["warm"]):
        with (
            tempfile.TemporaryDirectory() as folder,
            mock.patch.dict(os.environ, NUMBA_CACHE_DIR=folder),
        ):
            _, seconds, usage = command(*arguments)
        name = f"`pymulan {' '.join(arguments)}`"
        row(name, f"{seconds:.0f}", f"{usage.ru_utime + usage.ru_stime:.0f}")


PARTS = {
    "random-label": random_label,
    "large": large,
    "rows": rows,
    "cores": cores,
    "start": start,
    "compile": first_runs,
}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
