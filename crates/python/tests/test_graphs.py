"""Flows and matchings against networkx and scipy."""

import math
import random
from typing import Any

import networkx as nx
import numpy as np
import pytest
from scipy import sparse
from scipy.sparse import csgraph

import gridflow

SEEDS = range(40)


def random_graph(seed: int, kind: Any = nx.DiGraph, scale: float = 1, least_weight: int = 0) -> Any:
    """Its nodes are of mixed types, and "s" and "t" are among them."""
    rng = random.Random(seed)
    nodes = ["s", "t", *((n, "x") if n % 2 else n for n in range(rng.randrange(8)))]
    graph = kind()
    graph.add_nodes_from(rng.sample(nodes, len(nodes)))
    for _ in range(rng.randrange(30)):
        weight = rng.randrange(least_weight, 9)
        graph.add_edge(*rng.sample(nodes, 2), capacity=rng.randrange(9) * scale, weight=weight)
    return graph


def inflow(flow: Any, node: Any) -> Any:
    return sum(sent.get(node, 0) for sent in flow.values()) - sum(flow[node].values())


def assert_is_flow(graph: Any, flow: Any, demands: dict[Any, Any]) -> None:
    assert all(0 <= flow[u][v] <= edge["capacity"] for u in graph for v, edge in graph[u].items())
    assert all(inflow(flow, node) == demands.get(node, 0) for node in graph)


@pytest.mark.parametrize("kind", [nx.DiGraph, nx.Graph])
@pytest.mark.parametrize("scale", [1, 10**30 + 1, 0.125])
def test_max_flow(kind: Any, scale: float) -> None:
    for seed in SEEDS:
        graph = random_graph(seed, kind, scale)
        best = gridflow.max_flow(graph, "s", "t")
        value = nx.maximum_flow_value(graph, "s", "t")
        assert best.value == value
        assert_is_flow(graph, best.flow, {"s": -value, "t": value})
        assert best.source_side and "s" in best.source_side and "t" not in best.source_side
        assert sum(edge[2] for edge in nx.edge_boundary(graph, best.source_side, data="capacity")) == value


def test_parallel_edges_keep_their_keys() -> None:
    graph = nx.MultiDiGraph([("s", "t", "a", {"room": 2}), ("s", "t", "b", {"room": 3}), ("s", "s", "c", {})])
    flow = gridflow.max_flow(graph, "s", "t", capacity="room").flow
    assert flow == {"s": {"t": {"a": 2, "b": 3}, "s": {"c": 0}}, "t": {}}


def test_an_edge_without_a_capacity_has_no_limit() -> None:
    graph = nx.DiGraph([("s", "a"), ("a", "t", {"capacity": 2**70 + 1})])
    assert gridflow.max_flow(graph, "s", "t").value == 2**70 + 1
    endless = gridflow.max_flow(graph, "s", "a")
    assert (endless.status, endless.value, endless.flow) == ("unbounded", None, None)
    assert "('s', 'a')" in str(endless.reason)


@pytest.mark.parametrize("scale", [1, 0.25])
def test_min_cost_flow(scale: float) -> None:
    statuses = set()
    for seed in SEEDS:
        graph = random_graph(seed, least_weight=-3)
        demands = {"s": -(seed % 7), "t": seed % 7}
        nx.set_node_attributes(graph, demands, "demand")
        for _, _, edge in graph.edges(data=True):
            edge["price"] = edge["weight"] * scale
        best = gridflow.min_cost_flow(graph, weight="price")
        statuses.add(best.status)
        try:
            assert (
                best.cost
                == nx.min_cost_flow_cost(graph) * scale
                == nx.cost_of_flow(graph, best.flow, "price")
            )
        except nx.NetworkXUnfeasible:
            assert best.status == "infeasible" and best.reason
            continue
        assert_is_flow(graph, best.flow, demands)
        assert best.value == seed % 7 and best.potentials
        for u, v, edge in graph.edges(data=True):
            reduced = edge["price"] + best.potentials[u] - best.potentials[v]
            assert reduced == 0 or best.flow[u][v] == (edge["capacity"] if reduced < 0 else 0)
    assert statuses == {"optimal", "infeasible"}


@pytest.mark.parametrize("kind", [nx.DiGraph, nx.Graph])
def test_min_cost_max_flow(kind: Any) -> None:
    for seed in SEEDS:
        graph = random_graph(seed, kind)
        best = gridflow.min_cost_max_flow(graph, "s", "t")
        arcs = graph.to_directed()
        expected = nx.max_flow_min_cost(arcs, "s", "t")
        value = inflow(expected, "t")
        assert (best.value, best.cost) == (value, nx.cost_of_flow(arcs, expected))
        assert_is_flow(graph, best.flow, {"s": -value, "t": value})


def test_flows_without_an_optimum_say_why() -> None:
    graph = nx.DiGraph([("a", "b", {"weight": -2}), ("b", "a", {"weight": 1})])
    assert gridflow.min_cost_flow(graph).status == "unbounded"
    graph.nodes["a"]["demand"] = 3
    unbalanced = gridflow.min_cost_flow(graph)
    assert unbalanced.status == "infeasible" and "demand is 3" in repr(unbalanced)


def random_array(seed: int, shape: tuple[int, int]) -> Any:
    rng = np.random.default_rng(seed)
    return sparse.csr_array(rng.integers(1, 20, shape, np.int32) * (rng.random(shape) < 0.3))


@pytest.mark.parametrize("form", [sparse.csr_array, sparse.csc_array, sparse.coo_matrix, sparse.lil_array])
def test_flows_in_sparse_arrays(form: Any) -> None:
    for seed in SEEDS:
        capacities, weights = random_array(seed, (9, 9)), random_array(seed + 99, (9, 9))
        value = csgraph.maximum_flow(capacities, 0, 8).flow_value
        graph = nx.from_scipy_sparse_array(capacities, create_using=nx.DiGraph, edge_attribute="capacity")
        graph.remove_edges_from(list(nx.selfloop_edges(graph)))
        nx.set_edge_attributes(graph, {edge: int(weights[edge]) for edge in graph.edges}, "weight")
        cost = nx.cost_of_flow(graph, nx.max_flow_min_cost(graph, 0, 8))
        demand = [-value, *[0] * 7, value]
        flows = [
            gridflow.max_flow(form(capacities), 0, 8),
            gridflow.min_cost_max_flow(form(capacities), 0, 8, weight=form(weights)),
            gridflow.min_cost_flow(form(capacities), demand=demand, weight=weights.toarray()),
        ]
        assert [(best.value, best.cost) for best in flows] == [(value, None), (value, cost), (value, cost)]
        for best in flows:
            assert (best.flow.sum(axis=0) - best.flow.sum(axis=1)).tolist() == demand
            assert (capacities - best.flow).min() >= 0


def test_repeated_entries_are_summed_and_the_array_is_left_alone() -> None:
    capacities = sparse.csr_array(([2.5, 3.0], [1, 1], [0, 2, 2]), shape=(2, 2))
    assert gridflow.max_flow(capacities, 0, 1).flow.toarray().tolist() == [[0, 5.5], [0, 0]]
    assert capacities.nnz == 2


def test_maximum_matching_in_any_graph() -> None:
    for seed in SEEDS:
        graph = random_graph(seed, nx.Graph)
        best = gridflow.maximum_matching(graph)
        assert nx.is_matching(graph, set(best.pairs))
        assert len(best) == best.value == len(nx.max_weight_matching(graph, weight="none"))


@pytest.mark.parametrize("scale", [1, 0.25])
def test_weighted_matchings(scale: float) -> None:
    for seed in SEEDS:
        rng = random.Random(seed)
        graph = nx.bipartite.random_graph(rng.randrange(1, 7), rng.randrange(1, 7), 0.4, seed)
        nx.set_edge_attributes(graph, {edge: rng.randrange(-4, 20) * scale for edge in graph.edges}, "weight")
        for best, expected in [
            (gridflow.heaviest_matching(graph), nx.max_weight_matching(graph)),
            (gridflow.cheapest_largest_matching(graph), nx.min_weight_matching(graph)),
        ]:
            assert nx.is_matching(graph, set(best.pairs))
            for pairs in (best.pairs, expected):
                assert best.value == sum(graph.edges[pair]["weight"] for pair in pairs)


def test_matchings_between_rows_and_columns() -> None:
    for seed in SEEDS:
        weights = random_array(seed, (5, 12))
        size = (csgraph.maximum_bipartite_matching(weights) >= 0).sum()
        assert len(gridflow.maximum_matching(weights)) == size
        best = gridflow.cheapest_largest_matching(weights)
        assert len(best) == size and best.value == sum(weights[pair] for pair in best.pairs)
        if size == 5:
            assert best.value == weights[csgraph.min_weight_full_bipartite_matching(weights)].sum()


@pytest.mark.parametrize("capacity", [-1, -0.5, math.nan, -math.inf, None, "3", 10**40, 1j])
def test_a_bad_capacity_names_its_edge(capacity: object) -> None:
    graph = nx.DiGraph([("s", "t", {"capacity": capacity})])
    for solver in (gridflow.max_flow, gridflow.min_cost_max_flow):
        with pytest.raises(gridflow.Error, match=r"capacity of edge \('s', 't'\)"):
            solver(graph, "s", "t")


def test_other_bad_graphs() -> None:
    path = nx.Graph([("s", "t", {"capacity": 1.5, "weight": math.nan})])
    square = sparse.eye_array(2)
    faults: dict[str, Any] = {
        "sink: node 'u' is not in the graph": lambda: gridflow.max_flow(path, "s", "u"),
        "source: node -1 is not in the graph": lambda: gridflow.max_flow(square, -1, 1),
        "node 's' is both": lambda: gridflow.max_flow(path, "s", "s"),
        "is 1.5; give a whole number": lambda: gridflow.min_cost_flow(path),
        "weight of edge .* not a finite number": lambda: gridflow.heaviest_matching(path),
        "cycle of odd length": lambda: gridflow.heaviest_matching(nx.cycle_graph(5)),
        "but found a ndarray": lambda: gridflow.max_flow(np.eye(2), 0, 1),
        r"shape \(2, 3\)": lambda: gridflow.max_flow(sparse.eye_array(2, 3), 0, 1),
        "give the costs": lambda: gridflow.min_cost_max_flow(square, 0, 1),
        "demand: expected 2 numbers": lambda: gridflow.min_cost_flow(square, demand=[1], weight=square),
        "more than 500000000 nodes": lambda: gridflow.maximum_matching(sparse.csr_array((1, 10**10))),
    }
    for message, call in faults.items():
        with pytest.raises(gridflow.Error, match=message):
            call()
