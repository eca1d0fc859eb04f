"""One two-class machine, by "Modification 1" of Keerthi, Shevade, Bhattacharyya and Murthy (2001).

Weka stops short of the optimum, so the same votes need the same path: the order of visits, the
choice of witnesses and the rounding of every sum are all fixed. A row's *error* is its output
without the bias, less its sign. *Up* rows can raise their signed multiplier and *low* rows can
lower it; free rows are both. The *witnesses* are the lowest up row and highest low row known.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ..._util import (
    LANES,
    Array,
    Floats,
    Ints,
    Whole,
    cold_subroutine,
    hot_subroutine,
    inlined,
    paced,
)
from ._free_set import (
    NO_SLOT,
    FreeSet,
    admit,
    clear,
    line_of,
    make_free_set,
    next_free,
    release,
    shift_errors,
)
from ._kernels import Space, kernel_values, work_of_values
from ._normal import Normal, add_row, exact_output, make_normal, quick_output
from ._rows import count_cells

ROUNDING = 4 * float(np.finfo(np.float64).eps)
"""A generous bound on the relative error that one more term brings to a sum."""

_Row: TypeAlias = Any
_ROW = np.dtype(
    [("source", np.uint32)] + [(name, float) for name in ("sign", "bound", "alpha", "error")],
    align=True,
)
_STATE = np.dtype(
    [(name, np.int64) for name in ("n_rows", "n_support", "up", "low", "is_first_sweep")]
    + [(name, float) for name in ("b_up", "b_low", "mass", "drift")]
)


class Settings(NamedTuple):
    tolerance: float
    epsilon: float
    is_linear: bool
    longest: float  # the length of the longest training row


class Solver(NamedTuple):
    """Working memory, which serves one machine after another.

    Attributes
    ----------
    state : ndarray
        A record of counts and witnesses, with `mass`, the sum of the multipliers, and `drift`, its
        sum over all steps, from which rounding errors are bounded.
    rows : ndarray
        A record for each row. The error of a free row is kept in `free`.
    normal : Normal
        For a linear kernel, the weight of each column.
    support : ndarray
        For other kernels, the rows with a positive multiplier, oldest first, with their
        `support_sources` and room for their kernel values in `support_values`.
    """

    settings: Settings
    space: Space
    state: Array
    rows: Array
    free: FreeSet
    normal: Normal
    support: Ints
    support_sources: Ints
    support_values: Floats


def make_solver(settings: Settings, space: Space, n_rows: int, most_cells: int) -> Solver:
    """A solver for machines of up to `n_rows` rows."""
    return Solver(
        settings,
        space,
        state=np.zeros(1, _STATE),
        rows=np.empty(n_rows, _ROW),
        free=make_free_set(space, n_rows, most_cells),
        normal=make_normal(space.rows),
        support=np.empty(n_rows, np.int64),
        support_sources=np.zeros(n_rows + LANES, np.uint32),
        support_values=np.empty(n_rows + LANES),
    )


@inlined
def solve(solver: Solver, n_rows: int) -> float:
    """Optimise the multipliers of rows whose source, sign and bound are set; return the bias."""
    _start(solver, n_rows)
    state, everything = solver.state[0], True
    while True:
        changed = _sweep(solver, everything)
        if everything and not changed:
            return (state.b_low + state.b_up) / 2
        everything, state.is_first_sweep = not changed, False


@hot_subroutine
def _start(solver: Solver, n_rows: int) -> None:
    state = solver.state[0]
    state.n_rows, state.n_support, state.mass, state.drift = n_rows, 0, 0.0, 0.0
    state.b_up, state.b_low, state.is_first_sweep = -1.0, 1.0, True
    for index in range(n_rows):
        row = solver.rows[index]
        row.alpha, row.error = 0.0, -row.sign
        if row.sign > 0:
            state.up = index
        else:
            state.low = index
    for column in range(solver.space.rows.width):
        solver.normal.weights[column] = 0.0
    solver.free.sizes[0].work += solver.space.rows.width // 4
    clear(solver.free, solver.space, n_rows)


@inlined
def _sweep(solver: Solver, everything: bool) -> bool:
    """Visit every row, or the free ones; return whether the free ones need another visit."""
    state, free = solver.state[0], solver.free
    n_rows, gap = state.n_rows, 2 * solver.settings.tolerance
    changed = False
    q = 0 if everything else next_free(free, 0, n_rows)
    while q < n_rows:
        free.sizes[0].work = paced(free.sizes[0].work + 4)
        p = _partner(solver, q, gap)
        if p != q and _step(solver, p, q):
            changed = True
        if not everything and state.b_up > state.b_low - gap:
            return False
        q = q + 1 if everything else next_free(free, q + 1, n_rows)
    return changed


@hot_subroutine
def _partner(solver: Solver, q: int, gap: float) -> int:
    """The witness against which row q violates optimality, or else q itself."""
    state, row, slot = solver.state[0], solver.rows[np.uint64(q)], solver.free.slots[np.uint64(q)]
    if slot != NO_SLOT:
        error = solver.free.errors[np.uint64(slot)]
        below, above = state.b_low - error, error - state.b_up
        if max(below, above) > gap:
            return state.low if below > above else state.up
        return q
    solver.free.sizes[0].work += count_cells(solver.space.rows, _source(row)) // 2
    is_up = _is_up(row)
    if solver.settings.is_linear and _is_idle(solver, q, is_up, gap):
        return q
    row.error = error = _output(solver, _source(row)) - row.sign
    if is_up:
        if error < state.b_up:
            state.up, state.b_up = q, error
        return state.low if state.b_low - error > gap else q
    if error > state.b_low:
        state.low, state.b_low = q, error
    return state.up if error - state.b_up > gap else q


@hot_subroutine
def _source(row: _Row) -> Whole:
    """Widened here, so that LLVM knows it to be an index without a sign."""
    return np.int64(row.source)


@hot_subroutine
def _is_up(row: _Row) -> bool:
    """For a row at one of its bounds."""
    return (row.sign > 0) == (row.alpha == 0)


@hot_subroutine
def _is_idle(solver: Solver, q: int, is_up: bool, gap: float) -> bool:
    """Whether an estimate of its error proves that a visit to row q would have no effect."""
    state, row = solver.state[0], solver.rows[np.uint64(q)]
    if state.is_first_sweep or q == state.up or q == state.low:
        return False
    rows = solver.space.rows
    error = quick_output(solver.normal, rows, _source(row)) - row.sign
    size = (state.mass + ROUNDING * state.drift) * solver.settings.longest**2
    slack = ROUNDING * (rows.width + 2) * (size + 1 + gap)
    if is_up:
        return error - slack > max(state.b_up, state.b_low - gap)
    return error + slack < min(state.b_low, state.b_up + gap)


@hot_subroutine
def _output(solver: Solver, source: int) -> float:
    if solver.settings.is_linear:
        return exact_output(solver.normal, solver.space.rows, source)
    return _kernel_output(solver, source)


@cold_subroutine
def _kernel_output(solver: Solver, source: int) -> float:
    count, values = solver.state[0].n_support, solver.support_values
    others, no_panels = solver.support_sources, solver.free.panels[:0]
    kernel_values(solver.space, source, source, others, count, no_panels, solver.free.probe, values)
    solver.free.sizes[0].work += work_of_values(solver.space, source, count)
    output = 0.0
    for place in range(count - 1, -1, -1):
        row = solver.rows[solver.support[place]]
        output += row.sign * row.alpha * values[place]
    return output


@hot_subroutine
def _step(solver: Solver, p: int, q: int) -> bool:
    """Optimise the multipliers of rows p and q together; return whether they moved."""
    free, space = solver.free, solver.space
    row_p, row_q = solver.rows[np.uint64(p)], solver.rows[np.uint64(q)]
    start, end = _feasible_interval(row_p, row_q)
    if start >= end:
        return False
    free.sizes[0].work += free.sizes[0].count + count_cells(space.rows, _source(row_q))
    # A loop, so that admitting is compiled once.
    while free.slots[np.uint64(p)] == NO_SLOT or free.slots[np.uint64(q)] == NO_SLOT:
        _lend_slot(solver, p if free.slots[np.uint64(p)] == NO_SLOT else q)
    slot_p, slot_q = free.slots[np.uint64(p)], free.slots[np.uint64(q)]
    line_p, line_q = line_of(free, space, slot_p, 0), line_of(free, space, slot_q, 1)
    k_pp, k_pq = free.lines[np.uint64(line_p + slot_p)], free.lines[np.uint64(line_p + slot_q)]
    k_qq = free.lines[np.uint64(line_q + slot_q)]
    error_p, error_q = free.errors[np.uint64(slot_p)], free.errors[np.uint64(slot_q)]

    curvature = 2 * k_pq - k_pp - k_qq
    if curvature < 0:
        alpha_q = min(max(row_q.alpha - row_q.sign * (error_p - error_q) / curvature, start), end)
    else:
        alpha_q = _better_end(solver, row_p, row_q, k_pp, k_pq, k_qq)
    epsilon = solver.settings.epsilon
    moved = abs(alpha_q - row_q.alpha) >= epsilon * (alpha_q + row_q.alpha + epsilon)
    if moved:
        alpha_p = row_p.alpha + row_p.sign * row_q.sign * (row_q.alpha - alpha_q)
        change_p = _move(solver, p, min(max(alpha_p, 0.0), row_p.bound))
        change_q = _move(solver, q, alpha_q)
        row_p.error = error_p + (change_p * k_pp + change_q * k_pq)
        row_q.error = error_q + (change_p * k_pq + change_q * k_qq)
        state = solver.state[0]
        state.up, state.b_up, state.low, state.b_low = shift_errors(
            free, line_p, change_p, line_q, change_q
        )
        _offer_as_witness(solver, p)
        _offer_as_witness(solver, q)
    if not _is_free(row_q):
        release(free, space, q)
    if not _is_free(row_p):
        release(free, space, p)
    return moved


@hot_subroutine
def _is_free(row: _Row) -> bool:
    return 0 < row.alpha < row.bound


@hot_subroutine
def _feasible_interval(row_p: _Row, row_q: _Row) -> tuple[float, float]:
    """The values that q's multiplier can take while p's makes up for it."""
    if row_p.sign != row_q.sign:
        start, end = row_q.alpha - row_p.alpha, row_p.bound + row_q.alpha - row_p.alpha
    else:
        start, end = row_p.alpha + row_q.alpha - row_p.bound, row_p.alpha + row_q.alpha
    return max(start, 0.0), min(end, row_q.bound)


@hot_subroutine
def _lend_slot(solver: Solver, index: int) -> None:
    """A row that is not free has one for the step."""
    state, row = solver.state[0], solver.rows[np.uint64(index)]
    # The first sweep admits nearly every row in turn.
    upcoming = solver.rows[np.uint64(min(index + state.is_first_sweep, state.n_rows - 1))]
    admit(solver.free, solver.space, index, _source(row), row.error, _source(upcoming))


@cold_subroutine
def _better_end(
    solver: Solver, row_p: _Row, row_q: _Row, k_pp: float, k_pq: float, k_qq: float
) -> float:
    """Without curvature: the end of q's interval with the greater objective, if either."""
    signed_p, signed_q = row_p.sign * row_p.alpha, row_q.sign * row_q.alpha
    rest_p = _output(solver, _source(row_p)) - signed_p * k_pp - signed_q * k_pq
    rest_q = _output(solver, _source(row_q)) - signed_p * k_pq - signed_q * k_qq
    alike = row_p.sign * row_q.sign
    joint = row_p.alpha + alike * row_q.alpha

    def objective(b: float) -> float:
        a = joint - alike * b
        quadratic = a + b - 0.5 * k_pp * a * a - 0.5 * k_qq * b * b - alike * k_pq * a * b
        return quadratic - row_p.sign * a * rest_p - row_q.sign * b * rest_q

    start, end = _feasible_interval(row_p, row_q)
    at_start, at_end = objective(start), objective(end)
    if at_start > at_end + solver.settings.epsilon:
        return start
    return end if at_start < at_end - solver.settings.epsilon else row_q.alpha


@hot_subroutine
def _move(solver: Solver, index: int, alpha: float) -> float:
    """Set a row's multiplier; return its signed change."""
    state, row = solver.state[0], solver.rows[np.uint64(index)]
    change = row.sign * (alpha - row.alpha)
    if solver.settings.is_linear:
        add_row(solver.normal, solver.space.rows, _source(row), change)
    elif (alpha > 0) != (row.alpha > 0):
        _toggle_support(solver, index)
    state.drift += state.mass + alpha
    state.mass += alpha - row.alpha
    row.alpha = alpha
    if not _is_free(row):
        solver.free.errors[np.uint64(solver.free.slots[np.uint64(index)])] = np.nan
    return change


@cold_subroutine
def _toggle_support(solver: Solver, index: int) -> None:
    state, support, sources = solver.state[0], solver.support, solver.support_sources
    if solver.rows[index].alpha == 0:
        support[state.n_support], sources[state.n_support] = index, solver.rows[index].source
        state.n_support += 1
        return
    state.n_support -= 1
    place = 0
    while support[place] != index:
        place += 1
    for later in range(place, state.n_support):
        support[later], sources[later] = support[later + 1], sources[later + 1]


@hot_subroutine
def _offer_as_witness(solver: Solver, index: int) -> None:
    state, row = solver.state[0], solver.rows[np.uint64(index)]
    if _is_free(row):
        return
    if _is_up(row):
        if row.error < state.b_up:
            state.up, state.b_up = index, row.error
    elif row.error > state.b_low:
        state.low, state.b_low = index, row.error
