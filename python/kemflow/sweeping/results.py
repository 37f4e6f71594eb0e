"""A sweep's points, ranked, as a frame, a plot and files."""

import csv
import io
import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .._base import VERSION, lazy, output
from . import plan
from .goal import Goal
from .points import Method, Point

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

FORMAT = 1
FILES = CSV, JSON, REPORT = "results.csv", "results.json", "report.html"


@dataclass(frozen=True, repr=False)
class Results:
    method: Method
    item: str  # what the cycles count: the cores' schemes, or a kernel's item
    goal: Goal
    points: list[Point]
    hand_rtl: Point | None = None  # is shown beside the points, and never ranked among them
    complete: bool = True
    folder: Path | None = None

    @cached_property
    def front(self) -> list[Point]:
        """The Pareto front of the correct points that meet the limits, the best first.

        With several schemes it is their fronts, one after another.
        """
        return self.goal.front(self.points)

    @property
    def fronts(self) -> dict[str, list[Point]]:
        """By scheme."""
        return {name: list(front) for name, front in groupby(self.front, lambda p: p.scheme)}

    @property
    def mixes_schemes(self) -> bool:
        return len({point.scheme for point in self.points}) > 1

    @property
    def best(self) -> Point | None:
        """None among several schemes, whose cycles do not compare: see `fronts`."""
        return None if self.mixes_schemes else next(iter(self.front), None)

    @property
    def knobs(self) -> list[str]:
        return list(dict.fromkeys(name for point in self.points for name in point.knobs))

    @property
    def varied(self) -> list[str]:
        return [k for k in self.knobs if len({point.knobs.get(k) for point in self.points}) > 1]

    @property
    def frame(self) -> "DataFrame":
        """The rows and columns of results.csv."""
        lazy.load("pandas")
        import pandas  # noqa: PLC0415

        return pandas.DataFrame(self.rows(), columns=self.columns)

    def ranked(
        self,
        limits: Mapping[str, float] | None = None,
        objectives: Sequence[str] | None = None,
        board: str | None = None,
    ) -> "Results":
        """The same points under another goal. What is not given stays as it was."""
        given: dict[str, object] = {
            "objectives": self.goal.objectives if objectives is None else objectives,
            "limits": self.goal.limits if limits is None and board is None else limits or {},
            **({} if board is None else {"board": board}),
        }
        return replace(self, goal=plan.goal_of(given, self.method))

    def plot(self, x: str | None = None, y: str | None = None) -> "Figure":
        """One figure against another; by default, the objectives."""
        lazy.load("matplotlib")
        from . import plots  # noqa: PLC0415

        return plots.front(self, x, y)

    def save(self, folder: str | os.PathLike[str]) -> "Results":
        """Writes results.csv, results.json and report.html, all or none."""
        from . import report  # noqa: PLC0415

        if self.folder and self.folder.resolve() != Path(folder).resolve():  # the logs stay behind
            points = [replace(point, log="") for point in self.points]
            hand_rtl = self.hand_rtl and replace(self.hand_rtl, log="")
            return replace(self, points=points, hand_rtl=hand_rtl, folder=None).save(folder)
        texts = {
            CSV: self.csv(),
            JSON: json.dumps(self.data(), indent=1),
            REPORT: report.page(self),
        }
        output.write_folder(Path(folder), {k: v.encode(errors="replace") for k, v in texts.items()})
        return replace(self, folder=Path(folder))

    @property
    def columns(self) -> list[str]:
        ranks = ["status", *self.method.figures, "fits", "on_front"]
        notes = ["origin", "tools", "seconds", "cpu_seconds", "problem", "log", "command"]
        return ["preset", *self.knobs, *["scheme"] * self.method.is_core, *ranks, *notes]

    def rows(self) -> list[dict[str, Any]]:
        columns, rows = self.columns, []
        for point, ranked in zip(self.points, self._ranked_points(), strict=True):
            row = {**point.knobs, **point.figures, **ranked, "tools": versions(point)}
            rows.append({name: row.get(name) for name in columns})
        return rows

    def csv(self) -> str:
        text = io.StringIO()
        rows = [self.columns, *(row.values() for row in self.rows())]
        csv.writer(text).writerows(map(_inert, row) for row in rows)
        return text.getvalue()

    def data(self) -> dict[str, Any]:
        """What results.json holds."""
        return {
            "format": FORMAT,
            "kemflow": VERSION,
            "complete": self.complete,
            "method": asdict(self.method),
            "item": self.item,
            "goal": asdict(self.goal),
            "best": self.best and {"design": self.best.design, "command": self.best.command},
            "points": self._ranked_points(),
            "hand_rtl": self.hand_rtl and asdict(self.hand_rtl),
        }

    def _ranked_points(self) -> list[dict[str, Any]]:
        front = set(map(id, self.front))
        return [
            {**asdict(point), "fits": self.goal.fits(point), "on_front": id(point) in front}
            for point in self.points
        ]

    def __repr__(self) -> str:
        from . import summary  # noqa: PLC0415

        return summary.text(self)


def versions(point: Point) -> str:
    return ", ".join(f"{tool} {version}".strip() for tool, version in point.tools.items())


def _inert(value: object) -> object:
    """A spreadsheet would take some text for a formula."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if is_formula else value
