"""Greatest and cheapest flows."""

import math
from collections.abc import Hashable
from functools import cached_property
from typing import Any

import numpy as np

from . import _native
from ._arrays import Numbers
from ._errors import Error
from ._graphs import Graph, SparseGraph, listed, numbered


class Flow:
    """A checked flow, in the caller's nodes. Unless `status` is "optimal", it has only a `reason`."""

    __module__ = "gridflow"

    def __init__(self, graph: Graph, fields: dict[str, Any]) -> None:
        graph.release()
        self._graph = graph
        self._fields = fields
        self.status: str = fields.get("status", "optimal")
        """One of `optimal`, `infeasible` and `unbounded`."""
        self.reason: str | None = fields.get("reason")
        self.value: int | float | None = fields.get("value")
        """The amount that is sent."""
        self.cost: int | float | None = fields.get("cost")

    @cached_property
    def flow(self) -> Any:
        """The amount on each edge: `flow[u][v]` as in networkx, or a sparse array like the one given."""
        return self._graph.flows(self._fields["amounts"]) if "amounts" in self._fields else None

    @cached_property
    def source_side(self) -> set[Any] | None:
        """The nodes on the source's side of a minimum cut, which proves that no flow is greater."""
        side = self._fields.get("source_side")
        return None if side is None else set(self._graph.nodes(side))

    @cached_property
    def potentials(self) -> dict[Any, int | float] | None:
        """By node, the proof that no flow is cheaper.

        An edge is full if its weight plus its tail's potential is below its head's, and empty if above.
        """
        if (potentials := self._fields.get("potentials")) is None:
            return None
        return dict(zip(self._graph.nodes(np.arange(len(potentials))), listed(potentials), strict=True))

    def __repr__(self) -> str:
        names = ("status", "value", "cost", "reason")
        shown = [f"{name}={value!r}" for name in names if (value := getattr(self, name)) is not None]
        return f"Flow({', '.join(shown)})"


def _weights(graph: Graph, weight: Any) -> Numbers:
    if isinstance(weight, str) and isinstance(graph, SparseGraph):
        raise Error("a sparse array holds the capacities alone", "give the costs as an array in `weight=`")
    return graph.on_edges(weight, "weight", 0)


def max_flow(graph: object, source: Hashable, sink: Hashable, *, capacity: Any = "capacity") -> Flow:
    """Send as much as can be from `source` to `sink`.

    In a networkx graph, `capacity` names an attribute; an edge without it has no limit.
    A sparse array holds the capacity from each row to each column. Integers are exact.
    """
    network = numbered(graph)
    ends = network.number(source, "source"), network.number(sink, "sink")
    return Flow(network, _native.max_flow(network, *ends, network.on_edges(capacity, "capacity", math.inf)))


def min_cost_flow(
    graph: object, *, demand: Any = "demand", capacity: Any = "capacity", weight: Any = "weight"
) -> Flow:
    """Meet each node's demand at the least cost. A negative demand is a supply.

    In a networkx graph the keywords name attributes; a missing demand or weight is 0.
    A sparse array holds the capacities, and needs `demand` by node and `weight` in its own shape.
    Demands and capacities are whole numbers.
    """
    network = numbered(graph)
    capacities = network.on_edges(capacity, "capacity", math.inf)
    fields = _native.min_cost_flow(network, network.demands(demand), capacities, _weights(network, weight))
    return Flow(network, fields)


def min_cost_max_flow(
    graph: object, source: Hashable, sink: Hashable, *, capacity: Any = "capacity", weight: Any = "weight"
) -> Flow:
    """Among the greatest flows from `source` to `sink`, find a cheapest. See `min_cost_flow` for the rest."""
    network = numbered(graph)
    ends = network.number(source, "source"), network.number(sink, "sink")
    capacities = network.on_edges(capacity, "capacity", math.inf)
    return Flow(network, _native.min_cost_max_flow(network, *ends, capacities, _weights(network, weight)))
