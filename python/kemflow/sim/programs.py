"""Builds the programs that simulate a top: as C++, or as Verilated RTL."""

import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .. import compiler
from .._base.paths import HARNESS
from ..flow import cache, hand, sources, tools
from ..flow.lowering import COMPILER, Rtl, compiling, lower, toolchain
from ..flow.sources import Top
from ..knobs import Config

_PROGRAM = "simulate"
_FLOW = Path(__file__).parent


def csim_bench(top: Top, config: Config) -> Path:
    """The top's test bench, on the C++."""
    return _csim(top, config, top.bench)


def csim_server(config: Config) -> Path:
    return _csim(sources.top("core"), config, HARNESS / "csim_server.cpp")


def cosim_bench(top: Top, config: Config, given: Rtl | None = None) -> Path:
    """The top's test bench, with its own RTL or the `given` one in the place of the function."""
    rtl = given or lower(top, config)

    def objects(work: Path) -> list[Path]:
        (work / "bridge.cpp").write_text(_bridge(rtl), encoding="utf-8")
        bridge = [str(work / "bridge.cpp"), f"-I{HARNESS}", f"-I{compiler.INCLUDE / 'sim'}"]
        return [*verilated(rtl, work, bridge), _hls_object(top.bench, config, work / "bench")]

    inputs = [
        cache.fingerprint(rtl.folder, top.folder),
        rtl.module,
        _bridge(rtl),
        top.bench.read_bytes(),
        config.compiler_flags(),
    ]
    return cached_program(
        "cosim", inputs, f"building the RTL test bench of {top.function}", objects
    )


def cosim_server(config: Config) -> Path:
    return rtl_server(hand.or_lowered(sources.top("core"), config))


def rtl_server(rtl: Rtl) -> Path:
    """Any Verilog with the core's ports, answering commands on a pipe."""

    def objects(work: Path) -> list[Path]:
        return verilated(rtl, work, [HARNESS / "rtl_server.cpp"])

    inputs = [cache.fingerprint(rtl.folder), "server"]
    return cached_program("cosim", inputs, "building the RTL simulator", objects)


def _csim(top: Top, config: Config, main: Path) -> Path:
    def objects(work: Path) -> list[Path]:
        with ThreadPoolExecutor() as pool:
            jobs = [(top.source, config, work / "top"), (main, config, work / "main")]
            return list(pool.map(lambda job: _hls_object(*job), jobs))

    inputs = [
        cache.fingerprint(top.folder),
        top.function,
        main.read_bytes(),
        config.compiler_flags(),
    ]
    return cached_program("csim", inputs, f"building the C simulation of {top.function}", objects)


def cached_program(
    kind: str, inputs: Sequence[object], activity: str, objects: Callable[[Path], list[Path]]
) -> Path:
    def build(folder: Path) -> None:
        with tempfile.TemporaryDirectory(dir=folder) as work:
            parts = objects(Path(work))
            tools.run([tools.clang().path, *parts, "-pthread", "-o", folder / _PROGRAM])

    versions = [tools.clang(), tools.verilator().version if kind == "cosim" else ""]
    inputs = [*inputs, cache.fingerprint(_FLOW, COMPILER / "include"), *versions]
    return cache.entry(kind, inputs, activity, build) / _PROGRAM


def _hls_object(source: Path, config: Config, stem: Path) -> Path:
    with compiling():
        return compiler.compile_simulation(toolchain(), source, config.compiler_flags(), stem)


def _compile(arguments: Sequence[str | Path], stem: Path) -> Path:
    tools.run(
        [
            tools.clang().path,
            "-w",
            "-U_FORTIFY_SOURCE",
            "-c",
            *arguments,
            "-o",
            stem.with_suffix(".o"),
        ]
    )
    return stem.with_suffix(".o")


def verilated(rtl: Rtl, work: Path, harness: Sequence[str | Path]) -> list[Path]:
    """The objects of the model, of its harness and of Verilator's runtime."""
    verilator = tools.verilator().path
    options = ["--cc", "-O3", "--x-assign", "fast", "-Wno-fatal", f"-D{compiler.CHECKS}"]
    options.append("--no-timing")  # Vitis writes `#0` before each initial value
    names = ["--prefix", "Vtop", "--top-module", rtl.module, "--Mdir", str(work / "model")]
    tools.run([verilator, *options, *names, *(path.name for path in rtl.files)], cwd=rtl.folder)

    include = Path(tools.run([verilator, "--getenv", "VERILATOR_ROOT"]).strip()) / "include"
    common = ["-std=c++17", f"-I{include}", f"-I{include / 'vltstd'}", f"-I{work / 'model'}"]
    # Verilator marks the code that runs once, which is not worth optimising.
    parts = sorted((work / "model").glob("*.cpp"))
    fast = _unity(work / "fast.cpp", [part for part in parts if "__Slow" not in part.name])
    slow = _unity(work / "slow.cpp", [part for part in parts if "__Slow" in part.name])

    def build_runtime(folder: Path) -> None:
        runtime = [include / "verilated.cpp", include / "verilated_threads.cpp"]
        _compile([*common, "-O1", _unity(work / "runtime.cpp", runtime)], folder / "runtime")

    with ThreadPoolExecutor() as pool:
        objects = [
            pool.submit(_compile, [*common, "-O2", fast], work / "fast"),
            pool.submit(_compile, [*common, "-O0", slow], work / "slow"),
            pool.submit(_compile, [*common, "-O1", *harness], work / "harness"),
        ]
        versions = [tools.clang(), tools.verilator()]
        runtime = cache.entry("runtime", versions, "building Verilator's runtime", build_runtime)
        return [*(job.result() for job in objects), runtime / "runtime.o"]


def _unity(path: Path, parts: Sequence[Path]) -> Path:
    path.write_text("".join(f"#include <{part.name}>\n" for part in parts), encoding="utf-8")
    return path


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
