"""`pymulan train` and `pymulan predict`."""

from pathlib import Path
from typing import Annotated

import typer

from .. import _util, catalogue, classifier, io
from .. import data as datasets
from . import _options as options
from ._console import print_csv_text, say
from ._inputs import load_parts, say_mends

# They promise a format in which predictions are not written.
_MISLEADING_SUFFIXES = """
    .arff .xml .svm .libsvm .svmlight .mat .json .jsonl .ndjson .fasttext .ft .parquet .pq
    .xls .xlsx .xlsm .ods .gz .bz2 .xz .zip
"""


def train(
    source: options.Data,
    learner: options.LearnerSpec,
    out: Annotated[Path, typer.Option(metavar="MODEL", help="The model file to write.")],
    xml: options.Xml = None,
    labels: options.Labels = None,
    read: options.Read = None,
    as_mulan: options.AsMulan = False,
) -> None:
    """Fit a learner on all of DATA and save it."""
    _util.protect_inputs(io.source_files(source, xml), [out])
    model = catalogue.make_learner(learner)
    data, _ = load_parts(source, xml, labels, read, as_mulan=as_mulan)
    if as_mulan:
        model = catalogue.as_mulan(model)
    say_mends(model, data)
    for warning in datasets.diagnose(data):
        say(f"warning: {warning}")
    classifier.as_learner(model).build(data).save(out)
    say(f"saved {catalogue.expression_of(model)}, fitted on {len(data)} examples, to {out}")


def predict(
    model_file: Annotated[
        Path,
        typer.Argument(metavar="MODEL", help="A file from `train`, or one that Java Mulan saved."),
    ],
    source: options.Data,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The .csv or .tsv to write, if not standard output."),
    ] = None,
    read: options.Read = None,
    trust: Annotated[
        list[str] | None,
        typer.Option(metavar="TYPE", help="Load this further type from MODEL (repeatable)."),
    ] = None,
    top: Annotated[
        int | None,
        typer.Option(min=1, metavar="K", help="Write only each row's K best ranked labels."),
    ] = None,
) -> None:
    """Predict new rows with a saved model.

    Writes a 0/1 column named after each label, and confidences beside them. Columns are matched
    by name, and DATA needs no label columns.
    """
    if out is not None:
        _util.protect_inputs([*io.source_files(source), model_file], [out])
        if out.suffix.lower() in _MISLEADING_SUFFIXES.split():
            raise ValueError(f"{out}: predictions are written as .csv or .tsv; end the name so")

    from ._predictions import prediction_text

    model = catalogue.load_model(model_file, trusted=trust or ())
    if not isinstance(model, classifier.Learner):
        raise ValueError(
            f"{model_file} holds a {type(model).__name__}, which keeps no column and label names; "
            "use it from Python, or fit and save it as ScikitLearner(...)"
        )
    features, row_names = io.load_unlabelled(
        source, model.attributes_, model.label_names_, **options.read_options(read)
    )
    delimiter = "\t" if out is not None and out.suffix.lower() == ".tsv" else ","
    pieces = prediction_text(model, features, row_names, source, top, delimiter)
    if out is None:
        print_csv_text(pieces)
    else:
        with _util.atomic_path(out) as path, path.open("w", encoding="utf-8", newline="") as file:
            file.writelines(pieces)
        say(f"wrote {len(features)} predictions to {out}")
