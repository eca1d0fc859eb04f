"""Run by `test_warm.py` in a new process: prints, as JSON, what `pymulan warm` leaves uncovered.

The cache may hold code from other runs. So it is not enough that a use compiles nothing: it may
need no signature, even from the cache, beyond those that the small fits needed.
"""

import json
import sys
import tempfile
import warnings
from functools import partial
from pathlib import Path

import numpy as np
from scipy import sparse

import pymulan as pm
from pymulan._util import load_libraries_for_good
from pymulan.catalogue import SMALL_FITS, own_estimators, run_small_fit
from pymulan.catalogue._small_fits import with_read_only_arrays
from pymulan.singlelabel import WekaLearner
from tests import learners
from tests.kernels import all_kernels, with_callees

N_ROWS = 24
OPTIONS = (
    *("J48(binary_splits=True, laplace=True)", "J48(pruned=False, actual_thresholds=True)"),
    *("NaiveBayes(kernel_density=True)", "NaiveBayes(discretize=True)"),
    *("SMO(kernel='rbf')", "SMO(exponent=2, calibrate=True, cache_size=0.001)"),
    *("IBk(k=3, weighting='inverse')", "AdaBoostM1(resample=True, weight_percent=80)"),
)
# Enough to reach the same kernels.
SMALLER = {"n_estimators": 4, "n_chains": 2, "n_rounds": 2, "epochs": 1, "n_candidates": 10}


def with_wide_indices(X):
    X = sparse.csr_array(X)
    X.indices, X.indptr = X.indices.astype(np.int64), X.indptr.astype(np.int64)
    return X


def forms_of_rows(kind):
    X, Y = learners.arrays(kind, n_rows=N_ROWS)
    X, weights = np.abs(X), np.linspace(0.5, 2, N_ROWS)
    frozen = with_read_only_arrays(np.asfortranarray(X, dtype=np.float32))
    flags = with_read_only_arrays(sparse.csr_array(X > 0.5, dtype=np.float64))
    return {
        "dense rows": (X, Y, {}),
        "sparse rows with weights": (with_wide_indices(X), Y, {"sample_weight": weights}),
        "a frame with gaps": (learners.mixed_frame(N_ROWS), Y, {}),
        "a read-only float32 Fortran array": (frozen, np.asfortranarray(Y), {}),
        "read-only sparse flags": (flags, sparse.csr_array(Y), {}),
    }


def fit_and_predict(learner, X, Y, options, folder=None):
    try:
        learner.fit(X, Y, **options)
    except pm.DataError:
        # It takes no such rows, which other tests look into.
        assert not isinstance(X, np.ndarray)
        return
    models = [learner, with_read_only_arrays(learner)]
    if folder:
        learner.save(folder / "model")
        models.append(pm.load_model(folder / "model"))
    for model in models:
        model.make_prediction(X)
    if learner.offers.order:
        learner.predict_top(X[:1], k=2)


def made_small(learner):
    names = {name: name.rpartition("__")[2] for name in learner.get_params()}
    return learner.set_params(**{k: SMALLER[last] for k, last in names.items() if last in SMALLER})


def wrapped_base_learners():
    bases = [f"{name}()" for name, cls in own_estimators().items() if issubclass(cls, WekaLearner)]
    for base in map(pm.make_learner, [*bases, *OPTIONS]):
        if base.__sklearn_tags__().estimator_type == "regressor":
            yield pm.SingleTargetRegressor(base)
            continue
        yield pm.BinaryRelevance(base)
        yield pm.as_mulan(pm.LabelPowerset(base))
        if "task" in base.get_params():
            yield pm.SingleTargetRegressor(type(base)(task="regression"))


def other_learners():
    yield from map(learners.make, learners.NAMES)
    yield pm.ProbabilisticLabelTree(leaf_size=2, n_estimators=2, scaling=None)
    for name, cls in own_estimators().items():
        if hasattr(cls, "resample"):
            yield pm.Resampled(cls(), pm.MLkNN())
        elif name.endswith("Selector"):
            yield pm.make_learner(f"ScikitLearner(make_pipeline({name}(k=2), MLkNN()))")


def uses(folder):
    """Each use, with words for it."""
    bases = list(wrapped_base_learners())
    for learner in map(made_small, [*bases, *other_learners()]):
        if (kind := learners.kind_of(learner)) == "bags":
            forms = {"bags": (*learners.arrays(kind, n_rows=N_ROWS), {})}
        else:
            forms = forms_of_rows(kind)
        # Other wrappers only hand the later forms on to the base learners.
        is_wrapper = learner not in bases and {"estimator", "learner"} & set(learner.get_params())
        for place, (form, arguments) in enumerate(list(forms.items())[: 2 if is_wrapper else None]):
            saved_in = folder if place == 0 else None
            yield f"{learner!r} on {form}", partial(fit_and_predict, learner, *arguments, saved_in)


def signatures():
    return {(name, key) for name, kernel in all_kernels().items() for key in kernel.signatures}


def main():
    load_libraries_for_good()
    warnings.simplefilter("ignore")
    kernels = all_kernels()
    for fits in SMALL_FITS.values():
        for fit in fits:
            run_small_fit(fit)
    reached = with_callees(kernel for kernel in kernels.values() if kernel.signatures)
    gaps = [f"warm did not keep {name}" for name, k in kernels.items() if k.stats.cache_misses]
    gaps += [f"no small fit reaches {name}" for name, k in kernels.items() if k not in reached]
    known = signatures()
    with tempfile.TemporaryDirectory() as folder:
        for words, use in uses(Path(folder)):
            use()
            new = signatures() - known
            gaps += [f"{words} needs {name} for other types: {key}" for name, key in new]
            known |= new
    json.dump(gaps, sys.stdout)


if __name__ == "__main__":
    main()
