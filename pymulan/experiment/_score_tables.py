"""The tables that show scores, times and data sets."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from ..display import Bold, Table
from ..evaluation import with_decimals
from ._plan import Plan, variant_name
from ._ranks import is_best, mean_ranks, win_tie_loss
from ._results import StudyResults

_FEW_DATASETS = 2
_MOST_DATASET_COLUMNS = 4


def with_arrow(plan: Plan, measure: str) -> str:
    """The measure's name, and the way in which it gets better."""
    return f"{measure} {'↑' if plan.greater_is_better(measure) else '↓'}"


def summary_frame(results: StudyResults) -> pd.DataFrame:
    """A row for each data set and learner, with each measure's mean and deviation."""
    plan = results._plan
    places = product([d.name for d in plan.datasets], [v.name for v in plan.variants])
    columns = {}
    for measure in results.measures:
        columns[measure] = results.mean(measure).to_numpy().ravel()
        columns[f"{measure} std"] = results.std(measure).to_numpy().ravel()
    names = pd.DataFrame(places, columns=["dataset", "learner"])
    return pd.concat([names, pd.DataFrame(columns).round(6)], axis="columns")


def score_tables(results: StudyResults) -> list[Table]:
    """A table for each measure; or, when there are few data sets, one for each of those."""
    plan = results._plan
    texts = {measure: _scores(results, measure) for measure in results.measures}
    if len(plan.datasets) > _FEW_DATASETS or plan.rows:
        return [_by_measure(results, measure, table) for measure, table in texts.items()]
    tables = []
    for dataset in plan.datasets:
        table = pd.DataFrame({with_arrow(plan, m): t.loc[dataset.name] for m, t in texts.items()})
        turned = len(plan.variants) <= len(texts)
        corner = "Measure" if turned else "Learner"
        tables.append(_tabulated(dataset.name, corner, table.T if turned else table))
    return tables


def ranks_over_datasets(results: StudyResults, measure: str) -> pd.Series:
    """The mean rank of each learner that has the measure, on data sets where all those have it."""
    means = results.mean(measure)
    complete = means.where(np.isfinite(means)).dropna(axis="columns", how="all").dropna()
    if complete.shape[1] < 2 or complete.empty:
        return pd.Series(dtype=np.float64)
    return mean_ranks(complete, greater_is_better=results._plan.greater_is_better(measure))


def rank_cells(ranks: pd.Series, names: Sequence[str]) -> list[str]:
    """The mean ranks of those named, as text. The best is bold, unless all are alike."""
    best = ranks.min() if ranks.nunique() > 1 else None
    return [
        "–" if np.isnan(rank) else (Bold if rank == best else str)(f"{rank:.2f}")
        for rank in ranks.reindex(names)
    ]


def _by_measure(results: StudyResults, measure: str, texts: pd.DataFrame) -> Table:
    plan, table = results._plan, texts.T
    cells = rank_cells(ranks_over_datasets(results, measure), table.index)
    ranks = pd.Series(cells, table.index, dtype=object)
    table.insert(table.shape[1], "Mean rank", ranks, allow_duplicates=True)
    note = ""
    if (counts := _counts(results, measure)) is not None:
        table.insert(table.shape[1], "W / T / L", counts, allow_duplicates=True)
        whose = f"{plan.control} against each" if plan.control else "each against all the others"
        note = f"W / T / L: the wins, ties and losses of {whose}."
    is_long = len(texts.index) > max(len(texts.columns), _MOST_DATASET_COLUMNS)
    is_turned = plan.rows == "datasets" if plan.rows else is_long
    corner, shown = ("Data set", table.T) if is_turned else ("Learner", table)
    return replace(_tabulated(with_arrow(plan, measure), corner, shown), note=note)


def _counts(results: StudyResults, measure: str) -> list[str] | None:
    """Wins, ties and losses for each learner, if there are several."""
    plan, means = results._plan, results.mean(measure)
    if means.shape[1] < 2:
        return None
    counts = win_tie_loss(
        means.where(np.isfinite(means)),
        greater_is_better=plan.greater_is_better(measure),
        control=plan.control,
    )
    rows = counts.reindex(means.columns, fill_value=0).to_numpy()
    return [" / ".join(map(str, row)) if row.any() else "–" for row in rows]


def _scores(results: StudyResults, measure: str) -> pd.DataFrame:
    """Data sets x learners, as text. Each data set's best is bold."""
    means, deviations = results.mean(measure), results.std(measure).to_numpy()
    greater_is_better = results._plan.greater_is_better(measure)
    written = partial(with_decimals, digits=results._plan.digits)
    texts = np.empty(means.shape, dtype=object)
    for row, (dataset, scores) in enumerate(zip(means.index, means.to_numpy(), strict=True)):
        best = is_best(scores, greater_is_better) & (len(scores) > 1)
        for column, learner in enumerate(means.columns):
            if np.isnan(scores[column]):
                texts[row, column] = _why_absent(results, dataset, learner, measure)
            else:
                spread = deviations[row, column] if results._plan.n_folds > 1 else np.nan
                text = _plus_minus(scores[column], spread, written)
                texts[row, column] = Bold(text) if best[column] else text
    return pd.DataFrame(texts, means.index, means.columns, dtype=object)


def _why_absent(results: StudyResults, dataset: str, learner: str, measure: str) -> str:
    plan = results._plan
    if learner in plan.outside:
        return "NaN" if measure in plan.outside[learner][dataset] else "–"
    folds = range(1, plan.n_folds + 1)
    cells = [cell for fold in folds if (cell := results._cells.get((dataset, learner, fold)))]
    if any(cell.error for cell in cells):
        return "failed"
    if len(cells) < len(folds):
        return f"{len(cells)} of {len(folds)} folds"
    return "NaN" if all(plan.stored_as(measure) in cell.measures for cell in cells) else "–"


def time_tables(results: StudyResults) -> list[Table]:
    """CPU seconds of one fold, for fitting and for predicting."""
    plan, times = results._plan, results.times()
    computed = [variant for variant in plan.variants if variant.source is None]
    fitted_as = {v.name: variant_name(v.factors_but_threshold()) for v in computed}
    times["learner"] = times["learner"].map(fitted_as)
    tables = []
    for title, column in (("Training", "fit_cpu_seconds"), ("Prediction", "predict_cpu_seconds")):
        by_fold = times.groupby(["learner", "dataset", "fold"])[column].sum()
        learners, datasets = [*dict.fromkeys(fitted_as.values())], [d.name for d in plan.datasets]
        texts = pd.DataFrame("–", learners, datasets, dtype=object)
        for place, seconds in by_fold.groupby(["learner", "dataset"]):
            if seconds.any():
                spread = seconds.std(ddof=0) if len(seconds) > 1 else np.nan
                texts.loc[place] = _plus_minus(seconds.mean(), spread, "{:.3f}".format)
        tables.append(_tabulated(f"{title}: CPU seconds of one fold", "Learner", texts))
    return tables


def choices_table(results: StudyResults) -> Table:
    """What the inner folds chose, and in how many outer folds."""
    groups = results.choices().groupby(["dataset", "learner", "parameter"], sort=False)["value"]
    rows = [
        [*place, ", ".join(f"{v} ({n})" for v, n in Counter(map(str, values)).most_common())]
        for place, values in groups
    ]
    columns = ["Data set", "Learner", "Parameter", "Chosen (in so many folds)"]
    return Table("Parameters chosen by inner folds", columns, rows, "llll")


def failures_table(results: StudyResults) -> Table:
    groups = results.failures.groupby(["dataset", "learner", "error"], sort=False)["fold"]
    rows = [[d, v, ", ".join(map(str, folds)), error] for (d, v, error), folds in groups]
    return Table("Failures", ["Data set", "Learner", "Folds", "Error"], rows, "llll")


def datasets_frame(plan: Plan) -> pd.DataFrame:
    frame = pd.DataFrame([asdict(d) | {"density": d.density} for d in plan.datasets])
    columns = ["name", "n_rows", "n_features", "n_labels", "cardinality", "density", "checksum"]
    return frame[columns].rename(columns={"name": "dataset"})


def datasets_table(plan: Plan) -> Table:
    columns = ["Data set", "Examples", "Features", "Labels", "Cardinality", "Density", "Checksum"]
    rows = [
        [
            *(d.name, str(d.n_rows), str(d.n_features), str(d.n_labels)),
            *("–" if value is None else f"{value:.3f}" for value in (d.cardinality, d.density)),
            d.checksum[:12],
        ]
        for d in plan.datasets
    ]
    return Table("Data sets", columns, rows, "lrrrrrl")


def without_last_column(table: Table) -> Table:
    rows = [row[:-1] for row in table.rows]
    return replace(table, columns=table.columns[:-1], rows=rows, alignment=table.alignment[:-1])


def learners_table(plan: Plan) -> Table:
    rows = [
        [v.name, f"scores from {v.source}"]
        if v.source
        else [v.name, v.expression + (f", tuning {', '.join(v.tuned)}" if v.tuned else "")]
        for v in plan.variants
    ]
    return Table("Learners", ["Name", "Learner"], rows, "ll")


def _plus_minus(mean: float, deviation: float, written: Callable[[float], str]) -> str:
    return written(mean) + ("" if np.isnan(deviation) else f" ± {written(deviation)}")


def _tabulated(title: str, corner: str, texts: pd.DataFrame) -> Table:
    rows = [[name, *row] for name, row in zip(texts.index, texts.to_numpy(), strict=True)]
    return Table(title, [corner, *texts.columns], rows, "l" + "r" * texts.shape[1])
