"""Fast multi-label learning: right by default, with Java Mulan's numbers on request."""

from importlib import import_module as _import_module

import lazy_loader as _lazy_loader

__version__ = "0.1.0"

_SUBPACKAGES = (
    "catalogue",
    "classifier",
    "data",
    "evaluation",
    "experiment",
    "interop",
    "miml",
    "regressor",
    "sampling",
    "selection",
    "singlelabel",
)

# Every name loads on first use, so `import pymulan` costs neither numba nor scikit-learn.
__getattr__, __dir__, __all__ = _lazy_loader.attach(
    __name__,
    submod_attrs={
        "_expressions": ["make_learner"],
        "_persistence": ["ModelFileError", "load_model", "save"],
        **{name: _import_module(f".{name}", __name__).__all__ for name in _SUBPACKAGES},
    },
)
