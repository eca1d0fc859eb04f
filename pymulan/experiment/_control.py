"""One learner against each of the others, over the data sets: a paper's main comparison."""

from dataclasses import dataclass
from math import nan

import numpy as np
import pandas as pd

from ._friedman import BonferroniDunnResult, bonferroni_dunn_test
from ._ranks import win_tie_loss
from ._results import StudyResults


@dataclass(frozen=True, eq=False)
class AgainstControl:
    """The tests of a study's control. Both parts are empty if it has none.

    Attributes
    ----------
    tests : pandas.DataFrame
        A row for each measure and other learner.
    rankings : dict
        The result for each measure that could be tested.
    """

    tests: pd.DataFrame
    rankings: dict[str, BonferroniDunnResult]


def against_control(results: StudyResults) -> AgainstControl:
    plan, rows, rankings = results._plan, [], {}
    for measure in results.measures if plan.control else ():
        means = results.mean(measure)
        table = means.where(np.isfinite(means)).dropna(axis="columns", how="all")
        if plan.control not in table or table.shape[1] < 2:
            continue
        options = {"greater_is_better": plan.greater_is_better(measure)}
        tests = win_tie_loss(table, control=plan.control, **options)
        tests.insert(0, "n_blocks", n_blocks := len(table.dropna()))
        if n_blocks < 2:
            untested = dict.fromkeys(
                ("control_rank", "rank", "critical_difference", "p_value"), nan
            )
            tests = tests.assign(**untested, verdict="cannot tell: too few data sets")
        else:
            found = bonferroni_dunn_test(table, plan.control, alpha=plan.alpha, **options)
            rankings[measure] = found
            tests = tests.assign(
                control_rank=found.mean_ranks[plan.control],
                rank=found.mean_ranks,
                critical_difference=found.critical_difference,
                p_value=found.p_values,
                verdict=[_verdict(found, other) for other in tests.index],
            )
        rows += [
            {"measure": measure, "control": plan.control, "learner": other, **test}
            for other, test in tests.to_dict("index").items()
        ]
    return AgainstControl(pd.DataFrame(rows), rankings)


def _verdict(found: BonferroniDunnResult, other: str) -> str:
    if other in (*found.better, *found.worse):
        return f"yes, {other if other in found.better else found.control} is better"
    can_differ = found.critical_difference < len(found.mean_ranks) - 1
    return "no difference shown" if can_differ else "cannot tell: too few data sets"
