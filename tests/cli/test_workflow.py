"""From a table of text and ids to tags, by `evaluate`, `train` and `predict`."""

import io
import json
import shlex
from pathlib import Path

import pandas as pd
import pytest

import pymulan as pm
from pymulan.classifier import OutputStream
from tests.cli.tickets import tickets
from tests.evaluation.test_streams import streamed

READ = shlex.split("--read tags=topics --read text=body --read ignore=id,customer")
LEARNER = "TunedCut(make_pipeline(TableEncoder(), LinearOneVsAll()))"
QUICK = "BinaryRelevance(NaiveBayes())"
TICKETS = tickets()


@pytest.fixture
def on_tickets(pymulan):
    TICKETS.to_parquet("tickets.parquet")
    return lambda command, *options: pymulan(command, "tickets.parquet", *READ, *options)


@pytest.fixture
def on_weeks(pymulan):
    X, Y = pm.load("outings").to_frames()
    X.assign(week=X.index % 24).join(Y).to_csv("weeks.csv", index=False)
    return lambda command, *options: pymulan(command, "weeks.csv", "--labels", 5, *options)


def test_the_three_commands(pymulan, on_tickets):
    options = "--learner", LEARNER, "--groups", "customer", "--report", "report.html"
    evaluated = on_tickets("evaluate", *options)
    assert evaluated.status == 0
    assert "10-fold cross-validation, grouped by customer" in evaluated.out
    assert "sign in" in Path("report.html").read_text("utf-8")
    assert on_tickets("train", "--learner", LEARNER, "--out", "tickets.model").status == 0

    bodies = ["my parcel is late", "charged twice on my invoice", ""]
    new = pd.DataFrame({"customer": ["new", "newer", "acme01"], "id": [9, 7, 8], "body": bodies})
    for columns in (["body"], ["id", "body"], ["customer", "id", "body", "topics"]):
        rows = new.assign(topics=[["billing"], [], None])[columns]
        rows.to_json("new.jsonl", orient="records", lines=True)
        ended = pymulan("predict", "tickets.model", "new.jsonl", "--tags", "--top", 3)
        found = pd.read_csv(io.StringIO(ended.out))
        tags = found.tags.str.split("|")
        assert (tags.str[0][:2].tolist(), tags.str.len().tolist()) == (
            ["delivery", "billing"],
            [3] * 3,
        )
        assert (
            found.id.tolist() == [9, 7, 8] if "id" in columns else found.row.tolist() == [0, 1, 2]
        )


@pytest.mark.parametrize("split", [("--groups", "customer"), ("--order-by", "id")])
def test_no_word_of_a_test_fold_reaches_training(on_tickets, monkeypatch, split):
    """Each ticket has a word of its own, so a fold's words show which tickets it has read."""
    TICKETS.assign(body=TICKETS.body + " ref" + TICKETS.id.astype(str)).to_parquet(
        "tickets.parquet"
    )
    evaluate, folds = pm.Evaluator.evaluate, []

    def watched(self, model, test, train):
        words = model.estimator_[0].get_feature_names_out()
        folds.append((" ".join(words), train.row_names, test.row_names))
        return evaluate(self, model, test, train)

    monkeypatch.setattr(pm.Evaluator, "evaluate", watched)
    learner = "make_pipeline(TableEncoder(), LinearOneVsAll())"
    assert on_tickets("evaluate", "--learner", learner, "--folds", 3, *split).status == 0
    assert len(folds) == 3
    customers = TICKETS.set_index("id").customer
    for words, trained, tested in folds:
        assert all(customer in words for customer in customers[trained])
        assert not any(f"ref{number}" in words for number in tested)
        if split[0] == "--groups":
            assert not any(customer in words for customer in customers[tested])
        else:
            assert trained.max() < tested.min()


@pytest.mark.parametrize(
    ("options", "evaluate"),
    [
        ("--folds 3 --groups week", lambda e, *given: e.cross_validate(*given, 3, groups="week")),
        ("--holdout 0.25 --order-by week", lambda e, *given: e.holdout(*given, order="week")),
    ],
)
def test_predictions_are_the_evaluators(on_weeks, monkeypatch, options, evaluate):
    command = "evaluate", "-l", QUICK, *options.split(), "--predictions"
    assert "column 'week' makes the folds" in on_weeks(*command, "out.csv").err
    output = evaluate(pm.Evaluator(), pm.make_learner(QUICK), pm.load("weeks.csv", labels=5)).output
    found = pd.read_csv("out.csv", index_col="row").rename_axis(None)
    pd.testing.assert_frame_equal(found, output.to_frame(), check_dtype=False)
    monkeypatch.delattr(OutputStream, "whole")
    with streamed(32):
        assert on_weeks(*command, "out.jsonl", "--top", 2).status == 0
    rows = map(json.loads, Path("out.jsonl").read_text().splitlines())
    assert {row["row"]: row["tags"] for row in rows} == output.to_tags(2).to_dict()


def test_a_test_files_predictions_and_report(on_tickets):
    TICKETS[:20].assign(id=range(20, 0, -1)).to_parquet("test.parquet")
    options = "--test", "test.parquet", "--predictions", "out.csv", "--report", "report.html"
    assert on_tickets("evaluate", "-l", LEARNER, *options).status == 0
    assert pd.read_csv("out.csv").id.tolist() == list(range(20, 0, -1))
    assert "20 test examples" in Path("report.html").read_text("utf-8")


def test_a_list_of_columns_may_come_in_parts(on_tickets):
    TICKETS.assign(shop=TICKETS.customer).to_parquet("tickets.parquet")
    assert on_tickets("train", "--read", "ignore=shop", "-l", LEARNER, "--out", "model").status == 0
    assert pm.load_model("model").n_features_in_ == 1


def test_split_writes_whole_groups(on_weeks):
    options = "--groups", "week", "--stratify", "iterative", "--format", "csv"
    assert on_weeks("split", "--folds", 2, *options).status == 0
    train, test = (pd.read_csv(f"weeks-folds/weeks-1-{part}.csv") for part in ("train", "test"))
    assert sorted([*train.week.unique(), *test.week.unique()]) == list(range(24))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--report out.pdf", "end the name in .html"),
        ("--report no/out.html", "its folder does not exist"),
        ("--predictions out.xlsx", "written as .csv, .tsv or .jsonl"),
        ("--predictions weeks.csv", "is an input"),
        ("--test test.csv --predictions test.csv", "is an input"),
        ("--tags", "--tags goes with --predictions"),
        ("--groups weak", "unknown column 'weak'; did you mean 'week'"),
        ("--groups week --test test.csv", "--groups goes with --folds or --holdout"),
        ("--order-by week --groups sky", "--order-by and --groups cannot be combined"),
        ("--order-by week --stratify iterative", "--order-by and --stratify cannot"),
        ("--order-by week --repeats 2", "--order-by and --repeats cannot"),
    ],
)
def test_a_mistake_is_found_before_the_work(on_weeks, monkeypatch, options, cause):
    monkeypatch.delattr(pm.Evaluator, "train_test")
    Path("test.csv").touch()
    ended = on_weeks("evaluate", "-l", QUICK, *options.split())
    assert (ended.status, cause in ended.err) == (2, True), ended.err


def test_validation_rows_set_the_thresholds(pymulan):
    train, dev = (pm.load("outings", split=part) for part in ("train", "test"))
    train.save("a.arff")
    dev.save("b.arff")
    command, learner = ("train", "a.arff", "--validation", "b.arff", "-l"), f"TunedCut({QUICK})"
    assert pymulan(*command, learner, "--out", "model").status == 0
    expected = pm.make_learner(learner).build(train, validation=dev).thresholds_
    assert pm.load_model("model").thresholds_.tolist() == expected.tolist()
    assert "has no use for --validation" in pymulan(*command, QUICK, "--out", "model").err
    assert "is an input" in pymulan(*command, learner, "--out", "b.xml").err
