"""Runs a top's C++ test bench: on the C++ (csim), and on its Verilog (cosim)."""

import re
from dataclasses import dataclass
from pathlib import Path

from ..flow import tools
from ..flow.lowering import Rtl
from ..flow.sources import Top
from ..knobs import Config
from . import programs

_DEADLINE_S = 600


@dataclass(frozen=True)
class Verdict:
    passed: bool
    cycles: int | None  # of the whole bench
    output: str


def csim(top: Top, config: Config) -> Verdict:
    return judge(programs.csim_bench(top, config), {})


def cosim(top: Top, config: Config, stall_percent: int = 0, rtl: Rtl | None = None) -> Verdict:
    return judge(
        programs.cosim_bench(top, config, rtl), {"KEMFLOW_STALL_PERCENT": str(stall_percent)}
    )


def judge(program: Path, variables: dict[str, str]) -> Verdict:
    """Runs a bench that has been built."""
    status, output = tools.attempt([program], None, _DEADLINE_S, "the test bench", variables)
    cycles = re.search(r"^cycles (\d+)$", output, re.MULTILINE)
    passed = status == 0 and bool(re.search(r"^PASS\b", output, re.MULTILINE))
    return Verdict(passed, int(cycles[1]) if cycles else None, output)
