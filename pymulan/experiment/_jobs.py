"""The unit of work: one fit on one fold, and all the cells that it fills."""

import platform
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.metadata import version
from itertools import product
from typing import Any

import numpy as np

from .. import __version__
from ..catalogue import place_in_own_code
from ..classifier import is_too_large_to_hold
from ..data import MultiLabelInstances
from ..measures import MEASURES, Measure, find_measure
from ._datasets import Dataset
from ._plan import stored_name
from ._ranks import is_best
from ._scoring import Scoring
from ._sharing import Outcome, clock, evaluate_family, family_of
from ._store import Cell
from ._study_file import Study
from ._variants import Method, Tuning

# Stored for each fold wherever they apply, so that showing another costs no new fit.
_ALWAYS_STORED = (
    *MEASURES,
    *(f"{title}@{k}" for title in ("Precision", "nDCG") for k in (1, 3, 5)),
)
_QUICK_PARTS = ("bipartition", "values")
_LIBRARIES = ("numpy", "scipy", "scikit-learn", "numba")


@dataclass(frozen=True, eq=False)
class Job:
    """Methods of one family, by their cells' keys, on one fold (counted from 0)."""

    dataset: str
    fold: int
    methods: dict[str, Method]
    measures: tuple[str, ...]


def missing_jobs(study: Study, stored: Mapping[str, Cell]) -> list[Job]:
    """The work that is left, fold by fold, so that the first folds foretell the time of all."""
    shown = _shown(study)
    measures = {dataset.name: _to_store(study, dataset) for dataset in study.datasets}
    jobs: dict[tuple[str, int, str, str | None], Job] = {}
    taken: set[str] = set()
    for variant, dataset in product(study.variants, study.datasets):
        method = variant.on(dataset.name)
        family = method.fingerprint() if method.tuning else family_of(method.candidates[0])
        needed = {study.plan.stored_as(m.name) for m in shown if method.can_have(m, dataset.data)}
        for fold, key in enumerate(study.plan.keys[dataset.name][variant.facts.name]):
            if key not in taken and not _is_finished(stored.get(key), needed):
                taken.add(key)
                empty = Job(dataset.name, fold, {}, measures[dataset.name])
                place = dataset.name, fold, family, method.code
                jobs.setdefault(place, empty).methods[key] = method
    return sorted(jobs.values(), key=lambda job: job.fold)


def _to_store(study: Study, dataset: Dataset) -> tuple[str, ...]:
    """Of the measures that go through a very large table, only those that will be shown."""
    unasked = [find_measure(name) for name in _ALWAYS_STORED]
    n_rows = max(len(tested) for _, tested in dataset.splits)
    if is_too_large_to_hold(n_rows, dataset.data.n_labels):
        unasked = [measure for measure in unasked if measure.depth or measure.needs in _QUICK_PARTS]
    return tuple(dict.fromkeys(measure.name for measure in (*unasked, *_shown(study))))


def _shown(study: Study) -> list[Measure]:
    return [study.scoring.measure(name) for name in study.plan.shown_measures()]


def _is_finished(cell: Cell | None, measures: set[str]) -> bool:
    return cell is not None and cell.error is None and measures <= cell.measures.keys()


def run_job(job: Job, dataset: Dataset) -> list[Cell]:
    """The job's cells. A failure is recorded in them, so that the study goes on."""
    methods = list(job.methods.values())
    scoring = methods[0].scoring
    measures = [scoring.measure(name) for name in job.measures]
    chosen: dict[str, Any] = {}
    try:
        train, test = dataset.parts(job.fold)
        if (tuning := methods[0].tuning) is None:
            learners = [method.candidates[0] for method in methods]
            outcomes = evaluate_family(learners, train, test, measures, scoring)
        else:
            outcome, chosen = _tuned(methods[0], tuning, train, test, measures)
            outcomes = [outcome]
    except Exception as error:
        return failed_cells(job, dataset, error)
    return [
        _cell(key, dataset, outcome, chosen, scoring)
        for key, outcome in zip(job.methods, outcomes, strict=True)
    ]


def _cell(
    key: str, dataset: Dataset, outcome: Outcome, chosen: dict[str, Any], scoring: Scoring
) -> Cell:
    measures = {
        stored_name(name, scoring.facts): float(value) for name, value in outcome.measures.items()
    }
    (fit, fit_cpu), (predict, predict_cpu) = outcome.fitting.tolist(), outcome.predicting.tolist()
    return Cell(
        key, dataset.checksum, _versions(), measures, fit, fit_cpu, predict, predict_cpu, chosen
    )


def failed_cells(job: Job, dataset: Dataset, error: BaseException) -> list[Cell]:
    message = f"{type(error).__name__}: {error}{place_in_own_code(error)}"
    return [Cell(key, dataset.checksum, _versions(), error=message) for key in job.methods]


def _tuned(
    method: Method,
    tuning: Tuning,
    train: MultiLabelInstances,
    test: MultiLabelInstances,
    measures: Sequence[Measure],
) -> tuple[Outcome, dict[str, Any]]:
    """The outcome of the candidate that the training part chooses, and its settings."""
    started = clock()
    best = _best_candidate(method, tuning, train)
    choosing = clock() - started
    [outcome] = evaluate_family([method.candidates[best]], train, test, measures, method.scoring)
    return replace(outcome, fitting=outcome.fitting + choosing), tuning.settings[best]


def _best_candidate(method: Method, tuning: Tuning, train: MultiLabelInstances) -> int:
    """The first candidate with the best mean over the inner folds that define the measure."""
    measure, candidates = method.scoring.measure(tuning.measure), method.candidates
    families = defaultdict(list)
    for place, learner in enumerate(candidates):
        families[family_of(learner)].append(place)
    splits = tuning.protocol.splits(train)
    scores = np.empty((len(splits), len(candidates)))
    for fold, rows in enumerate(splits):
        inner_train, inner_test = map(train.take, rows)
        for places in families.values():
            learners = [candidates[place] for place in places]
            outcomes = evaluate_family(learners, inner_train, inner_test, [measure], method.scoring)
            scores[fold, places] = [outcome.measures[measure.name] for outcome in outcomes]
    defined = scores[~np.isnan(scores).all(axis=1)]
    if not len(defined) or not np.isfinite(defined.sum(axis=0)).any():
        raise ValueError(f"{measure.name} is undefined on the inner folds; tune by another measure")
    return int(is_best(defined.mean(axis=0), measure.greater_is_better).argmax())


@cache
def _versions() -> dict[str, str]:
    own = {"pymulan": __version__, "python": platform.python_version()}
    return own | {library: version(library) for library in _LIBRARIES}
