"""Which of a table's columns are features, and which only name its rows."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from .._util import Floats
from ..data import (
    Attribute,
    DataError,
    Features,
    Schema,
    are_names,
    coded_text,
    counts_rows,
    is_free_text,
    is_id_name,
    is_identifier,
    may_be_identifier,
    read_dates,
)
from ._table import Table, find_columns
from ._words import shown

_FEWEST_TO_TELL = 10


def with_roles(table: Table, ignore: Sequence[str], keep: Sequence[str]) -> Table:
    """A first file's table, in which the ignored columns and its identifiers are no features."""
    if table.bags is not None:
        inner = table.bags.names
        table = replace(table, bags=_without(table.bags, ignore))
        ignore = [name for name in ignore if name not in inner]
    listed = set(table.listed.names).difference(table.names) if table.listed else set()
    if labels := listed.intersection(ignore):
        raise table.error(f"{min(labels)!r} is a label, so it cannot be ignored")
    ignored = set(find_columns(ignore, table.names, "ignore=", table.path))
    if both := ignored.intersection(table.label_columns):
        raise table.error(f"{table.names[min(both)]!r} is a label, so it cannot be ignored")
    table = replace(table, unused=ignored.union(table.unused))
    return _with_declared_roles(table, keep) if table.declares_types else table


def _with_declared_roles(table: Table, keep: Sequence[str]) -> Table:
    """Dates and free text become features, and identifiers text."""
    inner = () if table.bags is None else table.bags.names
    kept = find_columns([n for n in keep if n not in inner], table.names, "keep=", table.path)
    inputs = table.input_columns()
    undecided = [j for j in inputs if j not in table.unused and j not in kept]
    naming = [j for j in undecided if _only_names_rows(table, j, is_first=j == inputs[0])]
    for column in naming:
        if table.bags is None and column not in table.texts:
            table.warn(identifier_notice(table.names[column]))
    used = [j for j in inputs if j not in table.unused and j not in naming]
    table = _as_texts(_as_features(table, {j: table.attributes[j] for j in used}), naming)
    return table if table.bags is None else _without_instance_identifiers(table, table.bags, keep)


def with_trained_roles(table: Table, schema: Schema) -> Table:
    """A later file's table, in which only the columns that a model knows are features."""
    wanted = {attribute.name: attribute for attribute in schema}
    inputs = table.input_columns()
    if table.bags is None:
        if wanted.keys().isdisjoint(table.names):
            return table  # They can be matched only by position.
        find_columns(list(wanted), table.names, "the training data", table.path)
    inner = () if table.bags is None else table.bags.names
    used = {j: wanted[n] for j in inputs if (n := table.names[j]) in wanted and n not in inner}
    unused = {j for j in inputs if j not in used}
    # These keep their declarations, as the training file's identifiers did.
    declared = [j for j in unused if table.bags is not None or not table.attributes[j].is_nominal]
    return replace(_as_texts(_as_features(table, used), sorted(declared)), unused=unused)


def identifier_notice(name: str) -> str:
    return (
        f"column {name!r} is an identifier, so it is not a feature; confirm that with "
        f"ignore={name} (--read ignore={name}), or make it one with keep="
    )


def _only_names_rows(table: Table, column: int, is_first: bool) -> bool:
    attribute = table.attributes[column]
    if attribute.kind == "string":
        texts = [text for text in table.texts[column] if text is not None]
        is_category = len(texts) >= _FEWEST_TO_TELL and 2 * len(set(texts)) <= len(texts)
        return not (is_category or is_free_text(set(texts), len(texts)))
    if table.bags is not None and attribute.kind != "date":
        return _names_bags(attribute, table.dense([column])[:, 0], is_first)
    if attribute.kind != "numeric" or not may_be_identifier(attribute.name, is_first):
        return False
    return is_identifier(attribute.name, table.dense([column])[:, 0], is_first)


def _names_bags(attribute: Attribute, cells: Floats, is_first: bool) -> bool:
    """Weka's files of bags start with their identifier, so less evidence will do there."""
    if is_first and is_id_name(attribute.name):
        return True
    if not attribute.is_nominal:
        return (is_first and counts_rows(cells)) or is_identifier(attribute.name, cells, is_first)
    n_distinct = len(np.unique(cells))
    return 2 * n_distinct > len(cells) if is_first else are_names(n_distinct, len(cells))


def _without_instance_identifiers(table: Table, bags: Features, keep: Sequence[str]) -> Table:
    identifiers = {
        attribute.name
        for j, attribute in enumerate(bags.attributes)
        if not (attribute.is_nominal or attribute.name in keep)
        and may_be_identifier(attribute.name, j == 0)
        and is_identifier(attribute.name, bags.column(j), j == 0)
    }
    for name in sorted(identifiers):
        table.warn(identifier_notice(name))
    return replace(table, bags=_without(bags, identifiers)) if identifiers else table


def _without(bags: Features, names: Collection[str]) -> Features:
    return bags.select([j for j, name in enumerate(bags.names) if name not in names])


def _as_texts(table: Table, columns: Sequence[int]) -> Table:
    return replace(table, texts={**table.texts, **{j: table.column_text(j) for j in columns}})


def _as_features(table: Table, wanted: Mapping[int, Attribute]) -> Table:
    """The table with those of the columns that are held as text made features."""
    made = {j: _feature(table, j, wanted[j]) for j in wanted if j in table.texts}
    if not made:
        return table
    columns = Features(table.cells, table.attributes).with_columns(made)
    texts = {j: cells for j, cells in table.texts.items() if j not in made}
    return replace(table, attributes=tuple(columns.attributes), cells=columns.matrix, texts=texts)


def _feature(table: Table, column: int, wanted: Attribute) -> tuple[Attribute, Floats]:
    declared, texts = table.attributes[column], table.texts[column]
    if wanted.kind == "string":
        return coded_text(declared.name, texts)
    if declared.kind != "date":
        raise table.error(f"column {declared.name!r} was a feature in training, but is text here")
    remedy = f"correct it, or pass ignore={declared.name}"
    distinct = list(set(texts) - {None})
    try:
        date_of = dict(zip(distinct, read_dates(distinct, declared.date_format), strict=True))
    except DataError as error:
        raise table.error(f"attribute {declared.name!r} {error.cause}; {remedy}") from None
    dates = np.array([date_of.get(text, np.nan) for text in texts])
    if (unread := np.flatnonzero(np.isnan(dates) & (texts != None))).size:  # noqa: E711
        cause = f"attribute {declared.name!r} is a date, but {shown(texts[unread[0]])} does not fit"
        raise table.error(f"{cause} its pattern; {remedy}", unread[0])
    return declared, dates
