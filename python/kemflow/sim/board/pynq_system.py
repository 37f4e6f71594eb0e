"""Puts a simulated board in the place of the system that pynq's code expects around it."""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import pynq
import pynq.ps
from pynq.pl_server import embedded_device, global_state

_ABSENT = object()
_GLOBALS = threading.Lock()
_read_state = global_state.load_global_state


@contextmanager
def simulated(probe: Callable[[], list[Any]], machine: str, folder: Path) -> Iterator[None]:
    """Only for a while, so that a real board stays apart. pynq's files go in `folder`."""
    changes = [
        (type(pynq.Device), "_subclasses", {0: SimpleNamespace(_probe_=probe)}),
        (pynq.Device, "_devices", _ABSENT),
        (pynq.Device, "_active_device", _ABSENT),
        (pynq.Clocks, "device", None),
        (pynq.Clocks, "_real_instance", _ABSENT),
        (pynq.ps, "CPU_ARCH", machine),
        (global_state, "STATE_DIR", str(folder)),
        (embedded_device, "__file__", str(folder / "embedded_device.py")),  # its cache is beside it
        (global_state, "load_global_state", _read_state_and_hash),
        (embedded_device, "load_global_state", _read_state_and_hash),
        # These need sysfs, XRT's xclbinutil and a real bitstream.
        (global_state, "initial_global_state_file_boot_check", lambda: None),
        (embedded_device, "_create_xclbin", lambda _: embedded_device.DEFAULT_XCLBIN),
        (embedded_device, "bit2bin", bytes),
    ]
    with _GLOBALS, ExitStack() as undo:
        for owner, name, value in changes:
            undo.callback(_assign, owner, name, vars(owner).get(name, _ABSENT))
            _assign(owner, name, value)
        yield


def _read_state_and_hash() -> object:
    """As pynq 3.0.1 does: it hashes whatever now has the last bitstream's name."""
    state = _read_state()
    state.bitfile_hash = global_state.bitstream_hash(state.bitfile_name)
    return state


def _assign(owner: object, name: str, value: object) -> None:
    if value is not _ABSENT:
        setattr(owner, name, value)
    elif name in vars(owner):
        delattr(owner, name)
