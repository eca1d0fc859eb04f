"""The names under which a model file holds types, and which of those are safe to load."""

import inspect
import io
import json
import zipfile
from collections.abc import Callable
from importlib import import_module
from typing import Any

from sklearn import feature_selection, metrics

from ._classes import PACKAGE_OF

_DESCRIPTION = "schema.json"

_CONTAINERS = {
    "numpy.dtype",
    "numpy.number",
    *(f"scipy.sparse._{by}.{by}_{kind}" for by in ("csr", "csc") for kind in ("array", "matrix")),
}
# Selectors and searches hold these unasked, and they only compute numbers from numbers.
_SCORE_FUNCTIONS = {
    f"{function.__module__}.{name}"
    for package in (feature_selection, metrics)
    for name, function in inspect.getmembers(package, inspect.isfunction)
    if package is feature_selection or name.endswith(("_score", "_loss", "_error"))
}


def with_modules(content: bytes, module_for: Callable[[str, str], str]) -> bytes:
    """What skops saved, with `module_for(module, name)` as each class's and function's module."""

    def renamed(node: dict[str, Any]) -> dict[str, Any]:
        if isinstance(node.get("__module__"), str):
            node["__module__"] = module_for(node["__module__"], node["__class__"])
        return node

    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(result, "w") as copy:
        for name in source.namelist():
            member = source.read(name)
            if name == _DESCRIPTION:
                member = json.dumps(json.loads(member, object_hook=renamed)).encode()
            copy.writestr(name, member)
    return result.getvalue()


def stable_module(module: str, name: str) -> str:
    is_ours = module.partition(".")[0] in ("pymulan", "pymulan_interop")
    return "pymulan" if is_ours and name in PACKAGE_OF else module


def stable_name(dotted: str) -> str:
    module, _, name = dotted.rpartition(".")
    return f"{stable_module(module, name)}.{name}"


def present_module(module: str, name: str) -> str:
    """Format 1 has the stable names too, but under the modules of its day."""
    return PACKAGE_OF.get(name, module) if stable_module(module, name) == "pymulan" else module


def is_trusted(dotted: str) -> bool:
    """Whether a name is a class of the catalogue or of scikit-learn's own, or a score function."""
    module, _, name = dotted.rpartition(".")
    if PACKAGE_OF.get(name) == module:
        return isinstance(getattr(import_module(module), name), type)
    if module.partition(".")[0] != "sklearn":
        return dotted in _CONTAINERS
    found = getattr(import_module(module), name, None)
    return dotted in _SCORE_FUNCTIONS or (isinstance(found, type) and found.__module__ == module)
