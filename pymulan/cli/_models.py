"""`pymulan train` and `pymulan predict`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ._console import say
from ._options import (
    AsMulan,
    Data,
    Labels,
    LearnerSpec,
    Read,
    Xml,
    check_output,
    load_data,
    read_options,
)


def train(
    source: Data,
    learner: LearnerSpec,
    out: Annotated[Path, typer.Option(metavar="MODEL", help="The model file to write.")],
    xml: Xml = None,
    labels: Labels = None,
    read: Read = None,
    as_mulan: AsMulan = False,
) -> None:
    """Fit a learner on all of DATA and save it."""
    from ..catalogue import expression_of, make_learner
    from ..classifier import as_learner
    from ..data import diagnose
    from ..io import source_files
    from ._mends import each_as_mulan, say_mends

    check_output(out, *source_files(source, xml))
    model = make_learner(learner)
    data = load_data(source, xml, labels, read)
    if as_mulan:
        model, data = each_as_mulan(model, data)
    say_mends(model, data)
    for warning in diagnose(data):
        say(f"warning: {warning}")
    as_learner(model).build(data).save(out)
    say(f"saved {expression_of(model)}, fitted on {len(data)} examples, to {out}")


def predict(
    model_file: Annotated[Path, typer.Argument(metavar="MODEL", help="A file from `train`.")],
    source: Data,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The CSV to write, if not standard output.")
    ] = None,
    read: Read = None,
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
        check_output(out, source, model_file)
        if out.suffix.lower() in (".arff", ".json", ".xlsx", ".xml", ".gz"):
            raise ValueError(f"predictions are written as CSV, so name the file {out.stem}.csv")

    import pandas as pd

    from .._util import csv_text, write_csv
    from ..catalogue import load_model
    from ..classifier import Learner
    from ..io import load_unlabelled

    model = load_model(model_file, trusted=trust or ())
    if not isinstance(model, Learner):
        raise ValueError(
            f"{model_file} holds a {type(model).__name__}, which keeps no column and label names; "
            "use it from Python, or fit and save it as ScikitLearner(...)"
        )
    features, row_names = load_unlabelled(
        source, model.attributes_, model.label_names_, **read_options(read)
    )
    table = pd.concat([row_names, model.make_prediction(features).to_frame()], axis=1)
    if out is None:
        sys.stdout.write(csv_text(table))
    else:
        write_csv(table, out)
        say(f"wrote {len(table)} predictions to {out}")
