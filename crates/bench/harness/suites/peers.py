"""Side by side with every peer, on the families that the engines were tuned on."""

from dataclasses import dataclass

from .. import process, product
from ..context import Context, Suite
from ..instances.cache import Files
from ..markdown import figure, paragraphs, table, times
from ..race import PEERS, Race, Standing, clearly_beyond
from . import standings

# The likely winners go first, so that the other peers can be stopped early.
FAVOURITES = {
    "match-rooks05": ["igraph-matching", "ortools-flow"],
    "match-rooks20": ["btf", "igraph-matching"],
    "match-gaps": ["btf", "scipy-hk"],
    "match-domino": ["igraph-matching", "pymaxflow"],
    "match-knights": ["igraph-matching", "pymaxflow"],
    "match-random": ["igraph-matching", "ortools-flow"],
    "match-skewed": ["btf", "igraph-matching"],
    "match-chains": ["btf", "petgraph-matching"],
    "max-rmf-long": ["ortools-flow", "rsgraph-pr"],
    "max-rmf-wide": ["rsgraph-pr", "ortools-flow"],
    "max-rlg": ["rsgraph-pr", "igraph-flow"],
    "max-vision": ["pymaxflow", "boost-bk"],
    "max-closure": ["boost-bk", "pymaxflow"],
    "max-vertexcut": ["ortools-flow", "rsgraph-pr"],
    "max-dense": ["boost-pr", "acl-dinic"],
    "min-netgen-like": ["lemon-ns", "lemon-cs"],
    "min-rooks": ["lemon-ns", "ortools-mcf"],
    "min-assign": ["lemon-ns", "rsgraph-ns"],
}
LIKELY_DINICS = {"match": ["scipy-hk", "acl-dinic"], "max": ["acl-dinic", "rsgraph-dinic"]}

# The board that each of these graphs comes from.
BOARDS = {"match-rooks05": "grid-walls05", "match-rooks20": "grid-walls20", "match-gaps": "grid-gaps"}


@dataclass
class Row(Standing):
    """`dinic` is None if our Dinic did not finish within `dinic_cap`, which is None if it does not apply."""

    file_bytes: int
    dinic: float | None
    dinic_cap: float | None
    whole_board: float | None
    whole_board_alone: float | None
    quick: bool


def kind_of(case: str) -> str:
    return case.partition("-")[0]


def prepare(context: Context, case: str) -> Files:
    _ = context.tools.gridflow, context.tools.runners
    if case in BOARDS:
        context.cache.family(BOARDS[case], context.scale, context.seed)
    return context.cache.family(case, context.scale, context.seed)


def our_dinic(race: Race) -> float | None:
    cap, first = race.context.dinic_cap, race.first
    limit = cap + 1.5 * (first.whole - first.solve)
    try:
        solved = product.solve(race.context.tools.gridflow, race.files.text, "--algorithm=dinic", limit=limit)
    except process.TooSlow:
        return None
    race.check("gridflow's Dinic", solved.value)
    return solved.solve if solved.solve <= cap else None


def whole_board(race: Race, board: str, *options: str) -> float:
    """The best time of the whole process on a board, in as many rounds as the fastest peer had."""
    context = race.context
    file = context.cache.family(board, context.scale, context.seed).text
    runs = [
        product.solve(context.tools.gridflow, file, "--variant=rooks", *options)
        for _ in range(race.standing.rounds)
    ]
    for run in runs:
        race.check(f"gridflow on {board}", run.value)
    return min(run.whole for run in runs)


def measure(context: Context, case: str) -> Row:
    files, kind = prepare(context, case), kind_of(case)
    race = Race(context, files)
    has_dinic = kind in LIKELY_DINICS and context.dinic_cap > 0
    dinic = our_dinic(race) if has_dinic else None
    dinic_limit = 0.0 if not has_dinic else clearly_beyond(dinic) if dinic else context.dinic_cap
    field = [name for name, peer in PEERS.items() if kind in peer.kinds]
    others = LIKELY_DINICS.get(kind, []) if context.quick else field
    for name in dict.fromkeys(FAVOURITES[case] + others):
        race.enter(name, at_least=dinic_limit if PEERS[name].dinic else 0.0)
    race.repeat()
    return Row(
        **vars(race.standing),
        file_bytes=files.text.stat().st_size,
        dinic=dinic,
        dinic_cap=context.dinic_cap if has_dinic else None,
        whole_board=whole_board(race, BOARDS[case]) if case in BOARDS else None,
        whole_board_alone=whole_board(race, BOARDS[case], product.ONE_THREAD) if case in BOARDS else None,
        quick=context.quick,
    )


def board_table(rows: dict[str, Row]) -> str:
    lines = [
        [BOARDS[case], figure(row.whole_board), figure(row.whole_board_alone), row.fastest or "none finished"]
        + [figure(row.to_beat), standings.speed_up(row.to_beat / row.whole_board)]
        for case, row in rows.items()
        if row.whole_board and row.whole_board_alone
    ]
    header = "Board | Whole process, s: | One thread, s: | Fastest peer | Peer, solve alone, s: | Speed-up:"
    return paragraphs("### From the board file to the checked answer", table(header, lines)) if lines else ""


def dinic_cells(row: Row, cap: float) -> list[str]:
    finished = {name: seconds for name, seconds in row.finished.items() if PEERS[name].dinic}
    stopped = [seconds for name, seconds in row.stopped.items() if PEERS[name].dinic]
    ours = figure(row.dinic) if row.dinic else f"> {cap:g}"
    if not finished:
        theirs = f"> {figure(min(stopped))}" if stopped else "–"
        return [ours, "all stopped", theirs, "ours" if row.dinic and stopped else "unknown"]
    peer = min(finished, key=finished.__getitem__)
    if row.dinic and row.dinic < finished[peer]:
        faster = f"ours, {times(finished[peer] / row.dinic)}"
    elif row.dinic:
        faster = f"**the peer, {times(row.dinic / finished[peer])}**"
    else:
        faster = "**the peer**" if finished[peer] <= cap else "unknown"
    return [ours, peer, figure(finished[peer]), faster]


def dinic_table(rows: dict[str, Row]) -> str:
    lines = [[case, *dinic_cells(row, row.dinic_cap)] for case, row in rows.items() if row.dinic_cap]
    header = "Instance | `--algorithm dinic`, s: | Best peer Dinic | Peer, s: | Faster"
    return paragraphs("### Dinic against Dinic", table(header, lines)) if lines else ""


def render(rows: dict[str, Row]) -> str:
    lines = [
        [*standings.cells(case, row), figure(row.file_bytes / row.read / 1e6)] for case, row in rows.items()
    ]
    quick = [case for case, row in rows.items() if row.quick]
    where = "every instance" if len(quick) == len(rows) else ", ".join(quick)
    return paragraphs(
        table(f"{standings.HEADER} | Parsing, MB/s:", lines),
        f"With `--quick`, {where} met only the two likeliest winners." if quick else "",
        standings.failures(rows),
        board_table(rows),
        dinic_table(rows),
    )


SUITE = Suite(
    "peers",
    "matching, max-flow and min-cost flow against every peer",
    Row,
    lambda _: list(FAVOURITES),
    prepare,
    measure,
    render,
)
