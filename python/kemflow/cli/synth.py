"""`kemflow synth`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass

from ..amd import launchers
from ..errors import UsageError
from ..flow import hand, sources, synthesis, tools, vitis, vivado
from ..flow.choice import Flow
from ..knobs import Config
from ..measure import peers
from ..report.labels import HEADINGS
from . import common, flows
from .common import CHECK_FAILED, DONE, Report

# Every origin fills one record, and leaves empty what it does not measure.
_COLUMNS = (
    *("lut", "ff", "slices", "dsp", "bram36"),
    *("logic_delay_ns", "all_paths_delay_ns", "estimated_period_ns", "fmax_mhz"),
)
_YOSYS_NOTE = """\
Open flow: Yosys {version}, Xilinx 7-series cells; not Vitis or Vivado. Logic delay covers the paths
from a DSP, a BRAM or a port; the last column adds those from flip-flops and LUT RAM. Neither has
routing in it, so neither gives a clock frequency.
Clock and reset aside, the widest net has {widest_net_loads:,} loads, mostly {widest_net}."""
_VITIS_NOTE = """\
Vitis HLS {version}, {target}: its own estimates, before Vivado's synthesis.
The reports and the exported IP are under {folder}."""
_VIVADO_NOTE = """\
Vivado {version}, {part}, routed out of context; the RTL's origin: {flow}.
Fmax is the highest clock that met timing, from register to register, in {runs} runs.
The reports of that run are in {folder}."""


@dataclass(frozen=True)
class _Measured:
    record: Mapping[str, object]
    note: str
    problems: Sequence[str] = ()
    gaps: Sequence[str] = ()


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--kernel", default="core", help=f"{flows.KERNELS_HELP} (default: core)")
    parser.add_argument(
        "--implement", action="store_true", help="place and route the core in Vivado; find its Fmax"
    )
    flows.add_flow(parser)
    common.add_design(parser)


def run(options: Namespace) -> Report:
    config, flow = common.config_of(options), flows.flow_of(options, options.implement)
    top = flows.top_of(options.kernel, flow)
    if options.implement and options.kernel != "core":
        raise UsageError("--implement is for the core, so it takes no other --kernel")
    if options.implement:
        measured = _by_vivado(config, flow)
    else:
        measured = _by_vitis(top, config, flow) if flow.is_vitis else _by_yosys(top, config)

    columns = [name for name in _COLUMNS if name in measured.record]
    rows = [[f"{top.function}, {config}", *(measured.record[name] for name in columns)]]
    if options.kernel == "core" and "yosys" in measured.record:
        rows.append(["Xing & Li's RTL, same script", *map(peers.XING_LI_AREA.get, columns)])
    table = common.table(["design", *(HEADINGS[name] for name in columns)], rows)
    failures = [f"FAIL {problem}" for problem in measured.problems]
    text = "\n".join([table, "", measured.note, *measured.gaps, *failures])
    data = {"kernel": options.kernel, "flow": flow.name, **dict.fromkeys(_COLUMNS)}
    data |= {**measured.record, "failures": [*measured.problems], "notes": [*measured.gaps]}
    status = CHECK_FAILED if measured.problems else DONE
    return Report(text, flows.described(config, flow) | data, status)


def _by_yosys(top: sources.Top, config: Config) -> _Measured:
    version = tools.yosys().version
    rtl = hand.or_lowered(top, config)
    area = synthesis.synthesise(rtl)
    record = {"yosys": version, **asdict(area), "area": area.area}
    return _Measured(record, _YOSYS_NOTE.format(version=version, **record), gaps=rtl.notes)


def _by_vitis(top: sources.Top, config: Config, flow: Flow) -> _Measured:
    outcome = vitis.run(top, config, flow.target, ["csynth", "export"])
    record: dict[str, object] = {"version": launchers.vitis_hls().version, "area": None}
    if estimate := outcome.estimate:
        used = estimate.resources
        record |= _area(used["lut"], used["ff"], used["dsp"], used["bram18k"] / 2)
        record |= {"version": estimate.version, "estimated_period_ns": estimate.estimated_ns}
    record["folder"] = str(outcome.log.parent)
    note = _VITIS_NOTE.format(target=flow.target, **record)
    return _Measured(record, note, outcome.problems, outcome.gaps)


def _by_vivado(config: Config, flow: Flow) -> _Measured:
    launcher = launchers.vivado()  # before the core is built for it
    best, attempts = vivado.implement(flow.core_rtl(config), flow.target)
    record: dict[str, object] = {"origin": "Vivado", "version": launcher.version, "area": None}
    if used := best.utilisation:
        record |= _area(used.lut, used.ff, used.dsp, used.bram36)
        record |= {"version": used.version, "slices": used.slices}
    record |= {
        "part": flow.target.part,
        "fmax_mhz": round(1000 / best.period_ns, 1),
        "attempts": [
            {"period_ns": a.period_ns, "slack_ns": a.timing.wns, "met": a.timing.met}
            for a in attempts
        ],
        "folder": str(best.folder),
    }
    note = _VIVADO_NOTE.format(flow=flow, runs=len(attempts), **record)
    return _Measured(record, note, gaps=best.gaps)


def _area(lut: int, ff: int, dsp: int, bram36: float) -> dict[str, float]:
    area = synthesis.Cells(lut=lut, ff=ff, carry4=0, dsp=dsp, bram36=bram36).area
    return {"lut": lut, "ff": ff, "dsp": dsp, "bram36": bram36, "area": area}
