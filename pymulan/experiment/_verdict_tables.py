"""The tables that show significance tests."""

from dataclasses import replace
from math import isnan

from ..display import Bold, Table
from ._comparisons import Comparison
from ._control import AgainstControl
from ._plan import Plan
from ._score_tables import rank_cells
from ._wilcoxon import blocks_for_wilcoxon

_MOST_RANK_COLUMNS = 6


def verdict_table(comparison: Comparison, plan: Plan) -> Table:
    """A row for each measure."""
    hypothesis = comparison.hypothesis
    is_pair = len(hypothesis.groups) == 2
    title = (
        f"{hypothesis.name}: do {' and '.join(hypothesis.groups) if is_pair else 'they'} differ?"
    )
    factors = ("base learner" if factor == "base" else factor for factor in hypothesis.per)
    blocks = f"A block is {' with '.join(f'one {each}' for each in ('data set', *factors))}."
    if hypothesis.per:
        blocks += " Blocks that share a data set are not independent, so p-values are optimistic."
    table = (_wilcoxon_table if is_pair else _friedman_table)(comparison, title, blocks, plan)
    if not hypothesis.statement:
        return table
    stated = f"Hypothesis: {hypothesis.statement.removesuffix('.')}."
    return replace(table, note=f"{stated} {table.note}")


def pairs_table(comparison: Comparison, alpha: float) -> Table:
    """A row for each measure and pair of groups."""
    columns = ["Measure", "First", "Second", "Mean ranks", "Nemenyi p"]
    columns += ["Wins / ties / losses", "Wilcoxon p", "Holm p"]
    rows = [
        [
            *(pair.measure, pair.first, pair.second),
            f"{pair.first_rank:.2f} / {pair.second_rank:.2f}",
            _p_value(pair.nemenyi_p_value, alpha),
            f"{pair.wins} / {pair.ties} / {pair.losses}",
            _p_value(pair.p_value, 0),
            _p_value(pair.holm_p_value, alpha),
        ]
        for pair in comparison.pairs.itertuples()
    ]
    note = "Wins are the first's. Holm's correction is over the pairs of one measure."
    if rows:
        fewest_pairs = comparison.pairs.groupby("measure").size().min()
        note += _out_of_reach(comparison, alpha / fewest_pairs)
    title = f"{comparison.hypothesis.name}: which pairs differ?"
    return Table(title, columns, rows, "lllrrrrr", note)


def control_table(compared: AgainstControl, plan: Plan) -> Table:
    """A row for each measure and each learner but the control."""
    columns = ["Measure", "Against", "Wins / ties / losses", "Mean ranks", "CD", "p", "Verdict"]
    rows = [
        [
            *(test.measure, test.learner, f"{test.wins} / {test.ties} / {test.losses}"),
            f"{_number(test.control_rank, 2)} / {_number(test.rank, 2)}",
            *(_number(test.critical_difference, 2), _p_value(test.p_value, plan.alpha)),
            Bold(test.verdict) if test.p_value < plan.alpha else test.verdict,
        ]
        for test in compared.tests.itertuples()
    ]
    note = (
        f"Bonferroni-Dunn test over the data sets, two-sided, at level {plan.alpha:g}; p is "
        f"corrected for the number of learners. Wins and the first rank are {plan.control}'s."
    )
    return Table(
        f"Does {plan.control} differ from each other learner?", columns, rows, "llrrrrl", note
    )


def _out_of_reach(comparison: Comparison, corrected_alpha: float) -> str:
    """A sentence, if no outcome of Wilcoxon's test could pass Holm's correction."""
    tests = comparison.tests if comparison.pairs.empty else comparison.pairs
    needed = blocks_for_wilcoxon(corrected_alpha)
    if tests["n_blocks"].max() >= needed:
        return ""
    return f" No result could pass it with fewer than {needed} {comparison.hypothesis.block_noun}."


def _wilcoxon_table(comparison: Comparison, title: str, blocks: str, plan: Plan) -> Table:
    (first, second), alpha = comparison.hypothesis.groups, plan.alpha
    columns = ["Measure", "Blocks", first, second, "Wins / ties / losses", "p", "Holm p", "Verdict"]
    rows = [
        [
            *(test.measure, str(test.n_blocks)),
            *(_number(mean, plan.digits) for mean in (test.first_mean, test.second_mean)),
            f"{test.wins} / {test.ties} / {test.losses}",
            *(_p_value(p, alpha) for p in (test.p_value, test.holm_p_value)),
            Bold(test.verdict) if test.p_value < alpha else test.verdict,
        ]
        for test in comparison.tests.itertuples()
    ]
    n_tested = max(comparison.tests["p_value"].count(), 1)
    note = (
        f"Wilcoxon signed-rank test, two-sided, at level {alpha:g}. Scores are means over blocks, "
        f"and wins are those of {first}. Holm's correction is over the measures."
        f"{_out_of_reach(comparison, alpha / n_tested)} {blocks}"
    )
    return Table(title, columns, rows, "lrrrrrrl", note)


def _friedman_table(comparison: Comparison, title: str, blocks: str, plan: Plan) -> Table:
    groups, alpha = list(comparison.hypothesis.groups), plan.alpha
    listed = groups if len(groups) <= _MOST_RANK_COLUMNS else []
    columns = ["Measure", "Blocks", *(listed or ["Best rank"]), "CD"]
    columns += ["χ²", "Friedman p", "F", "Iman-Davenport p", "Verdict"]
    rows = []
    for test in comparison.tests.itertuples():
        if (ranking := comparison.rankings.get(test.measure)) is None:
            figures = ["–"] * (len(columns) - 3)
        else:
            ranks = ranking.mean_ranks
            figures = [
                *(rank_cells(ranks, listed) or [f"{ranks.idxmin()}: {ranks.min():.2f}"]),
                _number(test.critical_difference, 2),
                *(_number(test.statistic, 2), _p_value(test.p_value, alpha)),
                *(_number(test.iman_davenport, 2), _p_value(test.iman_davenport_p_value, alpha)),
            ]
        verdict = Bold(test.verdict) if ranking and test.p_value < alpha else test.verdict
        rows.append([test.measure, str(test.n_blocks), *figures, verdict])
    note = (
        "Mean ranks, 1 being best; by the Nemenyi test, those further apart than CD differ. The "
        f"verdict is the Friedman test's at level {alpha:g}; F is its Iman-Davenport form. {blocks}"
    )
    return Table(title, columns, rows, "l" + "r" * (len(columns) - 2) + "l", note)


def _number(value: float, decimals: int) -> str:
    return "–" if isnan(value) else f"{value:.{decimals}f}"


def _p_value(value: float, alpha: float) -> str:
    text = "< 0.0001" if value < 1e-4 else _number(value, 4)
    return Bold(text) if value < alpha else text
