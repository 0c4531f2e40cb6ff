"""What planners bring: lists, quotas, fair shares, bottlenecks and weighted tilings."""

from collections.abc import Callable

import numpy as np

from .arrays import Array, Random
from .boards import GAP, OPEN, SOURCE
from .brought import SINK, Problem, drawn, field, scatter

SCHOOLS = 50
WISHES = 5
EVEN = 'max = "any", even = true'


def terrain(rng: Random, side: int) -> Array:
    return np.asarray(100 + 30 * field(rng, side, side / 30)).clip(1)


def distances(rng: Random, rows: int, columns: int) -> Array:
    a, b = rng.random((rows, 2)), rng.random((columns, 2))
    return np.asarray(1e4 * np.hypot(a[:, None, 0] - b[:, 0], a[:, None, 1] - b[:, 1]) + 1)


def wishes(rng: Random, students: int, courses: int, layout: str) -> Problem:
    """Each student ranks five courses, of which some are liked more. A tenth of the seats are spare."""
    liking = 1 / np.arange(1, courses + 1) ** 0.5
    drawings = rng.choice(courses, (students, 4 * WISHES), p=liking / liking.sum())
    picks = [list(dict.fromkeys(row))[:WISHES] for row in drawings.tolist()]
    if layout == "choices":
        lines = ["Student,1st,2nd,3rd,4th,5th"]
        lines += [f"s{student}," + ",".join(f"c{c}" for c in own) for student, own in enumerate(picks)]
    else:
        lines = ["Student,Course,Rank"]
        lines += [f"s{s},c{c},{rank}" for s, own in enumerate(picks) for rank, c in enumerate(own, 1)]
    room = -(-students * 11 // (10 * courses))
    rules = (
        f'read = {{ layout = "{layout}" }}\ngoal = ["most", "lightest"]\n'
        f'lines = [{{ along = "row" }}, {{ along = "column", max = {room} }}]'
    )
    return Problem(rules, numbers=(courses, room), listing=("\n".join(lines) + "\n", np.array(picks)))


def schools(rng: Random, pupils: int) -> Problem:
    """By distance, with 2% spare seats."""
    room = -(-pupils // (SCHOOLS - 1))
    rules = f'goal = "fill"\nlines = [{{ along = "row" }}, {{ along = "column", max = {room} }}]'
    return Problem(rules, weights=distances(rng, pupils, SCHOOLS), numbers=(room,))


def schools_even(rng: Random, pupils: int) -> Problem:
    """Evenly, and then by distance. The peer is told the loads."""
    room = -(-pupils // SCHOOLS)
    rules = (
        f'goal = ["most", "even", "lightest"]\nlines = [{{ along = "row" }}, {{ along = "column", {EVEN} }}]'
    )
    return Problem(rules, weights=distances(rng, room * SCHOOLS, SCHOOLS), numbers=(room,))


def half_products(rng: Random, side: int) -> Problem:
    """Half of the cells of each row and column."""
    half = f"min = {side // 2}, max = {side // 2}"
    rules = f'lines = [{{ along = "row", {half} }}, {{ along = "column", {half} }}]'
    return Problem(rules, weights=np.outer(*rng.integers(1, 100, (2, side))))


def even_both(rng: Random, side: int) -> Problem:
    free = rng.random((side, side)) < np.outer(*rng.random((2, side)))
    total = f'{{ rows = "all", max = {side**2 // 8} }}'
    lines = f'{{ along = "row", {EVEN} }}, {{ along = "column", {EVEN} }}, {total}'
    return Problem(f'goal = ["most", "even"]\nlines = [{lines}]', np.where(free, OPEN, GAP))


def even_amounts(rng: Random, side: int) -> Problem:
    lines = (
        f'{{ along = "row", {EVEN} }}, {{ along = "column", max = {rng.integers(1, 10**5, side).tolist()} }}'
    )
    rules = f'goal = ["most", "even", "lightest"]\ncapacity = "any"\nlines = [{lines}]'
    return Problem(rules, np.where(distances(rng, side, side) < 1500, OPEN, GAP), small(rng, side))


def seam_heaviest(rng: Random, side: int) -> Problem:
    board = np.full((side, side), OPEN)
    board[side // 2, 0], board[:, -1] = SOURCE, SINK
    return Problem(
        'kind = "paths"\ngoal = "heaviest"\nmoves = [[-1, 1], [0, 1], [1, 1]]', board, terrain(rng, side)
    )


def walks_wide(rng: Random, side: int) -> Problem:
    """Five walks from each cell of one edge, to half as many cells of the other."""
    board = np.full((side, side), OPEN)
    board[:, 0], board[::2, -1] = SOURCE, SINK
    tiles = 'S = { role = "source", walks = 5 }, T = { role = "sink", walks = 5 }'
    return Problem(
        f'kind = "paths"\ngoal = "fill"\ncapacity = 5\ntiles = {{ {tiles} }}', board, terrain(rng, side)
    )


def small(rng: Random, side: int) -> Array:
    return rng.integers(1, 100, (side, side))


FAMILIES: dict[str, Callable[[Random, int], Problem]] = {
    "long-list": lambda rng, n: wishes(rng, n, n, "long"),
    "choices": lambda rng, n: wishes(rng, n, max(n // 20, 30), "choices"),
    "bottleneck": lambda rng, n: Problem('goal = ["most", "min-max"]', weights=distances(rng, n, n)),
    "window2": lambda rng, n: Problem(
        'lines = [{ along = "row", window = 2 }, { along = "column", window = 2 }]', weights=small(rng, n)
    ),
    "schools": schools,
    "schools-even": schools_even,
    "half-products": half_products,
    "cover-weighted": lambda rng, n: Problem(
        'variant = "path-cover"\ngoal = ["fewest", "lightest"]', drawn(scatter(rng, n, 0.1)), small(rng, n)
    ),
    "pairs-knight": lambda rng, n: Problem(
        'kind = "pairs"\nmoves = "knight"\ngoal = "heaviest"', drawn(scatter(rng, n, 0.05)), terrain(rng, n)
    ),
    "seam-heaviest": seam_heaviest,
    "even-both": even_both,
    "even-amounts": even_amounts,
    "rooks-max-min": lambda rng, n: Problem(
        'goal = ["most", "max-min", "heaviest"]', drawn(scatter(rng, n, 0.1)), rng.integers(1, 10**6, (n, n))
    ),
    "pairs-walls": lambda rng, n: Problem(
        'variant = "dominoes"\ngoal = ["most", "lightest"]', drawn(scatter(rng, n, 0.02)), small(rng, n)
    ),
    "pairs-twice": lambda rng, n: Problem(
        'variant = "dominoes"\ngoal = "heaviest"\ncapacity = 2', weights=small(rng, n)
    ),
    "walks-wide": walks_wide,
}
