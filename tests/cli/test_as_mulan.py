"""`--as-mulan`, and the line that says when it would matter."""

import json

import pandas as pd
import pytest

import pymulan as pm

POWERSET = ["outings", "--given-split", "--learner", "LabelPowerset(NaiveBayes())"]


def notices(ended):
    assert ended.status == 0, ended.err
    return [line for line in ended.err.splitlines() if "--as-mulan" in line]


def measure(ended, name):
    return json.loads(ended.out)["measures"][name]


def test_evaluate(pymulan):
    mended = pymulan("evaluate", *POWERSET, "--format", "json")
    [notice] = notices(mended)
    assert "LabelPowerset (confidences, ties)" in notice
    assert measure(mended, "Ranking Loss") == pytest.approx(0.075694, abs=1e-6)
    as_mulan = pymulan("evaluate", *POWERSET, "--format", "json", "--as-mulan")
    assert (notices(as_mulan), measure(as_mulan, "Ranking Loss")) == ([], pytest.approx(0.39375))
    assert "Ranking Loss: 0.3937" in pymulan("evaluate", *POWERSET, "--format", "mulan").out


@pytest.mark.parametrize("learner", ["BinaryRelevance()", "MLkNN()", "RandomLabel(n_models=2)"])
def test_nothing_is_said_where_nothing_is_mended(pymulan, learner):
    assert notices(pymulan("evaluate", "outings", "--given-split", "--learner", learner)) == []


def test_train(pymulan):
    command = ["train", "outings", "--learner", "RAkEL(LabelPowerset())", "--out", "model"]
    assert len(notices(pymulan(*command))) == 1
    assert notices(pymulan(*command, "--as-mulan")) == []
    assert pm.load_model("model").learner.corrected is False


@pytest.mark.parametrize(("flags", "expected"), [([], 0), (["--as-mulan"], 1)])
def test_rows_with_a_missing_label(pymulan, tmp_path, flags, expected):
    """The learner predicts nothing, and every positive stands in a row with a missing label."""
    rows = [f"{n % 3},{'1,?' if n % 4 == 0 else '0,0'}" for n in range(80)]
    (tmp_path / "assays.csv").write_text("\n".join(["dose,liver,skin", *rows]))
    command = ["evaluate", "assays.csv", "--labels", 2, "--folds", 2, "--format", "json", *flags]
    ended = pymulan(*command, "--learner", "BinaryRelevance(DummyClassifier())")
    assert measure(ended, "Micro-averaged Recall") == expected
    assert len(notices(ended)) == 1 - expected


@pytest.fixture
def numbered(tmp_path):
    """The identifier gives the labels away."""
    table = pd.DataFrame({"id": range(60), "noise": [0.5, 1.5] * 30, "cat": [1] * 30 + [0] * 30})
    data = pm.MultiLabelInstances.from_frame(table.assign(dog=1 - table.cat), labels=2)
    for name in ("pets.arff", "pets.csv"):
        data.save(tmp_path / name)


@pytest.mark.usefixtures("numbered")
@pytest.mark.parametrize("protocol", [["--folds", 3], ["--test", "pets.arff"]])
def test_only_an_arff_identifier_stays_a_feature(pymulan, protocol):
    def leaks(name, *flags):
        ended = pymulan(
            "evaluate", name, "-l", "BinaryRelevance()", "--format", "json", *protocol, *flags
        )
        assert len(notices(ended)) == (name == "pets.arff" and not flags)
        return measure(ended, "Hamming Loss") < 0.1

    assert leaks("pets.arff", "--as-mulan")
    assert not leaks("pets.arff")
    assert not leaks("pets.csv", "--as-mulan")


@pytest.mark.usefixtures("numbered")
def test_describe_counts_the_identifier_as_mulan_does(pymulan):
    assert "Predictors: 2" in pymulan("describe", "pets.arff", "--format", "mulan").out
    assert json.loads(pymulan("describe", "pets.arff", "--format", "json").out)["features"] == 1


@pytest.mark.usefixtures("numbered")
def test_a_study(pymulan, tmp_path):
    study = 'datasets = ["pets.arff"]\nfolds = 2\n{}\nlearners.LP = "LabelPowerset()"'

    def hamming_loss(setting, *flags):
        (tmp_path / "study.toml").write_text(study.format(setting))
        ended = pymulan("study", "run", "study.toml", "--out", "out", *flags)
        assert len(notices(ended)) == (not setting and not flags)
        return pm.load_study("out").mean("Hamming Loss").iloc[0, 0], ended.out

    assert hamming_loss("")[0] > 0.3
    leaked, _ = hamming_loss("as_mulan = true")
    assert leaked < 0.1
    assert hamming_loss("", "--as-mulan") == (leaked, "0 folds computed, 2 reused\n")
