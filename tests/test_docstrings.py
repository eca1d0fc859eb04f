"""Every public name has a numpydoc docstring that agrees with its code."""

import dataclasses
import inspect

import pytest
from numpydoc.docscrape import NumpyDocString
from sklearn.base import BaseEstimator

import pymulan as pm
from tests import learners


def public_callables():
    """Each public name, and each public method that pymulan defines on a public class."""
    found = {name: getattr(pm, name) for name in pm.__all__}
    for kind in [item for item in found.values() if inspect.isclass(item)]:
        for name, method in inspect.getmembers(kind, callable):
            is_ours = (getattr(method, "__module__", None) or "").startswith("pymulan")
            if is_ours and inspect.isroutine(method) and not name.startswith("_"):
                found[method.__qualname__] = method
    return found


ITEMS = public_callables()
ESTIMATORS = [
    name
    for name, item in ITEMS.items()
    if inspect.isclass(item) and issubclass(item, BaseEstimator) and not inspect.isabstract(item)
]


def sections(name):
    return NumpyDocString(inspect.getdoc(ITEMS[name]) or "")


def names_in(section):
    return [name.strip(" *") for entry in section for name in entry.name.split(",")]


def parameters_of(item):
    is_exception = inspect.isclass(item) and issubclass(item, Exception)
    if is_exception and "__init__" not in vars(item):
        return []
    return [name for name in inspect.signature(item).parameters if name != "self"]


@pytest.mark.parametrize("name", ITEMS)
def test_every_parameter_has_an_entry(name):
    item, doc = ITEMS[name], sections(name)
    assert doc["Summary"]
    # Users get these from a function, so it is their attributes that are described.
    is_result = dataclasses.is_dataclass(item) or name in ("Statistics", "WekaError")
    if is_result and not doc["Parameters"]:
        assert doc["Attributes"]
        return
    assert names_in(doc["Parameters"]) == parameters_of(item)
    assert all(entry.desc for entry in doc["Parameters"])


@pytest.mark.parametrize("name", [name for name in ITEMS if not inspect.isclass(ITEMS[name])])
def test_what_is_returned_is_described(name):
    returns = inspect.signature(ITEMS[name]).return_annotation
    doc = sections(name)
    assert bool(doc["Returns"] or doc["Yields"]) == (returns is not None)


@pytest.mark.parametrize("name", ESTIMATORS)
def test_an_estimator_has_an_example_and_lists_its_fitted_attributes(name):
    doc = sections(name)
    assert doc["Examples"]
    assert bool(doc["Attributes"]) == hasattr(ITEMS[name], "fit")


@pytest.mark.parametrize("name", learners.NAMES)
def test_a_learner_has_the_attributes_that_it_lists(name):
    learner = learners.make(name)
    learner.build(learners.data_for(learner))
    listed = names_in(sections(name)["Attributes"])
    assert [attribute for attribute in listed if not hasattr(learner, attribute)] == []
