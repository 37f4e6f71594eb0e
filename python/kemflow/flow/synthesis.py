"""Area and logic delay: Yosys maps the Verilog to Xilinx 7-series cells."""

import json
import re
import shutil
import sys
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path

from ..errors import ToolError
from . import cache, tools
from .lowering import Rtl

# The LUTs that each cell occupies.
_LUTS = {
    **{f"LUT{inputs}": 1 for inputs in range(1, 7)},
    **dict.fromkeys(["SRL16E", "SRLC32E", "RAM32X1S", "RAM64X1S"], 1),
    **dict.fromkeys(["RAM32X1D", "RAM64X1D", "RAM128X1S"], 2),
    **dict.fromkeys(["RAM32M", "RAM64M", "RAM128X1D", "RAM256X1S"], 4),
}
_FLIP_FLOPS = ("FDRE", "FDSE", "FDCE", "FDPE")
_OTHERS = ("DSP48E1", "RAMB18E1", "RAMB36E1", "CARRY4", "INV", "MUXF7", "MUXF8", "$scopeinfo")
_YOSYS = "from pyosys import libyosys as y; y.run_pass('script synth.ys', y.Design())"


@dataclass(frozen=True)
class Area:
    lut: int
    ff: int
    carry4: int
    dsp: int
    bram36: float
    # Neither delay has routing in it, so neither gives a clock frequency.
    logic_delay_ns: float  # as measured for other designs: only paths from a DSP, a BRAM or a port
    all_paths_delay_ns: float

    @property
    def area(self) -> float:
        return self.lut + 100 * self.dsp + 300 * self.bram36


def synthesise(rtl: Rtl) -> Area:
    def build(folder: Path) -> None:
        with tempfile.TemporaryDirectory(dir=folder) as name:
            work = Path(name)
            for path in rtl.files:
                shutil.copy(path, work)
            (work / "synth.ys").write_text(_script(rtl), encoding="utf-8")
            tools.run([sys.executable, "-c", _YOSYS], cwd=work, name="Yosys")
            area = _read_reports(work)
            shutil.copy(work / "timing.txt", folder)
        (folder / "area.json").write_text(json.dumps(asdict(area)), encoding="utf-8")

    inputs = [
        cache.fingerprint(rtl.folder),
        Path(__file__).read_text("utf-8"),
        tools.yosys().version,
    ]
    folder = cache.entry("synth", inputs, f"synthesising {rtl.module} with Yosys", build)
    return Area(**json.loads((folder / "area.json").read_bytes()))


def _script(rtl: Rtl) -> str:
    return (
        f"read_verilog -sv {' '.join(path.name for path in rtl.files)}\n"
        f"synth_xilinx -family xc7 -flatten -noiopad -noclkbuf -nowidelut -top {rtl.module}\n"
        "tee -q -o cells.json stat -json\n"
        "read_verilog -overwrite -lib -specify +/xilinx/cells_sim.v\n"
        "tee -q -o partial-timing.txt sta\n"
        # Synthesis leaves copies of the flip-flops and LUT RAMs that lack their timing arcs.
        "delete =$paramod*\n"
        "setattr -unset sta_arrival\n"
        "tee -q -o timing.txt sta\n"
    )


def _read_reports(work: Path) -> Area:
    cells = json.loads((work / "cells.json").read_bytes())["design"]["num_cells_by_type"]
    if unknown := cells.keys() - {*_LUTS, *_FLIP_FLOPS, *_OTHERS}:
        raise ToolError(f"Yosys left cells that cannot be counted: {', '.join(sorted(unknown))}")
    return Area(
        lut=sum(luts * cells.get(cell, 0) for cell, luts in _LUTS.items()),
        ff=sum(cells.get(cell, 0) for cell in _FLIP_FLOPS),
        carry4=cells.get("CARRY4", 0),
        dsp=cells.get("DSP48E1", 0),
        bram36=cells.get("RAMB36E1", 0) + cells.get("RAMB18E1", 0) / 2,
        logic_delay_ns=_latest_arrival_ns(work / "partial-timing.txt"),
        all_paths_delay_ns=_latest_arrival_ns(work / "timing.txt"),
    )


def _latest_arrival_ns(report: Path) -> float:
    arrival = re.search(r"Latest arrival time in .* is (\d+)", report.read_text("utf-8"))
    if not arrival:
        raise ToolError("Yosys reported no timing path")
    return int(arrival[1]) / 1000
