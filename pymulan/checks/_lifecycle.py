"""Checks of fitting, predicting and saving, which hold whatever a learner learns."""

import copy
import tempfile
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import clone

from ..catalogue import load_model, misread_part, untrusted_types
from ..classifier import Learner, Offers
from ._trial import LABELS, N_ROWS, ROUNDING, Trial, are_alike, expect, expect_sound


def sound_output(trial: Trial) -> None:
    """The output is rows x labels, in range, and as `offers` declares if that is declared."""
    expect_sound(trial.output, *trial.new_Y.shape)
    declared, found = trial.learner.offers, Offers.of(trial.output)
    if type(trial.learner).offers is not Learner.offers:
        is_kept = (declared.decisions, declared.order) == (found.decisions, found.order)
        expect(is_kept, f"it declares {declared}, but its output is that of {found}")


def both_faces(trial: Trial) -> None:
    """`fit` and `predict` agree with `build` and `make_prediction`."""
    labels, output = pd.DataFrame(trial.Y, columns=LABELS), trial.output
    model = clone(trial.learner).fit(trial.X, labels, hierarchy=trial.hierarchy)
    expect(are_alike(model.make_prediction(trial.new_X), output), "fit and build learn otherwise")
    decisions = output.values if trial.is_regression else output.bipartition
    if decisions is not None:
        expect(model.predict(trial.new_X) == decisions, "predict differs from make_prediction")
    if Offers.of(output).gives("probabilities"):
        is_same = model.predict_proba(trial.new_X) == output.confidences
        expect(is_same, "predict_proba differs from make_prediction")


def top_labels(trial: Trial) -> None:
    """`predict_top` and `predict_sparse` agree with `make_prediction`."""
    output, model = trial.output, trial.model
    if output.bipartition is not None and hasattr(model, "predict_sparse"):
        decisions = model.predict_sparse(trial.new_X).toarray()
        expect(np.array_equal(decisions, output.bipartition), "predict_sparse decides otherwise")
    if output.ranking is not None and hasattr(model, "predict_top"):
        scores = model.decision_function(trial.new_X)
        for k in (1, 3, len(LABELS) + 1):
            labels, confidences = model.predict_top(trial.new_X, k)
            is_same = np.array_equal(labels, np.argsort(output.ranking)[:, :k])
            expect(is_same, f"with k={k}, predict_top does not follow the ranking")
            error = np.abs(confidences - np.take_along_axis(scores, labels, axis=1))
            expect(error <= ROUNDING, f"with k={k}, predict_top gives other confidences")


def refitting(trial: Trial) -> None:
    """A second fit starts afresh, gives the same model again, and changes no parameter."""
    model = clone(trial.learner)
    parameters = joblib.hash(model.get_params())
    two_labels = trial.data(trial.new_X, trial.new_Y).select_labels([0, 3])
    model.build(two_labels.with_hierarchy(trial.hierarchy or {}))
    expect_sound(model.make_prediction(trial.X), N_ROWS, 2)
    model.build(trial.data(trial.X, trial.Y))
    expect(are_alike(model.make_prediction(trial.new_X), trial.output), "a second fit differs")
    expect(joblib.hash(model.get_params()) == parameters, "fitting changes its parameters")


def predicting_changes_nothing(trial: Trial) -> None:
    """The model is the same after predicting."""
    before = joblib.hash(vars(trial.model))
    trial.model.make_prediction(trial.X)
    expect(joblib.hash(vars(trial.model)) == before, "predicting changes the model")
    expect(are_alike(trial.model.make_prediction(trial.new_X), trial.output), "answers change")


def batches(trial: Trial) -> None:
    """An example's answer does not depend on the others that are predicted with it."""
    new = trial.data(trial.new_X, trial.new_Y)
    for rows in (np.array([3]), np.array([17, 2, 9, 2]), np.arange(N_ROWS)[::-1]):
        output = trial.model.make_prediction(new.take(rows))
        expect(are_alike(output, trial.output.take(rows), ROUNDING), "answers depend on the batch")


def inputs_are_left_alone(trial: Trial) -> None:
    """`fit` neither changes its arrays nor goes on using them."""
    X, Y = copy.deepcopy(trial.X), pd.DataFrame(trial.Y, columns=LABELS, copy=True)
    before = joblib.hash((X, Y))
    model = clone(trial.learner).fit(X, Y, hierarchy=trial.hierarchy)
    model.make_prediction(X)
    expect(joblib.hash((X, Y)) == before, "it changes its inputs")
    for example in X:
        example[:] = 0
    expect(are_alike(model.make_prediction(trial.new_X), trial.output), "it keeps its inputs")


def sparse_rows(trial: Trial) -> None:
    """Sparse and dense rows and labels give the same answers."""
    if trial.learner.offers.rows:
        from_sparse = trial.output_after(sparse.csr_array(trial.X), sparse.csr_array(trial.Y))
        for_sparse = trial.model.make_prediction(sparse.csc_matrix(trial.new_X))
        for output in (from_sparse, for_sparse):
            expect(are_alike(output, trial.output, ROUNDING), "sparse rows give other answers")


def mixed_frames(trial: Trial) -> None:
    """A frame may have nominal columns and missing values, and is matched by name."""
    if trial.learner.offers.rows:
        frame = pd.DataFrame(trial.X, columns=list("abcde"))
        frame["sky"] = pd.Categorical.from_codes(np.arange(N_ROWS) % 4 - 1, ["sun", "rain", "fog"])
        frame.loc[::7, "b"] = np.nan
        model = clone(trial.learner).build(trial.data(frame, trial.Y))
        expect_sound(output := model.make_prediction(frame), *trial.Y.shape)
        reordered = model.make_prediction(frame.iloc[:, ::-1])
        expect(are_alike(reordered, output, ROUNDING), "the order of the columns matters")


def n_jobs(trial: Trial) -> None:
    """No answer depends on `n_jobs`."""
    if "n_jobs" in trial.learner.get_params(deep=False):
        model = clone(trial.learner).set_params(n_jobs=2).build(trial.data(trial.X, trial.Y))
        expect(are_alike(model.make_prediction(trial.new_X), trial.output), "n_jobs matters")


def saving(trial: Trial) -> None:
    """A copy, and a model that was saved and loaded, give the same answers."""
    copies = [copy.deepcopy(trial.model)]
    # No file can name a class that is defined within a function.
    if not misread_part(trial.model):
        with tempfile.TemporaryDirectory() as folder:
            trial.model.save(path := Path(folder, "model"))
            copies.append(load_model(path, trusted=untrusted_types(path)))
    for model in copies:
        expect(are_alike(model.make_prediction(trial.new_X), trial.output), "saving loses state")
