"""A study file's TOML, within limits and with its likeliest mistake explained."""

import re
import tomllib
from pathlib import Path
from typing import Any

from ..io import read_text, split_lines

MAX_DEPTH = 20

_BACKSLASHES = (
    "between double quotes a backslash starts an escape, so write a path with forward slashes, "
    "and other text in single quotes"
)
CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f]")

# tomllib needs time and memory in the square of a key's parts, so it never sees a key like this.
_ENDLESS_KEY = re.compile(
    r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){100}"""
)


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path).content
    if _ENDLESS_KEY.search(text):
        raise _too_deep(path)
    try:
        entries = tomllib.loads(text)
    except RecursionError:
        raise _too_deep(path) from None
    except ValueError as error:
        line = re.search(r"at line (\d+)", str(error))
        has_backslash = line and "\\" in split_lines(text)[int(line[1]) - 1]
        advice = f"; {_BACKSLASHES}" if has_backslash else ""
        raise ValueError(f"{path} is not valid TOML: {error}{advice}") from None
    _check(entries, path, depth=0)
    return entries


def _check(value: Any, path: Path, depth: int) -> None:
    if not isinstance(value, dict | list):
        return
    if depth > MAX_DEPTH:
        raise _too_deep(path)
    if isinstance(value, dict):
        # Keys name learners and hypotheses in messages, tables and figures.
        if key := next(filter(CONTROL_CHARACTER.search, value), None):
            raise ValueError(f"{path}: the name {key!r} has a control character; {_BACKSLASHES}")
        value = value.values()
    for item in value:
        _check(item, path, depth + 1)


def _too_deep(path: Path) -> ValueError:
    return ValueError(f"{path}: lists and tables may nest at most {MAX_DEPTH} levels deep")
