"""Which calls the backend can answer as networkx would."""

import math
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import networkx as nx
import numpy as np

from .. import _native
from .._graphs import NetworkxGraph

# Sums and products of numbers below this fit in 128 bits.
LARGEST = 2**100

# They all find a greatest flow, so it does not matter which one is asked for.
FLOW_FUNCTIONS = tuple(
    getattr(nx.flow, name)
    for name in ("boykov_kolmogorov", "dinitz", "edmonds_karp", "preflow_push", "shortest_augmenting_path")
)

# These raise networkx's error for an infinite weight or demand.
SIMPLEX = ("network_simplex", "min_cost_flow", "min_cost_flow_cost")


def read(graph: Any) -> NetworkxGraph:
    """Also takes it out of networkx's cache of conversions, whose use would warn of stale attributes."""
    (getattr(graph, "__networkx_cache__", None) or {}).get("backends", {}).pop("gridflow", None)
    return NetworkxGraph(graph)


def why_not(name: str, graph: Any, arguments: Mapping[str, Any]) -> str | None:
    function = arguments.get("flow_func")
    if callable(function) and (function not in FLOW_FUNCTIONS or arguments.get("kwargs")):
        return "gridflow takes neither a custom `flow_func` nor its options"
    keys = {
        keyword: arguments[keyword] for keyword in ("capacity", "weight", "demand") if keyword in arguments
    }
    if any(callable(key) or not isinstance(key, Hashable) for key in keys.values()):
        return "gridflow takes only names of attributes"
    has_costs = "capacity" in keys and "weight" in keys
    for keyword, key in keys.items():
        holders = (data for _, data in graph.nodes(data=True)) if keyword == "demand" else _attributes(graph)
        values = [data[key] for data in holders if key in data]
        infinities = [math.inf] if keyword == "capacity" or name == "minimum_weight_full_matching" else []
        if name in SIMPLEX:
            infinities = [math.inf, -math.inf]
        if not _are_plain(values, infinities, must_be_whole=has_costs and keyword != "weight"):
            whole = "whole " if has_costs and keyword != "weight" else ""
            return f"a {keyword} is no {whole}`int` or `float` below 2 ** 100"
    if name == "max_flow_min_cost":
        ends = arguments["s"], arguments["t"]
        if any(demand and node not in ends for node, demand in graph.nodes(data="demand")):
            return "a node besides the source and the sink has a demand"
    if name == "minimum_weight_full_matching" and graph.is_multigraph():
        return "gridflow does not add up the weights of parallel edges"
    if name in ("max_weight_matching", "min_weight_matching"):
        edges = NetworkxGraph(graph)
        edges.keep(edges.tails != edges.heads)
        if not _native.is_bipartite(edges):
            return "gridflow's weighted matchings need a bipartite graph"
    return None


def _attributes(graph: Any) -> Iterable[Any]:
    entries = (entry for _, row in graph.adjacency() for entry in row.values())
    return (data for parallel in entries for data in parallel.values()) if graph.is_multigraph() else entries


def _are_plain(values: list[Any], infinities: list[float], must_be_whole: bool) -> bool:
    kinds = set(map(type, values))
    if not all(issubclass(kind, int | float | np.integer | np.floating) for kind in kinds):
        return False
    try:
        floats = np.array(values, np.float64)
    except OverflowError:
        return False
    is_plain = np.abs(floats) < LARGEST
    if must_be_whole:
        is_plain &= floats == np.floor(floats)
    for infinity in infinities:
        is_plain |= floats == infinity
    return bool(is_plain.all())
