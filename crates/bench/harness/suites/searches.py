"""Rules that are no flow, against HiGHS and CP-SAT on one thread."""

import sys
from pathlib import Path

from .. import process, product
from ..context import Context, Suite
from ..instances.arrays import sized
from ..instances.cache import Files
from ..instances.searches import FAMILIES
from ..race import Race, Standing
from ..tools import CRATE
from . import standings

RUNNER: process.Command = [sys.executable, CRATE / "peers/integer_program.py"]
PEERS = ("highs", "cp-sat")
PEER_LIMIT = 30.0
# CP-SAT is the likely winner here, and so goes first.
PUZZLES = ("latin-completion", "sudoku")


class AgainstSolvers(Race):
    """Our whole process against the peer's solve of `files.packed`, which is the exported LP file."""

    def seconds(self, solved: product.Solved) -> float:
        return solved.whole

    def runner(self, peer: str) -> process.Command:
        return RUNNER


def exported(context: Context, folder: Path) -> Files:
    files = Files(folder / "problem.toml", folder / "arrays/problem.lp")
    with files.packed.open("wb") as out:
        process.run([context.tools.gridflow, "export", files.text, "--format", "lp"], out, product.LIMIT)
    return files


def prepare(context: Context, case: str) -> Files:
    name = case.partition(":")[0]
    make, full_size = FAMILIES[name]
    size = sized(full_size, context.scale, 1 / 3, least=16)
    key = f"search-{name}-size{size}"
    return exported(
        context, context.cache.folder(key, context.seed, lambda rng, to: make(rng, size).write(to))
    )


def measure(context: Context, case: str) -> Standing:
    race = AgainstSolvers(context, prepare(context, case))
    first, second = PEERS[::-1] if case.startswith(PUZZLES) else PEERS
    race.enter(first, at_least=PEER_LIMIT)
    race.enter(second)
    race.repeat()
    return race.standing


SUITE = Suite(
    "searches",
    "rules that are no flow, against HiGHS and CP-SAT",
    Standing,
    lambda _: [f"{name}:{size}" for name, (_, size) in FAMILIES.items()],
    prepare,
    measure,
    standings.render,
)
