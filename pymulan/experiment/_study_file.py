"""Reading a study file, and checking all of it before any work starts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from .._util import FLAG, integer, number, one_of, unknown
from ..catalogue import Situation, current_imports, identifier_mends, mend_notice, mends
from ..data import REPEATS, STRATIFIERS, Protocol
from ..measures import Measure, own_measures
from ._datasets import Dataset, read_datasets
from ._fingerprints import digest
from ._friedman import ALPHA
from ._hypotheses import read_hypotheses
from ._outside_scores import ScoreFiles
from ._own_code import OwnCode
from ._plan import DIGITS, ROWS, Plan, VariantFacts
from ._scoring import Scoring
from ._section import LIST, TABLE, TEXT, Section, errors_at
from ._toml import read_toml
from ._variants import Method, Variant, read_variants

MAX_FOLDS = 1_000_000

_PROTOCOL_KEYS = {
    "folds": integer(2),
    "stratify": one_of(*STRATIFIERS),
    "holdout": number(0, 1, closed="neither"),
    "repeats": REPEATS,
    "given_split": FLAG,
    "seed": integer(),
    "groups": TEXT,
    "order_by": TEXT,
}
_KEYS = (
    *("title", "datasets", "learners", "base_learners", "measures", "hypotheses", "alpha"),
    *_PROTOCOL_KEYS,
    *("as_mulan", "zero_division", "scores", "control", "digits", "rows"),
)


@dataclass(frozen=True, eq=False)
class Study:
    """A checked study file, with its data loaded and its learners made."""

    plan: Plan
    datasets: list[Dataset]
    variants: list[Variant]
    scoring: Scoring
    code: OwnCode
    score_files: list[Path]

    def mend_notice(self) -> str | None:
        mended = []
        for dataset in self.datasets:
            situation = Situation.of(dataset.data)
            mended += identifier_mends(dataset.data)
            for method in (variant.on(dataset.name) for variant in self.variants):
                mended += mends([method.candidates, method.scoring.evaluator()], situation)
        return mend_notice(mended, "as_mulan = true (--as-mulan)")


def read_study(
    path: Path,
    as_mulan: bool = False,
    learners: Mapping[str, Any] | None = None,
    measures: Sequence[str | Measure] = (),
) -> Study:
    """Raises ValueError, naming the place, for anything that can be seen to be wrong.

    `as_mulan` sets the key of that name, whatever the file says. `learners` and `measures` are
    added to the file's.
    """
    file = Section(str(path), read_toml(path) | ({"as_mulan": True} if as_mulan else {}), _KEYS)
    _check_placement(file)
    title, alpha = file.get("title", TEXT, path.stem), file.get("alpha", ALPHA, 0.05)
    digits, rows = file.get("digits", DIGITS, 4), file.get("rows", ROWS, None)
    code, own = OwnCode(), own_measures([*current_imports().measures, *measures])
    scoring = Scoring.read(file, own, code)
    named, added = list(file.measures(own)), [scoring.measure(each).name for each in measures]
    splitting = {key: file.get(key, allowed, None) for key, allowed in _PROTOCOL_KEYS.items()}
    with errors_at(file.place):
        protocol = Protocol.chosen(str, **splitting)
    variants = read_variants(file, learners or {}, protocol, scoring, code)
    _check_size(file, protocol, len(variants))
    facts = [variant.facts for variant in variants]
    scores = ScoreFiles(file, path.parent, scoring)
    facts += scores.variants(facts)
    hypotheses, control = read_hypotheses(file, facts, own), _read_control(file, facts)
    datasets = read_datasets(file, path.parent, protocol, scoring.as_mulan)
    keys = {dataset.name: _keys(dataset, variants, protocol.seed) for dataset in datasets}
    plan = Plan(
        title=title,
        protocol=f"{protocol}{scoring}",
        alpha=alpha,
        measures=named,
        datasets=[dataset.facts() for dataset in datasets],
        variants=facts,
        hypotheses=hypotheses,
        keys=keys,
        own_measures=scoring.facts,
        added_measures=added,
        control=control,
        digits=digits,
        rows=rows,
    )
    outside = scores.matched(list(keys), plan.n_folds, plan.shown_measures())
    study = Study(replace(plan, outside=outside), datasets, variants, scoring, code, scores.paths)
    with errors_at(file.place):
        _check_learners_against_data(study)
        _check_measures(study)
    return study


def _check_placement(file: Section) -> None:
    """TOML puts a line into the table above it, which surprises those who append a setting."""
    for table in ("learners", "base_learners", "hypotheses"):
        for key, value in file.get(table, TABLE, {}).items():
            is_entry = isinstance(value, dict) or "(" in str(value)
            if key in _KEYS and not is_entry:
                raise ValueError(f"{file.place}: move {key} above the first [table]")


def _read_control(file: Section, variants: Sequence[VariantFacts]) -> str | None:
    control, names = file.get("control", TEXT, None), [variant.name for variant in variants]
    if control is not None and control not in names:
        raise ValueError(f"{file.place}: control: {unknown('learner', control, names)}")
    if control is not None and len(names) == 1:
        raise ValueError(f"{file.place}: control needs another learner to be compared with")
    return control


def _check_size(file: Section, protocol: Protocol, n_variants: int) -> None:
    n_datasets, n_splits = len(file.get("datasets", LIST)), protocol.n_splits
    if (total := n_datasets * n_variants * n_splits) > MAX_FOLDS:
        raise ValueError(
            f"{file.place}: data sets × variants × splits is {n_datasets:,} × {n_variants:,} × "
            f"{n_splits:,} = {total:,} folds, and the limit is {MAX_FOLDS:,}; divide the study"
        )


def _keys(dataset: Dataset, variants: list[Variant], seed: int) -> dict[str, list[str]]:
    """A fold is known by its rows, so that more repeats reuse the earlier ones."""
    keys: dict[str, list[str]] = {variant.facts.name: [] for variant in variants}
    for fold, split in enumerate(dataset.splits):
        rows = digest([dataset.checksum, seed], *split)
        training, measured = map(Situation.of, dataset.parts(fold))
        # A model meets the test rows' missing values too.
        if measured.has_missing_inputs:
            training = replace(training, has_missing_inputs=True)
        for variant in variants:
            method = variant.on(dataset.name)
            parts = [method.fingerprint(training), rows, *method.scoring.key_parts(measured)]
            keys[variant.facts.name].append(digest(parts)[:32])
    return keys


def _check_learners_against_data(study: Study) -> None:
    names = [dataset.name for dataset in study.datasets]
    for variant in study.variants:
        place = f"learner {variant.facts.name!r}"
        if strays := variant.per_dataset.keys() - set(names):
            raise ValueError(f"{place}: per_dataset: {unknown('data set', min(strays), names)}")
        for dataset in study.datasets:
            with errors_at(f"{place} on data set {dataset.name!r}"):
                _check_method(variant.on(dataset.name), dataset)


def _check_method(method: Method, dataset: Dataset) -> None:
    for learner in method.candidates:
        learner._check_data(dataset.data)
    if method.tuning is not None:
        if not method.can_have(method.scoring.measure(method.tuning.measure), dataset.data):
            raise ValueError(f"it cannot be tuned by {method.tuning.measure}, which does not apply")
        smallest = min(len(train) for train, _ in dataset.splits)
        if method.tuning.protocol.folds > smallest:
            raise ValueError(f"inner_folds is more than the {smallest} training rows")


def _check_measures(study: Study) -> None:
    for name in study.plan.requested_measures():
        measure = study.scoring.measure(name)
        if not any(
            variant.on(dataset.name).can_have(measure, dataset.data)
            for variant in study.variants
            for dataset in study.datasets
        ):
            output = "probabilities" if measure.needs_probabilities else measure.needs
            needs = "a label hierarchy" if measure.context == "parents" else output
            raise ValueError(f"{name} applies to no learner and data set here: it needs {needs}")
