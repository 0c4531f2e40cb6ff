"""Races gridflow against the peers on one graph.

A runner is called as `RUNNER PEER PACKED`. It builds the peer's graph, prints the line `ready`, solves, and
prints a line with the value and the wall-clock seconds of the solve alone.
"""

import math
from dataclasses import dataclass

from . import process, product
from .context import Context
from .instances.cache import Files


@dataclass(frozen=True)
class Peer:
    language: str
    kinds: tuple[str, ...]
    dinic: bool = False


PEERS = {
    "igraph-matching": Peer("python", ("match",)),
    "btf": Peer("c++", ("match",)),
    "scipy-hk": Peer("python", ("match",), dinic=True),
    "petgraph-matching": Peer("rust", ("match",)),
    "ortools-flow": Peer("python", ("match", "max")),
    "pymaxflow": Peer("python", ("match", "max")),
    "lemon-preflow": Peer("c++", ("match", "max")),
    "rsgraph-pr": Peer("rust", ("max",)),
    "boost-pr": Peer("c++", ("max",)),
    "boost-bk": Peer("c++", ("max",)),
    "igraph-flow": Peer("python", ("max",)),
    "acl-dinic": Peer("rust", ("match", "max"), dinic=True),
    "scipy-dinic": Peer("python", ("max",), dinic=True),
    "rsgraph-dinic": Peer("rust", ("match", "max"), dinic=True),
    "petgraph-dinic": Peer("rust", ("match", "max"), dinic=True),
    "lemon-ns": Peer("c++", ("min",)),
    "lemon-cs": Peer("c++", ("min",)),
    "ortools-mcf": Peer("python", ("min",)),
    "rsgraph-ns": Peer("rust", ("min",)),
    "acl-mcf": Peer("rust", ("min",)),
}

# Until one peer has finished, each gets this many seconds.
FIRST_LIMIT = 15.0


def clearly_beyond(seconds: float) -> float:
    """The time at which to stop a solver that is racing against `seconds`."""
    return 1.1 * seconds + 0.01


@dataclass
class Standing:
    """Best solve times, the times at which other peers were stopped, and the errors of the rest.

    `ours` is with the default threads, and `alone` with one.
    """

    value: int
    ours: float
    alone: float
    read: float
    rounds: int
    finished: dict[str, float]
    stopped: dict[str, float]
    failed: dict[str, str]

    @property
    def fastest(self) -> str | None:
        return min(self.finished, key=self.finished.__getitem__, default=None)

    @property
    def to_beat(self) -> float:
        """The fastest peer's time. If none finished, a time that all exceeded."""
        return min(self.finished.values() or self.stopped.values())

    @property
    def ratio(self) -> float:
        return self.to_beat / self.ours


class Race:
    """Every value is compared with that of our first run, which starts the race."""

    def __init__(self, context: Context, files: Files) -> None:
        self.context, self.files = context, files
        self.first = first = product.solve(context.tools.gridflow, files.text)
        self.standing = Standing(first.value, self.seconds(first), math.inf, first.read, 1, {}, {}, {})
        self.run_alone()

    def seconds(self, solved: product.Solved) -> float:
        """The part of our time that the peers' is set against."""
        return solved.solve

    def runner(self, peer: str) -> process.Command:
        return self.context.tools.runners[PEERS[peer].language]

    def check(self, solver: str, value: int) -> None:
        process.agree({"gridflow": self.standing.value, solver: value})

    def run_alone(self) -> None:
        solved = product.solve(self.context.tools.gridflow, self.files.text, product.ONE_THREAD)
        self.check("gridflow on one thread", solved.value)
        self.standing.alone = min(self.standing.alone, self.seconds(solved))

    def enter(self, peer: str, at_least: float = 0.0) -> None:
        """Run a peer until it has clearly lost to the best so far, but for `at_least` seconds."""
        standing = self.standing
        best = min(standing.finished.values(), default=None)
        limit = max(at_least, FIRST_LIMIT if best is None else clearly_beyond(best))
        try:
            timed = process.run_solver([*self.runner(peer), peer, self.files.packed], limit)
        except process.TooSlow:
            if peer not in standing.finished:
                standing.stopped[peer] = limit
        except process.Failure as error:
            standing.failed[peer] = str(error)
        else:
            self.check(peer, timed.value)
            standing.finished[peer] = min(timed.seconds, standing.finished.get(peer, math.inf))

    def repeat(self) -> None:
        """Run us and the fastest peer again, in turns and equally often."""
        standing = self.standing
        if not standing.finished and not standing.stopped:
            raise process.Failure(f"every peer failed: {standing.failed}")
        if (peer := standing.fastest) is None:
            return
        for _ in range(1, self.context.rounds_for(standing.ours + standing.to_beat)):
            again = product.solve(self.context.tools.gridflow, self.files.text)
            self.check("gridflow again", again.value)
            standing.ours = min(standing.ours, self.seconds(again))
            standing.read = min(standing.read, again.read)
            self.run_alone()
            self.enter(peer)
            standing.rounds += 1
