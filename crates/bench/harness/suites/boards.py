"""Time and memory of the whole process on large boards, and how an earlier gridflow compares."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from .. import process, product
from ..context import Context, Suite
from ..instances.arrays import sized
from ..markdown import figure, table
from . import standings

CASES = [
    *(f"{family}:1000" for family in ("pit", "seam", "enclose", "escape", "escape-fill")),
    "dominoes:2500",
    "bars:2000",
    "knights:2000",
    "select-noisy:1000",
    "select-noisy:2000",
    "assign-uniform:3000",
    "assign-points:3000",
    *(
        f"{family}:1000"
        for family in ("even-both", "even-amounts", "rooks-max-min", "pairs-twice", "walks-wide")
    ),
    "pairs-walls:800",
]
LIMIT = 120.0


@dataclass
class Row:
    seconds: float
    bytes_a_cell: float
    one_thread: float
    baseline: float | None


def prepare(context: Context, case: str) -> Path:
    _ = context.tools.gridflow
    return context.cache.problem(case, context.scale, context.seed) / "problem.toml"


def measure(context: Context, case: str) -> Row:
    file = prepare(context, case)

    def best(binary: Path, *options: str) -> product.Solved:
        solve = partial(product.solve, binary, file, *options, limit=LIMIT, peak=True)
        return context.best_of(solve, lambda run: run.whole)

    _, _, side = case.partition(":")
    ours = best(context.tools.gridflow)
    one_thread = best(context.tools.gridflow, product.ONE_THREAD).whole
    earlier = best(context.baseline) if context.baseline else None
    if earlier:
        process.agree({"gridflow": ours.value, "the baseline": earlier.value})
    cells = sized(int(side), context.scale, least=30) ** 2
    return Row(ours.whole, ours.peak_bytes / cells, one_thread, earlier.whole if earlier else None)


def render(rows: dict[str, Row]) -> str:
    header = "Board | Seconds: | One thread, s: | Peak bytes a cell:"
    lines = [
        [case, figure(row.seconds), figure(row.one_thread), figure(row.bytes_a_cell)]
        for case, row in rows.items()
    ]
    if any(row.baseline for row in rows.values()):
        header += " | Baseline, s: | Speed-up:"
        for line, row in zip(lines, rows.values(), strict=True):
            line += (
                [figure(row.baseline), standings.speed_up(row.baseline / row.seconds)]
                if row.baseline
                else ["–", "–"]
            )
    return table(header, lines)


SUITE = Suite(
    "boards", "cuts, walks and tilings on large boards", Row, lambda _: CASES, prepare, measure, render
)
