"""All that a kernel uses is in the sources that decide when its cache is stale."""

import ast
import inspect
from functools import cache
from pathlib import Path

from pymulan import _util
from pymulan._util._kernel_cache import sources_of
from tests.kernels import all_kernels, globals_of, name_of, with_callees

UTIL = Path(_util.__file__).parent


@cache
def imports_of(source):
    """For each name that a file imports from within the package, the file that it asks."""
    asked = {}
    for node in ast.parse(source.read_bytes()).body:
        if isinstance(node, ast.ImportFrom) and node.level:
            place = source.parents[node.level - 1].joinpath(*(node.module or "").split("."))
            file = place / "__init__.pyi" if place.is_dir() else place.with_suffix(".py")
            asked |= {alias.asname or alias.name: file for alias in node.names}
    return asked


def home_of(name, source):
    return home_of(name, imports_of(source)[name]) if name in imports_of(source) else source


def test_no_kernel_uses_a_function_or_a_constant_from_elsewhere():
    strays, stamped = [], cache(sources_of)
    for function in with_callees(all_kernels().values()):
        source = Path(inspect.getfile(getattr(function, "py_func", function)))
        strays += [
            f"{name_of(function)} uses {name}"
            for name in globals_of(function)
            if home_of(name, source) not in stamped(source.parent)
        ]
    assert strays == []


def test_the_rest_of_util_may_change_without_compiling_again():
    stamped = {source.name for source in sources_of(UTIL)}
    assert {"_compiled.py", "_lanes.py", "_java_random.py", "_rows.py"} <= stamped
    assert not {"_files.py", "_matrices.py", "_parameters.py", "_parallel.py"} & stamped
