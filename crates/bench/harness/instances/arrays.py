"""Array helpers that the generators share."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Random = np.random.Generator


def sized(base: int, scale: float, power: float = 1 / 2, least: int = 2) -> int:
    """One dimension of an instance whose size is in proportion to `scale`."""
    return max(least, round(base * math.pow(scale, power)))


def ids(*shape: int) -> Array:
    return np.arange(math.prod(shape)).reshape(shape)


def table(*groups: tuple[ArrayLike, ...]) -> Array:
    """Stack groups of columns, given as broadcastable arrays, into one table."""
    return np.concatenate([np.stack(np.broadcast_arrays(*g), -1).reshape(-1, len(g)) for g in groups])


def adjacent(cell: Array) -> Array:
    """The 4-neighbour pairs over the last two axes, in both directions."""
    left, right, up, down = cell[..., :-1], cell[..., 1:], cell[..., :-1, :], cell[..., 1:, :]
    return table((left, right), (right, left), (up, down), (down, up)).T
