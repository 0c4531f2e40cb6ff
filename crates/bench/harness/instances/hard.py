"""Families aimed at the weak spots of our own engines, and disguises for any graph."""

import numpy as np

from .arrays import Random, adjacent, ids, sized, table
from .formats import Graph, Matching, MaxFlow, MinCost


def swapped(graph: Graph) -> Graph:
    """The same problem from the other side: rows for columns, or every arc turned round."""
    if isinstance(graph, Matching):
        return Matching(graph.columns, graph.rows, graph.v, graph.u)
    if isinstance(graph, MaxFlow):
        return MaxFlow(graph.nodes, graph.sink, graph.source, graph.arcs[:, [1, 0, 2]])
    return MinCost(graph.nodes, graph.supplies * np.array([1, -1]), graph.arcs[:, [1, 0, 2, 3]])


def shuffled(rng: Random, graph: Graph) -> Graph:
    """The same problem with its nodes and arcs in random order, which leaves no locality."""
    if isinstance(graph, Matching):
        rows, columns = rng.permutation(graph.rows), rng.permutation(graph.columns)
        return Matching(graph.rows, graph.columns, rows[graph.u], columns[graph.v])
    name, arcs = rng.permutation(graph.nodes), rng.permutation(graph.arcs)
    arcs[:, :2] = name[arcs[:, :2]]
    if isinstance(graph, MaxFlow):
        return MaxFlow(graph.nodes, int(name[graph.source]), int(name[graph.sink]), arcs)
    return MinCost(graph.nodes, table((name[graph.supplies[:, 0]], graph.supplies[:, 1])), arcs)


def strip(rng: Random, scale: float) -> Matching:
    """Dominoes on 8 x 250,000 cells with 0.2% holes: few augmenting paths, all long and thin."""
    length = sized(250_000, scale, 1)
    is_open = (rng.random((length, 8)) >= 0.002).ravel()
    black = ((ids(length, 1) + ids(8)) % 2 == 0).ravel()
    u, v = adjacent(ids(length, 8))
    keep = black[u] & is_open[u] & is_open[v]
    return Matching(4 * length, 4 * length, u[keep] // 2, v[keep] // 2)


def decoys(rng: Random, scale: float) -> Matching:
    """A trap for greedy starts: 400 layers of 1000 rows and 1000 columns, with a perfect matching.

    A row has three edges within its layer and three decoys into the next. No perfect matching uses a decoy,
    and undoing one may take a path through every layer.
    """
    layers, width = sized(400, scale), sized(1000, scale)
    node = ids(layers, width)
    own = [(node, rng.permuted(node, axis=1)) for _ in range(3)]
    onward = [(node[:-1], rng.permuted(node[1:], axis=1)) for _ in range(3)]
    return Matching(node.size, node.size, *table(*own, *onward).T)


def crowded(rng: Random, scale: float) -> Matching:
    """1.02M rows compete for 1M columns along a band: push-relabel must prove the losers stuck."""
    columns = sized(1_000_000, scale, 1)
    rows = columns + columns // 50
    near = ids(rows, 1) * columns // rows + rng.integers(-50, 51, (rows, 4))
    return Matching(rows, columns, *table((ids(rows, 1), near % columns)).T)


def ak(rng: Random, scale: float) -> MaxFlow:
    """After Cherkassky and Goldberg's AK networks, on which push-relabel and Dinic take quadratic time.

    In one half, a path sheds one unit at each node into the start of a second path. In the other, unit
    shortcuts join the nodes of a path to their mirror images, so that every route has its own length.
    """
    k = sized(16_000, scale)
    upper, lower, nested = ids(k + 1), k + 1 + ids(k + 1), 2 * k + 2 + ids(2 * k + 2)
    s, t = 4 * k + 4, 4 * k + 5
    arcs = table(
        (s, [upper[0], nested[0]], 4 * k),
        (upper[:-1], upper[1:], k + 1 - ids(k)),
        (upper, lower[0], 1),
        (upper[-1], lower[-1], 1),
        (lower[:-1], lower[1:], k + 1),
        (nested[:-1], nested[1:], k),
        (nested[:k], nested[::-1][:k], 1),
        ([lower[-1], nested[-1]], t, 4 * k),
    )
    return MaxFlow(t + 1, s, t, arcs)


def ladder(rng: Random, scale: float) -> MaxFlow:
    """A 4 x 200,000 grid from end to end: search trees grow deep, and most excess must go back."""
    node = ids(sized(200_000, scale, 1), 4)
    s, t = node.size, node.size + 1
    u, v = adjacent(node)
    rungs = (u, v, rng.integers(1, 10_001, len(u)))
    return MaxFlow(t + 1, s, t, table((s, node[0], 40_000), rungs, (node[-1], t, 40_000)))


def far_terminals(rng: Random, scale: float) -> MaxFlow:
    """A 600 x 600 grid whose left half feeds its right half through wide arcs.

    Every node touches a terminal, as in an image, but the paths are long, which is bad for search trees.
    """
    n = sized(600, scale)
    node, s, t = ids(n, n), n * n, n * n + 1
    left, right = node[:, : n // 2], node[:, n // 2 :]
    u, v = adjacent(node)
    feed = (s, left, rng.integers(1, 11, left.shape))
    drain = (right, t, rng.integers(1, 11, right.shape))
    return MaxFlow(t + 1, s, t, table(feed, drain, (u, v, rng.integers(1, 6 * n, len(u)))))


def saturated(rng: Random, scale: float) -> MaxFlow:
    """Row and column sums of a random 2000 x 2000 mask: dense, and too full for a sample of its arcs."""
    n = sized(2000, scale)
    mask = rng.integers(0, 2, (n, n))
    s, t = 2 * n, 2 * n + 1
    rows, columns = (s, ids(n), mask.sum(axis=1)), (n + ids(n), t, mask.sum(axis=0))
    return MaxFlow(t + 1, s, t, table(rows, (ids(n, 1), n + ids(n), 1), columns))


def products(rng: Random, scale: float) -> MinCost:
    """A 1400 x 1400 assignment whose costs are row x column, so that every row wants the same columns."""
    n = sized(1400, scale)
    arcs = table((ids(n, 1), n + ids(n), 1, (ids(n, 1) + 1) * (ids(n) + 1)))
    return MinCost(2 * n, table((ids(n), 1), (n + ids(n), -1)), arcs)
