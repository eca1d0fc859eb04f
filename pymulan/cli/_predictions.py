"""What `pymulan predict` writes: CSV text, in pieces where it would be too large to hold."""

from collections.abc import Iterator
from itertools import chain

import numpy as np
import pandas as pd

from .._util import csv_text, text_cell
from ..classifier import Learner, OutputStream
from ..data import Features
from ._console import say


def prediction_text(
    model: Learner,
    features: Features,
    row_names: pd.DataFrame,
    source: str,
    top: int | None,
    delimiter: str,
) -> Iterator[str]:
    """The columns that name the rows, followed by every label's columns or by the `top` labels."""
    stream = None if top else OutputStream.if_needed(model, features, len(features))
    if top:
        frame = _top_frame(model, features, top)
    else:
        frame = (stream.sample if stream else model.make_prediction(features)).to_frame()
    if taken := [name for name in row_names if name in frame]:
        raise ValueError(
            f"{source} has a column {taken[0]!r}, and so have the predictions; rename or remove it"
        )
    if stream is None:
        yield csv_text(pd.concat([row_names, frame], axis=1), delimiter)
    else:
        say("note: {:,} rows of {:,} labels make a large file; see --top".format(*stream.shape))
        yield delimiter.join(map(text_cell, [*row_names, *frame])) + "\n"
        yield from _lines(stream, row_names, delimiter)


def _top_frame(model: Learner, features: Features, k: int) -> pd.DataFrame:
    if not hasattr(model, "predict_top"):
        raise ValueError(f"--top needs a ranking, which {type(model).__name__} does not give")
    labels, confidences = model.predict_top(features, k)
    names, columns = np.array(model.label_names_, dtype=object), {}
    for place in range(labels.shape[1]):
        columns[f"label_{place + 1}"] = names[labels[:, place]]
        if model.offers.gives("confidences"):
            columns[f"confidence_{place + 1}"] = confidences[:, place]
    return pd.DataFrame(columns)


def _lines(stream: OutputStream, row_names: pd.DataFrame, delimiter: str) -> Iterator[str]:
    """Row by row, since `csv_text` works by columns, of which there are thousands."""
    names = iter(row_names.to_numpy(dtype=object, na_value=""))
    for block in stream.blocks():
        decisions = None if block.bipartition is None else block.bipartition.astype(np.int8)
        parts = [p for p in (decisions, block.confidences, block.explicit_ranking) if p is not None]
        for row in zip(*parts, strict=True):
            numbers = map(str, chain.from_iterable(part.tolist() for part in row))
            yield delimiter.join(chain(map(text_cell, next(names)), numbers)) + "\n"
