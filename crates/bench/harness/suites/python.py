"""The Python package against scipy on scipy's own input. Each time is of the whole call."""

import importlib
import math
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from types import ModuleType
from typing import Any

import numpy as np

from ..context import Context, Suite
from ..markdown import figure, table
from ..process import Failure
from ..tools import ROOT, call
from . import standings

# The rows and columns of each case at scale 1. Those of an assignment are dense.
SHAPES = {
    "assign-floats": (1500, 1500),
    "assign-floats-wide": (750, 3000),
    "assign-floats-small": (50, 50),
    "assign-integers": (1500, 1500),
    "max-flow-small": (5000, 5000),
    "max-flow": (200_000, 200_000),
    "matching-small": (5000, 5000),
    "matching": (200_000, 200_000),
    "weighted-matching-small": (5000, 5000),
    "weighted-matching": (50_000, 50_000),
}
ENTRIES_PER_ROW = 5

# A quick call is made again and again for this long, and the least time counts.
LEAST_SECONDS = 0.1

# A call, and how to read the optimum from what it returns.
Runner = tuple[Callable[[], Any], Callable[[Any], Any]]


@dataclass
class Row:
    rows: int
    columns: int
    gridflow: float
    scipy: float


@cache
def install() -> ModuleType:
    """Build the release wheel, install it beside the peers, and import it."""
    call([sys.executable, "-m", "pip", "install", "--quiet", "--force-reinstall", "--no-deps", ROOT])
    importlib.invalidate_caches()
    return importlib.import_module("gridflow")


def runners(case: str, rows: int, columns: int, rng: np.random.Generator) -> tuple[Runner, Runner]:
    """Ours and scipy's."""
    gridflow = install()
    optimize, sparse = importlib.import_module("scipy.optimize"), importlib.import_module("scipy.sparse")
    if case.startswith("assign"):
        shape = rows, columns
        costs = rng.integers(0, 10**6, shape) if case == "assign-integers" else rng.random(shape)
        return (
            (lambda: gridflow.linear_sum_assignment(costs), lambda pairs: costs[pairs].sum()),
            (lambda: optimize.linear_sum_assignment(costs), lambda pairs: costs[pairs].sum()),
        )
    heads = rng.integers(0, columns, (rows, ENTRIES_PER_ROW), np.int32)
    if case.startswith("weighted"):
        # scipy needs a matching that covers every row.
        heads[:, 0] = rng.permutation(columns)
    tails = np.repeat(np.arange(rows, dtype=np.int32), ENTRIES_PER_ROW)
    graph = sparse.csr_array(
        (rng.integers(1, 100, heads.size, np.int32), (tails, heads.ravel())), (rows, columns)
    )
    if case.startswith("max-flow"):
        sink = int(np.bincount(heads.ravel())[1:].argmax()) + 1
        return (
            (lambda: gridflow.max_flow(graph, 0, sink), lambda best: best.value),
            (lambda: sparse.csgraph.maximum_flow(graph, 0, sink), lambda best: best.flow_value),
        )
    if case.startswith("matching"):
        return (
            (lambda: gridflow.maximum_matching(graph), len),
            (lambda: sparse.csgraph.maximum_bipartite_matching(graph), lambda mates: (mates >= 0).sum()),
        )
    return (
        (lambda: gridflow.cheapest_largest_matching(graph), lambda best: best.value),
        (lambda: sparse.csgraph.min_weight_full_bipartite_matching(graph), lambda pairs: graph[pairs].sum()),
    )


def measure(context: Context, case: str) -> Row:
    factor = math.sqrt(context.scale) if case.startswith("assign") else context.scale
    rows, columns = (max(2, round(lines * factor)) for lines in SHAPES[case])
    pair = runners(case, rows, columns, np.random.default_rng(context.seed))
    seconds, optima = [math.inf, math.inf], [0.0, 0.0]
    for _ in range(context.repeats):
        for side, (run, optimum) in enumerate(pair):
            spent = 0.0
            while spent < LEAST_SECONDS:
                start = time.perf_counter()
                answer = run()
                taken = time.perf_counter() - start
                seconds[side], spent = min(seconds[side], taken), spent + taken
            optima[side] = float(optimum(answer))
    if not math.isclose(*optima, rel_tol=1e-12):
        raise Failure(f"the values disagree: {optima}")
    return Row(rows, columns, *seconds)


def render(rows: dict[str, Row]) -> str:
    lines = []
    for case, row in rows.items():
        speed_up = standings.speed_up(row.scipy / row.gridflow)
        milliseconds = [figure(1000 * seconds) for seconds in (row.gridflow, row.scipy)]
        lines.append([case, f"{row.rows:,} × {row.columns:,}", *milliseconds, speed_up])
    return table("Case | Size: | gridflow, ms: | scipy, ms: | Speed-up:", lines)


SUITE = Suite(
    "python",
    "assignments, flows and matchings from Python, against scipy's",
    Row,
    lambda _: list(SHAPES),
    lambda _context, _case: install(),
    measure,
    render,
)
