"""`stratified_split` beside scikit-multilearn's iterative split, on bibtex.

It needs $PYMULAN_DATA and `pip install scikit-multilearn-ng`. The exit status is 1 unless ours is
ten times as fast, and balances at least as well, in every line.
"""

import argparse
import sys
import time

import numpy as np
from scipy import sparse
from skmultilearn.model_selection import IterativeStratification

import pymulan as pm
from tests.benchmarks.tables import header, row

SHARES = ([0.75, 0.25], [0.7, 0.1, 0.2])


def ours(Y, shares, order, seed):
    return pm.stratified_split(Y, shares, order=order, random_state=seed)


def theirs(Y, shares, order, seed):
    """Its `iterative_train_test_split` is this at order 2. Dense labels are its quicker input."""
    splitter = IterativeStratification(len(shares), order, shares, shuffle=True, random_state=seed)
    return [test for _, test in splitter.split(Y, Y)]


def errors(Y, parts, shares):
    """The rows by which a part misses its share: of a label or a pair on average, and in size."""
    Y = sparse.csr_array(Y, dtype=np.int64)
    whole = (Y.T @ Y).toarray()
    held = np.array([(Y[rows].T @ Y[rows]).toarray() for rows in parts])
    missed = abs(held - np.multiply.outer(shares, whole)).mean(axis=0)
    sizes = abs(np.array([len(rows) for rows in parts]) - np.multiply(shares, Y.shape[0]))
    return missed.diagonal().mean(), missed[np.triu(whole, 1) > 0].mean(), sizes.max()


def measured(split, Y, shares, order, n_seeds):
    """The CPU seconds and the `errors`, as means over seeds."""
    found = []
    for seed in range(n_seeds):
        started = time.process_time()
        parts = split(Y, shares, order, seed)
        found.append([time.process_time() - started, *errors(Y, parts, shares)])
    return np.mean(found, axis=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", default="bibtex")
    parser.add_argument("--seeds", type=int, default=3)
    chosen = parser.parse_args()
    Y, is_met = np.array(pm.load(chosen.data).Y), True
    ours(Y, SHARES[0], 1, 0)  # Loads the compiled code.
    header("Shares", "Order", "Splitter", "CPU seconds", "Label", "Pair", "Size", text_columns=3)
    for shares in SHARES:
        for order in (1, 2):
            own, peer = (measured(each, Y, shares, order, chosen.seeds) for each in (ours, theirs))
            for name, (seconds, *missed) in (("pymulan", own), ("scikit-multilearn-ng", peer)):
                row(str(shares), order, name, f"{seconds:.3f}", *(f"{m:.2f}" for m in missed))
            balanced = slice(1, 1 + order)
            is_met &= 10 * own[0] <= peer[0] and (own[balanced] <= peer[balanced]).all()
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
