"""The Python package's `linear_sum_assignment` against scipy's, conversion included."""

import importlib
import math
import sys
import time
from dataclasses import dataclass
from functools import cache
from types import ModuleType

import numpy as np

from ..context import Context, Suite
from ..markdown import figure, table
from ..process import Failure
from ..tools import ROOT, call
from . import standings

# The rows and columns of each case at scale 1.
SHAPES = {
    "floats": (1500, 1500),
    "floats-wide": (750, 3000),
    "floats-small": (50, 50),
    "integers": (1500, 1500),
}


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


def measure(context: Context, case: str) -> Row:
    rows, columns = (max(1, round(lines * math.sqrt(context.scale))) for lines in SHAPES[case])
    rng = np.random.default_rng(context.seed)
    costs = rng.integers(0, 10**6, (rows, columns)) if case == "integers" else rng.random((rows, columns))
    modules = {"gridflow": install(), "scipy": importlib.import_module("scipy.optimize")}
    seconds = dict.fromkeys(modules, math.inf)
    totals = {}
    for _ in range(context.repeats):
        for name, module in modules.items():
            start = time.perf_counter()
            pairs = module.linear_sum_assignment(costs)
            seconds[name] = min(seconds[name], time.perf_counter() - start)
            totals[name] = float(costs[pairs].sum())
    if not math.isclose(totals["gridflow"], totals["scipy"], rel_tol=1e-12):
        raise Failure(f"the values disagree: {totals}")
    return Row(rows, columns, **seconds)


def render(rows: dict[str, Row]) -> str:
    lines = []
    for case, row in rows.items():
        speed_up = standings.speed_up(row.scipy / row.gridflow)
        milliseconds = [figure(1000 * seconds) for seconds in (row.gridflow, row.scipy)]
        lines.append([case, f"{row.rows:,} × {row.columns:,}", *milliseconds, speed_up])
    return table("Costs | Size: | gridflow, ms: | scipy, ms: | Speed-up:", lines)


SUITE = Suite(
    "python",
    "linear_sum_assignment from Python, against scipy's",
    Row,
    lambda _: list(SHAPES),
    lambda _context, _case: install(),
    measure,
    render,
)
