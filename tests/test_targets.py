"""The figures of docs/results.md. They are deterministic, so a change must be meant."""

import json
import sys

import pytest

from kemflow import bench, knobs
from kemflow.flow import lowering, sources, synthesis, tools
from support import SCHEMES, require, run

CYCLES = {
    "ML-KEM-512": (761, 934, 1159),
    "ML-KEM-768": (1152, 1396, 1673),
    "ML-KEM-1024": (1785, 2047, 2432),
    "Kyber512": (761, 1023, 1159),
    "Kyber768": (1152, 1556, 1623),
    "Kyber1024": (1785, 2280, 2328),
}


@pytest.fixture
def rtl(flow):
    require(tools.yosys)
    return lowering.lower(sources.top("core"), knobs.configure())


@pytest.mark.parametrize("scheme", SCHEMES)
def test_cycles(cosim, scheme):
    medians = tuple(result.median for result in bench.measure_cycles(cosim, scheme, batch=1))
    assert medians == CYCLES[scheme]


def test_area(rtl):
    area = synthesis.synthesise(rtl)
    assert area.lut <= 14_300
    assert area.ff <= 13_700
    assert (area.dsp, area.bram36) == (40, 7)
    assert area.logic_delay_ns <= area.all_paths_delay_ns <= 3.8


def test_synth_agrees_with_the_yardstick(flow, shared):
    require(tools.yosys)
    rtl = lowering.lower(sources.top("mac"), knobs.configure())  # it has every kind of cell
    theirs = json.loads(
        run(sys.executable, shared / "tools/area.py", rtl.module, *rtl.files).stdout
    )
    ours = synthesis.synthesise(rtl)
    # Yosys orders its cells by name, and the names hold the files' paths.
    assert {name: getattr(ours, name) for name in theirs} == pytest.approx(theirs, rel=0.03)
