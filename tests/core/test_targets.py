"""The figures of docs/results.md. They are deterministic, so a change must be meant."""

import json
import sys

import pytest

import kemflow
from kemflow import knobs
from kemflow.flow import lowering, sources, synthesis, tools
from kemflow.measure import bench
from support import SCHEMES, require, run
from support.checks import medians

CYCLES = {  # in the order of SCHEMES
    "compact": "1800/2040/3048 3045/3238/4531 4635/4782/6357 "
    "1803/2139/3035 3043/3357/4517 4631/4964/6346",
    "balanced": "756/932/1154 1147/1393/1675 1780/2045/2456 "
    "756/1025/1154 1147/1535/1622 1780/2255/2355",
    "fast": "467/607/728 576/772/909 819/1082/1220 467/701/723 576/876/904 819/1080/1215",
}
MOST_CELLS = {  # LUT, FF, DSP, BRAM36
    "compact": (8_925, 11_156, 14, 5.5),
    "balanced": (13_400, 13_500, 40, 6),
    "fast": (28_500, 28_500, 96, 13.5),
}


@pytest.mark.parametrize("preset", CYCLES)
def test_cycles(flow, preset):
    with kemflow.open("cosim", preset=preset) as device:
        measured = ["/".join(map(str, medians(device, scheme))) for scheme in SCHEMES]
    assert measured == CYCLES[preset].split()


def test_a_batch_on_fast(flow):
    with kemflow.open("cosim", preset="fast") as device:
        _, encaps, decaps = bench.measure_cycles(device, "ML-KEM-768", runs=1, batch=64)
    assert encaps.per_job_in_batch <= 460
    assert decaps.per_job_in_batch <= 680


@pytest.mark.parametrize(
    "preset", ["balanced", *(pytest.param(p, marks=pytest.mark.slow) for p in ("compact", "fast"))]
)
def test_area(cosim, preset):
    require(tools.yosys)
    area = synthesis.synthesise(lowering.lower(sources.top("core"), knobs.configure(preset)))
    cells = (area.lut, area.ff, area.dsp, area.bram36)
    assert all(used <= most for used, most in zip(cells, MOST_CELLS[preset], strict=True)), cells
    assert area.logic_delay_ns <= area.all_paths_delay_ns <= 3.8
    if preset == "balanced":
        assert area.area * sum(medians(cosim, "ML-KEM-768")) <= 81e6


def test_synth_agrees_with_the_yardstick(flow, shared):
    require(tools.yosys)
    rtl = lowering.lower(sources.top("mac"), knobs.configure())  # it has every kind of cell
    yardstick = run(sys.executable, shared / "tools/area.py", rtl.module, *rtl.files)
    theirs, ours = json.loads(yardstick.stdout), synthesis.synthesise(rtl)
    assert theirs.pop("logic_delay_ns") == ours.all_paths_delay_ns  # it times every path
    assert theirs.pop("slices") == ours.lut / 4 + ours.ff / 8 + 100 * ours.dsp + 200 * ours.bram36
    assert {name: getattr(ours, name) for name in theirs} == theirs
