"""Tells how far a sweep is, a line for each point, on standard error."""

from statistics import mean

from .._base.log import say
from ..flow.routing import DEVICE
from ..report.labels import FIGURES, written
from .points import Point


class Progress:
    def __init__(self) -> None:
        self._done = 0
        self._seconds: list[float] = []

    def note(self, point: Point, is_new: bool, total: int, slots: int, spent_s: float) -> None:
        """`spent_s` has gone into the points that are still running."""
        self._done += 1
        self._seconds += [point.seconds] * bool(point.seconds)
        line = f"[{self._done}/{total}] {point.design}: {_outcome(point)}"
        left = total - self._done
        if not is_new:
            line += " (from an earlier run)" * bool(point.log)
        elif left > 0 and self._seconds:
            work_s = max(left * mean(self._seconds) - spent_s, 0)
            line += f"; about {duration(work_s / min(slots, left))} left"
        say(line)


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"


def _outcome(point: Point) -> str:
    if point.status != "ok":
        return f"{point.status}: {point.problem}"
    shown = [next(iter(point.figures)), "equivalent_slices", "lut", "dsp", "bram36"]
    words = [f"{written(point.figures[name])} {FIGURES[name]}" for name in shown]
    if mhz := point.figures.get("mhz"):
        words.insert(0, f"{written(point.figures['time_us'])} us at {mhz:g} MHz on an {DEVICE}")
    return ", ".join(words)
