"""A study's hypotheses, tested on each measure."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ._friedman import NemenyiResult, blocks_for_friedman, friedman_test, nemenyi_test
from ._plan import Hypothesis, Plan
from ._results import StudyResults
from ._wilcoxon import blocks_for_wilcoxon, holm_correction, wilcoxon_test

MOST_GROUPS_PAIRED = 20
"""Beyond this, a diagram cannot be read and no pair survives Holm's correction."""

_NOT_SHOWN = "no difference shown"


@dataclass(frozen=True, eq=False)
class Comparison:
    """The tests of one hypothesis: Wilcoxon's for two groups, and Friedman's for more.

    Attributes
    ----------
    tests : pandas.DataFrame
        A row for each measure.
    pairs : pandas.DataFrame
        For more than two groups, a row for each measure and pair of groups.
    rankings : dict
        For more than two groups, the result for each measure that could be tested.
    """

    hypothesis: Hypothesis
    tests: pd.DataFrame
    pairs: pd.DataFrame
    rankings: dict[str, NemenyiResult]


def compare(results: StudyResults) -> list[Comparison]:
    """Test the declared hypotheses, or if there are none, whether the learners differ."""
    comparisons = []
    for hypothesis in results._plan.hypotheses or _all_against_all(results._plan):
        measures = hypothesis.measures or results.measures
        tables = {name: _blocks(results.mean(name), hypothesis) for name in measures}
        if tables:
            test = _two_groups if len(hypothesis.groups) == 2 else _more_groups
            comparisons.append(test(hypothesis, tables, results._plan))
    return comparisons


def _all_against_all(plan: Plan) -> list[Hypothesis]:
    if len(plan.variants) < 2 or len(plan.datasets) < 2:
        return []
    groups = {variant.name: [variant.name] for variant in plan.variants}
    return [Hypothesis("All learners", "", groups, [], [])]


def _blocks(means: pd.DataFrame, hypothesis: Hypothesis) -> pd.DataFrame:
    """Blocks x groups, NaN where there is no finite mean."""
    table = pd.DataFrame(
        {group: means[variants].to_numpy().ravel() for group, variants in hypothesis.groups.items()}
    )
    return table.where(np.isfinite(table))


def _two_groups(hypothesis: Hypothesis, tables: dict[str, pd.DataFrame], plan: Plan) -> Comparison:
    rows, alpha = [], plan.alpha
    for measure, table in tables.items():
        greater_is_better = plan.greater_is_better(measure)
        [pair] = wilcoxon_test(table, greater_is_better=greater_is_better).to_dict("records")
        first, second = table.dropna().mean()
        means = {"first_mean": first, "second_mean": second}
        rows.append({"measure": measure, "test": "Wilcoxon", **pair, **means})
    tests = pd.DataFrame(rows)
    tests["holm_p_value"] = holm_correction(tests["p_value"])
    tests["verdict"] = [_pair_verdict(test, hypothesis, alpha) for test in tests.itertuples()]
    return Comparison(hypothesis, tests.drop(columns="favoured"), pd.DataFrame(), {})


def _pair_verdict(test: Any, hypothesis: Hypothesis, alpha: float) -> str:
    if test.p_value < alpha:
        caveat = " (not after Holm)" if test.holm_p_value >= alpha else ""
        return f"yes, {test.favoured} is better{caveat}"
    return _undecided(hypothesis, test.n_blocks, blocks_for_wilcoxon(alpha))


def _undecided(hypothesis: Hypothesis, n_blocks: int, needed: int) -> str:
    """The verdict of a test that is not significant, and perhaps could not have been."""
    if n_blocks >= needed:
        return _NOT_SHOWN
    return f"cannot tell: too few {hypothesis.block_noun}, as significance needs {needed}"


def _more_groups(hypothesis: Hypothesis, tables: dict[str, pd.DataFrame], plan: Plan) -> Comparison:
    rows, pairs, rankings, alpha = [], [], {}, plan.alpha
    for measure, whole in tables.items():
        # A learner that never has this measure must not take every block with it.
        table = whole.dropna(axis="columns", how="all")
        n_blocks = len(table.dropna()) if table.shape[1] > 1 else 0
        row: dict[str, Any] = {"measure": measure, "test": "Friedman", "n_blocks": n_blocks}
        if table.shape[1] < 2:
            rows.append(row | {"verdict": "cannot tell: fewer than two have this measure"})
            continue
        undecided = _undecided(hypothesis, n_blocks, blocks_for_friedman(table.shape[1], alpha))
        if n_blocks < 2:
            rows.append(row | {"verdict": undecided})
            continue
        greater_is_better = plan.greater_is_better(measure)
        friedman = friedman_test(table, greater_is_better=greater_is_better)
        nemenyi = nemenyi_test(table, greater_is_better=greater_is_better, alpha=alpha)
        rankings[measure] = nemenyi
        row |= {
            "statistic": friedman.statistic,
            "p_value": friedman.p_value,
            "iman_davenport": friedman.iman_davenport,
            "iman_davenport_p_value": friedman.iman_davenport_p_value,
            "critical_difference": nemenyi.critical_difference,
            "verdict": "yes, they differ" if friedman.p_value < alpha else undecided,
        }
        rows.append(row)
        if table.shape[1] <= MOST_GROUPS_PAIRED:
            pairs.append(_pairs(measure, table, nemenyi, greater_is_better))
    paired = pd.concat(pairs, ignore_index=True) if pairs else pd.DataFrame()
    return Comparison(hypothesis, pd.DataFrame(rows), paired, rankings)


def _pairs(
    measure: str, table: pd.DataFrame, nemenyi: NemenyiResult, greater_is_better: bool
) -> pd.DataFrame:
    pairs = wilcoxon_test(table, greater_is_better=greater_is_better)
    first, second = (table.columns.get_indexer(pairs[side]) for side in ("first", "second"))
    pairs.insert(0, "measure", measure)
    return pairs.assign(
        first_rank=nemenyi.mean_ranks.to_numpy()[first],
        second_rank=nemenyi.mean_ranks.to_numpy()[second],
        nemenyi_p_value=nemenyi.p_values.to_numpy()[first, second],
    )
