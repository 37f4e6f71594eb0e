"""What a user is told when the overlay or the board is not as it should be."""

import fcntl
import json
import os
import platform

import pytest

import kemflow
from kemflow import DeviceError, UsageError
from kemflow.bitstream import manifest
from kemflow.bitstream.overlay import read_overlay
from kemflow.drivers import pynq_board
from kemflow.knobs import configure
from support import kemflow_command


@pytest.fixture(autouse=True)
def no_board(monkeypatch, tmp_path):
    for name in (manifest.VARIABLE, "XILINX_XRT", "PYNQ_REMOTE_DEVICES"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(pynq_board, "FPGA_MANAGER", tmp_path / "fpga0")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def board(monkeypatch):
    """Looks like one until pynq is asked, which was imported with no XRT and so finds none."""
    pynq_board.require_pynq("")
    pynq_board.FPGA_MANAGER.mkdir()
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    monkeypatch.setattr(platform, "machine", lambda: "aarch64")
    monkeypatch.setenv("XILINX_XRT", "/usr")


def test_no_overlay():
    with pytest.raises(DeviceError, match=r"no kemflow\.bit .*`kemflow overlay`.*KEMFLOW_OVERLAY"):
        kemflow.open("pynq")
    with pytest.raises(DeviceError, match=r"kemflow\.xclbin is missing"):
        kemflow.open("xrt")
    assert kemflow_command("kat", "--backend", "xrt").returncode == 3


@pytest.mark.parametrize(
    ("name", "contents", "message"),
    [
        ("kemflow.bit", None, "kemflow.bit: no such file"),
        ("kemflow.hwh", None, "kemflow.hwh is missing; copy the whole folder"),
        ("kemflow.json", None, "kemflow.json is missing"),
        ("kemflow.hwh", "<EDKSYSTEM><MODU", "damaged or cut short"),
        ("kemflow.json", "{", "not JSON"),
        ("kemflow.json", "[]", "not the manifest"),
        ("kemflow.json", {"format": 2}, "format is not 1"),
        ("kemflow.json", {"clock_mhz": "100"}, "clock_mhz is missing or of the wrong type"),
        ("kemflow.json", {"clock_mhz": float("nan")}, "positive number"),
    ],
)
def test_a_damaged_folder(overlay, name, contents, message):
    path = overlay / name
    if isinstance(contents, dict):
        contents = json.dumps(json.loads(path.read_text()) | contents)
    path.unlink() if contents is None else path.write_text(contents)
    with pytest.raises(UsageError, match=message):
        kemflow.open("pynq", overlay=overlay)


def test_a_manifest_reads_back_and_may_grow(tmp_path):
    built = configure("fast").knobs
    written = manifest.Manifest("kv260", "xck26", "vitis", "fast", built, 187.5, {"lut": 1})
    path = tmp_path / "kemflow.json"
    path.write_text(json.dumps(json.loads(written.encode()) | {"later": True}))
    assert manifest.read(path) == written


def test_no_board_is_an_error_and_never_a_simulation(overlay, monkeypatch):
    for backend in ("pynq", None):
        with pytest.raises(DeviceError, match=r"pynq finds no FPGA.*pynq-sim"):
            kemflow.open(backend, overlay=overlay)
    monkeypatch.setenv(manifest.VARIABLE, str(overlay))
    with pytest.raises(DeviceError, match="pynq finds no FPGA"):
        kemflow.open()


def test_a_laptop_simulates_even_in_an_overlays_folder(flow, overlay, monkeypatch):
    monkeypatch.chdir(overlay)
    with kemflow.open() as device:
        assert device.backend == "cosim"


def test_a_board_finds_the_overlay_above_its_notebooks(board, overlay, monkeypatch, fabric_server):
    import pynq  # noqa: PLC0415

    from kemflow.sim.board.pynq_device import SimulatedDevice  # noqa: PLC0415

    (overlay / "notebooks").mkdir()
    monkeypatch.chdir(overlay / "notebooks")
    stand_in = SimulatedDevice(fabric_server, read_overlay(overlay).design)
    with stand_in.selected(), kemflow.open() as first, kemflow.open() as again:
        assert pynq.Device.active_device is again._link.board
        assert (again.backend, again.simulated) == ("pynq", False)
        assert len(again.kem().keygen()[0]) == 1184
        with pytest.raises(DeviceError, match="open the device again"):
            first.kem().keygen()
    stand_in.switch_off()


def test_not_root(board, overlay, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    with pytest.raises(DeviceError, match=r"only root.*sudo -i"):
        kemflow.open("pynq", overlay=overlay)


def test_plain_sudo(board, overlay, monkeypatch):
    monkeypatch.delenv("XILINX_XRT")
    with pytest.raises(DeviceError, match=r"XILINX_XRT.*sudo -i"):
        kemflow.open("pynq", overlay=overlay)


def test_an_overlay_for_another_board(board, overlay, monkeypatch):
    monkeypatch.setattr(platform, "machine", lambda: "armv7l")
    with pytest.raises(DeviceError, match=r"wrong overlay.*--board"):
        kemflow.open("pynq", overlay=overlay)


def test_another_notebook_has_the_fpga(board, overlay):
    theirs = os.open(pynq_board.FPGA_MANAGER, os.O_RDONLY)
    fcntl.flock(theirs, fcntl.LOCK_EX | fcntl.LOCK_NB)
    with pytest.raises(DeviceError, match="another process has the FPGA open"):
        kemflow.open("pynq", overlay=overlay)
    os.close(theirs)


@pytest.mark.parametrize(
    ("backend", "arguments", "message"),
    [
        ("pynq", {"overlay": 7}, "must be a path"),
        ("pynq", {"timeout": 0}, "timeout must be"),
        ("pynq", {"timeout": float("inf")}, "timeout must be"),
        ("pynq", {"card": 1}, "card is for XRT"),
        ("xrt", {"card": -1}, "card must be"),
        ("cosim", {"overlay": "."}, "for a board, not for cosim"),
    ],
)
def test_bad_options(backend, arguments, message):
    with pytest.raises(UsageError, match=message):
        kemflow.open(backend, **arguments)


def test_a_knob_that_only_the_manifest_records_is_checked_too(overlay):
    with pytest.raises(UsageError, match="has reduction=mixed, not barrett"):
        kemflow.open("pynq-sim", overlay=overlay, reduction="barrett")
