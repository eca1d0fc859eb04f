"""`pymulan evaluate`: the main job."""

import sys
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from ._console import print_json, print_table, progress_bar, say
from ._options import (
    AsMulan,
    Data,
    Folds,
    GivenSplit,
    Jobs,
    Labels,
    LearnerSpec,
    Read,
    Repeats,
    Seed,
    Stratify,
    Test,
    Xml,
    load_parts,
    protocol_of,
)

if TYPE_CHECKING:
    from ..evaluation import MultipleEvaluation


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"
    MULAN = "mulan"


def evaluate(
    source: Data,
    learner: LearnerSpec,
    xml: Xml = None,
    labels: Labels = None,
    read: Read = None,
    folds: Folds = None,
    stratify: Stratify = None,
    test: Test = None,
    given_split: GivenSplit = False,
    holdout: Annotated[
        float | None, typer.Option(metavar="SHARE", help="Test on a random share of the rows.")
    ] = None,
    repeats: Repeats = None,
    seed: Seed = 1,
    jobs: Jobs = 1,
    measure: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="Report this measure (repeatable); 'default' is Mulan's list."
        ),
    ] = None,
    ranking_tolerance: Annotated[
        float, typer.Option(help="1e-6 ranks near-equal confidences as Weka did up to 3.9.2.")
    ] = 0.0,
    zero_division: Annotated[
        float | None,
        typer.Option(metavar="0|1|nan", help="The value of 0 / 0 in a measure, if not Mulan's."),
    ] = None,
    as_mulan: AsMulan = False,
    per_label: Annotated[
        bool, typer.Option("--per-label", help="Add each label's values to the table.")
    ] = False,
    output_format: Annotated[
        Format, typer.Option("--format", help="'mulan' is Mulan's layout, and implies --as-mulan.")
    ] = Format.TABLE,
) -> None:
    """Measure a learner by cross-validation, holdout or a test file."""
    ways = {"folds": folds, "holdout": holdout, "test": test, "given_split": given_split}
    protocol = protocol_of(**ways, stratify=stratify, repeats=repeats, seed=seed)

    from ..catalogue import expression_of, make_learner
    from ..data import diagnose
    from ..evaluation import Evaluator, MultipleEvaluation
    from ._mends import each_as_mulan, say_mends

    model = make_learner(learner)
    evaluator = Evaluator(seed, jobs, measure, ranking_tolerance, zero_division=zero_division)
    data, held_out = load_parts(source, test, given_split, xml, labels, read)
    if as_mulan or output_format is Format.MULAN:
        model, evaluator, data, held_out = each_as_mulan(model, evaluator, data, held_out)
    say_mends(model, data, evaluator, held_out)
    is_folded = held_out is None and holdout is None
    for warning in diagnose(data, protocol.folds if is_folded else None, held_out):
        say(f"warning: {warning}")

    with progress_bar("evaluating") as evaluator.progress:
        if held_out is None:
            result = evaluator.run_splits(model, data, protocol.splits(data))
        else:
            result = MultipleEvaluation([evaluator.train_test(model, data, held_out)])

    if held_out is not None:
        described = f"{len(data)} training and {len(held_out)} test examples"
    elif holdout is not None:
        described = f"{protocol.repeats} × holdout of {holdout:g}, seed {seed}"
    else:
        described = f"{protocol.folds} {'stratified ' if stratify else ''}folds, seed {seed}"
    run = {"learner": expression_of(model), "data": source, "protocol": described}
    _print_result(result, run, output_format, per_label)


def _print_result(
    result: "MultipleEvaluation", run: dict[str, str], output_format: Format, per_label: bool
) -> None:
    shown = result if len(result.evaluations) > 1 else result.evaluations[0]
    if output_format is Format.JSON:
        print_json(
            {
                **run,
                "measures": result.mean,
                "std": result.std,
                "per_fold": result.per_fold,
                "per_label": result.per_label,
                "notes": shown.notes,
                "fit_seconds": sum(e.fit_seconds for e in result.evaluations),
                "predict_seconds": sum(e.predict_seconds for e in result.evaluations),
            }
        )
    elif output_format is Format.CSV:
        from .._util import csv_text

        sys.stdout.write(csv_text(result.to_frame().reset_index()))
    elif output_format is Format.MULAN:
        sys.stdout.write(str(shown))
    else:
        _print_tables(result, "{learner} on {data}: {protocol}".format(**run), per_label)
    for why in dict.fromkeys(shown.notes.values()):
        names = [name for name, note in shown.notes.items() if note == why]
        say(f"note: {', '.join(names)}: {why}")


def _print_tables(result: "MultipleEvaluation", title: str, per_label: bool) -> None:
    from ..evaluation import four_decimals

    several = len(result.evaluations) > 1
    columns = {"mean": result.mean, "std": result.std} if several else {"value": result.mean}
    rows = ([name, *(four_decimals(c[name]) for c in columns.values())] for name in result.mean)
    print_table(["measure", *columns], rows, title)
    if per_label and (values := result.per_label):
        # The geometric means have the same per-label values as the arithmetic ones.
        names = [
            name for name in values if name.removeprefix("Geometric ") not in values.keys() - {name}
        ]
        sys.stdout.write("\n")
        print_table(
            [
                "label",
                *(name.removeprefix("Macro-averaged ").removeprefix("Mean ") for name in names),
            ],
            (
                [label, *(four_decimals(values[n][label]) for n in names)]
                for label in values[names[0]]
            ),
        )
