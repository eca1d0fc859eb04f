"""What every learner promises, as one call."""

from collections.abc import Collection

from sklearn.base import clone

from .._util import unknown
from ..classifier import Learner, as_learner
from . import _lifecycle as lifecycle
from . import _meaning as meaning
from ._trial import Trial

_IN_ORDER = (
    lifecycle.sound_output,
    meaning.beats_chance,
    meaning.constant_labels,
    meaning.missing_labels,
    lifecycle.predicting_changes_nothing,
    lifecycle.refitting,
    lifecycle.both_faces,
    lifecycle.top_labels,
    lifecycle.batches,
    lifecycle.inputs_are_left_alone,
    lifecycle.sparse_rows,
    lifecycle.mixed_frames,
    lifecycle.n_jobs,
    lifecycle.saving,
)
CHECKS = {check.__name__: check for check in _IN_ORDER}


def check_learner(learner: Learner, *, skip: Collection[str] = ()) -> None:
    """Check that a learner keeps the promises of pymulan's own, on small generated data.

    The checks, in their order:

    - `sound_output`: the output is rows x labels, in range, and as `offers` declares. If it is
      not, no other check runs.
    - `beats_chance`: on easy data, every part of the output is better than guessing.
    - `constant_labels`: a label that is never or always true is predicted as such.
    - `missing_labels`: a missing label is read as none of 0, 1 and -1.
    - `predicting_changes_nothing`: the model is the same after predicting.
    - `refitting`: a second fit starts afresh, gives the same model and changes no parameter.
    - `both_faces`: `fit` and `predict` agree with `build` and `make_prediction`.
    - `top_labels`: so do `predict_top` and `predict_sparse`.
    - `batches`: an example's answer does not depend on the others that are predicted with it.
    - `inputs_are_left_alone`: `fit` neither changes its arrays nor goes on using them.
    - `sparse_rows`: sparse and dense rows and labels give the same answers.
    - `mixed_frames`: a frame may have nominal columns and missing values, and is matched by name.
    - `n_jobs`: no answer depends on `n_jobs`.
    - `saving`: a copy, and a model that was saved and loaded, give the same answers.

    Parameters
    ----------
    learner : estimator
        A classifier or regressor of rows or bags. It is left unchanged.
    skip : str or list of str, default=()
        The names of checks to leave out.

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
    learner = as_learner(learner)
    try:
        clone(learner)
    except (AttributeError, RuntimeError) as error:
        raise AssertionError(
            f"{type(learner).__name__} cannot be copied: its __init__ must store each parameter "
            f"unchanged, under its own name ({error})"
        ) from error
    try:
        trial = Trial(learner)
    except Exception as error:
        raise AssertionError(f"{learner!r} cannot fit and predict: {error!r}") from error
    errors, message = [], f"{learner!r} fails:"
    for name, check in CHECKS.items():
        try:
            if name not in skipped:
                check(trial)
        except Exception as error:
            errors.append(error)
            message += f"\n- {name}: {error if isinstance(error, AssertionError) else repr(error)}"
            if check is lifecycle.sound_output:
                break  # The other checks would only repeat this fault.
    if errors:
        raise AssertionError(message) from errors[0]
