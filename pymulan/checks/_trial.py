"""Small data on which any learner should do well, and what the checks of a learner share."""

from typing import Any

import numpy as np
from sklearn.base import clone

from .._util import Array, Floats
from ..classifier import Learner, MultiLabelLearner, MultiLabelOutput
from ..data import MultiLabelInstances

N_ROWS, N_FEATURES = 120, 5
LABELS = list("wxyz")
# Every learner takes a hierarchy, and some need one.
HIERARCHY = {"z": "w"}
PARTS = ("bipartition", "confidences", "ranking", "values")
# Libraries that multiply sparse and dense matrices by different routines round differently.
ROUNDING = 1e-6


class Trial:
    """A learner fitted on generated examples `X` and `Y`, and its `output` for `new_X`."""

    def __init__(self, learner: Learner) -> None:
        self.learner = clone(learner)
        self.is_regression = not isinstance(learner, MultiLabelLearner)
        self.X, self.Y = self.examples(seed=0)
        self.new_X, self.new_Y = self.examples(seed=1)
        self.model = clone(self.learner).build(self.data(self.X, self.Y))
        self.output = self.model.make_prediction(self.data(self.new_X, self.new_Y))

    def examples(self, seed: int) -> tuple[Any, Floats]:
        """Rows or bags, some of whose cells are 0, and targets that each follow one column."""
        random = np.random.default_rng(seed)
        signs = random.choice([-1, 1], (N_ROWS, N_FEATURES))
        signs[:, 3] = np.minimum(signs[:, 0], signs[:, 3])
        X = (signs + 0.4 * random.normal(size=signs.shape)).round(2)
        X[:, -1] *= signs[:, -1] > 0
        Y = X[:, :-1].copy() if self.is_regression else (signs[:, :-1] > 0).astype(np.float64)
        if self.learner.offers.rows:
            return X, Y
        return [x + 0.2 * random.normal(size=(1 + i % 3, len(x))) for i, x in enumerate(X)], Y

    @property
    def hierarchy(self) -> dict[str, str] | None:
        return None if self.is_regression else HIERARCHY

    def data(self, X: Any, Y: Floats) -> MultiLabelInstances:
        return MultiLabelInstances.from_arrays(X, Y, label_names=LABELS, hierarchy=self.hierarchy)

    def output_after(self, X: Any, Y: Floats) -> MultiLabelOutput:
        """What a fresh copy predicts for the new examples, once it has learnt from these."""
        output = clone(self.learner).build(self.data(X, Y)).make_prediction(self.new_X)
        expect_sound(output, *self.new_Y.shape)
        return output


def expect(condition: Any, fault: str) -> None:
    if not np.all(condition):
        raise AssertionError(fault)


def parts_of(output: MultiLabelOutput) -> dict[str, Array]:
    return {name: part for name in PARTS if (part := getattr(output, name)) is not None}


def expect_sound(output: MultiLabelOutput, n_rows: int, n_labels: int) -> None:
    expect(bool(parts_of(output)), "its output is empty")
    for name, part in parts_of(output).items():
        expect(part.shape == (n_rows, n_labels), f"the shape of its {name} is not rows x labels")
        expect(np.isfinite(part), f"there is NaN or infinity in its {name}")
    if output.ranking is not None:
        expect(np.sort(output.ranking) == np.arange(n_labels) + 1, "its ranks are not 1, 2, 3, ...")
    if output.bipartition is not None:
        expect(output.bipartition.dtype == bool, "its bipartition is not boolean")
    if output.confidences is not None and output.probabilistic:
        expect(np.abs(output.confidences - 0.5) <= 0.5 + 1e-12, "its probabilities leave [0, 1]")


def are_alike(first: MultiLabelOutput, second: MultiLabelOutput, tolerance: float = 0) -> bool:
    """Whether all that two outputs hold is equal. Ranks that follow from confidences may swap."""
    ours, theirs = first._arrays(), second._arrays()
    return ours.keys() == theirs.keys() and all(
        np.allclose(ours[name], theirs[name], rtol=0, atol=tolerance) for name in ours
    )
