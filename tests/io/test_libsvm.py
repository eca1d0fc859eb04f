from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import dump_svmlight_file, load_svmlight_file

import pymulan as pm
from pymulan.io import _libsvm_rows as rows
from tests.io.files import assert_same_cells, write


def test_rows_with_comments_and_without_labels(tmp_path):
    data = pm.load(write(tmp_path, "x.txt", "# note\n1,3 3:2 1:.5 # why\n 2:-1e1\n2\n"))
    assert data.features.is_sparse
    assert data.feature_names == ["feature1", "feature2", "feature3"]
    assert data.features.dense().tolist() == [[0.5, 0, 2], [0, -10, 0], [0, 0, 0]]
    assert data.Y.tolist() == [[1, 0, 1], [0, 0, 0], [0, 1, 0]]


def test_a_first_line_of_sizes(tmp_path):
    data = pm.load(write(tmp_path, "x.svm", "1 4 3\n1 2:1\n"))
    assert (data.features.dense().tolist(), data.Y.tolist()) == ([[0, 0, 1, 0]], [[0, 1, 0]])


def test_scikit_learn_reads_ours_and_we_read_its(tmp_path):
    data = pm.load("topics")
    data.save(tmp_path / "ours.svm")
    X, label_lists = load_svmlight_file(tmp_path / "ours.svm", multilabel=True)
    np.testing.assert_array_equal(X.toarray(), data.features.dense())
    assert label_lists == [tuple(np.flatnonzero(row)) for row in data.Y]
    dump_svmlight_file(X, data.Y.copy(), str(tmp_path / "theirs.svm"), multilabel=True)
    for name in ("ours.svm", "theirs.svm"):
        assert_same_cells(pm.load(tmp_path / name), data)


def test_codes_and_missing_values_come_back_with_the_schema(tmp_path):
    data = pm.load("outings")
    data.save(tmp_path / "x.svm", lossy=True)
    assert_same_cells(pm.load(tmp_path / "x.svm", like=data), data)


def test_a_test_file_is_never_shifted(tmp_path):
    train = pm.load(write(tmp_path, "train.svm", "0,2 0:1 2:1\n"))
    test = pm.load(write(tmp_path, "test.svm", "1 1:5 9:1\n"), like=train)
    assert (test.features.dense().tolist(), test.Y.tolist()) == ([[0, 5, 0]], [[0, 1, 0]])


def test_doubtful_numbering_is_asked_about(tmp_path):
    path = write(tmp_path, "x.svm", "1 1:5\n")
    with pytest.raises(pm.DataError, match="first_label=0 or first_label=1"):
        pm.load(path, labels=["a", "b"])
    assert pm.load(path, labels=["a", "b"], first_label="1").Y.tolist() == [[1, 0]]
    train = pm.MultiLabelInstances.from_arrays([[1, 2]], [[0, 1]])
    with pytest.raises(pm.DataError, match="first_index=0 or first_index=1"):
        pm.load(path, like=train, first_label=0)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("0 1:2 1:3", "feature 1 is given twice"),
        ("0 1:x", "cannot read '1:x'"),
        ("-1 1:2", "-1 is no label's number; .*task=regression"),
        ("0.5 1:2", "task=regression"),
        ("0 1:1e999", "not a finite number"),
        ("7 1:1", "label 7 is outside 0 to 1"),
    ],
)
def test_bad_rows(tmp_path, row, cause):
    with pytest.raises(pm.DataError, match=f"line 2: .*{cause}"):
        pm.load(write(tmp_path, "x.svm", f"0 1:1\n{row}\n"), labels=2)


def test_what_it_cannot_hold_leaves_no_file(tmp_path):
    with pytest.raises(pm.DataError, match="cannot hold bags"):
        pm.load("landscapes").save(tmp_path / "x.svm")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("sizes", ["", "3 2 2\n"])
def test_a_line_of_one_space_is_a_row(tmp_path, sizes):
    data = pm.load(write(tmp_path, "x.svm", sizes + "0 0:1\n \n\n   \n1 1:2\n "))
    assert data.Y.tolist() == [[1, 0], [0, 0], [0, 1]]
    assert data.X.toarray().tolist() == [[1, 0], [0, 0], [0, 2]]


def test_spaces_after_the_commas_whatever_the_suffix(tmp_path):
    data = pm.load(write(tmp_path, "x.txt", "0, 2 1:1 2:0.5\n1, 2 3:1\n0, 1, 2 2:4\n"))
    assert data.Y.tolist() == [[1, 0, 1], [0, 1, 1], [1, 1, 1]]


def test_a_table_that_ends_in_times_is_not_taken_for_it(tmp_path):
    text = "p,when\n1,2024-01-31 18:30\n0,2024-02-01 09:15\n"
    assert pm.load(write(tmp_path, "x.txt", text), labels=["p"]).feature_names == ["when"]


@pytest.mark.parametrize("name", ["x.svm", "x.txt"])
@pytest.mark.parametrize("targets", [[[3], [7]], [[1.25], [-0.5]], [[0, -2.5], [1, 1e-3]]])
def test_numeric_targets(tmp_path, name, targets):
    first, second = (",".join(map(str, row)) for row in targets)
    path = write(tmp_path, name, f"{first} 1:0.5 2:1\n{second} 2:4\n")
    data = pm.load(path, task="regression")
    assert (data.Y.tolist(), data.X.toarray().tolist()) == (targets, [[0.5, 1], [0, 4]])
    assert pm.load(path, like=data).Y.tolist() == targets


def test_every_row_has_every_numeric_target(tmp_path):
    with pytest.raises(pm.DataError, match=r"line 2: .*1 numeric targets, not 2"):
        pm.load(write(tmp_path, "x.svm", "1,2 1:1\n3 1:2\n"), task="regression")


_NUMBERS = ["1", "07", "-0", "2.5", ".5", "3.", "+4", "1e-3", "nan", "0.12345678901234567"]
_STRAYS = [*" ,:\t#?_-é\n", "  ", "inf", "1e999", "1234567890"]


@st.composite
def lines(draw):
    """Sound rows, into some of which something has strayed."""
    number = st.sampled_from(_NUMBERS)
    pairs = draw(st.lists(st.tuples(st.integers(0, 10**9 - 1), number), max_size=3))
    line = " ".join([",".join(draw(st.lists(number, max_size=3))), *(f"{j}:{v}" for j, v in pairs)])
    if draw(st.integers(0, 2)) == 0:
        place = draw(st.integers(0, len(line)))
        line = line[:place] + draw(st.sampled_from(_STRAYS)) + line[place:]
    return line + "\n"


@settings(max_examples=300)
@given(st.lists(lines(), min_size=1, max_size=3))
def test_the_quick_route_reads_what_the_careful_one_does_or_declines(drawn):
    drawn = "".join(drawn).splitlines(keepends=True)
    try:
        quick = rows._plain_rows(drawn, 1)
    except ValueError:
        return
    careful = rows._careful_rows(list(rows._numbered_rows(drawn, 1)), Path("x.svm"))
    np.testing.assert_equal(tuple(quick), tuple(careful))


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", " \n"])
def test_blocks_of_either_kind_follow_each_other(tmp_path, monkeypatch, end):
    monkeypatch.setattr(rows, "_BLOCK_CHARACTERS", 20)
    text = [f"{row % 3} 9:0.5 {row % 9}:{row}{' # é' * (row == 11)}{end}" for row in range(30)]
    data = pm.load(write(tmp_path, "x.svm", "".join(text)))
    assert data.X.sum(axis=1).tolist() == [row + 0.5 for row in range(30)]
    assert data.Y.argmax(axis=1).tolist() == [row % 3 for row in range(30)]
    text[11] = f"0 1:1 1:2{end}"
    with pytest.raises(pm.DataError, match="line 12: feature 1 is given twice"):
        pm.load(write(tmp_path, "x.svm", "".join(text)))


def test_a_label_cannot_be_ignored(tmp_path):
    with pytest.raises(pm.DataError, match="'label0' is a label"):
        pm.load(write(tmp_path, "x.svm", "0 1:1\n"), ignore=["label0"])
