"""networkx's matchings, on bipartite graphs."""

import math
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from .. import _native
from .._graphs import NetworkxGraph
from ._checks import read
from ._flows import solved


def _from_top(graph: Any, top_nodes: Any) -> tuple[NetworkxGraph, int]:
    """The edges that lead from the top nodes to the others, and the size of the smaller side."""
    network = read(graph)
    top, bottom = nx.bipartite.sets(graph, top_nodes)
    is_top = np.fromiter(map(top.__contains__, network.names), np.bool_, len(network.names))
    starts, ends = is_top[network.tails], is_top[network.heads]
    network.keep(starts & ~ends if network.is_directed else starts != ends)
    return network, min(len(top), len(bottom))


def _mates(network: NetworkxGraph, edges: NDArray[np.uintp]) -> dict[Any, Any]:
    tails, heads = network.nodes(network.tails[edges]), network.nodes(network.heads[edges])
    return dict(zip(tails + heads, heads + tails, strict=True))


def hopcroft_karp_matching(G: Any, top_nodes: Any = None) -> dict[Any, Any]:
    network, _ = _from_top(G, top_nodes)
    return _mates(network, solved(_native.maximum_matching, network))


eppstein_matching = hopcroft_karp_matching


def minimum_weight_full_matching(G: Any, top_nodes: Any = None, weight: Any = "weight") -> dict[Any, Any]:
    network, size = _from_top(G, top_nodes)
    weights = network.on_edges(weight, "weight", 1)
    if math.inf in weights:
        network.keep(np.array([one != math.inf for one in weights]))
        weights = network.on_edges(weight, "weight", 1)
    edges, _ = solved(_native.weighted_matching, network, weights, False)
    if len(edges) < size:
        raise ValueError("cost matrix is infeasible")
    return _mates(network, edges)


def _weighted(graph: Any, weight: Any, negated: bool, heaviest: bool) -> set[tuple[Any, ...]]:
    network = read(graph)
    network.keep(network.tails != network.heads)
    weights = network.on_edges(weight, "weight", 1)
    if negated:
        weights = [-(int(one) if isinstance(one, np.integer) else one) for one in weights]
    return set(network.edges(solved(_native.weighted_matching, network, weights, heaviest)[0]))


def max_weight_matching(G: Any, maxcardinality: bool = False, weight: Any = "weight") -> set[tuple[Any, ...]]:
    return _weighted(G, weight, negated=bool(maxcardinality), heaviest=not maxcardinality)


def min_weight_matching(G: Any, weight: Any = "weight") -> set[tuple[Any, ...]]:
    return _weighted(G, weight, negated=False, heaviest=False)
