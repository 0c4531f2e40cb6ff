"""Solves grid problems, assignments, flows and matchings."""

from typing import TYPE_CHECKING

from ._assign import linear_sum_assignment
from ._errors import Error, InputWarning, Refused
from ._flows import Flow, max_flow, min_cost_flow, min_cost_max_flow
from ._matchings import Matching, cheapest_largest_matching, heaviest_matching, maximum_matching
from ._native import VERSION as __version__
from ._problems import Verdict, solutions, solve, verify
from ._result import Result

if TYPE_CHECKING:
    from ._pulp import PulpSolver as PulpSolver
else:

    def __getattr__(name: str) -> type:
        """`PulpSolver` needs PuLP, so it is loaded on first use and left out of `__all__`."""
        if name != "PulpSolver":
            raise AttributeError(f"module 'gridflow' has no attribute {name!r}")
        from ._pulp import PulpSolver

        return PulpSolver


__all__ = [
    "Error",
    "Flow",
    "InputWarning",
    "Matching",
    "Refused",
    "Result",
    "Verdict",
    "__version__",
    "cheapest_largest_matching",
    "heaviest_matching",
    "linear_sum_assignment",
    "max_flow",
    "maximum_matching",
    "min_cost_flow",
    "min_cost_max_flow",
    "solutions",
    "solve",
    "verify",
]
