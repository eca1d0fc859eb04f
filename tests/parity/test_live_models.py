"""Models that the user's Mulan has just trained and saved predict here as they do there."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pymulan as pm
from tests.parity import java_models as mulan
from tests.reference import assert_same_output, recorded_bipartition

pytestmark = [pytest.mark.java, pytest.mark.mulan]

BASES = [
    *("J48", "J48 -U -A", "J48 -B -M 1", "NaiveBayes", "NaiveBayes -K", "NaiveBayes -D"),
    *("SMO", "SMO -N 1 -M", "SMO -N 2 -C 0.01"),
    *('SMO -K "K=RBFKernel -G 0.5"', 'SMO -M -K "K=PolyKernel -E 2 -L"'),
]
METHODS = {
    "br": mulan.br,
    "lp": lambda base: mulan.lp(base, seed=3),
    "lp-sums": lambda base: mulan.lp(base, method=2, threshold=0.35),
    "chain": lambda base: mulan.chain(base, [2, 0, 3, 1]),
    "rakel": lambda base: mulan.rakel(mulan.chain(base), 3, 2),
}
KINDS = st.sets(
    st.sampled_from(
        ["first", "scattered", "reversed", "sparse", "missing", "missing_labels", "constant"]
    )
).map(lambda kinds: " ".join(sorted(kinds)))
SEEDS = st.integers(0, 1000)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    pm.start_jvm()
    return tmp_path_factory.mktemp("models")


def both_outputs(learner, kinds, seed, folder):
    train, test, labels = mulan.arff_files(kinds, seed)
    mulan.train_and_save(learner, train, labels, folder / "java.model")
    (folder / "test.arff").write_text(test, encoding="utf-8")
    data = pm.load(folder / "test.arff", labels=labels)
    return pm.load_model(folder / "java.model").make_prediction(data), mulan.answers(learner, test)


@pytest.mark.parametrize("method", METHODS)
@given(base=st.sampled_from(BASES), kinds=KINDS, seed=SEEDS)
def test_transformations(folder, method, base, kinds, seed):
    assert_same_output(*both_outputs(METHODS[method](base), kinds, seed, folder), 1e-9)


@given(k=st.integers(1, 12), kinds=KINDS, seed=SEEDS)
def test_mlknn_but_for_its_unseeded_coin(folder, k, kinds, seed):
    ours, java = both_outputs(mulan.mlknn(k, 0.7), kinds, seed, folder)
    np.testing.assert_array_equal(ours.confidences, java["confidences"])
    assert ((ours.bipartition == recorded_bipartition(java)) | (ours.confidences == 0.5)).all()


def test_a_powerset_saved_after_it_drew_ties_goes_on_drawing(folder):
    train, test, labels = mulan.arff_files("")
    learner, path = mulan.lp("J48 -U -M 4"), folder / "used.model"
    mulan.train_and_save(learner, train, labels, path)
    first = mulan.answers(learner, test)
    mulan.java("weka.core.SerializationHelper").write(str(path), learner)
    second = mulan.answers(learner, test)
    assert first != second
    (folder / "test.arff").write_text(test, encoding="utf-8")
    data = pm.load(folder / "test.arff", labels=labels)
    assert_same_output(pm.load_model(path).make_prediction(data), second, 0)


def test_an_untrained_learner_is_refused(folder):
    mulan.java("weka.core.SerializationHelper").write(str(folder / "raw.model"), mulan.br("J48"))
    with pytest.raises(pm.ModelFileError, match="BinaryRelevance that was never trained"):
        pm.load_model(folder / "raw.model")
