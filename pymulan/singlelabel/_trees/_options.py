"""Kinds of option that the trees share."""

from .._weka_learner import Nested, Setting


def optional_count(parameter: str, least: int) -> Setting:
    """A whole number, where any below `least` stands for None."""
    return Setting(
        parameter,
        lambda text: int(text) if int(text) >= least else None,
        lambda value: str(least - 1 if value is None else value),
    )


def only_zero(feature: str) -> Nested:
    """An option that Weka prints, but whose other values are not offered."""

    def read(text: str) -> dict[str, None]:
        if float(text) != 0:
            raise ValueError(f"{feature} is not offered; WekaClassifier runs the Java original")
        return {}

    return Nested(read)
