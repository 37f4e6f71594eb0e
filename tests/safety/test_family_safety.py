"""Constant time and wiping in the other families. tests/families checks their answers."""

import random
import struct

import pytest

from kemflow import knobs
from kemflow.device import Device
from kemflow.flow.choice import Flow
from kemflow.sim import programs
from kemflow.sim.simulator import Recorder, Simulator
from support import OTHER_FAMILIES, flipped, state
from support.secrecy import check_wiped, handshakes, leaks, use

SLOW = pytest.mark.slow


def watched(family):
    return state.core_server(Flow().core_rtl(knobs.configure(overrides={"family": family})))


def recorded(link, **calls):
    """By name, the job that each call sends, with its reply."""
    jobs = {}
    for name, call in calls.items():
        call()
        jobs[name] = link.transfers[-1]
    return jobs


def twins(kem, link, rng):
    """For each operation, jobs that share only rho. No scheme here checks H(ek)."""
    d, z, m, other_d, other_z, other_m = (rng.randbytes(32) for _ in range(6))
    (ek, dk), (other_ek, other_dk) = kem.keygen(d=d, z=z), kem.keygen(d=other_d, z=other_z)
    rho, other_rho = ek[-32:], other_ek[-32:]
    other_ek, other_dk = other_ek.replace(other_rho, rho), other_dk.replace(other_rho, rho)
    ct = kem.encaps(ek, m=m)[1]
    yield recorded(link, first=lambda: kem.keygen(d=d, z=z), z=lambda: kem.keygen(d=d, z=other_z))
    yield recorded(
        link,
        first=lambda: kem.encaps(ek, m=m),
        zeros=lambda: kem.encaps(ek, m=bytes(32)),
        other=lambda: kem.encaps(other_ek, m=other_m),
    )
    yield recorded(
        link,
        first=lambda: kem.decaps(dk, ct),
        first_bit=lambda: kem.decaps(dk, flipped(ct)),
        last_bit=lambda: kem.decaps(dk, flipped(ct, -1, 7)),
        other=lambda: kem.decaps(other_dk, rng.randbytes(len(ct))),
    )


@pytest.mark.parametrize(
    "family", [pytest.param(f, marks=() if f == "kyber-r2" else SLOW) for f in OTHER_FAMILIES]
)
def test_no_handshake_depends_on_a_secret_or_on_rejection(flow, family, rng):
    link = Recorder(programs.cosim_server(knobs.configure(overrides={"family": family})))
    with Device("cosim", family, link) as device:
        for scheme in device.schemes:
            for alike in twins(device.kem(scheme), link, rng):
                assert leaks(link.program, alike) == {}, scheme


@SLOW
@pytest.mark.parametrize("family", OTHER_FAMILIES)
def test_key_generation_depends_on_d_only_through_rho(flow, family, rng, monkeypatch):
    """Each d runs once to learn its rho, and again with the simulator swapping in another."""
    program, rho = watched(family), rng.randbytes(32)

    def keygen(scheme, d):
        link = Recorder(program)
        with Device("cosim", family, link) as device:
            return device.kem(scheme).keygen(d=d, z=d)[0][-32:], link.transfers[-1]

    with Device("cosim", family, Simulator(program, counts_cycles=True)) as device:
        schemes = device.schemes
    for scheme in schemes:
        traces = []
        for d in (bytes(32), rng.randbytes(32)):
            monkeypatch.delenv("KEMFLOW_SWAP", raising=False)
            derived, ours = (struct.unpack("<8I", r) for r in (keygen(scheme, d)[0], rho))
            monkeypatch.setenv("KEMFLOW_SWAP", " ".join(map("{:x} {:x}".format, derived, ours)))
            swapped, job = keygen(scheme, d)
            assert swapped == rho
            traces.append(handshakes(program, job))
        assert state.differing(*traces) == set(), scheme


@SLOW
@pytest.mark.parametrize("family", OTHER_FAMILIES)
def test_zeroize_leaves_one_state(flow, family, tmp_path, monkeypatch):
    monkeypatch.setenv("KEMFLOW_STATE", str(tmp_path / "state.txt"))
    before, after = [], []
    for seed in range(2):
        with Device("cosim", family, Simulator(watched(family), counts_cycles=True)) as device:
            use(device, random.Random(seed))
            before.append(state.read(tmp_path / "state.txt"))
            device.zeroize()
            after.append(state.read(tmp_path / "state.txt"))
    check_wiped(before, after)
