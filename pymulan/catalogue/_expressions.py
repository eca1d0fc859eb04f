"""Learner expressions such as `RandomLabel(SMO(C=2), threshold=0.2)`: parsed, never evaluated."""

import ast
import inspect
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline, make_pipeline

from .._util import (
    Estimator,
    check_parameters,
    is_estimator,
    learner_for,
    nearest,
    unknown,
    unknown_parameter,
)
from ..sampling import Resampler
from ..singlelabel import WekaLearner
from ._boosters import BOOSTERS, booster_defaults, find_booster, is_booster
from ._bridged import BRIDGED
from ._classes import own_estimator, own_estimators, scikit_estimators
from ._imports import current_imports

MAX_DEPTH = 20
MAX_LENGTH = 20_000


def make_learner(expression: str) -> Estimator:
    """The learner that an expression describes, with its parameters checked.

    An expression calls pymulan's or scikit-learn's estimators by name, or `make_pipeline`, or
    `LGBMClassifier` or `XGBClassifier` if installed. Its arguments are other such calls, numbers,
    strings, True, False, None, lists and dictionaries.

    Parameters
    ----------
    expression : str
        Such as `"RandomLabel(SMO(C=2), threshold=0.2)"`. It is parsed, never evaluated.

    Returns
    -------
    estimator
        The unfitted learner.

    Raises
    ------
    ValueError
        The expression cannot be read, or has an unknown name or a wrong parameter.

    Examples
    --------
    >>> make_learner("BinaryRelevance(RidgeClassifier(alpha=10))")
    BinaryRelevance(estimator=RidgeClassifier(alpha=10))
    """
    if len(expression) > MAX_LENGTH:
        raise ValueError(f"a learner expression may have at most {MAX_LENGTH} characters")
    try:
        tree = ast.parse(" ".join(expression.splitlines()).strip(), mode="eval")
    except (RecursionError, MemoryError):
        raise _too_deep() from None
    except SyntaxError as error:
        if "too many nested" in error.msg:
            raise _too_deep() from None
        as_in_java = ", without Java's new" if "new " in expression else ""
        raise ValueError(
            f"cannot read the learner {_shorten(expression)!r}: {error.msg}; "
            f'write it like "BinaryRelevance(J48())"{as_in_java}'
        ) from None
    learner = _build(tree.body, depth=1)
    if not is_estimator(learner):
        raise ValueError(f"{_shorten(expression)} is no learner; try BinaryRelevance(J48())")
    check_parameters(learner)
    return learner


def expression_of(value: Any) -> str:
    """The expression that makes this estimator, without the parameters left at their defaults.

    >>> expression_of(make_learner("LabelPowerset(estimator=SVC(C=2), confidence=None)"))
    'LabelPowerset(SVC(C=2))'
    """
    if isinstance(value, np.ndarray | np.generic):
        return expression_of(value.tolist())
    if isinstance(value, list | tuple | range):
        items = ", ".join(map(expression_of, value))
        return f"({items}{',' * (len(value) == 1)})" if isinstance(value, tuple) else f"[{items}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{k!r}: {expression_of(v)}" for k, v in value.items()) + "}"
    if not is_estimator(value):
        return repr(value)
    if isinstance(value, Pipeline):
        return f"make_pipeline({', '.join(expression_of(step) for _, step in value.steps)})"
    arguments, given = [], value.get_params(deep=False)
    if is_booster(type(value)):
        defaults = booster_defaults(type(value))
        texts = {name: expression_of(given[name]) for name in sorted(given)}
        changed = (name for name in texts if texts[name] != expression_of(defaults.get(name)))
        return f"{type(value).__name__}({', '.join(f'{name}={texts[name]}' for name in changed)})"
    for place, (name, parameter) in enumerate(inspect.signature(type(value)).parameters.items()):
        if name not in given:
            continue
        text = expression_of(given[name])
        required = parameter.default is parameter.empty
        if required or text != expression_of(parameter.default):
            leads = place == 0 and parameter.kind == parameter.POSITIONAL_OR_KEYWORD
            positional = leads and (required or is_estimator(given[name]))
            arguments.append(text if positional else f"{name}={text}")
    return f"{type(value).__name__}({', '.join(arguments)})"


def _find(name: str) -> Any:
    if name == "make_pipeline":
        return _pipeline
    imports = current_imports()
    if (
        found := imports.estimators.get(name)
        or own_estimator(name)
        or scikit_estimators().get(name)
    ):
        return found
    if name in BOOSTERS:
        return find_booster(name)
    if name in BRIDGED:
        raise ValueError(
            f"{name} is Weka's, and runs in Java: write {BRIDGED[name]}, with any options as a "
            "second string. It needs the java extra"
        )
    known = [*own_estimators(), *scikit_estimators(), *BOOSTERS, *BRIDGED, "make_pipeline"]
    known += [*imports.estimators, "True", "False", "None"]
    if holder := next((module for module in imports.modules if name in vars(module)), None):
        raise ValueError(
            f"{name} is in {holder.__name__}, but is not among its estimators: the public classes "
            "that derive from pymulan's MultiLabelLearner or scikit-learn's BaseEstimator"
        )
    if ours := learner_for(name):
        raise ValueError(f"unknown learner {name!r}; did you mean {ours}?")
    hint = "" if nearest(name, known) else "; text needs quotes, and `pymulan list` shows learners"
    if not imports.modules and not nearest(name, known, cutoff=0.8):
        hint += " (a class of your own needs --import FILE)"
    raise ValueError(unknown("learner", name, known) + hint)


def _build(node: ast.expr, depth: int) -> Any:
    if depth > MAX_DEPTH:
        raise _too_deep()
    match node:
        case ast.Constant(value=int() | float() | str() | None):
            return node.value
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float() as number)):
            return -number
        case ast.List(elts=items):
            return [_build(item, depth + 1) for item in items]
        case ast.Tuple(elts=items):
            return tuple(_build(item, depth + 1) for item in items)
        case ast.Dict(keys=keys, values=values) if all(isinstance(k, ast.Constant) for k in keys):
            pairs = zip(keys, values, strict=True)
            return {_build(k, depth + 1): _build(v, depth + 1) for k, v in pairs if k}
        case ast.Name(id=name):
            return _call(name, [], {})
        case ast.Call(func=ast.Name(id=name), args=args, keywords=keywords):
            _find(name)  # The outermost misspelling is reported first.
            named = {keyword.arg or "**": _build(keyword.value, depth + 1) for keyword in keywords}
            if len(named) < len(keywords):
                raise ValueError(f"{name}: a parameter is given twice")
            return _call(name, [_build(argument, depth + 1) for argument in args], named)
    raise ValueError(
        "a learner expression holds only estimators, numbers, strings, True, False, None, lists "
        f"and dictionaries, but this has something else at character {node.col_offset + 1}"
    )


def _call(name: str, positional: list[Any], named: dict[str, Any]) -> Estimator:
    factory = _find(name)
    # J48('-C 0.1') reads as Weka's command line does.
    is_wekas = isinstance(factory, type) and issubclass(factory, WekaLearner)
    if is_wekas and [type(value) for value in positional] == [str]:
        from_options = factory.from_options(positional[0]).get_params(deep=False)
        return _call(name, [], from_options | named)
    signature = inspect.signature(factory)
    known = booster_defaults(factory) if is_booster(factory) else signature.parameters
    for parameter in named:
        if parameter not in known:
            raise ValueError(f"{name}: {unknown_parameter(parameter, known)}")
    try:
        signature.bind(*positional, **named)
    except TypeError as error:
        raise ValueError(f"{name}: {error}") from None
    if inspect.isabstract(factory):
        raise ValueError(f"{name} must define {' and '.join(sorted(factory.__abstractmethods__))}")
    estimator = factory(*positional, **named)
    if name in current_imports().estimators:
        check_clones(estimator)
    return estimator


def check_clones(estimator: Estimator) -> None:
    """Raise unless a user's estimator can be copied, as it is for every fold."""
    try:
        clone(estimator)
    except (AttributeError, RuntimeError, TypeError) as error:
        raise ValueError(
            f"{type(estimator).__name__} cannot be copied: __init__ must store each parameter "
            f"unchanged, under its own name ({error})"
        ) from error


def _pipeline(*steps: Any) -> Estimator:
    if not steps or not all(map(is_estimator, steps)):
        raise ValueError("make_pipeline takes one or more estimators")
    if others := [step for step in steps[:-1] if not hasattr(step, "transform")]:
        name = type(others[0]).__name__
        hint = f"; use Resampled({name}(), learner)" if isinstance(others[0], Resampler) else ""
        raise ValueError(f"make_pipeline: {name} transforms no features{hint}")
    return make_pipeline(*steps)


def _too_deep() -> ValueError:
    return ValueError(f"a learner expression may nest at most {MAX_DEPTH} levels deep")


def _shorten(text: str) -> str:
    return text if len(text) <= 120 else text[:117] + "..."
