"""The hand-written core in the AXI shell, under both drivers."""

import pytest

import kemflow
from kemflow import InvalidKeyError, UsageError, knobs
from kemflow.sim.board import pynq_board, xrt_card
from kemflow.vectors import kat
from support import flipped, require
from support.exchanges import check_exchange


@pytest.mark.parametrize("backend", ["pynq-sim", "xrt-sim"])
def test_known_answers_batches_and_bad_keys(flow, backend, rng):
    if backend == "xrt-sim":
        require(xrt_card.xrt)
    with kemflow.open(backend, preset="hand-rtl") as device:
        assert ("hand-rtl" in repr(device), device.knobs) == (True, {})
        for scheme in device.schemes:
            suite = kat.run_published(device, scheme, False)
            assert (suite.passed, suite.failed) == (1, 0)
        check_exchange(device, rng, 9)

        kem = device.kem()
        ek, dk = kem.keygen()
        key, ct = kem.encaps(ek)
        bad, good = kem.decaps_many([flipped(dk, -40), dk], [ct, ct], return_exceptions=True)
        assert (type(bad), good) == (InvalidKeyError, key)
        with pytest.raises(InvalidKeyError):
            kem.encaps(b"\xff" * len(ek))


@pytest.mark.parametrize(
    ("built", "wanted", "message"),
    [("balanced", "hand-rtl", "has an HLS core"), ("hand-rtl", "balanced", "has hand-rtl")],
)
def test_an_overlay_of_the_other_kind_is_refused(flow, tmp_path, built, wanted, message):
    pynq_board.write_overlay(tmp_path, knobs.configure(built))
    with pytest.raises(UsageError, match=message):
        kemflow.open("pynq-sim", overlay=tmp_path, preset=wanted)
