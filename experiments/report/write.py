"""Writing the report's files from what a folder stores. Nothing is run."""

from pathlib import Path

from filelock import FileLock

from queenkit.experiments.report import drawing, page, plots, tables
from queenkit.experiments.report.ranking import Ranking, rank
from queenkit.experiments.report.results import Results
from queenkit.experiments.runner.store import REPORT_FILES, Store
from queenkit.models.files import write_atomically
from queenkit.models.generate import FAMILIES

_PLOTS = ("ranking", "cactus", "scaling", "model-size", *(f"transition-{f}" for f in FAMILIES))


def write_report(store: Store) -> tuple[Results, Ranking]:
    """Safe beside a study that is still running: the last to write has read the most."""
    store.plan()  # refuse a folder that is not ours before leaving a lock file in it
    folder = store.folder
    with FileLock(folder / ".report.lock"):
        results = Results.read(store)
        write_atomically(folder / "results.csv", tables.as_csv(results))
        ranking = rank(results)
        write_atomically(folder / "ranking.md", tables.as_markdown(results, ranking))
        write_atomically(folder / "ranking.tex", tables.as_latex(results, ranking))
        drawn = plots.draw(results, ranking)
        _write_plots(folder / "plots", drawn)
        write_atomically(folder / "report.html", page.as_html(results, ranking, drawn))
    return results, ranking


def clear_report(store: Store) -> None:
    """Before new runs: if they are interrupted, an old report must not pass for theirs."""
    for name in REPORT_FILES:
        (store.folder / name).unlink(missing_ok=True)
    _write_plots(store.folder / "plots", [])


def _write_plots(folder: Path, drawn: list[plots.Plot]) -> None:
    """One that an earlier version of the study had, and this one has not, is removed."""
    folder.mkdir(exist_ok=True)
    files = {plot.name: plot.files for plot in drawn}
    for name in _PLOTS:
        for kind in drawing.FORMATS:
            if name in files:
                write_atomically(folder / f"{name}.{kind}", files[name][kind])
            else:
                (folder / f"{name}.{kind}").unlink(missing_ok=True)
