"""Linear SVMs: one for each label if that is affordable, and otherwise a tree of them."""

from dataclasses import dataclass

import numpy as np
from sklearn.base import clone

from .._util import SINGLE_LANES, Floats
from ..classifier import LinearOneVsAll, MultiLabelLearner, ProbabilisticLabelTree
from ..data import (
    Attribute,
    Features,
    Schema,
    default_feature_names,
)
from ._inputs import Table
from ._spaces import Space
from ._task import Fitted, Sample, Task

# For a cell of the table and a panel of labels, over all the solver's passes.
_SECONDS_PER_CELL = 3e-8
# A tree is a little less accurate, so it waits until it saves much.
_ALLOWANCES = 2
_TREES = 2


@dataclass(frozen=True, eq=False)
class LinearMember:
    space: Space
    learner: MultiLabelLearner

    def scores(self, table: Table) -> Floats:
        features = Features(self.space.points(table), self.learner.attributes_)
        return np.asarray(self.learner._predict(features).confidences)


def standard_linear(task: Task) -> Fitted:
    return _linear(task, Space.standard(task.sample.table), "")


def ranked_linear(task: Task) -> Fitted | None:
    """Whether rare words should count for more depends on the data, so both ways are tried."""
    table = task.sample.table
    return _linear(task, Space.ranked(table), " on TF-IDF") if table.words.shape[1] else None


def _linear(task: Task, space: Space, suffix: str) -> Fitted:
    schema = Schema.alike(default_feature_names(task.sample.table.width), Attribute(""))
    if _is_flat_affordable(task):
        name, learner = "linear SVMs", LinearOneVsAll()
    else:
        name, learner = "label trees", ProbabilisticLabelTree(n_estimators=_TREES)
    learner.set_params(scaling=None, random_state=task.seed)

    def fit(sample: Sample) -> LinearMember:
        data = sample.as_data(Features(space.points(sample.table), schema))
        return LinearMember(space, clone(learner).build(data))

    held_out = task.out_of_fold(fit)
    return Fitted(name + suffix, fit(task.sample), held_out)


def _is_flat_affordable(task: Task) -> bool:
    table, n_labels = task.sample.table, task.sample.n_labels
    n_cells, n_panels = table.numbers.size + table.words.nnz, -(-n_labels // SINGLE_LANES)
    seconds = (len(task.folds) + 1) * n_cells * n_panels * _SECONDS_PER_CELL
    # With so few labels, a tree would have one leaf.
    return seconds <= _ALLOWANCES * task.seconds or n_labels <= ProbabilisticLabelTree().leaf_size
