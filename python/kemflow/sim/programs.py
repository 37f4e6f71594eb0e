"""Builds the programs that simulate a top: as C++, or as Verilated RTL."""

import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .. import compiler
from .._base.paths import HARNESS
from ..flow import cache, hand, sources, tools
from ..flow.lowering import COMPILER, Rtl, compiling, lower, preprocess, toolchain
from ..flow.sources import Top
from ..knobs import Config
from . import verilator

_PROGRAM = "simulate"
_OBJECT = "unit.o"


def csim_bench(top: Top, config: Config) -> Path:
    """The top's test bench, on the C++."""
    return _csim(top, config, top.bench)


def csim_server(config: Config) -> Path:
    return _csim(sources.top("core"), config, HARNESS / "csim_server.cpp")


def cosim_bench(top: Top, config: Config, given: Rtl | None = None) -> Path:
    """The top's test bench, with its own RTL or the `given` one in the place of the function."""
    rtl, bench = given or lower(top, config), _Unit(top.bench, top.folder, config)

    def objects(work: Path) -> list[Path]:
        (work / "bridge.cpp").write_text(_bridge(rtl), encoding="utf-8")
        bridge = [str(work / "bridge.cpp"), f"-I{HARNESS}", f"-I{compiler.INCLUDE / 'sim'}"]
        return [*verilator.objects(rtl, work, bridge), bench.compiled()]

    inputs = [rtl.circuit, rtl.module, _bridge(rtl), bench.key]
    return cached_program(
        "cosim", inputs, f"building the RTL test bench of {top.function}", objects
    )


def cosim_server(config: Config) -> Path:
    return rtl_server(hand.or_lowered(sources.top("core"), config))


def rtl_server(rtl: Rtl) -> Path:
    """Any Verilog with the core's ports, answering commands on a pipe."""

    def objects(work: Path) -> list[Path]:
        return verilator.objects(rtl, work, [HARNESS / "rtl_server.cpp"])

    inputs = [rtl.circuit, "server"]
    return cached_program("cosim", inputs, "building the RTL simulator", objects)


def _csim(top: Top, config: Config, main: Path) -> Path:
    units = [_Unit(source, top.folder, config) for source in (top.source, main)]

    def objects(_: Path) -> list[Path]:
        with ThreadPoolExecutor() as pool:
            return list(pool.map(_Unit.compiled, units))

    inputs = [unit.key for unit in units]
    return cached_program("csim", inputs, f"building the C simulation of {top.function}", objects)


def cached_program(
    kind: str, inputs: Sequence[object], activity: str, objects: Callable[[Path], list[Path]]
) -> Path:
    def build(folder: Path) -> None:
        with tempfile.TemporaryDirectory(dir=folder) as work:
            parts = objects(Path(work))
            tools.run([tools.clang().path, *parts, "-pthread", "-o", folder / _PROGRAM])

    inputs = [*inputs, tools.clang(), verilator.recipe() if kind == "cosim" else ""]
    return cache.entry(kind, inputs, activity, build) / _PROGRAM


class _Unit:
    """A file of HLS C++. Its object is cached too, since C and RTL simulation share a bench."""

    def __init__(self, source: Path, folder: Path, config: Config) -> None:
        self._source, self._flags = source, config.compiler_flags()
        digest = preprocess(source, folder, config, to_lower=False).digest
        self.key = [digest, cache.fingerprint(COMPILER), tools.clang()]

    def compiled(self) -> Path:
        def build(folder: Path) -> None:
            with compiling():
                compiler.compile_simulation(
                    toolchain(), self._source, self._flags, folder / _OBJECT
                )

        return cache.entry("object", self.key, "", build) / _OBJECT


def _bridge(rtl: Rtl) -> str:
    """Defines the top function's symbol. A stream reference is a pointer to its Channel."""
    parameters = ", ".join(f"hls::sim::Channel& port{k}" for k in range(len(rtl.ports)))
    lines = [
        '#include "rtl_bridge.hpp"',
        f'extern "C" void {rtl.symbol}({parameters}) {{',
        "  Verilated::commandArgs(0, static_cast<char**>(nullptr));  // the probes ask for them",
        "  static Bridge bridge;",
        "  if (!bridge.start()) return;",
    ]
    for k, port in enumerate(rtl.ports):
        pins = ", ".join(f"bridge.rtl().{port.name}_t{pin}" for pin in ("data", "valid", "ready"))
        lines.append(f"  bridge.{'feed' if port.is_input else 'drain'}(port{k}, {pins});")
    return "\n".join([*lines, "}", ""])
