"""SMO's parameters as Weka's options."""

import shlex
from collections.abc import Mapping
from typing import Any

from .._default_options import only_class, only_value
from .._weka_learner import Nested, Options, Setting, Switch, format_options, parse_options

SCALINGS = ("normalize", "standardize", "none")

_KERNEL_PACKAGE = "weka.classifiers.functions.supportVector."


def _read_cache_size(text: str) -> dict[str, Any]:
    """The size of Weka's own cache sets nothing here."""
    if not text.removeprefix("-").isdecimal():
        raise ValueError("it takes a whole number")
    return {}


_CACHE = {"-C": Nested(_read_cache_size)}
_KERNELS: dict[str, tuple[str, Options]] = {
    "polynomial": (
        "PolyKernel",
        {"-E": Setting("exponent", float), "-L": Switch("lower_order"), **_CACHE},
    ),
    "rbf": ("RBFKernel", {"-G": Setting("gamma", float), **_CACHE}),
}


def _read_scaling(text: str) -> str:
    if text not in ("0", "1", "2"):
        raise ValueError("it takes 0, 1 or 2")
    return SCALINGS[int(text)]


def _read_folds(text: str) -> dict[str, Any]:
    if int(text) > 0:
        raise ValueError("calibration is fitted to the training rows; only -V -1 is offered")
    return {}


def _read_kernel(text: str) -> dict[str, Any]:
    name, *options = shlex.split(text) or [""]
    for kernel, (classname, table) in _KERNELS.items():
        if name in (classname, _KERNEL_PACKAGE + classname):
            return {"kernel": kernel, **parse_options(classname, options, table)}
    raise ValueError("the kernels on offer are PolyKernel and RBFKernel")


def _write_kernel(parameters: Mapping[str, Any]) -> str:
    classname, table = _KERNELS[parameters["kernel"]]
    return " ".join([_KERNEL_PACKAGE + classname, *format_options(parameters, table)])


_CALIBRATOR = {"-R": only_value(1e-8), "-M": only_value(-1)}
OPTIONS: Options = {
    "-C": Setting("C", float),
    "-L": Setting("tol", float),
    "-P": Setting("epsilon", float),
    "-N": Setting("scaling", _read_scaling, lambda scaling: str(SCALINGS.index(scaling))),
    "-M": Switch("calibrate"),
    "-V": Nested(_read_folds),
    "-W": Setting("random_state", int),
    "-K": Nested(_read_kernel, _write_kernel),
    "-calibrator": only_class("weka.classifiers.functions.Logistic", _CALIBRATOR),
}
