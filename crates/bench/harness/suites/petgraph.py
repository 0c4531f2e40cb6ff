"""What it costs to hand the library a petgraph graph instead of its own arrays."""

from dataclasses import dataclass
from pathlib import Path

from .. import process, product
from ..context import Context, Suite
from ..markdown import figure, table, times

INSTANCES = ["match-rooks05", "match-rooks20", "match-skewed", "max-rlg", "max-vision", "max-dense"]
ROUTES = ("plain", "petgraph", "copy")


@dataclass
class Row:
    edges: int
    plain: float
    petgraph: float
    copy: float


def prepare(context: Context, case: str) -> Path:
    _ = context.tools.petgraph_runner
    return context.cache.family(case, context.scale, context.seed).packed


def measure(context: Context, case: str) -> Row:
    packed = prepare(context, case)

    def one_round() -> list[process.Timed]:
        runner = context.tools.petgraph_runner
        plain, petgraph, copy = (
            process.run_solver([runner, route, packed], product.LIMIT) for route in ROUTES
        )
        process.agree({"plain": plain.value, "petgraph": petgraph.value})
        return [plain, petgraph, copy]

    first = one_round()
    rounds = [first, *(one_round() for _ in range(1, context.rounds_for(sum(run.seconds for run in first))))]
    best = (min(run.seconds for run in route) for route in zip(*rounds, strict=True))
    return Row(first[-1].value, *best)


def render(rows: dict[str, Row]) -> str:
    header = (
        "Instance | Edges: | Plain, s: | Through petgraph, s: | Ratio: | The copy, s: | The copy, ns an edge:"
    )
    lines = [
        [case, f"{row.edges:,}", figure(row.plain), figure(row.petgraph), times(row.petgraph / row.plain)]
        + [figure(row.copy), figure(1e9 * row.copy / row.edges)]
        for case, row in rows.items()
    ]
    return table(header, lines)


SUITE = Suite(
    "petgraph",
    "the cost of calling the library through petgraph",
    Row,
    lambda _: INSTANCES,
    prepare,
    measure,
    render,
)
