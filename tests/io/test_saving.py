"""Saving loses nothing: not another data set's labels, and not what results depend on."""

import numpy as np
import pandas as pd
import pytest

import pymulan as pm

DATA = pm.load("outings")
FEWER = DATA.select_labels([0, 1])
Y = np.tile([[1, 0], [0, 1], [1, 1]], (2, 1))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def assert_refused(data, path, message):
    before = contents(path.parent)
    with pytest.raises((FileExistsError, pm.DataError), match=message):
        data.save(path)
    assert contents(path.parent) == before


@pytest.mark.parametrize("name", ["walks.arff", "walks.arff.gz"])
def test_a_label_file_that_a_part_uses(tmp_path, name):
    DATA.save(tmp_path / "walks-train.arff")
    (tmp_path / "walks-train.xml").rename(tmp_path / "walks.xml")
    assert_refused(FEWER, tmp_path / name, r"walks\.xml would change the labels of .*walks-train")
    DATA.save(tmp_path / name)
    assert pm.load(tmp_path / name).label_names == DATA.label_names


def test_an_old_label_file_beside_a_new_table(tmp_path):
    FEWER.save(tmp_path / "walks.arff")
    assert_refused(DATA, tmp_path / "walks.csv", r"walks\.xml would change")
    DATA.save(tmp_path / "walks-test.csv")
    assert pm.load(tmp_path / "walks-test.csv").label_names == DATA.label_names
    assert pm.load(tmp_path / "walks.arff").label_names == FEWER.label_names


def test_a_new_label_file_does_not_overrule_mekas_count(tmp_path):
    DATA.save(tmp_path / "walks-train.arff")
    (tmp_path / "walks-train.xml").unlink()
    rows = (tmp_path / "walks-train.arff").read_text().partition("\n")[2]
    (tmp_path / "walks-train.arff").write_text("@relation 'walks: -C -5'\n" + rows)
    assert_refused(FEWER, tmp_path / "walks.arff", "walks-train")


def test_a_label_file_that_stands_alone(tmp_path):
    DATA.save(tmp_path / "walks.arff")
    (tmp_path / "walks.arff").rename(tmp_path / "spring.arff")
    assert_refused(FEWER, tmp_path / "walks.arff", "names other labels")


def test_a_pair_replaces_itself(tmp_path):
    DATA.save(tmp_path / "walks.arff")
    FEWER.save(tmp_path / "walks.arff")
    assert pm.load(tmp_path / "walks.arff").label_names == FEWER.label_names


@pytest.mark.parametrize("failing", [1, 2])
def test_neither_half_is_replaced_if_one_fails(tmp_path, monkeypatch, failing):
    DATA.save(tmp_path / "walks.arff")
    before, calls = contents(tmp_path), []

    def fill_the_disk(descriptor):
        calls.append(descriptor)
        if len(calls) == failing:
            raise OSError("no space left")

    monkeypatch.setattr("os.fsync", fill_the_disk)
    with pytest.raises(OSError, match="no space"):
        FEWER.save(tmp_path / "walks.arff")
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("name", "options", "lost"),
    [
        ("rows.csv", {"weights": [9, 1, 1, 1, 1, 1]}, "the row weights"),
        ("rows.svm", {"weights": [9, 1, 1, 1, 1, 1]}, "the row weights"),
        ("rows.svm", {"hierarchy": {"y1": "y0"}}, "the label hierarchy"),
        ("rows.svm", {"categorical_features": ["sky"]}, "column 'sky'"),
    ],
)
def test_what_a_format_lacks_is_dropped_only_on_request(tmp_path, name, options, lost):
    X, labels = pd.DataFrame({"sky": [1, 2, 3] * 2}), Y | [1, 0]
    data = pm.MultiLabelInstances.from_arrays(X, labels, **options)
    assert_refused(data, tmp_path / name, f"{lost}.*lossy=True")
    data.save(tmp_path / name, lossy=True)
    assert np.array_equal(pm.load(tmp_path / name, labels=2).Y, labels)


def test_two_values_are_one_indicator_in_libsvm(tmp_path):
    X = pd.DataFrame({"sky": ["clear", "rain"] * 3})
    pm.MultiLabelInstances.from_arrays(X, Y).save(tmp_path / "rows.svm")
    assert pm.load(tmp_path / "rows.svm").X.toarray().ravel().tolist() == [0, 1] * 3


def test_a_tilde_that_is_no_users_home_is_part_of_the_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    data = pm.load("outings")
    data.save("~draft.arff")
    assert (tmp_path / "~draft.xml").is_file()
    assert (pm.load("~draft.arff", xml="~draft.xml").Y == data.Y).all()
