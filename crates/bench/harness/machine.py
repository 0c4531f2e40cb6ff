"""Describes the hardware and the versions, without naming the host."""

import os
import platform
import re
import shutil
import tomllib
from importlib.metadata import version
from pathlib import Path

from .process import output_of
from .tools import CPP_PEERS, CRATE, debian_version


def processor() -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return f"{model[1]} ({platform.machine()})" if model else platform.machine()


def compilers() -> str:
    found = [output_of(["rustc", "--version"]).partition(" (")[0]]
    if shutil.which("g++"):
        found.append(f"g++ {output_of(['g++', '-dumpfullversion'])} with `-O3`")
    return ", ".join([*found, f"Python {platform.python_version()}"])


def peers() -> str:
    versions = {
        name: version(name)
        for name in ("highspy", "igraph", "lap", "lapjv", "numpy", "ortools", "POT", "PyMaxflow", "scipy")
    }
    for name, package in CPP_PEERS.items():
        upstream = re.match(r"(?:\d+:)?(\d+\.\d+\.\d+)", debian_version(package) or "")
        versions[name] = upstream[1] if upstream else "(version unknown)"
    crates = tomllib.loads((CRATE / "peers/rust/Cargo.toml").read_text())["dependencies"]
    versions |= {name: pin.removeprefix("=") for name, pin in crates.items()}
    return ", ".join(f"{name} {number}" for name, number in versions.items())


def describe() -> dict[str, str]:
    cores = len(os.sched_getaffinity(0))
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return {
        "Processor": f"{processor()}, {cores} logical cores",
        "Memory": f"{memory / 2**30:.0f} GiB",
        "System": platform.freedesktop_os_release().get("PRETTY_NAME", platform.system()),
        "Threads": "One for each peer; for gridflow one for each core, unless a column says otherwise",
        "Compilers": compilers(),
        "Peers": peers(),
    }
