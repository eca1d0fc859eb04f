"""`pymulan parity`: the same run in pymulan and in Java."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from .. import catalogue, checks
from .._util import progress_bar
from . import _options as options
from ._console import print_json, print_table, print_text
from ._inputs import load_parts

SIDES_DIFFER = 1

_MOST_DIFFERENCES_SHOWN = 20


def parity(
    source: options.Data,
    learner: options.LearnerSpec,
    imports: options.Imports = None,
    xml: options.Xml = None,
    labels: options.Labels = None,
    read: options.Read = None,
    folds: options.Folds = None,
    test: options.Test = None,
    given_split: options.GivenSplit = False,
    seed: options.Seed = 1,
    jobs: options.Jobs = 1,
    tolerance: Annotated[
        float, typer.Option(help="The largest gap between confidences that counts as agreement.")
    ] = 1e-8,
    mulan: Annotated[
        Path | None,
        typer.Option(metavar="JAR", help="Run your own Mulan, method and Evaluator included."),
    ] = None,
    weka: Annotated[
        Path | None,
        typer.Option(metavar="JAR", help="The Weka for that Mulan, in place of the java extra's."),
    ] = None,
    mulan_output: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Compare with what your Mulan run printed, not Weka."),
    ] = None,
    output_format: Annotated[Literal["table", "json"], typer.Option("--format")] = "table",
) -> None:
    """Check a learner's results, as Mulan's, against Java's. Exit status 1 if they differ.

    Without --mulan or --mulan-output, Java runs only the base learners.
    """
    options.protocol_of(folds=folds, test=test, given_split=given_split)
    model = catalogue.make_learner(learner)
    data, held_out = load_parts(source, xml, labels, read, test, given_split)
    with progress_bar("comparing") as progress:
        report = checks.parity(
            model,
            data,
            held_out,
            folds=folds,
            seed=seed,
            tolerance=tolerance,
            mulan=mulan,
            weka=weka,
            mulan_output=mulan_output,
            n_jobs=jobs,
            progress=progress,
        )
    run = {"learner": catalogue.expression_of(model), "data": source}
    if output_format == "json":
        print_json(run | _as_json(report))
    else:
        _print_tables(report, "{learner} on {data}".format(**run))
    if not report.agrees:
        raise typer.Exit(SIDES_DIFFER)


def _as_json(report: "checks.ParityReport") -> dict[str, Any]:
    differences = report.differences
    return {
        "agrees": report.agrees,
        "differing_predictions": report.differing_predictions,
        "predictions": report.n_predictions,
        "largest_confidence_gap": report.largest_confidence_gap,
        "tolerance": report.tolerance,
        "differing_measures": report.differing_measures,
        "unexplained_measures": report.unexplained_measures,
        "seconds": {"pymulan": report.our_seconds, "java": report.java_seconds},
        "measures": report.measures.to_dict("index"),
        "differences": None if differences is None else differences.to_dict("records"),
    }


def _print_tables(report: "checks.ParityReport", title: str) -> None:
    measures = report._side_by_side().reset_index()
    print_table(list(measures.columns), measures.to_numpy().tolist(), title)
    if report.differences is not None and len(report.differences):
        shown = report.differences.head(_MOST_DIFFERENCES_SHOWN).astype(str)
        print_text("\n")
        title = f"{len(shown)} of the {len(report.differences)} predictions that differ"
        print_table(list(shown.columns), shown.to_numpy().tolist(), title, text_columns=3)
    print_text("\n" + "".join(f"{line}\n" for line in report._findings()))
