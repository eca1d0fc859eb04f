"""`pymulan evaluate`: the main job."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from .. import _util, catalogue, classifier, evaluation, measures, reporting
from .. import data as datasets
from .._util import progress_bar, progress_line
from . import _options as options
from ._console import print_csv, print_json, print_table, print_text, say
from ._inputs import input_files, load_parts, say_mends, say_set_aside

_TITLE = "{learner} on {data}: {protocol}"


def evaluate(
    source: options.Data,
    learner: options.LearnerSpec = options.DEFAULT_LEARNER,
    imports: options.Imports = None,
    xml: options.Xml = None,
    labels: options.Labels = None,
    read: options.Read = None,
    folds: options.Folds = None,
    stratify: options.Stratify = None,
    test: options.Test = None,
    given_split: options.GivenSplit = False,
    holdout: Annotated[
        float | None, typer.Option(metavar="SHARE", help="Test on a random share of the rows.")
    ] = None,
    groups: options.Groups = None,
    order_by: options.OrderBy = None,
    repeats: options.Repeats = None,
    seed: options.Seed = 1,
    jobs: options.Jobs = 1,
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
    as_mulan: options.AsMulan = False,
    per_label: Annotated[
        bool, typer.Option("--per-label", help="Add each label's values to the table.")
    ] = False,
    output_format: Annotated[
        Literal["table", "json", "csv", "mulan"], options.MULAN_FORMAT
    ] = "table",
    predictions: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the tested rows' predictions, as `predict` does."),
    ] = None,
    tags: options.Tags = False,
    top: options.Top = None,
    report: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write an HTML page on where the learner goes wrong."),
    ] = None,
) -> None:
    """Measure a learner by cross-validation, holdout or a test file."""
    from ._predictions import Layout, save_lines, tested_lines

    ways = {"folds": folds, "holdout": holdout, "test": test, "given_split": given_split}
    protocol = options.protocol_of(
        **ways, stratify=stratify, groups=groups, order_by=order_by, repeats=repeats, seed=seed
    )
    outputs = [path for path in (predictions, report) if path is not None]
    _util.protect_inputs(input_files(source, xml, read, test), outputs)
    if predictions is None and (tags or top):
        raise ValueError(f"{'--top' if top else '--tags'} goes with --predictions FILE")
    layout = Layout.chosen(predictions, None, tags, top)
    as_mulan = as_mulan or output_format == "mulan"
    model = catalogue.make_learner(learner)
    layout.check_learner(model)
    if report is not None:
        _check_report(report, predictions, model)
    own = catalogue.current_imports().measures
    chosen = [
        n if n == evaluation.DEFAULTS else measures.find_measure(n, own) for n in measure or ()
    ]
    evaluator = evaluation.Evaluator(
        seed, jobs, chosen, ranking_tolerance, zero_division=zero_division, corrected=not as_mulan
    )
    evaluator._keeps_outputs = bool(outputs)
    data, held_out = load_parts(source, xml, labels, read, test, given_split, as_mulan, model)
    tested = data if held_out is None else held_out
    if predictions is not None:
        layout.check_data(tested, source)
    if as_mulan:
        model = catalogue.as_mulan(model)

    result = _evaluated(evaluator, model, protocol, data, held_out)
    if held_out is None:
        described = str(protocol)
    else:
        described = f"{len(data)} training and {len(held_out)} test examples"
    run = {"learner": catalogue.expression_of(model), "data": source, "protocol": described}
    _print_result(result, run, output_format, per_label)
    if predictions is not None:
        save_lines(tested_lines(result, tested, layout), predictions)
        say(f"wrote the tested rows' predictions to {predictions}")
    if report is not None:
        with progress_line("writing the report"):
            reporting.report(tested, result.output).save(report, description=_TITLE.format(**run))
        say(f"wrote the report to {report}")


def _check_report(report: Path, predictions: Path | None, model: "_util.Estimator") -> None:
    if report.suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"{report}: the report is a web page; end the name in .html")
    if predictions and _util.user_path(predictions).resolve() == _util.user_path(report).resolve():
        raise ValueError(f"--predictions and --report both name {report}; choose another")
    if not isinstance(classifier.as_learner(model), classifier.MultiLabelLearner):
        raise ValueError(f"--report examines labels, but {type(model).__name__} predicts numbers")


def _evaluated(
    evaluator: "evaluation.Evaluator",
    model: "_util.Estimator",
    protocol: "datasets.Protocol",
    data: "datasets.MultiLabelInstances",
    held_out: "datasets.MultiLabelInstances | None",
) -> "evaluation.MultipleEvaluation":
    """The result, after all that can be said beforehand."""
    splits = protocol.splits(data, held_out)
    say_set_aside(protocol, data, "give `train` the same option")
    data = datasets.set_aside(data, protocol.groups, protocol.order_by)
    say_mends(model, data, evaluator, held_out)
    is_folded = held_out is None and protocol.holdout is None
    for warning in datasets.diagnose(data, protocol.folds if is_folded else None, held_out):
        say(f"warning: {warning}")
    with progress_bar("evaluating") as evaluator.progress:
        if held_out is None:
            return evaluator.run_splits(model, data, splits)
        fold = evaluator.train_test(model, data, held_out)
    return evaluation.MultipleEvaluation([fold], [splits[0][1]], held_out.row_names)


def _print_result(
    result: "evaluation.MultipleEvaluation",
    run: dict[str, str],
    output_format: str,
    per_label: bool,
) -> None:
    shown = result if len(result.evaluations) > 1 else result.evaluations[0]
    if output_format == "json":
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
    elif output_format == "csv":
        print_csv(result.to_frame().reset_index())
    elif output_format == "mulan":
        print_text(str(shown))
    else:
        _print_tables(result, _TITLE.format(**run), per_label)
    for why in dict.fromkeys(shown.notes.values()):
        names = [name for name, note in shown.notes.items() if note == why]
        say(f"note: {', '.join(names)}: {why}")


def _print_tables(result: "evaluation.MultipleEvaluation", title: str, per_label: bool) -> None:
    written, several = evaluation.four_decimals, len(result.evaluations) > 1
    columns = {"mean": result.mean, "std": result.std} if several else {"value": result.mean}
    rows = [[name, *(written(column[name]) for column in columns.values())] for name in result.mean]
    print_table(["measure", *columns], rows, title)
    if per_label and (values := result.per_label):
        # The geometric means have the same per-label values as the arithmetic ones.
        repeats = {f"Geometric {name}" for name in values}
        names = [name for name in values if name not in repeats]
        heads = [name.removeprefix("Macro-averaged ").removeprefix("Mean ") for name in names]
        labels = values[names[0]]
        rows = [[label, *(written(values[name][label]) for name in names)] for label in labels]
        print_text("\n")
        print_table(["label", *heads], rows)
