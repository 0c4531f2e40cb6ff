"""TOML problems: one of each kind on a random board, and a folder of small ones."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .arrays import Random
from .boards import OPEN, SOURCE, WALL, scattered
from .formats import write_rows


@dataclass(frozen=True)
class Recipe:
    """Rules, and what to scatter over the board. `side` is that of the larger of two boards."""

    rules: str
    walls: float = 0.2
    sources: float = 0.0
    weights: tuple[int, int] | None = None
    side: int = 1000

    def write(self, rng: Random, side: int, folder: Path) -> None:
        """Write problem.toml and the files that it names."""
        board = scattered(rng, 1, self.walls, side=side)
        middle = board.cells[side // 4 : -(side // 4), side // 4 : -(side // 4)]
        middle[rng.random(middle.shape) < self.sources] = SOURCE
        with (folder / "board.txt").open("wb") as out:
            board.write(out)
        lines = [self.rules, 'board-file = "board.txt"']
        if self.weights:
            with (folder / "weights.csv").open("wb") as out:
                write_rows(out, b"", rng.integers(*self.weights, (side, side), endpoint=True), ",")
            lines.append('weights-file = "weights.csv"')
        (folder / "problem.toml").write_text("\n".join(lines) + "\n")


RECIPES = {
    "rooks": Recipe('variant = "rooks"'),
    "bishops": Recipe('variant = "bishops"'),
    "knights": Recipe('variant = "knights"'),
    "segment-cover": Recipe('variant = "segment-cover"'),
    "line-cover": Recipe('variant = "line-cover"'),
    "dominoes": Recipe('variant = "dominoes"'),
    "enclose": Recipe('variant = "enclose"', sources=0.01),
    "escape": Recipe('variant = "escape"', sources=0.01),
    "rectangles": Recipe('variant = "rectangles"'),
    "bars": Recipe('variant = "bars"'),
    "select": Recipe('kind = "select"\nboundary = 20', weights=(-100, 100)),
    "open-pit": Recipe('variant = "open-pit"', walls=0, weights=(-100, 100)),
    "weighted-enclose": Recipe('variant = "enclose"', sources=0.01, weights=(1, 1000)),
    "weighted-rooks": Recipe('variant = "rooks"', weights=(1, 1000), side=500),
    "weighted-quotas": Recipe(
        'lines = [{ along = "row", max = 2 }, { along = "column", max = 3 }]', weights=(1, 1000)
    ),
    "escape-fill": Recipe('variant = "escape"\ngoal = "fill"', sources=0.01, side=500),
}

SMALL_VARIANTS = ("rooks", "bishops", "knights", "dominoes", "rectangles")


def small_problems(count: int) -> Callable[[Random, Path], None]:
    """A writer of `count` 8 x 8 problems. Each of the folders 0 to 9 gets a tenth, a thousand a subfolder."""

    def write(rng: Random, folder: Path) -> None:
        boards = np.where(rng.random((count, 8, 9)) < 0.2, WALL, OPEN).astype(np.uint8)
        boards[:, :, -1] = ord("\n")
        for number, board in enumerate(boards):
            variant = SMALL_VARIANTS[number // 10 % len(SMALL_VARIANTS)]
            path = folder / str(number % 10) / str(number // 10_000) / f"{number:06}.toml"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"variant = \"{variant}\"\nboard = '''\n{board.tobytes().decode()}'''\n")

    return write
