"""The same experiment in pymulan and in Java."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.base import is_regressor

from .._util import (
    NONE,
    Array,
    Estimator,
    Floats,
    Ints,
    PathLike,
    check_parameters,
    check_value,
    integer,
    number,
)
from ..catalogue import as_mulan
from ..classifier import MultiLabelOutput, as_learner
from ..data import DataError, Features, MultiLabelInstances, Protocol
from ..evaluation import DEFAULTS, Evaluator, MultipleEvaluation
from ..interop import JavaResult, MulanExperiment, start_mulan
from ..measures import MEASURES
from ..singlelabel import fit_targets, fit_values
from ._mulan_learners import in_mulan
from ._mulan_output import PrintedResult, read_mulan_output
from ._report import ParityReport
from ._twins import Twins, on_java

_DEFAULT_FOLDS = 10
_WARM_UP_ROWS = 20
_ALL_OF_MULAN = "Java ran the method, the folds and the measures, with {}"
_ONLY_BASE_LEARNERS = (
    "Java ran only the base learners, so this says nothing of the method, the folds and the "
    "measures; --mulan JAR checks those too"
)


def parity(
    learner: Estimator,
    data: MultiLabelInstances,
    test: MultiLabelInstances | None = None,
    *,
    folds: int | None = None,
    seed: int = 1,
    tolerance: float = 1e-8,
    mulan: PathLike | None = None,
    weka: PathLike | None = None,
    mulan_output: PathLike | None = None,
    n_jobs: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> ParityReport:
    """Run a learner in pymulan and in Java, and compare the results.

    With `mulan`, your own Mulan runs the whole experiment: its method, its folds and its
    `Evaluator`. Without it, only the base learners are swapped for Weka's originals, and all else
    is ours on both sides. `mulan_output` compares with what Mulan printed, and needs no Java. The
    learner, the measures and the data all go through `as_mulan`.

    Parameters
    ----------
    learner : estimator
        The learner to check. It is left unchanged.
    data : MultiLabelInstances
        The data to cross-validate on, or with `test` to train on.
    test : MultiLabelInstances or None, default=None
        Train on `data` and test on this, instead of cross-validating.
    folds : int or None, default=None
        The number of Mulan's folds; None means 10.
    seed : int, default=1
        The seed of the shuffle that makes the folds.
    tolerance : float, default=1e-8
        The largest gap between two confidences that still counts as agreement.
    mulan : str, path or None, default=None
        Your `mulan.jar`. It needs the `java` extra, and a process in which Java has not yet been
        started without that jar.
    weka : str, path or None, default=None
        The `weka.jar` for that Mulan to run on; None means the `java` extra's.
    mulan_output : str, path or None, default=None
        A file of what a Mulan program printed for the same experiment, as text or CSV, to compare
        with instead. Of several results in it, the nearest is taken.
    n_jobs : int or None, default=None
        The number of folds run at once. Mulan runs one at a time.
    progress : callable or None, default=None
        Called with the number of folds done and their total.

    Returns
    -------
    ParityReport
        The two sides' results, and whether they agree.
    """
    check_value("parity", "tolerance", tolerance, number(0))
    check_value("parity", "folds", folds, integer(2) | NONE)
    check_parameters(as_learner(learner))
    if test is not None and folds is not None:
        raise ValueError("a test set and folds cannot be combined; choose one")
    if mulan is not None and mulan_output is not None:
        raise ValueError("Mulan's jar and its printed output cannot be combined; choose one")
    if weka is not None and mulan is None:
        raise ValueError("Weka's jar is for Mulan's to run on: give that too (--mulan JAR)")
    learner, data = as_mulan(learner), as_mulan(data)
    test = None if test is None else as_mulan(test)
    n_folds = 1 if test is not None else folds or _DEFAULT_FOLDS

    def run(side: Estimator, measures: list[str], done: int, total: int) -> MultipleEvaluation:
        report = progress and (lambda fold, _: progress(done + fold, total))
        evaluator = Evaluator(seed, n_jobs, measures, progress=report, corrected=False)
        if test is None:
            return evaluator.cross_validate(side, data, n_folds)
        return MultipleEvaluation([evaluator.train_test(side, data, test)])

    if mulan_output is not None:
        printed = _of_protocol(read_mulan_output(mulan_output), test is not None, folds is not None)
        named = {name for result in printed for name in result.names or ()}
        on_request = [name for name in sorted(named) if not MEASURES[name].is_default]
        ours = run(learner, [DEFAULTS, *on_request], 0, n_folds)
        return _against_printed(ours, printed, tolerance)
    splits = Protocol(folds=n_folds, seed=seed).splits(data, test)
    tested = [rows for _, rows in splits]
    if mulan is None:
        twin, replaced = on_java(learner)
        _warm_up(replaced, data.features)
        ours = run(learner, [DEFAULTS], 0, 2 * n_folds)
        java = run(as_mulan(twin), [DEFAULTS], n_folds, 2 * n_folds)
        outputs = [fold.output for fold in java.evaluations]
        result = JavaResult(java.mean, java.std, outputs, _seconds(java))
        return _against_java(ours, result, tested, tolerance, _ONLY_BASE_LEARNERS)

    def on_fold(done: int) -> None:
        if progress is not None:
            progress(n_folds + done, 2 * n_folds)

    recipes = in_mulan(learner, data)
    versions = start_mulan(mulan, weka)
    experiment = MulanExperiment(*recipes, data)
    ours = run(learner, [DEFAULTS], 0, 2 * n_folds)
    if test is None:
        result = experiment.cross_validate(n_folds, seed, on_fold)
    else:
        result = experiment.train_test(test)
    on_fold(n_folds)
    report = _against_java(ours, result, tested, tolerance, _ALL_OF_MULAN.format(versions))
    if not (report.agrees and report.differing_measures):
        return report
    parts = [(data.take(a), (data if test is None else test).take(b)) for a, b in splits]
    return replace(report, unexplained_measures=_unexplained(report, result, parts))


def _warm_up(base_learners: Sequence[Twins], features: Features) -> None:
    """Start Java and load our kernels outside the timings, and learn early if Java is lacking."""
    few = Features(features.matrix[:_WARM_UP_ROWS], features.attributes)
    targets, weights = np.arange(len(few))[:, None] % 2, np.ones(len(few))
    for ours, java in base_learners:
        for side in (java, ours):
            if is_regressor(java):
                fit_values(side, few, targets.astype(np.float64), weights).values(few)
            else:
                fit_targets(side, few, targets, 2, weights).distributions(few)


def _against_java(
    ours: MultipleEvaluation, java: JavaResult, tested: list[Ints], tolerance: float, scope: str
) -> ParityReport:
    pairs = list(zip((fold.output for fold in ours.evaluations), java.outputs, strict=True))
    differences = [
        _differences(*pair, rows, fold, tolerance)
        for fold, (pair, rows) in enumerate(zip(pairs, tested, strict=True), start=1)
    ]
    scores = [(_scores(a), _scores(b)) for a, b in pairs]
    gaps = [_gaps(a, b).max() for a, b in scores if a is not None and b is not None]
    return ParityReport(
        _side_by_side(ours, java),
        tolerance,
        our_seconds=_seconds(ours),
        java_seconds=java.seconds,
        n_predictions=sum(_predictions(output).size for output, _ in pairs),
        differences=pd.concat(differences, ignore_index=True),
        largest_confidence_gap=float(max(gaps)) if gaps else None,
        scope=scope,
    )


def _side_by_side(ours: MultipleEvaluation, java: JavaResult) -> pd.DataFrame:
    """Every measure that Java reported. One that we lack is NaN, and so differs."""
    measures = {"pymulan": ours.mean, "java": java.mean}
    if len(java.outputs) > 1:
        measures |= {"pymulan_std": ours.std, "java_std": java.std}
    return pd.DataFrame(measures, index=pd.Index(list(java.mean), name="measure"))


def _unexplained(
    report: ParityReport,
    java: JavaResult,
    parts: list[tuple[MultiLabelInstances, MultiLabelInstances]],
) -> tuple[str, ...]:
    """The differing measures that we lack, or that differ even on Mulan's own predictions."""
    evaluator = Evaluator(corrected=False)
    folds = zip(java.outputs, parts, strict=True)
    again = MultipleEvaluation([evaluator.measure(o, test, train) for o, (train, test) in folds])
    still = replace(report, measures=_side_by_side(again, java)).differing_measures
    is_nan = report.measures.isna()
    lacking = is_nan.index[is_nan["pymulan"] != is_nan["java"]]
    return tuple(name for name in report.differing_measures if name in still or name in lacking)


def _differences(
    ours: MultiLabelOutput, java: MultiLabelOutput, rows: Ints, fold: int, tolerance: float
) -> pd.DataFrame:
    predictions = _predictions(ours), _predictions(java)
    differs = _gaps(*predictions) > (0 if ours.values is None else tolerance)
    if ours.explicit_ranking is not None:
        differs |= ours.explicit_ranking != java.ranking
    places, labels = np.nonzero(differs)
    columns = {"fold": fold, "row": rows[places], "label": np.array(ours.label_names)[labels]}
    columns |= {"pymulan": predictions[0][differs], "java": predictions[1][differs]}
    if ours.confidences is not None and java.confidences is not None:
        columns["pymulan_confidence"] = ours.confidences[differs]
        columns["java_confidence"] = java.confidences[differs]
    return pd.DataFrame(columns)


def _predictions(output: MultiLabelOutput) -> Array:
    """The decisions, or failing those the predicted values, or the ranks."""
    if output.bipartition is not None:
        return output.bipartition.astype(np.int64)
    return np.asarray(output.ranking if output.values is None else output.values)


def _scores(output: MultiLabelOutput) -> Floats | None:
    return output.values if output.confidences is None else output.confidences


def _gaps(ours: Array, java: Array) -> Floats:
    """Absolute differences, infinite where only one side is NaN."""
    with np.errstate(invalid="ignore"):
        gaps = np.nan_to_num(np.abs(ours - java), nan=np.inf, posinf=np.inf)
    return np.where((ours == java) | (np.isnan(ours) & np.isnan(java)), 0.0, gaps)


def _seconds(result: MultipleEvaluation) -> float:
    return sum(fold.fit_seconds + fold.predict_seconds for fold in result.evaluations)


def _of_protocol(
    results: list[PrintedResult], has_test: bool, has_folds: bool
) -> list[PrintedResult]:
    """The results that can stem from this experiment: only cross-validation prints deviations."""
    if fitting := [result for result in results if (result.deviations is None) == has_test]:
        return fitting
    if has_folds:
        return results
    if has_test:
        cause = "it holds means and deviations over folds, so compare it without a test set"
    else:
        cause = "it holds the result of one test, so name the test set (--test or --given-split)"
    raise DataError(cause, results[0].path)


def _against_printed(
    ours: MultipleEvaluation, results: list[PrintedResult], tolerance: float
) -> ParityReport:
    defaults = [name for name in MEASURES if name in ours.mean and MEASURES[name].is_default]
    reports, seconds = [], _seconds(ours)
    for result in results:
        names = result.named(defaults)
        if names and set(names) <= set(ours.mean):
            columns = {"pymulan": [ours.mean[name] for name in names], "java": result.values}
            if result.deviations is not None:
                columns["pymulan_std"] = [ours.std[name] for name in names]
                columns["java_std"] = result.deviations
            measures = pd.DataFrame(columns, index=pd.Index(names, name="measure"))
            reports.append(ParityReport(measures, tolerance, seconds, printed_at=result.line))
    if not reports:
        raise _misfit(results[0], defaults)
    # A stray line that names one measure must not outvote a whole result.
    most = max(len(report.measures) for report in reports)
    whole = [report for report in reports if 2 * len(report.measures) > most]
    return min(whole, key=lambda report: len(report.differing_measures))


def _misfit(result: PrintedResult, defaults: list[str]) -> DataError:
    if result.names is None:
        cause = (
            f"it lists {len(result.values)} values, but this learner has {len(defaults)} "
            "measures; print the result as text, which names them"
        )
    else:
        absent = next(name for name in result.names if name not in defaults)
        cause = f"it has {absent}, which this learner does not give; is it the same learner?"
    return DataError(cause, result.path, result.line)
