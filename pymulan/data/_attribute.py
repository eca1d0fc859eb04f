"""The declaration of one column."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Literal

from ._labels import truth_of


@dataclass(frozen=True)
class Attribute:
    """A column's name and type, as an ARFF header declares them.

    Attributes
    ----------
    name : str
        The column's name.
    kind : {"numeric", "nominal", "string", "date"}
        As a feature, a date is its milliseconds since 1970 in UTC, and a string is free text,
        stored as codes like a nominal value.
    values : tuple of str
        A nominal column's values. Its cells are stored as positions in this list, its *codes*.
    date_format : str or None
        A date's pattern, as Java's SimpleDateFormat writes it. None is ISO 8601.
    is_nominal : bool
        Whether `kind` is "nominal".
    """

    name: str
    kind: Literal["numeric", "nominal", "string", "date"] = "numeric"
    values: tuple[str, ...] = ()
    date_format: str | None = None
    # The values were numbers in the user's table, so a later plain array holds values, not codes.
    from_numbers: bool = field(default=False, compare=False, repr=False)
    # The values were gathered from one table's rows, so another's codes would mean other values.
    is_inferred: bool = field(default=False, compare=False, repr=False)
    # Later rows may hold other values, which then follow these.
    is_open: bool = field(default=False, compare=False, repr=False)
    # That of the dates in the user's frame, by whose clock they have their hour and weekday.
    time_zone: str | None = field(default=None, compare=False, repr=False)
    # Nobody said whether it is text or categories; its kind was told from its looks.
    is_guessed: bool = field(default=False, compare=False, repr=False)
    # It is a term's TF-IDF or part of a sentence vector: such columns share one scale.
    from_text: bool = field(default=False, compare=False, repr=False)
    # It names rows, and its file stores it as text: "17" is not the number 17.
    is_quoted: bool = field(default=False, compare=False, repr=False)

    @property
    def is_nominal(self) -> bool:
        return self.kind == "nominal"

    @property
    def needs_values(self) -> bool:
        """Whether its bare codes could be those of another table, and so must be refused."""
        if self.from_numbers or not self.is_inferred:
            return self.kind == "string"
        # No and yes have the codes that False and True have everywhere.
        if [truth_of(value) for value in self.values] == [0, 1]:
            return False
        return any(value != str(code) for code, value in enumerate(self.values))


def binary_attribute(name: str) -> Attribute:
    """A nominal column declared {0,1}, as labels usually are."""
    return Attribute(name, "nominal", ("0", "1"))


def unused_name(wanted: str, taken: Collection[str]) -> str:
    while wanted in taken:
        wanted += "_"
    return wanted


def default_feature_name(column: int) -> str:
    """What a column of a plain array is called."""
    return f"x{column}"


def default_feature_names(count: int) -> list[str]:
    return [default_feature_name(column) for column in range(count)]


def default_label_names(count: int) -> list[str]:
    """What the labels in a plain array are called."""
    return [f"y{j}" for j in range(count)]
