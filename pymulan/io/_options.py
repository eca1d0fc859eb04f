"""The keyword options of reading and writing. Each may be text, as the command line gives it."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from itertools import combinations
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


def _names_or_none(value: Any) -> tuple[str, ...]:
    return () if str(value).lower() in ("none", "false") else names_in(value)


def _option(convert: Callable[[Any], Any] = str, default: Any = None) -> Any:
    """A field, with what turns a user's value or text into it."""
    return field(default=default, metadata={"convert": convert})


_FLAG = _choice({"true": True, "false": False})
_KINDS = ("text", "dates", "nominal", "ignore")
_ZERO_OR_ONE = _choice({"0": 0, "1": 1})


@dataclass(frozen=True)
class _Options:
    format: str | None = _option()
    delimiter: str | None = _option(_character)
    decimal: str | None = _option(_choice({".": ".", ",": ",", "point": ".", "comma": ","}))
    tags: str | None = _option()
    tag_separator: str | None = _option(_character)

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> Self:
        converters = {option.name: option.metadata["convert"] for option in fields(cls)}
        values = {}
        for name, value in given.items():
            if name not in converters:
                raise ValueError(unknown("option", name, converters))
            try:
                if value is not None:
                    values[name] = converters[name](value)
            except (TypeError, ValueError) as error:
                wanted = error if isinstance(error, ValueError) else "a list of names"
                raise ValueError(f"{name} must be {wanted}, not {value!r}") from None
        return cls(**values)

    @classmethod
    def names(cls) -> list[str]:
        return [option.name for option in fields(cls)]

    def given(self) -> list[str]:
        return [each.name for each in fields(self) if getattr(self, each.name) != each.default]


@dataclass(frozen=True)
class ReadOptions(_Options):
    """See `load`. A `header` of 0 means that there is none."""

    encoding: str | None = _option()
    ignore: tuple[str, ...] = _option(names_in, ())
    keep: tuple[str, ...] = _option(names_in, ())
    day_first: bool | None = _option(_FLAG)
    header: int | None = _option(_header_line)
    missing: tuple[str, ...] = _option(names_in, ())
    nominal: tuple[str, ...] = _option(names_in, ())
    text: tuple[str, ...] = _option(names_in, ())
    dates: tuple[str, ...] = _option(names_in, ())
    unseen: str | None = _option(_choice({word: word for word in ("error", "missing", "keep")}))
    blank_labels: str | None = _option(_choice({"absent": "absent", "missing": "missing"}))
    bag: str | None = _option()
    merge: tuple[str, ...] | None = _option(_names_or_none)
    similar_tags: str | None = _option(_choice({"merge": "merge", "keep": "keep"}))
    sheet: str | None = _option()
    first_index: int | None = _option(_ZERO_OR_ONE)
    first_label: int | None = _option(_ZERO_OR_ONE)

    def __post_init__(self) -> None:
        for one, other in [("keep", "ignore"), *combinations(_KINDS, 2)]:
            if both := set(getattr(self, one)).intersection(getattr(self, other)):
                raise ValueError(f"column {min(both)!r} is in both {one}= and {other}=; choose one")
        if self.merge and (self.tags is None or self.bag):
            raise ValueError("merge= unites the tags of lines, so it needs tags=, and no bag=")


@dataclass(frozen=True)
class WriteOptions(_Options):
    """See `save_data`."""

    sparse: bool | None = _option(_FLAG)
    lossy: bool = _option(_FLAG, False)
