"""How unevenly the labels are spread."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .._util import Floats
from ..data import DataError, MultiLabelInstances, make_targets, unambiguous
from ..singlelabel import sum_in_order


@dataclass(frozen=True, eq=False)
class Imbalance:
    """The statistics of Charte, Rivera, del Jesus and Herrera.

    Attributes
    ----------
    irlbl : ndarray of shape (n_labels,)
        For each label, the count of the commonest label over its own; infinite for a label that
        never occurs, which the summaries leave out.
    mean_ir, max_ir : float
        The mean and the largest of those.
    cvir : float
        Their sample deviation over their mean.
    scumble : float
        The mean of `row_scumble`. Above about 0.1, rare labels mostly share their rows with common
        ones, and copying or dropping whole rows does little good.
    row_scumble : ndarray of shape (n_rows,)
        For each row, 1 - the geometric over the arithmetic mean of its labels' `irlbl`; 0 for a row
        without labels.
    """

    irlbl: Floats = field(repr=False)
    mean_ir: float
    max_ir: float
    cvir: float
    scumble: float
    row_scumble: Floats = field(repr=False)


def imbalance(data: MultiLabelInstances | Any) -> Imbalance:
    """The imbalance of a data set or a label matrix. Missing labels are not counted.

    Parameters
    ----------
    data : MultiLabelInstances, or array-like of shape (n_rows, n_labels)
        The data set, or its labels alone.

    Returns
    -------
    Imbalance
        The labels' imbalance ratios, and how far rare and common labels share rows.

    Examples
    --------
    >>> imbalance([[1, 1], [1, 0], [1, 0], [1, 0]]).mean_ir
    2.5
    """
    Y = unambiguous(data.targets.cells) if isinstance(data, MultiLabelInstances) else data
    present = make_targets(Y, "classification").cells == 1
    counts = present.sum(axis=0)
    if not counts.any():
        raise DataError("no row has a label, so imbalance has no meaning")
    occurs = counts > 0
    ratios = counts.max() / counts[occurs]
    irlbl = np.full(len(counts), np.inf)
    irlbl[occurs] = ratios
    sizes = present.sum(axis=1)
    labelled = sizes > 0
    shares = present[labelled][:, occurs] / sizes[labelled, None]
    row_scumble = np.zeros(len(sizes))
    row_scumble[labelled] = 1 - np.exp(shares @ np.log(ratios)) / (shares @ ratios)
    # Equal means differ by rounding alone, which must not make a row look mixed.
    row_scumble[row_scumble < 1e-12] = 0
    mean_ir = float(sum_in_order(ratios, axis=0) / len(ratios))
    return Imbalance(
        irlbl,
        mean_ir=mean_ir,
        max_ir=float(ratios.max()),
        cvir=float(ratios.std(ddof=1) / mean_ir) if len(ratios) > 1 else 0.0,
        scumble=float(row_scumble.mean()),
        row_scumble=row_scumble,
    )
