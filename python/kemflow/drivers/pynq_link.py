"""The link to a kernel in a PYNQ overlay."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path

import numpy as np
import pynq
from pynq.buffer import PynqBuffer

from ..bitstream.overlay import Overlay
from ..bitstream.registers import DONE, IDLE
from ..errors import DeviceError, KemflowError
from ..schemes import WORD_BYTES
from . import pynq_clock, pynq_state
from .pynq_buffers import Buffers, blank
from .pynq_ip import Counter, Kernel

SCRATCH_FILE = "loaded.xclbin"  # which pynq, from 3.1, writes in the current folder on each load
_RELOAD = "the next call reloads the overlay"


class PynqLink:
    """After a failure or an interrupt, the next exchange reloads the overlay."""

    def __init__(
        self,
        overlay: Overlay,
        timeout: float,
        while_loading: Callable[[], AbstractContextManager[None]] = nullcontext,
        release: Callable[[], None] = lambda: None,
    ) -> None:
        self._overlay, self._timeout = overlay, timeout
        self._while_loading, self._release = while_loading, release
        self._deadline, self._failed, self._closed = 0.0, False, False
        try:
            with while_loading():
                self.board = pynq_state.find_board()
            self._load()
            self._buffers = Buffers(self.board)
        except BaseException:
            release()
            raise
        self.buffer_words = self._buffers.words

    def exchange(self, request: bytes, reply_words: int) -> tuple[bytes, int | None]:
        if not self._is_loaded():
            raise DeviceError("another overlay has been loaded since; open the device again")
        if self._failed:
            self._recover()
        source, destination = self._buffers.pair(len(request) // WORD_BYTES, reply_words)
        with _asking_pynq("the transfer failed"):
            source[:] = np.frombuffer(request, "u1")
            source.flush()
            cycles = self._call(source, destination)
            destination.invalidate()
            reply = destination.tobytes()
            blank(source, destination)
        return reply, cycles

    def reset(self) -> bool:
        """A call with no words resets a core in the AXI shell, and does nothing to any other."""
        if not self._is_loaded():
            return False
        if self._failed:
            self._recover()
        with _asking_pynq("the reset failed"):
            self._call(*self._buffers.pair(0, 0))
        return True

    def abandon(self) -> None:
        self._failed = True

    def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        try:
            # A kernel that is still running must not outlive its buffers.
            with suppress(DeviceError):
                if self._failed and self._is_loaded():
                    self._recover()
            with suppress(DeviceError):
                if self._failed:
                    self._blank_buffers()
        finally:
            del self._buffers
            self._release()

    def _is_loaded(self) -> bool:
        """Asked before the registers are touched: another overlay's addresses can hang a board."""
        return bool(self._loaded.is_loaded()) and self._watch.is_undisturbed()

    def _call(self, source: PynqBuffer, destination: PynqBuffer) -> int | None:
        if self._counter:
            self._counter.clear()
        self._deadline = time.monotonic() + self._timeout
        addresses = int(source.device_address), int(destination.device_address)
        self._kernel.launch(*addresses, source.size // WORD_BYTES, destination.size // WORD_BYTES)
        finished = self._kernel.await_any(DONE, self._deadline)
        if self._counter and (access := self._counter.failed_access()):
            raise DeviceError(f"the kernel met a bus error on a {access} of memory; {_RELOAD}")
        if not finished:
            raise DeviceError(f"the kernel did not finish in {self._timeout:g} s; {_RELOAD}")
        return self._counter.cycles() if self._counter else None

    def _recover(self) -> None:
        # Reloading in mid-burst can hang the processor's port, so a live kernel may finish first.
        self._kernel.await_any(IDLE, self._deadline)
        try:
            self._load()
        finally:
            self._blank_buffers()
        self._failed = False

    def _blank_buffers(self) -> None:
        with _asking_pynq("cannot clear the buffers"):
            blank(*self._buffers.all())

    def _load(self) -> None:
        path, design = self._overlay.bitstream, self._overlay.design
        with self._while_loading(), _loading(path):
            loaded, blocks = self._parse()
            kernel = Kernel(blocks[design.kernel])
            counter = Counter(blocks[design.counter]) if design.counter else None
            clocks = loaded.clock_dict
            loaded.clock_dict = {k: clocks[k] for k in clocks if k != pynq_clock.KERNEL_CLOCK}
            self.clock_mhz = pynq_clock.set_at_most(self._overlay.timed_mhz)
            loaded.download()
            self._watch = pynq_state.Watch()
        self._loaded, self._kernel, self._counter = loaded, kernel, counter
        if counter and not counter.is_known():
            raise DeviceError(f"{path} does not match its .hwh; copy the overlay's folder again")

    def _parse(self) -> tuple[pynq.Overlay, dict[int, dict[str, object]]]:
        """The overlay, not yet loaded, and its blocks by address."""
        path, design = self._overlay.bitstream, self._overlay.design
        # The second try is for pynq's cache, which may hold an older .hwh of the same name.
        for forget in (pynq_state.forget_if_unreadable, pynq_state.forget_last_overlay):
            forget()
            parsed = pynq.Overlay(str(path), download=False, device=self.board)
            blocks = {
                block.get("phys_addr"): {**block, "device": self.board, "interrupts": {}}  # we poll
                for block in parsed.ip_dict.values()
            }
            if all(address in blocks for address in (design.kernel, design.counter) if address):
                return parsed, blocks
        raise DeviceError(f"pynq finds no kernel where the .hwh of {path} has it; build it again")


@contextmanager
def _loading(path: Path) -> Iterator[None]:
    with _asking_pynq(f"cannot load {path}; is it for this board?"):
        try:
            yield
        except OSError as error:
            advice = "change to a folder that you can write in, since pynq writes a file there"
            if error.filename == SCRATCH_FILE:
                raise DeviceError(f"cannot load {path}; {advice} ({error})") from None
            if error.filename:  # the FPGA manager's refusal of a bitstream names no file
                raise DeviceError(f"cannot load {path}, since pynq met this: {error}") from None
            raise


@contextmanager
def _asking_pynq(failure: str) -> Iterator[None]:
    try:
        yield
    except KemflowError:
        raise
    except Exception as error:  # pynq has no class of its own
        raise DeviceError(f"{failure} (pynq: {type(error).__name__}: {error})") from error
