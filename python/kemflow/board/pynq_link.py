"""The link to a kernel in a PYNQ overlay."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import Any

import numpy as np
import pynq

from ..errors import DeviceError, KemflowError
from ..simulator import WORD_BYTES
from . import pynq_clock
from .pynq_board import Overlay
from .pynq_ip import Counter, Kernel
from .registers import DONE, IDLE

_BUFFER_WORDS = [1 << bits for bits in range(17, 9, -1)]  # the last holds the longest job
# Neither a job nor a status word. So stale memory gives an error, and never an earlier answer.
_BLANK = 0xFF
_RELOAD = "the next call reloads the overlay"


class PynqLink:
    """After a failure or an interrupt, the next exchange reloads the overlay."""

    def __init__(
        self,
        overlay: Overlay,
        board: pynq.Device,
        timeout: float,
        while_loading: Callable[[], AbstractContextManager[None]] = nullcontext,
        release: Callable[[], None] = lambda: None,
    ) -> None:
        self.board, self._overlay, self._timeout = board, overlay, timeout
        self._while_loading, self._release = while_loading, release
        self._deadline, self._failed = 0.0, False
        self._buffers: list[Any] = []
        try:
            self._load()
            self._allocate()
        except BaseException:
            release()
            raise

    def exchange(self, request: bytes, reply_words: int) -> tuple[bytes, int | None]:
        if not self._loaded.is_loaded():
            raise DeviceError("another overlay has been loaded since; open the device again")
        if self._failed:
            self._recover()
        source = self._buffers[0][: len(request)]
        destination = self._buffers[1][: reply_words * WORD_BYTES]
        with _asking_pynq("the transfer failed"):
            source[:] = np.frombuffer(request, "u1")
            source.flush()
            cycles = self._call(source, destination, len(request) // WORD_BYTES, reply_words)
            destination.invalidate()
            reply = destination.tobytes()
            _blank(source, destination)
        return reply, cycles

    def reset(self) -> bool:
        """A call with no words resets a core in the AXI shell, and does nothing to any other."""
        if not self._loaded.is_loaded():
            return False
        if self._failed:
            self._recover()
        with _asking_pynq("the reset failed"):
            self._call(*self._buffers, 0, 0)
        return True

    def abandon(self) -> None:
        self._failed = True

    def close(self) -> None:
        if not self._buffers:
            return
        try:
            # A kernel that is still running must not outlive its buffers.
            with suppress(DeviceError):
                if self._failed and self._loaded.is_loaded():
                    self._recover()
                elif self._failed:
                    self._blank_buffers()
        finally:
            self._buffers = []
            self._release()

    def _call(self, source: Any, destination: Any, *words: int) -> int | None:  # noqa: ANN401
        if self._counter:
            self._counter.clear()
        self._deadline = time.monotonic() + self._timeout
        addresses = int(source.device_address), int(destination.device_address)
        self._kernel.launch(*addresses, *words)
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
            _blank(*self._buffers)

    def _load(self) -> None:
        path, design = self._overlay.bitstream, self._overlay.design
        with self._while_loading(), _asking_pynq(f"cannot load {path}; is it for this board?"):
            loaded = pynq.Overlay(str(path), download=False, device=self.board)
            kernel = Kernel(self._block(loaded, design.kernel))
            counter = Counter(self._block(loaded, design.counter)) if design.counter else None
            clocks = loaded.clock_dict
            loaded.clock_dict = {k: clocks[k] for k in clocks if k != pynq_clock.KERNEL_CLOCK}
            self.clock_mhz = pynq_clock.set_at_most(self._overlay.timed_mhz)
            loaded.download()
        self._loaded, self._kernel, self._counter = loaded, kernel, counter
        if counter and not counter.is_known():
            raise DeviceError(f"{path} does not match its .hwh; copy the overlay's folder again")

    def _block(self, loaded: pynq.Overlay, address: int) -> dict[str, object]:
        for description in loaded.ip_dict.values():
            if description.get("phys_addr") == address:
                return {**description, "device": self.board, "interrupts": {}}  # we poll
        raise DeviceError("pynq has cached an older .hwh; run `pynq.PL.reset()` and open again")

    def _allocate(self) -> None:
        for words in _BUFFER_WORDS:
            size = words * WORD_BYTES
            with suppress(RuntimeError, MemoryError):
                pair = [pynq.allocate(size, "u1", self.board, cacheable=True) for _ in range(2)]
                _blank(*pair)
                self._buffers, self.buffer_words = pair, words
                return
        raise DeviceError(
            f"too little contiguous memory for two buffers of {size >> 10} KiB; shut down other "
            "notebooks (see CmaFree in /proc/meminfo), or boot with a larger `cma=`"
        )


def _blank(*buffers: Any) -> None:  # noqa: ANN401
    """This also wipes the secrets, and leaves no dirty line to overwrite the next reply."""
    for buffer in buffers:
        buffer.fill(_BLANK)
        buffer.flush()


@contextmanager
def _asking_pynq(failure: str) -> Iterator[None]:
    try:
        yield
    except KemflowError:
        raise
    except Exception as error:  # pynq has no class of its own
        raise DeviceError(f"{failure} (pynq: {type(error).__name__}: {error})") from error
