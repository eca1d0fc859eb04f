"""Fits bag learners on 10,000 and 100,000 generated bags, each in a fresh process.

    python -m tests.benchmarks.many_bags [--learners ...] [--bags ...] [--size 3]

The exit status is 1 if a process peaks above 2 GB, or a model has learned little.
"""

import argparse
import json
import sys
import time

from tests.benchmarks.processes import measured
from tests.benchmarks.tables import header, row

LEARNERS = ("MIMLSVMPlus()", "ELDCTMIMLSVMPlus()", "AutoLearner()")
N_FEATURES, N_LABELS, N_TESTED = 15, 5, 10_000
MOST_GIGABYTES, LEAST_AUC = 2, 0.8


def generated(n_bags, size, seed):
    """Three instances of a bag each lie near a label's prototype or, like any others, near 0."""
    import numpy as np

    import pymulan as pm

    prototypes = np.random.default_rng(99).normal(size=(N_LABELS, N_FEATURES))
    centres = np.vstack([prototypes, np.zeros((2, N_FEATURES))])
    random = np.random.default_rng(seed)
    kinds = random.integers(len(centres), size=(n_bags, size))
    kinds[:, 3:] = N_LABELS
    Y = (kinds[:, :, None] == np.arange(N_LABELS)).any(axis=1)
    return pm.MultiLabelInstances.from_arrays(random.normal(centres[kinds]), Y.astype(int))


def run_here(expression, n_bags, size):
    import pymulan as pm

    train, test = generated(n_bags, size, 0), generated(min(n_bags, N_TESTED), size, 1)
    started = time.process_time()
    model = pm.make_learner(expression).build(train)
    fitted = time.process_time()
    scores = model.decision_function(test)
    seconds = [fitted - started, time.process_time() - fitted]
    print(json.dumps([*seconds, pm.auc(test.Y, scores), pm.average_precision(test.Y, scores)]))


def meets_targets(expression, n_bags, size):
    options = "--here", "--learners", expression, "--bags", n_bags, "--size", size
    output, _, usage = measured([sys.executable, "-m", __spec__.name, *options])
    fit, predict, auc, precision = json.loads(output)
    gigabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
    costs = f"{fit:.0f}", f"{predict:.1f}", f"{gigabytes:.2f}"
    row(f"`{expression}`", f"{n_bags:,}", *costs, f"{auc:.3f}", f"{precision:.3f}")
    return gigabytes <= MOST_GIGABYTES and auc >= LEAST_AUC


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--learners", nargs="+", default=LEARNERS, metavar="EXPRESSION")
    parser.add_argument("--bags", nargs="+", type=int, default=[10_000, 100_000])
    parser.add_argument("--size", type=int, default=3, help="the instances in a bag")
    parser.add_argument("--here", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.here:
        return run_here(*options.learners, *options.bags, options.size)
    header("Learner", "Bags", "Fit, s", "Predict, s", "Peak, GB", "Macro AUC", "Average precision")
    met = [meets_targets(e, n, options.size) for e in options.learners for n in options.bags]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
