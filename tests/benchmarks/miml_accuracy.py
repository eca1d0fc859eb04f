"""Runs the bag learners on five 1500/500 splits of Scene and Reuters, and five folds of Birds.

    python -m tests.benchmarks.miml_accuracy [--datasets ...] [--learners ...]

It prints Markdown tables. The exit status is 1 if a learner misses its target.
"""

import argparse
import sys
import time
from functools import partial
from typing import NamedTuple

import pymulan as pm
from tests.benchmarks import tables

DATASETS = ("scene-miml", "reuters-miml", "birds-miml")
MEASURES = ("Hamming Loss", "OneError", "Coverage", "Ranking Loss", "Average Precision")
SPLITS = 5

PAPER = "gamma=1e-5, preprocess=None, normalization='mean', class_weight='ratio', C={C}"
PAPER_C = (1, 1000)
OTHER_READINGS = {
    "paper's summed kernel": PAPER.replace("'mean'", "'sum'"),
    "paper's kernel at unit length": "preprocess='l2', normalization='mean'",
}


class Row(NamedTuple):
    """A learner and its targets, on Scene and on Reuters, and for average precision on Birds.

    By default it must beat the constant predictor's average precision by about 0.15.
    """

    expression: str
    least_precision: tuple[float, float] = (0.68, 0.8)
    most_hamming_loss: tuple[float, float] = (1, 1)
    most_seconds: float = 120
    least_on_birds: float = 0


ROWS = {
    "ELDCT, paper's setting": Row(f"ELDCTMIMLSVMPlus({PAPER})", (0.775, 0.94)),
    "ELDCT, paper's setting, top": Row(f"ELDCTMIMLSVMPlus({PAPER}, decision='top')"),
    "ECC, paper's setting": Row(f"ECCMIMLSVMPlus({PAPER})"),
    "MIMLSVM+, paper's setting": Row(f"MIMLSVMPlus({PAPER})"),
    "MIMLSVM+, paper's setting, cardinality": Row(f"MIMLSVMPlus({PAPER}, decision='cardinality')"),
    "MIMLSVM, paper's γ": Row("MIMLSVM(gamma=0.04, preprocess=None)", (0, 0)),
    "AutoLearner": Row("AutoLearner()", (0.845, 0.975), most_seconds=60, least_on_birds=0.75),
    "MIMLSVMPlusCV": Row("MIMLSVMPlusCV()", (0.83, 0.97), (0.155, 1)),
    "MIMLSVMPlus": Row("MIMLSVMPlus()"),
    "MIMLSVMPlus, 1,000 landmarks": Row("MIMLSVMPlus(n_landmarks=1000)"),
    "ELDCTMIMLSVMPlus": Row("ELDCTMIMLSVMPlus()"),
    "ELDCTMIMLSVMPlus, kernel link": Row("ELDCTMIMLSVMPlus(link='kernel')"),
    "ECCMIMLSVMPlus": Row("ECCMIMLSVMPlus()"),
    "EMIMLSVMPlus": Row("EMIMLSVMPlus()"),
    "MIMLSVM": Row("MIMLSVM()", (0.76, 0.912), (0.207, 0.065)),
    "MIMLRBF": Row("MIMLRBF()", (0.775, 0.934), (0.193, 0.061)),
    "MIMLkNN": Row("MIMLkNN()", (0.775, 0.893), (0.196, 0.088)),
    "MIMLBoost": Row("MIMLBoost()", (0.76, 0.8)),
    "M3MIML": Row("M3MIML()"),
    "SISLMIML": Row("SISLMIML()"),
    "MarkovMIML": Row("MarkovMIML()"),
    "MIMLfast": Row("MIMLfast()", (0.72, 0.9)),
    "InstanceWrapper": Row("InstanceWrapper()"),
    "InstanceWrapper, extra trees": Row("InstanceWrapper(ExtraTreesClassifier(50))"),
    "medoid distances, MLkNN": Row("make_pipeline(MedoidDistances(), MLkNN())"),
    "MIMLSVM, minimal": Row("MIMLSVM(distance='minimal')", (0, 0)),
    "MIMLSVM, authors' C and γ": Row("MIMLSVM(C=1, gamma=0.2, preprocess='min-max')", (0, 0)),
    **{
        f"{title}, {reading}": Row(f"{name}({options})", (0, 0))
        for title, name in {"MIMLSVM+": "MIMLSVMPlus", "ELDCT": "ELDCTMIMLSVMPlus"}.items()
        for reading, options in OTHER_READINGS.items()
    },
    **{
        f"{name}, unscaled": Row(f"{name}(preprocess=None)")
        for name in ("MIMLSVM", "MIMLRBF", "MIMLkNN", "MarkovMIML")
    },
    "M3MIML, one cost for a bag": Row("M3MIML(negative_cost='bag')"),
    "bag means, SMO": Row("make_pipeline(BagSummary(), BinaryRelevance(SMO()))", (0, 0)),
    "constant": Row("make_pipeline(BagSummary(), BinaryRelevance(DummyClassifier()))", (0, 0)),
}


def print_row(name, evaluate):
    start = time.process_time()
    result = evaluate()
    seconds = (time.process_time() - start) / SPLITS
    cells = (f"{result.mean[m]:.3f} ± {result.std[m]:.3f}" for m in MEASURES)
    tables.row(name, *cells, f"{seconds:.1f}")
    return result, seconds


def meets_targets_on_birds(name, evaluator, data):
    """The paper has no setting for Birds."""
    row = ROWS[name]
    learner = pm.make_learner(row.expression)
    result, seconds = print_row(name, partial(evaluator.cross_validate, learner, data, SPLITS))
    return result.mean["Average Precision"] >= row.least_on_birds and seconds <= row.most_seconds


def run(dataset, names):
    """Print one data set's table, and return the learners that missed their targets."""
    data, column, missed = pm.load(dataset), DATASETS.index(dataset), []
    tables.header(dataset, *MEASURES, "CPU s a split")
    evaluator = pm.Evaluator(seed=1, measures=MEASURES)
    for name in names:
        row = ROWS[name]
        if dataset == "birds-miml":
            if "paper" not in name and not meets_targets_on_birds(name, evaluator, data):
                missed.append(f"{name} on {dataset}")
            continue
        learner = pm.make_learner(row.expression.format(C=PAPER_C[column]))
        result, seconds = print_row(name, partial(evaluator.holdout, learner, data, 0.25, SPLITS))
        if not (
            result.mean["Average Precision"] >= row.least_precision[column]
            and result.mean["Hamming Loss"] <= row.most_hamming_loss[column]
            and seconds <= row.most_seconds
        ):
            missed.append(f"{name} on {dataset}")
    return missed


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--datasets", nargs="+", choices=DATASETS, default=DATASETS)
    parser.add_argument("--learners", nargs="+", choices=ROWS, default=list(ROWS), metavar="NAME")
    options = parser.parse_args()
    missed = [miss for dataset in options.datasets for miss in run(dataset, options.learners)]
    print(f"\nMissed: {'; '.join(missed)}" if missed else "\nEvery target was met.")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
