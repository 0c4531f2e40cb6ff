"""networkx's greatest and cheapest flows, with its arguments, results and exceptions."""

import math
from collections.abc import Callable
from typing import Any

import networkx as nx
import numpy as np

from .. import _native
from .._arrays import Numbers
from .._errors import Error
from .._graphs import NetworkxGraph
from ._checks import read

FlowDict = dict[Any, dict[Any, Any]]


def solved(solver: Callable[..., Any], *arguments: Any) -> Any:
    """What only solving can show, such as a total beyond 128 bits, is left to networkx too."""
    try:
        return solver(*arguments)
    except Error as error:
        raise NotImplementedError(str(error)) from error


def capacities(network: NetworkxGraph, capacity: Any) -> list[Any]:
    """A negative capacity counts as 0."""
    values = network.on_edges(capacity, "capacity", math.inf)
    return values if min(values, default=0) >= 0 else [max(value, 0) for value in values]


def refuse_multigraph(graph: Any) -> None:
    if graph.is_multigraph():
        raise nx.NetworkXError("MultiGraph and MultiDiGraph not supported (yet).")


def greatest(
    network: NetworkxGraph, source: int, sink: int, limits: Numbers, largest: bool
) -> dict[str, Any]:
    fields: dict[str, Any] = solved(_native.max_flow, network, source, sink, limits, largest)
    if "status" in fields:
        raise nx.NetworkXUnbounded("Infinite capacity path, flow unbounded above.")
    return fields


def _ends(graph: Any, network: NetworkxGraph, source: Any, sink: Any) -> tuple[int, int]:
    for node in (source, sink):
        if node not in graph:
            raise nx.NetworkXError(f"node {node!s} not in graph")
    if source == sink:
        raise nx.NetworkXError("source and sink are the same node")
    refuse_multigraph(graph)
    return network.numbers[source], network.numbers[sink]


def _max_flow(
    graph: Any, source: Any, sink: Any, capacity: Any, function: Any, options: Any, largest: bool = False
) -> tuple[NetworkxGraph, dict[str, Any]]:
    network = read(graph)
    if function is None and options:
        raise nx.NetworkXError(
            "You have to explicitly set a flow_func if you need to pass parameters via kwargs."
        )
    if function is not None and not callable(function):
        raise nx.NetworkXError("flow_func has to be callable.")
    ends = _ends(graph, network, source, sink)
    return network, greatest(network, *ends, capacities(network, capacity), largest)


def _one_way(network: NetworkxGraph, amounts: Numbers) -> Numbers:
    """The same flow, with none on one of any two opposite arcs."""
    amounts = np.array(amounts, object) if isinstance(amounts, list) else amounts
    used = np.flatnonzero(amounts)
    tails, heads = network.tails[used].astype(np.uint64), network.heads[used].astype(np.uint64)
    shift = np.uint64(32)
    _, own, opposite = np.intersect1d(tails << shift | heads, heads << shift | tails, True, True)
    amounts[used[own]] -= np.minimum(amounts[used[own]], amounts[used[opposite]])
    return amounts


def maximum_flow(
    flowG: Any, _s: Any, _t: Any, capacity: Any = "capacity", flow_func: Any = None, **kwargs: Any
) -> tuple[float, FlowDict]:
    network, best = _max_flow(flowG, _s, _t, capacity, flow_func, kwargs)
    amounts = _one_way(network, best["amounts"]) if network.is_directed else best["amounts"]
    return best["value"], network.flows(amounts)


def maximum_flow_value(
    flowG: Any, _s: Any, _t: Any, capacity: Any = "capacity", flow_func: Any = None, **kwargs: Any
) -> float:
    value: float = _max_flow(flowG, _s, _t, capacity, flow_func, kwargs)[1]["value"]
    return value


minimum_cut_value = maximum_flow_value


def minimum_cut(
    flowG: Any, _s: Any, _t: Any, capacity: Any = "capacity", flow_func: Any = None, **kwargs: Any
) -> tuple[float, tuple[set[Any], set[Any]]]:
    """Of all minimum cuts, networkx gives the one with the largest source side."""
    network, best = _max_flow(flowG, _s, _t, capacity, flow_func, kwargs, largest=True)
    side = set(network.nodes(best["source_side"]))
    return best["value"], (side, set(network.names) - side)


def _read_directed(graph: Any) -> NetworkxGraph:
    network = read(graph)
    if not network.is_directed:
        raise nx.NetworkXNotImplemented("not implemented for undirected type")
    return network


def _refuse_negative(network: NetworkxGraph, limits: list[Any]) -> None:
    if min(limits, default=0) < 0:
        negative = (edge for edge, limit in enumerate(limits) if limit < 0)
        # networkx looks at loops last.
        edge = min(negative, key=lambda edge: bool(network.tails[edge] == network.heads[edge]))
        raise nx.NetworkXUnfeasible(f"edge {network.edge(edge)!r} has negative capacity")


def _first_infinite(values: list[Any]) -> int | None:
    return min((values.index(value) for value in (math.inf, -math.inf) if value in values), default=None)


def _simplex(graph: Any, demand: Any, capacity: Any, weight: Any) -> tuple[NetworkxGraph, dict[str, Any]]:
    network = _read_directed(graph)
    if not network.names:
        raise nx.NetworkXError("graph has no nodes")
    demands, weights = network.demands(demand), network.on_edges(weight, "weight", 0)
    limits = network.on_edges(capacity, "capacity", math.inf)
    if (node := _first_infinite(demands)) is not None:
        raise nx.NetworkXError(f"node {network.node(node)!r} has infinite demand")
    if _first_infinite(weights) is not None:
        # The weight of a closed edge is not looked at, unless it is a loop.
        is_loop = (network.tails == network.heads).tolist()
        weights = [w if limit or loop else 0 for w, limit, loop in zip(weights, limits, is_loop, strict=True)]
        if (edge := _first_infinite(weights)) is not None:
            raise nx.NetworkXError(f"edge {network.edge(edge)!r} has infinite weight")
    if sum(map(int, demands)):
        raise nx.NetworkXUnfeasible("total node demand is not zero")
    _refuse_negative(network, limits)
    best = solved(_native.min_cost_flow, network, demands, limits, weights)
    if "status" not in best:
        return network, best
    if "status" in solved(_native.min_cost_flow, network, demands, limits, [0] * len(weights)):
        raise nx.NetworkXUnfeasible("no flow satisfies all node demands")
    raise nx.NetworkXUnbounded("negative cycle with infinite capacity found")


def network_simplex(
    G: Any, demand: Any = "demand", capacity: Any = "capacity", weight: Any = "weight"
) -> tuple[float, FlowDict]:
    network, best = _simplex(G, demand, capacity, weight)
    return best["cost"], network.flows(best["amounts"])


def min_cost_flow(
    G: Any, demand: Any = "demand", capacity: Any = "capacity", weight: Any = "weight"
) -> FlowDict:
    return network_simplex(G, demand, capacity, weight)[1]


def min_cost_flow_cost(
    G: Any, demand: Any = "demand", capacity: Any = "capacity", weight: Any = "weight"
) -> float:
    cost: float = _simplex(G, demand, capacity, weight)[1]["cost"]
    return cost


def capacity_scaling(
    G: Any, demand: Any = "demand", capacity: Any = "capacity", weight: Any = "weight", heap: Any = None
) -> tuple[float, FlowDict]:
    """Unlike the simplex, it reports a negative cycle even where no flow meets the demands."""
    network = _read_directed(G)
    demands, limits, weights = (
        network.demands(demand),
        capacities(network, capacity),
        network.on_edges(weight, "weight", 0),
    )
    if sum(map(int, demands)):
        raise nx.NetworkXUnfeasible("Sum of the demands should be 0.")
    best = solved(_native.min_cost_flow, network, demands, limits, weights)
    if "status" not in best:
        return best["cost"], network.flows(best["amounts"])
    if "status" in solved(_native.min_cost_flow, network, [0] * len(demands), limits, weights):
        raise nx.NetworkXUnbounded(
            "Negative cost cycle of infinite capacity found. Min cost flow may be unbounded below."
        )
    raise nx.NetworkXUnfeasible("No flow satisfying all demands.")


def max_flow_min_cost(G: Any, s: Any, t: Any, capacity: Any = "capacity", weight: Any = "weight") -> FlowDict:
    network = read(G)
    ends = _ends(G, network, s, t)
    if not network.is_directed:
        network = NetworkxGraph(G.to_directed(as_view=True))
    limits = capacities(network, capacity)
    best = solved(_native.min_cost_max_flow, network, *ends, limits, network.on_edges(weight, "weight", 0))
    if "status" in best:
        greatest(network, *ends, limits, False)
    _refuse_negative(network, network.on_edges(capacity, "capacity", math.inf))
    if "status" in best:
        raise nx.NetworkXUnbounded("negative cycle with infinite capacity found")
    return network.flows(best["amounts"])
