"""AutoLearner's accuracy, time and memory, on one thread and with $PYMULAN_DATA.

    python -m tests.benchmarks.auto_learner small      five given splits, each measure as the target
    python -m tests.benchmarks.auto_learner applied    four tables, from their raw columns
    python -m tests.benchmarks.auto_learner large [FOLDER]

FOLDER has a generated train.txt and test.txt. Each large or applied set has a process of its own.
"""

import json
import sys
import time
import warnings

from tests.benchmarks.processes import measured
from tests.benchmarks.tables import header, row

MICRO_F, MACRO_F = "Micro-averaged F-Measure", "Macro-averaged F-Measure"
MEASURES = [
    *("Average Precision", "Ranking Loss", "Hamming Loss", "Subset Accuracy"),
    *("Example-Based F Measure", MICRO_F, MACRO_F),
]
SMALL = ["emotions", "scene", "yeast", "medical", "flags"]
APPLIED = ["goemotions", "cooking", "ai4i", "tox21"]
LARGE = ["tmc2007", "delicious"]


def parts_of(name):
    import pymulan as pm
    from tests.benchmarks import applied_sets

    if name in APPLIED:
        return applied_sets.load(name)
    if name in SMALL + LARGE:
        return pm.load(name, split="train"), pm.load(name, split="test")
    train = pm.load(f"{name}/train.txt")
    return train, pm.load(f"{name}/test.txt", like=train)


def fitted(train):
    """The model, and the CPU seconds of its fit without compiling."""
    import pymulan as pm

    pm.AutoLearner().build(pm.load("outings", split="train"))
    started = time.process_time()
    return pm.AutoLearner().build(train), time.process_time() - started


def small():
    import numpy as np

    import pymulan as pm

    header("set", *MEASURES, "CPU seconds")
    lines = []
    for name in SMALL:
        train, test = parts_of(name)
        model, seconds = fitted(train)
        results = [pm.Evaluator(measures=m).evaluate(model.with_target(m), test) for m in MEASURES]
        lines.append([*(r.measures[m] for r, m in zip(results, MEASURES, strict=True)), seconds])
        row(name, *(f"{value:.4f}" for value in lines[-1][:-1]), f"{seconds:.1f}")
    means = np.mean(lines, axis=0)
    row("mean, or sum", *(f"{value:.4f}" for value in means[:-1]), f"{len(lines) * means[-1]:.1f}")


def one(name):
    """Macro F leaves out the labels that no test row has."""
    import pymulan as pm

    train, test = parts_of(name)
    model, seconds = fitted(train)
    micro = pm.Evaluator(measures=[MICRO_F, "Precision@1"]).evaluate(
        model.with_target(MICRO_F), test
    )
    macro = pm.Evaluator(measures=[MACRO_F]).evaluate(model.with_target(MACRO_F), test)
    by_label = zip(macro.per_label[MACRO_F].values(), test.targets.n_true(0), strict=True)
    present = [value for value, n_true in by_label if n_true]
    figures = micro.measures[MICRO_F], sum(present) / len(present), micro.measures["Precision@1"]
    print(json.dumps([f"{len(train):,} × {train.n_labels:,}", figures, seconds]))
    print(model.summary().round(3).to_string(), file=sys.stderr)


def each_alone(names):
    header(
        "set", "rows × labels", "micro F", "macro F", "P@1", "fit, CPU s", "all, CPU s", "peak MB"
    )
    for name in names:
        output, _, usage = measured([sys.executable, "-m", __spec__.name, "one", name])
        size, figures, seconds = json.loads(output)
        costs = seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
        row(name, size, *(f"{value:.3f}" for value in figures), *(f"{cost:,.0f}" for cost in costs))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    job, *arguments = sys.argv[1:]
    jobs = {"small": small, "one": one, "applied": lambda: each_alone(APPLIED)}
    jobs["large"] = lambda *folders: each_alone([*LARGE, *folders])
    jobs[job](*arguments)
