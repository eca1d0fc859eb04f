"""What each column of a table is, judged by the training rows alone."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace

import numpy as np

from .._util import unknown
from ..data import (
    Attribute,
    DataError,
    Features,
    Schema,
    is_day_first,
    is_free_text,
    looks_like_date,
    pattern_of,
    spelled_dates,
)

_VALUES_INSPECTED = 200
# So many distinct sentences are no categories, however often each is repeated.
_FEWEST_SENTENCES = 30
# A letter, a digit or an emoji.
_MEANINGFUL = re.compile(r"[\w\u2600-\U0010ffff]")
_FLAGS = [("0", "1"), ("1", "0"), ("False", "True")]


def training_schema(features: Features, text: Collection[str] | None) -> Schema:
    """The columns as text, dates, numbers or categories, declaring nothing that no row holds.

    A data set's declarations come from all its rows, and so from those of the test fold too.
    """
    schema = features.attributes
    for name in text or ():
        if name not in schema.names:
            raise DataError(f"TableEncoder: {unknown('text column', name, schema.names)}")
    named = np.isin(schema.names, list(text or ()))
    undecided = np.flatnonzero(schema.each(_holds_words) | named).tolist()
    return schema.with_attributes({j: _decided(features, j, text) for j in undecided})


def has_words(texts: Iterable[str]) -> bool:
    return any(map(_MEANINGFUL.search, texts))


def _holds_words(declared: Attribute) -> bool:
    """Flags, of which a table may have thousands, are taken as they are."""
    is_flag = declared.values in _FLAGS
    return declared.kind == "string" or (declared.is_nominal and not is_flag)


def _decided(features: Features, column: int, text: Collection[str] | None) -> Attribute:
    declared = features.attributes[column]
    as_text = Attribute(declared.name, "string")
    if text is not None and declared.name in text:
        return as_text
    cells = features.column(column)
    codes, counts = np.unique(cells[~np.isnan(cells)].astype(np.intp), return_counts=True)
    found = zip((declared.values[code] for code in codes.tolist()), counts.tolist(), strict=True)
    count_of = {value: count for value, count in found if value.strip()}
    values, n_rows = tuple(count_of), sum(count_of.values())
    if declared.kind == "string" and not declared.is_guessed:
        return as_text
    if declared.is_guessed and _are_dates(values):
        return _date_attribute(declared.name, values)
    are_sentences = len(values) >= _FEWEST_SENTENCES and is_free_text(values, len(values))
    is_text = are_sentences or (2 * len(values) > n_rows and has_words(values))
    if text is not None or not declared.is_guessed:
        # What the user left as categories stays so, unless it is plainly sentences.
        is_text = is_free_text(values, n_rows)
    if is_text:
        return as_text
    if declared.is_guessed:
        values = tuple(sorted(values))
    # Once a value is dropped, the codes of the data set are no longer those of the model.
    is_inferred = declared.is_inferred or values != declared.values
    return replace(declared, kind="nominal", values=values, is_inferred=is_inferred, is_open=True)


def _are_dates(values: tuple[str, ...]) -> bool:
    sample = values[:: 1 + len(values) // _VALUES_INSPECTED]
    return 2 * sum(looks_like_date(value.strip()) for value in sample) >= len(sample) > 0


def _date_attribute(name: str, values: tuple[str, ...]) -> Attribute:
    texts = [value.strip() for value in values]
    try:
        day_first = is_day_first(texts)
    except DataError as error:
        remedy = "convert it with pandas.to_datetime, or to a categorical if it holds no dates"
        raise DataError(f"column {name!r} {error.cause}; {remedy}") from None
    dates = spelled_dates(texts, day_first)
    if np.isnan(dates).any():
        raise DataError(
            f"column {name!r} holds {texts[np.isnan(dates).argmax()]!r}, which is no date like the "
            "others; correct it, or make it missing"
        )
    return Attribute(name, "date", date_format=pattern_of(dates, day_first))
