"""`linear_sum_assignment` against scipy's."""

import itertools
import tracemalloc
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import pytest
import scipy.optimize

from gridflow import linear_sum_assignment


def outcome(solver: Callable[..., Any], costs: Any, maximize: bool) -> Any:
    try:
        return [(lines.dtype, lines.tolist()) for lines in solver(costs, maximize=maximize)]
    except (TypeError, ValueError) as error:
        return type(error), str(error)


def assert_as_scipy(costs: Any, maximize: bool = False) -> None:
    expected = outcome(scipy.optimize.linear_sum_assignment, costs, maximize)
    assert outcome(linear_sum_assignment, costs, maximize) == expected


@pytest.mark.parametrize("maximize", [False, True])
def test_random_floats_with_forbidden_pairs(maximize: bool) -> None:
    rng = np.random.default_rng(1)
    for _ in range(300):
        costs = rng.normal(size=rng.integers(0, 12, 2)) * 10.0 ** rng.integers(-20, 20)
        costs[rng.random(costs.shape) < rng.choice([0, 0.3, 0.7])] = -np.inf if maximize else np.inf
        assert_as_scipy(costs, maximize)


@pytest.mark.parametrize("shape", [(300, 300), (200, 400), (400, 200)])
def test_large_tables(shape: tuple[int, int]) -> None:
    assert_as_scipy(np.random.default_rng(2).random(shape))


@pytest.mark.parametrize("dtype", ["?", "i1", "u1", "i4", "u4", "i8", "u8", "f2", "f4", ">f8", ">i8", ">u8"])
@pytest.mark.parametrize("maximize", [False, True])
def test_every_type_with_ties_reaches_scipys_total(dtype: str, maximize: bool) -> None:
    rng = np.random.default_rng(3)
    for _ in range(20):
        costs = rng.integers(0, 5, rng.integers(1, 9, 2)).astype(dtype)
        rows, columns = linear_sum_assignment(costs, maximize)
        assert len(set(rows)) == len(set(columns)) == min(costs.shape) and sorted(rows) == list(rows)
        assert (
            costs[rows, columns].sum() == costs[scipy.optimize.linear_sum_assignment(costs, maximize)].sum()
        )


def test_every_layout() -> None:
    costs = np.random.default_rng(4).random((9, 14))
    unaligned = np.frombuffer(b"\0" + costs.tobytes(), offset=1).reshape(costs.shape)
    views = [costs.T, np.asfortranarray(costs), costs[::-1, ::2], unaligned, np.ma.array(costs)]
    for table in [*views, costs.tolist(), pd.DataFrame(costs)]:
        assert_as_scipy(table)


@pytest.mark.parametrize(
    "costs",
    [
        *(3, [], [1, 2], [[]], [[[1]]], np.zeros((0, 3)), [[1, 2], [3]], [["a"]], [["1"]], [[None]], [[1j]]),
        *([[10**30, 1]], [[np.nan, 1]], [[np.inf, 1]], [[-np.inf, 1]], [[np.inf]], np.array([[1j]])),
        *(np.array([["1"]]), np.array([[1]], object), [[1e308, 1.7e308], [1.7e308, 1e308]], np.ones((4, 4))),
    ],
)
@pytest.mark.parametrize("maximize", [False, True])
def test_odd_input_fares_as_in_scipy(costs: Any, maximize: bool) -> None:
    assert_as_scipy(costs, maximize)


@pytest.mark.parametrize(("dtype", "base"), [("i8", 2**63 - 9), ("i8", -(2**63)), ("u8", 2**64 - 9)])
def test_integers_beyond_a_floats_digits_are_exact(dtype: str, base: int) -> None:
    small = np.random.default_rng(5).integers(0, 9, (5, 5))
    totals = [small[range(5), order].sum() for order in itertools.permutations(range(5))]
    costs = (small.astype(object) + base).astype(dtype)
    assert small[linear_sum_assignment(costs)].sum() == min(totals)
    assert small[linear_sum_assignment(costs, True)].sum() == max(totals)


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("maximize", [False, True])
def test_numpy_makes_no_copy_of_contiguous_floats(order: Any, maximize: bool) -> None:
    costs = np.random.default_rng(6).random((200, 200)).copy(order)
    tracemalloc.start()
    linear_sum_assignment(costs, maximize)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < costs.nbytes / 4
