"""How the time and memory of the whole process grow with ten times the cells."""

from dataclasses import dataclass
from pathlib import Path

from .. import product
from ..context import Context, Suite
from ..markdown import figure, table, times

BOARDS = ["grid-walls05", "grid-walls20", "grid-rooms"]
GROWTH = 10


@dataclass
class Row:
    small_cells: int
    large_cells: int
    small_seconds: float
    large_seconds: float
    peak_bytes: int


def prepare(context: Context, case: str) -> list[Path]:
    _ = context.tools.gridflow
    return [context.cache.family(case, context.scale * by, context.seed).text for by in (1, GROWTH)]


def count_cells(board: Path) -> int:
    with board.open("rb") as file:
        return len(file.readline().rstrip()) ** 2


def measure(context: Context, case: str) -> Row:
    def solve(board: Path) -> product.Solved:
        return product.solve(context.tools.gridflow, board, "--variant=rooks", limit=300, peak=True)

    small_board, large_board = prepare(context, case)
    smalls, larges = [solve(small_board)], [solve(large_board)]
    for _ in range(1, context.rounds_for(larges[0].whole)):
        smalls.append(solve(small_board))
        larges.append(solve(large_board))
    small, large = (min(run.whole for run in runs) for runs in (smalls, larges))
    peak = max(run.peak_bytes for run in larges)
    return Row(count_cells(small_board), count_cells(large_board), small, large, peak)


def cells(case: str, row: Row) -> list[str]:
    growth, per_cell = row.large_seconds / row.small_seconds, row.peak_bytes / row.large_cells
    return [
        case,
        f"{row.small_cells:,}",
        figure(row.small_seconds),
        f"{row.large_cells:,}",
        figure(row.large_seconds),
        times(growth),
        figure(per_cell),
    ]


def render(rows: dict[str, Row]) -> str:
    header = "Board | Cells: | Seconds: | Cells: | Seconds: | Growth: | Peak bytes a cell:"
    return table(header, [cells(case, row) for case, row in rows.items()])


SUITE = Suite(
    "scaling", "time and memory with ten times the cells", Row, lambda _: BOARDS, prepare, measure, render
)
