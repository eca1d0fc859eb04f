"""From a sheet to a table of typed columns."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from ..._util import Floats
from ...data import (
    Attribute,
    DataError,
    coded_text,
    is_identifier,
    may_be_identifier,
)
from .._options import ReadOptions
from .._request import Request
from .._roles import identifier_notice
from .._table import Table, find_columns
from ._columns import Column, column_of, decimal_mark, read_number
from ._labels import evident_task, label_cells, refuse_unlabelled
from ._long_table import as_bags
from ._sheet import Sheet
from ._tagged import tagged_rows


def table_of(sheet: Sheet, request: Request) -> Table:
    options = request.options
    if options.tags is not None and not request.is_unlabelled:
        columns = find_columns([options.tags], sheet.names, "tags=", sheet.path)
        sheet, listed = tagged_rows(sheet, columns[0], request)
        table = replace(_typed(sheet, (), request), label_columns=columns, listed=listed)
    else:
        columns, hierarchy = request.find_labels(sheet.names, lambda: refuse_unlabelled(sheet))
        table = replace(_typed(sheet, columns, request), hierarchy=hierarchy)
    if options.bag is not None:
        table = as_bags(table, options.bag)
    if table.listed is not None:
        return table
    return replace(table, task=evident_task(table.dense(table.label_columns)))


def _typed(sheet: Sheet, label_columns: Sequence[int], request: Request) -> Table:
    """A sheet's table, in which the labels are numeric.

    Columns take the types that they were trained on, and any others are then text. Without
    training data, types are inferred.
    """
    options = request.options
    columns = [column_of(sheet, j, options.missing) for j in range(len(sheet.names))]
    set_aside = _set_aside(sheet, options, is_later_file=bool(request.trained_on))
    trained = {attribute.name: attribute for attribute in request.trained_on or ()}
    if is_matched := not trained.keys().isdisjoint(sheet.names):
        inputs = (j for j in range(len(columns)) if j not in label_columns)
        features = {j: trained[sheet.names[j]] for j in inputs if sheet.names[j] in trained}
    else:
        features = _found_features(sheet, columns, label_columns, set_aside, options)

    numbers = {j for j, attribute in features.items() if attribute.kind == "numeric"}
    examined = numbers if request.is_unlabelled else numbers.union(label_columns)
    numeric = [columns[j] for j in sorted(examined)]
    decimal = options.decimal or decimal_mark(numeric, sheet.delimiter)
    if sheet.header_line and options.header is None and not is_matched:
        _check_header(sheet, [column for column in numeric if column.holds_numbers], decimal)

    quoted = set(sheet.quoted)
    as_text = [Attribute(name, "string", is_quoted=name in quoted) for name in sheet.names]
    attributes, cells, texts = list(as_text), np.zeros((len(sheet), len(columns))), {}
    for j, column in enumerate(columns):
        if j in label_columns:
            attributes[j] = Attribute(column.name)
            if not request.is_unlabelled:
                cells[:, j] = label_cells(column, options.blank_labels, decimal)
        elif j in features:
            attributes[j], cells[:, j] = _feature(column, features[j], is_matched, decimal, options)
        else:
            texts[j] = column.strings()
    if not is_matched:
        candidates = [j for j in sorted(numbers) if sheet.names[j] not in options.keep]
        for j in _identifiers(sheet, cells, candidates, label_columns):
            sheet.warn(identifier_notice(sheet.names[j]))
            attributes[j], texts[j] = as_text[j], columns[j].strings()
    return Table(
        tuple(attributes),
        cells,
        np.ones(len(cells)),
        texts,
        relation=request.relation,
        label_columns=label_columns,
        path=sheet.path,
        lines=sheet.lines,
    )


def _found_features(
    sheet: Sheet,
    columns: Sequence[Column],
    label_columns: Sequence[int],
    set_aside: set[int],
    options: ReadOptions,
) -> dict[int, Attribute]:
    """The features by position, as the options or the file declare them, or else as they look."""
    not_nominal = {*options.text, *options.dates, *(sheet.names[j] for j in set_aside)}
    categories = [name for name in sheet.categories if name not in not_nominal]
    nominal = find_columns([*options.nominal, *categories], sheet.names, "nominal=", sheet.path)
    declared = {sheet.names[j]: columns[j].nominal_attribute() for j in nominal}
    declared |= _named_kinds(sheet, options, {*label_columns, *set_aside})
    kept = find_columns(options.keep, sheet.names, "keep=", sheet.path)
    if sheet.has_index:
        set_aside = set_aside - {0} if 0 in kept else set_aside | {0}
    inputs = [j for j in range(len(columns)) if j not in label_columns and j not in set_aside]
    found = {j: declared.get(columns[j].name) or _inferred(columns[j], j in kept) for j in inputs}
    return {j: attribute for j, attribute in found.items() if attribute is not None}


def _identifiers(
    sheet: Sheet, cells: Floats, candidates: Sequence[int], label_columns: Sequence[int]
) -> list[int]:
    """Of some columns of numbers, those that only name the rows."""
    # An index that pandas or R added does not make the file's own first column the second.
    first = min({*range(int(sheet.has_index), len(sheet.names))} - {*label_columns}, default=0)
    return [
        j
        for j in candidates
        if may_be_identifier(sheet.names[j], j == first)
        and is_identifier(sheet.names[j], cells[:, j], j == first)
    ]


def _set_aside(sheet: Sheet, options: ReadOptions, is_later_file: bool) -> set[int]:
    """The columns that options give another job than that of a feature."""
    ignored, tags = options.ignore, options.tags
    if is_later_file:
        # New rows may well lack their tags, and columns that were ignored.
        ignored, tags = tuple(name for name in ignored if name in sheet.names), None
    chosen = set() if tags is None else _confidence_lists(sheet)
    for asker, names in (("ignore=", ignored), ("tags=", [tags]), ("bag=", [options.bag])):
        chosen.update(find_columns([n for n in names if n], sheet.names, asker, sheet.path))
    return chosen


def _confidence_lists(sheet: Sheet) -> set[int]:
    """The column that `pymulan predict` writes beside its tags, which could be no feature."""
    named = [j for j, name in enumerate(sheet.names) if name == "confidences"]
    return {j for j in named if any("|" in t or "[" in t for t in column_of(sheet, j).texts)}


def _named_kinds(
    sheet: Sheet, options: ReadOptions, taken: Collection[int]
) -> dict[str, Attribute]:
    """The columns that text= and dates= name. Those that are `taken` have another job."""
    declared = {}
    for asker, names, kind in (
        ("text=", options.text, Attribute("", "string")),
        ("dates=", options.dates, Attribute("", "date")),
    ):
        for j in find_columns(names, sheet.names, asker, sheet.path):
            if j in taken:
                raise sheet.error(f"{asker} names {sheet.names[j]!r}, which is no feature")
            declared[sheet.names[j]] = replace(kind, name=sheet.names[j])
    return declared


def _inferred(column: Column, is_kept: bool) -> Attribute | None:
    """The feature that a column holds, or None if it only names the rows."""
    if (name := column.name) in column.sheet.nested:
        remedy = f"pass tags={name} or ignore={name}, or give each of their parts a column"
        raise column.sheet.error(f"column {name!r} holds lists, objects or bytes; {remedy}")
    if column.holds_numbers:
        return Attribute(column.name)
    if column.holds_dates:
        return Attribute(column.name, "date")
    if column.holds_free_text or (is_kept and column.holds_names):
        return Attribute(column.name, "string", is_guessed=not is_kept)
    if not column.holds_names:
        return replace(column.nominal_attribute(), is_guessed=True)
    column.sheet.warn(
        f"column {name!r} holds names, so it is not a feature; confirm that with "
        f"ignore={name} (--read ignore={name}), or make it one with nominal= or text="
    )
    return None


def _feature(
    column: Column, attribute: Attribute, was_trained_on: bool, decimal: str, options: ReadOptions
) -> tuple[Attribute, Floats]:
    if attribute.kind == "string":
        return coded_text(column.name, column.strings(), attribute.is_guessed)
    if attribute.kind == "date":
        return column.dates(options.day_first, attribute if was_trained_on else None)
    if attribute.is_nominal:
        attribute = column.with_new_values(attribute) if attribute.is_open else attribute
        return attribute, column.codes(attribute)
    name = column.name
    remedy = f"write it bare, list it in missing=, or pass nominal={name} or ignore={name}"
    if was_trained_on:
        remedy = "the column was numeric in training, so correct it or list it in missing="
    return attribute, column.numbers(decimal, remedy)


def _check_header(sheet: Sheet, numeric: Sequence[Column], decimal: str) -> None:
    is_numbered = sheet.names == [str(j) for j in range(len(sheet.names))]
    names = [column.name for column in numeric if column.present]
    if names and not is_numbered and all(read_number(n, decimal) is not None for n in names):
        line = sheet.header_line
        remedy = f"pass header=none, or header={line} if it is not"
        raise DataError(f"the header looks like a row of data; {remedy}", sheet.path, line)
