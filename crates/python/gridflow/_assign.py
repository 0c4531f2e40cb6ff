"""The assignment problem, with scipy's interface."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import EXACT_IN_FLOATS, exact, objects, packed

Indices = NDArray[np.intp]

DOUBLE = np.dtype(np.float64)

# Sums of costs below this fit in 128 bits.
LARGEST = 2**100


def linear_sum_assignment(cost_matrix: ArrayLike, maximize: bool = False) -> tuple[Indices, Indices]:
    """Pair every row, or every column if those are fewer, at the least total cost.

    It stands in for `scipy.optimize.linear_sum_assignment`, and returns the rows in order and their columns.
    `inf` forbids a pair; with `maximize`, `-inf` does. Integers are compared exactly.

    Raises `ValueError` for anything but a matrix, for NaN or the other infinity, and if the forbidden pairs
    leave no full assignment.
    """
    costs = np.asarray(cost_matrix)
    # A small table is solved in microseconds, so the usual one skips the tests below.
    if costs is cost_matrix and costs.dtype is DOUBLE and costs.ndim == 2 and costs.flags.carray:
        return _native.assign_floats(costs, bool(maximize))
    if costs is not cost_matrix and (integers := _rounded_integers(cost_matrix, costs, maximize)):
        return _native.assign_large(costs.shape, integers)
    if costs.dtype.kind not in "biu" and costs.dtype != np.float64:
        # As in scipy, a list may hold whatever converts, but an array must convert without loss.
        is_array = isinstance(cost_matrix, np.ndarray)
        costs = costs.astype(np.float64, casting="safe") if is_array else np.asarray(cost_matrix, np.float64)
    if costs.ndim != 2:
        raise ValueError(f"expected a matrix (2-D array), got a {costs.ndim} array")
    if costs.flags.f_contiguous and not costs.flags.c_contiguous:
        columns, rows = _assign(costs.T, bool(maximize))
        order = rows.argsort()
        return rows[order], columns[order]
    return _assign(costs, bool(maximize))


def _rounded_integers(cost_matrix: ArrayLike, costs: NDArray[Any], maximize: bool) -> list[int | None] | None:
    """The costs to minimise, if all are integers or forbidden, and numpy has no integer type for them."""
    if costs.ndim != 2 or costs.dtype.kind not in "fO":
        return None
    if costs.dtype.kind == "f" and np.abs(costs).max(initial=0, where=np.isfinite(costs)) < EXACT_IN_FLOATS:
        return None
    sign = -1 if maximize else 1
    integers: list[int | None] = []
    for entry in objects(exact(cost_matrix)).ravel().tolist():
        is_whole = entry.is_integer() if isinstance(entry, float) else isinstance(entry, int | np.integer)
        if isinstance(entry, float) and entry == sign * math.inf:
            integers.append(None)
        elif is_whole and abs(int(entry)) < LARGEST:
            integers.append(sign * int(entry))
        else:
            return None
    return integers


def _assign(costs: NDArray[Any], maximize: bool) -> tuple[Indices, Indices]:
    if costs.dtype.kind == "f":
        return _native.assign_floats(packed(costs, np.float64), maximize)
    if costs.dtype.kind == "u" and costs.dtype.itemsize == 8:
        # Taking the same amount off every cost changes no optimum. This one brings them all within int64.
        costs = (costs - np.uint64(2**63 if costs.max(initial=0) >> np.uint64(63) else 0)).view(np.int64)
    return _native.assign_integers(packed(costs, np.int64), maximize)
