"""How every plot looks. Colour never stands alone: each line has a marker, and its name by it."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, cast

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from queenkit.experiments.report.wording import visible

FORMATS = ("svg", "pdf", "png")
INK, FAINT = "#222222", "#9a9a9a"
LINE_INCHES = 0.2  # the height that a label needs

# Okabe and Ito's colours, which colour-blind readers can tell apart, without the pale yellow. The
# three lists have lengths with no common factor, so the first 315 styles all differ.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#000000", "#CC79A7", "#E69F00", "#56B4E9")
_MARKERS = "os^DvPX<>"
_DASHES = ("-", "--", "-", "-.", ":")
_LONGEST_NAME = 64


@dataclass(frozen=True)
class Series:
    name: str
    style: int
    xs: Sequence[float]
    ys: Sequence[float]


@contextmanager
def styled() -> Iterator[None]:
    """Our style, whatever the user's matplotlibrc says. It also keeps a $ in a name as text."""
    style = Path(__file__).with_name("plots.mplstyle")
    with matplotlib.style.context(["default", style]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def look(style: int) -> dict[str, Any]:
    return {
        "color": _COLOURS[style % len(_COLOURS)],
        "marker": _MARKERS[style % len(_MARKERS)],
        "linestyle": _DASHES[style % len(_DASHES)],
    }


def label(name: str) -> str:
    text, half = visible(name), _LONGEST_NAME // 2
    return text if len(text) <= _LONGEST_NAME else f"{text[:half]}…{text[-half:]}"


def panels(width: float, height: float, count: int = 1, gap: float = 0.1) -> list[Axes]:
    """Axes side by side. The sizes, in inches, are their own: labels are added around them."""
    figure = Figure(figsize=(width, height))
    figure.subplots_adjust(0, 0, 1, 1, wspace=gap)
    return [figure.add_subplot(1, count, i + 1) for i in range(count)]


def logarithmic(axis: Axis) -> None:
    """Plain numbers on a log axis, and enough of them over a narrow range. Call it last."""
    low, high = sorted(axis.get_view_interval())
    steps = (1,) if high > 500 * low else (1, 2, 5) if high > 12 * low else (1, 1.5, 2, 3, 4, 5, 7)
    axis.set_major_locator(LogLocator(subs=steps, numticks=12))
    axis.set_major_formatter(FuncFormatter(lambda x, _: f"{x:,.0f}" if x >= 1000 else f"{x:.3g}"))
    axis.set_minor_formatter(NullFormatter())


def named_rows(axes: Axes, names: Sequence[str]) -> None:
    """A row for each name, the first at the top."""
    axes.set_yticks(range(len(names)), [label(name) for name in names])
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)


def lines(axes: Axes, series: Sequence[Series]) -> None:
    for each in series:
        every = max(1, len(each.xs) // 10)
        marked = list(range(len(each.xs) - 1, -1, -every))
        axes.plot(each.xs, each.ys, markevery=marked, **look(each.style))


def name_lines(axes: Axes, series: Sequence[Series]) -> None:
    """Write the names to the right, in the order of the lines' ends. Set the scales first."""
    axes.set(xlim=axes.get_xlim(), ylim=axes.get_ylim())
    to_axes = axes.transData + axes.transAxes.inverted()
    ends = [(to_axes.transform((each.xs[-1], each.ys[-1])), each) for each in series]
    ends.sort(key=lambda end: end[0][1])
    heights = _spread([y for (_, y), _ in ends], LINE_INCHES * axes.figure.dpi / axes.bbox.height)
    outside: dict[str, Any] = {"transform": axes.transAxes, "clip_on": False}
    for ((x, y), each), height in zip(ends, heights, strict=True):
        axes.plot([x, 1, 1.05], [y, y, height], color=FAINT, lw=0.6, ls=":", zorder=1, **outside)
        axes.plot([1.06, 1.09, 1.12], [height] * 3, markevery=[1], **look(each.style), **outside)
        axes.text(1.135, height, label(each.name), va="center", **outside)


def rendered(axes: Axes) -> dict[str, bytes]:
    """The figure in each format. The same results give the same bytes."""
    figure = cast(Figure, axes.figure)
    box = figure.get_tightbbox().padded(0.1)
    undated: dict[str, Any] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
    files = {}
    for kind in FORMATS:
        figure.savefig(
            data := io.BytesIO(), format=kind, bbox_inches=box, metadata=undated.get(kind)
        )
        files[kind] = data.getvalue()
    return files


def _spread(wanted: list[float], gap: float) -> list[float]:
    """Rising heights from 0 to 1, near those wanted and at least `gap` apart."""
    clusters: list[list[float]] = []  # each height, less the room for the labels below it
    for i, height in enumerate(wanted):
        clusters.append([height - i * gap])
        while clusters[1:] and fmean(clusters[-2]) > fmean(clusters[-1]):
            clusters[-2:] = [clusters[-2] + clusters[-1]]
    top = max(0.0, 1 - (len(wanted) - 1) * gap)
    bases = [min(max(fmean(cluster), 0.0), top) for cluster in clusters for _ in cluster]
    return [base + i * gap for i, base in enumerate(bases)]
