"""Python peers: runner.py PEER PACKED. harness/race.py gives the protocol.

Each peer builds its graph and returns the function that solves it. A peer imports its library itself,
so that no run waits for the others' imports.
"""

import sys
import time
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Solve = Callable[[], int]


class Problem:
    """An instance as harness/instances/formats.py packs it."""

    def __init__(self, path: str) -> None:
        words = np.fromfile(path, np.int64)
        self.n, m, self.s, self.t, self.rows, self.cols = (int(word) for word in words[:6])
        tail, head, self.cap, self.cost, self.supply = np.split(words[6:], [m, 2 * m, 3 * m, 4 * m])
        self.tail, self.head = tail.astype(np.int32), head.astype(np.int32)
        self.edges = slice(self.rows, m - self.cols)


def scipy_hk(p: Problem) -> Solve:
    from scipy.sparse import csgraph, csr_array

    rows, cols = p.tail[p.edges], p.head[p.edges] - p.rows
    graph = csr_array((np.ones(len(rows), np.int8), (rows, cols)), shape=(p.rows, p.cols))
    return lambda: int((csgraph.maximum_bipartite_matching(graph, perm_type="column") >= 0).sum())


def scipy_dinic(p: Problem) -> Solve:
    from scipy.sparse import csgraph, csr_array

    graph = csr_array((p.cap, (p.tail, p.head)), shape=(p.n, p.n))
    if graph.max() >= 2**31:
        sys.exit("scipy takes 32-bit capacities only")
    graph = graph.astype(np.int32)
    return lambda: int(csgraph.maximum_flow(graph, p.s, p.t, method="dinic").flow_value)


def igraph_matching(p: Problem) -> Solve:
    import igraph

    graph = igraph.Graph(p.rows + p.cols, np.stack([p.tail[p.edges], p.head[p.edges]], 1))
    types = [False] * p.rows + [True] * p.cols
    # The C call under Graph.maximum_bipartite_matching, without the Python Matching wrapper.
    return lambda: (len(types) - int(graph._maximum_bipartite_matching(types).count(-1))) // 2


def igraph_flow(p: Problem) -> Solve:
    import igraph

    graph = igraph.Graph(p.n, np.stack([p.tail, p.head], 1), directed=True)
    capacity = p.cap.tolist()
    return lambda: int(igraph.GraphBase.maxflow(graph, p.s, p.t, capacity)[0])


def ortools_flow(p: Problem) -> Solve:
    from ortools.graph.python import max_flow

    graph = max_flow.SimpleMaxFlow()
    graph.add_arcs_with_capacity(p.tail, p.head, p.cap)

    def solve() -> int:
        if graph.solve(p.s, p.t) != graph.OPTIMAL:
            sys.exit("no optimum")
        return int(graph.optimal_flow())

    return solve


def ortools_mcf(p: Problem) -> Solve:
    from ortools.graph.python import min_cost_flow

    graph = min_cost_flow.SimpleMinCostFlow()
    graph.add_arcs_with_capacity_and_unit_cost(p.tail, p.head, p.cap, p.cost)
    graph.set_nodes_supplies(np.arange(p.n, dtype=np.int32), p.supply)

    def solve() -> int:
        if graph.solve() != graph.OPTIMAL:
            sys.exit("no optimum")
        return int(graph.optimal_cost())

    return solve


def pymaxflow(p: Problem) -> Solve:
    """Terminal arcs become tedges, and two opposite arcs share one edge."""
    import maxflow

    n, s, t, tail, head = p.n, p.s, p.t, p.tail, p.head

    def total(at: NDArray[np.integer], keep: NDArray[np.bool_], size: int) -> NDArray[np.int64]:
        return np.bincount(at[keep], p.cap[keep], size).astype(np.int64)

    inner = (tail != s) & (tail != t) & (head != s) & (head != t) & (tail != head)
    key = np.minimum(tail, head).astype(np.int64) * n + np.maximum(tail, head)
    pair, key[inner] = np.unique(key[inner], return_inverse=True)
    forward, backward = (total(key, inner & side, len(pair)) for side in (tail < head, tail > head))
    graph = maxflow.Graph[int](n, len(pair))
    nodes = graph.add_nodes(n)
    graph.add_edges(pair // n, pair % n, forward, backward)
    supply, demand = total(head, (tail == s) & (head != t), n), total(tail, (head == t) & (tail != s), n)
    graph.add_grid_tedges(nodes, supply, demand)
    direct = int(p.cap[(tail == s) & (head == t)].sum())
    return lambda: int(graph.maxflow()) + direct


PEERS = {
    "scipy-hk": scipy_hk,
    "scipy-dinic": scipy_dinic,
    "igraph-matching": igraph_matching,
    "igraph-flow": igraph_flow,
    "ortools-flow": ortools_flow,
    "ortools-mcf": ortools_mcf,
    "pymaxflow": pymaxflow,
}


def main() -> None:
    solve = PEERS[sys.argv[1]](Problem(sys.argv[2]))
    print("ready", flush=True)
    start = time.perf_counter()
    value = solve()
    print(value, time.perf_counter() - start, flush=True)


if __name__ == "__main__":
    main()
