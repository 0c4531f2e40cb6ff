"""The networkx backend against networkx itself."""

import math
import random
from fractions import Fraction
from typing import Any

import networkx as nx
import pytest

SEEDS = range(150)


def random_graph(seed: int, kind: Any) -> Any:
    """It may have loops, and attributes that are missing, negative or infinite."""
    rng = random.Random(seed)
    nodes = ["s", "t", *range(rng.randrange(6))]
    graph = kind()
    graph.add_nodes_from(rng.sample(nodes, len(nodes)))
    least = rng.choice([0, 0, 0, -1])
    for _ in range(rng.randrange(25)):
        data = {"capacity": rng.choice([*range(least, 9), math.inf]), "weight": rng.randrange(2 * least, 9)}
        kept = {key: value for key, value in data.items() if rng.random() < 0.95}
        graph.add_edge(rng.choice(nodes), rng.choice(nodes), **kept)
    return graph


def both(function: Any, *args: Any, **kwargs: Any) -> Any:
    """Our result and networkx's. None if they raise the same exception."""
    try:
        expected = function(*args, **kwargs, backend="networkx")
    except (nx.NetworkXException, ValueError) as error:
        with pytest.raises(type(error)) as caught:
            function(*args, **kwargs, backend="gridflow")
        assert str(caught.value) == str(error)
        return None
    return function(*args, **kwargs, backend="gridflow"), expected


def total(amount: Any) -> Any:
    return sum(amount.values()) if isinstance(amount, dict) else amount


def balances(flow: Any) -> dict[Any, Any]:
    return {
        u: sum(total(row.get(u, 0)) for row in flow.values()) - sum(map(total, flow[u].values()))
        for u in flow
    }


def assert_alike(graph: Any, flow: Any, expected: Any) -> None:
    assert {u: set(row) for u, row in flow.items()} == {u: set(row) for u, row in expected.items()}
    assert balances(flow) == balances(expected)
    for u, v, *key, data in graph.edges(data=True, **({"keys": True} if graph.is_multigraph() else {})):
        assert 0 <= (flow[u][v][key[0]] if key else flow[u][v]) <= max(0, data.get("capacity", math.inf))


@pytest.mark.parametrize("kind", [nx.DiGraph, nx.Graph, nx.MultiDiGraph])
def test_greatest_flows_and_cuts(kind: Any) -> None:
    for seed in SEEDS:
        graph, sink = random_graph(seed, kind), ["t", "t", "t", "t", "s", "u"][seed % 6]
        for function in (nx.maximum_flow_value, nx.minimum_cut_value, nx.minimum_cut):
            if pair := both(function, graph, "s", sink):
                assert pair[0] == pair[1]
        if pair := both(nx.maximum_flow, graph, "s", sink):
            (value, flow), (expected_value, expected) = pair
            assert value == expected_value and not any(flow[u][v] and flow[v].get(u) for u, v in graph.edges)
            assert_alike(graph, flow, expected)
        if pair := both(nx.max_flow_min_cost, graph, "s", sink):
            assert_alike(graph, *pair)
            assert len({nx.cost_of_flow(graph.to_directed(), flow) for flow in pair}) == 1


@pytest.mark.parametrize("kind", [nx.DiGraph, nx.MultiDiGraph, nx.Graph])
@pytest.mark.parametrize("function", [nx.network_simplex, nx.capacity_scaling])
def test_cheapest_flows(kind: Any, function: Any) -> None:
    for seed in SEEDS:
        graph = random_graph(seed, kind)
        # With no open edge, networkx's capacity scaling overlooks the demands.
        graph.add_edge("t", "s", capacity=1, weight=9)
        nx.set_node_attributes(graph, {"s": -(seed % 5), "t": seed % 5 + (seed % 11 == 0)}, "demand")
        if pair := both(function, graph):
            (cost, flow), (expected_cost, expected) = pair
            assert cost == expected_cost
            assert_alike(graph, flow, expected)


def test_cuts_of_a_whole_graph() -> None:
    for seed in SEEDS:
        graph = random_graph(seed, nx.Graph)
        if pair := both(nx.gomory_hu_tree, graph):
            assert nx.utils.graphs_equal(*pair)
        if pair := both(nx.stoer_wagner, graph):
            (value, (near, far)), (expected, _) = pair
            assert value == expected == nx.cut_size(graph, near, far, "weight")
            assert near and far and len(near + far) == len(graph)


def test_matchings() -> None:
    for seed in SEEDS:
        rng = random.Random(seed)
        top = range(rng.randrange(1, 6))
        graph = nx.bipartite.random_graph(len(top), rng.randrange(1, 6), 0.5, seed)
        nx.set_edge_attributes(graph, {edge: rng.randrange(-4, 20) / 4 for edge in graph.edges}, "weight")
        sides = rng.choice([top, None])
        results = [
            (both(nx.bipartite.maximum_matching, graph, sides), True, False),
            (both(nx.bipartite.eppstein_matching, graph, sides), True, False),
            (graph.edges and both(nx.bipartite.minimum_weight_full_matching, graph, sides), True, True),
            (both(nx.max_weight_matching, graph), False, True),
            (both(nx.max_weight_matching, graph, maxcardinality=True), True, True),
            (both(nx.max_weight_matching, graph, weight=None), True, False),
            (both(nx.min_weight_matching, graph), True, True),
        ]
        for pair, has_size, has_weight in results:
            if pair:
                assert type(pair[0]) is type(pair[1]) and nx.is_matching(graph, pair[0])
                edges = [one.items() if isinstance(one, dict) else one for one in pair]
                assert not has_size or len(edges[0]) == len(edges[1])
                assert (
                    not has_weight or len({sum(graph.edges[e]["weight"] for e in one) for one in edges}) == 1
                )


def test_unchanged_code_runs_on_the_backend_and_sees_edits(caplog: pytest.LogCaptureFixture) -> None:
    graph = nx.DiGraph([("s", "t", {"capacity": 2})])
    with nx.config.backend_priority(algos=["gridflow"]), caplog.at_level("DEBUG", "networkx"):
        assert nx.maximum_flow_value(graph, "s", "t") == 2
        graph["s"]["t"]["capacity"] = 3
        assert nx.maximum_flow_value(graph, "s", "t") == 3
    assert caplog.text.count("Using backend 'gridflow'") == 2


def test_what_the_backend_declines_is_left_to_networkx() -> None:
    def arc(capacity: Any) -> Any:
        return nx.DiGraph([(0, 1, {"capacity": capacity})])

    calls = [
        (nx.maximum_flow_value, (arc(Fraction(1, 3)), 0, 1), {}),
        (nx.maximum_flow_value, (arc(10**400), 0, 1), {}),
        (nx.maximum_flow_value, (arc(3), 0, 1), {"flow_func": nx.flow.edmonds_karp, "cutoff": 1}),
        (nx.max_flow_min_cost, (arc(0.5), 0, 1), {}),
        (nx.max_weight_matching, (nx.cycle_graph(3),), {}),
    ]
    for function, args, kwargs in calls:
        with pytest.raises(NotImplementedError, match="not implemented by 'gridflow'"):
            function(*args, **kwargs, backend="gridflow")
        expected = function(*args, **kwargs)
        with nx.config.backend_priority(algos=["gridflow"]):
            assert function(*args, **kwargs) == expected
