"""The data sets of a study file."""

from dataclasses import dataclass, replace
from math import isnan
from pathlib import Path
from typing import Any

from .._util import check_value, integer, one_of, user_path
from ..data import (
    Conformer,
    Features,
    MultiLabelInstances,
    Protocol,
    Split,
    row_values,
    set_aside,
    with_identifiers_as_features,
)
from ..io import ReadOptions, load, load_given_split
from ._fingerprints import data_checksum, digest
from ._plan import DatasetFacts
from ._section import LIST, TABLE, TEXT, TEXTS, Section, errors_at
from ._toml import CONTROL_CHARACTER

_KEYS = ("name", "path", "test", "xml", "labels", "task", "read")


@dataclass(frozen=True, eq=False)
class Dataset:
    """Loaded data with its splits. With a given split, `data` is the training file."""

    name: str
    data: MultiLabelInstances
    test: MultiLabelInstances | None
    splits: list[Split]
    checksum: str

    def parts(self, fold: int) -> tuple[MultiLabelInstances, MultiLabelInstances]:
        """Fresh training and test parts, so that no learner is timed on another's cache."""
        if self.test is not None:
            return _uncached(self.data), _uncached(self.test)
        train_rows, test_rows = self.splits[fold]
        return self.data.take(train_rows), self.data.take(test_rows)

    def facts(self) -> DatasetFacts:
        data = self.data
        has_cardinality = data.task == "classification" and not isnan(data.cardinality)
        cardinality = data.cardinality if has_cardinality else None
        return DatasetFacts(
            self.name, self.checksum, len(data), data.n_features, data.n_labels, cardinality
        )


def _uncached(data: MultiLabelInstances) -> MultiLabelInstances:
    features = Features(data.features.matrix, data.features.attributes, data.features.offsets)
    return replace(data, features=features, targets=replace(data.targets))


def read_datasets(
    study: Section, folder: Path, protocol: Protocol, as_mulan: bool
) -> list[Dataset]:
    """Load every data set. Paths are relative to `folder`."""
    datasets: dict[str, Dataset] = {}
    for number, entry in enumerate(study.get("datasets", LIST), start=1):
        check_value(study.place, f"data set {number}", entry, TEXT | TABLE)
        if isinstance(entry, str):
            entry = {"path" if _is_path(entry, folder) else "name": entry}
        place = f"{study.place}: data set {number}"
        if misplaced := [key for key in entry if key in ReadOptions.names()]:
            raise ValueError(
                f"{place}: put this option in read, as read = {{ {misplaced[0]} = ... }}"
            )
        section = Section(place, entry, _KEYS)
        name = section.get("name", TEXT, None) or section.get("path", TEXT)
        if name in datasets:
            raise ValueError(f"{study.place}: two data sets are named {name!r}")
        section.place = f"{study.place}: data set {name!r}"
        datasets[name] = _load(name, section, folder, protocol, as_mulan)
    return list(datasets.values())


def _is_path(text: str, folder: Path) -> bool:
    has_folders = len(Path(text).parts) > 1 or _is_miswritten(Path(text))
    return bool(Path(text).suffix) or has_folders or (folder / text).is_file()


def _is_miswritten(path: Path) -> bool:
    """Whether it has a backslash that parts no folders here, or what TOML made of one."""
    return "\\" in path.as_posix() or bool(CONTROL_CHARACTER.search(str(path)))


def _load(name: str, section: Section, folder: Path, protocol: Protocol, as_mulan: bool) -> Dataset:
    def path(key: str) -> Path | None:
        return located(section.get(key, TEXT)) if key in section else None

    def located(text: str) -> Path:
        written = user_path(text)
        if _is_miswritten(written) and not (folder / written).exists():
            raise ValueError(
                f"{section.place}: there is no file {str(written)!r}; write a path with forward "
                "slashes, which work on every system"
            )
        return folder / written

    section.needs("test", "path")
    if "test" in section and not protocol.given_split:
        raise ValueError(f"{section.place}: test has no effect without given_split = true")
    source, test_file = path("path") or name, path("test")
    options: dict[str, Any] = {
        "xml": path("xml"),
        "labels": section.get("labels", integer() | TEXTS, None),
        "task": section.get("task", one_of("classification", "regression"), None),
        **section.get("read", TABLE, {}),
    }
    if isinstance(options.get("hierarchy"), str):
        options["hierarchy"] = located(options["hierarchy"])
    test: MultiLabelInstances | None
    with errors_at(section.place):
        if protocol.given_split and test_file is None:
            data, test = load_given_split(source, **options)
        else:
            data = load(source, **options)
            test = None if test_file is None else load(test_file, like=data, **options)
        if as_mulan:
            data = with_identifiers_as_features(data)
            test = None if test is None else with_identifiers_as_features(test)
        data = set_aside(data, protocol.groups, protocol.order_by)
        checksum = data_checksum(data)
        if protocol.column is not None:
            # No learner sees it, but it makes the inner folds.
            values = row_values(data, protocol.column, protocol.column)
            checksum = digest([checksum, list(map(str, values))])
        if test is not None:
            if test.label_names != data.label_names or test.task != data.task:
                raise ValueError("the training and test files have different labels")
            Conformer(data.features.attributes.opened(), "the training file").conform(test)
            checksum = digest([checksum, data_checksum(test)])
        return Dataset(name, data, test, protocol.splits(data, test), checksum)
