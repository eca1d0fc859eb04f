"""What the encoder takes each column for, and what it makes of it."""

from datetime import date

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.preprocessing import StandardScaler

import pymulan as pm
from pymulan._util import as_dense
from tests.encoding.tables import trees


def kinds(X, **parameters):
    return {a.name: a.kind for a in pm.TableEncoder(**parameters).fit(X).attributes_}


def table(encoder, X):
    return pd.DataFrame(as_dense(encoder.transform(X)), columns=encoder.get_feature_names_out())


def test_each_kind_of_column_has_readable_names():
    X, _ = trees()
    encoder = pm.TableEncoder().fit(X)
    cells = table(encoder, X)
    assert {"note: oak", "note: old tree", "note: piece ' oak'", "seen: elapsed days"} < set(cells)
    np.testing.assert_array_equal(cells["note: oak"] > 0, X.note.str.contains("oak"))
    np.testing.assert_array_equal(cells["soil=peat"], X.soil == "peat")
    np.testing.assert_array_equal(cells["seen: weekday=Sun"], X.seen.dt.day_name() == "Sunday")
    np.testing.assert_array_equal(cells["seen: month=Mar"], X.seen.dt.month == 3)
    np.testing.assert_array_equal(cells["seen: hour=7"], X.seen.dt.hour == 7)
    features = encoder.encode(X)
    assert features.is_sparse
    assert features.n_values[:6].tolist() == [3, 0, 0, 12, 7, 24]
    assert encoder.is_term_.tolist() == [name.startswith("note") for name in features.names]


def test_text_is_where_over_half_the_values_are_distinct_unless_it_is_named():
    X = pd.DataFrame({"half": list("abcdeabcde"), "more": list("abcdefabcd")})
    assert kinds(X) == {"half": "nominal", "more": "string"}
    assert kinds(X, text="half") == {"half": "string", "more": "nominal"}
    assert kinds(X.astype("category")) == {"half": "nominal", "more": "nominal"}
    assert kinds(trees()[0], text=[])["note"] == "string"
    with pytest.raises(pm.DataError, match=r"text column 'halve'.*'half'"):
        kinds(X, text=["halve"])


def test_codes_of_digits_can_be_named_as_text():
    codes = pd.DataFrame({"code": np.arange(4000, 4040)})
    encoders = [
        pm.TableEncoder("code").fit(X)
        for X in (codes, codes.astype(str), pm.MultiLabelInstances.from_arrays(codes, np.eye(40)))
    ]
    for encoder in encoders:
        pd.testing.assert_frame_equal(table(encoder, codes), table(encoders[0], codes.astype(str)))


def test_numbers_are_standardised_and_gaps_stay_missing():
    X = np.random.default_rng(0).normal(1e9, 3, (30, 3))
    X[:, 1], X[4, 2] = 0.1, np.nan
    encoder = pm.TableEncoder().fit(X)
    expected = StandardScaler().fit_transform(X)
    np.testing.assert_allclose(encoder.encode(X).matrix, expected, atol=1e-6)
    np.testing.assert_allclose(encoder.transform(X), np.nan_to_num(expected), atol=1e-6)


def test_sparse_numbers_stay_sparse():
    X = sparse.random_array((50, 2000), density=0.02, rng=0, format="csr")
    encoded = pm.TableEncoder().fit_transform(X)
    assert encoded.nnz == X.nnz
    expected = StandardScaler(with_mean=False).fit_transform(X)
    np.testing.assert_allclose(encoded.toarray(), expected.toarray())


@pytest.mark.parametrize(
    "convert",
    [
        lambda X: X.assign(seen=X.seen.astype(str)),
        lambda X: X.assign(seen=X.seen.dt.strftime("%d/%m/%Y %H:%M")),
        lambda X: X.assign(seen=X.seen.astype(object)),
        lambda X: X.assign(seen=X.seen.dt.as_unit("s")),
        lambda X: X.astype({"note": "string", "soil": "category", "height": "Float64"}),
        pl.from_pandas,
        lambda X: pm.MultiLabelInstances.from_arrays(X, trees()[1]),
        lambda X: pm.MultiLabelInstances.from_arrays(X, trees()[1]).to_frames()[0],
    ],
)
def test_every_form_of_a_table_gives_the_same(convert):
    X, _ = trees()
    encoder, other = pm.TableEncoder().fit(X), pm.TableEncoder().fit(convert(X))
    for fitted, rows in ((other, convert(X)), (other, X), (encoder, convert(X))):
        pd.testing.assert_frame_equal(table(fitted, rows), table(encoder, X))


@pytest.mark.parametrize(
    "convert", [list, tuple, np.array, pd.array, pd.Index, pd.Series, pl.Series]
)
def test_bare_texts_are_one_column_of_text(convert):
    texts = ["old oak", "old oak", "old oak", "young elm"]
    encoder = pm.TableEncoder().fit(convert(texts))
    assert table(encoder, convert(["an elm"]))["text: elm"][0] == 1
    with pytest.raises(pm.DataError, match="put it in a list"):
        encoder.transform("an elm")


def test_an_array_of_objects_is_matched_by_position():
    X = trees()[0]
    expected = as_dense(pm.TableEncoder().fit_transform(X))
    np.testing.assert_array_equal(as_dense(pm.TableEncoder().fit_transform(X.to_numpy())), expected)
    np.testing.assert_array_equal(as_dense(pm.TableEncoder().fit(X).transform(X.values)), expected)
    with pytest.raises(pm.DataError, match="X has 1 features"):
        pm.TableEncoder().fit(X).transform(["old oak"])


def test_dates_follow_the_clock_of_their_training_zone():
    moments = pd.Series(pd.date_range("2024-03-28", periods=40, freq="7h", tz="Europe/Paris"))
    encoder = pm.TableEncoder().fit(moments.to_frame("seen"))
    expected = encoder.encode(moments.to_frame("seen"))
    np.testing.assert_array_equal(expected.column(3), moments.dt.hour)
    naive, in_tokyo = moments.dt.tz_localize(None), moments.dt.tz_convert("Asia/Tokyo")
    for later in (naive, naive.astype(str), in_tokyo, in_tokyo.astype(str)):
        np.testing.assert_array_equal(
            encoder.encode(later.to_frame("seen")).matrix, expected.matrix
        )
    as_polars = pl.from_pandas(moments.to_frame("seen"))
    np.testing.assert_array_equal(
        pm.TableEncoder().fit(as_polars).encode(as_polars).matrix, expected.matrix
    )


def test_days_have_no_hour_and_may_be_missing():
    X = pd.DataFrame({"day": [date(2024, 1, 1), None, date(2024, 2, 2)]})
    features = pm.TableEncoder().fit(X).encode(X)
    assert features.names == ("day: elapsed days", "day: month", "day: weekday")
    np.testing.assert_allclose(features.matrix, [[-1, 0, 0], [np.nan] * 3, [1, 1, 4]])


def test_an_unreadable_date_is_named():
    X = pd.DataFrame({"day": ["2024-01-05", "2024-01-06", "", "2024-02-07"]})
    encoder = pm.TableEncoder().fit(X)
    with pytest.raises(pm.DataError, match="'day' held dates in training, but here 'soon'"):
        encoder.transform(X.replace("", "soon"))
    with pytest.raises(pm.DataError, match="'day' holds '2024-02-30', which is no date"):
        encoder.fit(X.replace("", "2024-02-30"))
    with pytest.raises(pm.DataError, match="day may be first or second; convert it"):
        encoder.fit(pd.DataFrame({"day": ["01/02/2024", "03/04/2024"]}))


def test_a_new_category_is_missing_with_a_warning():
    X = pd.DataFrame({"soil": ["clay", "peat", "sand"] * 2, "plot": pd.Categorical([1, 2] * 3)})
    encoder = pm.TableEncoder().fit(X)
    with pytest.warns(pm.DataWarning) as caught:
        features = encoder.encode(pd.DataFrame({"soil": ["chalk", "sand"], "plot": [2, 7]}))
    assert [str(each.message).split(",")[0] for each in caught] == [
        "column 'soil' holds 'chalk'",
        "column 'plot' holds '7'",
    ]
    np.testing.assert_array_equal(features.matrix, [[np.nan, 1], [2, np.nan]])


def test_an_empty_text_is_a_warning_and_a_column_without_words_an_error():
    with pytest.warns(pm.DataWarning, match="'text' has an empty text"):
        encoded = pm.TableEncoder().fit_transform(["old oak", " ", None, "old elm"])
    assert (np.diff(encoded.indptr) > 0).tolist() == [True, False, False, True]
    for X in (["", " "], ["-", "..."], pd.DataFrame({"note": ["", " "]})):
        with pytest.raises(pm.DataError, match="no training row has a word"):
            pm.TableEncoder().fit(X)
    X = pd.DataFrame({"note": ["", ""], "height": [1, 2]})
    with pytest.raises(pm.DataError, match="no training row has a word"):
        pm.TableEncoder("note").fit(X)
    with pytest.warns(pm.DataWarning, match="'note' is empty in every training row"):
        encoder = pm.TableEncoder().fit(X)
    assert encoder.transform(X).tolist() == [[0, -1], [0, 1]]


def test_the_training_rows_alone_decide():
    """The data set's declarations also hold what only the other rows have."""
    X = pd.DataFrame(
        {
            "code": ["a", "b"] * 10 + [f"c{row}" for row in range(60)],
            "note": ["all is well here"] * 20 + [f"leak number {row} here" for row in range(60)],
            "soil": pd.Categorical(["clay", "sand"] * 10 + ["leak"] * 60),
            "size": [1.0, 3.0] * 10 + [1000.0] * 60,
        }
    )
    data = pm.MultiLabelInstances.from_arrays(X, np.ones((80, 2)))
    assert kinds(data)["code"] == kinds(data)["note"] == "string"
    for training in (data.take(slice(20)), data.to_frames()[0][:20], X[:20]):
        encoder = pm.TableEncoder().fit(training)
        values = [attribute.values for attribute in encoder.attributes_]
        assert values == [("a", "b"), ("all is well here",), ("clay", "sand"), ()]
        assert encoder.encode(training).column(3).tolist() == [-1, 1] * 10


@pytest.mark.filterwarnings("ignore::pymulan.DataWarning")
def test_missing_texts_are_taken_alone_as_in_a_batch():
    encoder = pm.TableEncoder().fit(["old oak", "old elm"])
    for texts in ([None], [np.nan], pd.Series([None], dtype="str"), [[None]]):
        assert encoder.transform(texts).toarray().tolist() == [[0] * len(encoder.is_term_)]
    assert encoder.transform([]).shape[0] == 0


@pytest.mark.filterwarnings("ignore::pymulan.DataWarning")
@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_a_column_of_words_may_be_missing_throughout_a_fold(dtype):
    X = pd.DataFrame({"soil": pd.Series([None, None, "peat"], dtype=dtype), "height": [1, 3, 2]})
    assert pm.TableEncoder().fit(X[:2]).transform(X).tolist() == [[0, -1], [0, 1], [0, 0]]


def test_a_number_among_sentences_is_text():
    X = trees()[0]
    assert kinds(X.assign(note=[42, *X.note[1:]]))["note"] == "string"


def test_the_matrix_is_dense_or_sparse_whatever_the_batch():
    X = pd.DataFrame({"count": [0] * 39 + [1], "answer": ["no"] * 39 + ["yes"]})
    encoder = pm.TableEncoder().fit(X)
    np.testing.assert_array_equal(encoder.transform(X[:1]), encoder.transform(X)[:1])
    with pytest.warns(pm.DataWarning, match="'maybe'"):
        assert isinstance(encoder.transform(X.assign(answer="maybe")), np.ndarray)
    customers = pd.DataFrame({"customer": [f"c{row // 3}" for row in range(3600)]})
    assert sparse.issparse(pm.TableEncoder().fit(customers).transform(customers[:5]))


@pytest.mark.parametrize("n_values", [101, 1500])
def test_among_many_categories_a_missing_or_new_one_fills_one_cell(n_values):
    X = pd.DataFrame({"shop": [f"s{j}" for j in range(n_values)] * 3 + [None]})
    encoder = pm.TableEncoder().fit(X)
    with pytest.warns(pm.DataWarning, match="'new'"):
        cells = table(encoder, pd.DataFrame({"shop": ["s7", None, "new"]}))
    assert cells.idxmax(axis=1).tolist() == ["shop=s7", "shop=(missing)", "shop=(missing)"]
    assert np.count_nonzero(cells) == 3


def test_many_sentences_are_text_even_if_each_is_repeated():
    notes = [f"the old tree number {j} has fallen" for j in range(40)]
    X = pd.DataFrame({"note": notes * 3, "status": notes[:20] * 6})
    assert kinds(X) == {"note": "string", "status": "nominal"}


def test_a_column_that_holds_one_dash_is_no_text():
    X = pd.DataFrame({"note": [None, "-", None], "height": [1, 2, 3]})
    assert kinds(X)["note"] == "nominal"


def test_half_a_surrogate_pair_is_spelled_out():
    notes = pd.Series([f"old oak {j} cut \ud83d" for j in range(30)], dtype=object)
    X = pd.DataFrame({"note": notes, "kind": pd.Series(["a", "b", "\udc80"] * 10, dtype=object)})
    assert {"kind=\\udc80", "note: ud83d"} < set(table(pm.TableEncoder().fit(X), X))
    data = pm.MultiLabelInstances.from_arrays(X, np.eye(30, 2))
    assert data.to_frames()[0].note[0] == "old oak 0 cut \\ud83d"


def test_many_columns_with_new_categories_give_one_warning():
    table = pd.DataFrame({name: ["red", "blue"] * 5 for name in "abcde"})
    with pytest.warns(pm.DataWarning, match="'a' holds 'green'.* in 4 more columns") as caught:
        pm.TableEncoder().fit(table).transform(table.replace("red", "green"))
    assert len(caught) == 1
