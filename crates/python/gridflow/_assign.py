"""The assignment problem, with scipy's interface."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import packed

Indices = NDArray[np.intp]


def linear_sum_assignment(cost_matrix: ArrayLike, maximize: bool = False) -> tuple[Indices, Indices]:
    """Pair every row, or every column if those are fewer, at the least total cost.

    It stands in for `scipy.optimize.linear_sum_assignment`, and returns the rows in order and their columns.
    `inf` forbids a pair; with `maximize`, `-inf` does. Integers of up to 64 bits are compared exactly.

    Raises `ValueError` for anything but a matrix, for NaN or the other infinity, and if the forbidden pairs
    leave no full assignment.
    """
    costs = np.asarray(cost_matrix)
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


def _assign(costs: NDArray[Any], maximize: bool) -> tuple[Indices, Indices]:
    if costs.dtype.kind == "f":
        return _native.assign_floats(packed(costs, np.float64), maximize)
    if costs.dtype.kind == "u" and costs.dtype.itemsize == 8:
        # Taking the same amount off every cost changes no optimum. This one brings them all within int64.
        costs = (costs - np.uint64(2**63 if costs.max(initial=0) >> np.uint64(63) else 0)).view(np.int64)
    return _native.assign_integers(packed(costs, np.int64), maximize)
