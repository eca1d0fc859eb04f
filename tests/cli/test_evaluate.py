import io
import json
import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import pymulan as pm
from pymulan.catalogue import expression_of
from tests import learners, reference

BAYES = ("--learner", "BinaryRelevance(NaiveBayes())")


def as_json(pymulan, *arguments):
    ended = pymulan("evaluate", *arguments, "--format", "json")
    assert ended.status == 0, ended.err
    return json.loads(ended.out)


@pytest.mark.public_data
def test_the_figures_that_java_gives_for_emotions(pymulan):
    ended = pymulan("evaluate", "emotions", "--learner", "BinaryRelevance(J48())")
    rows = [line.split() for line in ended.out.splitlines()]
    assert ["Hamming", "Loss", "0.2474"] in [row[:3] for row in rows]
    assert ["Average", "Precision", "0.7014"] in [row[:3] for row in rows]


def test_json_and_csv_hold_the_same_folds(pymulan):
    result = as_json(pymulan, "outings", *BAYES)
    java = reference.recorded_run("outings", "cv", BAYES[1])
    assert not reference.differing_measures(result["per_fold"][3], java["per_fold"][3])
    text = pymulan("evaluate", "outings", *BAYES, "--format", "csv", "--jobs", 2).out
    table = pd.read_csv(
        io.StringIO(text), index_col="measure", converters={"mean": float, "std": float}
    )
    assert table.loc["Coverage", "mean"] == result["measures"]["Coverage"]
    assert table.loc["Coverage", "std"] == result["std"]["Coverage"]


def test_mulans_layout_for_a_given_split_and_for_a_test_file(pymulan):
    expected = reference.recorded("topics", "extras")["printed"]["holdout.txt"]
    assert (
        pymulan("evaluate", "topics", *BAYES, "--given-split", "--format", "mulan").out == expected
    )
    for part in ("train", "test"):
        pm.load("topics", split=part).save(f"{part}.arff")
    arguments = ("train.arff", "--test", "test.arff", *BAYES, "--format", "mulan")
    assert pymulan("evaluate", *arguments).out == expected


def test_holdout_stratification_seeds_and_measures(pymulan):
    common = ("outings", *BAYES, "--measure", "precision@1")
    assert len(as_json(pymulan, *common, "--holdout", 0.25, "--repeats", 3)["per_fold"]) == 3
    repeated = as_json(pymulan, *common, "--folds", 2, "--repeats", 5)
    assert len(repeated["per_fold"]) == 10
    assert repeated["protocol"] == "5 × 2-fold cross-validation, seed 1"
    variants = [(), ("--seed", 2), ("--stratify", "iterative"), ("--stratify", "powerset")]
    results = [as_json(pymulan, *common, "--folds", 4, *variant) for variant in variants]
    assert list(results[0]["measures"]) == ["Precision@1"]
    assert len({str(result["per_fold"]) for result in results}) == len(variants)


def test_nan_is_null_with_a_note_and_names_stay_text(pymulan):
    data = pm.load("outings")
    labels = (replace(data.labels[0], name="[bold]:smile:"), *data.labels[1:])
    Y = data.Y * np.int8([0, 1, 1, 1, 1])
    replace(data, targets=type(data.targets)(Y, labels), column_order=()).save("rare.arff")
    assert as_json(pymulan, "rare.arff", *BAYES)["measures"]["Macro-averaged AUC"] is None
    ended = pymulan("evaluate", "rare.arff", *BAYES, "--per-label")
    assert "note: Macro-averaged AUC: NaN in 10 of 10 folds" in ended.err
    assert "\n[bold]:smile:" in ended.out


def test_overlap_and_an_empty_threshold_are_warned_of_once(pymulan):
    pm.load("topics").save("topics.arff")
    assert "warning:" in pymulan("evaluate", "topics.arff", "--test", "topics.arff", *BAYES).err
    ended = pymulan("evaluate", "topics", "-l", "RandomLabel(SMO(), threshold=0.9)", "--folds", 3)
    assert ended.err.count("warning: threshold=0.9 predicts no label") == 1


@pytest.mark.public_data
def test_an_identifier_column_is_warned_of(pymulan):
    assert "protein" in pymulan("evaluate", "genbase", *BAYES, "--given-split").err


@pytest.mark.parametrize("name", learners.NAMES)
def test_every_learner_runs(pymulan, name):
    learner = learners.make(name)
    learners.data_for(learner).save("data.arff")
    result = as_json(
        pymulan, "data.arff", "--labels", 4, "-l", expression_of(learner), "--holdout", 0.25
    )
    assert any(value is not None for value in result["measures"].values())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("emotion", *BAYES), "did you mean 'emotions'"),
        (("absent.arff", *BAYES), "absent.arff: no such file"),
        (("outings", "-l", "RandomLable(J48())"), "did you mean 'RandomLabel'"),
        (("outings", "-l", "J48()"), "BinaryRelevance(J48())"),
        (("outings", "-l", "MIMLkNN()"), "takes bags"),
        (("landscapes", *BAYES), "BagSummary"),
        (("outings", "-l", "RegressorChain()"), "is for regression"),
        (("outings", *BAYES, "--folds", 1), "2 to 360 folds"),
        (("outings", *BAYES, "--folds", 3, "--given-split"), "cannot be combined"),
        (("outings", *BAYES, "--given-split", "--repeats", 3), "goes with --folds or --holdout"),
        (("outings", *BAYES, "--holdout", 25), "between 0 and 1"),
        (("outings", *BAYES, "--jobs", 0), "n_jobs must be"),
        (("outings", *BAYES, "--read", "tags"), "KEY=VALUE"),
        (("outings", "-l", "BinaryRelevance(SVC(C=-1))"), "'C' parameter of SVC"),
    ],
)
def test_a_mistake_is_one_message_and_status_2(pymulan, arguments, message):
    ended = pymulan("evaluate", *arguments)
    assert (ended.status, ended.out) == (2, "")
    assert message in ended.err.splitlines()[-1]


def test_list(pymulan):
    listing = pymulan("list").out
    assert all(
        name in listing for name in ("RandomLabel", "J48", "Hamming Loss", "nDCG@k", "yeast")
    )
    assert "RandomLabel" not in pymulan("list", "measures").out


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "pymulan", "--help"]
    ended = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in ended.stderr.splitlines()}
    assert "evaluate" in ended.stdout
    assert "typer" in imported
    assert not imported & {"numpy", "sklearn", "numba", "pandas", "jpype", "pymulan_interop"}


def test_a_first_run_compiles_what_it_uses_and_says_so_and_a_second_does_not(tmp_path):
    command = [
        sys.executable,
        "-m",
        "pymulan",
        "evaluate",
        "outings",
        "-l",
        "BinaryRelevance(GaussianNB())",
    ]
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path)}
    first, second = (
        subprocess.run(command, capture_output=True, text=True, check=True, env=environment)
        for _ in "12"
    )
    assert (first.stderr.count("compiling"), second.stderr.count("compiling")) == (1, 0)
    assert {path.name.split(".")[2] for path in tmp_path.rglob("*.nbc")} == {"_java_random"}
