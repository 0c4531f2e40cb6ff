"""The networkx backend: what networkx's dispatcher looks for, under the names that it uses."""

import inspect
from typing import Any

from ._checks import why_not
from ._cuts import gomory_hu_tree, stoer_wagner
from ._flows import (
    capacity_scaling,
    max_flow_min_cost,
    maximum_flow,
    maximum_flow_value,
    min_cost_flow,
    min_cost_flow_cost,
    minimum_cut,
    minimum_cut_value,
    network_simplex,
)
from ._matchings import (
    eppstein_matching,
    hopcroft_karp_matching,
    max_weight_matching,
    min_weight_matching,
    minimum_weight_full_matching,
)

__all__ = [
    "capacity_scaling",
    "eppstein_matching",
    "gomory_hu_tree",
    "hopcroft_karp_matching",
    "max_flow_min_cost",
    "max_weight_matching",
    "maximum_flow",
    "maximum_flow_value",
    "min_cost_flow",
    "min_cost_flow_cost",
    "min_weight_matching",
    "minimum_cut",
    "minimum_cut_value",
    "minimum_weight_full_matching",
    "network_simplex",
    "stoer_wagner",
]

_SIGNATURES = {name: inspect.signature(globals()[name]) for name in __all__}


def can_run(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool | str:
    """True, or else the reason to leave this call to networkx."""
    if name not in _SIGNATURES:
        return "gridflow does not have this function"
    call = _SIGNATURES[name].bind(*args, **kwargs)
    call.apply_defaults()
    return why_not(name, call.args[0], call.arguments) or True


def convert_from_nx(graph: Any, *_: Any, **__: Any) -> Any:
    """The graph itself. Each call reads it anew, so no edit of an attribute can be missed."""
    return graph


def convert_to_nx(result: Any, *_: Any, **__: Any) -> Any:
    """Results are networkx's own types already."""
    return result
