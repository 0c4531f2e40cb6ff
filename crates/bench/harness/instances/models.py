"""Models in TOML, each with its rules and its data."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from .arrays import Array, Random

FIRE_NET = """\
board-file = "board.txt"
goal = "maximize sum(rook)"
[variables]
rook = "binary for cell in open"
[rules]
row = "sum(rook[cell] for cell in run) <= 1 for run in segments('row')"
column = "sum(rook[cell] for cell in run) <= 1 for run in segments('column')"
"""

POOL = """\
board-file = "board.txt"
goal = "minimize earthwork + 2 * sum(hole[a] != hole[b] for a, b in pairs())"
[variables]
hole = "binary for cell in cells"
[let]
earthwork = "sum(3 * hole[c] if tile[c] == 'g' else 4 * (not hole[c]) for c in cells)"
[rules]
rim = "not hole[cell] for cell in rim"
"""

PROJECTS = """\
goal = "maximize sum(p.pay * does[p] for p in projects) - sum(price[t] * buys[t] for t in price)"
[variables]
does = "binary for p in projects"
buys = "binary for t in price"
[rules]
tools = "does[p] <= buys[t] for p in projects for t in p.needs"
[data]
"""

DEPOTS = """\
goal = "minimize sum(road.Cost * crates[road] for road in roads)"
[data]
places = { file = "places.csv" }
roads = { file = "roads.csv" }
[variables]
crates = "integer(0, road.Limit) for road in roads"
[let]
arrive = "sum(crates[road] for road in roads if road.To == place.Name) for place in places"
leave = "sum(crates[road] for road in roads if road.From == place.Name) for place in places"
[rules]
stock = "arrive[place] + place.Stock >= leave[place] + place.Orders for place in places"
handling = "arrive[place] <= place.Handling for place in places"
"""

ROADS_A_PLACE = 10


def write_board(folder: Path, marked: Array, symbols: str) -> None:
    rows = np.where(marked, symbols[1], symbols[0]).tolist()
    (folder / "board.txt").write_text("".join("".join(row) + "\n" for row in rows))


def fire_net(rng: Random, side: int, folder: Path) -> str:
    write_board(folder, rng.random((side, side)) < 0.2, ".#")
    return FIRE_NET


def pool(rng: Random, side: int, folder: Path) -> str:
    write_board(folder, rng.random((side, side)) < 0.5, "gh")
    return POOL


def projects(rng: Random, count: int, _: Path) -> str:
    """Each project needs two tools, and there are half as many tools as projects."""
    tools = count // 2
    prices = (f"t{tool} = {price}" for tool, price in enumerate(rng.integers(1, 35, tools).tolist()))
    needs = zip(rng.integers(1, 16, count).tolist(), rng.integers(0, tools, (count, 2)).tolist(), strict=True)
    records = (f'{{ pay = {pay}, needs = ["t{a}", "t{b}"] }},\n' for pay, (a, b) in needs)
    return f"{PROJECTS}price = {{ {', '.join(prices)} }}\nprojects = [\n{''.join(records)}]\n"


def depots(rng: Random, roads: int, folder: Path) -> str:
    """Plants, depots and shops in equal numbers. The first road into each place makes the orders possible."""
    count = max(1, roads // (2 * ROADS_A_PLACE))
    places = ["Name,Stock,Orders,Handling"]
    places += (f"Plant {k},{stock},0,0" for k, stock in enumerate(rng.integers(20, 40, count).tolist()))
    places += (f"Depot {k},0,0,{most}" for k, most in enumerate(rng.integers(20, 40, count).tolist()))
    places += (f"Shop {k},0,{orders},99" for k, orders in enumerate(rng.integers(5, 21, count).tolist()))
    lines = ["From,To,Limit,Cost"]
    for start, end in (("Plant", "Depot"), ("Depot", "Shop")):
        drawn = rng.integers((0, 3, 1), (count, 13, 1000), (count, ROADS_A_PLACE, 3))
        drawn[:, 0, 0], drawn[:, 0, 1] = np.arange(count), 20
        for place, arriving in enumerate(drawn.tolist()):
            lines += (f"{start} {origin},{end} {place},{limit},{cost}" for origin, limit, cost in arriving)
    (folder / "places.csv").write_text("\n".join(places) + "\n")
    (folder / "roads.csv").write_text("\n".join(lines) + "\n")
    return DEPOTS


# Each writes its data files and gives its TOML. Then come its full size, and how that follows the scale.
MODELS: dict[str, tuple[Callable[[Random, int, Path], str], int, float]] = {
    "fire-net": (fire_net, 600, 1 / 2),
    "pool": (pool, 300, 1 / 2),
    "projects": (projects, 100_000, 1),
    "depots": (depots, 120_000, 1),
}
