import json
import os
import subprocess
import sys

import pytest

import pymulan as pm
from pymulan.cli import main

LEARNER = "BinaryRelevance(J48())"


@pytest.fixture
def parity(capsys):
    def run(data, learner, *options):
        with pytest.raises(SystemExit) as ended:
            main(["parity", data, "--learner", learner, *map(str, options)])
        return ended.value.code, *capsys.readouterr()

    return run


@pytest.mark.java
@pytest.mark.public_data
@pytest.mark.parametrize("base", ["J48", "NaiveBayes", "SMO"])
def test_random_label_on_emotions_has_no_differing_prediction(parity, base):
    learner = f"RandomLabel({base}(), threshold=0.2)"
    status, out, _ = parity("emotions", learner, "--given-split", "--format", "json")
    report = json.loads(out)
    assert (status, report["differing_predictions"], report["predictions"]) == (0, 0, 202 * 6)
    assert report["largest_confidence_gap"] <= 1e-8
    assert (
        report["measures"]["Hamming Loss"]["pymulan"] == report["measures"]["Hamming Loss"]["java"]
    )


@pytest.mark.java
def test_exit_status_is_1_when_the_sides_really_differ(parity, monkeypatch):
    status, out, _ = parity("topics", LEARNER, "--folds", 2)
    assert (status, "differs" in out, "differing predictions: 0 of" in out) == (0, False, True)
    monkeypatch.setattr(pm.J48, "to_options", lambda self: ["-M", "30"])
    status, out, _ = parity("topics", LEARNER, "--folds", 2)
    assert status == 1
    assert "predictions that differ" in out
    status, out, _ = parity("topics", LEARNER, "--folds", 2, "--format", "json")
    report = json.loads(out)
    assert status == 1
    assert report["differing_predictions"] == len(report["differences"]) > 0


def test_mulans_output_is_compared(parity, tmp_path):
    result = pm.Evaluator().cross_validate(pm.make_learner(LEARNER), pm.load("outings"), folds=3)
    (tmp_path / "run.log").write_text(str(result), encoding="cp1252")
    options = "--folds", 3, "--mulan-output", tmp_path / "run.log"
    status, out, _ = parity("outings", LEARNER, *options)
    assert (status, out.splitlines()[-1]) == (0, "the two sides agree")
    status, out, _ = parity("outings", "BinaryRelevance(SMO())", *options, "--format", "json")
    assert status == 1
    assert "Hamming Loss" in json.loads(out)["differing_measures"]
    assert json.loads(out)["unexplained_measures"] == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["MLkNN()"], "--mulan-output"),
        ([LEARNER, "--folds", 3, "--given-split"], "cannot be combined"),
        ([LEARNER, "--folds", 0], "folds must be"),
        ([LEARNER, "--tolerance", -1], "tolerance must be"),
        ([LEARNER, "--mulan-output", "absent.log"], "absent.log"),
        (["J48()"], "BinaryRelevance"),
    ],
)
def test_a_mistake_is_one_line_and_status_2(parity, arguments, message):
    status, out, err = parity("outings", *arguments)
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert message in err


@pytest.mark.parametrize(
    ("learner", "message"),
    [("RandomLabel()", "Mulan has no RandomLabel"), (LEARNER, "notes.jar is not Mulan's jar")],
)
def test_what_mulan_cannot_run_is_one_line_and_status_2(parity, tmp_path, learner, message):
    (tmp_path / "notes.jar").write_text("notes")
    status, out, err = parity("outings", learner, "--mulan", tmp_path / "notes.jar")
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert message in err


@pytest.mark.java
@pytest.mark.mulan
def test_mulans_chatter_stays_out_of_the_json_which_has_the_usual_keys(parity):
    learner = "SubsetLearner(estimator=NaiveBayes(), dependence='chi-squared', folds=2)"
    options = "--folds", "2", "--format", "json"
    command = [sys.executable, "-m", "pymulan", "parity", "outings", "--learner", learner, *options]
    done = subprocess.run(
        [*command, "--mulan", os.environ["MULAN_JAR"]],
        env=os.environ | {"PYMULAN_JAVA_CLASSPATH": ""},
        capture_output=True,
        text=True,
    )
    report = json.loads(done.stdout)
    assert (done.returncode, report["agrees"], report["predictions"]) == (0, True, 360 * 5)
    assert "model" not in done.stderr
    assert list(report) == list(json.loads(parity("outings", LEARNER, *options)[1]))
