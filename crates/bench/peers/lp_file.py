"""Runs HiGHS on an LP file that is a flow: `lp_file.py highs FILE`.

It prints `ready` once HiGHS is loaded, and then the value and the seconds from the file to it. A flow needs
no branching, so HiGHS is told to solve the linear relaxation alone.
"""

import sys
import time

import highspy


def main(file: str) -> None:
    solver = highspy.Highs()
    for option, value in (("output_flag", False), ("threads", 1), ("solve_relaxation", True)):
        solver.setOptionValue(option, value)
    print("ready", flush=True)
    start = time.perf_counter()
    solver.readModel(file)
    solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        sys.exit(f"HiGHS ended with {solver.getModelStatus()}")
    print(round(solver.getObjectiveValue()), time.perf_counter() - start, flush=True)


if __name__ == "__main__":
    main(sys.argv[2])
