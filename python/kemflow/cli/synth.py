"""`kemflow synth`."""

from argparse import ArgumentParser, Namespace

from ..errors import UsageError
from ..measure import peers
from ..measure.record import CORE, OPEN_FLOW, VITIS, VIVADO, Measurement
from ..measure.run import CELLS, Request, measure
from ..report.labels import HEADINGS
from . import common, flows
from .common import CHECK_FAILED, DONE, Report

# Every origin fills one record, and leaves empty what it does not measure.
_COLUMNS = (
    *("lut", "ff", "slices", "dsp", "bram36"),
    *("logic_delay_ns", "all_paths_delay_ns", "estimated_period_ns", "fmax_mhz"),
)
_YOSYS_NOTE = """\
Open flow: Yosys {yosys}, Xilinx 7-series cells; not Vitis or Vivado. Logic delay covers the paths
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
_NOTES = {OPEN_FLOW: _YOSYS_NOTE, VITIS: _VITIS_NOTE, VIVADO: _VIVADO_NOTE}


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
    row = measure(
        Request(top, config, [CELLS], flow, options.implement, exports=True, keeps_problems=True)
    )
    figures, facts = row.figures(), _facts(row)

    columns = [name for name in _COLUMNS if name in figures]
    rows = [[f"{top.function}, {config}", *map(figures.get, columns)]]
    if row.top == CORE and row.origin == OPEN_FLOW:
        rows.append(["Xing & Li's RTL, same script", *map(peers.XING_LI_AREA.get, columns)])
    table = common.table(["design", *(HEADINGS[name] for name in columns)], rows)
    runs = len(row.details.get("attempts", ()))
    note = _NOTES[row.origin].format(flow=flow, target=flow.target, runs=runs, **facts)
    text = "\n".join([table, "", note, *row.gaps, *(f"FAIL {each}" for each in row.problems)])
    data = {"kernel": options.kernel, "flow": flow.name, **dict.fromkeys([*_COLUMNS, "area"])}
    data |= {**figures, **facts, "failures": [*row.problems], "notes": [*row.gaps]}
    status = CHECK_FAILED if row.problems else DONE
    return Report(text, flows.described(config, flow) | data, status)


def _facts(row: Measurement) -> dict[str, object]:
    if row.origin == OPEN_FLOW:
        return {"yosys": row.tools["Yosys"], **row.details}
    facts = {"origin": row.origin, "version": row.tools[row.origin], "part": row.part}
    return {**facts, **row.details, "folder": str(row.folder)}
