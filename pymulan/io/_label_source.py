"""Which columns are the labels: by count, by name, from an XML file, or from MEKA's -C."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral
from pathlib import Path
from typing import Any

from .._util import PathLike, user_path
from ..data import DataError
from ._label_xml import read_label_xml
from ._options import names_in, uncompressed
from ._table import find_columns

_MEKA_COUNT = re.compile(r"(?<![^\s:])-[Cc]\s+(-?[0-9]{1,12})(?![^\s-])")
# Weka adds each filter's class and options to the relation's name.
_FILTER = re.compile(r"weka\.filters\.\w+\.attribute\.(\w+)(.*?)(?=-F?weka\.filters\.|$)")
_KEEP_ALL_PLACES = frozenset(
    {
        *("Center", "Discretize", "MathExpression", "MergeInfrequentNominalValues", "Normalize"),
        *("MergeManyValues", "MergeTwoValues", "NominalToString", "NumericCleaner", "Obfuscate"),
        *("NumericToBinary", "NumericToNominal", "NumericTransform", "PKIDiscretize", "SortLabels"),
        *("RenameAttribute", "RenameNominalValues", "ReplaceMissingValues", "Standardize"),
        *("ReplaceMissingWithUserConstant", "StringToNominal", "SwapValues", "ClassAssigner"),
    }
)
_ONLY_APPEND = frozenset({"AddCluster", "AddExpression", "Copy", "StringToWordVector"})
# What follows a set's name in the names of its parts: -train, _test3, _random_80train, -5-1tra.
_PART = re.compile(
    r"[-_. ](?:.*[-_. \d])?(?:train(?:ing)?|test(?:ing)?|tra|tst|valid(?:ation)?|val|dev|fold)"
    r"(?:[-_. \d].*)?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class LabelSource:
    """Labels by name, or by `count`: positive for the last columns, negative for the first."""

    asker: str
    names: Sequence[str] | None = None
    count: int = 0
    hierarchy: Mapping[str, Any] = field(default_factory=dict)
    line: int | None = None

    def columns(self, names: Sequence[str], path: Path | None) -> list[int]:
        if self.names is not None:
            return find_columns(self.names, names, self.asker, path)
        if not 0 < abs(self.count) < len(names):
            raise DataError(
                f"{self.asker} asks for {abs(self.count)} labels, but the {len(names)} columns "
                "must hold at least one label and one feature",
                path,
                self.line,
            )
        columns = list(range(len(names)))
        return columns[-self.count :] if self.count > 0 else columns[: -self.count]

    def check_against(
        self, declared: Callable[[], "LabelSource"], names: Sequence[str], path: Path | None
    ) -> None:
        """Refuse a count from the end, if the file says that its labels stand elsewhere."""
        if self.names is not None:
            return
        try:
            source = declared()
            theirs = set(source.columns(names, path))
        except DataError:
            return  # It says nothing that can be relied on.
        ours = self.columns(names, path)
        if not (theirs.issubset(ours) or theirs.issuperset(ours)):
            raise DataError(
                f"{self.asker} takes the last columns, but by {source.asker} the labels start at "
                f"{names[min(theirs)]!r}; leave out labels= to follow the file, or give names",
                path,
            )


def given_labels(xml: PathLike | None, labels: Any) -> LabelSource | None:
    """The labels that the `xml` or `labels` argument names."""
    if xml is not None and labels is not None:
        raise ValueError("xml and labels both say which columns are labels; give only one")
    if xml is not None:
        return from_xml(user_path(xml))
    if labels is None:
        return None
    if isinstance(labels, str) and re.fullmatch(r"\s*-?[0-9]+\s*", labels):
        labels = int(labels)
    if isinstance(labels, Integral) and not isinstance(labels, bool) and int(labels) > 0:
        return LabelSource(f"labels={labels}", count=int(labels))
    if hasattr(labels, "__iter__") and (names := names_in(labels)):
        if len(set(names)) < len(names):
            raise ValueError("labels holds a name twice")
        return LabelSource("labels=", names)
    raise ValueError(
        f"labels must be a positive count of trailing columns or names, not {labels!r}"
    )


def from_xml(xml: Path) -> LabelSource:
    names, hierarchy = read_label_xml(xml)
    return LabelSource(xml.name, names, hierarchy=hierarchy)


def meka_labels(relation: str, path: Path | None = None, line: int | None = None) -> LabelSource:
    """MEKA's option in a relation's name: -C 3 is the first three columns, -C -3 the last."""
    if not (match := _MEKA_COUNT.search(relation)):
        raise no_labels(path)
    count = int(match[1])
    for name, options in _FILTER.findall(relation, match.end()):
        if not _leaves_labels_in_place(name, options, count):
            raise DataError(
                f"the relation's name has -C {count}, but Weka's filter {name} may have moved or "
                "removed the labels since; say which they are with labels= (--labels) or xml=",
                path,
                line,
            )
    return LabelSource(f"the relation's -C {count}", count=-count, line=line)


def with_true_count(relation: str, columns: Sequence[str], labels: Sequence[str]) -> str:
    """A relation's name in which MEKA's -C, if it is there, fits the columns or is gone."""
    count = len(labels)
    if set(columns[:count]) == set(labels):
        return _MEKA_COUNT.sub(f"-C {count}", relation, count=1)
    if set(columns[-count:]) == set(labels):
        return _MEKA_COUNT.sub(f"-C {-count}", relation, count=1)
    return _MEKA_COUNT.sub("", relation)


def _leaves_labels_in_place(filter_name: str, options: str, count: int) -> bool:
    if filter_name in _KEEP_ALL_PLACES:
        return True
    if filter_name == "NominalToBinary":
        return "-A" not in options
    if count < 0:
        return False
    if filter_name == "Remove" and (ranges := re.fullmatch(r"-R((?:[-,\d]|last)+)", options)):
        return min(map(int, re.findall(r"\d+", ranges[1])), default=count + 1) > count
    return filter_name in _ONLY_APPEND


def own_xml(path: Path) -> Path:
    """x.xml, for x.arff or x.arff.gz."""
    return uncompressed(path).with_suffix(".xml")


def xml_beside(path: Path) -> Path | None:
    """The label file that goes with a data file: x.xml, also for x-train.arff."""
    if own_xml(path).is_file():
        return own_xml(path)
    matches = [xml for xml in path.parent.glob("*.[xX][mM][lL]") if can_serve(xml, path)]
    return max(matches, key=lambda xml: (len(xml.stem), xml.name), default=None)


def can_serve(xml: Path, path: Path) -> bool:
    """Whether a label file is named after a data file, or after the set that it is part of."""
    stem = own_xml(path).stem.lower()
    if not stem.startswith(xml.stem.lower()):
        return False
    return len(stem) == len(xml.stem) or bool(_PART.fullmatch(stem, len(xml.stem)))


def no_labels(
    path: Path | None, advice: str = "or a label file with xml=FILE (--xml)"
) -> DataError:
    cause = "nothing says which columns are labels; pass their names or their number at the end"
    return DataError(f"{cause} with labels= (--labels), {advice}", path)
