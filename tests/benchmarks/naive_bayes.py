"""Times the learners that give NaiveBayes many classes beside scikit-learn's naive Bayes.

    python -m tests.benchmarks.naive_bayes [--corrected | --no-corrected]

It needs $PYMULAN_DATA, but no Java. The sides run in turns. As in `speed`, scikit-learn is charged
only for its models, `LabelPowerset` runs under `as_mulan` and `RandomLabel` has five members.
"""

import argparse
import gc
import statistics
import warnings

from threadpoolctl import threadpool_limits

import pymulan as pm
from tests.benchmarks import cases
from tests.benchmarks.rivals import TimedScikit
from tests.benchmarks.speed import run_ours, run_rival
from tests.benchmarks.tables import header, row

CELLS = [
    *(("LabelPowerset", name) for name in ("yeast", "scene", "medical")),
    *(("RandomLabel", name) for name in ("yeast", "scene", "medical", "bibtex")),
]
TURNS = 7


def best_seconds(method, name, corrected):
    """Ours and scikit-learn's. The first turn, which may compile, is never the best."""
    split = cases.split_of(method, name, full=False)
    learner = cases.learner_of(method, pm.NaiveBayes(), full=False)
    if corrected is not None:
        switches = [key for key in learner.get_params() if key.endswith("corrected")]
        learner.set_params(**dict.fromkeys(switches, corrected))
    ours, theirs = [], []
    for _ in range(TURNS):
        gc.collect()
        ours.append(run_ours(learner, *split).seconds)
        gc.collect()
        theirs.append(run_rival(TimedScikit, method, "NaiveBayes", False, *split).seconds)
    return min(ours), min(theirs)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--corrected", action=argparse.BooleanOptionalAction, help="set it so in every cell"
    )
    corrected = parser.parse_args().corrected
    warnings.simplefilter("ignore")
    columns = "Learner", "Data", "pymulan", "scikit-learn", "× scikit-learn"
    header(*columns, text_columns=2)
    ratios = []
    with threadpool_limits(limits=1):
        for method, name in CELLS:
            ours, theirs = best_seconds(method, name, corrected)
            ratios.append(theirs / ours)
            figures = f"{ours:.4f}", f"{theirs:.4f}", f"{ratios[-1]:.2f}"
            row(f"`{method}(NaiveBayes())`", name, *figures)
    print(f"\nGeometric mean {statistics.geometric_mean(ratios):.2f}, least {min(ratios):.2f}")


if __name__ == "__main__":
    main()
