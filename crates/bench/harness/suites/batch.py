"""Many small problems, on one thread and on two."""

import hashlib
import tempfile
from dataclasses import dataclass
from pathlib import Path

from .. import process
from ..context import Context, Suite
from ..instances.arrays import sized
from ..instances.problems import small_problems
from ..markdown import figure, table, times


@dataclass
class Row:
    """An entry for one job, and one for two."""

    problems: int
    seconds: list[float]
    peak_bytes: list[int]


def prepare(context: Context, case: str) -> tuple[Path, int]:
    _ = context.tools.gridflow
    tenth = sized(10_000, context.scale, 1)
    folder = context.cache.folder(f"batch-{10 * tenth}", context.seed, small_problems(10 * tenth))
    return (folder / "0", tenth) if case == "tenth" else (folder, 10 * tenth)


def measure(context: Context, case: str) -> Row:
    folder, problems = prepare(context, case)
    digests = set()

    def run(jobs: int) -> tuple[float, int]:
        command: process.Command = [
            context.tools.gridflow,
            "batch",
            folder,
            f"--jobs={jobs}",
            "--format=jsonl",
        ]
        with tempfile.TemporaryFile() as stdout:
            finished, peak = process.run_with_peak(command, stdout, limit=300)
            stdout.seek(0)
            results = stdout.read()
        if (lines := results.count(b"\n")) != problems:
            raise process.Failure(f"{problems} problems gave {lines} results")
        digests.add(hashlib.sha256(results).digest())
        return finished.seconds, peak

    process.warm(folder.rglob("*.toml"))
    first = run(1)
    rounds = context.rounds_for(first[0])
    one = min([first, *(run(1) for _ in range(1, rounds))])
    two = min(run(2) for _ in range(rounds))
    if len(digests) > 1:
        raise process.Failure("the results differ from run to run")
    return Row(problems, [one[0], two[0]], [one[1], two[1]])


def render(rows: dict[str, Row]) -> str:
    header = "Problems: | `--jobs 1`, s: | `--jobs 2`, s: | Speed-up: | Peak MB, 1 job: | Peak MB, 2 jobs:"
    lines = [
        [f"{row.problems:,}", *map(figure, row.seconds), times(row.seconds[0] / row.seconds[1])]
        + [figure(peak / 1e6) for peak in row.peak_bytes]
        for row in rows.values()
    ]
    return table(header, lines)


SUITE = Suite(
    "batch",
    "100,000 small problems on one thread and on two",
    Row,
    lambda _: ["tenth", "all"],
    prepare,
    measure,
    render,
)
