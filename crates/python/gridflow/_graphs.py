"""Numbers the nodes and edges of networkx graphs and scipy sparse arrays, and names them again."""

import operator
import sys
from abc import ABC, abstractmethod
from collections.abc import Hashable
from functools import cached_property
from itertools import chain, compress, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import Numbers, exact, is_instance, numbers
from ._errors import Error
from ._labels import by_node

Ids = NDArray[np.uint32]

MOST_EDGES = 2**32 - 1


class Graph(ABC):
    """What the extension module reads: the edges of node `n` lead to `heads[offsets[n]:offsets[n + 1]]`.

    It owns those arrays, so an answer stays right when the caller edits the graph. A `key` says where numbers
    are: in an attribute, or in an array.
    """

    offsets: Ids
    heads: Ids
    right_count: int | None = None
    """If the heads are a side of their own, which is counted from 0: the number of its nodes."""
    is_directed: bool
    _source: Any
    """What still belongs to the caller."""

    def release(self) -> None:
        """Let go of the caller's graph. Only the names of nodes and edges remain."""
        self._source = None

    @cached_property
    def tails(self) -> Ids:
        return np.repeat(np.arange(len(self.offsets) - 1, dtype=np.uint32), np.diff(self.offsets))

    def keep(self, is_kept: NDArray[np.bool_]) -> None:
        """Drop the other edges."""
        self.offsets = np.concatenate([[0], np.cumsum(is_kept)])[self.offsets].astype(np.uint32)
        self.heads = self.heads[is_kept]
        vars(self).pop("tails", None)

    def node(self, number: int) -> Any:
        """The caller's name for a node."""
        return self.nodes(np.array([number]))[0]

    def edge(self, number: int) -> tuple[Any, ...]:
        """The caller's name for an edge."""
        return self.edges(np.array([number]))[0]

    @abstractmethod
    def nodes(self, numbers: NDArray[np.integer]) -> list[Any]:
        """As `node`, for many."""

    def edges(self, numbers: NDArray[np.integer]) -> list[tuple[Any, ...]]:
        """As `edge`, for many."""
        return list(zip(self.nodes(self.tails[numbers]), self.nodes(self.heads[numbers]), strict=True))

    @abstractmethod
    def number(self, node: Any, keyword: str) -> int:
        """The inverse of `node`."""

    @abstractmethod
    def on_edges(self, key: Any, keyword: str, default: float) -> Numbers:
        """The number on each edge."""

    @abstractmethod
    def demands(self, key: Any) -> Numbers:
        """The demand of each node."""

    @abstractmethod
    def flows(self, amounts: Numbers) -> Any:
        """The amounts on the edges, in the form that the caller's library gives them."""


def listed(values: Numbers) -> list[Any]:
    return values if isinstance(values, list) else list(values.tolist())


class NetworkxGraph(Graph):
    """Its edges are in the order of `graph.edges`."""

    def __init__(self, graph: Any) -> None:
        adjacency = dict(graph.adjacency())
        self.names = list(adjacency)
        self.numbers = dict(zip(self.names, range(len(self.names)), strict=True))
        self.is_directed = graph.is_directed()
        self.keys: list[Any] | None = None
        rows = adjacency.values()
        attributes = list(chain.from_iterable(row.values() for row in rows))
        heads = np.fromiter(
            map(self.numbers.__getitem__, chain.from_iterable(rows)), np.uint32, len(attributes)
        )
        tails = np.repeat(np.arange(len(rows)), np.fromiter(map(len, rows), np.intp, len(rows)))
        if not self.is_directed:
            is_first = tails <= heads
            tails, heads = tails[is_first], heads[is_first]
            attributes = list(compress(attributes, is_first.tolist()))
        if graph.is_multigraph():
            counts = np.fromiter(map(len, attributes), np.intp, len(attributes))
            tails, heads = np.repeat(tails, counts), np.repeat(heads, counts)
            self.keys = list(chain.from_iterable(attributes))
            attributes = list(chain.from_iterable(parallel.values() for parallel in attributes))
        self.offsets = np.searchsorted(tails, np.arange(len(rows) + 1)).astype(np.uint32)
        self.heads = heads
        self._source = graph, attributes

    def keep(self, is_kept: NDArray[np.bool_]) -> None:
        if not is_kept.all():
            super().keep(is_kept)
            graph, attributes = self._source
            self._source = graph, list(compress(attributes, is_kept.tolist()))
            self.keys = self.keys and list(compress(self.keys, is_kept.tolist()))

    def nodes(self, numbers: NDArray[np.integer]) -> list[Any]:
        return list(map(self.names.__getitem__, numbers.tolist()))

    def edges(self, numbers: NDArray[np.integer]) -> list[tuple[Any, ...]]:
        ends, keys = super().edges(numbers), self.keys
        if keys is None:
            return ends
        return [(*pair, keys[number]) for pair, number in zip(ends, numbers.tolist(), strict=True)]

    def number(self, node: Any, keyword: str) -> int:
        if node not in self._source[0]:
            raise Error(f"node {node!r} is not in the graph", keyword=keyword)
        return self.numbers[node]

    def on_edges(self, key: Any, keyword: str, default: float) -> list[Any]:
        _require_name(key, keyword)
        return [attributes.get(key, default) for attributes in self._source[1]]

    def demands(self, key: Any) -> list[Any]:
        _require_name(key, "demand")
        attributes = dict(self._source[0].nodes(data=True))
        return [attributes[node].get(key, 0) for node in self.names]

    def flows(self, amounts: Numbers) -> dict[Any, dict[Any, Any]]:
        if self.is_directed and self.keys is None:
            arcs = zip(self.nodes(self.heads), listed(amounts), strict=True)
            rows = zip(self.names, np.diff(self.offsets).tolist(), strict=True)
            return {node: dict(islice(arcs, count)) for node, count in rows}
        flows: dict[Any, dict[Any, Any]] = {node: {} for node in self.names}
        edges = self.edges(np.arange(len(self.heads)))
        for (tail, head, *key), amount in zip(edges, listed(amounts), strict=True):
            ways = (
                [(tail, head, amount)] if self.is_directed else [(head, tail, -amount), (tail, head, amount)]
            )
            for start, end, sent in ways:
                if key:
                    flows[start].setdefault(end, {})[key[0]] = max(0, sent)
                else:
                    flows[start][end] = max(0, sent)
        return flows


def _require_name(key: Any, keyword: str) -> None:
    if callable(key) or not isinstance(key, Hashable):
        raise Error(f"expected the name of an attribute, but found a {type(key).__name__}", keyword=keyword)


class SparseGraph(Graph):
    """Each stored entry is an edge from its row to its column. With `two_sides`, no row is a column."""

    is_directed = True

    def __init__(self, matrix: Any, two_sides: bool, has_numbers: bool) -> None:
        self.shape = matrix.shape
        if matrix.ndim != 2 or not (two_sides or self.shape[0] == self.shape[1]):
            raise Error(f"the array has the shape {self.shape}", "give a row and a column for each node")
        matrix = matrix.tocsr()
        if has_numbers and not matrix.has_canonical_format:
            matrix = matrix.copy()
            matrix.sum_duplicates()
        count = int(matrix.indptr[-1])
        if count > MOST_EDGES:
            raise Error(f"the array has more than {MOST_EDGES} entries, which is the limit")
        self.offsets = matrix.indptr.astype(np.uint32)
        self.heads = matrix.indices[:count].astype(np.uint32)
        self.right_count = self.shape[1] if two_sides else None
        self._source = matrix.data[:count]

    def keep(self, is_kept: NDArray[np.bool_]) -> None:
        super().keep(is_kept)
        self._source = self._source[is_kept]

    def nodes(self, numbers: NDArray[np.integer]) -> list[Any]:
        return listed(numbers)

    def number(self, node: Any, keyword: str) -> int:
        if not (isinstance(node, int | np.integer) and 0 <= node < self.shape[0]):
            cure = f"give a number from 0 to {self.shape[0] - 1}"
            raise Error(f"node {node!r} is not in the graph", cure, keyword=keyword)
        return operator.index(node)

    def on_edges(self, key: Any, keyword: str, default: float) -> Numbers:
        if key is None and keyword == "weight":
            return np.full(len(self.heads), default, np.int32)
        if key is None or (isinstance(key, str) and key == keyword):
            return numbers(self._source, keyword)
        table = sys.modules["scipy.sparse"].csr_array(key) if is_sparse(key) else exact(by_node(key, keyword))
        if table.shape != self.shape:
            raise Error(f"expected an array of the graph's shape, {self.shape}", keyword=keyword)
        return numbers(table[self.tails, self.heads], keyword) if len(self.heads) else []

    def demands(self, key: Any) -> Numbers:
        demands = exact(by_node(key, "demand"))
        if demands.shape != self.shape[:1]:
            raise Error(f"expected {self.shape[0]} numbers, one for each node", keyword="demand")
        return numbers(demands, "demand")

    def flows(self, amounts: Numbers) -> Any:
        parts = (_storable(amounts), self.heads.astype(np.intp), self.offsets.astype(np.intp))
        return sys.modules["scipy.sparse"].csr_array(parts, shape=self.shape)


def _storable(amounts: Numbers) -> NDArray[Any]:
    """A copy, in a type that a sparse array takes and that holds them exactly."""
    if not isinstance(amounts, list):
        return amounts.copy()
    if max(amounts) < 2**64:
        return np.array(amounts, np.uint64)
    if all(float(amount) == amount for amount in amounts):
        return np.array(amounts, np.float64)
    raise Error("an edge carries more than a sparse array holds exactly", "give the graph as one of networkx")


def is_sparse(value: object) -> bool:
    return "scipy.sparse" in sys.modules and bool(sys.modules["scipy.sparse"].issparse(value))


def numbered(graph: object, *, two_sides: bool = False, has_numbers: bool = True) -> Graph:
    if is_sparse(graph):
        return SparseGraph(graph, two_sides, has_numbers)
    if is_instance(graph, "networkx", "Graph"):
        return NetworkxGraph(graph)
    raise Error(f"expected a networkx graph or a scipy sparse array, but found a {type(graph).__name__}")
