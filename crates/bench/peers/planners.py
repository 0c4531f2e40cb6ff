"""Solves one of the planners' problems as an expert would by hand: `planners.py FAMILY PEER FOLDER`.

Each family has one peer. It prints `ready` once the arrays are in memory, and then the value and the
seconds from those arrays to it.
"""

import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import maxflow
import numpy as np
from numpy.typing import ArrayLike, NDArray
from ortools.graph.python.max_flow import SimpleMaxFlow
from ortools.graph.python.min_cost_flow import SimpleMinCostFlow

Array = NDArray[Any]
Arrays = dict[str, Array]
Columns = tuple[ArrayLike, ...]

WALL = ord("X")


def spread(columns: Columns) -> list[Array]:
    return [column.ravel().astype(np.int64) for column in np.broadcast_arrays(*columns)]


def min_cost(arcs: Sequence[Columns], supplies: Array) -> int:
    """The least cost of a greatest flow. Each entry holds tails, heads, capacities and costs."""
    solver = SimpleMinCostFlow()
    for columns in arcs:
        solver.add_arcs_with_capacity_and_unit_cost(*spread(columns))
    solver.set_nodes_supplies(np.arange(len(supplies)), supplies)
    solver.solve_max_flow_with_min_cost()
    return int(solver.optimal_cost())


def transport(heads: ArrayLike, costs: ArrayLike, supplies: Array, demands: Array) -> int:
    """Row r has an arc for one unit to each of `heads[r]`."""
    rows = len(supplies)
    arcs = (np.arange(rows)[:, None], np.add(rows, heads), 1, costs)
    return min_cost([arcs], np.r_[supplies, -demands])


def steps(free: Array, moves: Sequence[tuple[int, int]]) -> tuple[Array, Array]:
    """The tails and heads of the moves between free cells."""
    margin = 2
    ids = np.pad(np.where(free, np.arange(free.size).reshape(free.shape), -1), margin, constant_values=-1)
    heads = np.concatenate([np.roll(ids, (-down, -right), (0, 1)).ravel() for down, right in moves])
    tails = np.tile(ids.ravel(), len(moves))
    is_step = (tails >= 0) & (heads >= 0)
    return tails[is_step], heads[is_step]


def wishes(arrays: Arrays) -> int:
    picks, (courses, room) = arrays["listing"], arrays["numbers"]
    return transport(picks, 1 + np.arange(picks.shape[1]), np.ones(len(picks), int), np.full(courses, room))


def schools(arrays: Arrays) -> int:
    costs, room = arrays["weights"], arrays["numbers"][0]
    pupils, count = costs.shape
    return transport(np.arange(count), costs, np.ones(pupils, int), np.full(count, room))


def half_products(arrays: Arrays) -> int:
    side = len(arrays["weights"])
    halves = np.full(side, side // 2)
    return -transport(np.arange(side), -arrays["weights"], halves, halves)


def bottleneck(arrays: Arrays) -> int:
    """Bisection, which doubles from a lower bound so that the graphs stay small."""
    costs = arrays["weights"]
    side = len(costs)
    each, source, sink = np.arange(side), 2 * side, 2 * side + 1
    low, high = max(costs.min(0).max(), costs.min(1).max()), costs.max()
    while low < high:
        middle = min((low + high) // 2, 2 * low)
        rows, columns = np.nonzero(costs <= middle)
        solver = SimpleMaxFlow()
        arcs: list[Columns] = [(rows, side + columns, 1), (source, each, 1), (side + each, sink, 1)]
        for part in arcs:
            solver.add_arcs_with_capacity(*spread(part))
        solver.solve(source, sink)
        low, high = (low, middle) if solver.optimal_flow() == side else (middle + 1, high)
    return int(low)


def window2(arrays: Arrays) -> int:
    """The heaviest independent set of a checkerboard is what a minimum cut leaves."""
    weights = arrays["weights"]
    black = np.indices(weights.shape).sum(0) % 2 == 0
    graph = maxflow.Graph[int]()
    nodes = graph.add_grid_nodes(weights.shape)
    graph.add_grid_edges(nodes, 1000 * black, np.array([[0, 1, 0], [1, 0, 1], [0, 1, 0]]), symmetric=False)
    graph.add_grid_tedges(nodes, weights * black, weights * ~black)
    return int(weights.sum() - graph.maxflow())


def cover_weighted(arrays: Arrays) -> int:
    """Walks that pass each cell once match each cell with the next."""
    weights, free = arrays["weights"], arrays["board"] != WALL
    tails, heads = steps(free, [(0, 1), (1, 0)])
    ones = free.ravel().astype(int)
    return min_cost([(tails, weights.size + heads, 1, weights.flat[heads])], np.r_[ones, -ones])


def pairs_knight(arrays: Arrays) -> int:
    weights, free = arrays["weights"], arrays["board"] != WALL
    black = (np.indices(free.shape).sum(0) % 2 == 0).ravel()
    tails, heads = steps(free, [(a, b) for a in (-2, -1, 1, 2) for b in (-2, -1, 1, 2) if abs(a) != abs(b)])
    tails, heads = tails[black[tails]], heads[black[tails]]
    source, sink = weights.size, weights.size + 1
    arcs: list[Columns] = [
        (tails, heads, 1, -weights.flat[tails] - weights.flat[heads]),
        (source, np.flatnonzero(black), 1, 0),
        (np.flatnonzero(~black), sink, 1, 0),
        (source, sink, weights.size, 0),
    ]
    return -min_cost(arcs, np.r_[np.zeros(weights.size, int), weights.size, -weights.size])


def seam_heaviest(arrays: Arrays) -> int:
    weights, nowhere = arrays["weights"], -(10**12)
    best = np.where(np.arange(len(weights)) == len(weights) // 2, 0, nowhere)
    for column in weights.T[1:]:
        padded = np.pad(best, 1, constant_values=nowhere)
        best = np.maximum.reduce([padded[:-2], padded[1:-1], padded[2:]]) + column
    return int(best.max())


FAMILIES: dict[str, Callable[[Arrays], int]] = {
    "long-list": wishes,
    "choices": wishes,
    "bottleneck": bottleneck,
    "window2": window2,
    "schools": schools,
    "schools-even": schools,
    "half-products": half_products,
    "cover-weighted": cover_weighted,
    "pairs-knight": pairs_knight,
    "seam-heaviest": seam_heaviest,
}


def main(family: str, folder: Path) -> None:
    arrays = {file.stem: np.load(file) for file in (folder / "arrays").iterdir()}
    print("ready", flush=True)
    start = time.perf_counter()
    value = FAMILIES[family](arrays)
    print(value, time.perf_counter() - start, flush=True)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[3]))
