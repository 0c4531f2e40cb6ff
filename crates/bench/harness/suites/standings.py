"""The table cells that the suites `peers` and `unseen` share."""

from collections.abc import Mapping

from ..markdown import figure, times
from ..race import Standing

HEADER = "Instance | gridflow, s: | Fastest peer | Peer, s: | Speed-up: | Rounds:"


def cells(case: str, standing: Standing) -> list[str]:
    bound = "" if standing.fastest else "> "
    speed_up = bound + times(standing.ratio)
    return [
        case,
        figure(standing.ours),
        standing.fastest or "none finished",
        bound + figure(standing.to_beat),
        speed_up if standing.ratio >= 1 else f"**{speed_up}**",
        str(standing.rounds),
    ]


def failures(standings: Mapping[str, Standing]) -> str:
    failed = [f"{peer} on {case}" for case, standing in standings.items() for peer in standing.failed]
    return f"These peers ended with an error: {', '.join(failed)}." if failed else ""
