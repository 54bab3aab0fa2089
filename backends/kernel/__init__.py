"""The compiled backtracker. Importing this package loads nothing; its modules load Numba.

Entry points
    plan       counting, as a list of tasks
    listing    the solutions themselves, in lexicographic order
    text       solutions as lines of text
    audit      an independent check of solutions

Glossary
    board      for each row, a mask of the columns where its queen may stand
    level      a row that still has a choice; levels are filled from the top down
    state      a placement of the first few levels, reduced to the lines that it attacks
    frontier   a batch of states for each level
    cross      queens that cover two middle rows and two middle columns
    block      an array of solutions, one a row
"""

MAX_N = 32  # a row of the board is one 32-bit lane
