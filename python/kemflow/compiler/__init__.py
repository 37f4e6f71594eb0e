"""The open flow's lowering: a subset of Vitis HLS C++ to Verilog. It knows nothing of Kyber."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from . import frontend, liveness, region, rules, verilog
from .errors import CompileError
from .frontend import INCLUDE, Toolchain, compile_simulation, preprocess
from .preprocessed import Preprocessed
from .verilog import CHECKS

__all__ = [
    "CHECKS",
    "INCLUDE",
    "CompileError",
    "Design",
    "Port",
    "Preprocessed",
    "Toolchain",
    "compile_simulation",
    "compile_top",
    "preprocess",
]


@dataclass(frozen=True)
class Port:
    name: str
    is_input: bool
    width: int  # of the C++ type with its padding, or of an ap_int in whole bytes


@dataclass(frozen=True)
class Design:
    top: str
    symbol: str  # the top function's name for the linker
    ports: list[Port]
    stages: dict[str, int]  # by process
    files: dict[str, str]  # Verilog, by file name
    notes: list[str]  # on what misses the period


def compile_top(
    tools: Toolchain,
    source: Path,
    top: str,
    period_ns: float,
    flags: Sequence[str] = (),
    jitter: int = 0,
) -> Design:
    """Lowers the global function `top`. `flags` go to clang."""
    from .schedule import schedule  # noqa: PLC0415 - C simulation does without SciPy

    with tempfile.TemporaryDirectory() as work:
        function = frontend.read(tools, source, top, flags, Path(work))
    network = region.elaborate(function, top)
    liveness.prune(network)
    for channel in network.channels:
        channel.impl = channel.impl or channel.default_impl()
    for process in network.processes:
        rules.refuse_unset_values(network.graph, process)
        schedule(network.graph, process, period_ns, jitter)
    return Design(
        top,
        function.symbol,
        [Port(c.name, c.reader is not None, c.width) for c in network.channels if c.is_port],
        {process.name: process.stages for process in network.processes},
        verilog.modules(network),
        [process.overrun for process in network.processes if process.overrun],
    )
