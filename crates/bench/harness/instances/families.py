"""Every family by name. The scale multiplies the number of cells or arcs; docstrings give sizes at 1."""

from collections.abc import Callable
from functools import partial

from . import boards, hard, matchings, networks
from .arrays import Random
from .formats import Instance

FAMILIES: dict[str, Callable[[Random, float], Instance]] = {
    "grid-walls05": partial(boards.scattered, walls=0.05),
    "grid-walls20": partial(boards.scattered, walls=0.20),
    "grid-gaps": partial(boards.scattered, walls=0.10, gaps=0.60),
    "grid-rooms": boards.rooms,
    # With the same seed and scale, these three are the graphs of the first three boards.
    "match-rooks05": partial(matchings.rooks, walls=0.05),
    "match-rooks20": partial(matchings.rooks, walls=0.20),
    "match-gaps": partial(matchings.rooks, walls=0.10, gaps=0.60),
    "match-domino": partial(matchings.leaper, side=1500, holes=0.10, leap=[0, 1]),
    "match-knights": partial(matchings.leaper, side=1000, holes=0.30, leap=[1, 2]),
    "match-random": matchings.uniform,
    "match-skewed": matchings.skewed,
    "match-chains": matchings.chains,
    "match-strip": hard.strip,
    "match-decoys": hard.decoys,
    "match-crowded": hard.crowded,
    "max-rmf-long": partial(networks.rmf, side=22, frames=512, side_power=1 / 4),
    "max-rmf-wide": partial(networks.rmf, side=144, frames=12, side_power=2 / 5),
    "max-rlg": networks.level_graph,
    "max-vision": networks.vision,
    "max-closure": networks.closure,
    "max-vertexcut": networks.vertex_cut,
    "max-dense": networks.dense,
    "max-ak": hard.ak,
    "max-ladder": hard.ladder,
    "max-far-terminals": hard.far_terminals,
    "max-saturated": hard.saturated,
    "min-netgen-like": networks.netgen_like,
    "min-rooks": networks.weighted_rooks,
    "min-assign": networks.assignment,
    "min-products": hard.products,
}
