"""Problems as files and as keywords."""

import json
import math
import pickle
import tomllib
from decimal import Decimal
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linear_sum_assignment

import gridflow
from gridflow import solve

ROWS = [".X..", "....", "XX..", "...."]
MASK = np.array([[symbol == "." for symbol in row] for row in ROWS])
COSTS = np.array([[4, 1, 3], [2, 0, 5]])


def cells(result: gridflow.Result) -> Any:
    assert result.cells is not None
    return result.cells.tolist()


def test_every_example_is_the_same_as_a_file_and_as_keywords(examples: Path) -> None:
    paths = [path for path in examples.glob("*.toml") if "expect" in path.read_text("utf-8")]
    assert len(paths) > 20
    for path in paths:
        result = solve(path)
        keys = {key.replace("-", "_"): value for key, value in tomllib.loads(path.read_text("utf-8")).items()}
        assert solve(**{"name": path.stem, **keys}).to_json() == result.to_json()
        for field, value in result.to_dict().items():
            assert (cells(result) if field == "cells" else getattr(result, field)) == value
            assert hasattr(gridflow.Result, field) or field in gridflow.Result.__annotations__
        assert gridflow.verify(path, result).value == result.value
        if result.mask is not None:
            assert len(result.to_frame().drop_duplicates(["row", "column"])) == result.mask.sum()


@pytest.mark.parametrize(
    "board",
    [
        *(
            "\n".join(ROWS),
            ROWS,
            tuple(ROWS),
            np.array(ROWS),
            [list(row) for row in ROWS],
            MASK,
            MASK.tolist(),
        ),
        *(np.asfortranarray(MASK), np.where(MASK, ".", "#"), np.where(MASK, b".", b"#"), pd.DataFrame(MASK)),
    ],
)
def test_every_form_of_a_board(board: Any) -> None:
    assert solve(board=board).to_json() == solve(board=ROWS).to_json()
    weights = np.arange(16).reshape(4, 4)
    expected = solve(board=ROWS, weights=weights.tolist())
    assert solve(board=board, weights=weights).to_json() == expected.to_json()
    assert expected.value == weights[expected.mask].sum() and not (expected.mask & ~MASK).any()


def test_a_board_of_numbers_needs_tiles() -> None:
    assert solve(board=MASK.astype(int), tiles={0: "wall", 1: "open"}).value == 5
    with pytest.raises(gridflow.Error, match="name the digits"):
        solve(board=MASK.astype(int))


def test_a_bare_file_takes_rules_and_weights(examples: Path) -> None:
    Path("hall.txt").write_text("...\n...\n...\n")
    Path("weights.csv").write_text("1,2\n3,9\n")
    assert solve("hall.txt", variant="knights").value == 5
    assert solve("hall.txt", moves="king").value == 4
    assert solve("hall.txt", weights=2 * np.eye(3)).value == 6
    assert solve(board=np.ones((2, 2), bool), weights_file=Path("weights.csv")).value == 10
    with pytest.raises(gridflow.Error, match="has its own keys"):
        solve("rota.toml", goal="min")


def test_assignments_with_gaps_agree_with_scipy() -> None:
    rng = np.random.default_rng(1)
    for _ in range(30):
        costs = rng.normal(size=rng.integers(3, 9, 2))
        costs[0, 0] = costs[1, 2] = np.inf
        best = linear_sum_assignment(costs)
        for weights in (costs, np.where(costs == np.inf, np.nan, costs), np.ma.masked_invalid(costs)):
            result = solve(variant="assignment", weights=weights)
            assert cells(result) == np.transpose(best).tolist()
            assert result.value == pytest.approx(costs[best].sum())


def test_dominoes_agree_with_networkx() -> None:
    rng = np.random.default_rng(2)
    for _ in range(20):
        floor = rng.random((6, 7)) < 0.7
        graph = nx.grid_2d_graph(6, 7).subgraph(map(tuple, np.argwhere(floor).tolist()))
        assert solve(variant="dominoes", board=floor).value == len(nx.max_weight_matching(graph))


@pytest.mark.parametrize("dtype", ["i1", "u2", "i4", "u8", "f2", "f4", "f8", ">i4", ">f8", "g", "O"])
def test_weights_of_every_type_and_order(dtype: str) -> None:
    costs = COSTS.astype(dtype)
    for weights in (costs, np.asfortranarray(costs), np.repeat(costs, 2, axis=1)[:, ::2]):
        result = solve(variant="assignment", weights=weights)
        assert (result.value, cells(result)) == (3, [[0, 1], [1, 0]]) and isinstance(result.value, int)


def test_numbers_stay_exact() -> None:
    assert solve(weights=np.array([[2**64 - 1, 0], [0, 2**64 - 2]], np.uint64)).value == 2**65 - 3
    assert solve(weights=[[10**30 + 1, 0.5], [None, 2]]).value == 10**30 + 3
    assert solve(weights=pd.DataFrame({"a": [2**60 + 1, 0], "b": [0.5, 2.0]})).value == 2**60 + 3
    for tenths in (np.diag([0.1, 0.2]), np.diag([0.1, 0.2]).astype("f4"), [[Decimal("0.1"), 0], [0, 0.2]]):
        assert solve(weights=tenths).value == 0.3


def test_weights_that_are_not_finite_rule_out_open_cells() -> None:
    assert cells(solve(board=["..#."], weights=[[-math.inf, 2, math.nan, math.nan]])) == [[0, 1]]
    walk = {"kind": "paths", "goal": "fill", "board": ["S.T"]}
    assert solve(weights=[[0, math.inf, 0]], **walk).count == 0  # type: ignore[arg-type]
    assert solve(weights=[[0, math.nan, 0]], **walk).count == 1  # type: ignore[arg-type]


@pytest.mark.parametrize("dtype", ["float64", "Int64", "Float32", "object"])
def test_a_frame_brings_its_labels_and_gaps(dtype: str) -> None:
    wishes = pd.DataFrame([[5, None, 2], [None, 4, 3]], [101, 102], ["early_shift", "Zoë", 'a "b"']).astype(
        dtype
    )
    most = pd.Series({102: 2, 101: 1})
    result = solve(weights=wishes, lines=[{"along": "row", "max": most, "through_walls": True}, "column"])
    assert result.labels == {"rows": ["101", "102"], "columns": ["early_shift", "Zoë", 'a "b"']}
    assert result.to_frame().to_dict("list") == {
        "row": [101, 102, 102],
        "column": ["early_shift", "Zoë", 'a "b"'],
        "amount": [1, 1, 1],
        "weight": [5, 4, 3],
    }
    assert solve(weights=wishes, lines=[{"along": "column", "max": {"early_shift": 0}}]).value == 7


def test_tables_of_amounts_and_sides() -> None:
    lines = [{"along": "row", "max": np.array([3, 4])}, {"along": "column", "max": math.inf}]
    result = solve(weights=COSTS, capacity=np.array([[2, 9, 9], [9, 9, 1]]), lines=lines)
    assert (result.value, result.amounts) == (22, [2, 1, 3, 1])
    assert result.to_frame().amount.tolist() == result.amounts
    sides = {"right": np.array([[5, 0.5]]), "down": np.zeros((0, 3))}
    fenced = solve(kind="cut", board="S.T", sides=sides)
    assert (fenced.value, fenced.sides) == (0.5, [[[0, 1], [0, 2]]])
    assert solve(weights=COSTS, goal=["most", "lightest"]).values == [2, 3]


def test_groups_go_by_the_labels_of_a_frame() -> None:
    wishes = pd.DataFrame([[5, 4], [4, 5], [1, 2]], ["Ada", "Ben", "Cy"], ["Mon", "Tue"])
    lines: list[Any] = [{"along": "column", "max": 2}, {"rows": ["Ada", "Ben"], "columns": "each"}]
    assert cells(solve(weights=wishes, lines=lines)) == [[0, 0], [1, 1], [2, 0], [2, 1]]
    lines.append({"rows": {"new_staff": ["Cy"]}, "max": {"new_staff": 1}})
    assert solve(weights=wishes, lines=lines).value == 12


def test_solutions() -> None:
    listed = gridflow.solutions(size=(3, 3), limit=10)
    assert len({str(cells(result)) for result in listed}) == len(listed) == 6 and listed[0].all_listed
    some = gridflow.solutions(size=(3, 3), limit=2)
    assert [(result.solution, result.all_listed) for result in some] == [(1, False), (2, False)]


def test_infeasible_is_a_status(examples: Path) -> None:
    result = solve("short-staffed.toml")
    assert (result.status, result.value, result.cells, result.mask) == ("infeasible", None, None, None)
    assert result.reason and repr(result.reason) in repr(result)
    assert len(gridflow.solutions("short-staffed.toml", limit=3)) == 1


def test_flags() -> None:
    result = solve(board=["..", "#."], explain=True, stats=True, algorithm="dinic")
    assert result.unique and result.stats and result.stats["algorithm"] == "dinic"
    assert solve(board=".").stats is None and not hasattr(result, "valeu")
    assert solve(variant="queens", size=(300, 300), time_limit=0).status == "limit"


def test_threads_do_not_change_a_result() -> None:
    keys: dict[str, Any] = {"kind": "select", "boundary": 2}
    keys["weights"] = np.random.default_rng(3).integers(-9, 10, (60, 60))
    assert solve(**keys, threads=2).to_json() == solve(**keys).to_json()


def test_pictures(examples: Path) -> None:
    result = solve("rota.toml")
    assert "Zoë" in "".join(ElementTree.fromstring(str(result._repr_svg_())).itertext())
    result.draw("rota.png", proof=True)
    assert Path("rota.png").read_bytes().startswith(b"\x89PNG")
    assert solve("pipes.max")._repr_svg_() is None


def test_verify_takes_masks_dicts_and_files(examples: Path) -> None:
    Path("answer.json").write_text(json.dumps({"cells": [[0, 1], [1, 0]]}))
    for answer in (np.eye(2, dtype=bool), {"cells": np.array([[0, 0], [1, 1]])}, "answer.json"):
        assert gridflow.verify(answer=answer, size=(2, 2)).value == 2
    for wrong in (np.ones((2, 2), bool), {"cells": [[0, 0]]}, solve(size=(1, 2))):
        with pytest.raises(gridflow.Refused):
            gridflow.verify(answer=wrong, size=(2, 2))
    with pytest.raises(gridflow.Error, match="the mask has 3 rows"):
        gridflow.verify(answer=np.eye(3, dtype=bool), size=(2, 2))


def test_a_missed_expect_is_refused() -> None:
    with pytest.raises(gridflow.Refused, match="expected 4, but the result is 5"):
        solve(board=MASK, expect=4)


def test_warnings_point_at_the_caller() -> None:
    with pytest.warns(gridflow.InputWarning, match="use no weights") as caught:
        result = solve(variant="dominoes", weights=COSTS)
    assert [(str(one.message), one.filename) for one in caught] == [(result.warnings[0], __file__)]
    with pytest.warns(gridflow.InputWarning, match="rounded"):
        assert solve(weights=np.array([[1e-300, 1]])).value == 1
    with pytest.raises(gridflow.Error, match="use no weights"):
        solve(variant="dominoes", weights=COSTS, strict=True)


def test_an_error_in_a_file_has_its_place(examples: Path) -> None:
    Path("problem.toml").write_text("\n\nkind = 'plaec'\n")
    with pytest.raises(gridflow.Error, match="problem.toml:3:8: unknown kind") as caught:
        solve(variant="problem.toml", board=MASK)
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (copy.position, str(copy)) == ((3, 8), str(caught.value))


NESTED: list[Any] = []
NESTED.append(NESTED)


@pytest.mark.parametrize(
    ("message", "keys"),
    [
        ("there is no board", {}),
        ("cannot read", {"problem": "missing.toml"}),
        ("not a path", {"problem": COSTS}),
        ("^varient: unknown key `varient`; did you mean `variant`", {"board": "..\n..", "varient": "rooks"}),
        ("^lines: unknown key `mx`", {"board": MASK, "lines": [{"along": "row", "mx": 1}]}),
        ("^lines: the value is nested", {"board": MASK, "lines": NESTED}),
        ("^moves: a problem cannot hold a set", {"board": MASK, "moves": {(0, 1)}}),
        ("^board: row 2", {"board": ["..", "."]}),
        ("^weights: row 2", {"weights": [[1, 2], [3]]}),
        ("at least one row", {"weights": np.zeros((0, 3))}),
        (r"shape \(2, 2, 2\)", {"weights": np.zeros((2, 2, 2))}),
        ("array of complex128", {"weights": COSTS * 1j}),
        ("row 1, column 2 is 'x'", {"weights": [[1, "x"]]}),
        ("row 1, column 1 is 1e300", {"weights": np.array([[1e300]])}),
        ("row 1, column 2 is inf", {"weights": [[1, math.inf]]}),
        ("the cell is fixed", {"board": "R", "weights": [[math.nan]]}),
        ("2 rows of 3, but the board has 4", {"board": MASK, "weights": COSTS}),
        ("2 rows of 3, but the board has 4", {"board": ROWS, "weights": COSTS}),
        ("both give the problem", {"board": MASK, "size": (4, 4)}),
        ("^read: an array or a frame", {"weights": pd.DataFrame(COSTS), "read": {"ignore": ["1"]}}),
        ("255 different symbols", {"board": np.arange(400).reshape(20, 20)}),
        ("`a` is used twice", {"weights": pd.DataFrame(COSTS, ["a", "a"])}),
        ("labels differ", {"weights": pd.DataFrame(COSTS, [1, 2]), "board": pd.DataFrame(COSTS > 0, [2, 3])}),
        ("500", {"size": (10**6, 10**6)}),
        ("number of threads is 0", {"board": MASK, "threads": 0}),
        ("unknown algorithm", {"board": MASK, "algorithm": "magic"}),
        ("time limit is NaN", {"board": MASK, "time_limit": math.nan}),
    ],
)
def test_bad_input(message: str, keys: dict[str, Any]) -> None:
    with pytest.raises(gridflow.Error, match=message):
        solve(**keys)
