"""`pymulan train` and `pymulan predict`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from .. import _util, catalogue, classifier, io
from .. import data as datasets
from . import _options as options
from ._console import say
from ._inputs import load_parts, say_mends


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
    model_file: Annotated[Path, typer.Argument(metavar="MODEL", help="A file from `train`.")],
    source: options.Data,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The CSV to write, if not standard output.")
    ] = None,
    read: options.Read = None,
    trust: Annotated[
        list[str] | None,
        typer.Option(metavar="TYPE", help="Load this further type from MODEL (repeatable)."),
    ] = None,
) -> None:
    """Predict new rows with a saved model.

    Writes a 0/1 column named after each label, and confidences beside them. Columns are matched
    by name, and DATA needs no label columns.
    """
    if out is not None:
        _util.protect_inputs([source, model_file], [out])
        if out.suffix.lower() in (".arff", ".json", ".xlsx", ".xml", ".gz"):
            raise ValueError(f"predictions are written as CSV, so name the file {out.stem}.csv")

    import pandas as pd

    model = catalogue.load_model(model_file, trusted=trust or ())
    if not isinstance(model, classifier.Learner):
        raise ValueError(
            f"{model_file} holds a {type(model).__name__}, which keeps no column and label names; "
            "use it from Python, or fit and save it as ScikitLearner(...)"
        )
    features, row_names = io.load_unlabelled(
        source, model.attributes_, model.label_names_, **options.read_options(read)
    )
    table = pd.concat([row_names, model.make_prediction(features).to_frame()], axis=1)
    if out is None:
        sys.stdout.write(_util.csv_text(table))
    else:
        _util.write_csv(table, out)
        say(f"wrote {len(table)} predictions to {out}")
