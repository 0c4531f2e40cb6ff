"""Every kind of problem at two sizes, to show that reducing and checking are linear in the board."""

import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from .. import product
from ..context import Context, Suite
from ..instances.arrays import Random, sized
from ..instances.problems import RECIPES, Recipe
from ..markdown import figure, paragraphs, table

PICTURE = "picture"
PICTURE_RECIPE = Recipe('variant = "rooks"', side=2000)


@dataclass
class Row:
    """An entry for each size, smallest first. `linear` is the seconds of reducing and checking."""

    sides: list[int]
    whole: list[float]
    linear: list[float]


def write(recipe: Recipe, side: int, rng: Random, folder: Path) -> None:
    recipe.write(rng, side, folder)


def prepare(context: Context, case: str) -> dict[int, Path]:
    _ = context.tools.gridflow
    recipe = PICTURE_RECIPE if case == PICTURE else RECIPES[case]
    side = sized(recipe.side, context.scale, least=8)
    return {
        n: context.cache.folder(f"{case}-side{n}", context.seed, partial(write, recipe, n)) / "problem.toml"
        for n in ([side] if case == PICTURE else [side // 2, side])
    }


def measure(context: Context, case: str) -> Row:
    problems = prepare(context, case)
    with tempfile.TemporaryDirectory() as folder:
        options = ["--picture", f"{folder}/board.png"] if case == PICTURE else []
        runs = [
            context.best_of(partial(product.solve, context.tools.gridflow, file, *options), lambda r: r.whole)
            for file in problems.values()
        ]
    return Row(list(problems), [run.whole for run in runs], [run.reduce + run.check for run in runs])


def cells(case: str, row: Row) -> list[str]:
    per_cell = [1e9 * seconds / side**2 for side, seconds in zip(row.sides, row.linear, strict=True)]
    sides = ", ".join(map(str, row.sides))
    return [
        case,
        sides,
        *map(figure, row.whole),
        *map(figure, per_cell),
    ]


def render(rows: dict[str, Row]) -> str:
    header = "Problem | Sides | Small, s: | Large, s: | Reduce + check, small, ns a cell: | Large, ns a cell:"
    lines = [cells(case, row) for case, row in rows.items() if case != PICTURE]
    note = ""
    if picture := rows.get(PICTURE):
        side, seconds = picture.sides[0], figure(picture.whole[0])
        note = f"Rooks on {side} × {side} cells, solved and drawn with `--picture x.png`, take {seconds} s."
    return paragraphs(table(header, lines) if lines else "", note)


SUITE = Suite(
    "kinds",
    "every kind of problem at two sizes",
    Row,
    lambda _: [*RECIPES, PICTURE],
    prepare,
    measure,
    render,
)
