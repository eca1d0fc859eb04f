"""The cache of compiled code only saves time: no trouble with it stops a run or changes one."""

import errno
import os
import runpy
import subprocess
import sys

import pytest
from numba.core import caching, config

from pymulan._util import _kernel_cache

CALLEE = """
from pymulan._util import subroutine

@subroutine
def value():
    return {}
"""
CALLER = """
from callee import value
from pymulan._util import compiled

@compiled
def times(factor):
    return factor * value()
"""


@pytest.fixture
def kernel(tmp_path, monkeypatch):
    """Gives the kernel `times` as a new process would find it, if its callee returns a value."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(config, "CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "caller.py").write_text(CALLER)

    def load(value):
        (tmp_path / "callee.py").write_text(CALLEE.format(value))
        _kernel_cache._digest.cache_clear()
        _kernel_cache._say_not_kept.cache_clear()
        sys.modules.pop("callee", None)
        return runpy.run_path(str(tmp_path / "caller.py"), run_name=__name__)["times"]

    return load


def doubled(times):
    """The result, and whether the code came from the cache."""
    return times(2), bool(times.stats.cache_hits)


def test_a_cached_kernel_is_reused_until_one_that_it_calls_changes(kernel, tmp_path):
    runs = [doubled(kernel(value)) for value in (1, 1, 20, 20)]
    assert runs == [(2, False), (2, True), (40, False), (40, True)]
    assert len(list(tmp_path.rglob("*.nbc"))) == 1


def test_each_signature_has_its_own_code(kernel):
    for n_hits in (0, 2):
        times = kernel(3)
        assert (times(2), times(0.5), len(times.stats.cache_hits)) == (6, 1.5, n_hits)


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: content[:-100],
        lambda content: content[:1000] + bytes(200) + content[1200:],
    ],
    ids=["empty", "cut", "zeros within"],
)
def test_a_damaged_file_is_made_again(kernel, tmp_path, damage):
    doubled(kernel(1))
    [path] = tmp_path.rglob("*.nbc")
    path.write_bytes(damage(path.read_bytes()))
    assert [doubled(kernel(1)), doubled(kernel(1))] == [(2, False), (2, True)]


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on file sizes")
def test_after_a_failed_write_the_older_code_is_not_used(kernel, tmp_path):
    """The limit leaves room for an index such as numba's, but not for the code."""
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))"

    def run(value, before=""):
        (tmp_path / "callee.py").write_text(CALLEE.format(value))
        command = [sys.executable, "-B", "-c", f"{before}\nimport caller; print(caller.times(2))"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
        return int(done.stdout), "cannot be kept (File too large)" in done.stderr

    assert [run(1), run(20, limit), run(20)] == [(2, False), (40, True), (40, False)]


def test_without_a_folder_that_can_be_written(kernel, monkeypatch, caplog):
    def refuse(_):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(caching._CacheLocator, "ensure_cache_path", refuse)
    times = kernel(1)
    assert (times(2), times(0.5)) == (2, 0.5)
    assert caplog.text.count("set NUMBA_CACHE_DIR") == 1


def test_ctrl_c_while_llvm_works_is_not_lost(kernel):
    def press_ctrl_c_in_callback(frame, event, _):
        if event == "call" and frame.f_code.co_name == "_raw_object_cache_notify":
            raise KeyboardInterrupt

    times = kernel(1)
    sys.setprofile(press_ctrl_c_in_callback)
    try:
        with pytest.raises(KeyboardInterrupt):
            times(2)
    finally:
        sys.setprofile(None)
    assert times(2) == 2


def test_kernels_compile_though_numba_is_switched_off(kernel, monkeypatch):
    """Other projects set NUMBA_DISABLE_JIT for their own code, for which it must stay set."""
    monkeypatch.setattr(config, "DISABLE_JIT", 1)
    times = kernel(1)
    assert (times(2), len(times.signatures), config.DISABLE_JIT) == (2, 1, 1)
