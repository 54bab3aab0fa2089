"""The plots. Each function gives one, or none if the study has nothing for it to show."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from queenkit.experiments.report import drawing, wording
from queenkit.experiments.report.drawing import FAINT, INK, LINE_INCHES, Series
from queenkit.experiments.report.ranking import Ranking, Standing
from queenkit.experiments.report.results import Results, Row, grouped
from queenkit.experiments.report.statistics import median
from queenkit.experiments.report.transition import Curve, curves
from queenkit.experiments.runner.records import Plan

MAX_LINES = 30  # backends in one plot of lines
MAX_ROWS = 100
SHORTEST = 1e-5  # seconds; a log axis has no place for 0


@dataclass(frozen=True)
class Plot:
    name: str
    title: str
    caption: str
    files: dict[str, bytes]  # by format


def draw(results: Results, ranking: Ranking) -> list[Plot]:
    plan, standings = results.plan, ranking.standings
    families = sorted({curve.family for curve in curves(results)})
    with drawing.styled():
        return [
            *(_transition(plan, [c for c in curves(results) if c.family == f]) for f in families),
            *_scores(plan, standings),
            *_cactus(plan, standings),
            *_scaling(plan, standings),
            *_sizes(standings),
        ]


def _scores(plan: Plan, standings: list[Standing]) -> Iterator[Plot]:
    if len(shown := standings[:MAX_ROWS]) < 2:
        return
    (axes,) = drawing.panels(5.6, 0.25 * len(shown) + 0.2)
    for place, each in enumerate(shown):
        seeds, look = each.par2_by_seed, drawing.look(place)
        if len(seeds) > 1:
            axes.plot([min(seeds), max(seeds)], [place] * 2, color=FAINT, linewidth=1)
            axes.plot(
                seeds, [place] * len(seeds), "|", color=INK, markersize=8, markeredgewidth=0.7
            )
        axes.plot(each.par2, place, markersize=7, **look)
    axes.set(xscale="log", xlabel=f"PAR-2, {_seconds(plan)}")
    drawing.named_rows(axes, [each.backend for each in shown])
    drawing.logarithmic(axes.xaxis)
    caption = "The marker is PAR-2 over all runs, and each tick is PAR-2 for one seed alone."
    yield Plot("ranking", "PAR-2", caption + _best(standings, MAX_ROWS), drawing.rendered(axes))


def _cactus(plan: Plan, standings: list[Standing]) -> Iterator[Plot]:
    series = []
    for place, each in enumerate(standings[:MAX_LINES]):
        if times := sorted(max(row.time, SHORTEST) for row in each.rows if row.solved):
            series.append(Series(each.backend, place, range(1, len(times) + 1), times))
    if series:
        axes = _timed_lines(plan, series, f"runs solved, of {len(standings[0].rows):,}")
        caption = (
            "Each backend's runs, from its fastest to its slowest. Lower is faster, and a line "
            "that stops short left runs unsolved."
        )
        yield Plot(
            "cactus", "Cactus", caption + _best(standings, MAX_LINES), drawing.rendered(axes)
        )


def _scaling(plan: Plan, standings: list[Standing]) -> Iterator[Plot]:
    series = []
    for place, each in enumerate(standings[:MAX_LINES]):
        sizes = sorted(grouped(each.rows, lambda row: row.problem.n).items())
        times = [max(median([row.time for row in rows]), SHORTEST) for _, rows in sizes]
        while times and times[-1] == math.inf:
            times.pop()
        if times:
            series.append(Series(each.backend, place, [n for n, _ in sizes][: len(times)], times))
    if series:
        axes = _timed_lines(plan, series, "board size n")
        caption = (
            "The median over the problems and seeds of each size. A size has no point where half "
            "its runs or more were unsolved."
        )
        caption += _best(standings, MAX_LINES)
        yield Plot("scaling", "Scaling", caption, drawing.rendered(axes))


def _timed_lines(plan: Plan, series: list[Series], across: str) -> Axes:
    (axes,) = drawing.panels(5.2, max(3.4, 1.15 * LINE_INCHES * len(series)))
    drawing.lines(axes, series)
    axes.set(yscale="log", xlabel=across, ylabel=_seconds(plan))
    if len(xs := sorted({x for each in series for x in each.xs})) <= 8:
        axes.set_xticks(xs)
    else:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    if axes.get_ylim()[1] > plan.time_limit / 3:
        axes.axhline(plan.time_limit, color=FAINT, linewidth=0.8, linestyle="--")
        where = axes.get_yaxis_transform()
        axes.text(0.01, plan.time_limit, "time limit", color="#666", va="bottom", transform=where)
    drawing.name_lines(axes, series)
    drawing.logarithmic(axes.yaxis)
    return axes


def _sizes(standings: list[Standing]) -> Iterator[Plot]:
    """On one problem: the largest that the most backends modelled, and if possible unsplit."""

    def merit(rows: list[Row]) -> tuple[int, bool, int]:
        return len({row.backend for row in rows}), not _is_split(rows), rows[0].problem.n

    built = [row for each in standings[:MAX_ROWS] for row in each.rows if row.outcome.variables]
    if not built:
        return
    problems = grouped(built, lambda row: row.problem.name).values()
    rows = max(problems, key=merit)
    models = grouped(rows, lambda row: (row.outcome.variables or 0, row.outcome.constraints or 0))
    sharers = [list(dict.fromkeys(row.backend for row in each)) for each in models.values()]
    names = [f"{first} and {len(rest)} more" if rest else first for first, *rest in sharers]
    both = drawing.panels(6.0, 0.25 * len(models) + 0.2, count=2, gap=0.08)
    titles = "Variables", "Clauses or constraints"
    for axes, values, title in zip(both, zip(*models, strict=True), titles, strict=True):
        bars = axes.barh(range(len(values)), values, height=0.6, color=drawing.look(0)["color"])
        axes.bar_label(bars, [f"{value:,}" for value in values], padding=3, fontsize=8)
        axes.set(title=title, xlim=(0, 1.25 * max(*values, 1)), xticks=[])
        drawing.named_rows(axes, names if axes is both[0] else [""] * len(names))
        axes.grid(False)
        axes.spines["bottom"].set_visible(False)
    name = wording.problem_name(rows[0].problem.name)
    caption = f"As handed to the solver for {name}, in the order of the ranking."
    if any(len(each) > 1 for each in sharers):
        caption += " Models of one size share a bar."
    if _is_split(rows):
        caption += " Where a search was split, it is the largest cube's model."
    yield Plot("model-size", "Model size", caption, drawing.rendered(both[0]))


def _is_split(rows: list[Row]) -> bool:
    return any(row.outcome.cubes != 1 for row in rows)


def _transition(plan: Plan, family: list[Curve]) -> Plot:
    share, effort = drawing.panels(7.6, 3.0, count=2, gap=0.25)
    for style, curve in enumerate(family):
        look, points = drawing.look(style), curve.points
        amounts = [point.amount for point in points]
        lows, highs = curve.edges
        share.fill_between(amounts, lows, highs, color=look["color"], alpha=0.13, linewidth=0)
        share.plot(amounts, [point.satisfiable / point.decided for point in points], **look)
        name = f"n={curve.n}" + ("" if curve.half is None else f", half at {curve.half:.1f}")
        effort.plot(amounts, [max(point.time, SHORTEST) for point in points], label=name, **look)
        for axes in (share, effort) if curve.half is not None else ():
            axes.axvline(curve.half or 0, color=look["color"], linewidth=0.7, linestyle=":")
    share.axhline(0.5, color=FAINT, linewidth=0.8)
    share.set(title="Satisfiable", ylim=(-0.03, 1.03))
    share.yaxis.set_major_formatter(PercentFormatter(1))
    effort.set(title=f"Median {_seconds(plan)}", ylim=(0, None))
    for axes in (share, effort):
        axes.set_xlabel(wording.AMOUNTS[family[0].family])
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    effort.legend(loc="upper center", bbox_to_anchor=(-0.125, -0.18), ncols=3)
    caption = (
        "An instance counts once it has a valid board or a verified “no solution”. The bands are "
        "95% Wilson intervals, and the dotted lines mark where half are satisfiable."
    )
    name = f"transition-{family[0].family}"
    return Plot(name, "Phase transition", caption, drawing.rendered(share))


def _seconds(plan: Plan) -> str:
    return f"{wording.CLOCKS[plan.clock]} seconds"


def _best(standings: list[Standing], most: int) -> str:
    return f" Only the best {most} backends are drawn." if len(standings) > most else ""
