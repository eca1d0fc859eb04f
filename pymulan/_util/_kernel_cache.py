"""Compiled code on disk. It only saves time, so no trouble with it stops a run.

numba's own cache goes by the path of the source, and writes an index and then the code. If the
second write fails, or two processes write at once, the index points at other code. Here each file
stands alone, and is named after all that its code was made from. So installations share what they
have in common, and never replace each other's files.
"""

import hashlib
import inspect
import pickle
import re
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
from numba.core import caching, config, serialize
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.np.numpy_support import numpy_version

from ._kernel_folder import kernel_folder, say_not_kept

_UTIL = Path(__file__).parent
_DEALS_WITH_COMPILING = re.compile(rb"^(from|import) (numba|llvmlite|\._compiled)\b", re.MULTILINE)
_SETTINGS_THAT_SHAPE_CODE = (
    *("OPT", "LOOP_VECTORIZE", "SLP_VECTORIZE", "USING_SVML"),
    *("BOUNDSCHECK", "DEBUGINFO_DEFAULT", "DEBUG_NRT"),
)


class KernelCache(caching.NullCache):
    """The code of one kernel: a file for each signature, processor, compiler and source."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = f"{function.__module__}.{function.__name__}"
        if function.__closure__:
            raise TypeError(f"{self._name} is a closure, whose values the cache cannot tell apart")
        self._source = Path(inspect.getfile(function))
        self._stamp = _stamp_at_import(self._source.parent)
        self._folder = kernel_folder()

    def load_overload(self, signature: Any, context: Any) -> Any:
        content = self._folder.read(self._file_name(signature, context.codegen()))
        if content is None:
            return None
        # All that stored code needs. numba's `context.refresh()` would load the whole compiler.
        rtsys.initialize(context)
        stored_signature, reduced = pickle.loads(content)
        return CompileResult._rebuild(context, *reduced) if stored_signature == signature else None

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.library.has_dynamic_globals:
            say_not_kept(f"{self._name} holds an address in this process")
        elif not self._source.is_file() or _stamp(self._source.parent) != self._stamp:
            # The code may be a mixture of old and new, which must not reach other installations.
            say_not_kept("its sources are gone, or changed during this run")
        else:
            content = serialize.dumps((signature, result._reduce()))
            self._folder.write(self._file_name(signature, result.codegen), content)

    def _file_name(self, signature: Any, codegen: Any) -> str:
        origin = repr((self._stamp, signature, codegen.magic_tuple(), _compiler()))
        return f"{self._name}.{hashlib.sha256(origin.encode()).hexdigest()[:24]}"


def _compiler() -> tuple[Any, ...]:
    python = sys.implementation.cache_tag, getattr(sys, "abiflags", "")
    settings = [getattr(config, name, None) for name in _SETTINGS_THAT_SHAPE_CODE]
    return python, numba.__version__, llvmlite.__version__, numpy_version, settings


def sources_of(folder: Path) -> list[Path]:
    """All that a folder's kernels can call: each other, and the compiled part of `_util`."""
    shared = [
        path for path in _modules_in(_UTIL) if _DEALS_WITH_COMPILING.search(path.read_bytes())
    ]
    return shared if folder == _UTIL else shared + _modules_in(folder)


def _modules_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.py"))


def _stamp(folder: Path) -> str:
    contents = (path.name.encode() + path.read_bytes() for path in sources_of(folder))
    return hashlib.sha256(b"\0".join(contents)).hexdigest()


_stamp_at_import = cache(_stamp)
