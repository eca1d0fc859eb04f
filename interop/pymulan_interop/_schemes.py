"""Finding a Weka classifier by name, and giving it options."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from pymulan._util import unknown

from ._errors import WekaError, java_errors
from ._jvm import java_class

CLASSIFIER = "weka.classifiers.Classifier"

_SLOTS = re.compile(r"-num-slots\s+\d+")


@dataclass(frozen=True)
class Scheme:
    """How to make a Java classifier. `seed` replaces its own, if Weka's wrappers would do so."""

    classname: str
    options: str | Sequence[str] | None = None
    seed: int | None = None

    def make(self) -> Any:
        made = make_scheme(self.classname, self.options)
        if self.seed is not None and _takes_a_seed(made):
            made.setSeed(self.seed)
        return made

    @property
    def relative_seed(self) -> int:
        """Its seed, counted so that the default is 1 even where Weka's is 0."""
        made, default = self.make(), make_scheme(self.classname, None)
        return 1 + made.getSeed() - default.getSeed() if _takes_a_seed(made) else 1

    @property
    def takes_weights(self) -> bool:
        return isinstance(self.make(), java_class("weka.core.WeightedInstancesHandler"))


def _takes_a_seed(made: Any) -> bool:
    return isinstance(made, java_class("weka.core.Randomizable"))


def make_scheme(classname: str, options: str | Sequence[str] | None) -> Any:
    """A new, untrained Java classifier."""
    with java_errors(f"Weka cannot make {classname}"):
        scheme = _find(classname).getConstructor().newInstance()
    with java_errors(f"{classname} refuses the options {options!r}"):
        words = _on_one_thread(_words(options))
        if words and isinstance(scheme, java_class("weka.core.OptionHandler")):
            scheme.setOptions(words)
        # A scheme blanks the options that it has understood.
        java_class("weka.core.Utils").checkForRemainingOptions(words)
    return scheme


def _words(options: str | Sequence[str] | None) -> Any:
    if isinstance(options, str):
        return java_class("weka.core.Utils").splitOptions(options)
    return java_class("java.lang.String")[:]([str(word) for word in options or ()])


def _on_one_thread(words: Any) -> Any:
    """The options with `-num-slots 1` at every depth, which changes no result.

    Weka's ensembles swallow whatever their threads throw, even a full heap. They then keep the
    broken members, or wait for ever.
    """
    utils = java_class("weka.core.Utils")
    line, n_found = _SLOTS.subn("-num-slots 1", str(utils.joinOptions(words)))
    return utils.splitOptions(line) if n_found else words


@cache
def _find(classname: str) -> Any:
    if found := _classifier_class(classname):
        return found
    on_class_path = java_class("weka.core.ClassCache")().find(".")
    names = sorted(name for name in map(str, on_class_path) if "$" not in name)
    ending = "." + classname.removeprefix(".")
    matches = [name for name in names if name.endswith(ending) and _classifier_class(name)]
    if len(matches) > 1:
        raise WekaError(f"{classname!r} could be any of {', '.join(matches)}; give the full name")
    if matches:
        return _classifier_class(matches[0])
    known = [name for name in names if ".classifiers." in name and _classifier_class(name)]
    if "." not in classname:
        known = [name.rpartition(".")[2] for name in known]
    raise WekaError(unknown("Weka classifier", classname, known))


def _classifier_class(name: str) -> Any:
    """The class of that full name if it is a classifier that can be made, or else None."""
    loader = java_class("weka.core.WekaPackageClassLoaderManager")
    try:
        found = loader.forName(name, False)
    except (java_class("java.lang.ClassNotFoundException"), java_class("java.lang.LinkageError")):
        return None
    is_abstract = java_class("java.lang.reflect.Modifier").isAbstract(found.getModifiers())
    is_classifier = java_class(CLASSIFIER).class_.isAssignableFrom(found)
    return found if is_classifier and not is_abstract else None
