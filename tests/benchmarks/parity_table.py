"""Each learner on our base learners and on Java's.

python -m tests.benchmarks.parity_table [--methods ...] [--bases ...] [--datasets ...]
"""

import argparse
import sys
import warnings
from itertools import product

import pymulan as pm
from tests.benchmarks import cases
from tests.benchmarks.tables import header, row
from tests.parity.live import PUBLIC_SETS


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    cases.add_choices(parser, cases.METHODS, PUBLIC_SETS)
    chosen = parser.parse_args()
    warnings.filterwarnings("ignore", "threshold=.* predicts no label")
    header("Learner", *chosen.datasets)
    reports = []
    for method, base in product(chosen.methods, chosen.bases):
        learner = cases.learner_of(method, getattr(pm, base)(), chosen.full)
        runs = [
            pm.parity(learner, *cases.split_of(method, n, chosen.full)) for n in chosen.datasets
        ]
        cells = (f"{r.differing_predictions} / {r.largest_confidence_gap:.1g}" for r in runs)
        row(f"`{method}({base}())`", *cells)
        reports += runs
    print("\nEach cell is: differing predictions / largest confidence gap.")
    print(f"{sum(report.n_predictions for report in reports):,} predictions were compared.")
    print(f"{sum(bool(r.differing_measures) for r in reports)} runs have a differing measure.")
    if not chosen.full:
        print(cases.BOUNDS)
    return 0 if all(report.agrees for report in reports) else 1


if __name__ == "__main__":
    sys.exit(main())
