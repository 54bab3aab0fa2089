import xml.dom.minidom

from queenkit.teaching.check import check

PATIENT = {"max_n": 4, "time_limit": 100}


def test_a_function_from_a_notebook():
    def mine(n):
        rows = [[r * n + c + 1 for c in range(n)] for r in range(n)]
        clauses = [[-a, -b] for row in rows for a in row for b in row if a < b]
        clauses.append([-1])  # <b>lost</b>
        return rows + clauses

    report = check(mine, **PATIENT)
    assert (bool(report), report.name, report.n, report.missing) == (False, "mine", 1, 1)
    assert report.witness.causes[0].source == "clauses.append([-1])  # <b>lost</b>"
    page = xml.dom.minidom.parseString(f"<div>{report._repr_html_()}</div>")
    assert page.getElementsByTagName("svg")
    assert not page.getElementsByTagName("b")


def test_a_class_from_a_notebook():
    class Solution:
        found = []  # noqa: RUF012

        def solveNQueens(self, n):  # noqa: N802
            self.found += [["Q"]] * (n == 1)
            return self.found

    for model in (Solution, Solution()):
        report = check(model, **PATIENT)
        assert (report.n, report.patterns[0].name) == (2, "state-between-calls")
    assert Solution.found == []
