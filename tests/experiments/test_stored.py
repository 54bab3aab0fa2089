"""Results that an earlier release stored must open, whole. Never regenerate these folders."""

import csv
import shutil
from pathlib import Path


def test_version_1_results_are_reported(cli, tmp_path):
    folder = shutil.copytree(Path(__file__).parent / "stored/version-1", tmp_path / "results")
    assert cli("report", folder).status == 0
    with (folder / "results.csv").open(encoding="utf-8-sig") as file:
        rows = [(r["n"], r["backend"][:3], r["status"], r["count"]) for r in csv.DictReader(file)]
    assert sorted(rows) == [(n, b, "complete", "2") for n in "45" for b in ("arr", "sat")]
