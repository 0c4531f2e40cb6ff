"""Sets of edges that share no node."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._graphs import Graph, SparseGraph, numbered


class Matching:
    """A checked matching, in the caller's nodes. Its `len` is the number of pairs."""

    __module__ = "gridflow"

    def __init__(self, graph: Graph, edges: NDArray[np.uintp], value: float) -> None:
        graph.release()
        self._graph = graph
        self._edges = edges
        self.value: int | float = value
        """The total weight; without weights, the number of pairs."""

    @cached_property
    def pairs(self) -> list[tuple[Any, ...]]:
        """The edges, in the graph's order: two nodes, and in a multigraph the key; or a row and a column."""
        return self._graph.edges(np.sort(self._edges))

    def __len__(self) -> int:
        return len(self._edges)

    def __repr__(self) -> str:
        return f"Matching({len(self)} pairs, value={self.value!r})"


def maximum_matching(graph: object) -> Matching:
    """A largest matching in any networkx graph, or between the rows and columns of a sparse array.

    The direction of edges is ignored. Each stored entry of a sparse array is an edge, even a zero.
    """
    edges = numbered(graph, two_sides=True, has_numbers=False)
    chosen = _native.maximum_matching(edges)
    return Matching(edges, chosen, len(chosen))


def _weighted(graph: object, weight: Any, heaviest: bool) -> Matching:
    edges = numbered(graph, two_sides=True)
    weights = edges.on_edges(weight, "weight", 1)
    if isinstance(edges, SparseGraph) and isinstance(weights, np.ndarray) and weights.dtype.kind in "fO":
        floats = (
            weights
            if weights.dtype.kind == "f"
            else np.array([w if isinstance(w, float) else 0.0 for w in weights])
        )
        is_edge = ~np.isinf(floats) if heaviest else floats != np.inf
        if not is_edge.all():
            edges.keep(is_edge)
            weights = weights[is_edge]
    return Matching(edges, *_native.weighted_matching(edges, weights, heaviest))


def heaviest_matching(graph: object, *, weight: Any = "weight") -> Matching:
    """A matching of the greatest weight in a bipartite graph, however few pairs it has.

    In a networkx graph, `weight` names an attribute; an edge without it weighs 1, as all do with None.
    A sparse array holds the weights between its rows and its columns, and `inf` there means no edge.
    """
    return _weighted(graph, weight, True)


def cheapest_largest_matching(graph: object, *, weight: Any = "weight") -> Matching:
    """Among the largest matchings of a bipartite graph, a lightest. Weights are as in `heaviest_matching`."""
    return _weighted(graph, weight, False)
