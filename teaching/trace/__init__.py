"""A search, recorded node by node, as a page to step through.

state        what a strategy knows at a node
strategies   plain backtracking, forward checking and all-different
clauses      unit propagation on a CNF
search       the one search that they all share, and their names
recording    one search within limits, as data
page         the recordings as a single HTML file
"""
