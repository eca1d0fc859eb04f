import gzip
import random
import zipfile
from dataclasses import replace
from itertools import product

import arff
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import pymulan as pm
from pymulan import Features
from pymulan.data import Targets
from pymulan.io._arff import _rows as _arff_rows
from pymulan.io._arff._plain import PlainRows
from tests.io.files import SAMPLES, assert_same, write

HEADER = """@relation r
@attribute x numeric
@attribute c {a,bb,nan,1}
@attribute p {0,1}
@attribute q {0,1}
@data
"""

XML_TEXT = st.text(
    st.characters(exclude_categories=["Cs", "Cc", "Cn"], include_characters="\t\n\r")
)
AWKWARD = st.text("a1 ,'\"\\%{}?@\t\n\r\u00a0\u2028é&<")
NUMBERS = st.floats(allow_infinity=False, allow_nan=False) | st.sampled_from([0.0, np.nan])


@st.composite
def data_sets(draw):
    def cells(elements, rows):
        return draw(st.lists(elements, min_size=rows, max_size=rows))

    names = draw(st.lists(XML_TEXT | AWKWARD, min_size=7, max_size=7, unique=True))
    values = tuple(draw(st.lists(st.text() | AWKWARD, min_size=1, max_size=4, unique=True)))
    n_rows, offsets = draw(st.integers(1, 4)), None
    n_instances = n_rows
    if draw(st.booleans()):
        offsets = np.cumsum([0, *cells(st.integers(0, 2), n_rows - 1), 1])
        n_instances = int(offsets[-1])
    codes = st.sampled_from([*range(len(values)), np.nan])
    matrix = np.array([cells(NUMBERS, n_instances), cells(codes, n_instances)], dtype=float).T
    attributes = [pm.Attribute(names[0]), pm.Attribute(names[1], "nominal", values)]
    features = Features(
        sparse.csr_array(matrix) if draw(st.booleans()) else matrix, attributes, offsets
    )
    labels = (
        pm.Attribute(names[2], "nominal", ("0", "1")),
        pm.Attribute(names[3], "nominal", ("1", "0")),
    )
    texts = np.array(cells(st.none() | st.text() | AWKWARD, n_rows), dtype=object)
    return pm.MultiLabelInstances(
        features,
        Targets(np.array([cells(st.integers(-1, 1), 2) for _ in range(n_rows)]), labels),
        np.array(cells(st.just(1.0) | st.floats(1e-9, 1e9), n_rows)),
        column_order=tuple(draw(st.permutations(names))),
        extras={pm.Attribute(names[4], "string"): texts},
        relation=names[5] or "data",
        bag_name=names[6],
    )


@settings(max_examples=60)
@given(data_sets())
def test_what_is_written_is_read_back_exactly(tmp_path_factory, data):
    path = tmp_path_factory.getbasetemp() / "any.arff"
    data.save(path)
    copy = pm.load(path)
    assert_same(copy, replace(data, column_order=copy.column_order))


ODD_WORDS = (
    "a|bb|bbb|nan|?|??|'?'|-?|-|.|1.2.|--1|1-|1_0|1e999|inf|-2e-3| 1|1 |'1'||0x1|٣|1%|{1}|1\t"
)
ODD_INDICES = "2|4|01|-1|+1|1.0|:|| 1|1 1"


def test_the_quick_reader_accepts_only_what_the_full_reader_does():
    attributes = [pm.Attribute("x"), pm.Attribute("c", "nominal", ("a", "bb", "nan", "1", "?"))]
    attributes.append(pm.Attribute("p", "nominal", ("0", "1")))
    quick, full = PlainRows(attributes), _arff_rows._RowReader(attributes)
    words, indices = ["1", *ODD_WORDS.split("|")], ["1", *ODD_INDICES.split("|")]
    rows = [f"{x},{c},1" for x, c in product(words, words)]
    rows += [f"{{0 {word},{index} {word}}}" for word, index in product(words, indices)]
    accepted = 0
    for row in rows:
        try:
            cells = quick.read([row])
        except ValueError:
            continue
        expected = _arff_rows._matrix_of([full.read(row)], 3)
        np.testing.assert_array_equal(*(sparse.csr_array(m).toarray() for m in (cells, expected)))
        accepted += 1
    assert 0 < accepted < len(rows)


def test_a_short_row_does_not_borrow_from_a_long_one(tmp_path):
    with pytest.raises(pm.DataError, match="line 7: the row has 3 values"):
        pm.load(write(tmp_path, "x.arff", HEADER + "1,1,1\n1,1,1,1,1"), labels=2)


def test_numbers_are_read_to_the_last_bit():
    draw = random.Random(0)
    words = []
    for _ in range(20_000):
        digits = draw.choices("0123456789", k=draw.randint(1, 19))
        digits.insert(draw.randint(0, len(digits)), draw.choice([".", ".", ""]))
        words.append(draw.choice(["", "-"]) + "".join(digits) + draw.choice(["", "", "", "E-7"]))
    read = PlainRows([pm.Attribute("x")]).read(words)
    assert read.tobytes() == np.array([float(word) for word in words]).tobytes()


@pytest.mark.parametrize("name", ["outings", "topics", "instruments"])
def test_ordinary_files_take_the_quick_reader_and_agree_with_liac_arff(name, monkeypatch):
    monkeypatch.delattr(_arff_rows._RowReader, "read")
    data = pm.load(name)
    text = (SAMPLES / name / f"{name}.arff").read_text()
    expected = np.array(arff.loads(text, encode_nominal=True)["data"], dtype=float)
    np.testing.assert_array_equal(np.hstack([data.features.dense(), data.Y]), expected)


def test_an_error_in_a_late_block_has_its_own_line(tmp_path, monkeypatch):
    monkeypatch.setattr(_arff_rows, "_BLOCK_CHARACTERS", 50)
    rows = "1,a,0,1\n\n% note\n" * 40
    assert len(pm.load(write(tmp_path, "x.arff", HEADER + rows + "{0 2}"), labels=2)) == 41
    with pytest.raises(pm.DataError, match=r"line 127: attribute 'c' .*did you mean 'bb'"):
        pm.load(write(tmp_path, "x.arff", HEADER + rows + "1,bbb,0,1"), labels=2)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Infinity,a,0,1", "not a finite number"),
        ("1_000,a,0,1", "not a finite number"),
        ("{0 1_0}", "not a finite number"),
        ("1,a,0,1,{-2}", "weight '-2'"),
        ("1,a,0,1,{heavy}", "weight 'heavy'"),
        ("1,'a,0,1", "quote is not closed"),
        ("{4 1}", "from 0 to 3"),
        ("{0 1,0 2}", "in order"),
        ("{0 1,2", "sparse row must"),
    ],
)
def test_bad_rows(tmp_path, row, cause):
    with pytest.raises(pm.DataError, match=f"line 7: .*{cause}"):
        pm.load(write(tmp_path, "x.arff", HEADER + row), labels=2)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_encodings_and_old_line_ends(tmp_path, encoding):
    text = (HEADER + "1,a,0,1\n").replace(" x ", " €é ").replace("\n", "\r")
    assert (
        pm.load(write(tmp_path, "x.arff", text.encode(encoding)), labels=2).feature_names[0] == "€é"
    )


def test_an_encoding_can_be_named(tmp_path):
    path = write(tmp_path, "x.arff", (HEADER + "1,a,0,1").replace(" x ", " λ ").encode("cp1253"))
    assert pm.load(path, labels=2, encoding="cp1253").feature_names[0] == "λ"
    with pytest.raises(pm.DataError, match=r"line 2: .*encoding="):
        pm.load(path, labels=2, encoding="utf-8")


def test_a_workbook_or_a_cut_gzip_file_is_called_what_it_is(tmp_path):
    with zipfile.ZipFile(tmp_path / "x.ods", "w") as workbook:
        workbook.writestr("xl/workbook.xml", "<workbook/>")
    with pytest.raises(pm.DataError, match=r"not text \(application/.*workbook as .xlsx or CSV"):
        pm.load(tmp_path / "x.ods", labels=2)
    with pytest.raises(pm.DataError, match="cut short"):
        pm.load(write(tmp_path, "x.arff.gz", gzip.compress(HEADER.encode())[:-9]), labels=2)


def test_numeric_targets(tmp_path):
    text = HEADER.replace("{0,1}", "numeric")
    binary = write(tmp_path, "binary.arff", text + "1,a,0,?")
    assert pm.load(binary, labels=2).Y.tolist() == [[0, -1]]
    assert pm.load(binary, labels=2, task="regression").task == "regression"
    signed = write(tmp_path, "signed.arff", text + "1,a,-1,1\n2,a,0,1")
    assert pm.load(signed, labels=2).Y.dtype == np.float64
    with pytest.raises(pm.DataError, match="line 7: label 'p' is -1"):
        pm.load(signed, labels=2, task="classification")


def test_bags_made_from_arrays_get_an_identifier(tmp_path):
    bags = [np.array([[1.0], [2.0]]), np.empty((0, 1))]
    data = pm.MultiLabelInstances.from_arrays(bags, [[1, 0], [0, 1]], label_names=["bag", "id"])
    data.save(tmp_path / "bags.arff")
    copy = pm.load(tmp_path / "bags.arff")
    assert copy.column_names == ["id_", "bag_", "bag", "id"]
    assert [bag.tolist() for bag in copy.X] == [[[1], [2]], []]


def test_storage_can_be_chosen_and_gzip_is_repeatable(tmp_path):
    data = replace(pm.load("outings"), relation="mine")
    for name in ("a.arff.gz", "b.arff.gz"):
        data.save(tmp_path / name, sparse=True)
    assert (tmp_path / "a.arff.gz").read_bytes() == (tmp_path / "b.arff.gz").read_bytes()
    pm.load(tmp_path / "a.arff.gz").save(tmp_path / "dense.arff", sparse="false")
    assert pm.load(tmp_path / "a.arff.gz").features.is_sparse
    assert_same(pm.load(tmp_path / "dense.arff"), data)


def test_an_unrelated_xml_file_is_not_replaced(tmp_path):
    write(tmp_path, "pom.xml", "<project/>")
    with pytest.raises(FileExistsError, match="not a label file"):
        pm.load("outings").save(tmp_path / "pom.arff")
    assert [path.name for path in tmp_path.iterdir()] == ["pom.xml"]


def with_filters(folder, count, *filters):
    added = "".join(f"-weka.filters.unsupervised.{name}" for name in filters)
    declared = "".join(f"@attribute {name} {{0,1}}\n" for name in "abcd")
    return write(folder, "x.arff", f"@relation 'r: -C {count}{added}'\n{declared}@data\n1,0,0,1")


@pytest.mark.parametrize(
    ("count", "name"),
    [
        (2, "attribute.Reorder-R3-last,1,2"),
        (2, "attribute.Remove-R2-3"),
        (2, "attribute.Remove-Rfirst,5"),
        (2, "attribute.Remove-V-R3-6"),
        (2, "attribute.RemoveUseless-M99.0"),
        (-2, "attribute.StringToWordVector-R1-W1000"),
        (-2, "attribute.Remove-R3"),
    ],
)
def test_a_label_count_is_refused_where_a_filter_can_have_moved_the_labels(tmp_path, count, name):
    path = with_filters(tmp_path, count, "attribute.Normalize-S1.0-T0.0", name)
    with pytest.raises(pm.DataError, match=r"line 1: .* may have moved .*labels="):
        pm.load(path)
    assert pm.load(path, labels=2).label_names == ["c", "d"]


@pytest.mark.parametrize(
    ("count", "name"),
    [
        (2, "attribute.StringToWordVector-R3-W1000-prune-rate-1.0-N0"),
        (2, "attribute.Remove-R3,7-last"),
        (-2, "attribute.ReplaceMissingValues"),
        (-2, "attribute.NominalToBinary-Rfirst-last"),
    ],
)
def test_a_label_count_is_read_where_none_can(tmp_path, count, name):
    path = with_filters(tmp_path, count, name, "instance.RemovePercentage-P66-V")
    assert pm.load(path).label_names == (["a", "b"] if count > 0 else ["c", "d"])
