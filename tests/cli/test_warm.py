"""`pymulan warm`, and the list of small fits behind it."""

import json
import logging
import subprocess
import sys
from pathlib import Path

import pytest

from pymulan import catalogue
from pymulan._util._kernel_folder import KernelFolder

ROOT = Path(__file__).parents[2]


def run_python(*arguments):
    ended = subprocess.run([sys.executable, *arguments], cwd=ROOT, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr
    return ended.stdout


def test_after_it_no_learner_compiles_anything():
    """It uses the cache of the other tests, so that nothing is compiled twice."""
    assert "loops compiled" in run_python("-m", "pymulan", "warm", "--jobs", "2")
    gaps = json.loads(run_python("-m", "tests.cli.after_warming"))
    assert not gaps, "\n".join(["see pymulan/catalogue/_small_fits.py:", *gaps])


@pytest.fixture
def warm(pymulan, monkeypatch):
    """Runs the command in this process, with these fits for its list."""

    def run(*fits):
        monkeypatch.setattr(catalogue, "SMALL_FITS", {"some": fits})
        return pymulan("warm")

    return run


def test_it_says_what_it_did(warm):
    def compile_one():
        logging.getLogger("pymulan.compiling").info("compiling one")

    ended = warm(compile_one)
    assert (ended.status, ended.err) == (0, "1/1 some: compiled\n")
    assert ended.out.startswith("loops compiled: 1;")
    assert warm(lambda: None).err == "1/1 some: already there\n"


def test_a_fit_that_fails_is_named(warm):
    ended = warm("MLkNN(k=1000)")
    assert (ended.status, ended.out) == (1, "")
    assert "the small fit MLkNN(k=1000) failed" in ended.err


def test_a_folder_that_cannot_be_written_stops_it_at_once(warm, monkeypatch):
    Path("file").touch()
    monkeypatch.setattr("pymulan._util.kernel_folder", lambda: KernelFolder(Path("file/kernels")))
    ended = warm(pytest.fail)
    assert (ended.status, ended.out) == (2, "")
    assert "error: compiled code cannot be kept" in ended.err


def test_code_that_is_not_kept_is_a_failure(warm):
    def fill_the_disk():
        logging.getLogger("pymulan.compiling").warning("No space left on device")

    assert warm(fill_the_disk) == (2, "", "error: No space left on device\n")


def test_no_jobs(pymulan):
    ended = pymulan("warm", "--jobs", 0)
    assert (ended.status, "--jobs" in ended.err) == (2, True)
