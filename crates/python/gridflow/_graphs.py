"""Numbers the nodes and edges of networkx graphs and scipy sparse arrays, and names them again."""

import operator
import sys
from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import Numbers, is_instance, numbers, packed
from ._errors import Error


class Graph(ABC):
    """What the extension module reads. A `key` says where numbers are: in an attribute, or in an array."""

    node_count: int
    tails: NDArray[np.int64]
    heads: NDArray[np.int64]
    is_directed: bool

    @abstractmethod
    def node(self, number: int) -> Any:
        """The caller's name for a node."""

    @abstractmethod
    def edge(self, number: int) -> tuple[Any, ...]:
        """The caller's name for an edge."""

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
    def flows(self, amounts: list[Any]) -> Any:
        """The amounts on the edges, in the form that the caller's library gives them."""


class NetworkxGraph(Graph):
    def __init__(self, graph: Any) -> None:
        self.graph = graph
        self.nodes = list(graph)
        self.numbers = {node: number for number, node in enumerate(self.nodes)}
        # Each is its two ends, its key in a multigraph, and its attributes.
        self.edges = list(
            graph.edges(keys=True, data=True) if graph.is_multigraph() else graph.edges(data=True)
        )
        self.node_count = len(self.nodes)
        self.tails = np.array([self.numbers[edge[0]] for edge in self.edges], np.int64)
        self.heads = np.array([self.numbers[edge[1]] for edge in self.edges], np.int64)
        self.is_directed = graph.is_directed()

    def node(self, number: int) -> Any:
        return self.nodes[number]

    def edge(self, number: int) -> tuple[Any, ...]:
        return tuple(self.edges[number][:-1])

    def number(self, node: Any, keyword: str) -> int:
        if node not in self.graph:
            raise Error(f"node {node!r} is not in the graph", keyword=keyword)
        return self.numbers[node]

    def on_edges(self, key: Any, keyword: str, default: float) -> Numbers:
        key = _attribute(key, keyword)
        return [edge[-1].get(key, default) for edge in self.edges]

    def demands(self, key: Any) -> Numbers:
        return [demand for _, demand in self.graph.nodes(data=_attribute(key, "demand"), default=0)]

    def flows(self, amounts: list[Any]) -> Any:
        flows: dict[Any, dict[Any, Any]] = {node: {} for node in self.nodes}
        for (tail, head, *key, _), amount in zip(self.edges, amounts, strict=True):
            ways = (
                [(tail, head, amount)] if self.is_directed else [(head, tail, -amount), (tail, head, amount)]
            )
            for start, end, sent in ways:
                if key:
                    flows[start].setdefault(end, {})[key[0]] = max(0, sent)
                else:
                    flows[start][end] = max(0, sent)
        return flows


def _attribute(key: Any, keyword: str) -> str:
    """Unless another is given, an attribute has the name of its keyword."""
    if key is None:
        return keyword
    if not isinstance(key, str):
        raise Error(f"expected the name of an attribute, but found a {type(key).__name__}", keyword=keyword)
    return key


class SparseGraph(Graph):
    """Each stored entry is an edge from its row to its column. With `two_sides`, no row is a column."""

    is_directed = True

    def __init__(self, matrix: Any, two_sides: bool) -> None:
        if matrix.ndim != 2 or not (two_sides or matrix.shape[0] == matrix.shape[1]):
            raise Error(f"the array has the shape {matrix.shape}", "give a row and a column for each node")
        self.matrix = matrix.tocsr()
        if not self.matrix.has_canonical_format:
            self.matrix = self.matrix.copy()
            self.matrix.sum_duplicates()
        rows, columns = matrix.shape
        self.first_column = rows if two_sides else 0
        self.node_count = self.first_column + columns
        self.tails = np.repeat(np.arange(rows, dtype=np.int64), np.diff(self.matrix.indptr))
        self.heads = packed(self.matrix.indices[: len(self.tails)], np.int64) + self.first_column

    def node(self, number: int) -> int:
        return number

    def edge(self, number: int) -> tuple[int, int]:
        return int(self.tails[number]), int(self.heads[number]) - self.first_column

    def number(self, node: Any, keyword: str) -> int:
        if not (isinstance(node, int | np.integer) and 0 <= node < self.node_count):
            cure = f"give a number from 0 to {self.node_count - 1}"
            raise Error(f"node {node!r} is not in the graph", cure, keyword=keyword)
        return operator.index(node)

    def on_edges(self, key: Any, keyword: str, default: float) -> Numbers:
        if key is None:
            return numbers(self.matrix.data[: len(self.tails)], keyword)
        table = sys.modules["scipy.sparse"].csr_array(key) if is_sparse(key) else np.asarray(key)
        if table.shape != self.matrix.shape:
            raise Error(f"expected an array of the graph's shape, {self.matrix.shape}", keyword=keyword)
        return numbers(table[self.tails, self.heads - self.first_column], keyword) if len(self.tails) else []

    def demands(self, key: Any) -> Numbers:
        demands = np.asarray(key, object if isinstance(key, list | tuple) else None)
        if demands.shape != (self.node_count,):
            raise Error(f"expected {self.node_count} numbers, one for each node", keyword="demand")
        return numbers(demands, "demand")

    def flows(self, amounts: list[Any]) -> Any:
        dtype = {"f": np.float64, "u": np.uint64}.get(self.matrix.dtype.kind, np.int64)
        parts = (np.array(amounts, dtype), self.heads.copy(), self.matrix.indptr.copy())
        return sys.modules["scipy.sparse"].csr_array(parts, shape=self.matrix.shape)


def is_sparse(value: object) -> bool:
    return "scipy.sparse" in sys.modules and bool(sys.modules["scipy.sparse"].issparse(value))


def numbered(graph: object, *, two_sides: bool = False) -> Graph:
    if is_instance(graph, "networkx", "Graph"):
        return NetworkxGraph(graph)
    if is_sparse(graph):
        return SparseGraph(graph, two_sides)
    raise Error(f"expected a networkx graph or a scipy sparse array, but found a {type(graph).__name__}")
