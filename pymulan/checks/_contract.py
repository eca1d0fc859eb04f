"""What every learner promises, as one call."""

from collections.abc import Collection

from .._util import unknown
from ..classifier import Learner, as_learner
from . import _lifecycle as lifecycle, _meaning as meaning
from ._trial import Trial

_IN_ORDER = (
    *(
        lifecycle.sound_output,
        meaning.beats_chance,
        meaning.constant_labels,
        meaning.missing_labels,
    ),
    *(lifecycle.predicting_changes_nothing, lifecycle.refitting, lifecycle.both_faces),
    *(lifecycle.batches, lifecycle.inputs_are_left_alone, lifecycle.sparse_rows),
    *(lifecycle.mixed_frames, lifecycle.n_jobs, lifecycle.saving),
)
CHECKS = {check.__name__: check for check in _IN_ORDER}


def check_learner(learner: Learner, *, skip: Collection[str] = ()) -> None:
    """Check that a learner keeps the promises of pymulan's own, on small generated data.

    It must beat chance, predict a constant label as such, and read a missing label as neither 0
    nor 1. The other checks are of its output, both faces, refitting, batches, sparse rows, frames,
    `n_jobs` and saving.

    Parameters
    ----------
    learner : Learner
        A classifier or regressor of rows or bags. It is left unchanged.
    skip : list of str, default=()
        The names of checks to leave out, as the error gives them.

    Raises
    ------
    AssertionError
        Some check fails. The message names each that does, and says why.

    Examples
    --------
    >>> import pymulan as pm
    >>> check_learner(pm.BinaryRelevance(pm.NaiveBayes()))
    """
    skipped = {skip} if isinstance(skip, str) else set(skip)
    if strays := skipped - CHECKS.keys():
        raise ValueError(unknown("check", min(strays), CHECKS))
    learner, failures = as_learner(learner), {}
    try:
        trial = Trial(learner)
    except Exception as error:
        raise AssertionError(f"{learner!r} cannot fit and predict: {error!r}") from error
    for name, check in CHECKS.items():
        try:
            if name not in skipped:
                check(trial)
        except Exception as error:
            failures[name] = error
    if failures:
        lines = [
            f"\n- {name}: {error if isinstance(error, AssertionError) else repr(error)}"
            for name, error in failures.items()
        ]
        raise AssertionError(f"{learner!r} fails:{''.join(lines)}") from next(
            iter(failures.values())
        )
