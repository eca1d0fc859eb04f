"""No column of a file is lost, and none that only names the rows is a feature."""

from datetime import UTC, datetime, timedelta

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pymulan as pm
from pymulan.data import read_dates, written_dates
from tests.io.files import assert_same, write
from tests.parity.live import java_class

SERIAL = np.arange(200)
SCATTERED = np.random.default_rng(1).choice(9000, 200, replace=False)
DAYS = [datetime(2021, 3, 1, tzinfo=UTC) + timedelta(days=9 * n) for n in range(12)]
MILLISECONDS = [day.timestamp() * 1000 for day in DAYS]
either_format = pytest.mark.parametrize("suffix", ["csv", "arff"])


def saved(folder, suffix, **columns):
    table = pd.DataFrame(columns)
    table = table.assign(cat=1 * (2 * table.index < len(table)), dog=table.index % 2)
    pm.MultiLabelInstances.from_frame(table, 2).save(folder / f"pets.{suffix}")
    return folder / f"pets.{suffix}"


def table_of(folder, column, cells, name="x.csv"):
    rows = [f'"{cell}",{n % 2},{1 - n % 2}' for n, cell in enumerate(cells)]
    if name.endswith(".csv"):
        return write(folder, name, "\n".join([f"{column},p,q", *rows]))
    header = f"@relation r\n@attribute {column}\n@attribute p {{0,1}}\n@attribute q {{0,1}}\n@data"
    return write(folder, name, "\n".join([header, *rows]))


@either_format
@pytest.mark.parametrize(
    ("name", "cells"),
    [
        *((name, SCATTERED[:10]) for name in ("id", "ID", "pet_id", "Pet ID", "petId", "petID")),
        ("petid", SERIAL + 5000),
        ("UDI", SERIAL[:100] + 1),
        ("n", np.random.default_rng(0).permutation(SERIAL)),
    ],
)
def test_an_identifier_names_the_rows_unless_it_is_kept(tmp_path, suffix, name, cells):
    path = saved(tmp_path, suffix, **{name: cells, "noise": cells % 3 / 2})
    with pytest.warns(pm.DataWarning, match=f"'{name}' is an identifier"):
        data = pm.load(path, labels=2)
    assert data.feature_names == ["noise"]
    predicted = pm.BinaryRelevance().build(data).make_prediction(data).to_frame()
    assert (predicted.index.name, predicted.index.tolist()) == (name, cells.tolist())
    kept = pm.load(path, labels=2, keep=[name])
    assert (kept.feature_names, kept.X[:, 0].tolist()) == ([name, "noise"], cells.tolist())
    if suffix == "arff":
        assert_same(pm.as_mulan(data), kept)


@either_format
@pytest.mark.parametrize(
    "columns",
    [
        {"grams": SCATTERED},
        {"uric_acid": SCATTERED},
        {"id": SERIAL[:9]},
        {"shop_id": SERIAL // 2},
        {"id": SERIAL / 2},
        {"n": SERIAL[:99]},
        {"noise": SERIAL / 2, "n": SERIAL},
    ],
)
def test_a_measurement_stays(tmp_path, suffix, columns):
    assert pm.load(saved(tmp_path, suffix, **columns), labels=2).feature_names == list(columns)


@pytest.mark.filterwarnings("ignore:.*is an identifier")
@pytest.mark.parametrize("name", ["id", "UDI"])
def test_an_identifier_is_written_back_and_is_no_feature_of_a_part(tmp_path, name):
    data = pm.load(saved(tmp_path, "arff", **{name: SERIAL, "noise": SERIAL / 2}))
    data.save(tmp_path / "whole.arff")
    assert (tmp_path / "whole.arff").read_text() == (tmp_path / "pets.arff").read_text()
    data.take([150, 3, 77]).save(tmp_path / "part.arff")
    part = pm.load(tmp_path / "part.arff")
    assert (part.feature_names, part.row_names.tolist()) == (["noise"], [150, 3, 77])


@pytest.mark.filterwarnings("ignore:.*is an identifier")
def test_an_arff_dictionary_is_read_as_its_file_is(tmp_path):
    dictionary = pm.to_arff_dict(pm.load(saved(tmp_path, "arff", id=SERIAL, x=SERIAL / 2)))
    assert pm.from_arff_dict(dictionary, labels=2).feature_names == ["x"]
    assert pm.from_arff_dict(dictionary, labels=2, keep=["id"], ignore=["x"]).feature_names == [
        "id"
    ]


def test_keep_names_a_column_that_is_not_ignored(tmp_path):
    path = saved(tmp_path, "csv", id=SERIAL, x=SERIAL / 2)
    with pytest.raises(pm.DataError, match="'di', which keep="):
        pm.load(path, labels=2, keep="di")
    with pytest.raises(ValueError, match="both keep= and ignore="):
        pm.load(path, labels=2, keep="id", ignore="id")


def test_names_alone_leave_nothing_to_learn_from(tmp_path):
    with pytest.warns(pm.DataWarning, match="holds names"):
        data = pm.load(table_of(tmp_path, "code", [f"k{n}x" for n in range(40)]), labels=2)
    with pytest.raises(pm.DataError, match="no features"):
        pm.BinaryRelevance(pm.NaiveBayes()).build(data)


@pytest.mark.parametrize(("column", "name"), [("remark", "x.csv"), ("remark string", "x.arff")])
@pytest.mark.parametrize("wording", ["basket {} was rather {} this year", "第{}篮水果今年相当 {}"])
def test_free_text_is_learnt_from_or_refused(tmp_path, column, name, wording):
    remarks = [wording.format(n, ("sour", "sweet")[n % 2]) for n in range(40)]
    data = pm.load(table_of(tmp_path, column, remarks[:30], name), labels=2)
    with pytest.raises(pm.DataError, match="ignore=remark"):
        pm.BinaryRelevance().build(data)
    test = pm.load(table_of(tmp_path, column, remarks[30:], name), like=data)
    learner = pm.make_learner("make_pipeline(CountVectorizer(), BinaryRelevance())")
    assert pm.Evaluator().train_test(learner, data, test).measures["Hamming Loss"] == 0
    for again, options in (("y.arff", {}), ("z.arff", {"sparse": True}), ("y.csv", {})):
        test.save(tmp_path / again, **options)
        assert pm.load(tmp_path / again, labels=2).to_frames()[0].remark.tolist() == remarks[30:]
    with pytest.raises(pm.DataError, match="'remark'"):
        data.save(tmp_path / "y.svm")


def test_an_arff_string_that_repeats_is_not_left_out(tmp_path):
    path = table_of(tmp_path, "taste string", ["sour", "sweet"] * 5, "x.arff")
    with pytest.raises(pm.DataError, match="ignore=taste"):
        pm.BinaryRelevance().build(pm.load(path, labels=2))


@pytest.mark.parametrize(
    "spelling",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d/%m/%y", "%m/%d/%Y", "%d-%b-%y", "%d %B %Y"),
        *("%b %d, %Y", "%A, %B %d, %Y", "%Y-%m-%dT%H:%M:%SZ", "%m/%d/%Y %I:%M %p"),
        "%Y-%m-%d 02:00:00+02:00",
    ],
)
def test_a_csv_date_is_wekas_number_however_it_is_spelt(tmp_path, spelling):
    cells = [day.strftime(spelling) for day in DAYS]
    data = pm.load(table_of(tmp_path, "picked", [*cells, ""]), labels=2)
    np.testing.assert_array_equal(data.X[:, 0], [*MILLISECONDS, np.nan])
    model = pm.BinaryRelevance(pm.NaiveBayes()).build(data)
    expected = model.predict_proba(data)[:1]
    # By itself the first date leaves day and month in doubt, which the training file settles.
    first = pm.load(table_of(tmp_path, "picked", cells[:1]), like=data)
    for new in (first, pd.DataFrame({"picked": cells[:1]}), pd.DataFrame({"picked": DAYS[:1]})):
        np.testing.assert_array_equal(model.predict_proba(new), expected)
    for name in ("y.arff", "y.csv"):
        data.take([0, 12]).save(tmp_path / name)
        np.testing.assert_array_equal(pm.load(tmp_path / name, labels=2).X, data.X[[0, 12]])


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["01/02/2024", "03/04/2024"], "'01/02/2024'.*first or second.*day_first="),
        (["21-03-05", "21-04-06"], "year may be first or last"),
        (["13/02/2024", "02/14/2024"], "line 3.*'02/14/2024', which is no date"),
        (["2024-01-31", "2024-02-31"], "line 3.*'2024-02-31'"),
        (["2024-01-31", "2024-02-01", "soon"], "line 4.*'soon'.*missing="),
    ],
)
def test_a_doubtful_date_is_refused(tmp_path, cells, message):
    with pytest.raises(pm.DataError, match=message):
        pm.load(table_of(tmp_path, "picked", cells), labels=2)


def test_day_first_settles_it(tmp_path):
    path = table_of(tmp_path, "picked", ["01/03/2021"])
    assert pm.load(path, labels=2, day_first=True).X[0, 0] == MILLISECONDS[0]
    assert pm.load(path, labels=2, day_first="false").X[0, 0] == MILLISECONDS[0] - 57 * 86_400_000


def test_an_arff_date_is_a_feature_and_is_written_back(tmp_path):
    cells = [f"{day:%d %b %Y}" for day in DAYS]
    data = pm.load(table_of(tmp_path, "picked date 'dd MMM yyyy'", cells, "x.arff"), labels=2)
    assert data.X[:, 0].tolist() == MILLISECONDS
    data.save(tmp_path / "y.arff")
    assert "'01 Mar 2021',0,1" in (tmp_path / "y.arff").read_text()
    assert_same(pm.load(tmp_path / "y.arff"), data)


@pytest.mark.parametrize(
    ("pattern", "message"), [("yyyy-MM", "line 6.*'soon'"), ("yyyy-ww", "'ww'")]
)
def test_an_unreadable_arff_date_is_refused_unless_it_is_ignored(tmp_path, pattern, message):
    path = table_of(tmp_path, f"picked date {pattern}", ["soon"], "x.arff")
    with pytest.raises(pm.DataError, match=f"{message}.*ignore=picked"):
        pm.load(path, labels=2)
    assert pm.load(path, labels=2, ignore="picked").n_features == 0


PATTERNS = ["yyyy-MM-dd'T'HH:mm:ss.SSSXXX", "EEE, d MMMM yyyy h:mm:ss.SSS a Z", "yyyyMMddHHmmssSSS"]


@given(st.lists(st.integers(-(10**12), 10**13), min_size=1), st.sampled_from(PATTERNS))
def test_written_dates_are_read_back(milliseconds, pattern):
    texts = written_dates(np.array(milliseconds, dtype=float), pattern)
    assert read_dates(texts, pattern).tolist() == milliseconds


@pytest.mark.java
@pytest.mark.parametrize("pattern", [*PATTERNS, "yyyy-MM-dd", "HH 'o''clock'", "dd.MM.yy HH:mm z"])
def test_java_reads_the_same_dates(pattern):
    java = java_class("java.text.SimpleDateFormat")(pattern, java_class("java.util.Locale").US)
    java.setTimeZone(java_class("java.util.TimeZone").getTimeZone("UTC"))
    moments = np.array(MILLISECONDS) + 47_123_456
    theirs = [str(java.format(java_class("java.util.Date")(int(moment)))) for moment in moments]
    for texts in (theirs, written_dates(moments, pattern)):
        assert read_dates(texts, pattern).tolist() == [java.parse(t).getTime() for t in texts]


def photos(folder, first):
    rows = [f'{n},"{n // 2 % 3}\\n1",{n % 2 * 900},{n % 2},{1 - n % 2}\n' for n in range(24)]
    header = f"@relation photos\n@attribute {first}\n"
    header += "@attribute bag relational\n@attribute blue numeric\n@end bag\n"
    header += "@attribute altitude numeric\n@attribute snow {0,1}\n@attribute sand {0,1}\n@data\n"
    return write(folder, "photos.arff", header + "".join(rows))


@pytest.mark.parametrize(
    "first", ["photo numeric", "photo {" + ",".join(map(str, range(24))) + "}"]
)
def test_a_column_beside_a_bag_is_added_to_its_instances(tmp_path, first):
    path = photos(tmp_path, first)
    data = pm.load(path, labels=2)
    assert (data.feature_names, data.X[1].tolist()) == (["blue", "altitude"], [[0, 900], [1, 900]])
    np.testing.assert_array_equal(
        pm.MIMLSVMPlus().build(data).predict(pm.load(path, like=data)), data.Y
    )
    data.take([5, 2]).save(tmp_path / "again.arff")
    assert pm.load(tmp_path / "again.arff").X[0].tolist() == data.X[5].tolist()
    assert pm.load(path, labels=2, ignore="altitude").feature_names == ["blue"]
