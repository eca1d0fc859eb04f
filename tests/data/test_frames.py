"""Frames of any library: columns by name, rows by index, and text as text."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import pymulan as pm
from tests.io.files import write

ROWS = np.arange(40)
X = {"heat": ROWS * 1.0, "torque": ROWS * 7 % 40, "sky": ["rain", "sun", None, "fog"] * 10}
Y = {"melts": ROWS > 25, "snaps": (X["torque"] > 25).astype(int), "rusts": 1 * (ROWS % 4 == 0)}
every_library = pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])


def backwards(columns):
    return dict(reversed(columns.items()))


@every_library
def test_columns_are_matched_by_name(frame):
    model = pm.BinaryRelevance().fit(frame(X), frame(Y))
    assert (list(model.feature_names_in_), model.label_names_) == (list(X), list(Y))
    expected = pm.BinaryRelevance().fit(pd.DataFrame(X), pd.DataFrame(Y)).predict(pd.DataFrame(X))
    np.testing.assert_array_equal(model.predict(frame(backwards(X))), expected)
    for score in (pm.scorer("Subset Accuracy"), pm.BinaryRelevance.score):
        assert score(model, frame(X), frame(backwards(Y))) == pm.subset_accuracy(frame(Y), expected)
    assert pm.hamming_loss(frame(Y), frame(backwards(Y))) == 0
    with pytest.raises(pm.DataError, match="lacks column 'heat'"):
        model.predict(frame({"torque": X["torque"], "sky": X["sky"]}))


@every_library
def test_whatever_takes_a_frame_takes_any(frame):
    data = pm.MultiLabelInstances.from_frame(frame(X | Y), labels=list(Y))
    assert data.features.attributes[2] == pm.Attribute("sky", "nominal", ("fog", "rain", "sun"))
    assert len(pm.bags_from_frame(frame({"day": ROWS // 4} | X | Y), "day", 3)) == 10
    selector = pm.BinaryRelevanceSelector(k=3).fit(frame(X), frame(Y))
    assert list(selector.transform(frame(backwards(X)))) == list(X)
    assert list(pm.MLROS().fit_resample(frame(X), frame(Y))[1]) == list(Y)
    tree = pm.J48().fit(frame(X), Y["snaps"])
    np.testing.assert_array_equal(tree.predict(frame(backwards(X))), Y["snaps"])
    regressor = pm.SingleTargetRegressor().fit(frame(X), frame({"a": ROWS, "b": -ROWS}))
    assert regressor.score(frame(X), frame({"b": -ROWS, "a": ROWS})) == pytest.approx(1)


def test_an_enum_declares_its_values():
    sky = pl.Series("sky", ["sun", "rain"], pl.Enum(["sun", "rain", "snow"]))
    data = pm.MultiLabelInstances.from_arrays(sky.to_frame(), [[0], [1]])
    assert data.features.attributes[0].values == ("sun", "rain", "snow")


def test_predictions_keep_the_index():
    table = pd.DataFrame(X | Y).sort_values("torque")
    model = pm.BinaryRelevance().fit(table[list(X)], table[list(Y)])
    data = pm.MultiLabelInstances.from_frame(table, labels=3)
    for output in (model.make_prediction(table), pm.Evaluator().evaluate(model, data).output):
        assert output.to_frame().snaps.sort_index().tolist() == Y["snaps"].tolist()
        assert output.take([3, 1]).to_frame().index.tolist() == table.index[[3, 1]].tolist()
        assert output.to_frame(index=False).index.tolist() == ROWS.tolist()
    assert model.make_prediction(data.take([2])).to_frame().index.tolist() == [table.index[2]]


@pytest.mark.parametrize("names", [list("zyxw"), [7, 5, 3, 1]])
def test_bags_keep_their_names(names):
    table = pd.DataFrame({"photo": np.repeat(names, 2), "blue": np.arange(8.0)})
    bags = pm.bags_from_frame(table.assign(lake=table.blue > 3, sand=table.blue < 4), "photo", 2)
    assert pm.MIMLSVMPlus().build(bags).make_prediction(bags).to_frame().index.tolist() == names


def sightings(kinds):
    table = pd.DataFrame({"kind": kinds})
    return table.assign(stings=1 * (table.kind == "bee"), purrs=1 * (table.kind == "cat"))


@pytest.mark.parametrize("source", ["frame", "bags", "csv"])
def test_the_bare_codes_of_another_table_are_refused(tmp_path, source):
    def data_of(kinds):
        table = sightings(kinds)
        if source == "csv":
            return pm.load(write(tmp_path, "x.csv", table.to_csv(index=False)), labels=2)
        if source == "bags":
            return pm.bags_from_frame(table.reset_index(), "index", 2)
        return pm.MultiLabelInstances.from_frame(table, 2)

    learner = pm.MIMLSVMPlus() if source == "bags" else pm.BinaryRelevance()
    model, test = learner.build(data_of(["ant", "bee", "cat"] * 10)), data_of(["bee", "cat"])
    np.testing.assert_array_equal(model.predict(test), test.Y)
    with pytest.raises(pm.DataError, match="'kind' held text"):
        model.predict(test.X)


def test_codes_that_a_file_declares_or_that_equal_their_values_are_read():
    outings, topics = pm.load("outings"), pm.load("topics")
    for model, data in (
        (pm.BinaryRelevance().build(outings), outings),
        (pm.BinaryRelevance().fit(*topics.to_frames()), topics),
    ):
        np.testing.assert_array_equal(model.predict(data.X), model.predict(data))


def questions(numbers, wording="why is {} number {} so salty"):
    foods = [("bread", "soup")[n % 2] for n in numbers]
    titles = [wording.format(food, n) for n, food in zip(numbers, foods, strict=True)]
    return pd.DataFrame({"title": titles}).join(pd.get_dummies(foods, dtype=int))


def vectorized(in_columns):
    words = (
        make_column_transformer((TfidfVectorizer(), "title")) if in_columns else TfidfVectorizer()
    )
    return make_pipeline(words, pm.BinaryRelevance(LogisticRegression()))


@pytest.mark.parametrize(
    "learner",
    [
        *("BinaryRelevance()", "RAkEL(k=2)", "Resampled(MLSOL())", "MultiLabelRandomForest()"),
        *("ScikitLearner(KNeighborsClassifier())", "BinaryRelevanceSelector()"),
    ],
)
def test_free_text_is_refused_by_name(learner):
    table = questions(range(40))
    with pytest.raises(pm.DataError, match=r"'title' holds text.*TableEncoder.*ignore=title"):
        pm.make_learner(learner).fit(table[["title"]], table[["bread", "soup"]])


def test_long_categories_are_no_free_text():
    table = questions([0, 1] * 20)
    model = pm.BinaryRelevance().fit(table[["title"]], table[["bread", "soup"]])
    assert model.score(table, table[["bread", "soup"]]) == 1


@pytest.mark.parametrize("in_columns", [False, True])
@pytest.mark.parametrize("wording", ["why is {} number {} so salty", "{} {}"])
def test_a_vectorizer_gets_new_text(tmp_path, wording, in_columns):
    train, test = (
        pm.MultiLabelInstances.from_frame(questions(numbers, wording), 2)
        for numbers in (range(100), range(100, 110))
    )
    learner, evaluator = vectorized(in_columns), pm.Evaluator(measures="Subset Accuracy")
    assert evaluator.train_test(learner, train, test).measures == {"Subset Accuracy": 1}
    assert evaluator.cross_validate(learner, train, 2).mean == {"Subset Accuracy": 1}
    X, Y = train.to_frames()
    fitted = learner.fit(X if in_columns else X.title, Y)
    assert evaluator.evaluate(fitted, test).measures == {"Subset Accuracy": 1}


def test_a_model_holds_no_training_text(tmp_path):
    data = pm.MultiLabelInstances.from_frame(questions(range(40)), 2)
    model = pm.ScikitLearner(vectorized(False)).build(data)
    assert tuple(model.attributes_) == (pm.Attribute("title", "string"),)
    assert model.predict(pd.DataFrame({"title": ["soup", None]}))[0].tolist() == [0, 1]


def test_a_lone_vectorizer_takes_one_column():
    data = pm.MultiLabelInstances.from_frame(questions(range(40)).reset_index(), 2)
    with pytest.raises(pm.DataError, match=r"make_column_transformer.*'title'"):
        pm.Evaluator().cross_validate(vectorized(False), data)


def test_label_names_that_only_partly_agree_are_refused():
    labels = pd.DataFrame(Y)
    model, renamed = pm.BinaryRelevance().fit(pd.DataFrame(X), labels), labels.copy()
    renamed.columns = ["melts", "snaps", "bends"]
    for score in (pm.scorer("Hamming Loss"), pm.BinaryRelevance.score):
        with pytest.raises(pm.DataError, match="'bends' is in only one"):
            score(model, pd.DataFrame(X), renamed)
    with pytest.raises(pm.DataError, match="'bends' is in only one"):
        pm.hamming_loss(labels, renamed)


def test_a_column_of_label_lists_names_the_binarizer():
    with pytest.raises(pm.DataError, match="MultiLabelBinarizer"):
        pm.BinaryRelevance().fit([[0], [1]], pd.Series([["sea"], ["sea", "sky"]]))


@pytest.mark.parametrize("name", ["BinaryRelevance", "ClassifierChain", "RegressorChain"])
def test_a_feature_may_be_named_like_a_label(tmp_path, name):
    features, labels = pd.DataFrame(X), pd.DataFrame(Y)
    # A twin of a label ties with it, so a chain's answer shows which of the two stands first.
    features = features.assign(twin=labels.melts)
    renamed = features.rename(columns={"heat": "rusts"})
    plain, clashing = (getattr(pm, name)().fit(table, labels) for table in (features, renamed))
    np.testing.assert_array_equal(
        clashing.predict(renamed.assign(twin=False)), plain.predict(features.assign(twin=False))
    )
    with pytest.raises(pm.DataError, match="two columns are named 'rusts'"):
        pm.MultiLabelInstances.from_arrays(renamed, labels).save(tmp_path / "words.arff")


@pytest.mark.parametrize(
    ("learner", "name"), [("BinaryRelevance()", "low_confidence"), ("MMPLearner()", "low_rank")]
)
def test_no_two_columns_of_the_predictions_share_a_name(learner, name):
    labels = pd.DataFrame({"low": Y["snaps"], name: Y["rusts"]})
    output = (
        pm.make_learner(f"MetaLabeler({learner})").fit(ROWS[:, None], labels).make_prediction([[1]])
    )
    with pytest.raises(pm.DataError, match=f"would be named '{name}'"):
        output.to_frame()


def test_one_name_is_one_label_column_and_not_its_letters():
    frame = pd.DataFrame({"a": [0, 1], "b": [1, 1], "ab": [1, 0]})
    data = pm.MultiLabelInstances.from_frame(frame, "ab")
    assert (data.feature_names, data.label_names) == (["a", "b"], ["ab"])


def test_labels_can_be_added_to_a_frame_that_has_notes_on_its_features():
    table = pd.DataFrame({"seen": pd.date_range("2024-01-01", periods=4), "a": [0, 1, 0, 1]})
    X, Y = pm.MultiLabelInstances.from_frame(table, 1).to_frames()
    data = pm.MultiLabelInstances.from_frame(X.assign(b=1 - Y["a"]), 1)
    assert data.features.attributes[0].kind == "date"
    assert data.Y[:, 0].tolist() == [1, 0, 1, 0]
