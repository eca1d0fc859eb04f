"""`pymulan train` and `pymulan predict`."""

from inspect import signature
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from .. import _util, auto, catalogue, classifier, display, io
from .. import data as datasets
from . import _options as options
from ._console import print_data, print_table, say
from ._inputs import input_files, load_parts, say_mends


def train(
    source: options.Data,
    out: Annotated[Path, typer.Option(metavar="MODEL", help="The model file to write.")],
    imports: options.Imports = None,
    learner: options.LearnerSpec = options.DEFAULT_LEARNER,
    xml: options.Xml = None,
    labels: options.Labels = None,
    read: options.Read = None,
    validation: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Rows on which TunedCut sets thresholds, not on folds."),
    ] = None,
    groups: options.Groups = None,
    order_by: options.OrderBy = None,
    as_mulan: options.AsMulan = False,
) -> None:
    """Fit a learner on all of DATA and save it.

    The column of --groups or --order-by is no feature, and a learner's own folds follow it.
    """
    _util.protect_inputs(input_files(source, xml, read, validation), [out])
    model = catalogue.make_learner(learner)
    takes_validation = "validation" in signature(classifier.as_learner(model).build).parameters
    if validation is not None and not takes_validation:
        raise ValueError(
            f"{type(model).__name__} has no use for --validation; to set its thresholds on those "
            f'rows, pass --learner "TunedCut({learner})"'
        )
    data, held_out = load_parts(
        source, xml, labels, read, validation, as_mulan=as_mulan, learner=model
    )
    data = datasets.set_aside(data, groups, order_by)
    if as_mulan:
        model = catalogue.as_mulan(model)
    say_mends(model, data)
    for warning in datasets.diagnose(data, test=held_out):
        say(f"warning: {warning}")
    given: dict[str, Any] = {} if held_out is None else {"validation": held_out}
    with _util.progress_line("training"):
        classifier.as_learner(model).build(data, **given).save(out)
    if isinstance(model, auto.AutoLearner):
        summary = model.summary().map(lambda value: display.decimals(value, 3)).reset_index()
        print_table(summary.columns, summary.to_numpy(), "On rows that were held out")
    say(f"saved {catalogue.expression_of(model)}, fitted on {len(data)} examples, to {out}")


def predict(
    model_file: Annotated[
        Path,
        typer.Argument(metavar="MODEL", help="A file from `train`, or one that Java Mulan saved."),
    ],
    source: options.Data,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="The .csv, .tsv or .jsonl to write, not standard output."
        ),
    ] = None,
    read: options.Read = None,
    imports: options.Imports = None,
    trust: Annotated[
        list[str] | None,
        typer.Option(metavar="TYPE", help="Load this further type from MODEL (repeatable)."),
    ] = None,
    tags: options.Tags = False,
    top: options.Top = None,
    file_format: Annotated[
        Literal["csv", "tsv", "jsonl"] | None,
        typer.Option("--format", help="By default as --out ends, or else csv."),
    ] = None,
    unseen: Annotated[
        Literal["error", "missing"],
        typer.Option(help="What a category is that training did not have."),
    ] = "error",
    instances: Annotated[
        bool,
        typer.Option("--instances", help="For bags: a line of scores for each instance."),
    ] = False,
) -> None:
    """Predict new rows with a saved model.

    Writes a 0/1 column named after each label, or with --tags one list of labels, and confidences
    beside them. Columns are matched by name. DATA needs no labels, and its ids are copied.
    """
    from ._predictions import Layout, instance_lines, predicted_lines, save_lines

    if out is not None:
        _util.protect_inputs([*io.source_files(source), model_file], [out])
    layout = Layout.chosen(out, file_format, tags, top)
    model = catalogue.load_model(model_file, trusted=trust or ())
    if not isinstance(model, classifier.Learner):
        raise ValueError(
            f"{model_file} holds a {type(model).__name__}, which keeps no column and label names; "
            "use it from Python, or fit and save it as ScikitLearner(...)"
        )
    layout.check_learner(model)
    if instances:
        layout.check_for_instances(model)
    reading = {"unseen": unseen, **options.read_options(read)}
    with options.naming_the_flag():
        features, row_names = io.load_unlabelled(
            source, model.attributes_, model.label_names_, **reading
        )
    make_lines = instance_lines if instances else predicted_lines
    lines = make_lines(model, features, row_names, source, layout)
    count = features.matrix.shape[0] if instances else len(features)
    if out is None:
        print_data(lines)
    else:
        save_lines(_util.tracked(lines, "writing", count), out)
        say(f"wrote {count} predictions to {out}")
