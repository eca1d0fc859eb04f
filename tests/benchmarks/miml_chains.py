"""Times ELDCT on a Scene split against computing the kernel again for each link.

    python -m tests.benchmarks.miml_chains

Both sides use the same blocked kernel, and neither sets a threshold. The exit status is 1 if the
gain is below 10 times, or the scores differ by more than the SVM solver's tolerance explains.
"""

import sys
import time

import numpy as np

import pymulan as pm
from pymulan.data import holdout_splits
from tests.miml.bags import literal_chain_scores

PAPER = {"gamma": 1e-5, "preprocess": None, "normalization": "mean", "class_weight": "ratio"}


def main():
    data = pm.load("scene-miml")
    train, test = map(data.take, holdout_splits(len(data), 0.25, 1, seed=1)[0])
    model = pm.ELDCTMIMLSVMPlus(C=1, decision="sign", **PAPER)

    start = time.process_time()
    scores = model.build(train).decision_function(test)
    shortcut = time.process_time() - start

    start = time.process_time()
    literal_scores = literal_chain_scores(model, train.X, train.Y, test.X)
    literal = time.process_time() - start

    gap = np.abs(scores - literal_scores).max()
    print(f"kernel computed once: {shortcut:.1f} CPU s")
    print(f"kernel computed for each of {model.orders_.size} links: {literal:.1f} CPU s")
    print(f"{literal / shortcut:.1f} times faster; the scores differ by at most {gap:.1e}")
    return 0 if literal >= 10 * shortcut and gap < 1e-2 else 1


if __name__ == "__main__":
    sys.exit(main())
