"""`pymulan describe`: a data set's statistics, its likely faults, and a picture of its labels."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from .. import _util, sampling
from .. import data as datasets
from . import _options as options
from ._console import print_json, print_table, print_text, say
from ._inputs import load_parts

_PICTURE_SUFFIXES = (".png", ".svg", ".pdf")
_CAPTIONS = {"mean_ir": "MeanIR", "max_ir": "MaxIR", "scumble": "SCUMBLE"}
_READ_AS = {"numeric": "numbers", "nominal": "categories", "date": "dates", "string": "text"}
_MOST_NAMES = 6


def describe(
    source: options.Data,
    xml: options.Xml = None,
    labels: options.Labels = None,
    read: options.Read = None,
    folds: Annotated[
        int, typer.Option(min=2, help="Warn of labels too rare for this many folds.")
    ] = 10,
    test: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Warn if this file repeats rows of DATA.")
    ] = None,
    given_split: Annotated[
        bool,
        typer.Option("--given-split", help="Describe the training part, and check the test part."),
    ] = False,
    plot: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Draw label frequencies and co-occurrence: png, svg, pdf."
        ),
    ] = None,
    as_mulan: options.AsMulan = False,
    output_format: Annotated[Literal["table", "json", "mulan"], options.MULAN_FORMAT] = "table",
) -> None:
    """Show a data set's statistics, and warn of its faults."""
    options.protocol_of(test=test, given_split=given_split)
    if plot is not None and plot.suffix.lower() not in _PICTURE_SUFFIXES:
        raise ValueError(f"--plot needs a file that ends in {' or '.join(_PICTURE_SUFFIXES)}")
    as_mulan = as_mulan or output_format == "mulan"
    data, held_out = load_parts(source, xml, labels, read, test, given_split, as_mulan)
    if plot is not None:
        _save_plot(data, Path(source).name, plot)
    found, warnings = datasets.statistics(data), datasets.diagnose(data, folds, held_out)
    figures = found.summary() | _imbalance(data) | {"encoding": str(data.encoding)}
    if output_format == "json":
        details = {"per_label": found.per_label().to_dict("index"), "hierarchy": data.hierarchy}
        print_json({"data": source, **figures, **details, "warnings": warnings})
    elif output_format == "mulan":
        print_text(str(found))
    else:
        rows = ([_CAPTIONS.get(k, k.replace("_", " ")), _figure(v)] for k, v in figures.items())
        print_table(["statistic", "value"], rows, source)
        print_text("\n")
        _print_columns(data)
        print_text("\n")
        _print_labels(data, found)
    for warning in warnings:
        say(f"warning: {warning}")


def _imbalance(data: "datasets.MultiLabelInstances") -> dict[str, float]:
    if data.task == "regression" or not data.targets.n_true(0).any():
        return {}
    found = sampling.imbalance(data)
    return {"mean_ir": found.mean_ir, "max_ir": found.max_ir, "scumble": found.scumble}


def _print_columns(data: "datasets.MultiLabelInstances") -> None:
    """What each column was taken for, since a table's types are guessed."""
    columns: dict[str, list[str]] = {caption: [] for caption in _READ_AS.values()}
    for attribute in data.features.attributes:
        columns[_READ_AS[attribute.kind]].append(attribute.name)
    columns["no feature"] = [extra.name for extra in data.extras]
    rows = ([caption, _first_of(names)] for caption, names in columns.items() if names)
    print_table(["read as", "columns"], rows, text_columns=2)


def _first_of(names: list[str]) -> str:
    more = len(names) - _MOST_NAMES
    return ", ".join(names[:_MOST_NAMES]) + (f" and {more} more" if more > 0 else "")


def _print_labels(data: "datasets.MultiLabelInstances", found: "datasets.Statistics") -> None:
    per_label, parents = found.per_label(), data.hierarchy
    heads = ["label" if data.task == "classification" else "target"]
    rows = [[name, *map(_figure, values)] for name, *values in per_label.itertuples()]
    if parents:
        heads.append("parent")
        for row in rows:
            row.insert(1, ", ".join(datasets.each_of(parents.get(row[0]))))
    print_table([*heads, *per_label.columns], rows, text_columns=len(heads))


def _figure(value: float | str) -> str:
    return str(value) if isinstance(value, int | str) else f"{value:.4f}"


def _save_plot(data: "datasets.MultiLabelInstances", title: str, destination: Path) -> None:
    if data.task == "regression":
        raise ValueError("--plot draws labels, but this data has numeric targets")
    with _util.atomic_path(destination) as path:
        datasets.label_figure(data, title).savefig(path, dpi=130)
