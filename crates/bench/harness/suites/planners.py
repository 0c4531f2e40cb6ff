"""Planners' problems, from the file to the checked answer, against a network that an expert built by hand."""

import sys

from .. import process, product
from ..context import Context, Suite
from ..instances.cache import Files
from ..race import Race, Standing
from ..tools import CRATE
from . import standings

RIVALS = {
    "long-list:10000": "ortools-mcf",
    "choices:50000": "ortools-mcf",
    "bottleneck:2000": "ortools-flow",
    "window2:600": "pymaxflow",
    "schools-even:20000": "ortools-mcf",
    "schools:50000": "ortools-mcf",
    "half-products:1000": "ortools-mcf",
    "cover-weighted:500": "ortools-mcf",
    "pairs-knight:400": "ortools-mcf",
    "seam-heaviest:1000": "numpy",
}


class AgainstExpert(Race):
    """Our whole process against the peer's time from arrays."""

    def __init__(self, context: Context, files: Files, family: str) -> None:
        super().__init__(context, files)
        self.family = family

    def seconds(self, solved: product.Solved) -> float:
        return solved.whole

    def runner(self, peer: str) -> process.Command:
        return [sys.executable, CRATE / "peers/planners.py", self.family]


def prepare(context: Context, case: str) -> Files:
    _ = context.tools.gridflow
    folder = context.cache.problem(case, context.scale, context.seed)
    return Files(folder / "problem.toml", folder)


def measure(context: Context, case: str) -> Standing:
    race = AgainstExpert(context, prepare(context, case), case.partition(":")[0])
    race.enter(RIVALS[case])
    race.repeat()
    return race.standing


SUITE = Suite(
    "planners",
    "lists, quotas and fair shares against networks built by hand",
    Standing,
    lambda _: list(RIVALS),
    prepare,
    measure,
    standings.render,
)
