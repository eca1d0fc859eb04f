"""The keyword options of reading and writing. Each may be text, as the command line gives it."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self

from .._util import unknown

_CHARACTERS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";", "point": "."}


def uncompressed(path: Path) -> Path:
    """The name without its .gz."""
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def names_in(value: Any) -> tuple[str, ...]:
    """Names from a sequence, or from text with commas between them."""
    if isinstance(value, str):
        return tuple(name.strip() for name in value.split(","))
    return tuple(map(str, value))


def _choice(meanings: Mapping[str, Any]) -> Callable[[Any], Any]:
    def convert(value: Any) -> Any:
        if (word := str(value).lower()) not in meanings:
            raise ValueError(" or ".join(map(repr, meanings)))
        return meanings[word]

    return convert


def _character(value: Any) -> str:
    character = _CHARACTERS.get(str(value).lower(), str(value))
    if len(character) != 1 or character in '"\r\n' or character.isalnum():
        raise ValueError("one punctuation mark, 'tab' or 'space'")
    return character


def _header_line(value: Any) -> int:
    if str(value).lower() in ("none", "false"):
        return 0
    if not re.fullmatch("[1-9][0-9]*", str(value)):
        raise ValueError("the header's line, counted from 1, or 'none'")
    return int(value)


_FLAG = _choice({"true": True, "false": False})
_CONVERTERS: dict[str, Callable[[Any], Any]] = {
    "delimiter": _character,
    "tag_separator": _character,
    "decimal": _choice({".": ".", ",": ",", "point": ".", "comma": ","}),
    "header": _header_line,
    "missing": names_in,
    "nominal": names_in,
    "ignore": names_in,
    "keep": names_in,
    "day_first": _FLAG,
    "blank_labels": _choice({"absent": "absent", "missing": "missing"}),
    "first_index": _choice({"0": 0, "1": 1}),
    "first_label": _choice({"0": 0, "1": 1}),
    "sparse": _FLAG,
    "lossy": _FLAG,
}


@dataclass(frozen=True)
class _Options:
    format: str | None = None
    delimiter: str | None = None
    decimal: str | None = None
    tags: str | None = None
    tag_separator: str | None = None

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> Self:
        known, values = [field.name for field in fields(cls)], {}
        for name, value in given.items():
            if name not in known:
                raise ValueError(unknown("option", name, known))
            try:
                if value is not None:
                    values[name] = _CONVERTERS.get(name, str)(value)
            except (TypeError, ValueError) as error:
                wanted = error if isinstance(error, ValueError) else "a list of names"
                raise ValueError(f"{name} must be {wanted}, not {value!r}") from None
        return cls(**values)

    def given(self) -> list[str]:
        return [field.name for field in fields(self) if getattr(self, field.name) != field.default]


@dataclass(frozen=True)
class ReadOptions(_Options):
    """See `load`. A `header` of 0 means that there is none."""

    encoding: str | None = None
    ignore: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    day_first: bool | None = None
    header: int | None = None
    missing: tuple[str, ...] = ()
    nominal: tuple[str, ...] = ()
    blank_labels: str | None = None
    bag: str | None = None
    first_index: int | None = None
    first_label: int | None = None

    def __post_init__(self) -> None:
        if both := set(self.keep).intersection(self.ignore):
            raise ValueError(f"column {min(both)!r} is in both keep= and ignore=; choose one")


@dataclass(frozen=True)
class WriteOptions(_Options):
    """See `save_data`."""

    sparse: bool | None = None
    lossy: bool = False
