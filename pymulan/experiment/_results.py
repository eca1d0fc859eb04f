"""A study's stored folds, as frames."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from .._util import Floats, PathLike, user_path
from ..measures import MEASURES, find_measure
from ._plan import Plan
from ._store import Cell, Run, Store

_PLACE = ["dataset", "learner", "fold"]
TIMES = ["fit_seconds", "predict_seconds", "fit_cpu_seconds", "predict_cpu_seconds"]


@dataclass(frozen=True, eq=False, repr=False)
class StudyResults:
    """What `run_study`, `report_study` and `load_study` return. Folds count from 1.

    Attributes
    ----------
    computed : int
        The number of folds that this call computed.
    reused : int
        The number of finished folds that this call did not have to compute.
    pending : int
        The number of folds not tried yet, because a run was stopped or is under way.
    failures : pandas.DataFrame
        A row for each fold that failed: `dataset`, `learner`, `fold` and `error`.
    measures : list of str
        Those that the study file names, or else those that Mulan would report.
    """

    _plan: Plan
    _cells: dict[tuple[str, str, int], Cell]
    _runs: list[Run]
    computed: int = 0

    @classmethod
    def _read(cls, store: Store, plan: Plan) -> Self:
        stored = store.cells()
        cells = {(d, v, fold): stored[key] for d, v, fold, key in plan.cells() if key in stored}
        return cls(plan, cells, store.runs())

    def __repr__(self) -> str:
        return (
            f"<StudyResults {self._plan.title!r}: {len(self._finished)} of "
            f"{len(self._plan.cells())} folds finished>"
        )

    @cached_property
    def _finished(self) -> dict[tuple[str, str, int], Cell]:
        return {place: cell for place, cell in self._cells.items() if cell.error is None}

    @cached_property
    def _measures_in_order(self) -> list[dict[str, float]]:
        cells = (self._cells.get(place[:3]) for place in self._plan.cells())
        return [{} if cell is None else cell.measures for cell in cells]

    @property
    def reused(self) -> int:
        """The finished folds that this call did not have to compute."""
        return len(self._finished) - self.computed

    @property
    def pending(self) -> int:
        """The folds that have not been tried yet, because a run was stopped or is under way."""
        return len(self._plan.cells()) - len(self._cells)

    @property
    def failures(self) -> pd.DataFrame:
        """A row for each fold that failed: `dataset`, `learner`, `fold` and `error`."""
        rows = [(*place, cell.error) for place, cell in self._cells.items() if cell.error]
        return pd.DataFrame(rows, columns=[*_PLACE, "error"])

    @cached_property
    def measures(self) -> list[str]:
        """Those that the study file names, or else those that Mulan would report."""
        if self._plan.measures:
            return self._plan.measures
        stored = {name for cell in self._finished.values() for name in cell.measures}
        return [name for name in MEASURES if MEASURES[name].is_default and name in stored]

    def to_frame(self) -> pd.DataFrame:
        """Every finished fold's measures, as in results.csv.

        Returns
        -------
        pandas.DataFrame
            The columns are `dataset`, `learner`, `fold`, `measure` and `value`.
        """
        rows = [
            (*place, name, cell.measures[name])
            for place, cell in self._finished.items()
            for name in self.measures
            if name in cell.measures
        ]
        return pd.DataFrame(rows, columns=[*_PLACE, "measure", "value"])

    def mean(self, measure: str) -> pd.DataFrame:
        """A measure's mean over the folds, ready for the significance tests.

        Parameters
        ----------
        measure : str
            The name of a measure, such as `"Hamming Loss"`.

        Returns
        -------
        pandas.DataFrame of shape (n_datasets, n_learners)
            A mean is NaN unless every fold is finished and has the measure.
        """
        return self._table(self._values(measure).mean(axis=2))

    def std(self, measure: str) -> pd.DataFrame:
        """A measure's standard deviation over the folds. It divides by n, as Mulan does.

        Parameters
        ----------
        measure : str
            The name of a measure, such as `"Hamming Loss"`.

        Returns
        -------
        pandas.DataFrame of shape (n_datasets, n_learners)
            A deviation is NaN unless every fold is finished and has the measure.
        """
        with np.errstate(invalid="ignore"):
            return self._table(self._values(measure).std(axis=2))

    def times(self) -> pd.DataFrame:
        """Wall and CPU seconds of each fold. Learners that share a fit share its time.

        Returns
        -------
        pandas.DataFrame
            The columns are `dataset`, `learner`, `fold`, `fit_seconds`, `predict_seconds`,
            `fit_cpu_seconds` and `predict_cpu_seconds`.
        """
        rows = [
            (*place, *(getattr(cell, name) for name in TIMES))
            for place, cell in self._finished.items()
        ]
        return pd.DataFrame(rows, columns=[*_PLACE, *TIMES])

    def choices(self) -> pd.DataFrame:
        """What the inner folds chose for the learners that are tuned.

        Returns
        -------
        pandas.DataFrame
            The columns are `dataset`, `learner`, `fold`, `parameter` and `value`.
        """
        rows = [(*at, *item) for at, cell in self._finished.items() for item in cell.chosen.items()]
        return pd.DataFrame(rows, columns=[*_PLACE, "parameter", "value"], dtype=object)

    def _values(self, measure: str) -> Floats:
        """Data sets x learners x folds."""
        name = find_measure(measure).name
        values = [measures.get(name, np.nan) for measures in self._measures_in_order]
        return np.reshape(values, (len(self._plan.datasets), len(self._plan.variants), -1))

    def _table(self, values: Floats) -> pd.DataFrame:
        datasets = pd.Index([dataset.name for dataset in self._plan.datasets], name="dataset")
        learners = pd.Index([variant.name for variant in self._plan.variants], name="learner")
        return pd.DataFrame(values, datasets, learners)


def load_study(folder: PathLike) -> StudyResults:
    """The results in a study's folder, finished or not. Nothing is written.

    Parameters
    ----------
    folder : str or path
        A folder that `run_study` wrote.

    Returns
    -------
    StudyResults
        The folds that it holds of the study that was last run there.
    """
    store = Store(user_path(folder))
    return StudyResults._read(store, store.plan())
