"""All solutions with other toolkits, each modelled in its own usual way.

python peers.py pywrapcp|clingo|cpmpy N      prints: count, CPU seconds after imports
"""

import sys
import time


def pywrapcp(n, boards):
    from ortools.constraint_solver import pywrapcp

    start = time.process_time()
    solver = pywrapcp.Solver("queens")
    cols = [solver.IntVar(0, n - 1) for _ in range(n)]
    for slope in (0, 1, -1):
        solver.Add(solver.AllDifferent([col + slope * row for row, col in enumerate(cols)]))
    solver.NewSearch(solver.Phase(cols, solver.CHOOSE_MIN_SIZE_LOWEST_MIN, solver.ASSIGN_MIN_VALUE))
    while solver.NextSolution():
        boards.append([col.Value() for col in cols])
    solver.EndSearch()
    return start


def clingo(n, boards):
    from clingo import Control

    start = time.process_time()
    control = Control(["--models=0", "--const", f"n={n}"])
    control.add("""
        1 { queen(R, 1..n) } 1 :- R = 1..n.
        1 { queen(1..n, C) } 1 :- C = 1..n.
        :- D = 2..2*n, 2 { queen(R, D-R) }.
        :- D = 1-n..n-1, 2 { queen(R, R-D) : R = 1..n }.
    """)
    control.ground([("base", [])])
    control.solve(on_model=lambda model: boards.append(model.symbols(shown=True)))
    return start


def cpmpy(n, boards):
    import cpmpy as cp

    start = time.process_time()
    cols = cp.intvar(0, n - 1, shape=n)
    lines = ([col + slope * row for row, col in enumerate(cols)] for slope in (0, 1, -1))
    model = cp.Model([cp.AllDifferent(line) for line in lines])
    model.solveAll(display=lambda: boards.append(cols.value()))
    return start


if __name__ == "__main__":
    found = []
    peer = {"pywrapcp": pywrapcp, "clingo": clingo, "cpmpy": cpmpy}[sys.argv[1]]
    started = peer(int(sys.argv[2]), found)
    print(len(found), time.process_time() - started)
