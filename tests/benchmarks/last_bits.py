"""Why the recorded run of BPMLL on topics is not matched in full.

python -m tests.benchmarks.last_bits    # needs Java
"""

import ctypes
import math
from types import ModuleType
from unittest import mock

import jpype
import numba
import numpy as np

import pymulan as pm
from pymulan.classifier.neural import _bpmll, _network
from tests.parity.live import both_distributions, generated
from tests.reference import load, recorded_bipartition, recorded_run


def bpmll_with(name, exp):
    """Compile the network afresh around another `exp`, and compare it with Java's run."""
    library = ModuleType("math")
    library.exp = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_double)(lambda x: float(exp(x)))
    kernels = {n: numba.njit(f.py_func) for n, f in vars(_network).items() if hasattr(f, "py_func")}
    entries = {n: kernels[n] for n in ("train_rows", "network_outputs")}
    with (
        mock.patch.multiple(_network, math=library, **kernels),
        mock.patch.multiple(_bpmll, **entries),
    ):
        learner = pm.as_mulan(pm.BPMLL()).build(load("topics", "train"))
        output = learner.make_prediction(load("topics", "test"))
    run = recorded_run("topics", "holdout", "BPMLL(random_state=1)")
    measures = pm.Evaluator().measure(output, load("topics", "test")).measures
    moved = {key: abs(measures[key] - (java or np.nan)) for key, java in run["measures"].items()}
    most = max(moved, key=lambda key: np.nan_to_num(moved[key]))
    print(
        f"BPMLL on topics with {name}: "
        f"{(output.bipartition != recorded_bipartition(run)).sum()} decisions differ, "
        f"confidences by {np.abs(output.confidences - run['confidences']).max():.2g}, "
        f"measures by {moved[most]:.2g} ({most})"
    )


def main():
    both_distributions(pm.NaiveBayes(), generated("plain"))  # Starts the JVM.
    bpmll_with("the C library's exp", math.exp)
    for name in ("Math", "StrictMath"):
        bpmll_with(f"Java's {name}.exp", jpype.JClass(f"java.lang.{name}").exp)


if __name__ == "__main__":
    main()
