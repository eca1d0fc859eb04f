import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import pymulan as pm
from pymulan.auto import _bag_learners, _bag_ridges
from pymulan.auto._instance_spaces import _independent_axes
from tests.miml.bags import labelled_bags

BAGS, Y = labelled_bags(60)
NEW_BAGS, NEW_Y = labelled_bags(30, seed=1)


@pytest.fixture(scope="module")
def model():
    return pm.AutoLearner().fit(BAGS, Y)


@pytest.fixture
def one_width(monkeypatch):
    monkeypatch.setattr(_bag_ridges, "_MOST_BAGS_FOR_ALL_WIDTHS", 0)


def test_it_learns_from_bags_with_members_of_every_kind(model):
    assert pm.hamming_loss(NEW_Y, model.with_target("Hamming Loss").predict(NEW_BAGS)) < 0.05
    skills = model.summary().skill
    kinds = ["set kernel (ranks, γ 1)", "nearest instances (whitened, γ 1)", "independent axes"]
    assert skills[[*kinds, "set-kernel SVMs", "forest on instances", "ridge"]].min() > 0.4


def test_an_answer_depends_on_neither_the_batch_nor_the_order_of_instances(model):
    together = model.predict_proba(NEW_BAGS)
    np.testing.assert_allclose(model.predict_proba([NEW_BAGS[3][::-1]]), together[3:4], atol=1e-6)


def test_the_best_instance_is_the_planted_one(model):
    scores = model.instance_scores(NEW_BAGS)
    by_bag = np.split(scores, np.cumsum([len(bag) for bag in NEW_BAGS])[:-1])
    # A bag starts with one instance for each of its labels, in order; chance is under a third.
    found = [
        own[:, y == 1].argmax(axis=0) == np.arange(y.sum())
        for own, y in zip(by_bag, NEW_Y, strict=True)
    ]
    assert np.concatenate(found).mean() > 0.9


@pytest.mark.parametrize("unit", [1e200, 1e307])
def test_numbers_whose_squares_overflow_are_refused_by_name(model, unit):
    huge = [bag * [1, 1, unit, 1] for bag in BAGS]
    with pytest.raises(pm.DataError, match="column 'x2' holds"):
        pm.AutoLearner().fit(huge, Y)
    with pytest.raises(pm.DataError, match="column 'x2' holds"):
        model.predict(huge)


def test_a_saved_model_answers_alike(model, tmp_path):
    model.save(tmp_path / "model.pymulan")
    loaded = pm.load_model(tmp_path / "model.pymulan")
    assert (loaded.predict_proba(NEW_BAGS) == model.predict_proba(NEW_BAGS)).all()


def test_a_model_takes_the_kind_of_example_that_it_learnt_from(model):
    with pytest.raises(pm.DataError, match="fitted on bags, but these are single rows"):
        model.predict(BAGS[0])
    with pytest.raises(pm.DataError, match="fitted on single rows, but these are bags"):
        pm.AutoLearner().fit(BAGS[0][:3], Y[:3]).predict(BAGS)


@pytest.mark.usefixtures("one_width")
def test_bags_are_held_out_whole():
    """A bag's instances are near copies, so any one of them would give away its random labels."""
    random = np.random.default_rng(0)
    bags = random.normal(random.normal(size=(80, 1, 4)), 0.01, size=(80, 5, 4))
    summary = pm.AutoLearner().fit(bags, random.integers(2, size=(80, 3))).summary()
    assert summary.skill.max() < 0.1


@pytest.mark.usefixtures("one_width")
def test_awkward_bags_give_one_model_on_any_number_of_threads():
    def frames(bags):
        skies = [pd.Categorical.from_codes(1 * (bag[:, 0] > 0), ["sun", "rain"]) for bag in bags]
        return [
            pd.DataFrame(bag).add_prefix("x").assign(sky=sky)
            for bag, sky in zip(bags, skies, strict=True)
        ]

    random = np.random.default_rng(0)
    bags = [np.where(random.random(bag.shape) < 0.05, np.nan, bag) for bag in BAGS]
    bags[0], weights = bags[0][:0], random.integers(4, size=len(Y))
    labels = np.where(random.random(Y.shape) < 0.2, -1, np.where(weights[:, None], Y, 1 - Y))
    new = frames([*NEW_BAGS, NEW_BAGS[0][:0]])
    one, two = (
        pm.AutoLearner(n_jobs=n).fit(frames(bags), labels, weights).predict_proba(new)
        for n in (1, 2)
    )
    assert (one == two).all()
    assert pm.auc(NEW_Y, one[:-1]) > 0.95


@pytest.mark.usefixtures("one_width")
def test_sparse_instances_stay_sparse():
    def words(labels):
        return [
            sparse.eye_array(40, format="csr")[[*np.flatnonzero(y), 3 + bag % 30]]
            for bag, y in enumerate(labels)
        ]

    model = pm.AutoLearner().fit(words(Y), Y)
    assert (model.predict(words(NEW_Y)) == NEW_Y).all()
    ridges = [m for m in model.ensemble_.models if isinstance(m, _bag_ridges.BagRidge)]
    assert ridges
    assert all(sparse.issparse(ridge.pooling.landmarks.instances) for ridge in ridges)


@pytest.mark.usefixtures("one_width")
def test_a_dear_member_learns_from_fewer_bags_or_stays_out(monkeypatch):
    monkeypatch.setattr(_bag_learners, "_ALLOWANCES", 0.01)
    monkeypatch.setattr(_bag_learners, "_FEWEST_BAGS", 20)
    monkeypatch.setattr(_bag_learners, "_SECONDS_PER_VISIT", 1)
    names = " ".join(pm.AutoLearner().fit(BAGS, Y).summary().index)
    assert "set-kernel SVMs, " in names
    assert "forest on instances" not in names


def test_independent_axes_undo_a_mixture():
    random = np.random.default_rng(0)
    mixture = np.eye(3) + 0.5 * random.random((3, 3))
    unmixed = np.abs(mixture @ _independent_axes(random.laplace(size=(3000, 3)) @ mixture))
    assert (unmixed.max(axis=1) > 0.85 * unmixed.sum(axis=1)).all()
