"""The C++ host, from Python, on the real XRT library over the simulated card."""

import asyncio
import ctypes
import os
import sys

import pytest

import kemflow
from kemflow import DeviceError, UsageError
from kemflow.bitstream.registers import ARGUMENTS
from kemflow.sim.board import fabric, xrt_card
from kemflow.sim.board.xclbin import xclbin
from kemflow.vectors import kat
from support import interrupted_after, require, run
from support.exchanges import NO_STATUS, STALE, calls, check_exchange


@pytest.fixture
def shim(fabric_server):
    """Its controls act on the card that was opened last."""
    require(xrt_card.xrt)
    kemflow.open("xrt-sim").close()  # so that XRT is the first to load it
    return ctypes.CDLL(xrt_card.installation() / xrt_card.SHIM)


@pytest.fixture
def card(shim):
    with kemflow.open("xrt-sim") as device:
        yield device


def test_known_answers(card):
    assert (card.backend, card.simulated) == ("xrt-sim", True)
    assert "XCL_EMULATION_MODE" not in os.environ
    for scheme in card.schemes:
        suite = kat.run_published(card, scheme, False)
        assert (suite.passed, suite.failed) == (1, 0)
    assert card.last_run.cycles is None


def test_a_long_batch_uses_every_unit_in_little_memory(shim, tmp_path, monkeypatch, rng):
    (tmp_path / "three.xclbin").write_bytes(xclbin(3))
    monkeypatch.setattr(fabric, "MEMORY_BYTES", 12 * 8192)  # two pairs of buffers for each unit
    with kemflow.open("xrt-sim", overlay=tmp_path / "three.xclbin") as device:
        before = [shim.kemflow_calls(unit) for unit in range(3)]
        device.kem("ML-KEM-512").keygen_many(48)  # four to a buffer
        assert [shim.kemflow_calls(unit) - before[unit] for unit in range(3)] == [4, 4, 4]
        check_exchange(device, rng, 31)


def test_too_little_memory(shim, monkeypatch):
    monkeypatch.setattr(fabric, "MEMORY_BYTES", 20_000)
    with pytest.raises(DeviceError, match="too little memory on card 0"):
        kemflow.open("xrt-sim")


@pytest.mark.parametrize(
    ("fault", "operation", "message"),
    [
        ("HANG", "keygen", "did not finish in 2000 ms; reset the card .*xrt-smi.*xbutil.*again$"),
        ("READ_ERROR", "decaps", NO_STATUS),
        ("WRITE_ERROR", "keygen", NO_STATUS),
        ("LOST_FLUSH", "encaps", STALE["LOST_FLUSH"]),
        ("LOST_INVALIDATE", "decaps", STALE["LOST_INVALIDATE"]),
    ],
)
def test_a_fault_is_an_error_until_the_device_is_opened_again(shim, fault, operation, message):
    with kemflow.open("xrt-sim", timeout=2) as device:
        call = calls(device)[operation]
        for _ in range(4):  # once in each pair of buffers
            call()
        assert shim.kemflow_inject(fabric.Fault[fault]) == 0
        with pytest.raises(DeviceError, match=message):
            call()
        with pytest.raises(DeviceError, match="close the device and open it again"):
            call()
        with pytest.warns(RuntimeWarning, match="may still hold secrets"):  # the fault lasts
            device.close()


def test_a_wipe_works_once_a_fault_has_passed(card, shim, rng):
    assert shim.kemflow_inject(fabric.Fault.READ_ERROR) == 0
    with pytest.raises(DeviceError, match=NO_STATUS):
        card.kem().keygen()
    assert shim.kemflow_inject(0) == 0
    card.zeroize()
    check_exchange(card, rng, 4)


def test_the_state_of_a_run_is_checked(card, shim):
    assert shim.kemflow_fail_commands() == 0
    with pytest.raises(DeviceError, match="ended in XRT's state 5"):
        card.kem().keygen_many(8)
    with pytest.warns(RuntimeWarning, match="may still hold secrets"):
        card.close()


def test_ctrl_c_leaves_the_device_usable(card, rng):
    with interrupted_after(0.1):
        card.kem().keygen_many(10_000)
    check_exchange(card, rng, 5)


def test_transfers_are_short_so_that_ctrl_c_waits_for_few_jobs(card, shim):
    before = shim.kemflow_calls(0) + shim.kemflow_calls(1)
    card.kem("ML-KEM-512").keygen_many(72)
    assert shim.kemflow_calls(0) + shim.kemflow_calls(1) - before == 8


def test_a_forked_child_ends_with_its_status_and_its_output(shim):
    program = """if True:
        import os, signal, sys, kemflow
        with kemflow.open("xrt-sim") as device:
            if not os.fork():
                signal.alarm(20)
                print("the child ends with", end=" ")
                sys.exit(7)
            print(os.waitstatus_to_exitcode(os.wait()[1]), len(device.kem().keygen()[0]))
    """
    assert run(sys.executable, "-c", program).stdout == "the child ends with 7 1184\n"


def test_a_kernel_that_never_answers_may_not_be_in_the_fpga(shim, monkeypatch):
    def after_a_hang(*arguments, **options):
        assert shim.kemflow_inject(fabric.Fault.HANG) == 0
        return kemflow.Device(*arguments, **options)

    monkeypatch.setattr("kemflow.drivers.xrt_card.Device", after_a_hang)
    with pytest.raises(DeviceError, match=r"never answered.*v\+\+ --package.*enable_flat=true"):
        kemflow.open("xrt-sim", timeout=0.2)


def test_the_gil_is_released_during_a_wait(shim):
    async def ticks_during(call):
        waiting, ticks = asyncio.ensure_future(call), 0
        while not waiting.done():
            await asyncio.sleep(0.001)
            ticks += 1
        assert isinstance(waiting.exception(), DeviceError)
        return ticks

    with kemflow.open("xrt-sim", timeout=2) as device:
        shim.kemflow_inject(fabric.Fault.HANG)
        assert asyncio.run(ticks_during(device.kem().keygen_async())) > 20
        with pytest.warns(RuntimeWarning, match="may still hold secrets"):
            device.close()


@pytest.mark.parametrize(
    ("contents", "error", "message"),
    [
        (None, UsageError, "No such file"),
        (b"", UsageError, "is not an xclbin"),
        (b"text" * 200, UsageError, "is not an xclbin"),
        (xclbin(1)[:-40], UsageError, "cut short"),
        (xclbin(1, kernel="vadd"), DeviceError, "no kernel named kemflow"),
        (xclbin(1, arguments=ARGUMENTS | {"source_words": 0x2C}), DeviceError, "`source_words`"),
    ],
    ids=["absent", "empty", "text", "short", "another kernel", "other offsets"],
)
def test_the_wrong_file(shim, tmp_path, contents, error, message):
    path = tmp_path / "é\udc80.xclbin"
    if contents is not None:
        path.write_bytes(contents)
    with pytest.raises(error, match=message):
        kemflow.open("xrt-sim", overlay=path)


def test_a_card_that_is_not_there(shim):
    with pytest.raises(DeviceError, match=r"cannot open card 3.*xrt-smi.*xbutil"):
        kemflow.open("xrt-sim", card=3)


def test_the_real_backend_never_gets_the_simulated_card(shim):
    with pytest.raises(DeviceError, match="this process has used xrt-sim"):
        kemflow.open("xrt", overlay=xrt_card.installation())
