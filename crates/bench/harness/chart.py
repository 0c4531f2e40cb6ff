"""Draws the speed-ups as bars that grow from 1× on a logarithmic axis."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from itertools import groupby

from .markdown import times
from .race import Standing

# Blue and vermilion from Okabe and Ito's palette; the direction of a bar says the same as its colour.
FASTER, SLOWER, INK, MUTED, GRID = "#0072b2", "#d55e00", "#222222", "#666666", "#e2e2e2"
WIDTH, LEFT, RIGHT, TOP, LINE = 820, 170, 660, 92, 22
TITLES = {"match": "Bipartite matching", "max": "Maximum flow", "min": "Minimum-cost flow"}


@dataclass(frozen=True)
class Axis:
    """From 2 ** low to 2 ** high."""

    low: int
    high: int

    def x(self, ratio: float) -> float:
        return LEFT + (RIGHT - LEFT) * (math.log2(ratio) - self.low) / (self.high - self.low)


def text(x: float, y: float, words: str, style: str = "", fill: str = INK) -> str:
    return f'<text x="{x:.1f}" y="{y}" fill="{fill}" {style}>{escape(words)}</text>'


def rule(x: float, bottom: int, colour: str) -> str:
    return f'<path d="M{x:.1f} {TOP - 14}V{bottom}" stroke="{colour}"/>'


def bar(axis: Axis, y: int, case: str, standing: Standing) -> list[str]:
    start, end = sorted((axis.x(1), axis.x(standing.ratio)))
    colour = FASTER if standing.ratio >= 1 else SLOWER
    label = ("" if standing.fastest else "> ") + times(standing.ratio)
    return [
        text(28, y, case),
        f'<rect x="{start:.1f}" y="{y - 12}" width="{max(end - start, 1):.1f}" height="15" fill="{colour}"/>',
        text(end + 6, y, label),
        text(RIGHT + 24, y, standing.fastest or "none finished", fill=MUTED),
    ]


def draw(standings: Mapping[str, Standing]) -> str:
    powers = [math.log2(standing.ratio) for standing in standings.values()]
    # The half step beyond the longest bar is room for its label.
    axis = Axis(min(-1, math.floor(min(powers))), max(2, math.ceil(max(powers) + 0.5)))
    bars, y = [], TOP
    for kind, cases in groupby(standings, lambda case: case.partition("-")[0]):
        bars.append(text(16, y, TITLES[kind], 'font-weight="bold"'))
        for case in cases:
            y += LINE
            bars += bar(axis, y, case, standings[case])
        y += LINE + 8
    bottom = y - LINE + 4
    ticks = []
    for ratio in (2.0**power for power in range(axis.low, axis.high + 1)):
        label = f"{ratio:g}×" if ratio >= 1 else f"1/{1 / ratio:g}×"
        ticks.append(rule(axis.x(ratio), bottom, GRID))
        ticks.append(text(axis.x(ratio), bottom + 18, label, 'text-anchor="middle"', MUTED))
    title, height = "gridflow against the fastest peer on each instance", bottom + 34
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}"'
        f' viewBox="0 0 {WIDTH} {height}" role="img" font-size="13"'
        ' font-family="Helvetica, Arial, DejaVu Sans, sans-serif">',
        f"<title>{title}</title>",
        f'<rect width="{WIDTH}" height="{height}" fill="white"/>',
        text(16, 30, title, 'font-size="17" font-weight="bold"'),
        text(
            16,
            52,
            "The peer's solve time divided by ours, on a log scale. Right of 1× we are faster.",
            fill=MUTED,
        ),
        text(RIGHT + 24, TOP, "Fastest peer", 'font-weight="bold"'),
        *ticks,
        *bars,
        rule(axis.x(1), bottom, INK),
        "</svg>",
    ]
    return "\n".join(parts) + "\n"
