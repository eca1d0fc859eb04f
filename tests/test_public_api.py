"""Every public name is documented, and importing them costs nothing until they are used."""

import subprocess
import sys

import pymulan as pm


def test_every_name_has_a_docstring():
    assert len(pm.__all__) == len(set(pm.__all__))
    assert [name for name in pm.__all__ if not getattr(pm, name).__doc__] == []


def test_importing_loads_neither_java_nor_the_numerical_libraries():
    code = "import sys, pymulan; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "pymulan" in loaded
    assert not {"jpype", "weka", "pymulan_interop", "numba", "sklearn"} & set(loaded)
