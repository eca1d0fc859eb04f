import shutil

import numpy as np
import pandas as pd
import pytest

import pymulan as pm
from pymulan.data import Schema, concatenate
from pymulan.io import load_given_split
from pymulan.io._loading import load_unlabelled
from tests.io.files import SAMPLES, assert_same, assert_same_cells, write

OUTINGS = SAMPLES / "outings"
SCHEMA = Schema.of((pm.Attribute("size"), pm.Attribute("zone", "nominal", ("1", "01", "NA"))))


def arff(folder, name, columns, rows):
    declarations = "".join(f"@attribute {column}\n" for column in columns)
    return write(folder, name, f"@relation r\n{declarations}@data\n{rows}\n")


@pytest.mark.parametrize(
    "name", ["x.arff", "x-train.arff", "X_test3.arff", "x-5-1tra.arff", "x.dat"]
)
def test_the_label_file_beside_the_data_is_found(tmp_path, name):
    shutil.copy(OUTINGS / "outings.xml", tmp_path / "x.xml")
    assert_same(pm.load(shutil.copy(OUTINGS / "outings.arff", tmp_path / name)), pm.load("outings"))


def test_another_sets_label_file_is_not_taken(tmp_path):
    shutil.copy(OUTINGS / "outings.xml", tmp_path / "x.xml")
    with pytest.raises(pm.DataError, match="nothing says which columns are labels"):
        pm.load(shutil.copy(OUTINGS / "outings.arff", tmp_path / "x-latest.arff"))


@pytest.mark.parametrize("labels", [2, "2", ["picnic", "cycling"], "cycling, picnic"])
def test_labels_by_count_or_by_name(labels):
    assert pm.load("outings", labels=labels).label_names == ["cycling", "picnic"]


def test_an_absent_label_is_named_with_the_nearest_attribute(tmp_path):
    xml = write(tmp_path, "x.xml", '<labels><label name="swiming"/></labels>')
    with pytest.raises(pm.DataError, match=r"'swiming', which x\.xml names.*nearest is 'swimming'"):
        pm.load(OUTINGS / "outings.arff", xml=xml)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("emotons", {}, "did you mean 'emotions'"),
        ("outings", {"split": "tets"}, "did you mean 'test'"),
        ("outings", {"delimeter": ";"}, "did you mean 'delimiter'"),
        ("outings", {"delimiter": ";"}, "does not apply to arff"),
        ("outings", {"labels": 0}, "positive count"),
        ("outings", {"labels": 6}, "label 'sky' is {clear,cloudy,rain}"),
        ("outings", {"labels": 2, "xml": "x.xml"}, "only one"),
        ("outings", {"ignore": "wnd"}, "nearest is 'wind'"),
        ("outings", {"ignore": "picnic"}, "is a label"),
        ("cal500", {"split": "train"}, "no given split"),
        (OUTINGS, {}, "is a folder"),
        (OUTINGS / "outings.xml", {}, "is a label file"),
        (pd.DataFrame(), {}, "from_frame"),
    ],
)
def test_mistakes(source, options, message):
    with pytest.raises(ValueError, match=message):
        pm.load(source, **options)


def test_a_misspelt_file_gets_a_suggestion():
    with pytest.raises(FileNotFoundError, match=r"did you mean 'outings\.arff'"):
        pm.load(OUTINGS / "outing.arff")


def test_an_ignored_column_names_the_rows():
    data = pm.load("outings", ignore=["visitors"])
    assert "visitors" not in data.feature_names
    assert data.extras[pm.Attribute("visitors", "string")][0] == "374"
    first, *others = pm.load("landscapes").feature_names
    assert pm.load("landscapes", ignore=first).feature_names == others


@pytest.mark.parametrize(
    "source", ["outings", OUTINGS / "outings.arff", OUTINGS / "outings-train.arff"]
)
def test_given_split(source):
    assert_same_cells(concatenate(*load_given_split(source)), pm.load("outings"))


@pytest.mark.parametrize("name", ["topics", "landscapes"])
def test_sparse_parts_and_bags_join(name):
    assert_same_cells(concatenate(*load_given_split(name)), pm.load(name))


def test_parts_that_declare_their_values_differently(tmp_path):
    first = pm.load(arff(tmp_path, "a.arff", ["c {x,y}", "p {0,1}"], "y,1"), labels=1)
    second = pm.load(arff(tmp_path, "b.arff", ["c {z,x}", "p {1,0}"], "{}\nx,0"), labels=1)
    whole = concatenate(first, second)
    assert whole.features.attributes[0].values == ("x", "y", "z")
    assert (whole.features.column(0).tolist(), whole.Y[:, 0].tolist()) == ([1, 2, 0], [1, 1, 0])


def test_a_test_file_is_matched_to_the_training_data_by_name(tmp_path):
    train = pm.load(write(tmp_path, "a.csv", "n,c,p,q\n1,x,1,0\n2,y,0,1\n"), labels=2)
    columns = ["q {0,1}", "c {y,x}", "more numeric", "p {1,0}", "n numeric"]
    files = [
        arff(tmp_path, "b.arff", columns, "0,y,9,1,5"),
        write(tmp_path, "b.csv", "q,c,more,p,n\n0,y,9,1,5\n"),
    ]
    for path in files:
        test = pm.load(path, labels=2, like=train)
        assert (test.features.attributes, test.labels) == (train.features.attributes, train.labels)
        assert (test.X.tolist(), test.Y.tolist()) == ([[5, 1]], [[1, 0]])


@pytest.mark.parametrize(
    "text",
    [
        "id,zone,size\n7,01,2\n8,NA,NA\n",
        "p;size;id;zone\n?;2,0;7;01\nto do;;8;NA\n",
        "@relation r\n@attribute id numeric\n@attribute zone {NA,01}\n@attribute size real\n"
        "@attribute p {0,1}\n@data\n7,01,2,?\n8,NA,?,?\n",
    ],
)
def test_new_rows_are_read_as_the_models_types(tmp_path, text):
    features, names = load_unlabelled(write(tmp_path, "new.txt", text), SCHEMA, ["p", "q"])
    assert features.attributes == SCHEMA
    np.testing.assert_array_equal(features.dense(), [[2, 1], [np.nan, 2]])
    assert names.to_dict("list") == {"id": ["7", "8"]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("size,zone\n1,02\n", r"new\.txt, line 2: column 'zone' holds '02'"),
        ("size,zone\nbig,1\n", r"new\.txt, line 2: column 'size' .*numeric in training"),
        ("Size,zone\n1,1\n", r"new\.txt: .*lacks column 'size'.*nearest is 'Size'"),
        ("a,b\n1,1\n", "lacks column 'size'"),
        ("@relation r\n@attribute size real\n@attribute zone real\n@data\n1,2", "'zone' holds '2'"),
        ("@relation r\n@attribute size {a}\n@attribute zone {1}\n@data\na,1", "'size' was numeric"),
        ("@relation r\n@attribute size string\n@attribute zone {1}\n@data\na,1", "'size' was a"),
    ],
)
def test_new_rows_that_do_not_fit(tmp_path, text, message):
    with pytest.raises(pm.DataError, match=message):
        load_unlabelled(write(tmp_path, "new.txt", text), SCHEMA, ["p"])


@pytest.mark.parametrize(
    ("name", "file"), [("landscapes", "x.arff"), ("landscapes", "x.csv"), ("topics", "x.svm")]
)
def test_new_bags_and_libsvm_rows(tmp_path, name, file):
    data = pm.load(name, split="test")
    data.save(tmp_path / file)
    bag = next((extra.name for extra in data.extras), None)
    features, names = load_unlabelled(
        tmp_path / file, data.features.attributes, data.label_names, bag=bag
    )
    np.testing.assert_array_equal(features.dense(), data.features.dense())
    np.testing.assert_array_equal(features.offsets, data.features.offsets)
    assert names.shape == (len(data), len(data.extras))


@pytest.mark.parametrize(
    ("asked", "train", "test"),
    [
        ("songs.csv", "songs_training.csv", "songs_test.csv"),
        ("songs_training.csv", "songs_training.csv", "songs_test.csv"),
        ("songs_test.csv", "songs_training.csv", "songs_test.csv"),
        ("songs-train2.csv", "songs-train2.csv", "songs-test2.csv"),
        ("songs-5-1tst.dat", "songs-5-1tra.dat", "songs-5-1tst.dat"),
        ("Train.csv", "Train.csv", "Test.csv"),
        ("songs.train", "songs.train", "songs.test"),
        ("test.csv", "test-train.csv", "test-test.csv"),
    ],
)
def test_parts_as_other_tools_name_them(tmp_path, asked, train, test):
    tempos = {"songs-train1.csv": 61, "songs-test1.csv": 91, asked: 1, train: 60, test: 90}
    for name, tempo in tempos.items():
        write(tmp_path, name, f"tempo,calm\n{tempo},1\n")
    parts = load_given_split(tmp_path / asked, labels=1)
    assert [part.X[0, 0] for part in parts] == [60, 90]


def test_a_part_that_is_absent_is_named(tmp_path):
    with pytest.raises(pm.DataError, match=r"no x_test3\.csv beside it"):
        pm.load(write(tmp_path, "x_training3.csv", "a,p\n1,1\n"), labels=1, split="test")


def test_a_feature_that_is_named_like_a_label(tmp_path):
    data = pm.MultiLabelInstances.from_arrays(
        pd.DataFrame({"sea": [3]}), pd.DataFrame({"sea": [1]})
    )
    path = write(tmp_path, "new.csv", "sea\n7\n")
    assert load_unlabelled(path, data.features.attributes, ["sea"])[0].matrix.tolist() == [[7]]
    with pytest.raises(pm.DataError, match="two columns are named 'sea'"):
        pm.to_arff_dict(data)
