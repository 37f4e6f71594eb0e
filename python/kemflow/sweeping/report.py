"""report.html: one file, which needs no network. Plotly's script comes from its Python package."""

import json
import re
from html import escape
from pathlib import Path
from string import Template

from .._base import lazy
from . import summary
from .points import FIGURES, Point, written
from .results import Results

FRONT, BEATEN, OVER, HAND = "on the front", "beaten", "over a limit", "hand RTL"
_PAGE = Path(__file__).with_name("page")
_OWN_LOG = re.compile(r"logs/[0-9a-f-]+\.log")  # a saved result could link to anything


def groups(results: Results) -> dict[str, list[Point]]:
    """The points that have figures, in the order of drawing."""
    found: dict[str, list[Point]] = {OVER: [], BEATEN: [], FRONT: [], HAND: []}
    for point in filter(None, [*results.points, results.hand_rtl]):
        if point.status == "ok":
            found[_rank(results, point)].append(point)
    return {name: points for name, points in found.items() if points}


def usual_axes(results: Results) -> tuple[str, str]:
    """The first objective goes up, and the second across."""
    up = results.goal.objectives[0]
    others = [*results.goal.objectives, "area", results.method.figures[0]]
    return next(name for name in others if name != up), up


def axis_title(figure: str) -> str:
    return "area: LUT + 100 DSP + 300 BRAM36" if figure == "area" else FIGURES[figure]


def page(results: Results) -> str:
    lazy.load("plotly")
    from plotly.offline import get_plotlyjs  # noqa: PLC0415

    points = [*results.points, *filter(None, [results.hand_rtl])]
    across, up = usual_axes(results)
    data = {
        "figures": {name: axis_title(name) for name in results.method.figures},
        "objectives": results.goal.objectives,
        "limits": results.goal.limits,
        "axes": [[across, up], ["lut" if across == "dsp" else "dsp", up]],
        "points": [
            {
                "design": p.design,
                "scheme": p.scheme,
                "rank": _rank(results, p),
                "figures": p.figures,
            }
            for p in points
        ],
    }
    varied = ["scheme"] * results.mixes_schemes + results.varied
    figures = [FIGURES[name] for name in results.method.figures]
    headings = ["design", "rank", *figures, *varied, "command, or problem", "log"]
    notes = summary.notes(results)
    if results.hand_rtl is None:
        notes.append("No hand RTL was measured beside these points.")
    return Template((_PAGE / "report.html").read_text("utf-8")).substitute(
        title=escape(summary.title(results)),
        counts=escape(summary.counts(results)),
        verdict=escape(summary.verdict(results)),
        command=f"<code>{escape(results.best.command)}</code>" if results.best else "",
        notes=escape(" ".join(notes)),
        headings="".join(f"<th><button>{escape(text)}</button></th>" for text in headings),
        rows="\n".join(_row(results, varied, k, point) for k, point in enumerate(points)),
        data=json.dumps(data).replace("<", "\\u003c"),
        plotly=get_plotlyjs(),
        script=(_PAGE / "report.js").read_text("utf-8"),
    )


def _rank(results: Results, point: Point) -> str:
    if point.status != "ok":
        return point.status
    if point is results.hand_rtl:
        return HAND
    if not results.goal.fits(point):
        return OVER
    return FRONT if any(point is other for other in results.front) else BEATEN


def _row(results: Results, varied: list[str], index: int, point: Point) -> str:
    rank = _rank(results, point)
    cells = [_text(point.design), _text(rank)]
    for name in results.method.figures:
        figure = point.figures.get(name)
        value = "" if figure is None else f' data-value="{figure}"'
        cells.append(f'<td class="figure"{value}>{written(figure)}</td>')
    cells += [_text({"scheme": point.scheme, **point.knobs}.get(name)) for name in varied]
    command = f"<code>{escape(point.command)}</code>" * bool(point.command)
    cells.append(f"<td>{command} {escape(point.problem)}</td>")
    is_own = bool(_OWN_LOG.fullmatch(point.log))
    cells.append(f'<td><a href="{point.log}">log</a></td>' if is_own else _text(None))
    return f'<tr id="point-{index}" data-rank="{rank}">{"".join(cells)}</tr>'


def _text(value: object) -> str:
    number = f' data-value="{value}"' if isinstance(value, int | float) else ""
    return f"<td{number}>{'-' if value is None else escape(str(value))}</td>"
