"""A solver for PuLP. This module is imported only when `gridflow.PulpSolver` is asked for."""

import math
from typing import Any

import pulp

from . import _native
from ._errors import Error

STATUSES = {
    "optimal": (pulp.LpStatusOptimal, pulp.LpSolutionOptimal),
    "infeasible": (pulp.LpStatusInfeasible, pulp.LpSolutionInfeasible),
    "unbounded": (pulp.LpStatusUnbounded, pulp.LpSolutionUnbounded),
    "limit": (pulp.LpStatusNotSolved, pulp.LpSolutionNoSolutionFound),
}


class ModelError(Error, pulp.PulpSolverError):  # type: ignore[misc]
    """Caught as either library's error."""


class Linear:
    """A problem as the lists that the extension module reads. The objective is its last row."""

    def __init__(self, problem: Any, keeps_integers: bool) -> None:
        self.columns = problem.variables()
        # PuLP 3.3 warns when the public name is used as a dict, and has no other way to the rows' names.
        self.rows = dict(problem._constraints if hasattr(problem, "_constraints") else problem.constraints)
        self.maximize = problem.sense == pulp.LpMaximize
        self.is_integer = [keeps_integers and column.cat == pulp.LpInteger for column in self.columns]
        self.bounds: list[Any] = []
        for column in self.columns:
            lower, upper = column.lowBound, column.upBound
            self.bounds += -math.inf if lower is None else lower, math.inf if upper is None else upper
        self.limits: list[Any] = []
        for row in self.rows.values():
            self.limits.append(-math.inf if row.sense == pulp.LpConstraintLE else -row.constant)
            self.limits.append(math.inf if row.sense == pulp.LpConstraintGE else -row.constant)
        numbers = {id(column): number for number, column in enumerate(self.columns)}
        self.lengths: list[int] = []
        self.variables: list[int] = []
        self.coefficients: list[Any] = []
        for row in (*self.rows.values(), {} if problem.objective is None else problem.objective):
            self.lengths.append(len(row))
            self.variables += map(numbers.__getitem__, map(id, row.keys()))
            self.coefficients += row.values()

    def variable(self, number: int) -> str:
        return str(self.columns[number].name)

    def row(self, number: int) -> str:
        return str([*self.rows, "the objective"][number])


class PulpSolver(pulp.LpSolver):  # type: ignore[misc]
    """For `problem.solve(gridflow.PulpSolver())`. The model must be a flow, or have only integers.

    `timeLimit` is in seconds. With `mip=False`, integers count as continuous. With `msg`, it prints the
    status and the reduction that it found. Any other model raises an `Error` that says why.
    """

    __module__ = "gridflow"

    name = "gridflow"

    def __init__(self, mip: bool = True, msg: bool = False, timeLimit: float | None = None) -> None:
        super().__init__(mip=mip, msg=msg, timeLimit=timeLimit)

    def available(self) -> bool:
        return True

    def copy(self) -> "PulpSolver":
        return type(self)(self.mip, self.msg, self.timeLimit)

    def actualSolve(self, lp: Any) -> int:
        settings = _native.Settings("auto", math.inf if self.timeLimit is None else self.timeLimit, False, 0)
        linear = Linear(lp, bool(self.mip))
        # Nothing of an earlier solve may pass for this one's.
        lp.assignStatus(pulp.LpStatusNotSolved)
        for column in linear.columns:
            column.varValue = column.dj = None
        for row in linear.rows.values():
            row.slack = row.pi = None
        if lp.sos1 or lp.sos2:
            raise ModelError("gridflow takes no special ordered sets", "state them with binary variables")
        try:
            status, values, reduction = _native.solve_linear(linear, settings)
        except Error as error:
            raise ModelError(error.message, error.help, exit_code=error.exit_code) from None
        if self.msg:
            print(f"gridflow: {status}" + (f", by {reduction}" if reduction else ""))
        lp.assignStatus(*STATUSES[status])
        if values is not None and status != "unbounded":
            for column, value in zip(linear.columns, values, strict=True):
                column.varValue = value
            for row in linear.rows.values():
                row.slack = 0 - row.value()
            if status == "limit":
                lp.assignStatus(pulp.LpStatusNotSolved, pulp.LpSolutionIntegerFeasible)
        return int(lp.status)

    actualResolve = actualSolve
