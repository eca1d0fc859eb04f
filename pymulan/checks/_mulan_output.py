"""Reading the measures that a Mulan program printed, among whatever else it printed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .._util import PathLike, user_path
from ..data import DataError
from ..io import read_text, split_lines
from ..measures import MEASURES

_NUMBER = r"(?:NaN|Infinity|\d+[.,]\d+)"
# Encodings and consoles make all sorts of things of ±: Â±, ?, ñ, +/-, U+FFFD.
_VALUE = rf"(-?{_NUMBER})(?: ?[^\d\s;:.,]{{1,8}}? ?({_NUMBER}))?"
_NAMES = "|".join(map(re.escape, MEASURES))
_NAMED_VALUE = re.compile(rf"(?<![\w-])({_NAMES}):\s*{_VALUE}\s*$")
_ANY_NAMED_VALUE = re.compile(rf":\s+-?{_NUMBER}")
_CSV_VALUES = re.compile(rf"(?<![\d.,])(?:{_VALUE};){{2,}}")
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


@dataclass(frozen=True)
class PrintedResult:
    """One evaluation as Mulan printed it. CSV has no `names`, and a holdout no `deviations`."""

    names: list[str] | None
    values: list[float]
    deviations: list[float] | None
    path: Path
    line: int

    def named(self, defaults: Sequence[str]) -> list[str] | None:
        """The names of the values: for CSV the learner's default measures, if as many."""
        if self.names is None and len(defaults) == len(self.values):
            return list(defaults)
        return self.names


def read_mulan_output(path: PathLike) -> list[PrintedResult]:
    """Every result in a file, whether from `toString` or from `toCSV`."""
    path, results = user_path(path), []
    blocks: list[tuple[int, dict[str, tuple[str, ...]]]] = []
    # Outside ASCII only the sign ± stands, and any character may stand for it.
    text = read_text(path, declared="latin-1").content
    for number, line in enumerate(split_lines(_COLOUR.sub("", text)), 1):
        named = _NAMED_VALUE.search(line)
        # A line of per-label values may end in a label that is named like a measure.
        if named and not _ANY_NAMED_VALUE.search(line, 0, named.start()):
            if not blocks or named[1] in blocks[-1][1]:
                blocks.append((number, {}))
            blocks[-1][1][named[1]] = named.groups("")[1:]
        elif listed := _CSV_VALUES.search(line):
            results.append(_result(None, re.findall(f"{_VALUE};", listed[0]), path, number))
    results += [_result(list(block), list(block.values()), path, n) for n, block in blocks]
    if not results:
        raise DataError(
            "it holds none of Mulan's results: neither lines such as 'Hamming Loss: 0.2474' nor "
            "a line such as '0.2474;0.1838;...'",
            path,
        )
    return sorted(results, key=lambda result: result.line)


def _result(
    names: list[str] | None, cells: Sequence[tuple[str, ...]], path: Path, line: int
) -> PrintedResult:
    values, deviations = (
        [float(text.replace(",", ".")) for text in texts if text]
        for texts in zip(*cells, strict=True)
    )
    if 0 < len(deviations) < len(values):
        raise DataError("only some measures of this result have a deviation", path, line)
    return PrintedResult(names, values, deviations or None, path, line)
