"""LP files that are flows, against HiGHS: both from the file to the answer."""

import sys

from .. import process, product
from ..context import Context, Suite
from ..instances.arrays import sized
from ..instances.cache import Files
from ..instances.programs import PROGRAMS
from ..race import Race, Standing
from ..tools import CRATE
from . import standings

HIGHS_LIMIT = 120.0


class AgainstHighs(Race):
    """Our whole process against HiGHS's reading and solving. `files.packed` is the LP file."""

    def seconds(self, solved: product.Solved) -> float:
        return solved.whole

    def runner(self, peer: str) -> process.Command:
        return [sys.executable, CRATE / "peers/lp_file.py"]


def prepare(context: Context, case: str) -> Files:
    _ = context.tools.gridflow
    name = case.partition(":")[0]
    make, full_size, power = PROGRAMS[name]
    size = sized(full_size, context.scale, power, least=30)
    key = f"program-{name}-size{size}"
    file = context.cache.folder(key, context.seed, lambda rng, to: make(rng, size).write(to)) / "program.lp"
    return Files(file, file)


def measure(context: Context, case: str) -> Standing:
    race = AgainstHighs(context, prepare(context, case))
    race.enter("highs", at_least=HIGHS_LIMIT)
    race.repeat()
    return race.standing


SUITE = Suite(
    "programs",
    "LP files that are flows, against HiGHS",
    Standing,
    lambda _: [f"{name}:{size}" for name, (_, size, _) in PROGRAMS.items()],
    prepare,
    measure,
    standings.render,
)
