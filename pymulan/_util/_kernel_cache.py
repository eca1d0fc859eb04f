"""Compiled code on disk. It only saves time, so no trouble with it stops a run.

numba's own cache writes an index and then the code. If the second write fails, or two processes
write at once, the index points at other code. Here each file stands alone, and is used only if
its seal matches both its content and today's sources.
"""

import hashlib
import inspect
import logging
import pickle
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core import caching, serialize

from ._files import atomic_path

_logger = logging.getLogger("pymulan")

_SEAL_BYTES = hashlib.sha256().digest_size


def cache_for(function: Callable[..., Any]) -> Any:
    """A kernel's cache, in the first of numba's folders that can be written."""
    try:
        return _SealedCache(function)
    except RuntimeError:
        return _NoFolder()


class _SealedCache(caching.FunctionCache):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._sources = _digest(Path(inspect.getfile(function)).parent)

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        key = self._index_key(signature, context.codegen())
        try:
            content = self._path(key).read_bytes()
        except OSError:
            return None
        seal, code = content[:_SEAL_BYTES], content[_SEAL_BYTES:]
        if seal != self._seal(code):
            return None
        stored_key, reduced = pickle.loads(code)
        return self._impl.rebuild(context, reduced) if stored_key == key else None

    def save_overload(self, signature: Any, result: Any) -> None:
        if not self._impl.check_cachable(result):
            return
        key = self._index_key(signature, result.codegen)
        code = serialize.dumps((key, self._impl.reduce(result)))
        try:
            self._impl.locator.ensure_cache_path()
            with atomic_path(self._path(key)) as temporary:
                temporary.write_bytes(self._seal(code) + code)
        except OSError as error:
            _say_not_kept(error.strerror or str(error))

    def _path(self, key: Any) -> Path:
        """One file for each signature and processor. Changed code takes the old code's place."""
        signature, processor, _ = key
        variant = hashlib.sha256(repr((signature, processor)).encode()).hexdigest()[:16]
        return Path(self.cache_path, f"{self._impl.filename_base}.{variant}.nbc")

    def _seal(self, code: bytes) -> bytes:
        return hashlib.sha256(self._sources + numba.__version__.encode() + code).digest()


class _NoFolder(caching.NullCache):
    def save_overload(self, signature: Any, result: Any) -> None:
        _say_not_kept("no cache folder can be written")


@cache
def _digest(folder: Path) -> bytes:
    """Of all that a folder's kernels can call: each other, and those of `_util`."""
    sources = [*sorted(folder.glob("*.py")), *sorted(Path(__file__).parent.glob("*.py"))]
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).digest()


@cache
def _say_not_kept(reason: str) -> None:
    """Once for each reason, not for each kernel."""
    _logger.warning(
        "compiled code cannot be kept (%s), so the next run compiles again; "
        "set NUMBA_CACHE_DIR to a folder that can be written",
        reason,
    )
