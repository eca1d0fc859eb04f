"""Times saving and loading models of medical, and predicting one of its rows.

    python -m tests.benchmarks.models

It needs $PYMULAN_DATA. Times are the least of several runs, and memory is tracemalloc's peak.
"""

import tempfile
import timeit
import tracemalloc
from functools import partial
from pathlib import Path

import pymulan as pm
from tests.benchmarks.cases import print_header, print_row

LEARNERS = (
    "BinaryRelevance(J48())",
    "BinaryRelevance(SMO())",
    "BinaryRelevance(NaiveBayes())",
    "RAkEL(LabelPowerset(J48()), n_estimators=20)",
    "ClassifierChain(J48())",
)


def seconds(call, repeats):
    return min(timeit.repeat(call, number=1, repeat=repeats))


def cost(call):
    elapsed = seconds(call, 3)
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{elapsed:.2f} s, {peak / 1e6:.0f} MB"


if __name__ == "__main__":
    data = pm.load("medical")
    rows = {"array": data.X[:1].toarray(), "frame": data.to_frames()[0].iloc[:1]}
    one_row = [f"One row ({kind}), ms" for kind in rows]
    print_header("Learner", "Saving", "Loading", "File, kB", *one_row, text_columns=1)
    with tempfile.TemporaryDirectory() as folder:
        for expression in LEARNERS:
            model, path = pm.make_learner(expression).build(data), Path(folder, "model")
            saving, loading = cost(partial(model.save, path)), cost(partial(pm.load_model, path))
            predict = pm.load_model(path).predict
            times = [f"{1000 * seconds(partial(predict, row), 30):.2f}" for row in rows.values()]
            print_row(f"`{expression}`", saving, loading, f"{path.stat().st_size // 1000}", *times)
