"""What a parity run found."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ..evaluation import four_decimals

# Mulan prints four decimals.
_ROUNDING = 5e-5


@dataclass(frozen=True, eq=False)
class ParityReport:
    """Our results beside Java's. What a file of Mulan's output cannot tell is None.

    Attributes
    ----------
    agrees : bool
        No prediction differs, no gap passes the tolerance, and no measure is unexplained; for a
        file, no measure differs.
    differing_predictions : int or None
        The number of rows of `differences`.
    differing_measures : list of str
        The measures whose mean or deviation differs by more than rounding to four decimals.
    measures : pandas.DataFrame
        A row for each measure, with the columns `pymulan` and `java`, and after cross-validation
        `pymulan_std` and `java_std`.
    tolerance : float
        The largest gap between two confidences that still counts as agreement.
    our_seconds : float
        Our wall time to fit and predict, summed over the folds.
    java_seconds : float or None
        The same for Java.
    n_predictions : int or None
        The number of predictions compared: test rows times labels.
    differences : pandas.DataFrame or None
        A row for each prediction that differs: its `fold` (from 1), `row` (from 0), `label`, what
        `pymulan` and `java` predicted, and their confidences.
    largest_confidence_gap : float or None
        The largest gap between the sides' confidences; for a regressor, between predicted values.
    printed_at : int or None
        The line of Mulan's output at which the compared result starts.
    scope : str
        In words, which parts of the experiment Java ran, and so which the verdict is about.
    unexplained_measures : tuple of str
        Against Mulan's jar, the differing measures that differ even on the same predictions.
    """

    measures: pd.DataFrame = field(repr=False)
    tolerance: float
    our_seconds: float
    java_seconds: float | None = None
    n_predictions: int | None = None
    differences: pd.DataFrame | None = field(default=None, repr=False)
    largest_confidence_gap: float | None = None
    printed_at: int | None = None
    scope: str = "only the measures that Mulan printed were compared, to four decimals"
    unexplained_measures: tuple[str, ...] = ()

    @property
    def differing_predictions(self) -> int | None:
        return None if self.differences is None else len(self.differences)

    @property
    def differing_measures(self) -> list[str]:
        """The measures whose mean or deviation differs by more than rounding to four decimals."""
        ours, java = (self.measures.filter(like=side).to_numpy() for side in ("pymulan", "java"))
        same = np.isclose(ours, java, rtol=0, atol=_ROUNDING + self.tolerance, equal_nan=True)
        return self.measures.index[~same.all(axis=1)].tolist()

    @property
    def agrees(self) -> bool:
        """The verdict."""
        if self.differences is None:
            return not self.differing_measures
        is_close = (self.largest_confidence_gap or 0) <= self.tolerance
        return self.differences.empty and is_close and not self.unexplained_measures

    def __str__(self) -> str:
        return "\n".join([self._side_by_side().to_string(index_names=False), "", *self._findings()])

    def _side_by_side(self) -> pd.DataFrame:
        """The measures as Mulan prints them, with a mark on those that differ."""
        texts = self.measures.map(four_decimals)
        table = texts[["pymulan", "java"]].copy()
        if "java_std" in texts:
            table += "±" + texts[["pymulan_std", "java_std"]].to_numpy(dtype=object)
        table[""] = np.where(table.index.isin(self.differing_measures), "differs", "")
        return table

    def _findings(self) -> list[str]:
        lines = [f"differing measures: {len(self.differing_measures)} of {len(self.measures)}"]
        seconds = f"seconds: pymulan {self.our_seconds:.2f}"
        if self.differences is None:
            lines[0] += f", against the result at line {self.printed_at} of Mulan's output"
        else:
            lines.append(f"differing predictions: {len(self.differences)} of {self.n_predictions}")
            seconds += f", Java {self.java_seconds:.2f}"
        if (gap := self.largest_confidence_gap) is not None:
            lines.append(f"largest confidence gap: {gap:.3g} (tolerance {self.tolerance:g})")
        if self.agrees and self.differing_measures:
            lines.append("those measures order confidences that are equal but for their last bits")
        if self.unexplained_measures:
            lines.append(
                f"differing on the same predictions: {', '.join(self.unexplained_measures)}"
            )
        verdict = "the two sides agree" if self.agrees else "the two sides DIFFER"
        return [*lines, seconds, self.scope, verdict]
