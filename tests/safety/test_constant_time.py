"""From reset, jobs that differ only in secrets move every stream in the same cycles."""

import json
import re
import struct
import sys
from contextlib import closing

import pytest

from kemflow import compiler, knobs
from kemflow.flow import lowering, tools
from kemflow.flow.choice import Flow
from kemflow.schemes import OPERATIONS
from kemflow.sim import programs
from kemflow.sim.simulator import Simulator
from support import SCHEMES, jobs, require, run, state, twins
from support.planting import patched_sources, plant
from support.secrecy import handshakes, leaks

SLOW = pytest.mark.slow
# These need a simulator of their own.
WATCHED = [pytest.param(p, marks=() if p == "balanced" else SLOW) for p in knobs.PRESETS]


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("preset", knobs.PRESETS)
def test_no_handshake_depends_on_a_secret_or_on_rejection(flow, preset, scheme):
    program = programs.cosim_server(knobs.configure(preset))
    for operation in OPERATIONS:
        assert leaks(program, twins.twins(scheme)[operation]) == {}, operation


def keygens_with_one_rho(scheme, rng, monkeypatch):
    """No two values of d give the same rho, so the simulator swaps ours in for each."""
    for d, z in [(bytes(32), bytes(32)), *((rng.randbytes(32), rng.randbytes(32)) for _ in "ab")]:
        derived, ours = (
            struct.unpack("<8I", r) for r in (twins.seeds_of(scheme, d)[0], twins.rho())
        )
        monkeypatch.setenv("KEMFLOW_SWAP", " ".join(map("{:x} {:x}".format, derived, ours)))
        yield jobs.job(jobs.KEYGEN, jobs.CODES[scheme], d + z, twins.key_pair(scheme, d, z)[1])


@pytest.mark.parametrize("preset", WATCHED)
def test_key_generation_depends_on_d_only_through_rho(flow, preset, rng, monkeypatch):
    program = state.core_server(Flow().core_rtl(knobs.configure(preset)))
    for scheme in SCHEMES:
        alike = keygens_with_one_rho(scheme, rng, monkeypatch)
        first, *others = (handshakes(program, job) for job in alike)
        assert [state.differing(first, other) for other in others] == [set(), set()], scheme


# The hand-written core's variables that may hold secrets. Every other one is taken for control.
# The sampler weighs noise with its rejection logic still running, and ignores that logic's verdict.
HAND_DATA = r"""
    [sm]_axis_tdata | decoded | (decoder|mover)_head | (encoder|mover)_word | result
    | matrix_pair | noise_(low|high|pair) | reply\.lower | mover\.(last_word|differs|mismatch)
    | arithmetic\.([abgwx]|low|high|[ms][01]|m_sum|.*\.whole|.*butterfly__[xy])
    | arithmetic\.banks\.(.*\.pairs?|__VdfgTmp.*)
    | .*\.butterfly\.([pu]|product|[uvw]_[12]|crossing_u|u_line\..*)
    | .*\.reducer\.(estimate|low_[12]|minus|plus|quotient|rest)
    | (decoder|encoder|sampler)\.(bits|window|unpack\.kept)
    | noise_buffer\.(\w+_half|\w+_pair) | sampler\.(spare|has_spare|has_one|\w+_fits)
    | sponge\.(entering|permuted|state) | store\.(word|(for_\w+\.)?words)
"""


@SLOW
@pytest.mark.parametrize("scheme", SCHEMES)
def test_no_control_state_of_the_hand_written_core_depends_on_a_secret(
    flow, scheme, rng, tmp_path, monkeypatch
):
    """It has no probes, so this compares every variable in every cycle, the ports' among them."""
    program = state.core_server(Flow().core_rtl(knobs.configure(knobs.HAND_RTL)))
    monkeypatch.setenv("KEMFLOW_STATE", str(tmp_path / "state.txt"))
    monkeypatch.setenv("KEMFLOW_HISTORY", "1")

    def history(job):
        with closing(Simulator(program, counts_cycles=True)) as core:
            jobs.check(core, [job])
        found = state.read(tmp_path / "state.txt").items()
        return {re.sub(r"^0:(kemflow_core\.)?", "", name): value for name, value in found}

    alike = [group.values() for group in twins.twins(scheme).values()]
    for group in [*alike, keygens_with_one_rho(scheme, rng, monkeypatch)]:
        first, *others = map(history, group)
        assert {"s_axis_tready", "m_axis_tvalid", "hash_program.step"} <= first.keys()
        for other in others:
            differing = state.differing(first, other)
            assert "store.words" in differing
            assert {name for name in differing if not re.fullmatch(HAND_DATA, name, re.X)} == set()


# A mismatch slows the reply, which is still right. Only a long period can schedule that.
FOUND = "const Findings found = findings;"
PAUSE = "static bool paused = false; if ((paused = found.mismatch && !paused)) return;"
LEAK = ("kem/workers/reply.hpp", FOUND, FOUND + PAUSE)
AXIS = "\n".join(f"#pragma HLS interface mode=axis port={p}" for p in ["steps", *"abcdefg", "out"])
REPLY_ALONE = f"""#include "kem/network.hpp"
#include "config.hpp"
using Words = hls::stream<kem::Word>;
void alone(hls::stream<kem::ReplyStep>& steps, Words& a, Words& b, Words& c, Words& d, Words& e,
           hls::stream<bool>& f, Words& g, Words& out) {{
#pragma HLS dataflow
#pragma HLS interface mode=ap_ctrl_none port=return
{AXIS}
  hls_thread_local hls::task worker(kem::reply<kem::Config>, steps, a, b, c, d, e, f, g, out);
}}
"""


def test_the_planted_leak_reaches_the_circuit(flow, tmp_path):
    folder = patched_sources(tmp_path, [LEAK])
    (folder / "alone.cpp").write_text(REPLY_ALONE)
    design = compiler.compile_top(lowering.toolchain(), folder / "alone.cpp", "alone", 100)
    assert "paused_" in design.files["alone_worker.v"]


@SLOW
def test_a_planted_leak_is_found(flow, tmp_path, monkeypatch):
    plant(monkeypatch, tmp_path, LEAK)
    program = programs.cosim_server(knobs.configure("balanced", {"period_ns": 100}))
    found = leaks(program, twins.twins("ML-KEM-512")["decaps"])
    assert found.keys() == {"first bit forged", "last bit forged", "random c", "s and c of zeros"}


def dividers(files, top, folder):
    """In the netlist as Yosys reads it, before a divider could be broken into gates."""
    require(tools.yosys)
    script = "import sys, pyosys.libyosys as y; d = y.Design(); "
    script += "[y.run_pass(c, d) for c in sys.argv[1:]]"
    for path in files:
        (folder / path.name).write_bytes(path.read_bytes())
    passes = [f"read_verilog -sv {' '.join(path.name for path in files)}", f"hierarchy -top {top}"]
    passes += ["proc", "opt_clean", "tee -q -o cells.json stat -json"]  # which folds constants
    run(sys.executable, "-c", script, *passes, cwd=folder)
    modules = json.loads((folder / "cells.json").read_bytes())["modules"].values()
    cells = {cell for module in modules for cell in module["num_cells_by_type"]}
    assert "$add" in cells
    return cells & {"$div", "$mod", "$divfloor", "$modfloor"}


@SLOW
@pytest.mark.parametrize("preset", knobs.DESIGNS)
def test_the_netlist_has_no_divider(flow, preset, tmp_path):
    rtl = Flow().core_rtl(knobs.configure(preset))
    assert dividers(rtl.files, rtl.module, tmp_path) == set()


def test_a_divider_would_be_found(tmp_path):
    source = tmp_path / "slash.v"
    source.write_text(
        "module m(input [23:0] x, output [9:0] y); assign y = (x + 1664) / 3329;\nendmodule"
    )
    assert dividers([source], "m", tmp_path) == {"$div"}
