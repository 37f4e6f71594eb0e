"""Builds, checks and measures one design. Synthesis comes last, so a wrong design is spared it."""

import hashlib
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from .._base.paths import HLS, OVERLAY, PACKAGE
from ..amd import hls, hls_verilog, launchers
from ..device import Device
from ..errors import CheckError, DeviceError, ToolError
from ..flow import cache, hand, sources, synthesis, tools, vitis
from ..flow import vivado as vivado_flow
from ..flow.choice import Flow
from ..flow.lowering import Rtl
from ..knobs import Config, configure
from ..measure import bench, checks
from ..sim import latency, programs, regression
from ..sim.simulator import Disturbance, Simulator
from .points import Design, Method

Figures = dict[str, float]
_STALL_PERCENT = 30


def tool_versions(method: Method) -> dict[str, str]:
    """Raises ToolError if one is missing. `sources` stands for kemflow's own part in a figure."""
    versions = {}
    if method.flow == "vitis":
        versions["Vitis HLS"] = launchers.vitis_hls().version
    if method.implement:
        versions["Vivado"] = launchers.vivado().version
    if method.flow == "open" or method.is_core:
        versions |= {"clang": tools.clang().version, "Verilator": tools.verilator().version}
    if method.flow == "open":
        versions["SciPy"] = tools.scipy().version  # its solver schedules the pipelines
    if not method.uses_amd_tools:
        versions["Yosys"] = tools.yosys().version
    return versions | {"sources": sources_digest()}


def sources_digest() -> str:
    code = [PACKAGE / name for name in ("amd", "compiler", "flow", "sim")]
    digest = hashlib.sha256(cache.fingerprint(HLS, OVERLAY, *code).encode())
    for name in ("measure/bench.py", "measure/checks.py", "sweeping/measuring.py"):
        digest.update((PACKAGE / name).read_bytes())
    return digest.hexdigest()[:16]


def origin(method: Method, design: Design) -> str:
    compiler = method.flow_for(design).origin
    if design.config().is_hand_rtl:
        compiler = "hand RTL" if method.implement else "hand RTL, open flow"
    return f"{compiler}, Vivado" if method.implement else compiler


def figures(method: Method, design: Design) -> Figures:
    """Raises CheckError for a design that is wrong."""
    config, flow = design.config(), method.flow_for(design)
    if method.is_core:
        found = _core(method, method.scheme_for(design), config, flow)
    elif flow.is_vitis:
        found = _vitis_kernel(sources.top(method.kernel), config, flow)
    else:
        found = _open_kernel(sources.top(method.kernel), config)
    cells = (int(found["lut"]), int(found["ff"]), 0, int(found["dsp"]), found["bram36"])
    found["area"] = round(synthesis.Cells(*cells).area)
    found["area_time"] = round(found["area"] * found[method.figures[0]])
    return {name: found[name] for name in method.figures}


def _open_kernel(top: sources.Top, config: Config) -> Figures:
    rtl = hand.or_lowered(top, config)
    config = configure() if config.is_hand_rtl else config  # which sizes the bench
    timing = latency.measure(top, config, rtl)
    _require_pass(timing.passed, timing.output)
    stalled = regression.cosim(top, config, _STALL_PERCENT, rtl)
    _require_pass(stalled.passed, stalled.output)
    assert timing.latency
    assert timing.interval
    assert timing.bench_cycles
    cycles = {"cycles": timing.latency, "interval": timing.interval}
    return {**cycles, "bench_cycles": timing.bench_cycles, **_by_yosys(rtl)}


def _require_pass(passed: bool, output: str) -> None:
    print(output, end="", file=sys.stderr)
    if not passed:
        cause = next(iter(output.strip().splitlines()), "it gave no verdict")
        raise CheckError(f"the test bench fails on the RTL: {cause}")


def _vitis_kernel(top: sources.Top, config: Config, flow: Flow) -> Figures:
    outcome = vitis.run(top, config, flow.target, ["csim", "csynth", "cosim"])
    outcome.require_pass()
    if outcome.cycles is None:
        raise _incomplete(outcome.gaps or [f"Vitis HLS counted no cycles (see {outcome.log})"])
    return {"bench_cycles": outcome.cycles, **_estimated(outcome)}


def _core(method: Method, scheme: str, config: Config, flow: Flow) -> Figures:
    with tempfile.TemporaryDirectory() as folder:
        outcome = None
        if flow.is_vitis and not config.is_hand_rtl:
            outcome, rtl = _vitis_core(config, flow, Path(folder))
        else:
            rtl = Flow().core_rtl(config)
        found = _core_cycles(rtl, scheme)
        if method.implement:
            found |= _by_vivado(rtl, flow)
            return found | {"time_us": round(found["cycles"] / found["fmax_mhz"], 2)}
        return found | (_estimated(outcome) if outcome else _by_yosys(rtl))


def _vitis_core(config: Config, flow: Flow, folder: Path) -> tuple[hls.Outcome, Rtl]:
    """One run gives both the estimate and the Verilog."""
    top = sources.top("core")
    outcome = vitis.run(top, config, flow.target, ["csynth"])
    outcome.require_pass()
    verilog = outcome.log.parent / hls.SOLUTION / "syn/verilog"
    for name, data in hls_verilog.standalone_core(verilog, top.function).items():
        (folder / name).write_bytes(data)
    return outcome, Rtl(folder, top.function, symbol="", ports=[], stages={})


def _core_cycles(rtl: Rtl, scheme: str) -> Figures:
    link = Simulator(programs.rtl_server(rtl), counts_cycles=True)
    try:
        with Device("cosim", rtl.module, link) as device:
            for percent in (_STALL_PERCENT, 0):
                link.disturbance = Disturbance(percent, percent)
                if scheme not in device.schemes:
                    raise CheckError(f"the core does not offer {scheme}")
                if problem := next(checks.problems(device), None):
                    raise CheckError(problem)
                print(f"PASS: every scheme, with {percent} % of stalls", file=sys.stderr)
            counts = bench.measure_cycles(device, scheme)
    except DeviceError as error:
        raise CheckError(str(error)) from None
    return {
        "cycles": sum(count.median for count in counts),
        "interval": round(sum(count.per_job_in_batch for count in counts), 1),
        **{f"{count.operation}_cycles": count.median for count in counts},
    }


def _by_yosys(rtl: Rtl) -> Figures:
    area = vars(synthesis.synthesise(rtl))
    return {name: figure for name, figure in area.items() if not isinstance(figure, str)}


def _estimated(outcome: hls.Outcome) -> Figures:
    if not outcome.estimate:
        raise _incomplete(outcome.gaps)
    used = outcome.estimate.resources
    period_ns = outcome.estimate.estimated_ns
    return {**used, "bram36": used["bram18k"] / 2, "estimated_period_ns": period_ns}


def _by_vivado(rtl: Rtl, flow: Flow) -> Figures:
    best = vivado_flow.implement(rtl, flow.target)[0]
    if not best.utilisation:
        raise _incomplete(best.gaps)
    cells = {k: getattr(best.utilisation, k) for k in ("lut", "ff", "dsp", "bram36", "slices")}
    return {**cells, "fmax_mhz": round(1000 / best.period_ns, 1)}


def _incomplete(gaps: Sequence[str]) -> ToolError:
    """A point is ranked by all of its figures. One that lacks any has failed, but is not wrong."""
    return ToolError("; ".join(gaps))
