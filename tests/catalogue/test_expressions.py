import pytest
from hypothesis import given
from hypothesis import strategies as st

import pymulan as pm
from pymulan.catalogue import expression_of
from pymulan.catalogue._bridged import BRIDGED
from tests import reference


def test_every_recorded_learner_is_made_and_written_back():
    runs = reference.all_runs("holdout") + reference.all_runs("cv")
    for text in {run["learner"] for _, run in runs}:
        learner = pm.make_learner(text)
        assert type(learner).__name__ == text.partition("(")[0]
        assert repr(pm.make_learner(expression_of(learner))) == repr(learner)


def test_literals_bare_names_pipelines_and_weka_options():
    chain = pm.make_learner(" ClassifierChain(J48,\n order=[1, 0], n_jobs=-1)")
    assert (type(chain.estimator), chain.order, chain.n_jobs) == (pm.J48, [1, 0], -1)
    assert pm.make_learner("SMO('-C 2.5')").C == 2.5
    text = "make_pipeline(StandardScaler(), BinaryRelevance(SVC(class_weight={1: 2.0})))"
    assert expression_of(pm.make_learner(text)) == text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("BinaryRelevence(J48())", "did you mean 'BinaryRelevance'"),
        ("RandomLabel(naivebayes())", "did you mean 'NaiveBayes'"),
        ("BinaryRelevance(BayesNet())", r"write WekaClassifier\('BayesNet'\)"),
        ("RegressorChain(M5P('-M 8'))", r"write WekaRegressor\('M5P'\)"),
        ("RandomLabel(treshold=0.2)", "did you mean 'threshold'"),
        ("RandomLabel(threshold='cardinalty')", "did you mean 'cardinality'"),
        ("RandomLabel(threshold=2)", "threshold must be a number >= 0 and <= 1"),
        ("RandomLabel(BinaryRelevance())", "must be a single-label classifier"),
        ("BinaryRelevance(LinearRegression())", "must be a single-label classifier"),
        ("BinaryRelevance(SMO(C=-1))", "SMO: C must be"),
        ("BinaryRelevance(J48('-R'))", "option -R"),
        ("BinaryRelevance(None, 1, 2)", "too many positional"),
        ("BinaryRelevance(J48()", "cannot read"),
        ("", "cannot read"),
        ("3", "no learner"),
        ("make_pipeline()", "one or more estimators"),
        ("make_pipeline(MLROS(), MLkNN())", r"use Resampled\(MLROS"),
        ("__import__('os').getcwd()", "holds only estimators"),
        ("load('outings')", "unknown learner"),
        ("SMO(C=9**9**9)", "holds only estimators"),
        ("RCut(" * 20 + "MLkNN()" + ")" * 20, "levels deep"),
        ("RCut(" * 3000 + ")" * 3000, "levels deep"),
        ("-" * 15_000 + "1", "levels deep"),
        ("MLkNN()" + " " * 30_000, "at most 20000 characters"),
    ],
    ids=lambda value: value[:30],
)
def test_mistakes_are_named(text, message):
    with pytest.raises(ValueError, match=message):
        pm.make_learner(text)


PIECES = [
    "RAkEL",
    "J48",
    "SMO",
    "(",
    ")",
    "()",
    ",",
    "k=",
    "2",
    "'a'",
    "[",
    "]",
    "{",
    "}",
    ":",
    "*",
]


@given(st.lists(st.sampled_from(PIECES), max_size=8))
def test_any_text_gives_a_learner_or_a_value_error(pieces):
    try:
        learner = pm.make_learner("".join(pieces))
    except ValueError:
        return
    assert hasattr(learner, "fit")


@pytest.mark.java
def test_each_hint_at_the_bridge_names_a_class_of_wekas():
    from pymulan_interop._schemes import make_scheme

    for name, expression in BRIDGED.items():
        scheme = make_scheme(pm.make_learner(expression).classname, None)
        assert scheme.getClass().getSimpleName() == name.removeprefix("Weka")


def test_a_learner_pasted_from_java_is_told_what_to_drop():
    with pytest.raises(ValueError, match="without Java's new"):
        pm.make_learner("new BinaryRelevance(new J48())")
