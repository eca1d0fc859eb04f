"""Times saving and loading models of medical, and predicting one of its rows.

    python -m tests.benchmarks.models

It needs $PYMULAN_DATA. Times are the least CPU time of several runs; memory is tracemalloc's peak.
"""

import tempfile
from functools import partial
from pathlib import Path

import pymulan as pm
from tests.benchmarks.costs import least_seconds, peak_megabytes
from tests.benchmarks.tables import header, row

LEARNERS = (
    "BinaryRelevance(J48())",
    "BinaryRelevance(SMO())",
    "BinaryRelevance(NaiveBayes())",
    "RAkEL(LabelPowerset(J48()), n_estimators=20)",
    "ClassifierChain(J48())",
)


def cost(call):
    return f"{least_seconds(call, 3):.2f} s, {peak_megabytes(call):.0f} MB"


if __name__ == "__main__":
    data = pm.load("medical")
    rows = {"array": data.X[:1].toarray(), "frame": data.to_frames()[0].iloc[:1]}
    one_row = [f"One row ({kind}), ms" for kind in rows]
    header("Learner", "Saving", "Loading", "File, kB", *one_row)
    with tempfile.TemporaryDirectory() as folder:
        for expression in LEARNERS:
            model, path = pm.make_learner(expression).build(data), Path(folder, "model")
            saving, loading = cost(partial(model.save, path)), cost(partial(pm.load_model, path))
            predict = pm.load_model(path).predict
            times = [
                f"{1000 * least_seconds(partial(predict, one), 30):.2f}" for one in rows.values()
            ]
            row(f"`{expression}`", saving, loading, f"{path.stat().st_size // 1000}", *times)
