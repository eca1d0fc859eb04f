"""The classifiers of optional libraries that an expression may name."""

from importlib import import_module
from typing import Any

BOOSTERS = {"LGBMClassifier": "lightgbm", "XGBClassifier": "xgboost"}
"""Each class, and the package to import and to install for it."""

# Both take any keyword and ignore a misspelt one. Some of LightGBM's name files or hosts.
_FURTHER_PARAMETERS = {
    "LGBMClassifier": ("extra_trees", "is_unbalance", "max_bin", "scale_pos_weight", "verbose")
}


def find_booster(name: str) -> type:
    package = BOOSTERS[name]
    try:
        return getattr(import_module(package), name)
    except ModuleNotFoundError as error:
        if error.name != package:
            raise
        raise ValueError(f"{name} needs a package of its own: pip install {package}") from None


def is_booster(kind: Any) -> bool:
    return BOOSTERS.get(kind.__name__) == kind.__module__.partition(".")[0]


def booster_version(kind: type) -> str | None:
    """The version of LightGBM or XGBoost, for any class of theirs."""
    package = kind.__module__.partition(".")[0]
    return import_module(package).__version__ if package in BOOSTERS.values() else None


def booster_defaults(kind: type) -> dict[str, Any]:
    """The parameters that an expression may set, which the signature does not all show."""
    return kind().get_params() | dict.fromkeys(_FURTHER_PARAMETERS.get(kind.__name__, ()))
