"""Each kernel alone: its C++ test bench, and other oracles on its RTL."""

import hashlib
import pipes
import shutil
from dataclasses import replace

import pytest

from kemflow import compiler, knobs
from kemflow.flow import regression, sources
from support import BENCHES, run, unavailable

pytestmark = pytest.mark.usefixtures("flow")
LANES = [4, *(pytest.param(lanes, marks=pytest.mark.slow) for lanes in (2, 8))]


def configured(lanes=4):
    return knobs.configure(overrides={"lanes": lanes})


def assert_passes(verdict):
    assert verdict.passed, verdict.output


@pytest.mark.parametrize("lanes", LANES)
@pytest.mark.parametrize("kernel", sources.KERNELS)
def test_the_bench_passes_on_the_cpp_and_on_the_rtl(kernel, lanes):
    top, config = sources.top(kernel), configured(lanes)
    assert_passes(regression.csim(top, config))
    smooth, stalled = regression.cosim(top, config), regression.cosim(top, config, 50)
    assert_passes(smooth)
    assert_passes(stalled)
    assert stalled.cycles > smooth.cycles


def test_the_m_axi_top_passes_csim():
    assert_passes(regression.csim(sources.m_axi_top(), configured()))


def test_a_bench_fails_on_a_wrong_kernel(tmp_path):
    shutil.copytree(sources.HLS, tmp_path / "hls")
    ring = tmp_path / "hls/kernels/ring.hpp"
    ring.write_text(ring.read_text().replace("3329, 17, 7", "3329, 1584, 7"))  # 17^3
    folder = tmp_path / "hls"
    top = sources.Top("kemflow_ntt", folder / "tops/ntt.cpp", folder / "tb/ntt_tb.cpp", folder)
    for verdict in (regression.csim(top, configured()), regression.cosim(top, configured())):
        assert not verdict.passed
        assert "mismatch in check 2, NTT" in verdict.output


def test_the_arithmetic_over_its_whole_range():
    top = replace(sources.top("modular"), bench=BENCHES / "arithmetic_range.cpp")
    assert_passes(regression.csim(top, configured()))


@pytest.mark.parametrize("lanes", [2, 4, 8])
def test_the_transforms_in_other_rings(lanes):
    top = replace(sources.top("modular"), bench=BENCHES / "other_rings.cpp")
    assert_passes(regression.csim(top, configured(lanes)))


def test_the_sponge_against_hashlib(rng):
    requests, answers = [], []
    for name in pipes.HASHES * 50:
        message = rng.randbytes(rng.randrange(600))
        hasher = hashlib.new(name, message)
        answers.append(
            hasher.digest() if hasher.digest_size else hasher.digest(rng.randint(1, 900))
        )
        requests.append((name, message, len(answers[-1])))
    assert pipes.sponge(requests) == answers


@pytest.mark.parametrize("lanes", LANES)
def test_the_whole_kem_on_amds_ap_int(amd_ap_int, tmp_path, lanes):
    """With g++, as in Vitis csim. The buffers are exact, and unset variables are poisoned."""
    if not shutil.which("g++"):
        unavailable("g++ is missing")
    top = sources.m_axi_top()
    flags = ["-std=c++14", "-O1", "-w", "-fsanitize=address", "-ftrivial-auto-var-init=pattern"]
    flags += [
        "-U_FORTIFY_SOURCE",
        f"-I{amd_ap_int}",
        f"-I{compiler.INCLUDE / 'sim'}",
        f"-DKEMFLOW_LANES={lanes}",
    ]
    run("g++", *flags, top.source, top.bench, "-o", tmp_path / "csim")
    assert "PASS" in run(tmp_path / "csim", env={"ASAN_OPTIONS": "detect_leaks=0"}).stdout
