"""Studies of every learner on small data of each kind, whose keys and results a release pinned.

`python -m tests.experiment.pinned RELEASE` records them once, with that release's code.
"""

import gzip
import json
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

import pymulan as pm
from pymulan.experiment._jobs import missing_jobs, run_job
from pymulan.experiment._study_file import read_study
from tests import learners

FOLDER = Path(__file__).parent / "formats"
KINDS = {
    "plain": "rows",
    "always labelled": "rows",
    "tree": "rows",
    "weighted": "rows",
    "shares": "rows",
    "gaps": "rows",
    "bags": "bags",
    "always labelled bags": "bags",
    "bags with gaps": "bags",
    "values": "regression",
}
_VARIANTS = {
    "rows": [
        *(f"{name}(corrected=True)" for name in ("BPMLL", "HMC", "HOMER", "OneThreshold", "PPT")),
        *(f"{name}(corrected=True)" for name in ("Pairwise", "MultiLabelStacking", "SCut")),
        "MultiClassLearner(transformation='copy-weight', corrected=True)",
        "BinaryRelevance(NaiveBayes())",
        "BinaryRelevance(SMO())",
        "BinaryRelevance(GaussianNB())",
        "BinaryRelevance(FixedThresholdClassifier(GaussianNB(), threshold=0.1))",
        "BRkNN(extension='b')",
        "LabelPowerset(NaiveBayes(), confidence='sum', threshold=0.3)",
        "MetaLabeler(inputs='scores')",
        "RAkEL(LabelPowerset(J48()))",
        "RCut(measure='Hamming Loss', folds=3)",
        "SubsetLearner(subsets=[[0, 1], [2, 3, 4]])",
        "make_pipeline(BinaryRelevanceSelector(k=3), BinaryRelevance())",
        "make_pipeline(LabelPowersetSelector(k=3), BinaryRelevance())",
        "make_pipeline(MultiClassSelector(k=3, transformation='copy-weight'), BinaryRelevance())",
    ],
    "bags": ["MIMLSVM(preprocess=None)", "MIMLkNN(preprocess=None)", "RAkEL(MIMLSVMPlus(), k=2)"],
    "regression": [
        f"{name}(DecisionTreeRegressor(), train_on='{train_on}')"
        for name in ("RegressorChain", "EnsembleOfRegressorChains", "MultiTargetStacking")
        for train_on in ("in-sample", "out-of-fold")
    ],
}


def data_of(name):
    kind = KINDS[name]
    if kind == "regression":
        return pm.MultiLabelInstances.from_arrays(*learners.arrays(kind))
    sample = {"rows": "instruments" if name == "tree" else "outings", "bags": "landscapes"}[kind]
    data = pm.load(sample).take(slice(80))
    rows = np.arange(len(data))
    if kind == "bags":
        data = data.select_labels([0, 1, 2])
    if name.startswith("always labelled"):
        return data.take((data.Y == 1).any(axis=1))
    if name in ("weighted", "shares"):
        return replace(data, weights=(rows % 4) / (1 if name == "weighted" else 256))
    if name.endswith("gaps"):
        is_hidden = (rows[:, None] + np.arange(data.n_labels)) % 11 == 0
        return data.with_labels(np.where(is_hidden, -1, data.Y))
    return data


def folds_of(name, expressions, folder, settings=""):
    """For each learner its key on one holdout split, and a function that gives its measures."""
    data_of(name).save(folder / "data.arff")
    lines = ['datasets = ["data.arff"]', "holdout = 0.3", settings, "[learners]"]
    lines += [f'"{expression}" = "{expression}"' for expression in expressions]
    (folder / "study.toml").write_text("\n".join(lines))
    study = read_study(folder / "study.toml")
    jobs = {key: job for job in missing_jobs(study, {}) for key in job.methods}

    def measures_of(key):
        [cell] = [cell for cell in run_job(jobs[key], study.datasets[0]) if cell.key == key]
        return cell.measures

    return {text: key for text, [key] in study.plan.keys["data.arff"].items()}, measures_of


def pinned(release):
    """By data set and learner, the release's `key` and `measures`."""
    return json.loads(gzip.decompress((FOLDER / f"keys-{release}.json.gz").read_bytes()))


def _record(name):
    of_kind = [n for n in learners.NAMES if learners.kind_of(learners.make(n)) == KINDS[name]]
    expressions = [learners.expression(n) for n in of_kind] + _VARIANTS[KINDS[name]]
    with tempfile.TemporaryDirectory() as folder:
        keys, measures_of = folds_of(name, expressions, Path(folder))
    folds = {text: {"key": key, "measures": measures_of(key)} for text, key in keys.items()}
    return {text: fold for text, fold in folds.items() if fold["measures"]}


if __name__ == "__main__":
    content = json.dumps({name: _record(name) for name in KINDS}).encode()
    with (FOLDER / f"keys-{sys.argv[1]}.json.gz").open("xb") as file:
        file.write(gzip.compress(content, mtime=0))
