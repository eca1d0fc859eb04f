"""JSON Lines, Parquet and workbooks, which give what the same table gives as CSV."""

import datetime
import json
import re
import sys
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pymulan as pm
from pymulan.io import _limits
from tests.io.files import assert_same, tag_sets, write

WRITERS = {
    "x.csv": lambda frame, path: frame.to_csv(path, index=False),
    "x.parquet": lambda frame, path: frame.to_parquet(path),
    "x.xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "x.jsonl": lambda frame, path: frame.to_json(
        path, orient="records", lines=True, date_format="iso"
    ),
}
TYPED = ["x.parquet", "x.xlsx", "x.jsonl"]
WALKS = pd.DataFrame(
    {
        "id": np.arange(12) * 7,
        "km": [1.234, -999, np.nan, 4e-5] * 3,
        "soil": ["wet", None, "dry"] * 4,
        "day": pd.date_range("2024-01-30 18:30", periods=12),
        "hills": [True, False] * 6,
        "coast": pd.array([1, 0, None] * 4, "Int64"),
    }
)
ROWS = [{"size": 0.5, "trees": ["oak", "red elm"]}, {"size": 1, "trees": []}, {"size": 2}]
LINES = "".join(json.dumps(row) + "\n" for row in ROWS)


def saved(folder, name, frame):
    WRITERS[name](frame, folder / name)
    return folder / name


def workbook(folder, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(folder / "x.xlsx")
    return folder / "x.xlsx"


@pytest.mark.parametrize("name", TYPED)
@pytest.mark.parametrize("options", [{}, {"missing": "-999"}, {"nominal": "km"}])
def test_the_same_as_csv(tmp_path, name, options):
    with pytest.warns(pm.DataWarning, match="'id' is an identifier"):
        data = pm.load(saved(tmp_path, name, WALKS), labels=2, **options)
    text = WALKS.to_csv(index=False).replace("-999.0", "-999")
    expected = pm.load(write(tmp_path, "x.csv", text), labels=2, ignore="id", **options)
    assert_same(data, expected)
    assert_same(pm.load(tmp_path / name, like=expected, **options), expected)


@settings(max_examples=25)
@given(st.lists(st.floats(allow_infinity=False), min_size=1, max_size=5))
def test_stored_numbers_are_exact(tmp_path_factory, numbers):
    folder, rows = tmp_path_factory.mktemp("exact"), [{"a": a, "p": 1} for a in numbers]
    lines = write(folder, "x.jsonl", "\n".join(map(json.dumps, rows)))
    for path in (lines, saved(folder, "x.parquet", pd.DataFrame(rows))):
        np.testing.assert_array_equal(pm.load(path, labels=1).X[:, 0], numbers)


@pytest.mark.parametrize("name", ["x.parquet", "x.jsonl"])
@pytest.mark.parametrize("tags", [["oak", "red, elm"], [12, 3]])
def test_lists_of_tags(tmp_path, name, tags):
    frame = pd.DataFrame({"size": [0.5, 1, 2], "trees": [tags, [], None]})
    data = pm.load(saved(tmp_path, name, frame), tags="trees")
    assert (tag_sets(data)[0], data.Y[1:].tolist()) == (set(map(str, tags)), [[0, 0], [-1, -1]])


@pytest.mark.parametrize("name", ["x.parquet", "x.jsonl"])
def test_other_lists_are_not_left_out_in_silence(tmp_path, name):
    frame = pd.DataFrame({"vector": [[0.5, 1], [2, 3]], "size": [1, 2], "p": [0, 1]})
    with pytest.raises(pm.DataError, match="column 'vector' holds lists"):
        pm.load(saved(tmp_path, name, frame), labels=1)
    assert pm.load(tmp_path / name, labels=1, ignore="vector").feature_names == ["size"]


@pytest.mark.parametrize("name", ["x.parquet", "x.jsonl"])
def test_long_identifiers_keep_their_digits(tmp_path, name):
    frame = pd.DataFrame({"post": [2**62 + 1, 2**62 + 2], "size": [1, 2], "p": [0, 1]})
    [posts] = pm.load(saved(tmp_path, name, frame), labels=1, ignore="post").extras.values()
    assert posts.tolist() == ["4611686018427387905", "4611686018427387906"]


@pytest.mark.parametrize("index", [pd.Index([7, 3, 4]), pd.Index([7, 3, 4], name="patient")])
def test_parquets_index_names_the_rows_and_its_categories_are_nominal(tmp_path, index):
    frame = pd.DataFrame({"zone": pd.Categorical(["1", "2", "1"]), "p": [0, 1, 1]}, index)
    data = pm.load(saved(tmp_path, "x.parquet", frame), labels=1)
    assert [(a.name, a.values) for a in data.features.attributes] == [("zone", ("1", "2"))]
    assert [names.tolist() for names in data.extras.values()] == [["7", "3", "4"]]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("x.json", LINES),
        ("x.ndjson", "\ufeff\n" + LINES.replace("\n", " \r\n\r\n")),
        ("x.jsonl", LINES.replace('{"size": 1, "trees": []}', '{"trees":"","size":"1"}')),
    ],
)
def test_json_lines_as_people_save_them(tmp_path, name, text):
    data = pm.load(write(tmp_path, name, text), tags="trees")
    assert (data.X.tolist(), data.Y.tolist()) == ([[0.5], [1], [2]], [[1, 1], [0, 0], [-1, -1]])


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("x.jsonl", "Trees\n" + LINES, "line 1: cannot read 'Trees' .*no title"),
        ("x.txt", "Trees\n" + LINES, "line 1: cannot read 'Trees' .*no title"),
        ("x.jsonl", LINES.replace("\n", ",\n"), "line 1: .*commas around"),
        ("x.json", json.dumps(ROWS, indent=1), "line 1: .*one whole object"),
        ("x.jsonl", LINES.replace('"size": 2', '"Size": 2'), "line 3: the key 'Size' is 'size'"),
        ("x.jsonl", LINES.replace("0.5", "Infinity"), "line 1: column 'size' holds 'inf'"),
        ("x.jsonl", LINES.replace("0.5", "1" + "0" * 400), "line 1: column 'size'"),
        ("x.jsonl", LINES.replace("oak", "\\ud83c"), "line 1: .*broken text"),
        ("x.jsonl", "[" * 100_000, "nested too deeply"),
    ],
    ids=range(9),
)
def test_faults_of_json_lines_are_named(tmp_path, name, text, message):
    with pytest.raises(pm.DataError, match=message):
        pm.load(write(tmp_path, name, text), tags="trees")


def test_a_workbook_as_people_fill_it_in(tmp_path):
    rows = [
        ["Walks of spring"],
        [],
        [None, "km", "day", "hills", "coast"],
        [None, 1.5, datetime.date(1970, 1, 2), "x"],
        [],
        [None, "2.5", "1970-01-03", None, "X"],
        [None, 3, datetime.datetime(1970, 1, 1), "x", "x"],
    ]
    data = pm.load(workbook(tmp_path, walks=rows), labels=2, blank_labels="absent")
    assert data.X.tolist() == [[1.5, 86_400_000], [2.5, 172_800_000], [3, 0]]
    assert data.Y.tolist() == [[1, 0], [0, 1], [1, 1]]


def test_numbers_typed_with_a_comma_among_stored_ones(tmp_path):
    path = workbook(tmp_path, walks=[["km", "p"], ["2,5", 0], [1.234, 1]])
    with pytest.raises(pm.DataError, match="decimal="):
        pm.load(path, labels=1)
    assert pm.load(path, labels=1, decimal="comma").X.tolist() == [[2.5], [1.234]]


def test_one_of_several_sheets(tmp_path):
    path = workbook(tmp_path, spring=[["km", "p"], [1, 0]], autumn=[["km", "p"], [2, 1]])
    with pytest.raises(pm.DataError, match="'spring', 'autumn'; choose one with sheet="):
        pm.load(path, labels=1)
    with pytest.raises(pm.DataError, match="did you mean 'autumn'"):
        pm.load(path, labels=1, sheet="autum")
    assert pm.load(path, labels=1, sheet="autumn").X.tolist() == [[2]]


def test_a_formula_gives_its_saved_result(tmp_path):
    path = workbook(tmp_path, walks=[["km", "p"], ["=2*3", 1]])
    with pytest.raises(pm.DataError, match="formula in A2 has no saved result"):
        pm.load(path, labels=1)
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(tmp_path / "y.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(rb"<v ?/>|<v></v>", b"<v>6</v>", old.read(name)))
    assert pm.load(tmp_path / "y.xlsx", labels=1).X.tolist() == [[6]]


@pytest.mark.parametrize("name", TYPED)
def test_too_many_cells_are_refused(tmp_path, name, monkeypatch):
    monkeypatch.setattr(_limits, "MAX_CELLS", WALKS.size - 1)
    with pytest.raises(pm.DataError, match="rows times its columns exceed 71"):
        pm.load(saved(tmp_path, name, WALKS), labels=2)


def test_a_workbook_that_unpacks_too_far_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(_limits, "MAX_DECOMPRESSED_BYTES", 1000)
    with pytest.raises(pm.DataError, match="decompresses to more than 1,000 bytes"):
        pm.load(saved(tmp_path, "x.xlsx", WALKS), labels=2)


@pytest.mark.parametrize(
    ("name", "module", "extra"),
    [("x.xlsx", "openpyxl", "excel"), ("x.parquet", "pyarrow.parquet", "parquet")],
)
def test_the_extra_is_named(tmp_path, monkeypatch, name, module, extra):
    path = saved(tmp_path, name, WALKS)
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(pm.DataError, match=rf"pymulan\[{extra}\]"):
        pm.load(path, labels=2)


@pytest.mark.parametrize("name", [*TYPED, "x.mat"])
def test_they_are_not_written(tmp_path, name):
    with pytest.raises(ValueError, match=r"only read; write \.arff"):
        pm.load("outings").save(tmp_path / name)
