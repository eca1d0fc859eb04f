"""The cache of compiled code only saves time: no trouble with it stops a run or changes one."""

import os
import runpy
import stat
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from numba.core import config

from pymulan._util import _kernel_cache, _kernel_folder, compiled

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


posix_only = pytest.mark.skipif(os.name != "posix", reason="needs the modes and limits of POSIX")


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "cache" / "pymulan-kernels"


@pytest.fixture
def kernel(tmp_path, monkeypatch):
    """Gives the kernel `times` as a new process would find it, if its callee returns a value."""
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(_kernel_cache, "kernel_folder", _kernel_folder.kernel_folder.__wrapped__)
    monkeypatch.setattr(_kernel_cache, "_stamp_at_import", _kernel_cache._stamp)

    def load(value, installation=tmp_path):
        installation.mkdir(exist_ok=True)
        monkeypatch.syspath_prepend(installation)
        (installation / "caller.py").write_text(CALLER)
        (installation / "callee.py").write_text(CALLEE.format(value))
        _kernel_folder.say_not_kept.cache_clear()
        sys.modules.pop("callee", None)
        return runpy.run_path(str(installation / "caller.py"), run_name=__name__)["times"]

    return load


def doubled(times):
    """The result, and whether the code came from the cache."""
    return times(2), bool(times.stats.cache_hits)


def test_a_cached_kernel_is_reused_until_one_that_it_calls_changes(kernel):
    runs = [doubled(kernel(value)) for value in (1, 1, 20, 20)]
    assert runs == [(2, False), (2, True), (40, False), (40, True)]


def test_installations_share_equal_code_and_keep_their_own(kernel, tmp_path):
    turns = [(1, "old"), (20, "new"), (1, "old"), (20, "copy of new")]
    runs = [doubled(kernel(value, tmp_path / name)) for value, name in turns]
    assert runs == [(2, False), (40, False), (2, True), (40, True)]


def test_code_is_not_kept_if_its_sources_changed_during_the_run(kernel, tmp_path, caplog):
    times = kernel(1)
    (tmp_path / "callee.py").write_text(CALLEE.format(20))
    times(2)
    assert "changed during this run" in caplog.text
    assert not list(tmp_path.rglob("*.nbc"))


def test_code_made_with_other_settings_is_not_used(kernel, monkeypatch):
    doubled(kernel(1))
    monkeypatch.setattr(config, "BOUNDSCHECK", 1)
    assert doubled(kernel(1)) == (2, False)


def test_a_closure_is_refused():
    factor = 2
    with pytest.raises(TypeError, match="is a closure"):
        compiled(lambda value: factor * value)


def test_the_folder_is_the_users_unless_one_is_chosen(monkeypatch, tmp_path):
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    monkeypatch.setattr(_kernel_folder, "user_cache_dir", lambda name: str(tmp_path / name))
    assert _kernel_folder.kernel_folder.__wrapped__().path == tmp_path / "pymulan" / "kernels"


def test_only_code_that_has_long_been_unused_is_dropped(kernel, folder):
    doubled(kernel(1)), doubled(kernel(2))
    (folder / "notes.txt").touch()
    a_year_ago = time.time() - 365 * 24 * 60 * 60
    for path in folder.iterdir():
        os.utime(path, (a_year_ago, a_year_ago))
    runs = [doubled(kernel(value)) for value in (1, 3, 1, 2)]
    assert runs == [(2, True), (6, False), (2, True), (4, False)]
    assert (folder / "notes.txt").exists()


def test_a_file_is_whole_however_many_write_it_at_once(folder):
    def write_and_read(number):
        own = _kernel_folder.KernelFolder(folder)
        own.write("name", bytes([number]) * 100_000)
        return own.read("name")

    with ThreadPoolExecutor(4) as pool:
        contents = list(pool.map(write_and_read, range(12)))
    assert {(len(content), len(set(content))) for content in contents} == {(100_000, 1)}
    assert len(list(folder.iterdir())) == 1


@posix_only
def test_a_folder_that_others_can_write_is_neither_made_nor_used(kernel, folder, caplog):
    doubled(kernel(1))
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    folder.chmod(0o755)
    assert doubled(kernel(1)) == (2, True)
    folder.chmod(0o775)
    assert doubled(kernel(1)) == (2, False)
    assert "other users can write there" in caplog.text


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


@posix_only
def test_after_a_failed_write_the_older_code_is_not_used(kernel, tmp_path):
    """The limit leaves room for an index such as numba's, but not for the code."""
    kernel(1)
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))"

    def run(value, before=""):
        (tmp_path / "callee.py").write_text(CALLEE.format(value))
        command = [sys.executable, "-B", "-c", f"{before}\nimport caller; print(caller.times(2))"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
        return int(done.stdout), "File too large" in done.stderr

    assert [run(1), run(20, limit), run(20)] == [(2, False), (40, True), (40, False)]


def test_without_a_folder_that_can_be_written(kernel, folder, caplog):
    folder.parent.write_text("a file in the way")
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
