"""Rules for every test, including the examples in docstrings and docs."""

import functools
import gc
import importlib.util
import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# No deadline: the first example may be the one that compiles a kernel.
settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=25,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")

if folder := os.environ.get("PYMULAN_DATA"):
    # Tests change directory.
    os.environ["PYMULAN_DATA"] = str(Path(folder).resolve())

if jar := os.environ.get("MULAN_JAR"):
    # A process has one JVM, and any test may be the one that starts it.
    os.environ["MULAN_JAR"] = str(Path(jar).resolve())
    entries = os.environ["MULAN_JAR"], os.environ.get("PYMULAN_JAVA_CLASSPATH")
    os.environ["PYMULAN_JAVA_CLASSPATH"] = os.pathsep.join(filter(None, entries))


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Modules and test items last for the whole run, so searching them for garbage is waste."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


def _lacking(marker):
    if marker == "docs" and importlib.util.find_spec("sphinx_gallery") is None:
        return "needs the docs extra: pip install '.[docs]'"
    if marker == "java" and importlib.util.find_spec("weka") is None:
        return "needs the java extra: pip install '.[java]'"
    if marker == "java" and not (shutil.which("java") or os.environ.get("JAVA_HOME")):
        return "needs a Java runtime, and none is on the PATH or in $JAVA_HOME"
    if marker == "public_data" and not (folder and Path(os.environ["PYMULAN_DATA"]).is_dir()):
        return "needs the public data sets: set $PYMULAN_DATA to their folder"
    return _lacking_sentence_model() if marker == "embedding" else None


@functools.cache
def _lacking_sentence_model():
    from pymulan.encoding import SentenceModel

    try:
        SentenceModel.find("Xenova/all-MiniLM-L6-v2")
    except (ImportError, FileNotFoundError) as error:
        return f"needs a sentence model: {error}"
    return None


def pytest_runtest_setup(item):
    # These tests alone may skip in CI, since the project neither ships nor builds Mulan.
    if item.get_closest_marker("mulan") and not jar:
        pytest.skip("needs your own build of Mulan: set $MULAN_JAR to it")
    for marker in item.iter_markers():
        if reason := _lacking(marker.name):
            if os.environ.get("CI"):
                pytest.fail(f"in CI no test may skip, but this one {reason}")
            pytest.skip(reason)
