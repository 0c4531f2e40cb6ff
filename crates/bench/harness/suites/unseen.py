"""Against the best few peers, on inputs that the engines were not tuned on."""

from statistics import geometric_mean

from ..context import Context, Suite
from ..instances.cache import Files
from ..markdown import paragraphs, table, times
from ..race import Race, Standing
from . import standings

SCALE = 0.25
SEED_OFFSET = 100

MATCHERS = ["igraph-matching", "btf", "pymaxflow"]
LOCAL_MATCHERS = ["btf", "igraph-matching"]
RIVALS = {
    "match-rooks05+swapped": MATCHERS,
    "match-rooks20+shuffled": LOCAL_MATCHERS,
    "match-domino+shuffled": MATCHERS,
    "match-knights": MATCHERS,
    "match-skewed+swapped": LOCAL_MATCHERS,
    "match-strip": MATCHERS,
    "match-decoys": MATCHERS,
    "match-crowded": MATCHERS,
    "max-rmf-long+shuffled": ["ortools-flow", "rsgraph-pr", "boost-pr"],
    "max-rlg+swapped": ["rsgraph-pr", "ortools-flow", "igraph-flow"],
    "max-vision+shuffled": ["pymaxflow", "boost-bk"],
    "max-closure+swapped": ["pymaxflow", "boost-bk", "ortools-flow"],
    "max-ak": ["ortools-flow", "rsgraph-pr", "pymaxflow"],
    "max-ladder": ["ortools-flow", "rsgraph-pr", "pymaxflow"],
    "max-far-terminals": ["ortools-flow", "rsgraph-pr", "pymaxflow"],
    "min-netgen-like+swapped+shuffled": ["lemon-ns", "lemon-cs"],
    "min-products": ["lemon-ns", "lemon-cs", "ortools-mcf"],
}


def cases(context: Context) -> list[str]:
    maps = sorted(context.maps.glob("*.map")) if context.maps else []
    return [*RIVALS, *(path.name for path in maps)]


def prepare(context: Context, case: str) -> Files:
    _ = context.tools.gridflow, context.tools.runners
    if context.maps and case not in RIVALS:
        return context.cache.map(context.maps / case)
    return context.cache.family(case, SCALE * context.scale, context.seed + SEED_OFFSET)


def measure(context: Context, case: str) -> Standing:
    race = Race(context, prepare(context, case))
    for peer in RIVALS.get(case, MATCHERS):
        race.enter(peer)
    race.repeat()
    return race.standing


def render(rows: dict[str, Standing]) -> str:
    ratios = [row.ratio for row in rows.values()]
    return paragraphs(
        table(standings.HEADER, [standings.cells(case, row) for case, row in rows.items()]),
        f"The geometric mean is {times(geometric_mean(ratios))}, and the lowest is {times(min(ratios))}.",
        standings.failures(rows),
    )


SUITE = Suite(
    "unseen",
    "other seeds, disguised graphs, hard families and your maps",
    Standing,
    cases,
    prepare,
    measure,
    render,
)
