"""PuLP's problems, against scipy's HiGHS."""

import random
from typing import Any

import numpy as np
import pulp
import pytest
from scipy.optimize import LinearConstraint, milp

import gridflow


def stated(
    costs: Any, rows: Any, limits: Any, category: str, upper: Any, sense: int = pulp.LpMinimize
) -> Any:
    problem = pulp.LpProblem("test", sense)
    variables = [problem.add_variable(f"x{n}", 0, upper, category) for n in range(len(costs))]
    problem += pulp.lpDot(costs, variables) + 7
    for number, (row, (low, high)) in enumerate(zip(rows, limits, strict=True)):
        total = pulp.lpSum(a * x for a, x in zip(row, variables, strict=True) if a)
        problem += (
            (total == low if low == high else total <= high if low == -np.inf else total >= low),
            f"r{number}",
        )
    return problem


@pytest.mark.parametrize("category", [pulp.LpContinuous, pulp.LpInteger])
@pytest.mark.parametrize("sense", [pulp.LpMinimize, pulp.LpMaximize])
def test_networks_and_integer_models(category: str, sense: int) -> None:
    statuses = set()
    for seed in range(60):
        rng = random.Random(seed)
        rows = np.zeros((4, 7), int)
        for column in rows.T:
            column[rng.sample(range(4), 2)] = (
                (1, -1) if category == pulp.LpContinuous else rng.sample(range(-3, 4), 2)
            )
        ends = [rng.randrange(-8, 12) / 2 for _ in rows]
        limits = [rng.choice([(-np.inf, end), (end, np.inf), (end // 1, end // 1)]) for end in ends]
        costs = [rng.randrange(-40, 40) / 10 for _ in range(7)]
        problem = stated(costs, rows.tolist(), limits, category, 5, sense)
        status = problem.solve(gridflow.PulpSolver())
        constraints = LinearConstraint(rows, *zip(*limits, strict=True))
        best = milp(
            sense * np.array(costs),
            integrality=category == pulp.LpInteger,
            bounds=(0, 5),
            constraints=constraints,
        )
        assert status == problem.status == {0: pulp.LpStatusOptimal, 2: pulp.LpStatusInfeasible}[best.status]
        if best.success:
            assert pulp.value(problem.objective) == pytest.approx(sense * best.fun + 7) and problem.valid(
                1e-9
            )
        statuses.add(status)
    assert len(statuses) == 2


def test_statuses_and_stale_values() -> None:
    problem = stated([1, 1], [[1, 1]], [(0.1 + 0.2, np.inf)], pulp.LpContinuous, None)
    assert problem.solve(gridflow.PulpSolver()) == pulp.LpStatusOptimal
    assert sum(x.value() for x in problem.variables()) == 0.3
    problem.sense = pulp.LpMaximize
    assert problem.solve(gridflow.PulpSolver()) == pulp.LpStatusUnbounded
    assert pulp.value(problem.objective) is None
    assert problem.solve(gridflow.PulpSolver(timeLimit=0)) == pulp.LpStatusNotSolved
    assert problem.sol_status == pulp.LpSolutionNoSolutionFound


def test_a_problem_without_an_objective(capsys: pytest.CaptureFixture[str]) -> None:
    problem = pulp.LpProblem()
    x = problem.add_variable("x", cat=pulp.LpInteger)
    problem += 2 * x == 3, "half"
    assert problem.solve(gridflow.PulpSolver()) == pulp.LpStatusInfeasible
    assert problem.solve(gridflow.PulpSolver(mip=False, msg=True).copy()) == pulp.LpStatusOptimal
    assert x.value() == 1.5 and "optimal" in capsys.readouterr().out


def test_a_refusal_says_why() -> None:
    problem = stated([-1, -1], [[2, 3], [3, 1]], [(-np.inf, 12), (-np.inf, 9)], pulp.LpContinuous, None)
    with pytest.raises(
        gridflow.Error, match=r"no flow problem because of `r\d`.*`x\d` is continuous"
    ) as caught:
        problem.solve(gridflow.PulpSolver())
    assert isinstance(caught.value, pulp.PulpSolverError) and problem.status == pulp.LpStatusNotSolved
    with pytest.raises(gridflow.Error, match="`r0` has the number 1e200"):
        stated([1], [[1e200]], [(0, 0)], pulp.LpInteger, 1).solve(gridflow.PulpSolver())
    problem.sos1[0] = dict.fromkeys(problem.variables(), 1)
    with pytest.raises(gridflow.Error, match="special ordered sets"):
        problem.solve(gridflow.PulpSolver())
