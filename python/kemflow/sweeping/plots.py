"""The front as a still picture, for notebooks and papers."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from ..knobs import require_known
from . import report, summary
from .points import Point, written
from .results import Results

_STYLES: dict[str, dict[str, object]] = {
    report.OVER: {"marker": "x", "color": "#999999"},
    report.BEATEN: {"marker": "o", "color": "#88aacc"},
    report.FRONT: {"marker": "o", "color": "#224488", "markersize": 7},
    report.HAND: {"marker": "*", "color": "#cc6611", "markersize": 14},
}


def front(results: Results, x: str | None, y: str | None) -> Figure:
    usual = report.usual_axes(results)
    across, up = x or usual[0], y or usual[1]
    for name in (across, up):
        require_known("figure", name, results.method.figures)

    def place(point: Point) -> tuple[float, float]:
        return point.figures[across], point.figures[up]

    figure = Figure(figsize=(9, 5.5), layout="constrained")
    axes = figure.subplots()
    groups = report.groups(results)
    for own in results.fronts.values() if {across, up} == set(results.goal.objectives) else ():
        line = zip(*sorted(map(place, own)), strict=True)
        axes.step(*line, where="post", color="#224488", linewidth=1)
    for name, points in groups.items():
        axes.plot(*zip(*map(place, points), strict=True), ls="", label=name, **_STYLES[name])  # type: ignore[arg-type]
    every = [point for points in groups.values() for point in points]
    for point in every:
        is_preset = point.design == point.preset and point is not results.hand_rtl
        if label := point.scheme if results.mixes_schemes else point.design * is_preset:
            axes.annotate(label, place(point), (6, 6), textcoords="offset points", parse_math=False)
    for side, name in (("x", across), ("y", up)):
        _scale(axes, side, [point.figures[name] for point in every])
    origins = ", ".join(dict.fromkeys(p.origin for p in results.points if p.origin))
    axes.set_title(f"{summary.title(results)} ({origins})", parse_math=False, wrap=True)
    axes.set(xlabel=report.axis_title(across), ylabel=report.axis_title(up))
    axes.margins(0.08)  # room for a label
    axes.grid(color="#eeeeee")
    if groups:
        axes.legend(frameon=False)
    return figure


def _scale(axes: Axes, side: str, values: list[float]) -> None:
    """Logarithmic where the values lie far apart."""
    axis = axes.xaxis if side == "x" else axes.yaxis
    if values and 0 < 4 * min(values) < max(values):
        axes.set(**{f"{side}scale": "log"})
        axis.set_major_locator(LogLocator(subs=(1, 2, 3, 5)))
        axis.set_minor_formatter(NullFormatter())
    axis.set_major_formatter(FuncFormatter(lambda value, _: written(value)))
