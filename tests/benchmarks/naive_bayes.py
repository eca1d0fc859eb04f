"""Times the learners that give NaiveBayes many classes beside scikit-learn's naive Bayes.

    python -m tests.benchmarks.naive_bayes

It needs $PYMULAN_DATA, but no Java. The sides run in turns, and are charged as in `speed`.
"""

import gc
import statistics
import warnings

from threadpoolctl import threadpool_limits

import pymulan as pm
from tests.benchmarks import cases
from tests.benchmarks.rivals import TimedScikit
from tests.benchmarks.speed import run_ours, run_rival

CELLS = [
    *(("LabelPowerset", name) for name in ("yeast", "scene", "medical")),
    *(("RandomLabel", name) for name in ("yeast", "scene", "medical", "bibtex")),
]
TURNS = 7


def best_seconds(method, name):
    """Ours and scikit-learn's. The first turn, which may compile, is never the best."""
    split = cases.split_of(method, name, full=False)
    learner = cases.learner_of(method, pm.NaiveBayes(), full=False)
    ours, theirs = [], []
    for _ in range(TURNS):
        gc.collect()
        ours.append(run_ours(learner, *split).seconds)
        theirs.append(run_rival(TimedScikit, method, "NaiveBayes", False, *split).seconds)
    return min(ours), min(theirs)


def main():
    warnings.simplefilter("ignore")
    columns = "Learner", "Data", "pymulan", "scikit-learn", "× scikit-learn"
    cases.print_header(*columns, text_columns=2)
    ratios = []
    with threadpool_limits(limits=1):
        for method, name in CELLS:
            ours, theirs = best_seconds(method, name)
            ratios.append(theirs / ours)
            figures = f"{ours:.4f}", f"{theirs:.4f}", f"{ratios[-1]:.2f}"
            cases.print_row(f"`{method}(NaiveBayes())`", name, *figures)
    print(f"\nGeometric mean {statistics.geometric_mean(ratios):.2f}, least {min(ratios):.2f}")


if __name__ == "__main__":
    main()
