"""Sets each mended learner beside its `as_mulan` twin on the public sets, in Markdown tables.

    python -m tests.benchmarks.mends [--parts plain weights gaps regression] [--each]

It needs $PYMULAN_DATA. A cell is Mulan's → the default, as the mean over the data sets; `--each`
adds a row for each set.
"""

import argparse
import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.model_selection import KFold

import pymulan as pm
from tests.benchmarks.tables import header, row

SETS = ("emotions", "scene", "yeast", "birds", "flags", "genbase", "medical", "enron")
REGRESSION_SETS = ("edm", "enb", "jura", "slump", "wq")
MEASURES = ["Hamming Loss", "Subset Accuracy", "Micro-averaged F-Measure", "Average Precision"]
MENDED = (
    *("LabelPowerset(J48())", "LabelPowerset(NaiveBayes())", "LabelPowerset(SMO())"),
    *("RAkEL(LabelPowerset(J48()))", "PrunedSets()", "PPT()", "EnsembleOfPrunedSets()"),
    *("Pairwise()", "CalibratedLabelRanking()", "MultiClassLearner(transformation='select-max')"),
    *("MultiLabelStacking()", "MultiLabelStacking(NaiveBayes(), include_features=False)"),
    *("AdaBoostMH()", "HOMER()", "HOMER(multiply=False)", "ClusteringBased()"),
    "EnsembleOfSubsetLearners(dependence='chi-squared')",
    *("BRkNN(extension='a')", "BRkNN(extension='b')", "BPMLL(hidden_layers=[20])"),
    *("OneThreshold()", "OneThreshold(MLkNN())", "SCut()", "SCut(MLkNN())"),
    *("RCut(measure='Hamming Loss', folds=3)", "MetaLabeler(inputs='scores')"),
    *("ThresholdPrediction()", "ThresholdPrediction(MLkNN())", "MLPTO()"),
    *("MLPTO(RAkEL(LabelPowerset(J48())))", "ExampleBasedFMeasureOptimizer()"),
)
WEIGHING = ("MLkNN()", "DMLkNN()", "IBLR_ML()", "BRkNN()", "BPMLL(hidden_layers=[20])", "PPT()")
WEIGHING += ("MMPLearner()", "MultiClassLearner(transformation='copy-weight')")
WHOLE_ROWS = ("MultiLabelRandomForest(20)", "LabelPowerset(J48())", "PrunedSets()", "MLkNN()")
WHOLE_ROWS += ("BRkNN()", "IBLR_ML()", "RandomLabel(J48(), n_models=5)", "MMPLearner()")
STAGED = ("RegressorChain", "EnsembleOfRegressorChains", "MultiTargetStacking")


def given_splits(names=SETS):
    return {name: (pm.load(name, split="train"), pm.load(name, split="test")) for name in names}


def measured(learner, train, test):
    found = pm.Evaluator().train_test(learner, train, test).measures
    return {name: found.get(name, np.nan) for name in MEASURES}


def against_twin(learner, train, test):
    return measured(pm.as_mulan(learner), train, test), measured(learner, train, test)


def print_table(title, expressions, compare, cases, each):
    """`compare(learner, *case)` gives the measures before and after."""
    print(f"## {title}")
    for place, expression in enumerate(expressions):
        pairs = [compare(pm.make_learner(expression), *case) for case in cases.values()]
        before, after = (pd.DataFrame(side, list(cases)) for side in zip(*pairs, strict=True))
        if place == 0:
            header("Learner", *before.columns)
        row(f"`{expression}`", *map(_cell, before.mean(), after.mean()))
        for name in cases if each else ():
            row(f"on {name}", *map(_cell, before.loc[name], after.loc[name]))
    print()


def _cell(before, after):
    return "" if np.isnan(after) else f"{before:.3f} → {after:.3f}"


def plain(each):
    print_table("Given splits", MENDED, against_twin, given_splits(), each)
    print_table("A label tree", ["HMC()"], against_twin, given_splits(["instruments"]), False)


def weights(each):
    def with_noise(train):
        """A third of the rows get another row's labels, and a weight of 0 or 0.1."""
        random = np.random.default_rng(0)
        is_noise = random.random(len(train)) < 1 / 3
        Y = np.where(is_noise[:, None], random.permutation(train.Y), train.Y)
        return replace(
            train.with_labels(Y), weights=np.where(is_noise, random.choice([0, 0.1], len(Y)), 1)
        )

    cases = {name: (with_noise(train), test) for name, (train, test) in given_splits().items()}
    print_table("Mislabelled rows of little weight", WEIGHING, against_twin, cases, each)


def gaps(each):
    def with_gaps(train):
        """About half of the rows lose a label."""
        is_hidden = np.random.default_rng(0).random(train.Y.shape) < 0.7 / train.n_labels
        return train.with_labels(np.where(is_hidden, -1, train.Y))

    def against_whole_rows(learner, train, test):
        return measured(learner, train.fully_labelled(), test), measured(learner, train, test)

    cases = {name: (with_gaps(train), test) for name, (train, test) in given_splits().items()}
    title = "Missing labels: whole rows only → known cells"
    print_table(title, WHOLE_ROWS, against_whole_rows, cases, each)


def regression(each):
    def cross_validated(learner, data, outer_folds):
        """Training rows keep the file's order, as they do with a given split."""
        splits = [(np.sort(train), test) for train, test in outer_folds.split(data.X)]
        evaluator = pm.Evaluator(measures=["Macro RelRMSE"])
        twins = pm.as_mulan(learner), learner
        return tuple(evaluator.run_splits(twin, data, splits).mean for twin in twins)

    folds = KFold(10, shuffle=True, random_state=1)
    cases = {name: (pm.load(name), folds) for name in REGRESSION_SETS}
    base = "DecisionTreeRegressor(min_samples_leaf=5)"
    expressions = [f"{name}({base}, train_on='out-of-fold')" for name in STAGED]
    print_table("Regression, ten folds", expressions, cross_validated, cases, each)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (plain, weights, gaps, regression)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--each", action="store_true", help="a row for each data set too")
    chosen = parser.parse_args()
    warnings.simplefilter("ignore")
    for name in chosen.parts:
        parts[name](chosen.each)
