"""The summary that opens the manual's page: each kind of problem in a line, and every loss."""

from dataclasses import dataclass, replace
from statistics import geometric_mean
from typing import Any

from .markdown import paragraphs, table, times
from .race import Standing
from .suites import standings


@dataclass(frozen=True)
class Group:
    """The cases of a suite whose names start with `prefix`."""

    title: str
    suite: str
    prefix: str | tuple[str, ...]
    timed: str


WHOLE, FROM_ARRAYS, SOLVE = "Whole process", "From arrays", "Solve"
GROUPS = [
    Group("Rooks", "boards of peers", "", WHOLE),
    Group("Planners' problems", "planners", "", WHOLE),
    Group("Models in TOML", "models", "", WHOLE),
    Group("LP files that are flows", "programs", "", WHOLE),
    Group("Rules that are no flow", "searches", "", WHOLE),
    Group("Assignment tables", "specialists", "assign", FROM_ARRAYS),
    Group("Images", "specialists", "select", FROM_ARRAYS),
    Group("Routes and reviewers", "specialists", ("route", "reviewers"), FROM_ARRAYS),
    Group("Bipartite matching", "peers", "match", SOLVE),
    Group("Maximum flow", "peers", "max", SOLVE),
    Group("Minimum-cost flow", "peers", "min", SOLVE),
    Group("Disguised and hard graphs", "unseen", "", SOLVE),
]


def render(suites: dict[str, dict[str, Any]], board_names: dict[str, str]) -> str:
    """`suites` has the rows of each suite that was measured."""
    boards = {
        board_names[case]: replace(row, ours=row.whole_board, alone=row.whole_board_alone)
        for case, row in suites.get("peers", {}).items()
        if row.whole_board
    }
    suites = {**suites, "boards of peers": boards}
    lines, losses = [], []
    for group in GROUPS:
        own = suites.get(group.suite, {})
        rows: dict[str, Standing] = {case: row for case, row in own.items() if case.startswith(group.prefix)}
        if rows:
            alone = standings.speed_up(geometric_mean(row.to_beat / row.alone for row in rows.values()))
            lines.append(
                [group.title, group.timed, *standings.summary([r.ratio for r in rows.values()]), alone]
            )
            losses += [(row.ratio, case) for case, row in rows.items() if row.ratio < 1]
    if not lines:
        return ""
    listed = ", ".join(f"{case} ({times(ratio)})" for ratio, case in sorted(losses))
    return paragraphs(
        table(f"Problems | Our time | {standings.SUMMARY} | Mean on one thread:", lines),
        f"gridflow loses on {listed}." if losses else "gridflow loses on none of them.",
    )
