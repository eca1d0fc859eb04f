"""Mulan's measures as scikit-learn scorers."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._util import Estimator, check_value
from ..classifier import OutputStream, last_step_and_inputs, output_of
from ..data import Parents, as_numbers, in_label_order, notes_on, parents_of
from ..measures import ZERO_DIVISION, Measure, OwnMeasure, find_measure, label_table
from ..singlelabel import final_learner
from ._comparison import Comparison, sample_of


@dataclass(frozen=True)
class Scorer:
    name: str | Measure
    zero_division: float | None = None
    corrected: bool = True
    propensities: tuple[float, ...] | None = None

    def __repr__(self) -> str:
        chosen = "" if self.zero_division is None else f", zero_division={self.zero_division}"
        if self.propensities is not None:
            chosen += f", propensities={list(self.propensities)}"
        text = f"scorer({self.name!r}{chosen})"
        return text if self.corrected else f"as_mulan({text})"

    def __call__(self, estimator: Estimator, X: Any, y: Any) -> float:
        measure, (last, inputs) = find_measure(self.name), last_step_and_inputs(estimator, X)
        n_rows = y.shape[0] if hasattr(y, "shape") else len(y)
        predictions = OutputStream.if_needed(last, inputs, n_rows) or output_of(last, inputs)
        y = in_label_order(y, sample_of(predictions).label_names)
        truth = as_numbers(y) if measure.needs == "values" else label_table(y)
        options: dict[str, Any] = {
            "zero_division": self.zero_division,
            "corrected": self.corrected,
            "propensities": self.propensities,
        }
        if measure.context == "means":
            options["means"] = self._training_means(estimator)
        elif measure.context == "parents":
            options["parents"] = self._parents(y)
        value = Comparison(truth, predictions, self.corrected).value(measure, **options)
        return value if measure.greater_is_better else -value

    def _accept_sample_weight(self) -> bool:
        """A search with weights asks this of each of several scorers. Measures take none."""
        return False

    def _training_means(self, estimator: Estimator) -> Any:
        learner = final_learner(estimator)
        if not hasattr(learner, "target_means_"):
            raise ValueError(
                f"{self.name} needs training means, which only pymulan's regressors keep"
            )
        return learner.target_means_

    def _parents(self, y: Any) -> Parents:
        if "hierarchy" not in (notes := notes_on(y)):
            raise ValueError(f"{self.name} needs the label frame of to_frames(), for its hierarchy")
        return parents_of(list(y.columns), notes["hierarchy"])


def scorer(
    name: str | Measure, *, zero_division: float | None = None, propensities: Any = None
) -> Scorer:
    """A measure as scikit-learn's `scoring=`. Losses are negated, so that greater is better.

    Parameters
    ----------
    name : str or measure
        A measure's name, as `pymulan list measures` shows it, or what `make_measure` gives.
    zero_division : {0, 1, nan} or None, default=None
        The value of 0 / 0; NaN leaves it out of the mean, and None is Mulan's rule.
    propensities : array-like of shape (n_labels,) or None, default=None
        For `PSP@k` and `PSnDCG@k`: what `pymulan.propensities` gives for the training labels.

    Returns
    -------
    callable
        Takes a fitted estimator, X and y, and gives the score.

    Examples
    --------
    >>> import pymulan as pm
    >>> from sklearn.model_selection import cross_val_score
    >>> X, Y = pm.load("outings").to_frames()
    >>> learner = pm.BinaryRelevance(pm.NaiveBayes())
    >>> bool((cross_val_score(learner, X, Y, scoring=scorer("Ranking Loss")) < 0).all())
    True
    """
    check_value("scorer", "zero_division", zero_division, ZERO_DIVISION)
    measure = find_measure(name)
    if measure.context != "propensities":
        if propensities is not None:
            raise ValueError(f"{measure.name} takes no propensities")
        return Scorer(measure if isinstance(measure, OwnMeasure) else measure.name, zero_division)
    if np.ndim(propensities) != 1:
        raise ValueError(f"{measure.name} needs propensities=pymulan.propensities(training labels)")
    return Scorer(measure.name, zero_division, propensities=tuple(map(float, propensities)))
