"""Places and routes a top's Verilog out of context, in search of its highest clock."""

from ..amd import fmax, launchers, runs
from .lowering import Rtl
from .vitis import Target, runs_folder, scripts


def implement(rtl: Rtl, target: Target) -> tuple[fmax.Attempt, list[fmax.Attempt]]:
    """The best attempt, and all of them. The search starts at the target's clock."""
    launchers.vivado()
    files = scripts("implement.tcl") | {f"rtl/{p.name}": p.read_bytes() for p in rtl.files}

    def route(period_ns: float) -> fmax.Attempt:
        settings = runs.settings(top=rtl.module, part=target.part, period_ns=period_ns)
        folder = runs.new_folder(runs_folder(), f"{rtl.module}-{period_ns}ns", files | settings)
        return fmax.attempt(folder, period_ns)

    return fmax.search(route, target.period_ns)
