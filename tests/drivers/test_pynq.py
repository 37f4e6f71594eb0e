"""The PYNQ driver, on the real pynq package over the simulated board."""

import asyncio
import copy
import os
import shutil
import sys
from xml.etree import ElementTree

import pynq
import pytest

import kemflow
from kemflow import DeviceError, UsageError
from kemflow.bitstream.overlay import read_overlay
from kemflow.drivers import pynq_ip
from kemflow.sim.board import pynq_device
from kemflow.sim.board.fabric import Fault
from kemflow.vectors import kat
from support import interrupted_after, run
from support.exchanges import STALE, calls, check_exchange

ZYNQMP_PLL, ZYNQMP_CLOCK = 0xFF5E_0020, 0xFF5E_00C0


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_known_answers(pynq_sim):
    assert "pynq-sim" in repr(pynq_sim)
    assert pynq_sim.simulated
    for scheme in pynq_sim.schemes:
        suite = kat.run_published(pynq_sim, scheme, False)
        assert (suite.passed, suite.failed) == (1, 0)


def test_pynq_binds_the_drivers_and_is_left_without_a_board(pynq_sim):
    overlay = pynq_sim._link._loaded
    assert isinstance(overlay.kemflow_0, pynq_ip.Kernel)
    assert "_active_device" not in vars(pynq.Device)


def test_buffers_are_reused_above_4_gb_and_keep_no_secret(pynq_sim, rng):
    buffers = pynq_sim._link._buffers.all()
    check_exchange(pynq_sim, rng, 3)
    for earlier, buffer in zip(buffers, pynq_sim._link._buffers.all(), strict=True):
        assert buffer is earlier
        assert buffer.device_address >= 1 << 32
        buffer.invalidate()
        assert set(buffer.tobytes()) == {0xFF}


@pytest.mark.parametrize(("jobs", "kib"), [(1, 8 + 8), (8, 8 + 128), (90, 8 + 1024)])
def test_a_transfer_syncs_only_the_shortest_buffers_that_hold_it(pynq_sim, jobs, kib):
    board = pynq_sim._link.board
    before = board.synced_bytes
    pynq_sim.kem("ML-KEM-512").keygen_many(jobs)
    assert board.synced_bytes - before == 2 * kib << 10  # for the transfer, and to blank them


@pytest.mark.parametrize("is_replaced", [False, True])
def test_closing_after_a_failure_clears_the_buffers(overlay, is_replaced):
    with kemflow.open("pynq-sim", overlay=overlay) as device:
        buffers, board = device._link._buffers.all(), device._link.board
        board.inject(Fault.WRITE_ERROR)
        with pytest.raises(DeviceError, match="bus error"):
            device.kem().keygen_many(100)  # a longer request than any in a wipe
        assert set(b"".join(buffers)) != {0xFF}
        if is_replaced:
            with board.selected():
                pynq.Overlay(str(overlay / "kemflow.bit"))
    assert set(b"".join(buffers)) == {0xFF}
    assert board.downloads == 2  # so another's overlay is left alone


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("HANG", "did not finish in 0.3 s"),
        ("READ_ERROR", "bus error on a read"),
        ("WRITE_ERROR", "bus error on a write"),
        *STALE.items(),
    ],
)
def test_a_fault_is_an_error_and_the_next_call_recovers(pynq_sim, rng, monkeypatch, fault, message):
    board = pynq_sim._link.board
    for call in calls(pynq_sim).values():
        call()
        downloads = board.downloads
        board.inject(Fault[fault])
        with monkeypatch.context() as patch:
            if "did not finish" in message:
                patch.setattr(pynq_sim._link, "_timeout", 0.3)
            with pytest.raises(DeviceError, match=message):
                call()
        assert pynq_sim.last_run is None
        check_exchange(pynq_sim, rng)
        assert board.downloads == downloads + 1


def test_ctrl_c_leaves_the_device_usable(pynq_sim, rng):
    with interrupted_after(0.1):
        pynq_sim.kem().keygen_many(10_000)
    check_exchange(pynq_sim, rng)


@pytest.mark.parametrize(
    ("manifest_mhz", "achieved_hz", "expected"),
    [(100, 100e6, 100), (200, 200e6, 187.5), (200, 150e6, 150), (90, 100e6, 1500 / 17)],
)
def test_the_clock_is_never_above_the_timed_one(overlay, manifest_mhz, achieved_hz, expected):
    edit(overlay / "kemflow.json", '"clock_mhz": 100', f'"clock_mhz": {manifest_mhz}')
    edit(overlay / "kemflow.hwh", '"100000000"', f'"{achieved_hz:.0f}"')
    with kemflow.open("pynq-sim", overlay=overlay) as device:
        control = device._link.board.processor_registers[ZYNQMP_CLOCK]
        assert 1500 / (control >> 8 & 63) / (control >> 16 & 63) == pytest.approx(expected)
        assert device.clock_mhz == pytest.approx(expected, rel=1e-4)


@pytest.fixture
def booted(monkeypatch):
    """Changes each board as it boots, and lists the boards."""
    boards, boot = [], pynq_device.SimulatedDevice.__init__

    def change(**attributes):
        def changed_boot(board, *arguments):
            boot(board, *arguments)
            vars(board).update(attributes)
            boards.append(board)

        monkeypatch.setattr(pynq_device.SimulatedDevice, "__init__", changed_boot)
        return boards

    return change


def test_a_clock_that_stays_too_fast_stops_the_download(overlay, booted):
    registers = {ZYNQMP_PLL: 90 << 8 | 1 << 16, ZYNQMP_CLOCK: 10 << 8 | 1 << 16}
    boards = booted(processor_registers=registers, clocks_are_locked=True)
    with pytest.raises(DeviceError, match=r"stays at 149.99\d MHz.* timed for 100; restart"):
        kemflow.open("pynq-sim", overlay=overlay)
    assert boards[0].downloads == 0


def test_batches_are_cut_to_fit_little_memory(overlay, booted, rng):
    booted(free_bytes=20_000)
    with kemflow.open("pynq-sim", overlay=overlay) as device:
        assert device._link.buffer_words == 1024
        check_exchange(device, rng, 11)


def test_too_little_memory(overlay, booted):
    booted(free_bytes=10_000)
    with pytest.raises(DeviceError, match=r"too little contiguous memory.*cma="):
        kemflow.open("pynq-sim", overlay=overlay)


def test_a_core_that_computes_wrongly_fails_the_self_test(overlay, monkeypatch):
    flush = pynq_device.SimulatedDevice.flush

    def with_a_stuck_bit(board, bo, *arguments):
        board._buffers[bo][8] |= 1  # in the first word after the header
        flush(board, bo, *arguments)

    monkeypatch.setattr(pynq_device.SimulatedDevice, "flush", with_a_stuck_bit)
    with pytest.raises(DeviceError, match="fails the known-answer test"):
        kemflow.open("pynq-sim", overlay=overlay)


def test_an_overlay_with_no_counter(overlay):
    edit(overlay / "kemflow.hwh", ":kemflow_counter:", ":other:")
    with kemflow.open("pynq-sim", overlay=overlay / "kemflow.bit") as device:
        device.kem().keygen()
        assert device.last_run.cycles is None
        device._link.board.inject(Fault.WRITE_ERROR)
        with pytest.raises(DeviceError, match="bus error"):
            device.kem().keygen()


def test_another_overlay_is_loaded_meanwhile(overlay):
    with kemflow.open("pynq-sim", overlay=overlay) as device:
        with device._link.board.selected():
            pynq.Overlay(str(overlay / "kemflow.bit"))
        with pytest.raises(DeviceError, match="another overlay has been loaded"):
            device.kem().keygen()


@pytest.fixture
def one_board(overlay, fabric_server, monkeypatch):
    """Every opening meets the same board, with what earlier ones left on its disk."""
    board = pynq_device.SimulatedDevice(fabric_server, read_overlay(overlay).design)
    switch_off, board.switch_off = board.switch_off, lambda: None
    monkeypatch.setattr(pynq_device, "SimulatedDevice", lambda *_: board)
    yield board
    switch_off()


def load_in_another_process(board, overlay):
    """The two share pynq's files, and none of its objects."""
    other = shutil.copytree(overlay, overlay.with_name("base"))
    (other / "kemflow.bit").write_text("another design")
    with board.selected():
        pynq.Overlay(str(other / "kemflow.bit"), device=copy.copy(board))


def forbid_registers(board):
    board.read_registers = board.write_registers = lambda *_: pytest.fail("it would hang a board")


@pytest.mark.parametrize("is_called", [False, True])
def test_an_overlay_that_another_process_loads_is_left_alone(overlay, is_called):
    with kemflow.open("pynq-sim", overlay=overlay) as device:
        device.kem().keygen()
        load_in_another_process(device._link.board, overlay)
        forbid_registers(device._link.board)
        if is_called:
            with pytest.raises(DeviceError, match="another overlay has been loaded"):
                device.kem().keygen()


def test_once_pynq_has_forgotten_the_overlay_no_wipe_is_claimed(overlay):
    device = kemflow.open("pynq-sim", overlay=overlay)
    load_in_another_process(device._link.board, overlay)
    with device._link.board.selected():
        pynq.PL.reset()
    forbid_registers(device._link.board)
    with pytest.warns(RuntimeWarning, match=r"may still hold secrets.*PL.reset\(\)"):
        device.close()


def test_the_last_overlays_folder_has_moved(one_board, overlay, rng):
    kemflow.open("pynq-sim", overlay=overlay).close()
    with kemflow.open("pynq-sim", overlay=overlay.rename(overlay.with_name("moved"))) as device:
        check_exchange(device, rng)


def test_pynqs_file_was_cut_short(one_board, overlay, rng):
    kemflow.open("pynq-sim", overlay=overlay).close()
    [state] = one_board.folder.glob("global_pl_state*.json")
    os.truncate(state, 20)
    with kemflow.open("pynq-sim", overlay=overlay) as device:
        check_exchange(device, rng)


def test_pynq_has_cached_an_older_hwh(one_board, overlay, rng):
    edit(overlay / "kemflow.hwh", "0xA000", "0xB000")
    with one_board.selected():
        pynq.Overlay(str(overlay / "kemflow.bit"))
    edit(overlay / "kemflow.hwh", "0xB000", "0xA000")
    (overlay / "kemflow.bit").write_text("built again")
    with kemflow.open("pynq-sim", overlay=overlay) as device:
        check_exchange(device, rng)


def test_the_first_opening_needs_no_event_loop(fabric_server):
    """In a process of its own, so that pynq is first imported in the thread too."""
    program = """if True:
        import asyncio, kemflow
        asyncio.run(asyncio.to_thread(kemflow.open, "pynq-sim")).close()
        kemflow.open("pynq-sim").close()  # asyncio.run has left this thread without one
    """
    run(sys.executable, "-c", program)


def test_a_probe_that_failed_is_tried_again(one_board, overlay):
    with one_board.selected():
        with pytest.raises(RuntimeError, match="no current event loop"):
            asyncio.run(asyncio.to_thread(lambda: pynq.Device.active_device))
        with kemflow.open("pynq", overlay=overlay) as device:
            assert device._link.board is one_board


def test_the_current_folder_is_left_clean_and_must_take_a_file(overlay, tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    kemflow.open("pynq-sim", overlay=overlay).close()
    (tmp_path / "here").rmdir()
    with pytest.raises(DeviceError, match=r"a folder that you can write in.*loaded\.xclbin"):
        kemflow.open("pynq-sim", overlay=overlay)


def test_a_file_that_pynq_cannot_write_is_not_blamed_on_the_overlay(overlay, booted, tmp_path):
    booted(BS_FPGA_MAN=str(tmp_path / "fpga0/firmware"))
    with pytest.raises(DeviceError, match=r"since pynq met this: .*fpga0/firmware"):
        kemflow.open("pynq-sim", overlay=overlay)


def test_knobs_that_the_overlay_does_not_have(overlay):
    with pytest.raises(UsageError, match="the overlay has lanes=4, not 8"):
        kemflow.open("pynq-sim", overlay=overlay, lanes=8)


def test_a_bitstream_that_is_not_the_manifests(overlay, monkeypatch, fabric_server):
    monkeypatch.setattr("kemflow.sim.board.fabric.server", lambda _: fabric_server)
    edit(overlay / "kemflow.json", '"lanes": 4', '"lanes": 8')
    with pytest.raises(DeviceError, match="its core has lanes=4 and its manifest lanes=8"):
        kemflow.open("pynq-sim", overlay=overlay)


@pytest.mark.parametrize(
    ("name", "vlnv", "machine"),
    [
        ("z2_maxi", "Xilinx:HLS:example:1.0", "armv7l"),
        ("kv260_maxi", "xilinx.com:hls:fir_wrap:1.0", "aarch64"),
    ],
)
def test_handoffs_that_vivado_wrote(shared, overlay, rng, name, vlnv, machine):
    """They hold other kernels, which are refused until they pass for ours."""
    handoff = overlay / "kemflow.hwh"
    handoff.write_bytes((shared / f"reports/{name}.hwh").read_bytes())
    with pytest.raises(DeviceError, match="wrong overlay: it has no kemflow kernel"):
        kemflow.open("pynq-sim", overlay=overlay)
    edit(handoff, vlnv, "xilinx.com:hls:kemflow:1.0")
    with pytest.raises(DeviceError, match="no `source` at 0x10"):
        kemflow.open("pynq-sim", overlay=overlay)

    tree = ElementTree.parse(handoff)
    registers = tree.find(".//MODULE[@VLNV='xilinx.com:hls:kemflow:1.0']//REGISTERS")
    template = registers[-1]
    registers[4:] = []
    offsets = {"source_1": 16, "destination_1": 28, "source_words": 40, "destination_words": 48}
    for register, offset in offsets.items():
        registers.append(copy.deepcopy(template))
        registers[-1].set("NAME", register)
        registers[-1].find("PROPERTY[@NAME='ADDRESS_OFFSET']").set("VALUE", str(offset))
    tree.write(handoff)
    with kemflow.open("pynq-sim", overlay=overlay) as device:
        assert device._link.board.arch == machine
        assert device.clock_mhz == pytest.approx(100, rel=1e-4)
        check_exchange(device, rng)
