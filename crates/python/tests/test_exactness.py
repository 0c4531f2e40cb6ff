"""Series, frames and arrays mean what they print, and go by label."""

import datetime
import math
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import gridflow
from gridflow import solve
from gridflow._keys import to_lines

WISHES = [[2, 2, 3], [15, 20, 30], [100, 250, 300]]


def by_rows(most: Any, **family: Any) -> list[Any]:
    return [{"max": most, **(family or {"along": "row"})}]


@pytest.mark.parametrize("family", [{"along": "row"}, {"along": [0, 1]}, {"rows": "each"}])
@pytest.mark.parametrize("index", [[1, 2, 0], [0, 1, 2], [1.0, 2.0, 0.0], pd.CategoricalIndex([1, 2, 0])])
def test_a_series_of_numbers_goes_by_label(index: Any, family: dict[str, Any]) -> None:
    frame = pd.DataFrame(WISHES, index)
    for most in (pd.Series([1, 0, 0]), pd.Series({2: 0, 0: 1, 1: 0}), pd.Series({1: 0, 2: 0})):
        assert solve(weights=frame, lines=by_rows(most, **family)).value == frame.loc[0].max()


@pytest.mark.parametrize("index", [[1, 2, 0], [0, 1, 2]])
def test_an_index_picks_lines_by_label(index: list[int]) -> None:
    frame = pd.DataFrame([[1], [10], [100]], index)
    for rows in (pd.Index([1, 2]), {"late": pd.Index([1, 2])}):
        assert solve(weights=frame, lines=by_rows(0, rows=rows)).value == frame.loc[0, 0]


def test_columns_and_files_go_by_label_too(tmp_path: Path) -> None:
    most = pd.Series([1, 0, 0])
    assert (
        solve(weights=pd.DataFrame(WISHES, columns=[1, 2, 0]), lines=by_rows(most, along="column")).value
        == 300
    )
    assert solve(weights=WISHES, lines=by_rows(most[::-1])).value == 3
    (tmp_path / "wishes.csv").write_text("id,a,b,c\n1,2,2,3\n2,15,20,30\n0,100,250,300\n")
    read = {"header": 1, "row_labels": True}
    assert solve(tmp_path / "wishes.csv", read=read, lines=by_rows(most)).value == 300


def test_a_series_without_labels_goes_by_position_only_beside_names() -> None:
    most = pd.Series([1, 0, 0])
    assert solve(weights=pd.DataFrame(WISHES, ["c", "a", "b"]), lines=by_rows(most)).value == 3
    with pytest.raises(gridflow.Error, match="`0`"):
        solve(weights=pd.DataFrame(WISHES, [1, 2, 3]), lines=by_rows(most))


DAYS = pd.date_range("2025-03-01", periods=3)


@pytest.mark.parametrize(
    "index",
    [
        *(DAYS, DAYS.tz_localize("UTC"), DAYS.to_period("D"), pd.Index(DAYS.date), DAYS - DAYS[0]),
        pd.MultiIndex.from_tuples([("a", 1), ("a", 2), ("b", 1)]),
        pd.MultiIndex.from_arrays([DAYS, ["early", "late", "early"]]),
        pd.interval_range(0, 3),
    ],
)
def test_a_series_on_the_frames_own_index(index: Any) -> None:
    frame, most = pd.DataFrame(WISHES, index), pd.Series([0, 2, 0], index)[::-1]
    for quota in (most, most.to_dict()):
        result = solve(weights=frame, lines=by_rows(quota))
        assert result.value == 50 and set(result.to_frame().row) == {index[1]}
    assert solve(weights=frame.T, lines=by_rows(most, along="column")).value == 50


def test_dates_match_timestamps_and_name_groups() -> None:
    frame = pd.DataFrame(WISHES, DAYS)
    assert solve(weights=frame, lines=by_rows(pd.Series({datetime.date(2025, 3, 3): 0}))).value == 33
    assert solve(weights=frame, lines=by_rows(1, rows=DAYS[1:])).value == 307


@pytest.mark.parametrize("index", [[1, 2, 0], ["b", "c", "a"]])
def test_frames_are_matched_by_label(index: list[Any]) -> None:
    frame = pd.DataFrame(WISHES, index)
    room = pd.DataFrame(np.diag([1, 0, 0]), sorted(index))
    assert solve(weights=frame, capacity=room, lines=[]).value == 100
    assert solve(weights=frame, board=room.map(lambda one: "." if one else "~")).value == 100
    fences = {"right": pd.DataFrame([[1], [2], [4]], sorted(index)), "down": np.zeros((2, 2))}
    board = pd.DataFrame([["S", "T"], ["#", "#"], ["#", "#"]], index)
    assert solve(kind="cut", board=board, sides=fences).value == 2


@pytest.mark.parametrize("dtype", ["float16", "float32", "Float32", "Float64", "Sparse[float32]"])
def test_short_floats_are_the_decimals_that_they_print(dtype: str) -> None:
    frame = pd.DataFrame([[0.1, None], [None, 0.2]]).astype(dtype)
    rows = [column.dropna().reindex([0, 1]) for _, column in frame.items()]
    for weights in (frame, frame.assign(other=[-1, -1]), frame.assign(other=-0.5), rows):
        assert solve(weights=weights, lines=[]).value == 0.3
    costs = pd.Series([0.1, 0.2], ["a", "b"]).astype(dtype)
    lines = [{"along": "row", "cost": costs}]
    assert solve(board=pd.DataFrame([["."], ["."]], ["a", "b"]), kind="cover", lines=lines).value == 0.3
    sides = {"right": pd.DataFrame([[0.1], [0.2]]).astype(dtype), "down": np.zeros((1, 2))}
    assert solve(kind="cut", board=["ST", "ST"], sides=sides).value == 0.3


@pytest.mark.parametrize("dtype", ["f2", "f4"])
def test_short_floats_in_lists_and_masked_arrays(dtype: str) -> None:
    tenths = np.diag([0.1, 0.2]).astype(dtype)
    for weights in (tenths, list(tenths), [list(row) for row in tenths], np.ma.masked_equal(tenths, 0)):
        assert solve(weights=weights).value == 0.3


@pytest.mark.parametrize(
    ("dtype", "base"), [("Int64", 2**60), ("UInt64", 2**63), ("category", 2**60), (object, 2**70)]
)
def test_large_integers_keep_every_digit(dtype: Any, base: int) -> None:
    frame = pd.DataFrame([[base + 1, None], [base + 2, base + 4]], dtype=object).astype(dtype)
    for weights in (frame, frame.assign(other=0.5)):
        assert solve(weights=weights).value == 2 * base + 5
    if base < 2**64:
        most = pd.Series([base + 1, None], dtype=object).astype(dtype)
        assert solve(weights=pd.DataFrame([[1], [1]]), capacity="any", lines=by_rows(most)).value == base + 2
        room = frame.iloc[1:].reset_index(drop=True)
        assert solve(size=(1, 2), capacity=room, lines=[]).value == 2 * base + 6


@pytest.mark.parametrize("base", [2**60, 2**63, 2**64, -(2**70)])
def test_assignments_of_large_integers(base: int) -> None:
    costs = [[base + 1, base, base + 9], [base, base + 1, base + 9]]
    tables: list[Any] = [costs, [[*row[:2], math.inf] for row in costs], pd.DataFrame(costs, dtype=object)]
    if base == 2**60:
        tables += [
            pd.DataFrame(costs, dtype="Int64"),
            pd.DataFrame(costs).drop(columns=2).assign(other=2.0**61),
        ]
    for table in tables:
        assert gridflow.linear_sum_assignment(table)[1].tolist() == [1, 0]
    assert gridflow.linear_sum_assignment([[base, base + 1, -1 - abs(base)]], maximize=True)[1].tolist() == [
        1
    ]


@pytest.mark.parametrize("gap", [pd.NA, None, math.nan])
def test_every_missing_entry_is_a_gap(gap: Any) -> None:
    for form in (list, lambda rows: np.array(rows, object), lambda rows: pd.DataFrame(rows, dtype=object)):
        assert solve(weights=form([[gap, 2], [3, 9]]), variant="assignment").value == 5
        assert solve(board=form([[".", gap, "."]])).to_json() == solve(board=".~.").to_json()


def test_arrays_for_cells_and_sides_are_as_in_a_file(tmp_path: Path) -> None:
    rng = np.random.default_rng(1)
    room = np.where(rng.random((3, 4)) < 0.3, np.inf, rng.integers(1, 5, (3, 4)))
    sides = {"right": rng.random((3, 3)).round(3), "down": rng.integers(0, 9, (2, 4))}
    problems: list[dict[str, Any]] = [
        {"size": (3, 4), "capacity": room, "lines": by_rows(6)},
        {"weights": room.clip(0, 5), "goal": "lightest", "lines": [], "demand": rng.integers(0, 2, (3, 4))},
        {"board": ["S...", "....", "...T"], "kind": "cut", "sides": sides},
        {"weights": rng.integers(-9, 9, (3, 4)), "kind": "select", "boundary": sides},
    ]

    for keys in problems:
        (tmp_path / "problem.toml").write_text("".join(line for _, line in to_lines(keys)))
        assert solve(**keys).to_json() == solve(tmp_path / "problem.toml").to_json()
    assert solve(size=(1, 2), capacity=[[2, "any"]], lines=by_rows(6, along="column")).value == 8
    assert isinstance(sides["right"], np.ndarray)


@pytest.mark.parametrize(
    ("message", "room"),
    [
        ("`capacity` has 1 rows of 3", [[1, 2, 3]]),
        ("`capacity` has -1 in row 1, column 2", [[1, -1]]),
        ("`capacity` has 0.5 in row 1, column 1", [[0.5, 1]]),
        ("`capacity` in row 1, column 2 is NaN", [[1, math.nan]]),
        ("`capacity` in row 1, column 1 is -inf", [[-math.inf, 1]]),
    ],
)
def test_a_bad_amount_has_its_place(message: str, room: list[Any]) -> None:
    with pytest.raises(gridflow.Error, match=message):
        solve(size=(1, 2), capacity=np.array(room))


@pytest.mark.parametrize("form", [np.asarray, np.ndarray.tolist])
def test_the_time_limit_holds_while_floats_are_converted(form: Any) -> None:
    weights = np.random.default_rng(2).random((400, 400))
    # The conversion would refuse this entry, if it went on to the end.
    weights[-1, -1] = 1e300
    assert solve(weights=form(weights), time_limit=0).status == "limit"
    assert solve(size=(400, 400), capacity=form(weights), time_limit=0).status == "limit"


def test_a_sparse_flow_has_a_type_that_holds_it() -> None:
    graph = sparse.csr_array(np.array([[0, 1, 0], [0, 0, 1], [0, 0, 0]], np.int8))
    assert gridflow.max_flow(graph, 0, 2, capacity=graph / 2).flow.data.tolist() == [0.5, 0.5]
    for amount in (300, 2**63 + 1):
        room = np.full((3, 3), amount, np.uint64)
        assert gridflow.max_flow(graph, 0, 2, capacity=room).flow.data.tolist() == [amount] * 2
    with pytest.raises(gridflow.Error, match="more than a sparse array holds"):
        _ = gridflow.max_flow(graph, 0, 2, capacity=[[2**70 + 1] * 3] * 3).flow


def test_answers_outlive_edits_of_the_graph() -> None:
    matrix = sparse.csr_array([[0, 2, 0], [0, 0, 3], [0, 0, 0]])
    flow, matching = gridflow.max_flow(matrix, 0, 2), gridflow.heaviest_matching(matrix)
    matrix.indices[:], matrix.indptr[:], matrix.data[:] = 0, [0, 0, 1, 2], 9
    matrix.resize((5, 5))
    assert flow.flow.toarray().tolist() == [[0, 2, 0], [0, 0, 2], [0, 0, 0]]
    assert matching.pairs == [(0, 1), (1, 2)]
    graph = nx.DiGraph([("s", "t", {"capacity": 2})])
    flow = gridflow.max_flow(graph, "s", "t")
    graph.clear()
    assert flow.flow == {"s": {"t": 2}, "t": {}}


def test_a_weight_of_none_means_unweighted() -> None:
    path = nx.Graph([(0, 1, {"weight": 1}), (1, 2, {"weight": 9}), (2, 3, {"weight": 1})])
    for graph in (path, sparse.csr_array([[1, 0], [9, 1]])):
        assert gridflow.heaviest_matching(graph).value == 9
        assert gridflow.heaviest_matching(graph, weight=None).value == 2
    nx.set_edge_attributes(path, 1, "capacity")
    assert gridflow.min_cost_max_flow(path, 0, 3, weight=None).cost == 0


def test_a_series_of_demands_goes_by_node() -> None:
    graph = sparse.csr_array([[0, 5], [5, 0]])
    best = gridflow.min_cost_flow(graph, demand=pd.Series({1: -2, 0: 2}), weight=[[0, 1], [3, 0]])
    assert best.cost == 6


def test_infinity_is_no_edge_in_a_sparse_matching() -> None:
    weights = sparse.csr_array([[math.inf, 2, 0], [1, math.inf, 0], [0, 0, math.inf]])
    for solver in (gridflow.heaviest_matching, gridflow.cheapest_largest_matching):
        assert (solver(weights).pairs, solver(weights).value) == ([(0, 1), (1, 0)], 3)
