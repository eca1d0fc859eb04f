"""The learners of a study file, with their grids spread out."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any

from sklearn.base import clone

from .._util import Estimator, check_parameters, check_value, integer, is_estimator, unknown
from ..catalogue import Situation, as_mulan, check_clones, expression_of, make_learner
from ..classifier import Learner, as_learner
from ..data import MultiLabelInstances, Protocol
from ..measures import Measure
from ._fingerprints import digest
from ._own_code import OwnCode
from ._plan import VariantFacts, stored_name, variant_name
from ._scoring import Scoring, applies
from ._section import LIST, TABLE, TEXT, Section, errors_at
from ._toml import CONTROL_CHARACTER

MAX_COMBINATIONS = 10_000

_KEYS = ("learner", "grid", "tune", "tune_by", "inner_folds", "per_dataset")
_BASE = re.compile(r"\$base\b")
_CALL = re.compile(r"\s*\w+\(.*\)\s*", re.DOTALL)


@dataclass(frozen=True, eq=False)
class Tuning:
    """The settings that make each candidate, and how one is chosen."""

    settings: list[dict[str, Any]]
    measure: str
    protocol: Protocol


@dataclass(frozen=True, eq=False)
class Method:
    """What runs on a fold: one unfitted learner, or with `tuning` a choice among several.

    `code` is the version of the user's code within them, if there is any.
    """

    candidates: list[Learner]
    tuning: Tuning | None
    scoring: Scoring
    code: str | None

    def fingerprint(self, training: Situation | None = None) -> str:
        """A digest of all that its predictions depend on, when it trains in this situation."""
        of_settings = self._settings_digest(training)
        return of_settings if self.code is None else digest([of_settings, self.code])

    def _settings_digest(self, training: Situation | None) -> str:
        if self.tuning is None:
            return digest(self.candidates[0], situation=training)
        inner, measure = self.tuning.protocol, stored_name(self.tuning.measure, self.scoring.facts)
        described = [self.candidates, measure, inner.folds, inner.stratify]
        if inner.column is not None:
            described += [inner.groups, inner.order_by]
        if training is None:
            return digest(described)
        return digest(described + self.scoring.key_parts(training), situation=training.of_parts())

    def can_have(self, measure: Measure, data: MultiLabelInstances) -> bool:
        return all(applies(measure, learner, data) for learner in self.candidates)


@dataclass(frozen=True, eq=False)
class Variant:
    """One line of the report's tables. Some data sets may have a method of their own."""

    facts: VariantFacts
    usual: Method
    per_dataset: dict[str, Method]

    def on(self, dataset: str) -> Method:
        return self.per_dataset.get(dataset, self.usual)


def read_variants(
    study: Section, added: Mapping[str, Any], protocol: Protocol, scoring: Scoring, code: OwnCode
) -> list[Variant]:
    """Every learner with every base learner and every point of its grid, then those `added`."""
    bases = study.get("base_learners", TABLE, {})
    for name, text in bases.items():
        check_value(f"{study.place}: base_learners", name, text, TEXT)
        with errors_at(f"{study.place}: base learner {name!r}"):
            check_parameters(make_learner(text))
    sections = {}
    is_optional = added and "learners" not in study
    for name, entry in ({} if is_optional else study.get("learners", TABLE)).items():
        check_value(f"{study.place}: learners", name, entry, TEXT | TABLE)
        entries = {"learner": entry} if isinstance(entry, str) else entry
        sections[name] = Section(f"{study.place}: learner {name!r}", entries, _KEYS)
    counts = {name: _combinations(section, len(bases)) for name, section in sections.items()}
    if (total := sum(counts.values())) > MAX_COMBINATIONS:
        raise ValueError(
            f"{study.place}: the learners make {total:,} combinations of settings, and the limit "
            f"is {MAX_COMBINATIONS:,}; {max(counts, key=counts.__getitem__)!r} makes the most"
        )
    variants: dict[str, Variant] = {}
    for name, section in sections.items():
        for variant in _spread(name, section, bases, protocol, scoring, code):
            if variants.setdefault(variant.facts.name, variant) is not variant:
                raise ValueError(f"{section.place}: {variant.facts.name} is listed twice")
    for name, estimator in added.items():
        if name in sections or name in variants:
            raise ValueError(f"learners= and {study.place} both have a learner named {name!r}")
        with errors_at(f"learners=: {name!r}"):
            variants[name] = _added(name, estimator, scoring, code)
    if bases and not any("base" in variant.facts.factors for variant in variants.values()):
        raise ValueError(
            f'{study.place}: no learner uses base_learners; write one as "BinaryRelevance($base)"'
        )
    return list(variants.values())


def _added(name: str, estimator: Any, scoring: Scoring, code: OwnCode) -> Variant:
    if not TEXT.accepts(name) or CONTROL_CHARACTER.search(name):
        raise ValueError("a learner's name must be one line of text")
    if isinstance(estimator, str):
        estimator = make_learner(estimator)
    if not is_estimator(estimator):
        hint = (
            f"; pass {estimator.__name__}(), not the class" if isinstance(estimator, type) else ""
        )
        raise ValueError(f"{estimator!r} is no learner{hint}")
    check_clones(estimator)
    candidates = [_ready(clone(estimator), scoring)]
    facts = VariantFacts(name, {"learner": name}, expression_of(estimator), [])
    return Variant(facts, Method(candidates, None, scoring, code.version(candidates)), {})


def _combinations(section: Section, n_bases: int) -> int:
    """How many learners `_spread` would make of an entry."""
    lists = [*_read_grid(section, "grid").values(), *_read_grid(section, "tune").values()]
    n_written = n_bases if _BASE.search(section.get("learner", TEXT)) else 1
    return n_written * prod(map(len, lists)) * (1 + len(_read_exceptions(section)))


def _spread(
    name: str,
    section: Section,
    bases: Mapping[str, str],
    protocol: Protocol,
    scoring: Scoring,
    code: OwnCode,
) -> Iterator[Variant]:
    text = section.get("learner", TEXT)
    if _BASE.search(text) and not bases:
        raise ValueError(f"{section.place}: $base needs a [base_learners] table")
    grid, tuned = _read_grid(section, "grid"), _read_grid(section, "tune")
    exceptions = _read_exceptions(section)
    fixed = {parameter for settings in exceptions.values() for parameter in settings}
    if twice := grid.keys() & tuned.keys() or fixed & {*grid, *tuned}:
        raise ValueError(
            f"{section.place}: {min(twice)} may be in only one of grid, tune and per_dataset"
        )
    if scoring.as_mulan and any(p.endswith("corrected") for p in (*grid, *tuned, *fixed)):
        raise ValueError(f"{section.place}: as_mulan sets corrected, so it cannot be varied too")
    section.needs("tune_by", "tune")
    section.needs("inner_folds", "tune")
    tune_by = section.get("tune_by", TEXT) if tuned else None
    inner = protocol.inner(section.get("inner_folds", integer(2), 3))

    def method(estimator: Estimator) -> Method:
        settings = _points(tuned)
        candidates = [_ready(_with_settings(estimator, each), scoring) for each in settings]
        tuning = None if tune_by is None else Tuning(settings, scoring.measure(tune_by).name, inner)
        return Method(candidates, tuning, scoring, code.version(candidates))

    with errors_at(section.place):
        for base, point in product(bases if _BASE.search(text) else [None], _points(grid)):
            written = make_learner(text if base is None else bases[base].join(_BASE.split(text)))
            usual = _with_settings(written, point)
            special = {dataset: _with_settings(usual, s) for dataset, s in exceptions.items()}
            factors = {"learner": name} | ({} if base is None else {"base": base})
            # A meta-learner's parameter `learner` must not pass for the learner's name.
            factors |= {"member" if key == "learner" else key: point[key] for key in point}
            expression = expression_of(usual) + "".join(
                f"; on {dataset}: {expression_of(each)}" for dataset, each in special.items()
            )
            facts = VariantFacts(variant_name(factors), factors, expression, [*tuned])
            yield Variant(facts, method(usual), {d: method(each) for d, each in special.items()})


def _read_exceptions(section: Section) -> dict[str, dict[str, Any]]:
    exceptions = {}
    for dataset, settings in section.get("per_dataset", TABLE, {}).items():
        check_value(f"{section.place}: per_dataset", dataset, settings, TABLE)
        exceptions[dataset] = dict(_flattened(settings))
    return exceptions


def _read_grid(section: Section, key: str) -> dict[str, list[Any]]:
    grid = dict(_flattened(section.get(key, TABLE, {})))
    for parameter, values in grid.items():
        check_value(f"{section.place}: {key}", parameter, values, LIST)
    return grid


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """TOML reads `estimator.C` as a table within a table; scikit-learn wants `estimator__C`."""
    for key, value in table.items():
        if isinstance(value, dict) and value:
            yield from _flattened(value, f"{prefix}{key}__")
        else:
            yield prefix + key.replace(".", "__"), value


def _points(grid: Mapping[str, list[Any]]) -> list[dict[str, Any]]:
    return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]


def _with_settings(learner: Estimator, settings: Mapping[str, Any]) -> Estimator:
    learner = clone(learner)
    # Members first, since they decide which nested parameters exist.
    for name in sorted(settings, key=lambda name: name.count("__")):
        known = learner.get_params()
        if name not in known:
            owner = name.rpartition("__")[0]
            if owner in known and known[owner] is None:
                raise ValueError(f"to vary {name}, write out {owner} in the learner")
            raise ValueError(unknown("parameter", name, known))
        learner.set_params(**{name: _value_of(settings[name])})
    return learner


def _value_of(setting: Any) -> Any:
    """TOML has neither None nor estimators, so they are written as text."""
    if setting == "None":
        return None
    is_call = isinstance(setting, str) and _CALL.fullmatch(setting)
    return make_learner(setting) if is_call else setting


def _ready(estimator: Estimator, scoring: Scoring) -> Learner:
    learner = as_learner(as_mulan(estimator) if scoring.as_mulan else estimator)
    check_parameters(learner)
    return learner
