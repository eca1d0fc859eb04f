"""Checks that a learner's answers mean what they should."""

import numpy as np

from ..measures import auc, ranking_loss, relative_rmse
from ._trial import Trial, are_alike, expect, parts_of

_LEAST_MEAN_AUC = 0.6
_LEAST_LABEL_AUC = 0.35
_MOST_RANKING_LOSS = 0.3
_MOST_RELATIVE_ERROR = 0.8
_LEAST_AGREEMENT = 0.75
_LABEL, _OTHER_LABEL = 1, 2


def beats_chance(trial: Trial) -> None:
    """On new examples of easy data, every part of the output is better than guessing."""
    for name, part in parts_of(trial.output).items():
        if name == "values":
            errors = relative_rmse(trial.new_Y, part, trial.Y.mean(axis=0), average=None)
            expect(errors < _MOST_RELATIVE_ERROR, "its values are hardly better than the means")
        elif name == "ranking":
            loss = ranking_loss(trial.new_Y, -part)
            expect(loss < _MOST_RANKING_LOSS, f"its ranking loss is {loss:.2f}")
        else:
            areas = auc(trial.new_Y, part, average=None)
            is_better = areas.mean() > _LEAST_MEAN_AUC and areas.min() > _LEAST_LABEL_AUC
            expect(is_better, f"by its {name}, the labels' AUCs are {areas.round(2)}")


def constant_labels(trial: Trial) -> None:
    """A label that is never true, and one that always is, are predicted as such."""
    Y = trial.Y.copy()
    Y[:, _LABEL], Y[:, _OTHER_LABEL] = 0, 1
    for name, part in parts_of(trial.output_after(trial.X, Y)).items():
        never, always = part[:, _LABEL], part[:, _OTHER_LABEL]
        if name in ("bipartition", "values"):
            is_right = (np.abs(never - 0.0) < 0.5) & (np.abs(always - 1.0) < 0.5)
        else:
            is_right = always < never if name == "ranking" else always > never
        expect(is_right.mean() >= _LEAST_AGREEMENT, f"by its {name} it mistakes a constant label")


def missing_labels(trial: Trial) -> None:
    """A missing label is read neither as 0 nor as 1, nor as the -1 that stands for it."""
    is_hidden = np.zeros(trial.Y.shape, dtype=bool)
    is_hidden[:, _LABEL] = np.arange(len(is_hidden)) % 4 != 0
    with_gaps = trial.output_after(trial.X, np.where(is_hidden, np.nan, trial.Y))
    filled = [trial.output_after(trial.X, np.where(is_hidden, value, trial.Y)) for value in (0, 1)]
    for value, output in enumerate(filled):
        expect(not are_alike(with_gaps, output), f"it reads a missing label as {value}")
    if with_gaps.confidences is not None and filled[0].confidences is not None:
        # Gaps that count as 0 lower the label's confidences. Only -1 lowers them further.
        is_higher = (
            with_gaps.confidences[:, _LABEL].mean() >= filled[0].confidences[:, _LABEL].mean()
        )
        expect(is_higher, "it reads a missing label as the number -1; see data.known")
