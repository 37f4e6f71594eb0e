"""The kernels that the default core lacks: those of Kyber-90s, and the finite-field unit."""

from dataclasses import replace

import pytest

from kemflow import knobs
from kemflow.flow import lowering, sources, synthesis, tools
from kemflow.sim import latency, regression
from support import BENCHES, require

pytestmark = pytest.mark.usefixtures("flow")
# Latency and interval, as sim/latency.py defines them, then LUT, FF and DSP.
FIGURES = {
    "aes_ctr": ((86, 68), (9064, 3748, 0)),
    "sha256": ((74, 144.64), (1794, 1371, 0)),
    "sha512": ((176, 352.73), (3924, 2908, 0)),
    "symmetric_90s": ((972, 944), (15307, 7941, 0)),
    "field 3329": ((7, 1), (123, 172, 1)),
    "field 7681": ((7, 1), (136, 199, 1)),
    "field 12289": ((8, 1), (168, 228, 1)),
    "field 0": ((10, 1), (272, 348, 3)),
}


def design(name, **chosen):
    kernel, _, prime = name.partition(" ")
    chosen |= {"field_prime": prime} if prime else {}
    return sources.top(kernel), knobs.configure(overrides=chosen)


def assert_passes(verdict):
    assert verdict.passed, verdict.output


@pytest.mark.parametrize("name", FIGURES)
def test_the_bench_passes_on_the_cpp(name):
    assert_passes(regression.csim(*design(name)))


@pytest.mark.slow
@pytest.mark.parametrize("name", FIGURES)
def test_the_bench_passes_on_the_rtl(name):
    top, config = design(name)
    timing = latency.measure(top, config, lowering.lower(top, config))
    assert_passes(timing)
    assert (timing.latency, timing.interval) == FIGURES[name][0]
    assert_passes(regression.cosim(top, config, 50))


@pytest.mark.slow
def test_the_symmetric_kernels_survive_a_worse_schedule():
    assert_passes(regression.cosim(*design("symmetric_90s", jitter=1), 90))


@pytest.mark.slow
@pytest.mark.parametrize("name", FIGURES)
def test_area(name):
    require(tools.yosys)
    area = synthesis.synthesise(lowering.lower(*design(name)))
    assert (area.lut, area.ff, area.dsp, area.bram36) == (*FIGURES[name][1], 0)
    assert area.all_paths_delay_ns <= 3.8


@pytest.mark.slow
def test_the_fields_reducers_over_their_whole_range():
    top, config = design("field")
    assert_passes(regression.csim(replace(top, bench=BENCHES / "field_range.cpp"), config))


@pytest.mark.slow
@pytest.mark.parametrize(("name", "reduction"), [("field 0", "barrett"), ("field", "montgomery")])
def test_the_field_with_no_dsp(name, reduction):
    assert_passes(regression.cosim(*design(name, multiplier="fabric", reduction=reduction), 30))
