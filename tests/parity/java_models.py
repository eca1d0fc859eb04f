"""Models for Java Mulan to train and save, on generated files of every awkward kind.

`python -m tests.parity.java_models MULAN_JAR` records `READ` and `REFUSED` in `FOLDER`.
"""

import gzip
import json
import sys
import tempfile
from pathlib import Path

import numpy as np

import pymulan as pm

FOLDER = Path(__file__).parents[2] / "resources" / "mulan-models"
_BASES = {"J48": "trees", "NaiveBayes": "bayes", "SMO": "functions", "REPTree": "trees"}


def java(name):
    import jpype

    return jpype.JClass(name)


def base(text):
    """Weka's classifier for a command line such as "J48 -U"."""
    name, _, options = text.replace("K=", "weka.classifiers.functions.supportVector.").partition(
        " "
    )
    words = java("weka.core.Utils").splitOptions(options)
    classname = f"weka.classifiers.{_BASES[name]}.{name}"
    return java("weka.classifiers.AbstractClassifier").forName(classname, words)


def br(text):
    return java("mulan.classifier.transformation.BinaryRelevance")(base(text))


def chain(text, *order):
    return java("mulan.classifier.transformation.ClassifierChain")(base(text), *order)


def lp(text, method=1, threshold=None, seed=1):
    learner = java("mulan.classifier.transformation.LabelPowerset")(base(text))
    learner.setConfidenceCalculationMethod(method)
    learner.setSeed(seed)
    if threshold is not None:
        learner.setMakePredictionsBasedOnConfidences(True)
        learner.setThreshold(threshold)
    return learner


def rakel(member, *options, seed=0):
    learner = java("mulan.classifier.meta.RAkEL")(member, *options)
    learner.setSeed(seed)
    return learner


def mlknn(k=10, smoothing=1.0, distance=None, options=()):
    learner = java("mulan.classifier.lazy.MLkNN")(k, smoothing)
    if distance:
        function = java(f"weka.core.{distance}")()
        function.setOptions(list(options))
        learner.setDfunc(function)
    return learner


def arff_files(kinds, seed=0, n_rows=60):
    """The texts of a training and a test file, and the labels' names. `kinds` are words."""
    kinds, random, n_all = kinds.split(), np.random.default_rng(seed), n_rows + 30
    numbers = (random.normal(size=(n_all, 3)) * [1, 10, 100] + [0, 50, 0]).round(2)
    numbers[random.random(n_all) < 0.5, 2] = 0
    colours, flags = random.integers(0, 4, n_all), random.integers(0, 2, n_all)
    inputs = np.column_stack([(numbers - numbers.mean(0)) / numbers.std(0), colours == 1, flags])
    Y = inputs @ random.normal(size=(5, 4)) + random.normal(size=(n_all, 4)) / 2 > 0.3
    if "constant" in kinds:
        Y[:, 0], Y[:, 2], numbers[:n_rows, 1] = False, True, 7
    if "one_labelset" in kinds:
        Y[:] = [True, False, True, False]
    if "many_labels" in kinds:
        Y = np.tile(Y[:, :2], 105)
    words = ["red", "'dark green'", "한글", "😀", "unseen"]
    if "deep" in kinds:
        # Each binary test can set only one value apart.
        words, colours = [f"c{code}" for code in range(400)], np.arange(n_all) * 7 % 400
        numbers[:], flags[:], Y = 0, 0, colours[:, None] % 2 == [0, 1]

    features = [(f"x{j}", "numeric", numbers[:, j].astype(str).tolist()) for j in range(3)]
    features.insert(1, ("colour", f"{{{','.join(words)}}}", [words[code] for code in colours]))
    features.append(("flag", "{0,1}", flags.astype(str).tolist()))
    if "dates" in kinds:
        days = np.datetime64("2020-06-01T12:00:00") + (numbers[:, 0] * 1e5).astype(int)
        features[0] = ("when", "date", days.astype(str).tolist())
        features[2] = ("day", "date yyyy-MM-dd", [str(day)[:10] for day in days[::-1]])
    if "identifier" in kinds:
        features.insert(0, ("id", "numeric", [str(row) for row in range(n_all)]))
    if "strings" in kinds:
        features.append(("note", "string", [f"n{row}" for row in range(n_all)]))
    if "column_weight" in kinds:
        features[1] = (features[1][0], features[1][1] + " {2}", features[1][2])
    declarations = ["{1,0}" if "reversed" in kinds else "{0,1}", "{0,1}"]
    labels = [
        (f"label{j}", declarations[j % 2], cells.astype(int).astype(str).tolist())
        for j, cells in enumerate(Y.T)
    ]
    for kind, columns in (("missing", features), ("missing_labels", labels)):
        for _, _, cells in columns if kind in kinds else ():
            for row in np.flatnonzero(random.random(n_all) < 0.12):
                cells[row] = "?"

    columns = labels + features if "first" in kinds else features + labels
    if "scattered" in kinds:
        columns = [columns[place] for place in random.permutation(len(columns))]
    rows = list(zip(*(cells for _, _, cells in columns), strict=True))
    if "sparse" in kinds:
        zeros = [kind[1:].split(",")[0] if kind[0] == "{" else "0.0" for _, kind, _ in columns]
        rows = [[f"{j} {cell}" for j, cell in enumerate(row) if cell != zeros[j]] for row in rows]
    lines = [("{%s}" if "sparse" in kinds else "%s") % ",".join(row) for row in rows]
    if "weights" in kinds:
        weights = random.choice([0, 0.3, 1, 2.5], n_rows)
        lines[:n_rows] = [
            f"{line},{{{weight}}}" for line, weight in zip(lines, weights, strict=False)
        ]
    header = ["@relation r", *(f"@attribute {name} {kind}" for name, kind, _ in columns), "@data"]
    train, test = ("\n".join([*header, *part, ""]) for part in (lines[:n_rows], lines[n_rows:]))
    return train, test, [name for name, _, _ in labels]


def instances(text):
    return java("weka.core.Instances")(java("java.io.StringReader")(text))


def train_and_save(learner, train, labels, path):
    meta = java("mulan.data.LabelsMetaDataImpl")()
    for name in labels:
        meta.addRootNode(java("mulan.data.LabelNodeImpl")(name))
    learner.build(java("mulan.data.MultiLabelInstances")(instances(train), meta))
    java("weka.core.SerializationHelper").write(str(path), learner)


def answers(learner, test):
    """Java's predictions, as resources/reference records them."""
    outputs = [learner.makePrediction(row) for row in instances(test)]
    return {
        "bipartition": ["".join(str(int(bit)) for bit in out.getBipartition()) for out in outputs],
        "confidences": [list(map(float, out.getConfidences())) for out in outputs],
    }


# For each file: Java's learner, the kinds of its data, and our learner (under `as_mulan`).
READ = {
    "br-j48-unpruned": (
        lambda: br("J48 -U -A -M 1 -O -J"),
        "first reversed missing weights",
        "BinaryRelevance(J48('-U -A -M 1 -O -J'))",
    ),
    "br-j48-dates": (
        lambda: br("J48 -C 0.4 -S"),
        "dates identifier missing_labels",
        "BinaryRelevance(J48('-C 0.4 -S'))",
    ),
    "br-j48-deep": (
        lambda: br("J48 -B -U -O -M 1"),
        "deep",
        "BinaryRelevance(J48('-B -U -O -M 1'))",
    ),
    "br-smo-rbf": (
        lambda: br('SMO -N 2 -C 3 -W 5 -K "K=RBFKernel -G 0.5"'),
        "constant sparse",
        "BinaryRelevance(SMO(C=3.0, scaling='none', kernel='rbf', gamma=0.5, random_state=5))",
    ),
    "cc-j48-binary": (
        lambda: chain("J48 -B -M 1", [2, 0, 3, 1]),
        "scattered reversed missing",
        "ClassifierChain(J48('-B -M 1'), order=[2, 0, 3, 1])",
    ),
    "cc-smo-calibrated": (
        lambda: chain("SMO -M -N 1", [3, 2, 1, 0]),
        "scattered reversed missing constant",
        "ClassifierChain(SMO('-M -N 1'), order=[3, 2, 1, 0])",
    ),
    "cc-naivebayes-sparse": (
        lambda: chain("NaiveBayes"),
        "first reversed sparse missing",
        "ClassifierChain(NaiveBayes())",
    ),
    "cc-naivebayes-intervals": (
        lambda: chain("NaiveBayes -D"),
        "first missing",
        "ClassifierChain(NaiveBayes('-D'))",
    ),
    "lp-naivebayes-densities": (
        lambda: lp("NaiveBayes -K"),
        "missing weights",
        "LabelPowerset(NaiveBayes('-K'), 'winner')",
    ),
    "lp-smo-quadratic": (
        lambda: lp('SMO -M -K "K=PolyKernel -E 2 -L"', method=2, threshold=0.3),
        "missing",
        "LabelPowerset(SMO(calibrate=True, exponent=2.0, lower_order=True), 'sum', threshold=0.3)",
    ),
    "lp-smo-weights": (
        lambda: lp("SMO", seed=-7),
        "weights sparse scattered",
        "LabelPowerset(SMO(), 'winner', random_state=-7)",
    ),
    "lp-j48-many-labels": (lambda: lp("J48"), "many_labels", "LabelPowerset(J48(), 'winner')"),
    "lp-one-labelset": (lambda: lp("SMO"), "one_labelset", "LabelPowerset(SMO(), 'winner')"),
    "rakel-br": (
        lambda: rakel(br("NaiveBayes"), 3, 2, 0.6, seed=4),
        "scattered reversed",
        "RAkEL(BinaryRelevance(NaiveBayes()), 3, k=2, threshold=0.6, random_state=4)",
    ),
    "mlknn-sparse": (
        lambda: mlknn(3, 0.5),
        "scattered reversed sparse missing weights",
        "MLkNN(k=3, smoothing=0.5)",
    ),
    "mlknn-dates": (mlknn, "dates identifier missing_labels", "MLkNN()"),
}
# For each file: Java's learner, the kinds of its data, and what the refusal names.
REFUSED = {
    "brknn": (lambda: java("mulan.classifier.lazy.BRkNN")(), "", "mulan.classifier.lazy.BRkNN"),
    "rakel-reptree": (lambda: rakel(lp("REPTree"), 1, 2), "", "weka.classifiers.trees.REPTree"),
    "smo-puk": (lambda: br('SMO -K "K=Puk"'), "constant", "supportVector.Puk"),
    "smo-folds": (lambda: br("SMO -M -V 2"), "", "option -V"),
    "column-weight": (lambda: br("NaiveBayes"), "column_weight", "weight for column 'colour'"),
    "mlknn-manhattan": (lambda: mlknn(distance="ManhattanDistance"), "", "ManhattanDistance"),
    "mlknn-unscaled": (
        lambda: mlknn(distance="EuclideanDistance", options=["-D"]),
        "",
        "does not normalise",
    ),
    "mlknn-strings": (mlknn, "strings", "column 'note'"),
    "local-dates": (lambda: br("J48"), "dates local", "time zone Europe/Athens"),
}


def record():
    runs = {}
    for name, (make, kinds, _) in (READ | REFUSED).items():
        zones = java("java.util.TimeZone")
        zones.setDefault(zones.getTimeZone("Europe/Athens" if "local" in kinds else "UTC"))
        train, test, labels = arff_files(kinds, n_rows=1600 if "deep" in kinds else 60)
        learner, path = make(), Path(tempfile.mkdtemp(), "model")
        train_and_save(learner, train, labels, path)
        (FOLDER / f"{name}.model.gz").write_bytes(gzip.compress(path.read_bytes(), mtime=0))
        if name in READ:
            runs[name] = {"train": train, "test": test, "labels": labels, **answers(learner, test)}
    (FOLDER / "runs.json.gz").write_bytes(gzip.compress(json.dumps(runs).encode(), mtime=0))


if __name__ == "__main__":
    pm.start_jvm(class_path=sys.argv[1:])
    record()
