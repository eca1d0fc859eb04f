"""What reading, measuring and the commands cost where labels are many, as Markdown tables.

    python -m tests.benchmarks.sparse_labels [FOLDER [LEARNER]]

FOLDER holds `train.txt` and `test.txt` in LibSVM's format. Without it, only the measures are timed.
Each command is a process of its own, so its time and memory include starting and loading.
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

import pymulan as pm
from tests.benchmarks.costs import least_seconds, peak_megabytes
from tests.benchmarks.scale import command
from tests.benchmarks.tables import header, row

# A fold of yeast and one of enron, and the test parts of bibtex and delicious.
SHAPES = [(240, 14, 0.3), (170, 53, 0.06), (2515, 159, 0.015), (3185, 983, 0.02)]


def measures():
    header("Rows", "Labels", "Default measures, ms")
    random = np.random.default_rng(0)
    for n_rows, n_labels, density in SHAPES:
        chances, confidences = random.random((2, n_rows, n_labels))
        test = pm.MultiLabelInstances.from_arrays(np.zeros((n_rows, 1)), chances < density)
        output = pm.MultiLabelOutput(confidences > 0.5, confidences)
        seconds = least_seconds(partial(pm.Evaluator().measure, output, test), 3)
        row(n_rows, n_labels, f"{1000 * seconds:.1f}")


def commands(folder, learner="ProbabilisticLabelTree()"):
    train, test = (str(Path(folder, f"{part}.txt")) for part in ("train", "test"))
    header("Work", "CPU seconds", "Peak MB")
    with tempfile.TemporaryDirectory() as scratch:
        model, evaluate = f"{scratch}/model", ("evaluate", train, "--test", test, "-l", learner)
        for name, arguments in {
            "evaluate --measure Precision@5": (*evaluate, "--measure", "Precision@5"),
            "evaluate": evaluate,
            "describe": ("describe", train),
            "train": ("train", train, "-l", learner, "--out", model),
            "predict --top 5": ("predict", model, test, "--top", "5"),
        }.items():
            *_, usage = command(*arguments)
            row(f"`{name}`", f"{usage.ru_utime + usage.ru_stime:.1f}", usage.ru_maxrss // 1024)
    load = partial(pm.load, train)
    row("`pm.load` alone", f"{least_seconds(load, 2):.1f}", f"{peak_megabytes(load):.0f}")


if __name__ == "__main__":
    # A child's peak memory starts from that of this process, so the commands go first.
    if sys.argv[1:]:
        commands(*sys.argv[1:])
    measures()
