"""Every kernel of the package, and what each refers to."""

import importlib
import pkgutil
from functools import cache
from types import CodeType, FunctionType

import pymulan
from pymulan._util._compiled import _Kernel


@cache
def all_kernels():
    names = [found.name for found in pkgutil.walk_packages(pymulan.__path__, "pymulan.")]
    modules = map(importlib.import_module, names)
    items = (item for module in modules for item in vars(module).values())
    return {name_of(item): item for item in items if isinstance(item, _Kernel)}


def name_of(function):
    return f"{function.__module__}.{function.__name__}"


def globals_of(function):
    """The values of the global names in a kernel or a subroutine, by name."""
    function = getattr(function, "py_func", function)
    names = _names_in(function.__code__) & function.__globals__.keys()
    return {name: function.__globals__[name] for name in names}


def _names_in(code):
    inner = (_names_in(item) for item in code.co_consts if isinstance(item, CodeType))
    return set(code.co_names).union(*inner)


def with_callees(kernels):
    """These, and all the kernels and subroutines of ours that they may call."""
    found, pending = set(), list(kernels)
    while pending:
        if (function := pending.pop()) not in found:
            found.add(function)
            pending += filter(_is_our_function, globals_of(function).values())
    return found


def _is_our_function(item):
    return isinstance(item, _Kernel | FunctionType) and item.__module__.startswith("pymulan.")
