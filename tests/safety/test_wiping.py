"""After a wipe, no register, RAM or FIFO tells what a core has done before."""

import random

import pytest

import kemflow
from kemflow import knobs
from kemflow.device import Device
from kemflow.flow.choice import Flow
from kemflow.sim.board import fabric, xrt_card
from kemflow.sim.simulator import Disturbance, Simulator
from support import SCHEMES, jobs, require, state, twins
from support.secrecy import check_wiped, use

SLOW = pytest.mark.slow
DESIGNS = [
    *map(knobs.configure, knobs.DESIGNS),
    # The knobs that add storage.
    knobs.configure("balanced", {"fifo_depth": 32, "matrix_depth": 128, "ntt_ram": "bram"}),
    knobs.configure("balanced", {"ntt": "inplace", "pointwise": "asymmetric", "sponges": 4}),
]


@pytest.fixture
def snapshot(tmp_path, monkeypatch):
    monkeypatch.setenv("KEMFLOW_STATE", str(tmp_path / "state.txt"))
    return lambda: state.read(tmp_path / "state.txt")


@pytest.fixture(
    params=[pytest.param(c, id=str(c), marks=() if str(c) == "balanced" else SLOW) for c in DESIGNS]
)
def program(flow, request):
    return state.core_server(Flow().core_rtl(request.param))


def test_zeroize_and_close_leave_one_state(program, snapshot):
    before, after = [], []
    for seed, wipe in enumerate([Device.zeroize, Device.zeroize, Device.close]):
        link = Simulator(program, counts_cycles=True)
        with Device("cosim", "watched", link) as device:
            link.disturbance = Disturbance(20 * seed, 40 * seed, seed)  # which fills the FIFOs
            use(device, random.Random(seed))
            link.disturbance = Disturbance()
            before.append(snapshot())
            wipe(device)
            after.append(snapshot())
    check_wiped(before, after)


def test_a_job_cut_short_is_wiped_too(program, snapshot):
    before, after = [], []
    for scheme, cycles in [("ML-KEM-1024", 700), ("Kyber768", 450)]:
        link = Simulator(program, counts_cycles=True)
        with Device("cosim", "watched", link) as device:
            link.disturbance = Disturbance(reset_after=cycles)
            jobs.exchange(link, [twins.twins(scheme)["decaps"]["first"]])
            link.disturbance = Disturbance()
            before.append(snapshot())
            device.zeroize()
            after.append(snapshot())
    check_wiped(before, after)


def test_with_no_reset_the_state_follows_from_what_is_public(program, snapshot):
    """As under a kernel from Vitis or an earlier shell, whose FIFO pointers count all past jobs."""
    before, after = [], []
    for name in ("first", "key and m"):
        link = Simulator(program, counts_cycles=True)
        link.reset = lambda: True
        with Device("cosim", "watched", link) as device:
            for scheme in SCHEMES:
                alike = twins.twins(scheme)
                keygen = alike["keygen"]["first" if name == "first" else "z"]
                jobs.check(link, [keygen, alike["encaps"][name], alike["decaps"][name]])
            before.append(snapshot())
            device.zeroize()
            after.append(snapshot())
    check_wiped(before, after)


@SLOW
@pytest.mark.parametrize(("backend", "units"), [("pynq-sim", 1), ("xrt-sim", 2)])
def test_closing_wipes_every_unit_of_a_board_with_its_shell(
    flow, snapshot, monkeypatch, backend, units
):
    if backend == "xrt-sim":
        require(xrt_card.xrt)
    program = state.board_server(Flow().core_rtl(knobs.configure()))
    monkeypatch.setattr(fabric, "server", lambda _: program)
    before, after = [], []
    for seed in range(2):
        with kemflow.open(backend) as device:
            use(device, random.Random(seed))
            before.append(snapshot())
        after.append(snapshot())
    if backend == "xrt-sim":  # an xclbin has no cycle counter, so nothing clears this board's
        after = [{k: v for k, v in found.items() if "fabric.counter." not in k} for found in after]
    queues = {name for name in state.differing(*before) if name.endswith("queue.words")}
    assert len(queues) == 2 * units
    check_wiped(before, after)
