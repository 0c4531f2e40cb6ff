"""The types of instance, and their files: text for gridflow, and a packed form for the peers' runners.

Nodes are numbered from 0 here and in the packed form, and from 1 in text.

The packed form is native 64-bit integers: n, m, s, t, rows, columns, tail[m], head[m], capacity[m].
Min-cost flow has s = t = -1 and adds cost[m] and supply[n]. A matching becomes a unit network: `rows`
source arcs, then the edges sorted by row, then `columns` sink arcs.
"""

from dataclasses import dataclass
from typing import BinaryIO

import numpy as np

from .arrays import Array, ids, table

CHUNK = 1 << 16


def write_rows(out: BinaryIO, prefix: bytes, rows: Array, separator: str = " ") -> None:
    """Write each row of integers as one line that starts with the prefix."""
    for start in range(0, len(rows), CHUNK):
        chunk = rows[start : start + CHUNK]
        # One array for each character position; zero bytes are padding.
        text: list[Array] = [np.full(len(chunk), c, np.uint8) for c in prefix]
        for column in chunk.T:
            text.append(np.where(column < 0, ord("-"), 0).astype(np.uint8))
            rest = np.abs(column)
            digits = [(rest % 10 + ord("0")).astype(np.uint8)]
            while (rest := rest // 10).any():
                digits.append(np.where(rest, rest % 10 + ord("0"), 0).astype(np.uint8))
            text += [*digits[::-1], np.full(len(chunk), ord(separator), np.uint8)]
        text[-1][:] = ord("\n")
        out.write(np.stack(text, 1).tobytes().replace(b"\0", b""))


def write_words(out: BinaryIO, header: list[int], *body: Array) -> None:
    out.write(np.concatenate([np.array(header), *body], dtype=np.int64).tobytes())


@dataclass
class Board:
    """A byte for each cell."""

    cells: Array

    def write(self, out: BinaryIO) -> None:
        out.write(np.pad(self.cells, ((0, 0), (0, 1)), constant_values=ord("\n")).tobytes())


@dataclass
class Matching:
    """Edges from rows `u` to columns `v`, which it sorts and rids of repeats."""

    rows: int
    columns: int
    u: Array
    v: Array

    def __post_init__(self) -> None:
        key = np.sort(self.u.astype(np.int64) * self.columns + self.v)
        self.u, self.v = np.divmod(key[np.diff(key, prepend=-1) != 0], self.columns)

    def write(self, out: BinaryIO) -> None:
        out.write(b"%%MatrixMarket matrix coordinate pattern general\n")
        out.write(b"%d %d %d\n" % (self.rows, self.columns, len(self.u)))
        write_rows(out, b"", table((self.u, self.v)) + 1)

    def pack(self, out: BinaryIO) -> None:
        rows, columns = self.rows, self.columns
        s, t = rows + columns, rows + columns + 1
        arcs = table((s, ids(rows), 1), (self.u, rows + self.v, 1), (rows + ids(columns), t, 1))
        write_words(out, [t + 1, len(arcs), s, t, rows, columns], *arcs.T)


@dataclass
class MaxFlow:
    """Each row of `arcs` is a tail, a head and a capacity."""

    nodes: int
    source: int
    sink: int
    arcs: Array

    def write(self, out: BinaryIO) -> None:
        out.write(b"p max %d %d\n" % (self.nodes, len(self.arcs)))
        out.write(b"n %d s\nn %d t\n" % (self.source + 1, self.sink + 1))
        write_rows(out, b"a ", self.arcs + np.array([1, 1, 0]))

    def pack(self, out: BinaryIO) -> None:
        write_words(out, [self.nodes, len(self.arcs), self.source, self.sink, 0, 0], *self.arcs.T)


@dataclass
class MinCost:
    """Each row of `supplies` is a node and its supply; of `arcs`, a tail, a head, a capacity and a cost."""

    nodes: int
    supplies: Array
    arcs: Array

    def write(self, out: BinaryIO) -> None:
        out.write(b"p min %d %d\n" % (self.nodes, len(self.arcs)))
        write_rows(out, b"n ", self.supplies + np.array([1, 0]))
        write_rows(out, b"a ", np.insert(self.arcs + np.array([1, 1, 0, 0]), 2, 0, axis=1))

    def pack(self, out: BinaryIO) -> None:
        supply = np.zeros(self.nodes, np.int64)
        supply[self.supplies[:, 0]] = self.supplies[:, 1]
        write_words(out, [self.nodes, len(self.arcs), -1, -1, 0, 0], *self.arcs.T, supply)


Graph = Matching | MaxFlow | MinCost
Instance = Board | Graph
