"""When a device is wiped, and what happens if that fails."""

import gc
import sys
import warnings

import pytest

import kemflow
from kemflow import DeviceError, knobs
from kemflow.device import Device
from kemflow.sim import programs
from kemflow.sim.board.fabric import Fault
from kemflow.sim.simulator import Simulator
from support import run


class Link:
    """As a user wrote one for the first release: it has no reset, and keeps what it is given."""

    buffer_words = 1024

    def __init__(self, program):
        self.core = Simulator(program, counts_cycles=False)
        self.transfers, self.error, self.is_closed = [], None, False

    def exchange(self, request, reply_words):
        if self.error:
            raise self.error
        reply, cycles = self.core.exchange(request, reply_words)
        self.transfers.append((request, reply))
        return reply, cycles

    def abandon(self):
        self.core.abandon()

    def close(self):
        self.core.close()
        self.is_closed = True


@pytest.fixture
def link(csim):
    return Link(programs.csim_server(knobs.configure()))


def wipes(link):
    return sum(len(request) > 8 and not any(request[8:]) for request, _ in link.transfers) / 16


def test_zeroize_leaves_the_device_usable_and_its_last_run_alone(device):
    kem = device.kem()
    ek, dk = kem.keygen()
    key, ct = kem.encaps(ek)
    last_run = device.last_run
    device.zeroize()
    assert device.last_run == last_run
    assert kem.decaps(dk, ct) == key


def test_closing_wipes_only_after_a_job(link):
    Device("mine", "", link).close()
    assert wipes(link) == 0
    with Device("mine", "", link) as device:
        device.kem().keygen()
        device.zeroize()
    assert wipes(link) == 1
    with Device("mine", "", link) as device:
        device.kem().keygen_many(2)
    assert (wipes(link), device.last_run.jobs) == (2, 2)
    with pytest.raises(DeviceError, match="closed"):
        device.zeroize()


def test_what_a_link_keeps_is_not_overwritten(link):
    with Device("mine", "", link) as device:
        dk = device.kem().keygen(d=b"d" * 32, z=b"z" * 32)[1]
    request, reply = link.transfers[1]
    assert (request[8:], reply[:-8]) == (b"d" * 32 + b"z" * 32, dk)


@pytest.mark.parametrize("simulated", [True, False])
def test_a_dropped_device_is_wiped(link, simulated):
    Device("mine", "", link, simulated=simulated).kem().keygen()
    gc.collect()
    assert wipes(link) == 1


LEFT_OPEN = """
import sys, kemflow
from kemflow.sim.simulator import Simulator

class Link(Simulator):
    def reset(self):
        print("wiping")
        return super().reset()

device = kemflow.Device("mine", "", Link(sys.argv[1], False), simulated=sys.argv[2] == "True")
device.kem().keygen()
"""


@pytest.mark.parametrize(("simulated", "printed"), [(False, "wiping\n"), (True, "")])
def test_hardware_that_is_left_open_is_wiped_at_exit(link, simulated, printed):
    done = run(sys.executable, "-c", LEFT_OPEN, link.core.program, simulated)
    assert (done.stdout, done.stderr) == (printed, "")


def test_a_failed_wipe_warns_and_hides_no_earlier_error(link):
    def fail_twice():
        with Device("mine", "", link) as device:
            device.kem().keygen()
            link.error = OSError("the cable is out")
            raise KeyError("earlier")

    warning = "may still hold secrets: the cable is out"
    with pytest.warns(RuntimeWarning, match=warning), pytest.raises(KeyError, match="earlier"):
        fail_twice()
    assert link.is_closed


def test_ctrl_c_in_the_wipe_still_closes(link):
    device = Device("mine", "", link)
    device.kem().keygen()
    link.error = KeyboardInterrupt()
    with pytest.raises(KeyboardInterrupt):
        device.close()
    assert link.is_closed


def test_a_hung_board_fails_zeroize_in_time_and_is_reloaded_on_close(fabric_server):
    with warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        with kemflow.open("pynq-sim") as device:
            link = device._link
            link.board.inject(Fault.HANG)
            link._timeout, timeout = 0.2, link._timeout
            with pytest.raises(DeviceError, match="did not finish"):
                device.zeroize()
            link._timeout = timeout
    assert link.board.downloads == 2
