"""Writing a study's tables, figures and HTML report."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from typing import Any

import matplotlib
import pandas as pd
from matplotlib.figure import Figure

from .._util import PathLike, check_value, csv_text, user_path
from ..data import unused_name
from ..display import STYLE, Table, figure_bytes, render, svg_address
from . import _score_tables as scores
from ._comparisons import MOST_GROUPS_PAIRED, Comparison, compare
from ._control import AgainstControl, against_control
from ._figures import labels_figure, threshold_figure
from ._plan import DIGITS, OUTSIDE_MARK, ROWS, Plan
from ._report_folder import FIGURE_MARK, replace_report
from ._results import StudyResults, load_study
from ._verdict_tables import control_table, pairs_table, verdict_table

# Drawn when the study file names no measures: a figure for each of Mulan's thirty helps nobody.
_USUALLY_DRAWN = (
    "Hamming Loss",
    "Subset Accuracy",
    "Micro-averaged F-Measure",
    "Ranking Loss",
    "Macro RelRMSE",
)


def report_study(
    folder: PathLike, *, digits: int | None = None, rows: str | None = None
) -> StudyResults:
    """Write the report, tables and figures afresh from a study's folder, finished or not.

    Parameters
    ----------
    folder : str or path
        A folder that `run_study` wrote.
    digits : int or None, default=None
        The decimals of the scores in tables. None is the study file's `digits`.
    rows : {"learners", "datasets"} or None, default=None
        What the rows of each measure's table are. None is the study file's `rows`.

    Returns
    -------
    StudyResults
        The folds that it holds of the study that was last run there.
    """
    results = load_study(folder)
    layout: dict[str, Any] = {}
    for name, value, allowed in (("digits", digits, DIGITS), ("rows", rows, ROWS)):
        if value is not None:
            check_value("a report", name, value, allowed)
            layout[name] = value
    write_report(replace(results, _plan=replace(results._plan, **layout)), user_path(folder))
    return results


def write_report(results: StudyResults, folder: Path) -> None:
    texts = {"results.csv": csv_text(results.to_frame())}
    comparisons, control = compare(results), against_control(results)
    frames = _frames(results, comparisons, control)
    if results.outside:
        # CSV keeps the names as they are, and has the mark in a column of its own.
        results = replace(results, _plan=results._plan.marked())
        comparisons, control = compare(results), against_control(results)
    plan, datasets = results._plan, scores.datasets_table(results._plan)
    tables = _tables(results, comparisons, control)
    in_files = tables | {
        "summary": [*tables["summary"], datasets],
        "datasets": [scores.without_last_column(datasets)],
    }
    for name, frame in frames.items():
        texts |= _table_texts(name, frame, [table for table in in_files[name] if table.rows])
    figures = _FigureFiles()
    texts["report.html"] = render(
        __package__,
        "report.html",
        title=plan.title,
        mark=OUTSIDE_MARK,
        plan=plan,
        results=results,
        tables=tables,
        figures=_draw_figures(results, comparisons, control, figures),
        failures=scores.failures_table(results),
        datasets=datasets,
        learners=scores.learners_table(plan),
        runs=[(run, timedelta(seconds=round(run.seconds))) for run in results._runs],
        versions=_versions(results),
    )
    replace_report(folder, {name: text.encode() for name, text in texts.items()} | figures.contents)


def _tables(
    results: StudyResults, comparisons: Sequence[Comparison], control: AgainstControl
) -> dict[str, list[Table]]:
    plan, everyone = results._plan, [variant.name for variant in results._plan.variants]

    def noted(table: Table, variants: Iterable[str]) -> Table:
        if not (names := _from_elsewhere(plan, variants)):
            return table
        return replace(table, note=f"{table.note} Computed elsewhere: {names}.".lstrip())

    return {
        "summary": [noted(table, everyone) for table in scores.score_tables(results)],
        "tests": [noted(verdict_table(c, plan), c.hypothesis.variants()) for c in comparisons],
        "pairs": [noted(pairs_table(c, plan.alpha), c.hypothesis.variants()) for c in comparisons],
        "control": [noted(control_table(control, plan), everyone)],
        "times": scores.time_tables(results),
        "choices": [scores.choices_table(results)],
    }


def _frames(
    results: StudyResults, comparisons: Sequence[Comparison], control: AgainstControl
) -> dict[str, pd.DataFrame]:
    plan, summary, of_control = results._plan, scores.summary_frame(results), control.tests
    if plan.outside:
        summary["from_elsewhere"] = summary["learner"].map(results.outside)
        of_control = of_control.assign(from_elsewhere=_from_elsewhere(plan, plan.outside))
    return {
        "summary": summary,
        "datasets": scores.datasets_frame(plan),
        "tests": _stacked(comparisons, "tests", plan),
        "pairs": _stacked(comparisons, "pairs", plan),
        "control": of_control,
        "times": results.times().round(6),
        "choices": results.choices(),
    }


def _from_elsewhere(plan: Plan, variants: Iterable[str]) -> str:
    return ", ".join(name for name in variants if name in plan.outside)


def _stacked(comparisons: Sequence[Comparison], part: str, plan: Plan) -> pd.DataFrame:
    rows = []
    for comparison in comparisons:
        hypothesis = comparison.hypothesis
        mark = (
            {"from_elsewhere": _from_elsewhere(plan, hypothesis.variants())} if plan.outside else {}
        )
        for row in getattr(comparison, part).to_dict("records"):
            rows.append({"hypothesis": hypothesis.name, **row, **mark})
    whole_numbers = {"wins", "ties", "losses"}
    frame = pd.DataFrame(rows)
    return frame.astype(dict.fromkeys(whole_numbers & set(frame), "Int64"))


def _table_texts(name: str, frame: pd.DataFrame, tables: Sequence[Table]) -> dict[str, str]:
    """The files of one kind of table, in each format in which it has something to show."""
    labelled: dict[str, Table] = {}
    for table in tables:
        labelled[unused_name(f"tab:{_slug(name, table.title)}", labelled)] = table
    texts = {
        "csv": "" if frame.empty else csv_text(frame),
        "md": "\n".join(table.to_markdown() for table in tables),
        "tex": "\n".join(table.to_latex(label) for label, table in labelled.items()),
    }
    return {f"tables/{name}.{suffix}": text for suffix, text in texts.items() if text}


def _slug(*words: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", " ".join(words).lower()))[:100]


def _draw_figures(
    results: StudyResults,
    comparisons: Sequence[Comparison],
    control: AgainstControl,
    files: "_FigureFiles",
) -> dict[str, Any]:
    """Add each figure to `files`. Returns their titles and data addresses, by section."""
    wanted = set(results._plan.requested_measures())
    if not results._plan.measures:
        wanted.update(_USUALLY_DRAWN)
    drawn = [measure for measure in results.measures if measure in wanted]
    with matplotlib.rc_context(STYLE):
        ranks = [
            [
                files.add(
                    ranking._diagram().figure(measure), "ranks", comparison.hypothesis.name, measure
                )
                for measure, ranking in comparison.rankings.items()
                if measure in wanted and len(ranking.mean_ranks) <= MOST_GROUPS_PAIRED
            ]
            for comparison in comparisons
        ]
        of_control = [
            files.add(ranking._diagram().figure(measure), "control", measure)
            for measure, ranking in control.rankings.items()
            if measure in wanted and len(ranking.mean_ranks) <= MOST_GROUPS_PAIRED
        ]
        others = {
            kind: [files.add(figure, kind, m) for m in drawn if (figure := draw(results, m))]
            for kind, draw in (("threshold", threshold_figure), ("labels", labels_figure))
        }
    return {"ranks": ranks, "control": of_control, **others}


class _FigureFiles:
    """Figures as SVG and PDF, by their paths within the study's folder."""

    def __init__(self) -> None:
        self.contents: dict[str, bytes] = {}

    def add(self, figure: Figure, *words: str) -> dict[str, str]:
        """Keep a figure under a name made of the words, and return it as an image for the page."""
        stem = _slug(*words)
        while f"figures/{stem}.svg" in self.contents:
            stem += "_"
        for suffix in ("svg", "pdf"):
            content = figure_bytes(figure, suffix, FIGURE_MARK + stem)
            self.contents[f"figures/{stem}.{suffix}"] = content
        return {"title": words[-1], "address": svg_address(self.contents[f"figures/{stem}.svg"])}


def _versions(results: StudyResults) -> list[str]:
    """Each set of libraries that computed some of the folds."""
    sets = {tuple(cell.versions.items()) for cell in results._finished.values()}
    return sorted(", ".join(f"{name} {version}" for name, version in each) for each in sets)
