"""Reads Vivado's reports of utilisation and timing."""

import re
from dataclasses import dataclass
from pathlib import Path

from .report import after, reading, require_ending, search, table


@dataclass(frozen=True)
class Utilisation:
    device: str
    version: str
    lut: int
    lut_available: int
    ff: int
    slices: int  # CLBs on UltraScale, each twice as large
    dsp: int
    bram36: float


@dataclass(frozen=True)
class TimingSummary:
    wns: float  # the worst slack of setup
    tns: float
    whs: float  # of hold
    failing_endpoints: int
    total_endpoints: int
    met: bool
    periods_ns: dict[str, float]  # by clock


def read_utilisation(path: Path) -> Utilisation:
    """Of a placed design."""
    with reading(path, "utilisation report of Vivado") as text:
        text_after_contents = after(r"^Table of Contents\n(.+\n)+", text)
        require_ending(r"^\d+\. Instantiated Netlists", text_after_contents)

        def row(names: str) -> dict[str, str]:
            start = search(rf"^\| ({names})\*? +\|", text).start()
            rows = table(text[text.rindex("\n\n", 0, start) :])
            return next(r for r in rows if re.fullmatch(rf"({names})\*?", r["Site Type"]))

        luts = row("Slice LUTs|CLB LUTs")
        return Utilisation(
            search(r"^\| Device +: (\S+)", text)[1],
            search(r"^\| Tool Version +: Vivado v\.(\S+)", text)[1],
            int(luts["Used"]),
            int(luts["Available"]),
            int(row("Slice Registers|CLB Registers|Registers")["Used"]),
            int(row("Slice|CLB|SLICE")["Used"]),
            int(row("DSPs|DSP Slices")["Used"]),
            float(row("Block RAM Tile")["Used"]),
        )


def read_timing(path: Path) -> TimingSummary:
    """A design with no timed path has no numbers here, and is refused."""
    with reading(path, "timing summary of Vivado") as text:
        require_ending(r"^Pulse Width Checks", text)
        summary = after(r"^\| Design Timing Summary", text)
        figures = search(r"^ *WNS\(ns\).*\n.*\n(.*)", summary)[1].split()
        wns, whs = float(figures[0]), float(figures[4])
        verdict = search(r"^(All user specified )?[Tt]iming constraints are (not )?met", summary)
        clocks = search(r"^\| Clock Summary\n(?:.+\n)+\n((?:.+\n)+)", summary)[1]
        return TimingSummary(
            wns,
            float(figures[1]),
            whs,
            int(figures[2]),
            int(figures[3]),
            not verdict[2] and wns >= 0 and whs >= 0,
            {name: float(ns) for name, ns in re.findall(r"(\S+) +\{.*\} +([\d.]+)", clocks)},
        )
