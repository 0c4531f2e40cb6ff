"""Models with Python's data, and their answers as series and frames."""

import pickle
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linear_sum_assignment

import gridflow
from gridflow import solve

ROADS = pd.DataFrame({"From": list("aab"), "To": list("bcc"), "Cost": [1, 5, 1.5], "Limit": [2, np.inf, 9]})
PLACES = pd.DataFrame({"Name": ["a", "c"], "Supply": [4, 0], "Demand": [0, 3]})

PAIRING: dict[str, Any] = {
    "variables": {"x": "binary for who, day in pay"},
    "rules": {
        "people": "sum(x[who, :]) <= 1 for who in distinct([who for who, day in pay])",
        "days": "sum(x[:, day]) <= 1 for day in distinct([day for who, day in pay])",
    },
    "goal": "maximize sum(pay[who, day] * x[who, day] for who, day in pay)",
}


def test_frames_are_records_as_files_are(tmp_path: Path) -> None:
    files = {}
    for name, frame in (("roads", ROADS), ("places", PLACES)):
        frame.to_csv(tmp_path / f"{name}.csv", index=False)
        files[name] = {"file": tmp_path / f"{name}.csv"}
    expected = solve(variant="transshipment", data=files)
    assert expected.value == 10 and expected["load"].tolist() == [2, 1, 2]
    for roads in (
        ROADS,
        ROADS.set_axis([7, 3, 5]),
        ROADS.set_index("From"),
        ROADS.to_dict("records"),
        ROADS.convert_dtypes(),
    ):
        result = solve(variant="transshipment", data={**files, "roads": roads})
        assert result.to_json() == expected.to_json()
    assert (
        gridflow.verify(
            answer=expected, variant="transshipment", data={"roads": ROADS, "places": PLACES}
        ).value
        == 10
    )


@pytest.mark.parametrize("days", [["Mon", "Tue", "Wed"], [3, 1, 2], pd.date_range("2025-03-01", periods=3)])
def test_a_table_by_labels_in_any_form(days: Any) -> None:
    pay = pd.DataFrame(np.random.default_rng(1).integers(1, 99, (3, 3)) / 10, ["Ada", "Ben", "Cy"], days)
    pay.iloc[0, 0] = np.nan
    rows, columns = linear_sum_assignment(pay.fillna(-np.inf), maximize=True)
    for table in (pay, pay.astype("Float32"), pay.stack(), pay.stack().to_dict()):
        result = solve(data={"pay": table}, **PAIRING)
        assert result.value == pytest.approx(pay.to_numpy()[rows, columns].sum())
        x = result["x"]
        assert (x.name, x.index.names, len(x)) == ("x", ["who", "day"], 8)
        assert x[x == 1].index.tolist() == list(zip(pay.index[rows], pay.columns[columns], strict=True))
        assert result.to_frame().values.tolist() == [[*key, 1] for key in x[x == 1].index]
        assert pickle.loads(pickle.dumps(result))["x"].equals(x)


@pytest.mark.parametrize(
    "pay",
    [
        *([0.1, 0.2, -1], (Decimal("0.1"), np.float32(0.2), np.int8(-1)), np.array([0.1, 0.2, -1], "f2")),
        *(pd.Series([-1, 0.2, 0.1], [2, 1, 0]), {0: 0.1, 1: 0.2, 2: -1}),
    ],
)
def test_numbers_in_any_list(pay: Any) -> None:
    result = solve(
        data={"pay": pay, "count": np.int64(3)},
        variables={"x": "binary for k in range(count)"},
        let={"taken": "sum(x)"},
        goal="maximize sum(pay[k] * x[k] for k in x)",
        show=["x", "taken"],
    )
    assert (result.value, result["x"].to_dict(), result["taken"]) == (0.3, {0: 1, 1: 1, 2: 0}, 2)
    with pytest.raises(gridflow.Error, match="choose one of x, taken"):
        result.to_frame()
    with pytest.raises(KeyError, match="it shows `x`, `taken`"):
        result["y"]


def test_arrays_of_any_depth_and_large_integers() -> None:
    cube = np.arange(8, dtype=np.uint64).reshape(2, 2, 2) + np.uint64(2**63)
    model = {"variables": {"x": "binary for name in names"}, "goal": "maximize cube[1, 0, 1] * sum(x)"}
    result = solve(data={"cube": cube, "names": pd.Series(["a", "b"])}, **model)
    assert result.value == 2 * (2**63 + 5) and result["x"].index.tolist() == ["a", "b"]


ON_BOARD: dict[str, Any] = {
    "variables": {"x": "binary for cell in open"},
    "rules": {"most": "sum(x[r, :]) <= most[r] for r in rows"},
    "goal": "maximize sum(weight[cell] * x[cell] for cell in open)",
}


@pytest.mark.parametrize(
    "index", [[1, 2, 0], ["b", "c", "a"], pd.date_range("2025-03-01", periods=3)[[1, 2, 0]]]
)
def test_data_goes_by_the_labels_of_a_board(index: Any) -> None:
    wishes = pd.DataFrame([[1, 2], [10, 25], [100, None]], index, ["Mon", "Tue"])
    most = pd.Series([1, 0, 0], sorted(index))
    for table in (most, most.to_dict()):
        result = solve(weights=wishes, data={"most": table}, **ON_BOARD)
        assert result.value == 100 and result.to_frame().values.tolist() == [[index[2], "Mon", 1]]
    assert "Mon" in str(result._repr_svg_())


def test_data_goes_into_a_problem_file(tmp_path: Path) -> None:
    (tmp_path / "wishes.csv").write_text("id,Mon,Tue\n1,1,2\n2,10,25\n0,100,7\n")
    (tmp_path / "model.toml").write_text(f"""
        board-file = "wishes.csv"
        read = {{ header = 1, row-labels = true }}
        goal = "{ON_BOARD["goal"]}"
        data.most = [2, 2, 2]
        variables.x = "{ON_BOARD["variables"]["x"]}"
        rules.most = "{ON_BOARD["rules"]["most"]}"
    """)
    assert solve(tmp_path / "model.toml").value == 145
    assert solve(tmp_path / "model.toml", data={"most": pd.Series([1, 0, 0])}).value == 100


@pytest.mark.parametrize(
    "board", [{"board": ["..", "#."]}, {"board": np.array([[1, 1], [0, 1]], bool)}, {"size": (2, 2)}]
)
def test_weights_beside_a_models_board(board: dict[str, Any]) -> None:
    assert solve(weights=np.array([[1, 2], [0, 4]]), data={"most": [1, 1]}, **board, **ON_BOARD).value == 6
    with pytest.raises(gridflow.Error, match="row 1, column 2 is NaN"):
        solve(weights=np.array([[1, np.nan], [0, 4]]), data={"most": [1, 1]}, **board, **ON_BOARD)


def test_the_variables_of_an_lp_file(tmp_path: Path) -> None:
    (tmp_path / "a.lp").write_text("Maximize\n 2 x + y\nSubject To\n x + y <= 4\nEnd\n")
    result = solve(tmp_path / "a.lp")
    assert (result["x"], result["y"]) == (4, 0)
    assert result.to_frame().to_dict("list") == {"name": ["x"], "value": [4]}


def test_the_time_limit_holds_while_data_is_converted() -> None:
    pay = np.append(np.ones(100_000), 1e300)
    assert solve(data={"pay": pay}, variables={"x": "binary"}, time_limit=0).status == "limit"


NESTED: list[Any] = []
NESTED.append(NESTED)


@pytest.mark.parametrize(
    ("message", "pay"),
    [
        ("^data.pay: a model cannot hold a set", {1, 2}),
        ("^data.pay: the value is nested", NESTED),
        ("^data.pay: 1e300 does not fit", [1e300]),
        ("^data.pay: 10+ does not fit", [10**50]),
        ("^data.pay: the key 'a' is there twice", pd.Series([1, 2], ["a", "a"])),
        (r"^rules.cheap, at `pay\[1\] \* x <= 1`: ", [1]),
    ],
)
def test_bad_data(message: str, pay: Any) -> None:
    with pytest.raises(gridflow.Error, match=message):
        solve(data={"pay": pay}, variables={"x": "binary"}, rules={"cheap": "x + pay[1] * x <= 1"})
