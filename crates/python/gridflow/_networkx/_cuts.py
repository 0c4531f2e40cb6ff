"""networkx's cuts of a whole graph."""

from typing import Any

import networkx as nx
import numpy as np

from .. import _native
from ._checks import read
from ._flows import capacities, greatest, refuse_multigraph, solved


def stoer_wagner(
    G: Any, weight: Any = "weight", heap: Any = None
) -> tuple[float, tuple[list[Any], list[Any]]]:
    network = read(G)
    if len(G) < 2:
        raise nx.NetworkXError("graph has less than two nodes.")
    if not nx.is_connected(G):
        raise nx.NetworkXError("graph is not connected.")
    network.keep(network.tails != network.heads)
    weights = network.on_edges(weight, "weight", 1)
    if min(weights) < 0:
        raise nx.NetworkXError("graph has a negative-weighted edge.")
    value, side = solved(_native.global_min_cut, network, weights)
    return value, (network.nodes(np.array(side)), network.nodes(np.delete(np.arange(len(G)), side)))


def gomory_hu_tree(G: Any, capacity: Any = "capacity", flow_func: Any = None) -> Any:
    """Gusfield's method (1990). With networkx's order of nodes and choice of cuts, the tree is the same."""
    network = read(G)
    if not len(G):
        raise nx.NetworkXError("Empty Graph does not have a Gomory-Hu tree representation")
    refuse_multigraph(G)
    if len(G) > 1 and flow_func is not None and not callable(flow_func):
        raise nx.NetworkXError("flow_func has to be callable.")
    limits: Any = capacities(network, capacity)
    if set(map(type, limits)) == {float} or all(type(limit) is int and limit < 2**63 for limit in limits):
        limits = np.array(limits)
    # Node 0 is the root.
    parents = np.zeros(len(G), np.intp)
    weights = [0] * len(G)
    for node in range(1, len(G)):
        parent = int(parents[node])
        cut = greatest(network, node, parent, limits, True)
        side, weights[node] = cut["source_side"], cut["value"]
        parents[side[(parents[side] == parent) & (side != node) & (side != 0)]] = node
        if parent and (side == parents[parent]).any():
            parents[node], parents[parent] = parents[parent], node
            weights[node], weights[parent] = weights[parent], weights[node]
    tree = nx.Graph()
    tree.add_nodes_from(G)
    tree.add_weighted_edges_from(zip(network.names[1:], network.nodes(parents[1:]), weights[1:], strict=True))
    return tree
