"""Threads, Ctrl-C, the command, and what an import brings."""

import _thread
import signal
import subprocess
import sys
import sysconfig
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import gridflow

COMMAND = Path(sysconfig.get_path("scripts"), "gridflow")

# A search that would not end in any time that a test has.
ENDLESS: dict[str, Any] = {
    "variant": "queens",
    "algorithm": "backtrack",
    "weights": np.random.default_rng(1).integers(1, 1000, (40, 40)),
}


@pytest.fixture(autouse=True)
def ctrl_c_is_heeded() -> Iterator[None]:
    """A shell starts a background job with SIGINT ignored, and its children would inherit that."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_ctrl_c_stops_its_own_solve_and_no_other() -> None:
    with ThreadPoolExecutor() as pool:
        started = time.monotonic()
        other = pool.submit(lambda: (gridflow.solve(**ENDLESS, time_limit=1.5), time.monotonic()))
        # The timer's thread can run only while the solves leave the interpreter free.
        threading.Timer(0.3, _thread.interrupt_main).start()
        with pytest.raises(KeyboardInterrupt):
            gridflow.solve(**ENDLESS, time_limit=60)
        assert time.monotonic() - started < 30
        assert gridflow.solve(size=(400, 400)).status == "optimal"
        result, ended = other.result()
    assert result.status == "limit" and ended - started >= 1.5


def test_solves_in_several_threads_stay_apart() -> None:
    with ThreadPoolExecutor(8) as pool:
        values = pool.map(lambda side: gridflow.solve(size=(side, side)).value, range(1, 60))
    assert list(values) == list(range(1, 60))


def test_the_command_says_what_the_package_says(examples: Path) -> None:
    def run(*arguments: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([COMMAND, *arguments], capture_output=True, encoding="utf-8")

    result = gridflow.solve("rota.toml")
    assert run("solve", "rota.toml", "--format", "json").stdout == result.to_json() + "\n"
    assert run("solve", "rota.toml").stdout == f"{result}\n"
    assert run("--version").stdout == f"gridflow {gridflow.__version__}\n"
    Path("crowded.txt").write_text("RR")
    assert run("solve", "crowded.txt").returncode == 3
    with pytest.raises(gridflow.Error) as caught:
        gridflow.solve("missing.toml")
    failed = run("solve", "missing.toml")
    assert failed.returncode == caught.value.exit_code and caught.value.message in failed.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a POSIX signal")
def test_ctrl_c_ends_the_command_while_it_waits_for_input() -> None:
    with subprocess.Popen([COMMAND, "solve", "-"], stdin=subprocess.PIPE, stderr=subprocess.PIPE) as command:
        assert command.stdin and command.stderr
        # More than a pipe holds, so the write returns only once the command is reading.
        command.stdin.write(b"." * 2**21)
        command.stdin.flush()
        command.send_signal(signal.SIGINT)
        assert command.wait(30) == -signal.SIGINT and command.stderr.read() == b""


def test_the_optional_packages_are_not_imported() -> None:
    script = """
import sys, gridflow
assert gridflow.solve(weights=[[1, 2]], lines=["row"]).mask.tolist() == [[False, True]]
gridflow.linear_sum_assignment([[1]])
assert not {"pandas", "scipy", "networkx", "pulp"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], check=True)
