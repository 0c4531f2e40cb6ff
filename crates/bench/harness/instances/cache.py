"""Generates each instance once and keeps its files."""

import hashlib
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from . import brought, hard, planned
from .arrays import Random, sized
from .boards import WALL, read_map
from .families import FAMILIES
from .formats import Board, Instance, Matching, MaxFlow, MinCost
from .matchings import segment_graph

SUFFIXES = {Board: ".txt", Matching: ".mtx", MaxFlow: ".max", MinCost: ".min"}


@dataclass(frozen=True)
class Files:
    """An instance as gridflow reads it, and as the runners do. A board has no packed form."""

    text: Path
    packed: Path


class Cache:
    """A folder for each instance. All are thrown away when a generator's source changes."""

    def __init__(self, root: Path) -> None:
        sources = sorted(Path(__file__).parent.glob("*.py"))
        digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
        stamp = root / f"sources-{digest[:16]}"
        if root.exists() and not stamp.exists():
            shutil.rmtree(root)
        root.mkdir(parents=True, exist_ok=True)
        stamp.touch()
        self.root = root

    def folder(self, key: str, seed: int, write: Callable[[Random, Path], None]) -> Path:
        """The folder that `write` fills. It gets its name last, so an interrupted one is never used."""
        folder = self.root / f"{key}-seed{seed}"
        if not folder.exists():
            draft = self.root / "draft"
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            write(np.random.default_rng(seed), draft)
            draft.rename(folder)
        return folder

    def family(self, name: str, scale: float, seed: int) -> Files:
        """An instance of a family, whose name may be followed by `+swapped` and `+shuffled`."""
        family, *disguises = name.split("+")

        def make(rng: Random) -> Instance:
            instance = FAMILIES[family](rng, scale)
            if not isinstance(instance, Board):
                if "swapped" in disguises:
                    instance = hard.swapped(instance)
                if "shuffled" in disguises:
                    instance = hard.shuffled(rng, instance)
            return instance

        return self._files(f"{name}-scale{scale:g}", seed, make)

    def problem(self, case: str, scale: float, seed: int, maps: Path | None = None) -> Path:
        """The folder of `FAMILY:SIDE`. The family `route-NAME.map` is a route across that map, tiled."""
        family, _, full_side = case.partition(":")
        side = sized(int(full_side), scale, least=30)

        def write(rng: Random, folder: Path) -> None:
            if maps and family.endswith(".map"):
                walls = read_map(maps / family.removeprefix("route-")).cells == WALL
                brought.route(brought.tiled(walls, side)).write(folder)
            else:
                (brought.FAMILIES | planned.FAMILIES)[family](rng, side).write(folder)

        return self.folder(f"{family}-side{side}", seed, write)

    def map(self, path: Path) -> Files:
        """The graph of rooks on a Moving AI map."""
        digest = hashlib.sha256(path.read_bytes()).hexdigest()
        return self._files(f"map-{digest[:16]}", 0, lambda _: segment_graph(read_map(path)))

    def _files(self, key: str, seed: int, make: Callable[[Random], Instance]) -> Files:
        def write(rng: Random, folder: Path) -> None:
            instance = make(rng)
            with (folder / f"instance{SUFFIXES[type(instance)]}").open("wb") as out:
                instance.write(out)
            if not isinstance(instance, Board):
                with (folder / "packed").open("wb") as out:
                    instance.pack(out)

        folder = self.folder(key, seed, write)
        return Files(next(folder.glob("instance.*")), folder / "packed")
