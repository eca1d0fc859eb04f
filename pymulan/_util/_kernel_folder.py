"""The one folder in which a user's compiled code is kept, for all of their installations."""

import hashlib
import logging
import os
import stat
import tempfile
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

from platformdirs import user_cache_dir

from ._files import atomic_path, user_path

_logger = logging.getLogger("pymulan.compiling")

_SUFFIX = ".nbc"
_SEAL_BYTES = hashlib.sha256().digest_size
_SECONDS_KEPT_UNUSED = 90 * 24 * 60 * 60
_ROOT = 0


class KernelFolder:
    """Files that are whole or not found. Any number of processes may use them at once."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._is_swept = False

    def read(self, name: str) -> bytes | None:
        file = self.path / (name + _SUFFIX)
        try:
            self._require_private()
            sealed = file.read_bytes()
        except OSError:
            return None
        # Marks it as used, unless the folder is only there to be read.
        with suppress(OSError):
            os.utime(file)
        seal, content = sealed[:_SEAL_BYTES], sealed[_SEAL_BYTES:]
        return content if seal == _seal(name, content) else None

    def write(self, name: str, content: bytes) -> None:
        try:
            self._prepare()
            with atomic_path(self.path / (name + _SUFFIX)) as temporary:
                temporary.write_bytes(_seal(name, content) + content)
        except OSError as error:
            say_not_kept(self._advice(error))

    def require_writable(self) -> None:
        try:
            self._prepare()
            tempfile.TemporaryFile(dir=self.path).close()
        except OSError as error:
            raise OSError(f"compiled code cannot be kept: {self._advice(error)}") from error

    def _advice(self, error: OSError) -> str:
        return (
            f"{self.path}: {error.strerror or error}; "
            "set NUMBA_CACHE_DIR to a folder of your own that can be written"
        )

    def _prepare(self) -> None:
        """Make the folder, and room in it."""
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._require_private()
        if not self._is_swept:
            self._is_swept = True
            self._drop_unused()

    def _require_private(self) -> None:
        """Reading a file runs what it holds, so no other user may be able to put one there."""
        if os.name == "posix":
            status = self.path.stat()
            is_open = status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)
            if is_open or status.st_uid not in (os.geteuid(), _ROOT):
                raise PermissionError("other users can write there")

    def _drop_unused(self) -> None:
        for file in self.path.glob("*" + _SUFFIX):
            # Another process may have been quicker.
            with suppress(OSError):
                if time.time() - file.stat().st_mtime > _SECONDS_KEPT_UNUSED:
                    file.unlink()


@cache
def kernel_folder() -> KernelFolder:
    """In `$NUMBA_CACHE_DIR`, or else in the user's cache folder."""
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        return KernelFolder(user_path(chosen).absolute() / "pymulan-kernels")
    return KernelFolder(Path(user_cache_dir("pymulan"), "kernels"))


def _seal(name: str, content: bytes) -> bytes:
    return hashlib.sha256(name.encode() + content).digest()


@cache
def say_not_kept(reason: str) -> None:
    """Once for each reason, not for each kernel."""
    _logger.warning("compiled code cannot be kept, so the next run compiles again: %s", reason)
