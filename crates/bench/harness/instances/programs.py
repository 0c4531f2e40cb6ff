"""Linear programs that are flows, as LP files: two in disguise, and four as people write them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .arrays import Array, Random, ids, table

AT_MOST, AT_LEAST, EQUAL = range(3)
COMPARISONS = ("<=", ">=", "=")
TERMS_A_LINE = 12


def terms(variables: Array, coefficients: Array) -> str:
    words = [f" {k:+} x{j}" for j, k in zip(variables.tolist(), coefficients.tolist(), strict=True)]
    return "\n".join("".join(words[at : at + TERMS_A_LINE]) for at in range(0, len(words), TERMS_A_LINE))


@dataclass(frozen=True)
class Program:
    """`entries` has a row, a variable and a coefficient in each line. Bounds and limits broadcast."""

    sense: str
    costs: Array
    entries: Array
    comparisons: Array | int
    sides: Array
    lower: Array | int
    upper: Array | int
    is_integer: bool

    def lines(self) -> Iterator[str]:
        variables = ids(len(self.costs))
        yield f"{self.sense}\n goal:{terms(variables, self.costs)}\nSubject To"
        entries = self.entries[np.argsort(self.entries[:, 0], kind="stable")]
        comparisons = np.broadcast_to(self.comparisons, self.sides.shape)
        for part in np.split(entries, np.flatnonzero(np.diff(entries[:, 0])) + 1):
            row = part[0, 0]
            yield f" r{row}:{terms(part[:, 1], part[:, 2])} {COMPARISONS[comparisons[row]]} {self.sides[row]}"
        yield "Bounds"
        for lower, variable, upper in table((self.lower, variables, self.upper)).tolist():
            yield f" {lower} <= x{variable} <= {upper}"
        if self.is_integer:
            yield "Generals"
            yield from (f" x{variable}" for variable in variables.tolist())
        yield "End\n"

    def write(self, folder: Path) -> None:
        (folder / "program.lp").write_text("\n".join(self.lines()))


def tree_paths(rng: Random, arcs: int, count: int) -> Array:
    """The arc, the path and the direction of every step of random paths in a random tree."""
    later = ids(arcs)
    parent = np.r_[0, rng.integers(later // 2, later + 1)]
    start = rng.integers(0, arcs + 1, count)
    end = (start + rng.integers(1, arcs + 1, count)) % (arcs + 1)
    path, steps = ids(count), []
    while len(path):
        # Parents come before their children, so the later end is below the common ancestor.
        climbs = start > end
        steps.append((np.maximum(start, end) - 1, path, np.where(climbs, 1, -1)))
        start, end = np.where(climbs, parent[start], start), np.where(climbs, end, parent[end])
        path, start, end = (column[start != end] for column in (path, start, end))
    return table(*steps)


def disguised(rng: Random, entries: Array) -> Program:
    """Shuffles the rows and columns and flips their signs. The limits leave a random point legal."""
    for axis in (0, 1):
        count = entries[:, axis].max() + 1
        entries[:, 2] *= rng.choice((-1, 1), count)[entries[:, axis]]
        entries[:, axis] = rng.permutation(count)[entries[:, axis]]
    height, width = entries[:, :2].max(axis=0) + 1
    lower = rng.integers(-3, 2, width)
    upper = lower + rng.integers(1, 7, width)
    point = rng.integers(lower, upper + 1)
    loads = np.bincount(entries[:, 0], entries[:, 2] * point[entries[:, 1]], height).astype(int)
    comparisons = rng.choice((AT_MOST, AT_LEAST, EQUAL), height, p=(4 / 9, 4 / 9, 1 / 9))
    sides = loads + np.array([1, -1, 0])[comparisons] * rng.integers(0, 3, height)
    return Program("Minimize", rng.integers(-20, 21, width), entries, comparisons, sides, lower, upper, False)


def network(rng: Random, n: int) -> Program:
    """A row for each of n arcs of a tree, and a variable for each of 3n paths."""
    return disguised(rng, tree_paths(rng, n, 3 * n))


def tension(rng: Random, n: int) -> Program:
    """The transpose of `network`."""
    return disguised(rng, tree_paths(rng, n, 3 * n)[:, [1, 0, 2]])


def transport(rng: Random, n: int) -> Program:
    """From n plants to n shops in the plane."""
    plants, shops = rng.integers(0, 1000, (2, n, 2))
    costs = np.abs(plants[:, None] - shops).sum(axis=2).ravel()
    entries = table((ids(n, 1), ids(n, n), 1), (n + ids(n), ids(n, n), 1))
    sides = np.r_[rng.integers(55, 156, n), rng.integers(50, 141, n)]
    return Program("Minimize", costs, entries, np.repeat((AT_MOST, AT_LEAST), n), sides, 0, 200, False)


def pit(rng: Random, n: int) -> Program:
    """An open pit of n x n blocks, each of which needs the three above it."""
    block = ids(n, n)
    needs = table((block[1:], block[:-1]), (block[1:, 1:], block[:-1, :-1]), (block[1:, :-1], block[:-1, 1:]))
    needs = needs[np.lexsort(needs.T[::-1])]
    values = np.where(rng.random(n * n) < 0.06, rng.integers(20, 201, n * n), -rng.integers(1, 13, n * n))
    entries = table((ids(len(needs), 1), needs, np.array([1, -1])))
    return Program("Maximize", values, entries, AT_MOST, np.zeros(len(needs), int), 0, 1, True)


def rooks(rng: Random, n: int) -> Program:
    """The heaviest rooks on n x n cells, a tenth of them walls."""
    is_open = rng.random((n, n)) > 0.1
    variable = np.cumsum(is_open).reshape(n, n) - 1
    groups, height = [], 0
    for free, own in ((is_open, variable), (is_open.T, variable.T)):
        starts = free & ~np.pad(free, ((0, 0), (1, 0)))[:, :-1]
        groups.append((height + np.cumsum(starts[free]) - 1, own[free], 1))
        height += int(starts.sum())
    weights = rng.integers(1, 101, int(is_open.sum()))
    return Program("Maximize", weights, table(*groups), AT_MOST, np.ones(height, int), 0, 1, True)


def shifts(rng: Random, n: int) -> Program:
    """Six terms of hire, up to twelve periods long, start in each of n periods. The rows are shuffled."""
    start = np.repeat(ids(n), 6)
    length = np.minimum(rng.integers(1, 13, len(start)), n - start)
    term, offset = np.nonzero(ids(12) < length[:, None])
    entries = table((rng.permutation(n)[start[term] + offset], term, 1))
    costs = 20 + length * rng.integers(8, 13, len(start))
    return Program("Minimize", costs, entries, AT_LEAST, rng.integers(5, 51, n), 0, 50, True)


# Each with its size at scale 1, and the power of the scale by which that grows.
PROGRAMS: dict[str, tuple[Callable[[Random, int], Program], int, float]] = {
    "network": (network, 10_000, 1),
    "tension": (tension, 5000, 1),
    "transport": (transport, 700, 1 / 2),
    "pit": (pit, 300, 1 / 2),
    "rooks": (rooks, 400, 1 / 2),
    "shifts": (shifts, 30_000, 1),
}
