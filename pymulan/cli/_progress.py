"""Bars on standard error, which show only on a terminal and leave nothing behind."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ._console import console

if TYPE_CHECKING:
    from rich.progress import Progress

# A terminal has room for one live display, so bars that overlap in time share it.
_display: "Progress | None" = None


def is_watched() -> bool:
    return console(stderr=True).is_terminal


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[int, int], None]]:
    """Yield `update(done, total)`. The bar shows the time left."""
    with progress_line(description) as update:
        yield lambda done, total: update(completed=done, total=total, count=f"{done}/{total}")


@contextmanager
def progress_line(description: str) -> Iterator[Callable[..., None]]:
    """Yield `update(**fields)` for a task of rich's. Its bar only pulses until it has a total."""
    if not is_watched():
        yield lambda **_: None
        return
    with _shared_display() as display:
        task = display.add_task(description, total=None, count="")
        try:
            yield lambda **fields: display.update(task, **fields)
        finally:
            display.remove_task(task)


@contextmanager
def _shared_display() -> Iterator["Progress"]:
    global _display
    if _display is not None:
        yield _display
        return
    _display = _new_display()
    try:
        with _display:
            yield _display
    finally:
        _display = None


def _new_display() -> "Progress":
    from rich import progress

    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TextColumn("{task.fields[count]}", style="progress.download"),
        progress.TimeElapsedColumn(),
        progress.TimeRemainingColumn(),
        console=console(stderr=True),
        transient=True,
        redirect_stdout=False,
        speed_estimate_period=math.inf,
    )
