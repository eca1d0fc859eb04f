"""Options that Weka prints in a command line, and that are offered only at their defaults."""

import shlex
from typing import Any

from ._weka_learner import Nested, Options, parse_options


def only_value(default: str | float) -> Nested:
    """An option whose argument must be this text or number."""

    def read(text: str) -> dict[str, Any]:
        if type(default)(text) != default:
            raise ValueError(f"only {default} is offered; WekaClassifier runs any other")
        return {}

    return Nested(read)


def only_class(classname: str, table: Options) -> Nested:
    """An option whose argument must be this Java class, followed by options of the table."""
    short_name = classname.rpartition(".")[2]

    def read(text: str) -> dict[str, Any]:
        name, *options = shlex.split(text) or [""]
        if name not in (classname, short_name):
            raise ValueError(f"only {short_name} is offered; WekaClassifier runs any other")
        return parse_options(short_name, options, table)

    return Nested(read)
