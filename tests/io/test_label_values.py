"""The two values of a label, and a third that marks it as uncertain."""

import pandas as pd
import pytest

import pymulan as pm
from tests.io.files import write

PAIRS = [
    ("-1", "1"),
    ("-1.0", "+1"),
    ("absent", "present"),
    ("Negative", "Positive"),
    ("no-rust", "rust"),
    ("nonspam", "spam"),
]
SCANS = "age,fluid,crack\n-1,1.0,\n42,-1.0,1.0\n53,0.0,0.0\n64,,0.0\n25,-1.0,{last}\n"


def rows(off, on):
    return f"3,{on},{off}\n5,{off},{on}\n8,{on},?\n"


@pytest.mark.parametrize(("off", "on"), PAIRS)
def test_the_text_decides_and_not_the_order(tmp_path, off, on):
    header = f"@relation r\n@attribute a real\n@attribute p {{{off},{on}}}\n"
    arff = f"{header}@attribute q {{{on},{off}}}\n@data\n{rows(off, on)}"
    for name, text in {"x.arff": arff, "x.csv": f"a,p,q\n{rows(off, on)}"}.items():
        assert pm.load(write(tmp_path, name, text), labels=2).Y.tolist() == [
            [1, 0],
            [0, 1],
            [1, -1],
        ]


@pytest.mark.parametrize(("off", "on"), PAIRS[2:])
def test_a_frame_takes_the_same_words(off, on):
    frame = pd.DataFrame({"a": [3, 5, 8], "p": [on, off, None], "q": ["yes", "no", "no"]})
    assert pm.MultiLabelInstances.from_frame(frame, labels=2).Y.tolist() == [
        [1, 1],
        [0, 0],
        [-1, 0],
    ]


def test_a_blank_that_is_absent_counts_as_a_third_value(tmp_path):
    with pytest.raises(pm.DataError, match="missing=-1"):
        pm.load(write(tmp_path, "x.csv", "a,p\n1,1\n2,\n3,-1\n"), labels=1, blank_labels="absent")


def test_numeric_targets_of_minus_one_and_one_are_labels_unless_asked(tmp_path):
    header = "@relation r\n" + "".join(f"@attribute {name} real\n" for name in "apq")
    path = write(tmp_path, "x.arff", f"{header}@data\n{rows(-1, 1)}")
    assert pm.load(path, labels=2).Y.tolist() == [[1, 0], [0, 1], [1, -1]]
    assert pm.load(path, labels=2, task="regression").Y[:2].tolist() == [[1, -1], [-1, 1]]


def test_a_label_may_be_denied_in_every_row(tmp_path):
    path = write(tmp_path, "x.csv", "a,rust\n1,no rust\n2,no rust\n")
    assert pm.load(path, labels=1).Y.tolist() == [[0], [0]]


@pytest.mark.parametrize(("one", "other"), [("male", "female"), ("north", "south")])
def test_two_words_that_do_not_tell_are_refused(tmp_path, one, other):
    with pytest.raises(pm.DataError, match="is a label but holds"):
        pm.load(write(tmp_path, "x.csv", f"a,p,q\n{rows(one, other)}"), labels=2)


@pytest.mark.parametrize(("last", "read_as"), [("-1.0", -1), ("1.0", 1)])
def test_three_values_are_asked_about(tmp_path, last, read_as):
    path = write(tmp_path, "x.csv", SCANS.format(last=last))
    with pytest.raises(pm.DataError, match=r"line 3: label 'fluid' is -1.*missing=-1"):
        pm.load(path, labels=2, blank_labels="absent")
    data = pm.load(path, labels=2, blank_labels="absent", missing="-1")
    assert data.Y.tolist() == [[1, 0], [-1, 1], [0, 0], [0, 0], [-1, read_as]]
    assert pm.load(path, labels=2, task="regression").Y[1].tolist() == [-1, 1]
