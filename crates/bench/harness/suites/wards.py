"""Ward rotas with soft rules: what gridflow, HiGHS and CP-SAT each reach in a minute."""

import json
import math
import subprocess
import time
from dataclasses import dataclass

from .. import process
from ..context import Context, Suite
from ..instances.cache import Files
from ..instances.searches import ward
from ..markdown import figure, table
from .searches import PEERS, RUNNER, exported

MINUTE = 60.0


@dataclass
class Row:
    """By solver. One that found no answer has no entry. The goal is maximized."""

    values: dict[str, int]
    bounds: dict[str, int]
    seconds: dict[str, float]

    def add(self, solver: str, value: int, bound: float, seconds: float) -> None:
        self.values[solver], self.seconds[solver] = value, seconds
        self.bounds[solver] = math.floor(bound + 1e-4)


def prepare(context: Context, case: str) -> Files:
    people, days, shifts = map(int, case.partition(":")[2].split("x"))
    key = case.replace(":", "-")
    folder = context.cache.folder(
        key, context.seed, lambda rng, to: ward(rng, people, days, shifts).write(to)
    )
    return exported(context, folder)


def printed(command: process.Command) -> str:
    """The exit status is not looked at, since running out of time is an outcome here."""
    return subprocess.run(command, capture_output=True, text=True, timeout=10 * MINUTE, check=False).stdout


def measure(context: Context, case: str) -> Row:
    files, limit, row = prepare(context, case), f"{MINUTE * min(1.0, context.scale):g}", Row({}, {}, {})
    start = time.perf_counter()
    text = printed([context.tools.gridflow, "solve", files.text, "--format", "json", "--time-limit", limit])
    if not text:
        raise process.Failure("gridflow gave no result")
    if (ours := json.loads(text)).get("value") is not None:
        row.add("gridflow", ours["value"], ours.get("bound") or ours["value"], time.perf_counter() - start)
    for peer in PEERS:
        if words := printed([*RUNNER, peer, files.packed, limit]).split()[1:]:
            row.add(peer, int(words[0]), float(words[2]), float(words[1]))
    if row.values and max(row.values.values()) > min(row.bounds.values()):
        raise process.Failure(f"an answer beats a bound: {row}")
    return row


def cells(row: Row, solver: str) -> list[str]:
    if solver not in row.values:
        return ["none", "", ""]
    return [str(row.values[solver]), str(row.bounds[solver]), figure(row.seconds[solver])]


def render(rows: dict[str, Row]) -> str:
    lines = [
        [case, solver, *cells(row, solver)] for case, row in rows.items() for solver in ("gridflow", *PEERS)
    ]
    return table("People × days × shifts | Solver | Best answer: | Bound: | Seconds:", lines)


SUITE = Suite(
    "wards",
    "ward rotas with soft rules: the best answers in a minute",
    Row,
    lambda _: ["ward:14x14x2", "ward:30x28x3"],
    prepare,
    measure,
    render,
)
