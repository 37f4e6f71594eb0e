"""What the plots share. matplotlib is loaded when the first is drawn."""

from __future__ import annotations

import io
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from .._base import lazy
from .labels import AXIS_TITLES

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from matplotlib.figure import Figure

PLAIN = "{x:,.12g}"  # for ticks
FAINT = 0.3  # a grid's opacity
Corner = Literal["upper right", "lower left"]
_DPI = 110


class Marks(NamedTuple):
    """Points of one style."""

    points: Sequence[tuple[str, float, float]]  # a name or "", across, up
    style: Mapping[str, Any]
    shift: tuple[int, int] = (6, 6)  # of the names


def blank(height: float, title: str = "", width: float = 10) -> Figure:
    figure: Figure = lazy.load("matplotlib.figure").Figure((width, height), layout="constrained")
    if title:
        figure.suptitle(literal(title, 125), fontsize="medium")
    return figure


def image(figure: Figure, kind: str) -> bytes:
    data = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # from a saved file's names
        figure.savefig(data, format=kind, dpi=_DPI)
    return data.getvalue()


def scatter(axes: Axes, across: str, up: str, every: Iterable[Marks]) -> None:
    """One figure against another, such as cycles against area."""
    for marks in every:
        _, xs, ys = zip(*marks.points, strict=True)
        axes.plot(xs, ys, linestyle="", **marks.style)
        for name, x, y in marks.points:
            if name:
                axes.annotate(literal(name), (x, y), marks.shift, textcoords="offset points")
    axes.set(xlabel=AXIS_TITLES[across], ylabel=AXIS_TITLES[up])
    axes.xaxis.set_major_formatter(PLAIN)
    axes.yaxis.set_major_formatter(PLAIN)
    axes.grid(alpha=FAINT)


def tick_at(axis: Axis, multiples: Sequence[int]) -> None:
    """For a logarithmic axis: plain numbers, at these multiples of each power of ten."""
    axis.set_major_locator(lazy.load("matplotlib.ticker").LogLocator(subs=multiples))
    axis.set_major_formatter(PLAIN)
    axis.set_minor_formatter("")


def legend(axes: Axes, colours: Mapping[str, str], corner: Corner = "upper right") -> None:
    keys = [lazy.load("matplotlib.patches").Patch(color=colour) for colour in colours.values()]
    axes.legend(keys, [f" {literal(label)}" for label in colours], loc=corner).set_in_layout(False)


def literal(words: str, longest: int = 32) -> str:
    """Cut to fit, and with no $ that matplotlib would take for mathematics."""
    fitting = words if len(words) <= longest else f"{words[: longest - 3]}..."
    return fitting.replace("$", r"\$")
