import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pymulan as pm
from pymulan._util import csv_text, unguarded
from tests.io.files import assert_same_cells, write

PLAIN = "size,colour,p,q\n1234.5,red,1,0\n-0.25,NA,0,1\n,red,1,1\n"
SPELLINGS = {
    "plain": PLAIN,
    "semicolons": PLAIN.replace(",", ";").replace(".", ","),
    "tabs": PLAIN.replace(",", "\t"),
    "excel hint": "sep=|\r\n" + PLAIN.replace(",", "|"),
    "byte-order mark": "\ufeff" + PLAIN.replace("\n", "\r\n"),
    "unicode text": PLAIN.replace(",", "\t").encode("utf-16"),
    "title": "Survey, spring\nExported:,today,,\n,,,\n" + PLAIN,
    "comment": "# by size, colour, and labels\n" + PLAIN,
    "empty rows": PLAIN.replace("\n", "\n,,,\n\n"),
    "empty columns": "".join(f",{line},,\n" for line in PLAIN.splitlines()),
    "spaces": PLAIN.replace(",", " , "),
    "words": "size,colour,p,q\n1234.5,red,Yes,FALSE\n-0.25,NA,no,TRUE\nN/A,red,y,true\n",
    "thousands": PLAIN.replace("1234.5", '"1,234.50"').replace("-", "−"),
    "european thousands": PLAIN.replace(",", ";").replace(".", ",").replace("1234", "1.234"),
    "pandas index": ",size,colour,p,q\n0,1234.5,red,1.0,0\n1,-0.25,NA,0.0,1\n2,,red,1.0,1\n",
}


def load(folder, text, **options):
    return pm.load(write(folder, "x.csv", text), **options)


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_as_spreadsheets_save_it(tmp_path, spelling):
    data = load(tmp_path, SPELLINGS[spelling], labels=2)
    assert tuple(data.features.attributes) == (
        pm.Attribute("size"),
        pm.Attribute("colour", "nominal", ("NA", "red")),
    )
    np.testing.assert_array_equal(data.X, [[1234.5, 1], [-0.25, 0], [np.nan, 1]])
    assert (data.label_names, data.Y.tolist()) == (["p", "q"], [[1, 0], [0, 1], [1, 1]])


@pytest.mark.parametrize(
    ("text", "message", "settled_by", "X", "Y"),
    [
        ("a;p;q\n1,234;1;0\n2;0;1", "line 2: .*decimal=", {"decimal": ","}, [1.234, 2], [1, 0]),
        ("a;p;q\n1.234;1;0\n2;0;1", "line 2: .*decimal=", {"decimal": "comma"}, [1234, 2], [1, 0]),
        (
            "a,p,q\n1,x,0\n2,,1",
            "line 3: .*blank_labels=",
            {"blank_labels": "absent"},
            [1, 2],
            [1, 0],
        ),
        ("a,p,q\n1,1,0\n2,,1", "blank_labels=", {"blank_labels": "missing"}, [1, 2], [1, -1]),
        ("5,1,0\n2,0,1", "line 1: .*header=none", {"header": "none"}, [5, 2], [1, 0]),
        ("5,1,0\n2,0,1", "header=1", {"header": "1"}, [2], [0]),
        ("x,y,z\na,p,q\n2,0,1", "line 2: column 'y'", {"header": 2}, [2], [0]),
        (
            "a,p,q\n2,1,0\n2,1,0\nmore,0,1",
            "line 4: .*nominal=a",
            {"nominal": "a"},
            [0, 0, 1],
            [1, 1, 0],
        ),
        ("a,p,q\n2,1,0\n2,1,0\n-,0,1", "missing=", {"missing": "-"}, [2, 2, np.nan], [1, 1, 0]),
        (
            "a,p,q\n2,1,0\n3,7,1",
            "line 3: .*task=regression",
            {"task": "regression"},
            [2, 3],
            [1, 7],
        ),
    ],
)
def test_doubt_names_the_option_that_settles_it(tmp_path, text, message, settled_by, X, Y):
    with pytest.raises(pm.DataError, match=message):
        load(tmp_path, text, labels=2)
    data = load(tmp_path, text, labels="2", **settled_by)
    np.testing.assert_array_equal(data.X[:, 0], X)
    assert data.Y[:, 0].tolist() == Y


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PLAIN + "1,red,1\n", "line 5: the row has 3 cells"),
        (PLAIN + "1,5,red,1,0\n", "line 5: the row has 5 cells"),
        (PLAIN + '1,"red,1,0\n2,red,1,0\n', "line 5: a quote"),
        (PLAIN + "1,total,2,2\n", "line 5: label 'p' is 2"),
        (PLAIN + "1,red,maybe,0\n", "line 5: column 'p' holds 'maybe'"),
        (PLAIN + '"1,5",red,1,0\n', "line 5: .*decimal mark"),
        ("a,p,q\n12%,1,0\n15%,0,1\n", "line 2: column 'a' holds '12%'"),
        ("a,a,p,q\n1,2,1,0\n", "two columns are named 'a'"),
        ("a,,p,q\n1,2,1,0\n", "column 2 needs a name"),
        ("a,p,q\n", "no rows"),
    ],
)
def test_faults_are_named(tmp_path, text, message):
    with pytest.raises(pm.DataError, match=message):
        load(tmp_path, text, labels=2)


def test_without_labels_the_likely_ones_are_suggested(tmp_path):
    with pytest.raises(pm.DataError, match=r"--labels.*last 2 columns, from 'p'"):
        load(tmp_path, PLAIN)


def test_a_label_file_serves_csv_too(tmp_path):
    write(tmp_path, "x.xml", '<labels><label name="q"/></labels>')
    assert load(tmp_path, PLAIN).label_names == ["q"]


def test_names_dates_and_codes(tmp_path):
    rows = [f"n{i},2024-05-0{i},0{i % 2},{i},1,0" for i in range(1, 8)]
    with pytest.warns(pm.DataWarning, match="not a feature") as caught:
        data = load(tmp_path, "\n".join(["name,day,zone,id,p,q", *rows]), labels="p,q", ignore="id")
    assert len(caught) == 1
    assert data.feature_names == ["day", "zone"]
    assert data.features.attributes[1] == pm.Attribute("zone", "nominal", ("00", "01"))
    assert [cells[0] for cells in data.extras.values()] == ["n1", "1"]


@pytest.mark.parametrize(
    "tags", ["sci fi|war", "war; sci fi", '"sci fi, war"', "\"['sci fi', 'war']\""]
)
def test_tags(tmp_path, tags):
    data = load(tmp_path, f"genres,a\n{tags},1\n,2\n?,3\n", tags="genres")
    assert (data.feature_names, data.label_names) == (["a"], ["sci fi", "war"])
    assert data.Y.tolist() == [[1, 1], [0, 0], [-1, -1]]


def test_doubtful_tags(tmp_path):
    for text in ("a,t\n1,x y\n2,y\n", "a,t\n1,x y\n2,y|z\n3,y;z"):
        with pytest.raises(pm.DataError, match="tag_separator="):
            load(tmp_path, text, tags="t")
    spaced = load(tmp_path, "a,t\n1,x y\n2,y\n", tags="t", tag_separator="space")
    assert spaced.Y.tolist() == [[1, 1], [0, 1]]
    with pytest.raises(pm.DataError, match="tags=t"):
        load(tmp_path, "a,t\n1,x|y\n", labels=1)


def test_a_test_file_takes_the_training_tags(tmp_path):
    train = load(tmp_path, "a,t\n1,x|y\n2,z\n", tags="t")
    with pytest.warns(pm.DataWarning, match="unknown tag 'w'"):
        test = load(tmp_path, "t,a\nz|w,5\n", tags="t", like=train)
    assert test.Y.tolist() == [[0, 0, 1]]


@pytest.mark.parametrize("name", ["outings", "topics", "instruments", "landscapes"])
@pytest.mark.parametrize("options", [{}, {"decimal": ","}, {"tags": "labels", "delimiter": "tab"}])
def test_round_trip(tmp_path, name, options):
    data = pm.load(name)
    data.save(tmp_path / "x.csv.gz", **options)
    bag = next((extra.name for extra in data.extras), None)
    assert_same_cells(pm.load(tmp_path / "x.csv.gz", like=data, bag=bag, **options), data)


def test_the_hierarchy_survives(tmp_path):
    data = pm.load("instruments")
    data.save(tmp_path / "x.csv")
    assert pm.load(tmp_path / "x.csv").hierarchy == data.hierarchy


def test_bags_from_a_long_table(tmp_path):
    text = "photo,a,p,q\nx,1,1,0\ny,2,0,1\nx,3,1,0\n"
    data = load(tmp_path, text, labels=2, bag="photo")
    assert [bag.tolist() for bag in data.X] == [[[1], [3]], [[2]]]
    assert data.Y.tolist() == [[1, 0], [0, 1]]
    with pytest.warns(pm.DataWarning, match="bag 'y' have different labels"):
        united = load(tmp_path, text + "y,4,1,0", labels=2, bag="photo")
    from_frame = pm.bags_from_frame(pd.read_csv(tmp_path / "x.csv"), "photo", 2)
    assert united.Y.tolist() == from_frame.Y.tolist() == [[1, 0], [1, 1]]
    with pytest.raises(pm.DataError, match="line 3: the rows of bag 'y' have different labels"):
        load(tmp_path, text + "y,4,2.5,1", labels=2, bag="photo", task="regression")


FORMULAS = st.text("=+-@'\",; a\t\r\n")


@settings(max_examples=100)
@given(FORMULAS, st.floats(allow_nan=False))
def test_text_stays_text_and_comes_back(text, number):
    written = csv_text(pd.DataFrame({text + "!": [text], "number": [number]}))
    (name, _), (cell, figure) = csv.reader(io.StringIO(written, newline=""))
    assert not cell.lstrip().startswith(tuple("=+-@"))
    assert (unguarded(name), unguarded(cell), float(figure)) == (text + "!", text, number)


@given(st.lists(st.floats(allow_infinity=False), min_size=4, max_size=4))
def test_numbers_and_formula_like_names_survive(tmp_path_factory, numbers):
    frame = pd.DataFrame({"=a": numbers, "@b": ["-x", "'=y", "-x", 'a,"b"']})
    Y = [[1, -1], [0, 1], [-1, -1], [1, 1]]
    data = pm.MultiLabelInstances.from_arrays(frame, Y, label_names=["+p", "it's q"])
    path = tmp_path_factory.getbasetemp() / "any.csv"
    data.save(path)
    copy = pm.load(path, labels=2)
    assert_same_cells(copy, data)
    assert (copy.features.attributes, copy.labels) == (data.features.attributes, data.labels)


def test_values_that_look_alike(tmp_path):
    accents = load(tmp_path, "a,t\ncafé,thé\ncafe\u0301,the\u0301\n", tags="t")
    assert (accents.features.attributes[0].values, accents.label_names) == (("café",), ["thé"])
    with pytest.warns(pm.DataWarning, match=r"'Red\.' and 'red' as two values"):
        load(tmp_path, PLAIN + "1,Red.,0,0\n", labels=2)
