"""measure area and logic delay"""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from .. import peers
from ..flow import lowering, sources, synthesis, tools
from . import common
from .common import Report

_COLUMNS = {
    "lut": "LUT",
    "ff": "FF",
    "dsp": "DSP",
    "bram36": "BRAM36",
    "logic_delay_ns": "logic delay,\nns",
    "all_paths_delay_ns": "over all\npaths, ns",
}
_NOTE = """\
Open flow: Yosys {version}, Xilinx 7-series cells; not Vitis or Vivado. Logic delay covers the paths
from a DSP, a BRAM or a port; the last column adds those from flip-flops and LUT RAM. Neither has
routing in it, so neither gives a clock frequency."""


def add_arguments(parser: ArgumentParser) -> None:
    kernels = ", ".join(sources.KERNELS)
    parser.add_argument("--kernel", default="core", help=f"{kernels} (default: core)")
    common.add_flow(parser)
    common.add_design(parser)


def run(options: Namespace) -> Report:
    config, top = common.config_of(options), sources.top(options.kernel)
    version = tools.yosys().version
    area = synthesis.synthesise(lowering.lower(top, config))
    figures = asdict(area)
    rows = [[f"{top.function}, {config}", *(figures[name] for name in _COLUMNS)]]
    if options.kernel == "core":
        rows.append(
            ["Xing & Li's RTL, same script", *(peers.XING_LI_AREA.get(c) for c in _COLUMNS)]
        )
    text = (
        f"{common.table(['design', *_COLUMNS.values()], rows)}\n\n{_NOTE.format(version=version)}"
    )
    data = {"kernel": options.kernel, "yosys": version, **figures, "area": area.area}
    return Report(text, common.described(config) | data)
