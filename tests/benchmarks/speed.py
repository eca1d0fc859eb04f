"""Times pymulan, Weka and the Python peers on the given splits, and prints Markdown tables.

    python -m tests.benchmarks.speed [--methods ...] [--bases ...] [--datasets ...] [--full]
                                     [--missing SHARE]

It needs Java, $PYMULAN_DATA and, for MLkNN and RAkEL, `pip install scikit-multilearn-ng`. The exit
status is 1 if any prediction differs from Java's.
"""

import argparse
import gc
import statistics
import sys
import time
import tracemalloc
import warnings
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

import numpy as np
from scipy import sparse
from sklearn.base import clone
from threadpoolctl import threadpool_limits

import pymulan as pm
from tests import reference
from tests.benchmarks import cases
from tests.benchmarks.rivals import Stopwatch, TimedScikit, TimedWeka, nearest_estimator
from tests.benchmarks.tables import header, row

DATASETS = ("yeast", "scene", "medical", "enron")
MORE_BASES = ("RandomForest", "REPTree", "IBk", "Logistic")
MULTILEARN_DATASETS = {"MLkNN": ("yeast", "bibtex"), "RAkEL": ("yeast",)}
TOLERANCE = 1e-8
LOGISTIC_TOLERANCE = 1e-3
MOST_REPEATS = 5
REPEAT_BUDGET = 1.5
WARM_UP_ROWS = 200

METHOD = f"""\
CPU seconds on one core to train and predict: the best of up to {MOST_REPEATS} runs, stopping
after {REPEAT_BUDGET} s.
pymulan is charged for everything, from features without a cache. Weka (warm, in the JVM) and
scikit-learn are charged only for fitting and querying their single-label models. Memory is the
peak that pymulan allocates beyond the data."""


@dataclass
class Timing:
    seconds: float
    output: pm.MultiLabelOutput | None = None


@dataclass
class Cell:
    method: str
    dataset: str
    ours: float
    weka: float
    scikit: float


def best_of(run):
    """The quickest of a few runs. All sides are repeated by this one rule."""
    timings = []
    while len(timings) < MOST_REPEATS and sum(t.seconds for t in timings) < REPEAT_BUDGET:
        gc.collect()
        timings.append(run())
    return min(timings, key=lambda timing: timing.seconds)


def run_ours(learner, train, test):
    train, test, learner = train.take(slice(None)), test.take(slice(None)), clone(learner)
    started = time.process_time()
    output = learner.build(train).make_prediction(test)
    return Timing(time.process_time() - started, output)


def run_rival(rival, method, base, full, train, test):
    watch = Stopwatch()
    output = cases.learner_of(method, rival(base, watch), full).build(train).make_prediction(test)
    return Timing(watch.seconds, output)


def measure_ours(learner, train, test):
    """The timing and the peak megabytes, after a run that compiles whatever is needed."""
    run_ours(learner, train, test)
    train, test, fitted = train.take(slice(None)), test.take(slice(None)), clone(learner)
    tracemalloc.start()
    fitted.build(train).make_prediction(test)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return best_of(partial(run_ours, learner, train, test)), peak / 2**20


def measure_rival(rival, method, base, full, train, test):
    run = partial(run_rival, rival, method, base, full)
    if rival is TimedWeka:
        # Java compiles what it has run for a while.
        few = [
            part.take(slice(None, None, -(-len(part) // WARM_UP_ROWS))) for part in (train, test)
        ]
        best_of(partial(run, *few))
    return best_of(partial(run, train, test))


def verdict(ours, bipartition, confidences):
    differing = int((ours.bipartition != bipartition).sum())
    gap = np.abs(ours.confidences - confidences).max()
    return "yes" if not differing and gap <= TOLERANCE else f"NO: {differing} differ, gap {gap:.1g}"


def logistic_verdict(ours, java, train):
    """Separable labels aside: those whose coefficients hang on the size of a negligible ridge."""
    slight, other = (
        pm.BinaryRelevance(pm.Logistic(ridge)).build(train).models_.coefficients[:, 0]
        for ridge in (1e-8, 1e-6)
    )
    is_settled = np.linalg.norm(slight - other, axis=1) < 0.01 * np.linalg.norm(slight, axis=1)
    gap = np.abs(ours.confidences - java.confidences)[:, is_settled].max(initial=0)
    text = f"gap {gap:.1g} on {is_settled.sum()} of {train.n_labels} labels"
    if not is_settled.any():
        return "all separable"
    return text if gap <= LOGISTIC_TOLERANCE else f"NO: {text}"


def with_missing_values(data, share):
    if not share:
        return data
    cells = data.features.dense().copy()
    cells[np.random.default_rng(len(data)).random(cells.shape) < share] = np.nan
    cells = sparse.csr_array(cells) if data.features.is_sparse else cells
    return replace(data, features=pm.Features(cells, data.features.attributes))


def against_weka(chosen):
    """Print a row for each case as it finishes, and return the verdicts."""
    columns = ("Learner", "Data", "pymulan", "Weka", "× Weka", "scikit-learn", "× scikit-learn")
    header(*columns, "Memory, MiB", "Same as Java", text_columns=2)
    cells, verdicts = [], []
    methods = [method for method in chosen.methods if method in cases.METHODS]
    for method, base, name in product(methods, chosen.bases, chosen.datasets or DATASETS):
        split = [
            with_missing_values(part, chosen.missing)
            for part in cases.split_of(method, name, chosen.full)
        ]
        ours, peak = measure_ours(
            cases.learner_of(method, getattr(pm, base)(), chosen.full), *split
        )
        weka = measure_rival(TimedWeka, method, base, chosen.full, *split)
        scikit = measure_rival(TimedScikit, method, base, chosen.full, *split)
        java = weka.output
        if base == "Logistic":
            verdicts.append(logistic_verdict(ours.output, java, split[0]))
        else:
            verdicts.append(verdict(ours.output, java.bipartition, java.confidences))
        cells.append(Cell(method, name, ours.seconds, weka.seconds, scikit.seconds))
        times = [f"{ours.seconds:.3f}", *_beside(weka, ours), *_beside(scikit, ours)]
        row(f"`{method}({base}())`", name, *times, f"{peak:.0f}", verdicts[-1])
    _print_means(cells)
    return verdicts


def _beside(rival, ours):
    return f"{rival.seconds:.3f}", f"{rival.seconds / ours.seconds:.1f}"


def _print_means(cells):
    columns = ("× Weka, geometric mean", "least", "× scikit-learn, geometric mean", "least")
    header("Learner", "Data", *columns, text_columns=2)
    groups = {}
    for cell in cells:
        groups.setdefault((cell.method, cell.dataset == "enron"), []).append(cell)
    for (method, _), group in groups.items():
        figures = []
        for side in ("weka", "scikit"):
            ratios = [getattr(cell, side) / cell.ours for cell in group]
            figures += [f"{statistics.geometric_mean(ratios):.1f}", f"{min(ratios):.1f}"]
        row(method, ", ".join(dict.fromkeys(c.dataset for c in group)), *figures)
    print()


def run_multilearn(method, train, test):
    from skmultilearn.adapt import MLkNN
    from skmultilearn.ensemble import RakelO

    if method == "MLkNN":
        peer = MLkNN(k=10, ignore_first_neighbours=1)
    else:
        tree = nearest_estimator("J48", train.features)
        peer = RakelO(tree, 2 * train.n_labels, 3, base_classifier_require_dense=[True, True])
    X, queries = (sparse.csr_matrix(d.X) if d.features.is_sparse else d.X for d in (train, test))
    Y = train.Y.astype(np.int64)
    started = time.process_time()
    peer.fit(X, Y).predict(queries)
    return Timing(time.process_time() - started)


def recorded_verdict(ours, name, expression):
    """Against Java Mulan's recorded answer, since Weka alone does not have these learners."""
    runs = {(n, run["learner"]): run for n, run in reference.all_runs("holdout") if run["exact"]}
    if (run := runs.get((name, expression))) is None:
        return "not recorded"
    return verdict(ours, reference.recorded_bipartition(run), np.array(run["confidences"], float))


def against_multilearn(chosen):
    columns = ("Learner", "Data", "pymulan", "scikit-multilearn-ng", "× scikit-multilearn-ng")
    header(*columns, "Memory, MiB", "Same as Java", text_columns=2)
    verdicts = []
    for method in (method for method in chosen.methods if method in MULTILEARN_DATASETS):
        expression = {"MLkNN": "MLkNN()", "RAkEL": "RAkEL(LabelPowerset(J48()))"}[method]
        for name in chosen.datasets or MULTILEARN_DATASETS[method]:
            split = cases.split_of(method, name, full=True)
            ours, peak = measure_ours(pm.as_mulan(pm.make_learner(expression)), *split)
            peer = best_of(partial(run_multilearn, method, *split))
            verdicts.append(recorded_verdict(ours.output, name, expression))
            times = f"{ours.seconds:.3f}", *_beside(peer, ours)
            row(f"`{expression}`", name, *times, f"{peak:.0f}", verdicts[-1])
    print()
    return verdicts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    cases.add_choices(parser, (*cases.METHODS, *MULTILEARN_DATASETS), None, MORE_BASES)
    parser.add_argument("--missing", type=float, default=0, help="the share of cells to blank")
    chosen = parser.parse_args()
    warnings.simplefilter("ignore")
    verdicts = []
    with threadpool_limits(limits=1):
        if set(chosen.methods) & set(cases.METHODS):
            verdicts += against_weka(chosen)
        if set(chosen.methods) & set(MULTILEARN_DATASETS):
            verdicts += against_multilearn(chosen)
    print(METHOD if chosen.full else f"{METHOD}\n{cases.BOUNDS}")
    return int(any(text.startswith("NO") for text in verdicts))


if __name__ == "__main__":
    sys.exit(main())
