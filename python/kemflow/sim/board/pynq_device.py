"""pynq's own device for a board, over simulated registers and memory with no coherent cache.

Where releases of pynq differ, it does what is worst for a driver.
"""

import asyncio
import os
import shutil
import tempfile
import weakref
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any

import numpy as np
import pynq
from pynq.buffer import PynqBuffer
from pynq.pl_server.embedded_device import EmbeddedDevice

from ...bitstream.hwh import Placement
from ...drivers.pynq_link import SCRATCH_FILE
from ...schemes import WORD_BYTES
from . import pynq_system
from .fabric import COUNTER, MEMORY_BYTES, Fabric, Fault, Verb

_PAGE = 4096
_REGISTER_SPAN = 0x1000
# The I/O PLLs as the boards boot: 1000 MHz on a Zynq-7000 and 1500 MHz on a Zynq UltraScale+.
_PLL_REGISTERS = {0xF800_0108: 20 << 12, 0xFF5E_0020: 90 << 8 | 1 << 16}
_FIRST_ADDRESS = {"armv7l": 0x1800_0000, "aarch64": 0x8_0000_0000}


class SimulatedDevice(EmbeddedDevice):  # type: ignore[misc]
    name = "kemflow-sim"
    BS_FPGA_MAN = BS_FPGA_MAN_FLAGS = os.devnull

    def __init__(self, server: Path, design: Placement) -> None:
        pynq.Device.__init__(self, self.name)  # those between would open XRT
        self.arch = design.machine
        self.folder = Path(tempfile.mkdtemp(prefix="kemflow-pynq-"))  # for what pynq keeps on disk
        weakref.finalize(self, _remove, self.folder, os.getpid())
        self.capabilities = {"REGISTER_RW": True}
        self.processor_registers = dict(_PLL_REGISTERS)
        self.clocks_are_locked = False  # as if the firmware owned them
        self.free_bytes = MEMORY_BYTES
        self.downloads = self.synced_bytes = 0
        self._loop: asyncio.AbstractEventLoop | None = None
        self._fabric = Fabric(server)
        self._blocks = {design.kernel: 0, design.counter: COUNTER}
        self._next_address = _FIRST_ADDRESS[self.arch]
        self._buffers: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()

    def inject(self, fault: Fault) -> None:
        """It lasts until the overlay is loaded again."""
        self._fabric.order(Verb.INJECT, value=fault)

    def switch_off(self) -> None:
        self._fabric.close()

    def selected(self) -> AbstractContextManager[None]:
        """Meanwhile pynq's probe finds this board."""

        def probe() -> list[pynq.Device]:
            # As pynq's device does once, which fails in a thread that has none.
            self._loop = self._loop or asyncio.get_event_loop()
            pynq.Clocks.device = self
            return [self]

        return pynq_system.simulated(probe, self.arch, self.folder)

    def download(self, bitstream: pynq.Bitstream, parser: object = None) -> None:
        bitstream.binfile_name = self.name  # or pynq would copy it to /lib/firmware
        super().download(bitstream, parser)

    def _xrt_download(self, _: bytes) -> None:
        self._fabric.order(Verb.PROGRAM, value=1)
        self.downloads += 1
        with suppress(FileExistsError):  # it fails where pynq would, but leaves nothing behind
            Path(SCRATCH_FILE).touch(exist_ok=False)
            Path(SCRATCH_FILE).unlink()

    def read_registers(self, address: int, length: int) -> bytes:
        if (inside := self._in_fabric(address)) is not None:
            return self._fabric.order(Verb.READ_REGISTER, inside)[:length]
        return self.processor_registers.get(address, 0).to_bytes(length, "little")

    def write_registers(self, address: int, data: bytes) -> None:
        value = int.from_bytes(bytes(data), "little")
        if (inside := self._in_fabric(address)) is not None:
            self._fabric.order(Verb.WRITE_REGISTER, inside, value)
        elif not self.clocks_are_locked:
            self.processor_registers[address] = value

    def allocate(self, shape: int, dtype: str, **_: object) -> object:
        size, address = shape * np.dtype(dtype).itemsize, self._next_address
        if size + sum(buffer.nbytes for buffer in self._buffers.values()) > self.free_bytes:
            raise RuntimeError("Allocate failed")
        self._fabric.order(Verb.MAP, address, size // WORD_BYTES)
        self._next_address += size + -size % _PAGE + _PAGE  # so that an overrun is a bus error
        buffer = PynqBuffer(shape, dtype, device=self, device_address=address, bo=address)
        self._buffers[address] = buffer
        return buffer

    def flush(self, bo: int, offset: int, _: int, size: int) -> None:
        """It costs the whole buffer, as from pynq 3.1, and moves only the slice, as before."""
        whole = self._buffers[bo].view("u1")
        self.synced_bytes += whole.size
        cached = whole[offset : offset + size]
        self._fabric.order(Verb.FLUSH, bo + offset, size // WORD_BYTES, cached.tobytes())

    def invalidate(self, bo: int, *_: int) -> None:
        """Of the whole buffer, as from pynq 3.1."""
        whole = self._buffers[bo].view("u1")
        self.synced_bytes += whole.size
        fresh = self._fabric.order(Verb.INVALIDATE, bo, whole.size // WORD_BYTES)
        whole[: len(fresh)] = np.frombuffer(fresh, "u1")

    def _in_fabric(self, address: int) -> int | None:
        offset = address % _REGISTER_SPAN
        block = self._blocks.get(address - offset)
        return None if block is None else block + offset


def _remove(folder: Path, owner: int) -> None:
    if os.getpid() == owner:  # and not a forked child, whose parent still needs it
        shutil.rmtree(folder, ignore_errors=True)
