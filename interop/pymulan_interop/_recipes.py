"""Java objects described in plain Python, so that describing one needs no JVM."""

from dataclasses import dataclass
from typing import Any

from ._errors import WekaError, java_errors
from ._jvm import java_class
from ._schemes import Scheme


class New:
    """A constructor's call, and then those of setters: `New("a.B", 3, setSeed=1)`.

    Any other keyword is a public field. What is None is left out, and so left to Java's default.
    """

    def __init__(self, classname: str, *arguments: Any, **settings: Any) -> None:
        self.classname = classname
        self.arguments = [argument for argument in arguments if argument is not None]
        self.settings = {name: value for name, value in settings.items() if value is not None}


@dataclass(frozen=True)
class Constant:
    """A constant of an enum."""

    classname: str
    name: str


def make(recipe: Any) -> Any:
    """The Java object that a recipe describes. Numbers, texts and lists stand for themselves."""
    if isinstance(recipe, Scheme):
        return recipe.make()
    if isinstance(recipe, Constant):
        with java_errors(f"Java cannot read {recipe.classname}.{recipe.name}"):
            return _class(recipe.classname).valueOf(recipe.name)
    return _new(recipe) if isinstance(recipe, New) else recipe


def _new(recipe: New) -> Any:
    with java_errors(f"Java cannot make {recipe.classname}"):
        kind = _class(recipe.classname)
        arguments = list(map(make, recipe.arguments))
        settings = {name: make(value) for name, value in recipe.settings.items()}
        try:
            made = kind(*arguments)
            for name, value in settings.items():
                if name.startswith("set"):
                    getattr(made, name)(value)
                else:
                    setattr(made, name, value)
        except (AttributeError, OverflowError, TypeError) as error:
            cause = str(error).splitlines()[0].removesuffix(", options are:")
            raise WekaError(
                f"this jar's {recipe.classname} does not take these parameters: {cause}"
            ) from None
    return made


def _class(name: str) -> Any:
    try:
        return java_class(name)
    except TypeError:
        raise WekaError(f"this jar has no {name}; is it an older version?") from None
