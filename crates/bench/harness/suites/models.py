"""Models in TOML, from the file to the checked answer, against HiGHS on the exported LP file."""

import re
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path

from .. import process, product
from ..context import Context, Suite
from ..instances.arrays import Random, sized
from ..instances.cache import Files
from ..instances.models import MODELS
from ..markdown import figure, paragraphs, table, times
from ..race import Standing
from . import standings
from .programs import HIGHS_LIMIT, AgainstHighs

GROWTH = 10


@dataclass
class Row(Standing):
    """`read` includes the expansion, and `small_read` is the same with a tenth of the data."""

    small_read: float
    nonzeros: int
    peak_bytes: int


def problem(context: Context, case: str, scale: float) -> Path:
    name = case.partition(":")[0]
    make, full_size, power = MODELS[name]
    size = sized(full_size, scale, power, least=10)

    def write(rng: Random, folder: Path) -> None:
        (folder / "model.toml").write_text(make(rng, size, folder))

    return context.cache.folder(f"model-{name}-size{size}", context.seed, write) / "model.toml"


def prepare(context: Context, case: str) -> Files:
    problem(context, case, context.scale / GROWTH)
    toml = problem(context, case, context.scale)
    exported = toml.with_suffix(".lp")
    command: process.Command = [context.tools.gridflow, "export", toml, "--out", exported]
    with tempfile.TemporaryFile() as stdout:
        process.run(command, stdout, product.LIMIT)
    return Files(toml, exported)


def count_nonzeros(lp_file: Path) -> int:
    """In the rows, every word that starts with a letter and is no row's name is a term."""
    rows = re.split(r"(?im)^(?:subject to|bounds|binar\w*|generals?|end)$", lp_file.read_text())[1]
    return sum(word[0].isalpha() and not word.endswith(":") for word in rows.split())


def measure(context: Context, case: str) -> Row:
    files, gridflow = prepare(context, case), context.tools.gridflow
    race = AgainstHighs(context, files)
    race.enter("highs", at_least=HIGHS_LIMIT)
    race.repeat()
    small = problem(context, case, context.scale / GROWTH)
    small_read = min(product.solve(gridflow, small).read for _ in range(race.standing.rounds))
    peak = product.solve(gridflow, files.text, peak=True).peak_bytes
    return Row(
        **asdict(race.standing), small_read=small_read, nonzeros=count_nonzeros(files.packed), peak_bytes=peak
    )


def growth_cells(case: str, row: Row) -> list[str]:
    return [
        case,
        f"{row.nonzeros:,}",
        figure(row.read),
        times(row.read / row.small_read),
        figure(row.peak_bytes / row.nonzeros),
    ]


def render(rows: dict[str, Row]) -> str:
    growth = "Instance | Nonzeros: | Reading and expanding, s: | Growth from a tenth: | Peak bytes a nonzero:"
    return paragraphs(
        standings.render(rows), table(growth, [growth_cells(case, row) for case, row in rows.items()])
    )


SUITE = Suite(
    "models",
    "models in TOML, against HiGHS on the exported LP file",
    Row,
    lambda _: [f"{name}:{size}" for name, (_, size, _) in MODELS.items()],
    prepare,
    measure,
    render,
)
