"""An experiment that Java Mulan runs by itself, with a record of all that it predicts."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from time import perf_counter
from typing import Any

import numpy as np

from pymulan._util import Array
from pymulan.classifier import MultiLabelOutput
from pymulan.data import DataError, MultiLabelInstances, with_several_parents

from ._conversion import to_weka
from ._errors import WekaError, java_errors
from ._jvm import java_class
from ._recipes import New, make

# Mulan keeps fitted models for the life of the JVM, under keys that ignore the base learner.
_CACHES = {
    "mulan.classifier.meta.SubsetLearner": (
        "existingMultiLabelModels",
        "existingSingleLabelModels",
        "existingRemove",
    ),
    "mulan.data.ConditionalDependenceIdentifier": ("existingModels",),
}
# Mulan 1.5 has other names for the same regression measures.
_RENAMED = {
    "Average RMSE": "Macro RMSE",
    "Average Relative RMSE": "Macro RelRMSE",
    "Average MAE": "Macro MAE",
    "Average Relative MAE": "Macro RelMAE",
}
_FRAME = re.compile(r"at mulan[\w.]*\.([\w$]+\.[\w$<>]+)\(")
_PRINTED_EXCEPTION = re.compile(r"[\w.]+Exception: .+")


@dataclass(frozen=True)
class JavaResult:
    """What Java made of an experiment: the measures, and each fold's predictions."""

    mean: dict[str, float]
    std: dict[str, float]
    outputs: list[MultiLabelOutput]
    seconds: float


@dataclass
class _Fold:
    """A copy of the learner, and what the `Evaluator` got from it."""

    learner: Any
    predictions: list[Any] = field(default_factory=list)
    seconds: float = 0.0


class MulanExperiment:
    """One run of a Mulan learner, whose training rows the `samplers` first resample in turn."""

    def __init__(self, learner: New, samplers: Sequence[New], data: MultiLabelInstances) -> None:
        self._learner, self._samplers = make(learner), list(map(make, samplers))
        self._label_names = tuple(data.label_names)
        self._data = to_mulan(data)
        self._folds: list[_Fold] = []
        self._failure: BaseException | None = None

    def cross_validate(self, n_folds: int, seed: int, on_fold: Callable[[int], None]) -> JavaResult:
        """Mulan's `crossValidate`. `on_fold` is called with the number of folds done."""
        evaluator = make(New("mulan.evaluation.Evaluator", setSeed=seed))

        def next_fold() -> Any:
            on_fold(len(self._folds))
            return self._watched_copy()

        with self._running():
            result = evaluator.crossValidate(
                self._learner_of(makeCopy=next_fold), self._data, n_folds
            )
            names = [str(measure.getName()) for measure in result.getEvaluations()[0].getMeasures()]
            mean = {name: float(result.getMean(name)) for name in names}
            return self._result(mean, {name: float(result.getStd(name)) for name in names})

    def train_test(self, test: MultiLabelInstances) -> JavaResult:
        """Mulan's `build`, and its `evaluate` on `test`."""
        evaluator, rows = make(New("mulan.evaluation.Evaluator")), to_mulan(test)
        if mismatch := self._data.getDataSet().equalHeadersMsg(rows.getDataSet()):
            raise DataError(
                f"Mulan needs a test set that declares the training set's columns: {mismatch}"
            )
        with self._running():
            learner = self._watched_copy()
            self._build(self._folds[0], self._data)
            measures = evaluator.evaluate(learner, rows, self._data).getMeasures()
            return self._result({str(m.getName()): float(m.getValue()) for m in measures}, {})

    def _watched_copy(self) -> Any:
        fold = _Fold(self._learner.makeCopy())
        self._folds.append(fold)
        return self._learner_of(
            build=partial(self._build, fold), makePrediction=partial(self._predict, fold)
        )

    def _build(self, fold: _Fold, rows: Any) -> None:
        started = perf_counter()
        for sampler in self._samplers:
            rows = sampler.makeCopy().build(rows)
        fold.learner.build(rows)
        fold.seconds += perf_counter() - started

    def _predict(self, fold: _Fold, row: Any) -> Any:
        started = perf_counter()
        output = fold.learner.makePrediction(row)
        fold.seconds += perf_counter() - started
        if output is None:
            raise WekaError("Mulan failed: its learner gave no prediction")
        fold.predictions.append(_parts_of(output))
        return output

    def _learner_of(self, **methods: Callable[..., Any]) -> Any:
        """A `MultiLabelLearner` whose methods run in Python."""
        import jpype

        guarded = {name: partial(self._guarded, method) for name, method in methods.items()}
        return jpype.JProxy("mulan.classifier.MultiLabelLearner", dict=guarded)

    def _guarded(self, method: Callable[..., Any], *arguments: Any) -> Any:
        """Keep the first failure or Ctrl-C, which the `Evaluator` would only log, and stop."""
        if self._failure is None:
            try:
                return method(*arguments)
            except BaseException as failure:
                self._failure = failure
        raise java_class("java.lang.IllegalStateException")()

    @contextmanager
    def _running(self) -> Iterator[None]:
        with _quietly(), java_errors("Mulan failed"):
            _empty_caches()
            try:
                yield
            finally:
                if self._failure is not None:
                    raise self._failure

    def _result(self, mean: dict[str, float], std: dict[str, float]) -> JavaResult:
        outputs = []
        for fold in self._folds:
            # The Evaluator predicts the first row once beforehand, to choose its measures.
            rows = fold.predictions[1:]
            parts: dict[str, Any] = {
                name: np.array([row[name] for row in rows]) for name in rows[0]
            }
            outputs.append(MultiLabelOutput(**parts, label_names=self._label_names))
        mean, std = ({_RENAMED.get(k, k): v for k, v in each.items()} for each in (mean, std))
        return JavaResult(mean, std, outputs, sum(fold.seconds for fold in self._folds))


def _parts_of(output: Any) -> dict[str, Array]:
    """Copies of what one of Mulan's predictions holds, under `MultiLabelOutput`'s names."""
    parts = {
        "bipartition": output.getBipartition(),
        "confidences": output.getConfidences(),
        "explicit_ranking": None if output.hasConfidences() else output.getRanking(),
        "values": output.getPvalues(),
    }
    return {name: np.array(part) for name, part in parts.items() if part is not None}


def to_mulan(data: MultiLabelInstances) -> Any:
    """Mulan's `MultiLabelInstances`, without the columns that are neither features nor labels."""
    labels = set(data.label_names)
    if [name for name in data.column_names if name in labels] != data.label_names:
        raise DataError("Mulan takes the labels in the order of their columns, but these are not")
    if (child := with_several_parents(data.hierarchy)) is not None:
        raise DataError(
            f"Mulan takes only trees of labels, but {child!r} has several parents; for flat "
            "labels pass data.with_hierarchy({})"
        )
    table = to_weka(data).jobject
    with java_errors(f"Mulan cannot hold {data.relation!r}"):
        for extra in data.extras:
            table.deleteAttributeAt(table.attribute(extra.name).index())
        nodes = {name: java_class("mulan.data.LabelNodeImpl")(name) for name in data.label_names}
        hierarchy = data.hierarchy
        for child, parent in hierarchy.items():
            nodes[str(parent)].addChildNode(nodes[child])
        tree = java_class("mulan.data.LabelsMetaDataImpl")()
        for name, node in nodes.items():
            if name not in hierarchy:
                tree.addRootNode(node)
        return java_class("mulan.data.MultiLabelInstances")(table, tree)


def _empty_caches() -> None:
    for classname, names in _CACHES.items():
        for member in java_class(classname).class_.getDeclaredFields():
            if member.getName() in names:
                member.setAccessible(True)
                member.set(None, java_class("java.util.HashMap")())


@contextmanager
def _quietly() -> Iterator[None]:
    """Hold back what Java prints and logs. Mulan often leaves a failure's true cause only there."""
    system = java_class("java.lang.System")
    log = java_class("java.util.logging.Logger").getLogger("")
    out, err, handlers = system.out, system.err, list(log.getHandlers())
    chatter = java_class("java.io.ByteArrayOutputStream")()
    stream = java_class("java.io.PrintStream")(chatter)
    system.setOut(stream)
    system.setErr(stream)
    # A console handler writes to the stream that was standard error when it was made.
    held = java_class("java.util.logging.ConsoleHandler")()
    for handler in handlers:
        log.removeHandler(handler)
    log.addHandler(held)
    try:
        yield
    except WekaError as error:
        message = str(error)
        if place := _FRAME.search(error.java_trace):
            message += f" in {place[1]}"
        if earlier := _PRINTED_EXCEPTION.search(str(chatter.toString())):
            message += f"; before that it printed {earlier[0].strip()}"
        error.args = (message,)
        raise
    finally:
        system.setOut(out)
        system.setErr(err)
        log.removeHandler(held)
        for handler in handlers:
            log.addHandler(handler)
