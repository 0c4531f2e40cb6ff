"""Runs one child process at a time, against the wall clock."""

import contextlib
import os
import select
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

Command = Sequence[str | Path]

LOAD_LIMIT = 300.0


class Failure(Exception):
    """A command failed, or two solvers disagreed."""


class TooSlow(Failure):
    """A command was stopped at its time limit."""


@dataclass(frozen=True)
class Finished:
    seconds: float
    stderr: str


@dataclass(frozen=True)
class Timed:
    value: int
    seconds: float


@contextlib.contextmanager
def started(command: Command, stdout: int | IO[bytes]) -> Iterator[subprocess.Popen[bytes]]:
    """A child in a process group of its own, which is killed if it outlives the block."""
    with subprocess.Popen(
        command, bufsize=0, stdout=stdout, stderr=subprocess.PIPE, process_group=0
    ) as child:
        try:
            yield child
        finally:
            if child.poll() is None:
                os.killpg(child.pid, signal.SIGKILL)


def finish(child: subprocess.Popen[bytes], command: Command, limit: float) -> tuple[bytes, str]:
    """Wait for a child to succeed, and return its standard output and error."""
    name = Path(command[0]).name
    try:
        stdout, stderr = child.communicate(timeout=limit)
    except subprocess.TimeoutExpired:
        raise TooSlow(f"{name} did not finish in {limit:.3g} s") from None
    text = stderr.decode(errors="replace").strip()
    if child.returncode:
        raise Failure(f"{name} ended with status {child.returncode}: {text[-600:]}")
    return stdout, text


def run(command: Command, stdout: IO[bytes], limit: float) -> Finished:
    """Time a whole process."""
    start = time.perf_counter()
    with started(command, stdout) as child:
        _, stderr = finish(child, command, limit)
    return Finished(time.perf_counter() - start, stderr)


def run_with_peak(command: Command, stdout: IO[bytes], limit: float) -> tuple[Finished, int]:
    """Time a whole process, and find its peak resident bytes.

    A child's `ru_maxrss` starts from the size of its parent, so the small GNU time is the parent here.
    """
    with tempfile.NamedTemporaryFile("r") as report:
        finished = run(["time", "--format=%M", f"--output={report.name}", *command], stdout, limit)
        return finished, 1024 * int(report.read())


def run_solver(command: Command, limit: float) -> Timed:
    """Run a runner, whose `limit` starts only when it says that its graph is ready."""
    with started(command, subprocess.PIPE) as child:
        assert child.stdout is not None
        if not select.select([child.stdout], [], [], LOAD_LIMIT)[0]:
            raise Failure(f"no graph was ready after {LOAD_LIMIT:g} s")
        child.stdout.readline()
        # The result, not the exit, ends the wait: freeing a big graph takes time too.
        if not select.select([child.stdout], [], [], limit)[0]:
            raise TooSlow(f"not solved in {limit:.3g} s")
        if not (result := child.stdout.readline().split()):
            finish(child, command, LOAD_LIMIT)
            raise Failure("the runner gave no result")
        return Timed(int(result[0]), float(result[1]))


def warm(files: Iterable[Path]) -> None:
    """Read files into the page cache, so that no timing includes the disk."""
    for file in files:
        file.read_bytes()


def output_of(command: Command) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def agree(values: dict[str, int]) -> None:
    """Fail unless every solver found the same value."""
    if len(set(values.values())) > 1:
        raise Failure(f"the values disagree: {values}")
