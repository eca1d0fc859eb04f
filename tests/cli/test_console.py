"""Control characters in users' names are shown as text, and never handed to the terminal."""

import sys
import warnings
from pathlib import Path

import pandas as pd
import pytest

import pymulan as pm

NAME = "\x1b[31mred\x07\x9b\u202e"
SPELLED = r"\x1b[31mred\x07\x9b\u202e"
LEARNER = "BinaryRelevance(DummyClassifier())"
DATA = ("log.csv", "--labels", 2)
EVALUATE = ("evaluate", *DATA, "-l", LEARNER, "--folds", 2)


@pytest.fixture(autouse=True)
def log(pymulan):
    columns = {"size": [0.5, 1.5, 2.5] * 4, NAME: [0, 1] * 6, "two\nlines": [1, 1, 0] * 4}
    pd.DataFrame(columns).to_csv("log.csv", index=False)


def assert_spelled_out(ended):
    text = ended.out + ended.err
    assert SPELLED in text
    assert not set(text) & set("\x1b\x07\x9b\u202e")


@pytest.mark.parametrize(
    "arguments",
    [
        ("describe", *DATA),
        (*EVALUATE, "--per-label"),
        (*EVALUATE, "--format", "mulan"),
        ("describe", f"{NAME}.csv"),
        ("study", "report", NAME),
    ],
    ids=range(5),
)
def test_results_and_errors(pymulan, arguments):
    assert_spelled_out(pymulan(*arguments))


def test_a_name_keeps_to_one_row_of_a_table(pymulan):
    assert r"two\nlines" in pymulan("describe", *DATA).out


@pytest.mark.filterwarnings("default")
def test_a_warning(pymulan, monkeypatch):
    monkeypatch.setattr("pymulan.data.diagnose", lambda *_: warnings.warn(NAME, stacklevel=1) or [])
    assert_spelled_out(pymulan("describe", "outings"))


@pytest.mark.parametrize(("kind", "wanted"), [(TypeError, ""), (ValueError, "1")])
def test_a_traceback(pymulan, monkeypatch, kind, wanted):
    def fail(*_):
        raise kind(NAME)

    monkeypatch.setenv("PYMULAN_TRACEBACK", wanted)
    monkeypatch.setattr(pm.BinaryRelevance, "_fit", fail)
    ended = pymulan(*EVALUATE)
    assert (ended.status, "Traceback" in ended.err) == (1, True)
    assert_spelled_out(ended)


def test_predictions_keep_their_names_except_on_a_terminal(pymulan, monkeypatch):
    pymulan("train", *DATA, "-l", LEARNER, "--out", "model")
    pymulan("predict", "model", "log.csv", "--out", "out.csv")
    piped = pymulan("predict", "model", "log.csv").out
    assert NAME in piped
    assert piped == Path("out.csv").read_text(encoding="utf-8")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert_spelled_out(pymulan("predict", "model", "log.csv"))
