"""Runs the gridflow binary."""

import json
import tempfile
from dataclasses import dataclass
from pathlib import Path

from . import process

LIMIT = 60.0
ONE_THREAD = "--threads=1"


@dataclass(frozen=True)
class Solved:
    """One `gridflow solve`, with the seconds of the whole process and of its stages."""

    value: int
    whole: float
    read: float
    reduce: float
    solve: float
    check: float
    peak_bytes: int


def solve(binary: Path, file: Path, *options: str, limit: float = LIMIT, peak: bool = False) -> Solved:
    """Solve a file that has a folder to itself. The peak memory is 0 unless `peak` asks for it."""
    command: process.Command = [binary, "solve", file, "--format", "value", "--stats", *options]
    process.warm(file.parent.glob("*.*"))
    with tempfile.TemporaryFile() as stdout:
        if peak:
            finished, peak_bytes = process.run_with_peak(command, stdout, limit)
        else:
            finished, peak_bytes = process.run(command, stdout, limit), 0
        stdout.seek(0)
        printed = stdout.read()
    try:
        value = int(printed)
        stats = json.loads(finished.stderr[finished.stderr.index("{") : finished.stderr.rindex("}") + 1])
        stages = {stage: float(stats["seconds"][stage]) for stage in ("read", "reduce", "solve", "check")}
    except (ValueError, KeyError) as error:
        raise process.Failure(f"gridflow printed {printed[:200]!r} and {finished.stderr[:600]!r}") from error
    return Solved(value, finished.seconds, peak_bytes=peak_bytes, **stages)
