"""Where answers on emotions differ from those of scikit-multilearn-ng, which must be installed."""

import numpy as np
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import MinMaxScaler
from skmultilearn import adapt, problem_transform

import pymulan as pm
from tests.benchmarks.tables import header, row

TRANSFORMATIONS = "BinaryRelevance", "ClassifierChain", "LabelPowerset"
# Its probabilistic chain asks a link once for each row and labelset.
ROWS_FOR_ENUMERATION = 10


def compare(name, theirs, ours, X, Y, new):
    decisions = theirs.fit(X, Y).predict(new).toarray()
    row(name, len(new), f"{(decisions != ours.fit(X, Y).predict(new)).mean():.1%}")


def main():
    train, test = pm.load("emotions", split="train"), pm.load("emotions", split="test")
    X, Y, new = np.array(train.X), np.array(train.Y), np.array(test.X)
    header("Learner", "Rows", "Decisions that differ")
    for name in (*TRANSFORMATIONS, "ProbabilisticClassifierChain"):
        pair = (getattr(library, name)(GaussianNB()) for library in (problem_transform, pm))
        compare(name, *pair, X, Y, new if name in TRANSFORMATIONS else new[:ROWS_FOR_ENUMERATION])
    scale = MinMaxScaler().fit(X).transform
    for name, theirs, ours in [
        ("MLkNN", adapt.MLkNN(), pm.MLkNN()),
        ("MLkNN, first neighbour ignored", adapt.MLkNN(ignore_first_neighbours=1), pm.MLkNN()),
        ("BRkNNaClassifier", adapt.BRkNNaClassifier(), pm.BRkNN(extension="a")),
    ]:
        compare(name, theirs, ours, X, Y, new)
        compare(f"{name}, scaled", theirs, ours, scale(X), Y, scale(new))


if __name__ == "__main__":
    main()
