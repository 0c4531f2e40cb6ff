"""Runs one specialist on a problem's arrays: `specialists.py PEER FOLDER`.

It prints `ready` once the arrays are in memory, and then the value and the seconds from those arrays to it.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Arrays = dict[str, Array]
Solve = Callable[[], float]

OPEN, WALL, SOURCE, SINK = b".XST"


def real_costs(arrays: Arrays) -> Array:
    """A forbidden pair costs more than any whole assignment."""
    costs = arrays["weights"].astype(float)
    if "board" in arrays:
        costs[arrays["board"] != OPEN] = costs.max() * len(costs) + 1
    return costs


def scipy_assignment(arrays: Arrays, _: Path) -> Solve:
    from scipy.optimize import linear_sum_assignment

    costs = real_costs(arrays)
    return lambda: costs[linear_sum_assignment(costs)].sum()


def numpy_and_scipy(_: Arrays, folder: Path) -> Solve:
    from scipy.optimize import linear_sum_assignment

    def solve() -> float:
        costs = np.loadtxt(folder / "weights.csv", delimiter=",")
        return float(costs[linear_sum_assignment(costs)].sum())

    return solve


def lap_assignment(arrays: Arrays, _: Path) -> Solve:
    import lap

    costs = real_costs(arrays)
    is_square = costs.shape[0] == costs.shape[1]
    return lambda: lap.lapjv(costs, extend_cost=not is_square)[0]


def lapjv_assignment(arrays: Arrays, _: Path) -> Solve:
    import lapjv

    costs = real_costs(arrays)
    return lambda: costs[np.arange(len(costs)), lapjv.lapjv(costs, force_doubles=True)[0]].sum()


def pot_assignment(arrays: Arrays, _: Path) -> Solve:
    import ot

    costs = real_costs(arrays)
    return lambda: ot.emd2(np.ones(len(costs)), np.ones(len(costs)), costs, numItermax=10**9)


def ortools_assignment(arrays: Arrays, _: Path) -> Solve:
    from ortools.graph.python.linear_sum_assignment import SimpleLinearSumAssignment

    costs = arrays["weights"]
    allowed = arrays["board"] == OPEN if "board" in arrays else np.ones(costs.shape, bool)

    def solve() -> float:
        solver = SimpleLinearSumAssignment()
        solver.add_arcs_with_cost(*np.nonzero(allowed), costs[allowed])
        solver.solve()
        return float(solver.optimal_cost())

    return solve


def pymaxflow_segmentation(arrays: Arrays, _: Path) -> Solve:
    import maxflow

    weights, boundary = arrays["weights"], int(arrays["numbers"][0])

    def solve() -> float:
        graph = maxflow.Graph[int](weights.size, 2 * weights.size)
        nodes = graph.add_grid_nodes(weights.shape)
        graph.add_grid_edges(nodes, boundary, np.array([[0, 0, 0], [0, 0, 1], [0, 1, 0]]), symmetric=True)
        graph.add_grid_tedges(nodes, weights.clip(0), (-weights).clip(0))
        return float(weights.clip(0).sum() - graph.maxflow())

    return solve


def scipy_route(arrays: Arrays, _: Path) -> Solve:
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    board = arrays["board"]
    free = board != WALL
    start, end = (int(np.flatnonzero(board == symbol)[0]) for symbol in (SOURCE, SINK))

    def solve() -> float:
        ids = np.arange(board.size, dtype=np.int32).reshape(board.shape)
        across, down = free[:, :-1] & free[:, 1:], free[:-1] & free[1:]
        tails = np.r_[ids[:, :-1][across], ids[:-1][down]]
        heads = np.r_[ids[:, 1:][across], ids[1:][down]]
        graph = csr_array((np.ones(len(tails)), (tails, heads)), shape=(board.size,) * 2)
        return float(dijkstra(graph, directed=False, indices=start)[end])

    return solve


def ortools_reviewers(arrays: Arrays, _: Path) -> Solve:
    from ortools.graph.python.min_cost_flow import SimpleMinCostFlow

    bids, allowed = arrays["weights"], arrays["board"] == OPEN
    reviews, most, team, cap = map(int, arrays["numbers"])
    people, papers = bids.shape

    def solve() -> float:
        solver = SimpleMinCostFlow()
        rows, columns = np.nonzero(allowed)
        source, group, each = people + papers, people + papers + 1, np.arange(people)
        add = solver.add_arcs_with_capacity_and_unit_cost
        add(rows, people + columns, np.ones(len(rows), int), -bids[rows, columns])
        add(np.where(each < team, group, source), each, np.full(people, most), np.zeros(people, int))
        solver.add_arc_with_capacity_and_unit_cost(source, group, cap, 0)
        supplies = np.r_[np.full(papers, -reviews), reviews * papers]
        solver.set_nodes_supplies(people + np.arange(papers + 1), supplies)
        solver.solve()
        return -float(solver.optimal_cost())

    return solve


PEERS: dict[str, Callable[[Arrays, Path], Solve]] = {
    "scipy": scipy_assignment,
    "loadtxt+scipy": numpy_and_scipy,
    "lap": lap_assignment,
    "lapjv": lapjv_assignment,
    "pot": pot_assignment,
    "ortools-assignment": ortools_assignment,
    "pymaxflow": pymaxflow_segmentation,
    "scipy-dijkstra": scipy_route,
    "ortools-mcf": ortools_reviewers,
}


def main(peer: str, folder: Path) -> None:
    solve = PEERS[peer]({file.stem: np.load(file) for file in (folder / "arrays").iterdir()}, folder)
    print("ready", flush=True)
    start = time.perf_counter()
    value = round(solve())
    print(value, time.perf_counter() - start, flush=True)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
