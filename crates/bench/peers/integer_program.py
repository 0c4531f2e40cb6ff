"""Runs HiGHS or CP-SAT, on one thread, on an LP file of integers: `integer_program.py PEER FILE [SECONDS]`.

It prints `ready` once the model is loaded, and then the best value, the seconds of the solve, and the bound.
Without SECONDS the value is the optimum. The two cannot share a process, so a child reads for CP-SAT.
"""

import math
import pickle
import subprocess
import sys
import time
from typing import Any

# CP-SAT needs bounds on everything, whose sums fit in 64 bits.
FAR = 10**9


def loaded(file: str) -> Any:  # noqa: ANN401
    import highspy

    solver = highspy.Highs()
    solver.setOptionValue("output_flag", False)
    solver.readModel(file)
    return solver


def dump(file: str) -> None:
    lp = loaded(file).getLp()
    matrix = lp.a_matrix_
    arrays = lp.col_cost_, lp.col_lower_, lp.col_upper_, lp.row_lower_, lp.row_upper_
    columns = [list(array) for array in (matrix.value_, matrix.index_, matrix.start_)]
    pickle.dump([*map(list, arrays), columns, lp.offset_, "Max" in str(lp.sense_)], sys.stdout.buffer)


def highs(file: str, limit: float) -> tuple[float, float, float]:
    solver = loaded(file)
    for option, value in (("threads", 1), ("mip_rel_gap", 0.0), ("time_limit", limit)):
        solver.setOptionValue(option, value)
    print("ready", flush=True)
    start = time.perf_counter()
    solver.run()
    info = solver.getInfo()
    return info.objective_function_value, time.perf_counter() - start, info.mip_dual_bound


def cp_sat(file: str, limit: float) -> tuple[float, float, float]:
    import numpy as np
    from ortools.sat.python import cp_model
    from scipy.sparse import csc_array

    def whole(numbers: list[float]) -> list[int]:
        return [int(number) for number in np.clip(numbers, -FAR, FAR)]

    read = subprocess.check_output([sys.executable, __file__, "dump", file])
    costs, lower, upper, least, most, columns, offset, maximizes = pickle.loads(read)
    rows = csc_array(tuple(columns), shape=(len(least), len(costs))).tocsr()
    model, weighted = cp_model.CpModel(), cp_model.LinearExpr.weighted_sum
    variables = [model.new_int_var(*bounds, "") for bounds in zip(whole(lower), whole(upper), strict=True)]
    for row, limits in enumerate(zip(whole(least), whole(most), strict=True)):
        span = slice(*rows.indptr[row : row + 2])
        total = weighted([variables[own] for own in rows.indices[span]], whole(rows.data[span]))
        model.add_linear_constraint(total, *limits)
    (model.maximize if maximizes else model.minimize)(weighted(variables, whole(costs)) + round(offset))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers, solver.parameters.max_time_in_seconds = 1, limit
    print("ready", flush=True)
    start = time.perf_counter()
    is_found = solver.solve(model) in (cp_model.OPTIMAL, cp_model.FEASIBLE)
    value = solver.objective_value if is_found else math.inf
    return value, time.perf_counter() - start, solver.best_objective_bound


def main(peer: str, file: str, limit: str = "inf") -> None:
    if peer == "dump":
        dump(file)
        return
    value, seconds, bound = {"highs": highs, "cp-sat": cp_sat}[peer](file, float(limit))
    if not math.isfinite(value):
        sys.exit(f"{peer} found no answer")
    print(round(value), seconds, bound, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
