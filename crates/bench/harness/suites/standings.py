"""The table cells that several suites share."""

from collections.abc import Mapping
from statistics import geometric_mean

from ..markdown import figure, paragraphs, table, times
from ..race import Standing

HEADER = "Instance | gridflow, s: | One thread, s: | Fastest peer | Peer, s: | Speed-up: | Rounds:"
SUMMARY = "Count: | Geometric mean: | Lowest:"


def speed_up(ratio: float) -> str:
    """A loss is in bold."""
    return times(ratio) if ratio >= 1 else f"**{times(ratio)}**"


def summary(ratios: list[float]) -> list[str]:
    return [str(len(ratios)), speed_up(geometric_mean(ratios)), speed_up(min(ratios))]


def cells(case: str, standing: Standing) -> list[str]:
    bound = "" if standing.fastest else "> "
    return [
        case,
        figure(standing.ours),
        figure(standing.alone),
        standing.fastest or "none finished",
        bound + figure(standing.to_beat),
        bound + speed_up(standing.ratio),
        str(standing.rounds),
    ]


def failures(standings: Mapping[str, Standing]) -> str:
    failed = [f"{peer} on {case}" for case, standing in standings.items() for peer in standing.failed]
    return f"These peers ended with an error: {', '.join(failed)}." if failed else ""


def render(rows: Mapping[str, Standing]) -> str:
    """The summary, and then each instance."""
    return paragraphs(
        table(SUMMARY, [summary([row.ratio for row in rows.values()])]),
        table(HEADER, [cells(case, row) for case, row in rows.items()]),
        failures(rows),
    )
