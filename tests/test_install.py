"""A built wheel holds everything, and works beside a student's own models.py."""

import shutil
import subprocess
import sys
import zipfile

import pytest
from helpers import ROOT

pytestmark = pytest.mark.slow

FOLDERS = ("models", "backends", "experiments", "teaching")


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def source_files():
    """Each file under its name in the package. `glob` does not follow the links in queenkit/."""
    for folder in ("queenkit", *FOLDERS):
        for file in (ROOT / folder).rglob("*"):
            if file.is_file() and "__pycache__" not in file.parts:
                name = file.relative_to(ROOT).as_posix()
                yield name if folder == "queenkit" else f"queenkit/{name}"


def test_a_wheel_installs_and_runs(tmp_path):
    pytest.importorskip("build")
    source, work = tmp_path / "source", tmp_path / "work"
    litter = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build")
    shutil.copytree(ROOT, source, symlinks=True, ignore=litter)
    run(sys.executable, "-m", "build", "--outdir", tmp_path, cwd=source)  # by way of an sdist
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert packed == set(source_files())

    run(sys.executable, "-m", "venv", "fresh", cwd=tmp_path)
    run(tmp_path / "fresh/bin/pip", "install", "-q", wheel, cwd=tmp_path)
    work.mkdir()
    (work / "models.py").write_text(
        "from queenkit.models.cpsat import boolean as b\ndef f(model, n): return b(model, n)"
    )
    queenkit = tmp_path / "fresh/bin/queenkit"
    assert " ok " in run(queenkit, "compare", "8", cwd=work)
    assert run(queenkit, "count", "13", cwd=work) == "73712\n"
    assert run(queenkit, "count", "8", "-b", "models.py", "-j", "2", cwd=work) == "92\n"
    run(queenkit, "check", "models.py", cwd=work)
    run(queenkit, "trace", "5", "--out", "trace.html", cwd=work)
    (work / "study.yaml").write_text("task: all\nproblems: [5]\nbackends: [cpsat, sat]\n")
    run(queenkit, "run", "study.yaml", "--out", "study", cwd=work)
    assert (work / "study/report.html").stat().st_size > 0
