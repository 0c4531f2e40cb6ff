"""Against the best few peers, on inputs that the engines were not tuned on."""

from ..context import Context, Suite
from ..instances.cache import Files
from ..markdown import paragraphs, table
from ..race import Race, Standing
from . import standings

SCALE = 0.25
SEED_OFFSET = 100

# The likely winner goes first.
MATCHERS = ["igraph-matching", "btf", "pymaxflow"]
RIVALS = {
    "match-rooks05+swapped": MATCHERS,
    "match-rooks20+shuffled": ["btf", "igraph-matching"],
    "match-domino+shuffled": ["igraph-matching", "pymaxflow"],
    "match-knights": MATCHERS,
    "match-skewed+swapped": ["btf", "igraph-matching"],
    "match-strip": ["btf", "igraph-matching"],
    "match-decoys+shuffled": MATCHERS,
    "match-crowded": ["scipy-hk", "igraph-matching", "pymaxflow"],
    "max-rmf-long+shuffled": ["rsgraph-pr", "ortools-flow"],
    "max-rlg+swapped": ["rsgraph-pr", "ortools-flow"],
    "max-vision+shuffled": ["pymaxflow", "boost-bk"],
    "max-closure+swapped": ["boost-bk", "pymaxflow"],
    "max-dense+shuffled": ["boost-pr", "acl-dinic", "ortools-flow"],
    "max-saturated": ["acl-dinic", "boost-pr", "ortools-flow"],
    "max-ak": ["lemon-preflow", "rsgraph-pr", "ortools-flow"],
    "max-ladder": ["lemon-preflow", "rsgraph-pr", "ortools-flow"],
    "max-far-terminals": ["ortools-flow", "rsgraph-pr", "boost-bk"],
    "min-netgen-like+swapped+shuffled": ["lemon-ns", "rsgraph-ns"],
    "min-products": ["lemon-ns", "lemon-cs"],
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
    return paragraphs(
        table(standings.HEADER, [standings.cells(case, row) for case, row in rows.items()]),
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
