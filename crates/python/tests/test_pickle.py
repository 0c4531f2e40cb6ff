"""Results in other processes."""

import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import networkx as nx
import pandas as pd
import pytest
from scipy import sparse

import gridflow


def copied(value: Any) -> Any:
    return pickle.loads(pickle.dumps(value))


def test_every_example_is_the_same_after_pickling(examples: Path) -> None:
    for path in examples.glob("*.toml"):
        if "expect" in path.read_text("utf-8"):
            result = gridflow.solve(path)
            copy = copied(copied(result))
            for show in (str, repr, gridflow.Result.to_json, gridflow.Result._repr_svg_):
                assert show(copy) == show(result)
            if result.mask is not None:
                assert (copy.mask == result.mask).all() and copy.to_frame().equals(result.to_frame())


def test_a_result_crosses_a_process_pool() -> None:
    wishes = pd.DataFrame([[1, 2]], pd.date_range("2025-03-01", periods=1))
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        result = pool.submit(gridflow.solve, weights=wishes).result()
    assert result.to_frame().values.tolist() == [[wishes.index[0], 1, 1, 2]]
    assert gridflow.verify(answer=result, weights=wishes).value == 2


def test_a_pickled_result_draws_svg(examples: Path) -> None:
    result = gridflow.solve("rota.toml")
    result.draw("own.svg", proof=True)
    copied(result).draw("copy.svg", proof=True)
    assert Path("own.svg").read_bytes() == Path("copy.svg").read_bytes()
    with pytest.raises(gridflow.Error, match="draw the result before"):
        copied(result).draw("copy.png")


def test_flows_and_matchings_leave_their_graph_behind() -> None:
    roads = nx.DiGraph([(0, 1, {"capacity": 2, "unpicklable": lambda: None})])
    for graph in (roads, sparse.csr_array([[0, 2], [0, 0]])):
        flow = copied(gridflow.max_flow(graph, 0, 1))
        assert (flow.value, flow.flow[0][1], flow.source_side) == (2, 2, {0})
        assert copied(gridflow.maximum_matching(graph)).pairs == [(0, 1)]
