"""Measures gridflow, alone and against its peers. With no suite named, it runs them all."""

import argparse
import math
import os
import resource
import sys
import time
from dataclasses import asdict
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from . import machine
from .context import Context, Suite
from .instances.cache import Cache
from .process import Failure
from .report import SUITES, Results
from .tools import WORK, Tools


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="crates/bench/run",
        description=__doc__,
        epilog="suites:\n" + "\n".join(f"  {name:13}{suite.summary}" for name, suite in SUITES.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("suites", nargs="*", metavar="SUITE")
    add("--binary", type=Path, metavar="PATH", help="measure this gridflow instead of building one")
    add("--scale", type=float, default=1.0, metavar="K", help="multiply the size of every instance")
    add("--seed", type=int, default=1, metavar="N", help="make other instances")
    add("--only", metavar="GLOB", help="measure just these cases, and keep the results of the others")
    add("--repeats", type=int, default=3, metavar="N", help="rounds for a quick measurement (default 3)")
    add("--dinic-cap", type=float, default=0.0, metavar="S", help="also race Dinics, for so long")
    add("--quick", action="store_true", help="in `peers`, race only two likely winners and two Dinics")
    add("--maps", type=Path, metavar="DIR", help="also use the Moving AI *.map files in this folder")
    add("--baseline", type=Path, metavar="PATH", help="in `boards`, also measure this earlier gridflow")
    add("--publish", action="store_true", help="rewrite the figures and the chart in docs/")
    stage = parser.add_mutually_exclusive_group().add_argument
    stage("--prepare", action="store_true", help="build the programs and instances, and measure nothing")
    stage("--render", action="store_true", help="use the saved results, and measure nothing")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.suites if name not in SUITES]:
        parser.error(f"no suite is named {unknown[0]}; there are {', '.join(SUITES)}")
    if not all(0 < number < math.inf for number in (arguments.scale, arguments.repeats)):
        parser.error("--scale and --repeats must be positive")
    if arguments.seed < 0 or not 0 <= arguments.dinic_cap < math.inf:
        parser.error("--seed and --dinic-cap must not be negative")
    if arguments.publish and (arguments.scale != 1 or arguments.prepare):
        parser.error("--publish takes measurements at scale 1")
    if arguments.binary and not os.access(arguments.binary, os.X_OK):
        parser.error(f"{arguments.binary} is not a program")
    if arguments.maps and not any(arguments.maps.glob("*.map")):
        parser.error(f"{arguments.maps} holds no *.map file")
    return arguments


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def measure_suite(context: Context, suite: Suite[Any], cases: list[str], results: Results) -> list[str]:
    """Measure the cases, saving each row as it comes. A case that fails loses its row and is returned."""
    every_case = suite.cases(context)
    rows = {} if cases == every_case else results.load(suite.name)
    failures = []
    for case in cases:
        start = time.perf_counter()
        rows.pop(case, None)
        try:
            rows[case] = asdict(suite.measure(context, case))
            note(f"{suite.name}: {case} took {time.perf_counter() - start:.1f} s")
        except Failure as failure:
            failures.append(f"{suite.name}: {case}: {failure}")
            note(failures[-1])
        results.save(suite.name, {name: rows[name] for name in [*every_case, *rows] if name in rows})
    return failures


def measure(arguments: argparse.Namespace, results: Results) -> list[str]:
    """Prepare everything, so that no build disturbs a timing; then measure, and return the failures."""
    tools = Tools(arguments.binary and arguments.binary.resolve())
    settings = ("scale", "seed", "repeats", "dinic_cap", "quick", "maps", "baseline")
    context = Context(tools, Cache(WORK / "instances"), **{key: getattr(arguments, key) for key in settings})
    plan = {
        name: cases
        for name in arguments.suites or SUITES
        if (cases := [case for case in SUITES[name].cases(context) if fnmatch(case, arguments.only or "*")])
    }
    if not plan:
        raise Failure(f"no case matches {arguments.only}")
    for name, cases in plan.items():
        note(f"{name}: preparing")
        for case in cases:
            SUITES[name].prepare(context, case)
    os.sync()
    if arguments.prepare:
        return []
    # Some peers search by recursion, and would overflow the usual stack on long paths.
    _, most = resource.getrlimit(resource.RLIMIT_STACK)
    resource.setrlimit(resource.RLIMIT_STACK, (1 << 30 if most == resource.RLIM_INFINITY else most, most))
    results.save("machine", machine.describe())
    return [
        line for name, cases in plan.items() for line in measure_suite(context, SUITES[name], cases, results)
    ]


def main() -> None:
    arguments = parse_arguments()
    results = Results(WORK / "results" / f"scale{arguments.scale:g}-seed{arguments.seed}")
    try:
        failures = [] if arguments.render else measure(arguments, results)
        if arguments.prepare:
            return
        print(results.write_report())
        note(f"The results, tables and chart are in {results.folder}")
        if failures:
            raise Failure("\n  ".join(["these cases failed:", *failures]))
        if arguments.publish:
            results.publish()
    except Failure as failure:
        sys.exit(f"error: {failure}")


if __name__ == "__main__":
    main()
