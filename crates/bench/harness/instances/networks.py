"""Networks for max-flow and min-cost flow."""

import numpy as np

from .arrays import Random, adjacent, ids, sized, table
from .boards import OPEN, scattered
from .formats import MaxFlow, MinCost
from .matchings import rooks


def rmf(rng: Random, scale: float, side: int, frames: int, side_power: float) -> MaxFlow:
    """Goldfarb-Grigoriadis: square frames joined in a row by random permutations."""
    a, b = sized(side, scale, side_power), sized(frames, scale, 1 - 2 * side_power)
    frame = ids(b, a * a)
    inside = (*adjacent(frame.reshape(b, a, a)), 10_000 * a * a)
    between = (frame[:-1], rng.permuted(frame[1:], axis=1), rng.integers(1, 10_001, (b - 1, a * a)))
    return MaxFlow(frame.size, 0, frame.size - 1, table(inside, between))


def level_graph(rng: Random, scale: float) -> MaxFlow:
    """Washington random level graph: 500 levels of 500, three arcs to the next level."""
    n = sized(500, scale, least=6)
    node, s, t = ids(n, n), n * n, n * n + 1
    pick = np.sort(rng.integers(0, n - 2, (n - 1, n, 3))) + ids(3)
    head = node[1:, :1, None] + pick
    steps = (node[:-1, :, None], head, rng.integers(1, 10_001, head.shape))
    return MaxFlow(t + 1, s, t, table((s, node[0], 30_000), steps, (node[-1], t, 30_000)))


def vision(rng: Random, scale: float) -> MaxFlow:
    """Two-label segmentation of a smooth 1000 x 1000 image with noise, 4-connected."""
    n = sized(1000, scale)
    light = np.zeros((n, n))
    for fy, fx, phase in rng.uniform(-1, 1, (12, 3)):
        light += np.sin((fy * ids(n, 1) + fx * ids(n)) / 25 + np.pi * phase)
    image = np.rint(16 * light + rng.normal(0, 40, (n, n))).astype(np.int64).ravel()
    s, t = n * n, n * n + 1
    u, v = adjacent(ids(n, n))
    smooth = 10 + 1_000_000 // (5000 + (image[u] - image[v]) ** 2)
    bright, dark = np.flatnonzero(image > 0), np.flatnonzero(image < 0)
    return MaxFlow(t + 1, s, t, table((s, bright, image[bright]), (dark, t, -image[dark]), (u, v, smooth)))


def closure(rng: Random, scale: float) -> MaxFlow:
    """Open pit of 100 x 100 x 30 blocks; a block needs the five above it removed."""
    n, depth = sized(100, scale, 1 / 3), sized(30, scale, 1 / 3)
    z, y, x = np.ogrid[0 : 1 : depth * 1j, 0 : 1 : n * 1j, 0 : 1 : n * 1j]
    grade = np.zeros((depth, n, n))
    for cz, cy, cx, radius in rng.uniform([0.3, 0.2, 0.2, 0.04], [0.9, 0.8, 0.8, 0.1], (12, 4)):
        grade += np.exp(-((0.3 * (z - cz)) ** 2 + (y - cy) ** 2 + (x - cx) ** 2) / radius**2)
    value = np.rint(700 * grade * rng.lognormal(0, 0.5, grade.shape) - 100 - 50 * z).astype(np.int64).ravel()
    block, s, t = ids(depth, n, n), value.size, value.size + 1
    ore, waste = np.flatnonzero(value > 0), np.flatnonzero(value < 0)
    unbounded = value[ore].sum() + 1
    u, v = adjacent(block[1:])
    needs = (block[1:], block[:-1], unbounded), (u, v - n * n, unbounded)
    return MaxFlow(t + 1, s, t, table((s, ore, value[ore]), (waste, t, -value[waste]), *needs))


def vertex_cut(rng: Random, scale: float) -> MaxFlow:
    """Fewest cells that part left from right: 700 x 700, 25% walls, split nodes, unit arcs."""
    is_open = scattered(rng, scale, 0.25, side=700).cells == OPEN
    cell = np.where(is_open, 2 * (np.cumsum(is_open).reshape(is_open.shape) - 1), -1)
    s = 2 * int(is_open.sum())
    u, v = adjacent(cell)
    both = (u >= 0) & (v >= 0)
    every, left, right = cell[is_open], cell[is_open[:, 0], 0], cell[is_open[:, -1], -1]
    arcs = table((s, left, 1), (every, every + 1, 1), (u[both] + 1, v[both], 1), (right + 1, s + 1, 1))
    return MaxFlow(s + 2, s, s + 1, arcs)


def dense(rng: Random, scale: float) -> MaxFlow:
    """Complete acyclic graph on 2000 nodes."""
    n = sized(2000, scale)
    u, v = np.triu_indices(n, 1)
    return MaxFlow(n, 0, n - 1, table((u, v, rng.integers(1, 10_001, len(u)))))


def netgen_like(rng: Random, scale: float) -> MinCost:
    """2^15 nodes, 8 arcs per node, sqrt(n) sources and as many sinks, 1000 units each.

    A skeleton of dearest arcs, one path per source, keeps the instance feasible.
    """
    n = sized(1 << 15, scale, 1, least=16)
    k = int(n**0.5)
    path = rng.permutation(n)[: n // k * k].reshape(k, -1)
    skeleton = table((path[:, :-1], path[:, 1:], 1000, 10_000))
    m = 8 * n - len(skeleton)
    u = rng.integers(0, n, m)
    rest = table((u, (u + rng.integers(1, n, m)) % n, rng.integers(1, 1001, m), rng.integers(1, 10_001, m)))
    arcs = np.concatenate([skeleton, rest])
    return MinCost(
        n, table((path[:, 0], 1000), (path[:, -1], -1000)), arcs[np.argsort(arcs[:, 0], kind="stable")]
    )


def weighted_rooks(rng: Random, scale: float) -> MinCost:
    """Heaviest rook placement: 300 x 300, 10% walls, weights 1..1000.

    Costs are negated weights and unused supply takes a free bypass arc, so the
    optimum is minus the best total weight.
    """
    graph = rooks(rng, scale, walls=0.1, side=300)
    rows, cols, u, v = graph.rows, graph.columns, graph.u, graph.v
    s, t, supply = rows + cols, rows + cols + 1, min(rows, cols)
    cells = (u, rows + v, 1, -rng.integers(1, 1001, len(u)))
    arcs = table((s, ids(rows), 1, 0), cells, (rows + ids(cols), t, 1, 0), (s, t, supply, 0))
    return MinCost(t + 1, table((s, supply), (t, -supply)), arcs)


def assignment(rng: Random, scale: float) -> MinCost:
    """Dense 1000 x 1000 assignment, costs 1..100000."""
    n = sized(1000, scale)
    arcs = table((ids(n, 1), n + ids(n), 1, rng.integers(1, 100_001, (n, n))))
    return MinCost(2 * n, table((ids(n), 1), (n + ids(n), -1)), arcs)
