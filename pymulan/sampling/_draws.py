"""The ways in which Mulan's resamplers turn Java's generator into choices."""

import numpy as np

from .._util import Bools, Floats, Ints, JavaRandom, compiled, next_below, next_bits, next_real


@compiled
def next_remainder(state: Ints, bound: int) -> int:
    """The size of a signed 32-bit draw, modulo `bound`. A choice of one thing takes no draw."""
    if bound == 1:
        return 0
    bits = next_bits(state, 32)
    return min(bits, (1 << 32) - bits) % bound


@compiled
def distinct_draws(state: Ints, bound: int, count: int, by_remainder: bool) -> Ints:
    """Different numbers below `bound`, in the order drawn. A repeat is drawn again."""
    drawn, is_taken = np.empty(min(count, bound), np.int64), np.zeros(bound, np.bool_)
    n_drawn = 0
    while n_drawn < len(drawn):
        draw = next_remainder(state, bound) if by_remainder else next_below(state, bound)
        if not is_taken[draw]:
            is_taken[draw], drawn[n_drawn] = True, draw
            n_drawn += 1
    return drawn


def distinct_by_weight(random: JavaRandom, weights: Floats, count: int) -> Ints:
    """Different rows, each drawn in proportion to its weight among those that are left."""
    n_leaves = 1 << len(weights).bit_length()
    tree = np.zeros(2 * n_leaves)
    tree[n_leaves : n_leaves + len(weights)] = weights
    return _take_leaves(tree, random.reals(count)) - n_leaves


@compiled
def _take_leaves(tree: Floats, points: Floats) -> Ints:
    """Node i holds the sum of nodes 2i and 2i + 1. Each point empties the leaf that it falls in."""
    n_leaves, taken = len(tree) // 2, np.empty(len(points), np.int64)
    for node in range(n_leaves - 1, 0, -1):
        tree[node] = tree[2 * node] + tree[2 * node + 1]
    for turn in range(len(points)):
        node, point = 1, points[turn] * tree[1]
        while node < n_leaves:
            node *= 2
            if point >= tree[node] and tree[node + 1] > 0:
                point -= tree[node]
                node += 1
        taken[turn], tree[node] = node, 0
        while node > 1:
            node //= 2
            tree[node] = tree[2 * node] + tree[2 * node + 1]
    return taken


@compiled
def draw_steps(state: Ints, n_neighbours: Ints, is_nominal: Bools) -> tuple[Ints, Floats]:
    """For each of MLSMOTE's new rows, a neighbour and how far each number moves towards it."""
    choices = np.empty(len(n_neighbours), np.int64)
    steps = np.zeros((len(choices), len(is_nominal)))
    for row in range(len(choices)):
        choices[row] = next_remainder(state, n_neighbours[row])
        for column in range(len(is_nominal)):
            if not is_nominal[column]:
                steps[row, column] = next_real(state)
    return choices, steps


@compiled
def draw_seeds_and_steps(
    state: Ints, count: int, k: int, is_nominal: Bools
) -> tuple[Floats, Ints, Floats]:
    """The same for MLSOL, after a point that picks the seed. A nominal step is 0 or 1."""
    points, choices = np.empty(count), np.empty(count, np.int64)
    steps = np.empty((count, len(is_nominal)))
    for row in range(count):
        points[row] = next_real(state)
        choices[row] = next_below(state, k)
        for column, is_either in enumerate(is_nominal):
            steps[row, column] = 1 - next_below(state, 2) if is_either else next_real(state)
    return points, choices, steps
