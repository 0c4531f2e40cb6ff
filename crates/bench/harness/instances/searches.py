"""Rules that are no flow: puzzles, three-way assignments, covers and rotas."""

import json
from collections.abc import Callable

import numpy as np
from scipy.optimize import linear_sum_assignment

from .arrays import Array, Random, ids
from .boards import GAP, OPEN
from .brought import Problem, drawn

FIXED = ord("R")
ONCE = "min = 1, max = 1"

WARD = """
goal = '''maximize sum(wish[p][d][s] * works[p, d, s] for p, d, s in works)
  - 30 * sum(max(0, need[d][s] - sum(works[:, d, s])) for d in days for s in shifts)
  - 2 * sum(abs(worked[p] - contract[p]) for p in people)'''
[variables]
works = "integer(0, free[p][d]) for p in people for d in days for s in shifts"
[let]
people = "range(len(contract))"
days = "range(len(need))"
shifts = "range(len(hours))"
on = "sum(works[p, d, :]) for p in people for d in days"
worked = "sum(hours[s] * works[p, d, s] for d in days for s in shifts) for p in people"
[rules]
once = "on[p, d] <= 1 for p in people for d in days"
hours = "contract[p] * 8 // 10 <= worked[p] <= contract[p] + 4 for p in people"
rest = '''works[p, d - 1, late] + works[p, d, early] <= 1
  for p in people for d in days if d > 0 for late in shifts for early in range(late)'''
stretch = "sum(on[p, d + k] for k in range(6)) <= 5 for p in people for d in days if d + 5 in days"
weekend = "on[p, d] == on[p, d + 1] for p in people for d in days if d % 7 == 5"
senior = "sum(works[p, d, s] for p in range(len(contract) // 3)) >= 1 for d in days for s in shifts"
[data]
"""


def lines(*families: str) -> str:
    return "lines = [" + ", ".join(f"{{ {family} }}" for family in families) + "]"


def groups(keys: Array) -> str:
    """The columns that share a key, as named groups."""
    named = (f"g{key} = {(np.flatnonzero(keys == key) + 1).tolist()}" for key in np.unique(keys))
    return f"{{ {', '.join(named)} }}"


def completion(square: Array, given: Array, box: int = 0) -> Problem:
    """Column `j * side + k` of row `i` stands for symbol `k` at `(i, j)`."""
    side = len(square)
    column, symbol = np.divmod(ids(side * side), side)
    families = [
        f'rows = "each", columns = {side}, {ONCE}',
        f'along = "column", {ONCE}',
        f'rows = "each", columns = {groups(symbol)}, {ONCE}',
    ]
    if box:
        families.append(f"rows = {box}, columns = {groups(column // box * side + symbol)}, {ONCE}")
    clues = (square[:, :, None] == ids(side)) & given[:, :, None]
    return Problem(lines(*families), np.where(clues, FIXED, OPEN).reshape(side, -1))


def latin_completion(rng: Random, side: int) -> Problem:
    """A random Latin square with 42% holes, where completing is hardest."""
    used, square = np.zeros((side, side)), []
    for _ in range(side):
        square.append(linear_sum_assignment(rng.random((side, side)) + 1000 * used)[1])
        used[ids(side), square[-1]] = 1
    return completion(np.array(square), rng.random((side, side)) > 0.42)


def sudoku(rng: Random, side: int) -> Problem:
    """45% of the cells are given."""
    box = round(side**0.5)
    side = box * box
    row, column = (
        np.concatenate([band * box + rng.permutation(box) for band in rng.permutation(box)]) for _ in range(2)
    )
    square = rng.permutation(side)[(box * (row[:, None] % box) + row[:, None] // box + column) % side]
    return completion(square, rng.random((side, side)) < 0.45, box)


def axial_3d(rng: Random, count: int) -> Problem:
    """Each person, room and slot once, at the least cost."""
    slots = groups(ids(count * count) % count)
    rules = lines(f'along = "row", {ONCE}', f"columns = {count}, {ONCE}", f"columns = {slots}, {ONCE}")
    return Problem(f'goal = "min"\n{rules}', weights=rng.integers(1, 1000, (count, count * count)))


def cover_three(rng: Random, side: int) -> Problem:
    walls = rng.random((side, side)) < 0.25
    return Problem('kind = "cover"\nlines = ["row", "column", "diagonal"]', drawn(walls))


def rota_tight(rng: Random, people: int) -> Problem:
    """56 days, at most 5 in any 7 and 4 in any 5, and a daily need of 68% of the staff."""
    need = people * 68 // 100
    rules = lines(
        'along = "row", window = 7, max = 5',
        'along = "row", window = 5, max = 4',
        'along = "row", min = 36, max = 40',
        f'along = "column", min = {need}, max = {need}',
    )
    free = rng.random((people, 56)) > 0.08
    return Problem(rules, np.where(free, OPEN, GAP), rng.integers(1, 10, free.shape))


def rota_windows(rng: Random, people: int) -> Problem:
    """28 days of 3 shifts: rest, 5 shifts in any 7 days, 16 to 18 each, exact cover, and seniors."""
    need, seniors = people * 17 // 84, list(range(1, people // 4 + 1))
    rules = lines(
        'along = "row", window = 3',
        'along = "row", window = 21, max = 5',
        'along = "row", min = 16, max = 18',
        f'along = "column", min = {need}, max = {need}',
        f'rows = {seniors}, columns = "each", min = {max(1, need // 5)}, max = "any"',
    )
    free = np.repeat(rng.random((people, 28)) > 0.15, 3, axis=1)
    return Problem(rules, np.where(free, OPEN, GAP), rng.integers(1, 10, free.shape))


def kings_weighted(rng: Random, side: int) -> Problem:
    walls = rng.random((side, side)) < 0.1
    return Problem('variant = "kings"', drawn(walls), rng.integers(1, 100, (side, side)))


def ward(rng: Random, people: int, days: int, shifts: int) -> Problem:
    """Contracts in hours, rest, five days in a row, whole weekends, soft cover, even loads and wishes."""
    hours = np.array([8, 6, 10][:shifts])
    contract = rng.choice([20, 30, 38, 38], people) * days // 7
    need = contract.sum() / (hours.sum() * days) + rng.uniform(-0.8, 1.2, (days, shifts))
    data = {
        "hours": hours,
        "contract": contract,
        "need": need.round().astype(int),
        "free": (rng.random((people, days)) > 0.1).astype(int),
        "wish": rng.integers(0, 6, (people, days, shifts)),
    }
    return Problem(WARD + "\n".join(f"{name} = {json.dumps(own.tolist())}" for name, own in data.items()))


# Each family has its full size.
FAMILIES: dict[str, tuple[Callable[[Random, int], Problem], int]] = {
    "latin-completion": (latin_completion, 30),
    "sudoku": (sudoku, 25),
    "axial-3d": (axial_3d, 26),
    "cover-three": (cover_three, 40),
    "rota-tight": (rota_tight, 30),
    "rota-windows": (rota_windows, 30),
    "kings-weighted": (kings_weighted, 60),
}
