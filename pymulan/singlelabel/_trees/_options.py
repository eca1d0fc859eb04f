"""A kind of option that the trees share."""

from .._weka_learner import Setting


def optional_count(parameter: str, least: int) -> Setting:
    """A whole number, where any below `least` stands for None."""
    return Setting(
        parameter,
        lambda text: int(text) if int(text) >= least else None,
        lambda value: str(least - 1 if value is None else value),
    )
