"""Problems with the structure that users bring: cost tables, images, routes, rotas and large boards."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.ndimage import gaussian_filter, label, zoom

from .arrays import Array, Random
from .boards import GAP, OPEN, SOURCE, WALL
from .formats import Board, write_rows

SINK = ord("T")

REVIEWS, MOST_REVIEWS = 3, 11


@dataclass(frozen=True)
class Problem:
    """`numbers` are what a peer needs to know of the rules. `listing` is a CSV file and its numbers."""

    rules: str
    board: Array | None = None
    weights: Array | None = None
    numbers: tuple[int, ...] = ()
    listing: tuple[str, Array] | None = None

    def write(self, folder: Path) -> None:
        """Write problem.toml with the files that it names, and the same arrays for the peers."""
        lines = [self.rules]
        arrays = {"numbers": np.array(self.numbers, np.int64)}
        if self.board is not None:
            arrays["board"] = self.board.astype(np.uint8)
            with (folder / "board.txt").open("wb") as out:
                Board(arrays["board"]).write(out)
            lines.append('board-file = "board.txt"')
        if self.weights is not None:
            arrays["weights"] = self.weights.astype(np.int64)
            with (folder / "weights.csv").open("wb") as out:
                write_rows(out, b"", arrays["weights"], ",")
            lines += ['weights-file = "weights.csv"', "read = { header = false, row-labels = false }"]
        if self.listing is not None:
            text, arrays["listing"] = self.listing
            (folder / "board.csv").write_text(text)
            lines.append('board-file = "board.csv"')
        (folder / "problem.toml").write_text("\n".join(lines) + "\n")
        (folder / "arrays").mkdir()
        for name, array in arrays.items():
            np.save(folder / "arrays" / name, array)


def drawn(walls: Array) -> Array:
    return np.where(walls, WALL, OPEN)


def field(rng: Random, side: int, blur: float) -> Array:
    """Smooth noise with a deviation of 1."""
    smooth: Array = gaussian_filter(rng.normal(size=(side, side)), blur)
    return np.asarray(smooth / smooth.std())


def assignment(costs: Array, allowed: Array | None = None) -> Problem:
    return Problem('variant = "assignment"', None if allowed is None else np.where(allowed, OPEN, GAP), costs)


def distances(rng: Random, side: int) -> Array:
    a, b = rng.random((2, side, 2))
    return np.asarray(1e4 * np.hypot(a[:, None, 0] - b[:, 0], a[:, None, 1] - b[:, 1]))


def segmentation(weights: Array, boundary: int) -> Problem:
    return Problem(f'kind = "select"\nboundary = {boundary}', weights=weights, numbers=(boundary,))


def photograph(name: str, side: int) -> Problem:
    """One of scikit-image's sample pictures, enlarged, and parted into light and dark."""
    from skimage import data

    grey = np.atleast_3d(getattr(data, name)()).mean(axis=2)
    grey = zoom(grey, (side / grey.shape[0], side / grey.shape[1]), order=1)
    return segmentation(grey - grey.mean(), 30)


def route(walls: Array) -> Problem:
    """One cheapest walk, across the largest connected part."""
    parts = label(~walls)[0]
    board = drawn(walls)
    board.flat[np.flatnonzero(parts == np.bincount(parts[parts > 0]).argmax())[[0, -1]]] = SOURCE, SINK
    return Problem('kind = "paths"\ngoal = "fill"', board)


def snake(side: int) -> Array:
    row, column = np.indices((side, side))
    return np.asarray((row % 4 == 3) & np.where(row % 8 == 3, column < side - 3, column > 2))


def tiled(tile: Array, side: int) -> Array:
    return np.tile(tile, (side // tile.shape[0] + 1, side // tile.shape[1] + 1))[:side, :side]


def reviewers(rng: Random, papers: int) -> Problem:
    """Three reviews a paper, at most eleven a reviewer, and a cap on the first third of the reviewers."""
    people = papers * 3 // 10
    team, cap = people // 3, papers * 8 // 10
    bids = rng.integers(1, 1000, (people, papers))
    rules = (
        f'lines = [{{ along = "row", max = {MOST_REVIEWS} }},'
        f' {{ along = "column", min = {REVIEWS}, max = {REVIEWS} }},'
        f" {{ rows = {list(range(1, team + 1))}, max = {cap} }}]"
    )
    board = np.where(rng.random(bids.shape) < 0.3, OPEN, GAP)
    return Problem(rules, board, bids, (REVIEWS, MOST_REVIEWS, team, cap))


def seam(rng: Random, side: int) -> Problem:
    board = np.full((side, side), OPEN)
    board[:, 0], board[:, -1] = SOURCE, SINK
    return Problem('kind = "cut"', board, (100 + 30 * field(rng, side, side / 12)).clip(1))


def with_sources(rules: str, walls: Array, sources: Array) -> Problem:
    return Problem(rules, np.where(sources & ~walls, SOURCE, drawn(walls)))


def disc(side: int) -> Array:
    row, column = np.indices((side, side))
    return np.asarray(np.hypot(row - side / 2, column - side / 2) < side / 10)


def pins(side: int) -> Array:
    """A square of pins, about as many as can get out of it."""
    along = np.arange(side)
    is_pin = (abs(along - side / 2) < side / 4) & (along % max(2, int((side / 6) ** 0.5)) == 1)
    return np.outer(is_pin, is_pin)


def scatter(rng: Random, side: int, share: float) -> Array:
    return rng.random((side, side)) < share


FAMILIES: dict[str, Callable[[Random, int], Problem]] = {
    "assign-uniform": lambda rng, n: assignment(rng.integers(2, 10**6, (n, n))),
    "assign-ties": lambda rng, n: assignment(rng.integers(2, 50, (n, n))),
    "assign-points": lambda rng, n: assignment(distances(rng, n)),
    "assign-products": lambda rng, n: assignment(np.outer(rng.permutation(n) + 1, rng.permutation(n) + 1)),
    "assign-wide": lambda rng, n: assignment(distances(rng, n)[: n // 2]),
    "assign-forbidden": lambda rng, n: assignment(distances(rng, n), scatter(rng, n, 0.5)),
    "select-noisy": lambda rng, n: segmentation(20 * field(rng, n, n / 40) + rng.normal(0, 40, (n, n)), 30),
    "select-smooth": lambda rng, n: segmentation(10 * field(rng, n, n / 30), 60),
    "select-camera": lambda _, n: photograph("camera", n),
    "select-astronaut": lambda _, n: photograph("astronaut", n),
    "route-empty": lambda rng, n: route(scatter(rng, n, 0.001)),
    "route-snake": lambda _, n: route(snake(n)),
    "reviewers": reviewers,
    "pit": lambda rng, n: Problem(
        'variant = "open-pit"', weights=10 * field(rng, n, n / 12) + rng.normal(0, 20, (n, n))
    ),
    "seam": seam,
    "enclose": lambda rng, n: with_sources('variant = "enclose"', scatter(rng, n, 0.2), disc(n)),
    "escape": lambda rng, n: with_sources('variant = "escape"', scatter(rng, n, 0.01), pins(n)),
    "escape-fill": lambda rng, n: with_sources(
        'variant = "escape"\ngoal = "fill"', scatter(rng, n, 0.01), pins(n)
    ),
    "dominoes": lambda rng, n: Problem('variant = "dominoes"', drawn(scatter(rng, n, 0.01))),
    "bars": lambda rng, n: Problem('variant = "bars"', drawn(scatter(rng, n, 0.01))),
    "knights": lambda rng, n: Problem('variant = "knights"', drawn(scatter(rng, n, 0.2))),
}
