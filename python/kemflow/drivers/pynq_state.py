"""What pynq remembers: its devices in this process, and in a file the last overlay of any."""

import asyncio
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import pynq
from pynq.pl_server import global_state

from ..errors import DeviceError

_FILES = ("global_pl_state.json", "global_pl_state_.json")  # of pynq 3.0, and of later ones


def find_board() -> pynq.Device:
    if vars(pynq.Device).get("_devices") == []:  # left by a failed probe, and final to pynq
        del pynq.Device._devices
    try:
        with _event_loop(), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "No devices found")
            return pynq.Device.active_device
    except (RuntimeError, OSError) as error:
        advice = "without a board, use the backend `pynq-sim`"
        raise DeviceError(f"pynq finds no FPGA ({error}); {advice}") from None


def forget_last_overlay() -> None:
    """With it goes pynq's cache of that overlay's .hwh."""
    global_state.clear_global_state()


def forget_if_unreadable() -> None:
    """pynq loads nothing while its file is damaged, or names a bitstream that has gone."""
    try:
        global_state.load_global_state()
    except (OSError, ValueError):
        forget_last_overlay()


class Watch:
    """Sees another process load a bitstream from now on, which `Overlay.is_loaded` does not."""

    def __init__(self) -> None:
        self._paths = [Path(global_state.STATE_DIR, name) for name in _FILES]
        self._noted = self._written()

    def is_undisturbed(self) -> bool:
        written = self._written()
        if self._noted is not None and written is None:
            raise DeviceError(
                "pynq's record of the loaded overlay has been cleared, as by `PL.reset()`, so the "
                "FPGA may hold another; open the device again"
            )
        return written == self._noted

    def _written(self) -> int | None:
        for path in self._paths:
            try:
                return path.stat().st_mtime_ns
            except FileNotFoundError:
                continue
        return None


@contextmanager
def _event_loop() -> Iterator[None]:
    """pynq's device asks for one, though on a board it never uses it. A thread may have none."""
    try:
        asyncio.get_event_loop()
    except RuntimeError:
        pass
    else:
        yield
        return
    with closing(asyncio.new_event_loop()) as lent:
        asyncio.set_event_loop(lent)
        try:
            yield
        finally:
            asyncio.set_event_loop(None)
