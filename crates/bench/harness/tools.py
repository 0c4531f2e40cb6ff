"""Builds the product and the runners, and installs what they need."""

import os
import shutil
import subprocess
import sys
from functools import cached_property
from pathlib import Path

from .process import Command, Failure

CRATE = Path(__file__).resolve().parent.parent
ROOT = CRATE.parent.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR") or ROOT / "target").resolve()
WORK = TARGET / "bench"

CPP_PEERS = {"LEMON": "liblemon-dev", "Boost": "libboost-graph-dev", "SuiteSparse": "libsuitesparse-dev"}


def call(command: Command) -> None:
    if subprocess.run(command, cwd=ROOT, stdout=sys.stderr).returncode:
        raise Failure(f"this failed: {' '.join(map(str, command))}")


def debian_version(package: str) -> str | None:
    """The version of an installed package."""
    if not shutil.which("dpkg-query"):
        return None
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status} ${Version}", package]
    status, _, version = subprocess.run(query, capture_output=True, text=True).stdout.partition(" ")
    return version if status == "installed" else None


def install(*packages: str) -> None:
    """Install the Debian packages that are missing. Without apt, that is left to the user."""
    missing = [package for package in packages if debian_version(package) is None]
    if missing and shutil.which("apt-get"):
        sudo = ["sudo"] if os.geteuid() else []
        call([*sudo, "apt-get", "update", "-qq"])
        call([*sudo, "apt-get", "install", "-y", "-qq", *missing])


def cargo_build(target: Path, *options: str | Path) -> Path:
    call(["cargo", "build", "--quiet", "--release", "--target-dir", target, *options])
    return target / "release"


class Tools:
    """Each program is built when it is first asked for."""

    def __init__(self, binary: Path | None) -> None:
        self.given_binary = binary

    @cached_property
    def gridflow(self) -> Path:
        if not shutil.which("time"):
            install("time")
        return self.given_binary or cargo_build(TARGET, "--package", "gridflow") / "gridflow"

    @cached_property
    def petgraph_runner(self) -> Path:
        return cargo_build(TARGET, "--package", "gridflow-bench") / "gridflow-bench"

    @cached_property
    def runners(self) -> dict[str, Command]:
        """The command that runs each language's peers."""
        folder = WORK / "peers"
        folder.mkdir(parents=True, exist_ok=True)
        source, cpp = CRATE / "peers/runner.cpp", folder / "runner-cpp"
        install("g++", *CPP_PEERS.values())
        if not cpp.exists() or cpp.stat().st_mtime < source.stat().st_mtime:
            call(["g++", "-std=c++17", "-O3", "-DNDEBUG", "-w", source, "-o", cpp, "-llemon", "-lbtf"])
        rust = cargo_build(folder, "--locked", "--manifest-path", CRATE / "peers/rust/Cargo.toml")
        python: Command = [sys.executable, CRATE / "peers/runner.py"]
        return {"python": python, "c++": [cpp], "rust": [rust / "runner-rust"]}
