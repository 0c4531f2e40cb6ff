"""Bipartite graphs."""

import numpy as np

from .arrays import Array, Random, ids, sized, table
from .boards import OPEN, WALL, scattered
from .formats import Board, Matching


def segments(grid: Array) -> tuple[int, Array]:
    """Number the wall-free row runs that hold an open cell; label the open cells."""
    run = np.cumsum(grid == WALL).reshape(grid.shape) + ids(len(grid), 1)
    is_open = grid == OPEN
    first = np.diff(run[is_open], prepend=-1) != 0
    run[is_open] = np.cumsum(first) - 1
    return int(first.sum()), run


def segment_graph(board: Board) -> Matching:
    """Row segments x column segments, one edge per open cell."""
    grid = board.cells
    (rows, u), (cols, v) = segments(grid), segments(grid.T)
    return Matching(rows, cols, u[grid == OPEN], v.T[grid == OPEN])


def rooks(rng: Random, scale: float, walls: float, gaps: float = 0.0, side: int = 2000) -> Matching:
    """The graph of the board that `scattered` makes from the same arguments."""
    return segment_graph(scattered(rng, scale, walls, gaps, side))


def leaper(rng: Random, scale: float, side: int, holes: float, leap: list[int]) -> Matching:
    """Black x white open cells, joined when they are one leap apart."""
    is_open = scattered(rng, scale, holes, side=side).cells == OPEN
    n = len(is_open)
    black = is_open & ((ids(n, 1) + ids(n)) % 2 == 0)
    white = is_open & ~black
    label = np.pad(np.where(white, np.cumsum(white).reshape(n, n) - 1, -1), 2, constant_values=-1)
    y, x = np.nonzero(black)
    moves = [(a, b) for a in range(-2, 3) for b in range(-2, 3) if sorted((abs(a), abs(b))) == leap]
    edges = table(*((ids(len(y)), label[y + 2 + a, x + 2 + b]) for a, b in moves))
    return Matching(len(y), int(white.sum()), *edges[edges[:, 1] >= 0].T)


def uniform(rng: Random, scale: float) -> Matching:
    """1M + 1M vertices, 3M uniform edges."""
    n = sized(1_000_000, scale, 1)
    return Matching(n, n, rng.integers(0, n, 3 * n), rng.integers(0, n, 3 * n))


def skewed(rng: Random, scale: float) -> Matching:
    """R-MAT (0.57, 0.19, 0.19, 0.05), 2^19 + 2^19 vertices, 4M edges, shuffled ids."""
    m = sized(1 << 22, scale, 1, least=16)
    bits = round(np.log2(m / 8))
    u, v = np.zeros((2, m), np.int32)
    for _ in range(bits):
        draw = rng.integers(0, 100, m, np.uint8)
        u = 2 * u + (draw >= 76)
        v = 2 * v + ((draw >= 57) & (draw < 76) | (draw >= 95))
    n = 1 << bits
    return Matching(n, n, rng.permutation(n)[u], rng.permutation(n)[v])


def chains(rng: Random, scale: float) -> Matching:
    """One chain of each length from 4 to 1000, shuffled ids; the matching is perfect.

    Augmenting paths come in many lengths, and each length costs Hopcroft-Karp a
    phase. Both ends of a chain are 4-cycles, so no vertex has degree one.
    """
    length = np.arange(4, sized(1000, scale, least=4) + 1)
    last = np.cumsum(length) - 1
    first = last - length + 1
    n = int(last[-1]) + 1
    inner = np.delete(ids(n), last)
    u, v = table((ids(n), ids(n)), (inner, inner + 1), (first + 1, first), (last, last - 1)).T
    return Matching(n, n, rng.permutation(n)[u], rng.permutation(n)[v])
