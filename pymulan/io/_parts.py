"""The files beside each other that hold a data set's training and test parts."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..data import DataError
from ._options import uncompressed

_WORDS = {"train": ("train", "training", "tra"), "test": ("test", "testing", "tst")}
_PART = re.compile(r"(.*)(?<![a-z])(?:train(?:ing)?|tra|test(?:ing)?|tst)(?![a-z])(.*)", re.I)


def part_beside(path: Path, split: str) -> Path | None:
    """x-test.arff, for x.arff or x-train.arff; also x_test2.csv for x_training2.csv."""
    siblings = {file.name.lower(): file for file in path.parent.glob("*") if file.is_file()}
    for name in _names(path, split):
        if (part := path.with_name(name)).is_file():
            return part
        if name.lower() in siblings:
            return siblings[name.lower()]
    return None


def no_part(path: Path, split: str) -> DataError:
    match = _PART.fullmatch(path.name)
    wanted = f"{match[1]}{split}{match[2]}" if match else next(_names(path, split))
    return DataError(f"it has no given split: there is no {wanted} beside it", path)


def _names(path: Path, split: str) -> Iterator[str]:
    """The name with the part's word added, and then with that word for the one that it has."""
    stem = uncompressed(path).stem
    for word in _WORDS[split]:
        yield from (f"{stem}{mark}{word}{path.name[len(stem) :]}" for mark in "-_. ")
    if match := _PART.fullmatch(path.name):
        yield from (f"{match[1]}{word}{match[2]}" for word in _WORDS[split])
