"""The spanning tree of strongest label dependence, and its picture."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from .._util import Floats, Ints
from ..data import NO_PARENT

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_COLOUR = "#3b6ea5"


def prim_tree(strengths: Floats, root: int) -> tuple[Ints, Ints]:
    """The order in which Prim's algorithm joins labels, strongest first, and each one's parent."""
    order, parents = [int(root)], np.full(len(strengths), NO_PARENT)
    outside = np.arange(len(strengths)) != root
    strongest = np.full(len(strengths), -np.inf)
    while outside.any():
        stronger = outside & (strengths[order[-1]] > strongest)
        strongest[stronger], parents[stronger] = strengths[order[-1], stronger], order[-1]
        order.append(int(np.where(outside, strongest, -np.inf).argmax()))
        outside[order[-1]] = False
    return np.array(order), parents


def draw_tree(strengths: Floats, root: int, names: Sequence[str], ax: "Axes | None") -> "Axes":
    """Draw the tree as an outline, a label to a line, which stays legible with many labels."""
    order, parents = prim_tree(strengths, root)
    depths, lines = _outline(order, parents)
    if ax is None:
        from matplotlib import pyplot

        size = (max(4.5, 2.5 + 0.75 * depths.max()), 0.7 + 0.4 * len(order))
        ax = pyplot.subplots(figsize=size, layout="constrained")[1]
    for step, label in enumerate(order, start=1):
        x, y, parent = depths[label], lines[label], parents[label]
        ax.annotate(
            f"{step}. {names[label]}",
            (x, y),
            xytext=(-8, 0),
            textcoords="offset points",
            va="center",
            bbox={"boxstyle": "round", "facecolor": "white", "edgecolor": _COLOUR},
            parse_math=False,
        )
        if parent != NO_PARENT:
            strength = strengths[label, parent]
            width = 0.8 + 2.7 * strength / (strengths.max() or 1)
            ax.plot([x - 1, x - 1], [lines[parent], y], color=_COLOUR, linewidth=0.8)
            ax.plot([x - 1, x], [y, y], color=_COLOUR, linewidth=width, solid_capstyle="butt")
            ax.text(x - 0.58, y - 0.08, f"{strength:.1f}", ha="center", va="bottom", size="small")
    ax.set(xlim=(-0.3, depths.max() + 2), ylim=(len(order) - 0.5, -0.5))
    ax.set_title("Labels in chain order; χ² on the edges", loc="left", size="medium")
    ax.set_axis_off()
    return ax


def _outline(order: Ints, parents: Ints) -> tuple[Ints, Ints]:
    """Each label's depth, and its line when every label is followed by its descendants."""
    paths: dict[int, tuple[int, ...]] = {NO_PARENT: ()}
    for step, label in enumerate(order):
        paths[label] = (*paths[parents[label]], step)
    labels = range(len(order))
    depths = np.array([len(paths[label]) - 1 for label in labels])
    return depths, np.argsort(sorted(labels, key=paths.__getitem__))
