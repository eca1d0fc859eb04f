import re

import pytest

import pymulan as pm
from pymulan.checks._mulan_output import read_mulan_output
from pymulan.evaluation import four_decimals
from tests import reference

LEARNER = "BinaryRelevance(NaiveBayes())"
NOISE = "Loading the dataset\nFold 1/10\nTime: 12.5\nWARNING: version 3.9.7; 1.0;\n"


@pytest.fixture(scope="module")
def folds():
    return pm.Evaluator().cross_validate(pm.make_learner(LEARNER), pm.load("outings"))


@pytest.fixture
def compare(tmp_path):
    def against(content, *split, **options):
        path = tmp_path / "mulan.txt"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        data = split or [reference.load("outings")]
        return pm.parity(pm.make_learner(LEARNER), *data, mulan_output=path, **options)

    return against


def test_javas_recorded_holdout_agrees_as_text_and_as_csv(compare):
    measures = reference.recorded_run("outings", "holdout", LEARNER)["measures"]
    split = reference.load("outings", "train"), reference.load("outings", "test")
    text = "".join(f"{name}: {four_decimals(value)}\n" for name, value in measures.items())
    for printed in (text, "".join(f"{four_decimals(value)};" for value in measures.values())):
        report = compare(NOISE + printed, *split)
        assert report.agrees
        assert (len(report.measures), report.differing_predictions) == (len(measures), None)


@pytest.mark.parametrize("layout", [str, lambda result: result.to_mulan_csv()])
@pytest.mark.parametrize(
    "encode",
    [
        *(lambda t, e=e: t.encode(e) for e in ("utf-8-sig", "utf-16", "cp1252", "cp850")),
        *(lambda t, s=s: t.replace("±", s).encode() for s in ("?", "Â±", "+/-", " ± ", "+-")),
        lambda text: re.sub(r"(\d)\.(\d)", r"\1,\2", text).replace("\n", "\r\n").encode(),
        lambda text: "".join(f"12:30:01.5 [java] INFO: {t}\n" for t in text.split("\n")).encode(),
    ],
)
def test_every_usual_spelling_is_read(folds, tmp_path, layout, encode):
    (tmp_path / "out").write_bytes(encode(NOISE + layout(folds) + "\nBUILD SUCCESS\n"))
    (result,) = read_mulan_output(tmp_path / "out")
    assert result.named(list(folds.mean)) == list(folds.mean)
    assert result.values == pytest.approx(list(folds.mean.values()), abs=5e-5, nan_ok=True)
    assert result.deviations == pytest.approx(list(folds.std.values()), abs=5e-5, nan_ok=True)


def test_nan_is_read_and_a_label_named_like_a_measure_is_not(tmp_path):
    text = "Macro-averaged AUC: NaN±NaN\nsport: 0.5000±0.1000 Coverage: 0.7000±0.1000 \n"
    (tmp_path / "out").write_text(text, encoding="utf-8")
    (result,) = read_mulan_output(tmp_path / "out")
    assert (result.names, str(result.deviations)) == (["Macro-averaged AUC"], "[nan]")


def test_one_wrong_digit_in_a_mean_or_a_deviation_is_found(folds, compare):
    mean, std = folds.mean["Coverage"], folds.std["Coverage"]
    for shift in ((1e-4, 0), (0, 1e-4)):
        wrong = f"Coverage: {round(mean, 4) + shift[0]:.4f}±{round(std, 4) + shift[1]:.4f}"
        report = compare(re.sub("Coverage: .*", wrong, str(folds)))
        assert (report.agrees, report.differing_measures) == (False, ["Coverage"])
    assert not compare(str(folds), seed=2).agrees


def test_of_several_results_the_nearest_is_taken(folds, compare):
    other = re.sub(r": 0\.", ": 1.", str(folds))
    report = compare(other + str(folds))
    assert report.agrees
    assert report.printed_at == other.count("\n") + 1
    assert not compare(other + str(folds).partition("\n")[0]).agrees


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (NOISE, "none of Mulan's results"),
        (b"\xff\x00\x81" * 50, "none of Mulan's results"),
        ("Hamming Loss: 0.2000\n", "name the test set"),
        ("0.1000±0.0100;0.2000±0.0100;", "lists 2 values"),
        ("Hamming Loss: 0.2000±0.1000\nCoverage: 1.0000\n", "only some measures"),
        ("Macro RMSE: 0.2000±0.1000\n", "does not give"),
    ],
)
def test_a_file_that_cannot_be_compared_is_an_error_not_a_pass(compare, content, message):
    with pytest.raises(pm.DataError, match=message):
        compare(content)
