"""Searches for the shortest period at which Vivado places and routes a design."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from .._base.log import say
from ..errors import CheckError, ToolError
from . import launchers, runs, vivado_reports
from .report import Gaps
from .vivado_reports import TimingSummary, Utilisation

MOST_RUNS = 8
_RESOLUTION = 0.02  # of the period


@dataclass(frozen=True)
class Attempt:
    period_ns: float
    timing: TimingSummary
    utilisation: Utilisation | None
    folder: Path
    gaps: Sequence[str] = ()  # why there is no utilisation


def attempt(folder: Path, period_ns: float) -> Attempt:
    runs.run_script(launchers.vivado(), folder, "implement").require_success()
    try:
        timing = vivado_reports.read_timing(folder / "timing.rpt")
    except ToolError as error:
        raise ToolError(f"the slack is missing, so the search cannot go on: {error}") from None
    say(f"at {period_ns:.3f} ns the slack is {timing.wns:+.3f} ns")
    gaps, path = Gaps(), folder / "utilisation.rpt"
    utilisation = gaps.read(vivado_reports.read_utilisation, path, "the area is missing")
    return Attempt(period_ns, timing, utilisation, folder, gaps.notes)


def search(route: Callable[[float], Attempt], period_ns: float) -> tuple[Attempt, list[Attempt]]:
    """The best attempt, and all of them. Slack only steers: the result has itself met timing."""
    attempts: list[Attempt] = []
    best, failed_ns = None, 0.0
    for _ in range(MOST_RUNS):
        last = route(round(period_ns, 3))
        attempts.append(last)
        if last.timing.met:
            best = last
        else:
            failed_ns = last.period_ns
        # The router stops trying once it has met timing, so step beyond what the slack suggests.
        step = abs(last.timing.wns) + _RESOLUTION * last.period_ns
        period_ns = last.period_ns - step if last.timing.met else last.period_ns + step
        if best and best.period_ns - failed_ns <= _RESOLUTION * best.period_ns:
            break
        if best and not failed_ns < period_ns < best.period_ns:
            period_ns = (failed_ns + best.period_ns) / 2
    if not best:
        raise CheckError(f"no period up to {failed_ns} ns met timing (see {attempts[-1].folder})")
    return best, attempts
