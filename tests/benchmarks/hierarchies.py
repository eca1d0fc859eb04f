"""Flat, obedient and local models on Clus's files, such as eisen_FUN and eisen_GO."""

import argparse
from pathlib import Path

import numpy as np

import pymulan as pm
from tests.benchmarks.costs import timed
from tests.benchmarks.tables import header, row

MEMBER = "LinearOneVsAll()"
MEASURES = ["Micro-averaged AUCPR", "Hierarchical F-Measure"]


def share_of_disordered_rows(output, data):
    """Those in which some label ranks above one of its parents."""
    ranks, place = output.ranking, {name: j for j, name in enumerate(data.label_names)}
    links = [(child, up) for child, ups in data.hierarchy.items() for up in np.atleast_1d(ups)]
    return np.any([ranks[:, place[c]] < ranks[:, place[up]] for c, up in links], axis=0).mean()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", help="training files, with their test files beside")
    header(
        "Data", "Learner", *MEASURES, "Rows out of order", "Fit, s", "Predict, s", text_columns=2
    )
    for path in parser.parse_args().files:
        train = pm.load(path)
        test = pm.load(path, split="test", like=train)
        pm.make_learner(MEMBER).build(train.select_labels([0])).predict(test)  # Loads the kernels.
        for expression in (MEMBER, f"ObeyHierarchy({MEMBER})", f"HMC({MEMBER})"):
            model, fitting = timed(pm.make_learner(expression).build, train)
            output, predicting = timed(model.make_prediction, test)
            values = pm.Evaluator(measures=MEASURES).measure(output, test).measures.values()
            row(
                Path(path).name.partition(".")[0],
                f"`{expression}`",
                *(f"{value:.3f}" for value in values),
                f"{share_of_disordered_rows(output, test):.0%}",
                f"{fitting:.1f}",
                f"{predicting:.2f}",
            )


if __name__ == "__main__":
    main()
