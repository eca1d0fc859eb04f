"""Demšar's critical-difference diagram."""

from collections.abc import Callable, Sequence
from math import ceil
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# In inches, which are also the drawing's coordinates, with y running down from the rank axis.
_AXIS_WIDTH = 2.8
_ABOVE_AXIS = 0.85
_ROW = 0.21
_BAR_ROW = 0.08
_CHARACTER = 0.075

_INK = "#222222"
_ACCENT = "#b2182b"
_MOST_TICKS = 12


class RankDiagram:
    """Methods on an axis of mean rank, the best on the left, with a bar under each group."""

    def __init__(
        self,
        mean_ranks: pd.Series,
        groups: Sequence[Sequence[Any]],
        critical_difference: float,
        control: Any = None,
    ) -> None:
        self.ranked = mean_ranks.sort_values(kind="stable")
        self.groups, self.critical_difference, self.control = groups, critical_difference, control
        self.labels = [f"{name} ({rank:.2f})" for name, rank in self.ranked.items()]
        self.n_left = ceil(len(mean_ranks) / 2)
        self.first_row = 0.2 + _BAR_ROW * len(groups)
        self.margin = 0.25 + _CHARACTER * max(map(len, self.labels))
        self.depth = self.first_row + _ROW * self.n_left

    def plot(self, title: str, ax: Axes | None) -> Figure:
        """Draw on the axes, or else on a new figure that pyplot and notebooks show."""
        if ax is None:
            from matplotlib import pyplot

            return self.figure(title, pyplot.figure)
        self._draw(ax, title)
        return ax.figure.figure  # The whole figure, if the axes stand in a subfigure.

    def figure(self, title: str, make: Callable[..., Figure] = Figure) -> Figure:
        """A figure of just the diagram's size. By default pyplot does not hold on to it."""
        figure = make(figsize=(_AXIS_WIDTH + 2 * self.margin, _ABOVE_AXIS + self.depth))
        self._draw(figure.add_axes((0, 0, 1, 1)), title)
        return figure

    def _draw(self, axes: Axes, title: str) -> None:
        ranked, k = self.ranked, len(self.ranked)
        axes.set_axis_off()
        axes.set(xlim=(-self.margin, _AXIS_WIDTH + self.margin), ylim=(self.depth, -_ABOVE_AXIS))

        def x(rank: float) -> float:
            return _AXIS_WIDTH * (rank - 1) / (k - 1)

        def write(x: float, y: float, text: str, align: str = "center", **style: Any) -> None:
            axes.text(x, y, text, ha=align, va="center", size=9, parse_math=False, **style)

        write(_AXIS_WIDTH / 2, -0.7, title, weight="bold")
        axes.plot([0, _AXIS_WIDTH], [0, 0], color=_INK, lw=1)
        for tick in range(1, k + 1, ceil(k / _MOST_TICKS)):
            axes.plot([x(tick)] * 2, [0, -0.05], color=_INK, lw=1)
            write(x(tick), -0.15, str(tick))
        # With few blocks the critical difference is longer than the axis.
        reach = 1 + self.critical_difference
        axes.plot([0, x(min(reach, k))], [-0.33] * 2, color=_ACCENT, lw=1, marker="|")
        beyond = ", more than the whole axis" if reach > k else ""
        write(0, -0.45, f"CD = {self.critical_difference:.2f}{beyond}", "left", color=_ACCENT)
        for place, (label, rank) in enumerate(zip(self.labels, ranked, strict=True)):
            on_left = place < self.n_left
            y = self.first_row + _ROW * (place if on_left else k - 1 - place)
            end = -0.1 if on_left else _AXIS_WIDTH + 0.1
            axes.plot([x(rank), x(rank), end], [0, y, y], color=_INK, lw=0.8)
            side = "right" if on_left else "left"
            weight = "bold" if ranked.index[place] == self.control else "normal"
            write(end + (-0.05 if on_left else 0.05), y, label, side, weight=weight)
        for place, group in enumerate(self.groups):
            ends = [x(ranked.loc[group[0]]) - 0.03, x(ranked.loc[group[-1]]) + 0.03]
            axes.plot(ends, [0.1 + _BAR_ROW * place] * 2, color=_ACCENT, lw=3)
