"""Garbage, threads, other processes and Ctrl-C."""

import random
import struct
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

import kemflow
from kemflow import DeviceError, knobs
from kemflow.sim import programs
from kemflow.sim.simulator import Disturbance, Simulator
from support import SCHEMES, flipped, interrupted_after, jobs, oracle, run, twins


def garbage(rng):
    """Most random words are refused at once, so much of this is nearly a job."""
    operation = rng.choice(["keygen", "encaps", "decaps"])
    request = twins.twins(rng.choice(SCHEMES))[operation]["first"].request
    header, body = request[:8], rng.randbytes(len(request) - 8)
    fields = (rng.randrange(6), rng.randrange(9), 1, 0, rng.randrange(20), rng.randrange(600))
    return rng.choice(
        [
            rng.randbytes(8 * rng.randint(1, 300)),
            struct.pack("<4B2H", *fields) + body[: 8 * fields[4]],
            flipped(header, rng.randrange(8), rng.randrange(8)) + body,
            header + body,
            header + b"\xff" * len(body),
            header + body[: 8 * rng.randrange(len(body) // 8)],
        ]
    )


def replies_to_garbage(program, secrets, rounds):
    """Only the earlier jobs' secrets depend on `secrets`. Half of those jobs are cut short."""
    rng, replies = random.Random(1), []
    with closing(Simulator(program, counts_cycles=True)) as core:
        for _ in range(rounds):
            alike = twins.twins(rng.choice(SCHEMES))
            earlier = [alike[operation][secrets] for operation in ("encaps", "decaps")]
            core.disturbance = Disturbance()
            cycles = jobs.check(core, earlier)  # so one reset has cured the last garbage
            if rng.random() < 0.5:
                core.disturbance = Disturbance(reset_after=rng.randrange(1, cycles))
                jobs.exchange(core, earlier)
            # Time for a slow core to answer, short of what the bench takes for a deadlock.
            patience = min(2 * cycles, 25_000)
            core.disturbance = Disturbance(reset_after=rng.randrange(patience // 4, patience))
            replies.append(core.exchange(garbage(rng) + garbage(rng), core.buffer_words)[0])
        core.disturbance = Disturbance()
        jobs.check(core, earlier)
    return replies


@pytest.mark.parametrize("rounds", [12, pytest.param(150, marks=pytest.mark.slow)])
@pytest.mark.parametrize("preset", knobs.DESIGNS)
def test_garbage_needs_only_a_reset_and_draws_out_no_earlier_secret(flow, preset, rounds):
    program = programs.cosim_server(knobs.configure(preset))
    first, second = (replies_to_garbage(program, name, rounds) for name in ("first", "key and m"))
    assert first == second
    assert sum(len(set(reply)) > 16 for reply in first) >= rounds // 6  # it did compute


def test_threads_may_wipe_between_each_others_calls(csim):
    def exchange(seed):
        scheme, d = SCHEMES[seed % 6], bytes([seed]) * 32
        if seed % 6 == 0:
            csim.zeroize()
        return csim.kem(scheme).keygen(d=d, z=d) == oracle.keygen(scheme, d, d)

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(exchange, range(18)))


FORKS = """
import os, sys, kemflow

with kemflow.open("csim") as device:
    kem = device.kem()
    ek, dk = kem.keygen()
    if os.fork() == 0:
        try:
            kem.keygen()
        except kemflow.DeviceError as error:
            print(error)
        sys.exit()  # through the end of the block
    assert os.wait()[1] == 0
    key, ct = kem.encaps(ek)
    assert kem.decaps(dk, ct) == key
"""


def test_a_forked_child_is_refused_and_leaves_the_device_to_its_parent(csim):
    done = run(sys.executable, "-c", FORKS)
    assert "belongs to the process that opened it" in done.stdout


def test_ctrl_c_in_a_batch_leaves_the_device_usable(device):
    kem = device.kem()
    with interrupted_after(0.1):
        kem.keygen_many(100_000)
    device.zeroize()
    assert kem.keygen(d=bytes(32), z=bytes(32)) == oracle.keygen(kem.name, bytes(32), bytes(32))


def test_no_room_for_a_temporary_file(csim, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    with pytest.raises(DeviceError, match="set TMPDIR"):
        kemflow.open("csim")
