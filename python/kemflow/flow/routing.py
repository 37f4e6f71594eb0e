"""A routed clock: nextpnr places and routes a design on a Lattice ECP5."""

import json
import re
import shutil
import statistics
import tempfile
import time
from dataclasses import dataclass, field
from numbers import Integral, Real
from pathlib import Path
from typing import Any

from .._base import process
from .._base.log import say
from ..errors import ToolError, UsageError
from . import cache, critical_path, ecp5, tools
from .critical_path import Hop
from .lowering import Rtl

DEVICE = "ECP5-85F"
PART = f"Lattice {DEVICE}"
CELLS = {
    "ecp5_lut4": "TRELLIS_COMB",
    "ecp5_ff": "TRELLIS_FF",
    "ecp5_mult18": "MULT18X18D",
    "ecp5_bram18": "DP16KD",
}
TIMEOUT_S, MOST_SECONDS, MOST_SEEDS = 3600, 10**7, 100
_OPTIONS = (
    *("--85k", "--package", "CABGA756", "--speed", "8"),
    *("--freq", "200", "--timing-allow-fail"),  # out of reach, so the longest paths are worked on
    *("--placer-heap-beta", "0.5"),  # spreads the cells, to leave a Keccak round room for its wires
)
_PLAIN_NAMES = {
    "TRELLIS_COMB": "LUT4s",
    "TRELLIS_FF": "flip-flops",
    "TRELLIS_IO": "pins",
    "MULT18X18D": "multipliers",
    "DP16KD": "block RAMs",
}
_USE = re.compile(r"Info:\s+(\w+):\s+(\d+)/\s*(\d+)\s+\d+%")
_ARCS_LEFT = re.compile(r"Info:\s+\d+ \|[\d\s]+\|[\d\s]+\|\s*(\d+)\|")
_GAVE_UP = re.compile(r"^ERROR: (.*\b(?:place|placement|route|routing)\b.*)", re.I | re.M)
_PROGRESS_S = 60
_RESULT, _LOG = "result.json", "nextpnr.log"


@dataclass(frozen=True)
class Effort:
    seeds: int = 1
    timeout_s: float = TIMEOUT_S  # for each


@dataclass(frozen=True)
class Routing:
    part: str
    mhz: float | None = None  # the median over the seeds
    seed_mhz: list[float] = field(default_factory=list)  # from seed 1 on
    cells: dict[str, int] = field(default_factory=dict)  # the part's own, under the names of CELLS
    critical_path: list[Hop] = field(default_factory=list)  # of the seed in the middle
    problem: str = ""  # why there is no clock


def effort(route: object, seeds: Any, timeout_s: Any, uses_amd_tools: bool) -> Effort:  # noqa: ANN401
    """From a user's settings, of which None is one that was not given."""
    if not isinstance(route, bool):
        raise UsageError("route must be true or false")
    if not route and (seeds, timeout_s) != (None, None):
        raise UsageError("seeds and a timeout for the router go with route")
    if route and uses_amd_tools:
        raise UsageError("route is for the open flow; with AMD's tools, implement finds the clock")
    seeds, timeout_s = 1 if seeds is None else seeds, TIMEOUT_S if timeout_s is None else timeout_s
    for words, value, kind, most in (
        ("seeds must be a whole number", seeds, Integral, MOST_SEEDS),
        ("the router's timeout must be a number of seconds", timeout_s, Real, MOST_SECONDS),
    ):
        is_number = isinstance(value, kind) and not isinstance(value, bool)
        if not (is_number and 1 <= value <= most):
            raise UsageError(f"{words} from 1 to {most:,}")
    return Effort(int(seeds), float(timeout_s))


def route(rtl: Rtl, effort: Effort) -> Routing:
    """A design that does not fit, or that one seed cannot route in time, is a result too."""
    netlist, paths = ecp5.netlist(rtl), []
    clocks: list[float] = []
    for seed in range(1, effort.seeds + 1):
        activity = f"routing {rtl.module} on a {PART}, seed {seed} of {effort.seeds}"
        found = _attempt(netlist, seed, effort.timeout_s, activity)
        if "problem" in found:
            return Routing(PART, None, clocks, found["cells"], problem=found["problem"])
        clocks.append(found["mhz"])
        paths.append(found["path"])
    path = critical_path.in_source(paths[clocks.index(statistics.median_low(clocks))], rtl)
    return Routing(PART, round(statistics.median(clocks), 2), clocks, found["cells"], path)


def _attempt(netlist: Path, seed: int, timeout_s: float, activity: str) -> dict[str, Any]:
    """Each seed is cached apart, so that asking for more repeats none. A timeout is not kept."""
    watch = _Watch(activity)

    def build(folder: Path) -> None:
        try:
            found = _nextpnr(netlist, seed, timeout_s, folder, watch)
        except _NoRoom as error:
            found = {"problem": str(error)}
        (folder / _RESULT).write_text(json.dumps(found | {"cells": watch.cells}), "utf-8")

    readers = [Path(name).read_text("utf-8") for name in (__file__, critical_path.__file__)]
    inputs = [netlist.parent.name, seed, readers, tools.nextpnr().version]
    try:
        folder = cache.entry("route", inputs, activity, build, patience_s=timeout_s)
    except process.DeadlineError:
        problem = f"seed {seed} did not route on a {PART} in {timeout_s:g} s ({watch.state})"
        return {"problem": problem, "cells": watch.cells}
    return dict(json.loads((folder / _RESULT).read_bytes()))


def _nextpnr(
    netlist: Path, seed: int, timeout_s: float, folder: Path, watch: "_Watch"
) -> dict[str, Any]:
    with tempfile.TemporaryDirectory(dir=folder) as name:
        work = Path(name)
        shutil.copy(netlist, work)  # the WebAssembly build does not see every folder
        files = ["--json", netlist.name, "--report", "report.json"]
        command = [*tools.nextpnr_command(), *_OPTIONS, "--seed", str(seed), *files]
        status, log = process.run(
            command,
            timeout_s,
            name="nextpnr",
            cwd=work,
            variables={"TMPDIR": name},
            log=folder / _LOG,
            on_line=watch.read,
        )
        if status and (reason := _GAVE_UP.search(log)):
            raise _NoRoom(f"seed {seed} does not route on a {PART}: {reason[1][:120]}")
        if status:
            raise tools.failure("nextpnr", status, log)
        report = json.loads((work / "report.json").read_bytes())
    if not report["fmax"]:
        raise ToolError("nextpnr found no path from one register to another")
    mhz = round(min(clock["achieved"] for clock in report["fmax"].values()), 1)
    return {"mhz": mhz, "path": critical_path.in_verilog(report, netlist)}


class _NoRoom(Exception):
    """For the design's cells, or for its wires."""


class _Watch:
    """Follows nextpnr's log. It stops a design that is too large before the placer tries it."""

    def __init__(self, activity: str) -> None:
        self.cells: dict[str, int] = {}
        self.state = "placing"
        self._excess: list[str] = []
        self._activity, self._said = activity, time.monotonic()

    def read(self, line: str) -> None:
        if use := _USE.match(line):
            kind, used, there = use[1], int(use[2]), int(use[3])
            self.cells |= {name: used for name in CELLS if CELLS[name] == kind}
            if used > there:
                self._excess.append(f"{used:,} {_PLAIN_NAMES.get(kind, kind)} of {there:,}")
        elif self._excess:
            raise _NoRoom(f"it does not fit a {PART}: it needs {' and '.join(self._excess)}")
        elif arcs := _ARCS_LEFT.match(line):
            self.state = f"{int(arcs[1]):,} connections left"
        if time.monotonic() - self._said > _PROGRESS_S:
            say(f"{self._activity}: {self.state}")
            self._said = time.monotonic()
