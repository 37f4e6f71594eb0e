"""Reads sweep files and saved results, as people save them, and within limits."""

import json
import math
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, get_args

from .._base import textfile
from ..errors import UsageError
from ..flow.choice import ORIGINS
from ..knobs import require_known
from ..report.labels import FIGURES
from . import needs, plan, space
from .points import Method, Point, Status
from .results import FORMAT, JSON, Results

MOST_TOML_BYTES, MOST_JSON_BYTES = 1 << 20, 16 << 20
MOST_DEPTH = 16
_TOML_FORMAT = 1
# A string that never ends is matched too, so that no pattern starts over and takes quadratic time.
_QUOTED = r'"(?:[^"\\\n]|\\.)*"?'
_JSON_TEXT = re.compile(_QUOTED)
_TOML_TEXT = re.compile(rf"""{_QUOTED}|'[^'\n]*'?|#.*""")
_LONG_WORD = re.compile(r"\b\w{101}")
_DOTTED_KEY = re.compile(rf"(?:\.[\w \t-]*){{{MOST_DEPTH}}}")


def sweep_file(path: Path) -> dict[str, Any]:
    """Its settings, which `plan.of` checks."""
    needs.require("tomli")
    import tomli  # noqa: PLC0415 - a board has no flow dependencies

    with _naming(path):
        text = textfile.text(path, MOST_TOML_BYTES)
        bare = _TOML_TEXT.sub("", text)
        _require_shallow(bare)
        if _DOTTED_KEY.search(bare):
            raise UsageError(f"it is nested more than {MOST_DEPTH} deep")
        if _LONG_WORD.search(bare):  # Python refuses to print a number of thousands of digits
            raise UsageError("it has a name or a number of more than 100 characters")
        try:
            settings = tomli.loads(text)
        except (ValueError, RecursionError) as error:
            raise UsageError(f"it is not TOML: {error}") from None
        if not settings:
            raise UsageError("it is empty")
        textfile.require_format(settings.pop("format", _TOML_FORMAT), _TOML_FORMAT, "sweep files")
        for name in settings:
            if name in ("out", "jobs", "cluster"):
                raise UsageError(f"a file says what to sweep, not where: pass --{name} instead")
            if name in space.AXES and name not in plan.SETTINGS:
                raise UsageError(f"{name} is a knob, so it belongs under [knobs]")
            require_known("setting", name, plan.SETTINGS)
        return settings


def results_file(path: Path) -> Results:
    path = path / JSON if os.path.isdir(path) else path  # noqa: PTH112 - this never raises
    with _naming(path), _record(path) as saved:
        method = Method(**saved["method"])
        _expect(method.flow in ORIGINS and isinstance(method.implement, bool))
        _expect(all(isinstance(text, str) for text in (method.kernel, method.part, method.scheme)))
        _expect(isinstance(saved["complete"], bool) and isinstance(saved["item"], str))
        points = [_point(fields) for fields in saved["points"]]
        hand_rtl = None if saved["hand_rtl"] is None else _point(saved["hand_rtl"])
        for point in filter(None, [*points, hand_rtl]):
            _expect(point.status != "ok" or point.figures.keys() >= set(method.figures))
        goal = plan.goal_of(saved["goal"], method)
        return Results(
            method, saved["item"], goal, points, hand_rtl, saved["complete"], path.parent
        )


def point_file(path: Path) -> Point:
    with _record(path) as saved:
        return _point(saved["point"])


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from None


@contextmanager
def _record(path: Path) -> Iterator[dict[str, Any]]:
    text = textfile.text(path, MOST_JSON_BYTES)
    _require_shallow(_JSON_TEXT.sub("", text))
    try:
        saved = json.loads(text)
    except ValueError as error:
        raise UsageError(f"it is not JSON, or is cut short: {error}") from None
    try:
        textfile.require_format(saved["format"], FORMAT, "results")
        yield saved
    except (TypeError, LookupError, AttributeError, OverflowError):
        raise UsageError("it does not hold the results of a sweep, or is damaged") from None


def _require_shallow(bare: str) -> None:
    depth = 0
    for bracket in re.finditer(r"[\[\]{}]", bare):
        depth = depth + 1 if bracket[0] in "[{" else max(depth - 1, 0)
        if depth > MOST_DEPTH:
            raise UsageError(f"it is nested more than {MOST_DEPTH} deep")


def _point(fields: dict[str, Any]) -> Point:
    point = Point(**{k: v for k, v in fields.items() if k not in ("fits", "on_front")})
    texts = [point.design, point.preset, point.command, point.problem, point.origin, point.log]
    texts.append(point.scheme)
    numbers = [*point.figures.values(), point.seconds, point.cpu_seconds or 0]
    _expect(all(isinstance(text, str) for text in [*texts, *point.tools.values()]))
    _expect(all(math.isfinite(number) and number >= 0 for number in numbers))
    _expect(all(isinstance(v, str) or math.isfinite(v) for v in point.knobs.values()))
    _expect(all(re.fullmatch(r"[a-z][a-z0-9_]*", name) for name in point.knobs))
    _expect(point.status in get_args(Status) and point.figures.keys() <= FIGURES.keys())
    return point


def _expect(holds: bool) -> None:
    if not holds:
        raise TypeError
