"""Bags in a table that has a row for each instance."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ...data import Attribute, Features, gather_bags, is_stray, unused_name
from .._table import Table


def as_bags(table: Table, bag: str) -> Table:
    """A long table with its rows gathered by the `bag` column."""
    bag_of_row, distinct = pd.factorize(table.column_text(table.names.index(bag)))
    if (nameless := np.flatnonzero(bag_of_row < 0)).size:
        raise table.error(f"column {bag!r} is empty, but every row needs its bag", nameless[0])
    inputs = [j for j in table.input_columns() if j not in table.texts]
    if not inputs:
        raise table.error("no column is left to be a feature")
    rows = Features(table.dense(inputs), [table.attributes[j] for j in inputs])
    own = table.dense(table.label_columns) if table.listed is None else table.listed.dense
    bags, united = gather_bags(rows, own, bag_of_row)

    if (differing := np.flatnonzero((own < united[bag_of_row]).any(axis=1))).size:
        cause = f"the rows of bag {distinct[bag_of_row[differing[0]]]!r} have different labels"
        if is_stray(own).any():
            raise table.error(f"{cause}; repeat a bag's targets in each of its rows", differing[0])
        table.warn(f"{cause}; a bag gets those of all its rows")
    attributes = [Attribute(bag, "string"), Attribute(unused_name("bag", table.names), "string")]
    cells = np.zeros((len(distinct), 2))
    if table.listed is None:
        attributes += [table.attributes[j] for j in table.label_columns]
        cells = np.hstack([cells, united])
    else:
        table = replace(table, listed=replace(table.listed, cells=united))
    first_rows = np.unique(bag_of_row, return_index=True)[1]
    return replace(
        table,
        attributes=tuple(attributes),
        cells=cells,
        weights=np.ones(len(distinct)),
        texts={0: distinct},
        bags=bags,
        bag_column=1,
        lines=None if table.lines is None else table.lines[first_rows],
        label_columns=range(2, len(attributes)),
    )
