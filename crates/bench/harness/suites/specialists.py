"""Against the library that a user with a cost table, an image, a route or a rota would call."""

import sys

from .. import process, product
from ..context import Context, Suite
from ..instances.cache import Files
from ..markdown import paragraphs, table
from ..race import Race, Standing
from ..tools import CRATE
from . import standings

TABLES = ("uniform", "ties", "points", "products")
CASES = [
    *(f"assign-{costs}:{side}" for costs in TABLES for side in (1000, 3000)),
    "assign-wide:2000",
    "assign-forbidden:2000",
    *(f"select-{image}:1000" for image in ("noisy", "smooth", "camera", "astronaut")),
    "route-empty:1000",
    "route-snake:1000",
    "reviewers:2000",
]
MAP_ROUTES = ("Berlin_1_256.map", "brc202d.map")
FROM_CSV = "csv-assign-uniform:3000"
LARGE_NETWORK, LARGE_SCALE = "min-netgen-like", 8

# By the start of a case's name. The likely winner goes first.
RIVALS = {
    "assign-wide": ["scipy", "lap"],
    "assign": ["lapjv", "lap", "ortools-assignment", "scipy", "pot"],
    "select": ["pymaxflow"],
    "route": ["scipy-dijkstra"],
    "reviewers": ["ortools-mcf"],
    "csv": ["loadtxt+scipy"],
    "min": ["lemon-cs", "ortools-mcf", "lemon-ns"],
}


class FromArrays(Race):
    """A specialist starts from the table or the image, so our reduction counts too."""

    def seconds(self, solved: product.Solved) -> float:
        return solved.reduce + solved.solve

    def runner(self, peer: str) -> process.Command:
        return [sys.executable, CRATE / "peers/specialists.py"]


class FromFile(FromArrays):
    def seconds(self, solved: product.Solved) -> float:
        return solved.whole


def cases(context: Context) -> list[str]:
    maps = [name for name in MAP_ROUTES if context.maps and (context.maps / name).exists()]
    return [*CASES, *(f"route-{name}:1000" for name in maps), FROM_CSV, LARGE_NETWORK]


def prepare(context: Context, case: str) -> Files:
    _ = context.tools.gridflow
    if case == LARGE_NETWORK:
        _ = context.tools.runners
        return context.cache.family(case, LARGE_SCALE * context.scale, context.seed)
    folder = context.cache.problem(case.removeprefix("csv-"), context.scale, context.seed, context.maps)
    return Files(folder / "problem.toml", folder)


def measure(context: Context, case: str) -> Standing:
    race = {LARGE_NETWORK: Race, FROM_CSV: FromFile}.get(case, FromArrays)(context, prepare(context, case))
    for peer in next(peers for start, peers in RIVALS.items() if case.startswith(start)):
        race.enter(peer)
    race.repeat()
    return race.standing


def render(rows: dict[str, Standing]) -> str:
    return paragraphs(
        table(standings.HEADER, [standings.cells(case, row) for case, row in rows.items()]),
        standings.failures(rows),
    )


SUITE = Suite(
    "specialists",
    "tables, images, routes and rotas against the libraries made for them",
    Standing,
    cases,
    prepare,
    measure,
    render,
)
