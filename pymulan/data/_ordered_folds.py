"""Folds and holdout splits that train on the past and test on what came after."""

from itertools import pairwise

import numpy as np
import pandas as pd

from .._util import Array, Ints
from ._date_spellings import is_day_first, spelled_dates
from ._errors import DataError
from ._folds import Split, check_fold_count, nearest_cut, training_size

# A serial number such as T-17, or a year's month, week or quarter such as 2024-03 or 2024Q1.
_NUMBERED = r"^(?:(?P<year>\d{4})(?P<mark>[-/]?[A-Z]|[-/])|(?P<prefix>\D+))(?P<number>\d{1,18})$"


def ordered_folds(times: pd.Series, folds: int) -> list[Split]:
    """`folds` + 1 periods of about equal size. Each but the first is tested after all before it."""
    rows, ends = _in_order(times, folds + 1, f"{folds} ordered folds need")
    check_fold_count(len(rows), folds)
    cuts, first = [0], 0
    for periods_left in range(folds + 1, 0, -1):
        # Each later period needs a time of its own.
        allowed = ends[first : len(ends) - periods_left + 1]
        first += 1 + nearest_cut(allowed, cuts[-1] + (len(rows) - cuts[-1]) / periods_left)
        cuts.append(ends[first - 1])
    return [(rows[:start], rows[start:stop]) for start, stop in pairwise(cuts[1:])]


def ordered_holdout(times: pd.Series, test_share: float) -> Split:
    """The latest rows are tested, as near to the share as equal times allow."""
    n_train = training_size(len(times), test_share)
    rows, ends = _in_order(times, 2, "an ordered holdout needs")
    cut = ends[nearest_cut(ends[:-1], n_train)]
    return rows[:cut], rows[cut:]


def time_ranks(times: pd.Series) -> Ints:
    """Each row's place among the distinct times, from 0."""
    places, distinct = pd.factorize(times)
    return np.unique(_sortable(distinct, str(times.name)), return_inverse=True)[1][places]


def _in_order(times: pd.Series, fewest: int, who_needs: str) -> tuple[Ints, Ints]:
    """The rows from the earliest on, and where among them each distinct time ends."""
    ranks = time_ranks(times)
    ends = np.cumsum(np.bincount(ranks))
    if len(ends) < fewest:
        raise DataError(
            f"{who_needs} at least {fewest} different times, since the earliest are only trained "
            f"on, but {times.name} has {len(ends)}"
        )
    return np.argsort(ranks, kind="stable"), ends


def _sortable(distinct: pd.Index, source: str) -> Array:
    """Numbers in the order of the times. Text is never sorted by its letters."""
    if isinstance(distinct, pd.CategoricalIndex):
        if distinct.ordered:
            return np.asarray(distinct.codes)
        distinct = pd.Index(distinct.tolist())
    if isinstance(distinct, pd.DatetimeIndex | pd.PeriodIndex | pd.TimedeltaIndex):
        return np.asarray(distinct.argsort().argsort())
    if distinct.dtype.kind in "biuf":
        return distinct.to_numpy()
    return _as_times([str(value).strip() for value in distinct], source)


def _as_times(texts: list[str], source: str) -> Array:
    """The texts as numbers, dates or serial numbers. An error names one that is unlike the rest."""
    failures = []
    for reader in (_numbers, _dates, _serial_numbers):
        try:
            values = reader(texts)
        except DataError as error:
            raise DataError(
                f"{source} {error.cause}; write it as 2024-01-31, or load the file with day_first= "
                "and without ignoring that column"
            ) from None
        if not values.isna().any():
            return values.to_numpy()
        failures.append(np.flatnonzero(values.isna()))
    raise DataError(
        f"{source} holds {texts[min(failures, key=len)[0]]!r}, which cannot be put in order; the "
        "values must be all numbers, all dates, or all numbered alike, as T17 or 2024-Q1"
    )


def _numbers(texts: list[str]) -> pd.Series:
    return pd.to_numeric(pd.Series(texts), errors="coerce")


def _dates(texts: list[str]) -> pd.Series:
    return pd.Series(spelled_dates(texts, is_day_first(texts)))


def _serial_numbers(texts: list[str]) -> pd.Series:
    """Ranks, for the texts that are spelt like most others."""
    parts = pd.Series(texts).str.extract(_NUMBERED).dropna(subset="number")
    spelling = parts["prefix"].fillna("year" + parts["mark"])
    alike = parts[spelling.isin(spelling.mode()[:1])]
    numbers = alike[["year", "number"]].fillna("0").astype(np.int64)
    return numbers.groupby(["year", "number"]).ngroup().reindex(range(len(texts)))
