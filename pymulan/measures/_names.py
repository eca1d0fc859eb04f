"""The spellings of a measure's name, and what to offer for one that is unknown."""

import re
from collections.abc import Iterable

from .._util import nearest

_AVERAGE = re.compile("micro|macro|examplebased")
# The quantities that other libraries mean by their words.
_FOREIGN = {
    "accuracy": ["accuracy", "subsetaccuracy"],
    "exactmatch": ["subsetaccuracy"],
    "f1": ["fmeasure"],
    "f1score": ["fmeasure"],
    "jaccard": ["accuracy"],
    "map": ["meanaverageprecision"],
    "mse": ["meansquarederror", "rmse"],
    "oneminusaverageprecision": ["averageprecision"],
    "rocauc": ["auc"],
}


def key_of(name: str) -> str:
    """What a measure's printed name and the name of its class in Mulan have in common.

    >>> key_of("Macro-averaged F-Measure") == key_of("mulan.evaluation.measure.MacroFMeasure")
    True
    """
    key = re.sub(r"^mulan\..*\.|[\s_-]", "", name.lower())
    return key.replace("averaged", "").replace("logarithmic", "log")


def unknown_measure(name: str, known: Iterable[str]) -> str:
    """A message that offers only measures of the same quantity, averaged as asked if there is one.

    >>> unknown_measure("f1_macro", ["Macro MAE", "Macro-averaged F-Measure"])
    "unknown measure 'f1_macro'; did you mean 'Macro-averaged F-Measure'?"
    """
    titles = [title for title in known if "@" in title or "@" not in name]
    asked = _quantity(name)
    meant = _FOREIGN.get(asked, [nearest(asked, map(_quantity, titles), cutoff=0.75)])
    offers = [title for title in titles if _quantity(title) in meant]
    if not offers:
        return f"unknown measure {name!r}; `pymulan list measures` shows them all"
    alike = [title for title in offers if _average(name) and _average(title) == _average(name)]
    return f"unknown measure {name!r}; did you mean {' or '.join(map(repr, alike or offers))}?"


def _quantity(name: str) -> str:
    return _AVERAGE.sub("", key_of(name)).partition("@")[0]


def _average(name: str) -> list[str]:
    return _AVERAGE.findall(key_of(name))
