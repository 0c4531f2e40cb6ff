"""Boards."""

from pathlib import Path

import numpy as np

from .arrays import Array, Random, ids, sized
from .formats import Board

OPEN, WALL, GAP, SOURCE = b".X~S"


def scattered(rng: Random, scale: float, walls: float, gaps: float = 0.0, side: int = 2000) -> Board:
    """Independent random walls and gaps."""
    n = sized(side, scale)
    draw = rng.random((n, n))
    grid = np.full((n, n), OPEN, np.uint8)
    grid[draw < walls + gaps] = GAP
    grid[draw < walls] = WALL
    return Board(grid)


def rooms(rng: Random, scale: float) -> Board:
    """Rooms 4 to 40 cells a side, and corridors 1 or 2 wide that cross the map.

    Each wall of a room has one door; one wall in ten is left out.
    """
    n = sized(2000, scale)

    def wall_lines() -> Array:
        step = np.where(rng.random(n) < 0.15, rng.integers(2, 4, n), rng.integers(5, 42, n))
        at: Array = np.cumsum(step) - step
        return at[at < n]

    grid = np.full((n, n), OPEN, np.uint8)
    ys, xs = wall_lines(), wall_lines()
    for view, lines, across in ((grid, ys, xs), (grid.T, xs, ys)):
        width = np.diff(across, append=n) - 1
        room = np.repeat(ids(len(across)), width + 1)
        shape = (len(lines), len(across))
        door = across + 1 + rng.integers(0, np.maximum(width, 1), shape)
        solid = (rng.random(shape) >= 0.1) & (width > 2)
        view[lines] = np.where(solid[:, room] & (door[:, room] != ids(n)), WALL, OPEN)
    grid[np.ix_(ys, xs)] = WALL
    return Board(grid)


def read_map(path: Path) -> Board:
    """A Moving AI map: a header, the word `map`, and then the rows."""
    words = path.read_bytes().split()
    cells = np.array([np.frombuffer(row, np.uint8) for row in words[words.index(b"map") + 1 :]])
    return Board(np.where(np.isin(cells, list(b".GS")), OPEN, WALL).astype(np.uint8))
