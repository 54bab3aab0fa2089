"""Why a position can or cannot be completed, in terms of the board.

position      the squares left, and the lines that still need a queen
steps         what an argument is made of, in words and as JSON
argument      the search for a short argument
complete      whether a position has a completion, by search
blame         the guilty queens, and the fewest to lift
explanation   all of these in turn, under a time limit
report        the result as a drawing, as text and as JSON
"""
