"""A `pynq.Device` whose registers and memory are simulated. Its cache is not coherent."""

import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pynq
import pynq.ps
from pynq.buffer import PynqBuffer
from pynqmetadata.frontends import Metadata

from ...simulator import WORD_BYTES
from ..handoff import Handoff
from .fabric import COUNTER, MEMORY_BYTES, Fabric, Fault, Verb

try:
    from pynq.metadata.runtime_metadata_parser import RuntimeMetadataParser
except ImportError:  # it moved in pynq 4
    from pynqmetadata.views.runtime import RuntimeMetadataParser

_PAGE = 4096
_REGISTER_SPAN = 0x1000
# The I/O PLLs as the boards boot: 1000 MHz on a Zynq-7000 and 1500 MHz on a Zynq UltraScale+.
_PLL_REGISTERS = {0xF800_0108: 20 << 12, 0xFF5E_0020: 90 << 8 | 1 << 16}
_FIRST_ADDRESS = {"armv7l": 0x1800_0000, "aarch64": 0x8_0000_0000}
_GLOBALS = threading.Lock()


class SimulatedDevice(pynq.Device):  # type: ignore[misc]
    def __init__(self, server: Path, design: Handoff) -> None:
        super().__init__("kemflow-sim")
        self.name, self.arch = "kemflow-sim", design.machine
        self.capabilities = {"REGISTER_RW": True}
        self.processor_registers = dict(_PLL_REGISTERS)
        self.clocks_are_locked = False  # as if the firmware owned them
        self.free_bytes = MEMORY_BYTES
        self.downloads = 0
        self._fabric = Fabric(server)
        self._blocks = {design.kernel: 0, design.counter: COUNTER}
        self._next_address = _FIRST_ADDRESS[self.arch]
        self._buffers: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()

    def inject(self, fault: Fault) -> None:
        """It lasts until the overlay is loaded again."""
        self._fabric.order(Verb.INJECT, value=fault)

    def switch_off(self) -> None:
        self._fabric.close()

    @contextmanager
    def selected(self) -> Iterator[None]:
        """Points pynq's globals here for a while, so that no real board is taken for this one."""
        changes = [
            (pynq.Device, "_active_device", self),
            (pynq.Clocks, "device", self),
            (pynq.Clocks, "_real_instance", None),
            (pynq.ps, "CPU_ARCH", self.arch),
        ]
        with _GLOBALS:
            earlier = [(owner, name, vars(owner).get(name)) for owner, name, _ in changes]
            try:
                _assign(changes)
                yield
            finally:
                _assign(earlier)

    def get_bitfile_metadata(self, bitfile_name: str, partial: bool = False) -> object:
        return RuntimeMetadataParser(Metadata(input=str(Path(bitfile_name).with_suffix(".hwh"))))

    def download(self, bitstream: object, parser: object = None) -> None:
        self._fabric.order(Verb.PROGRAM, value=1)
        self.downloads += 1
        self.post_download(bitstream, parser, self.name)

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
        cached = self._buffers[bo].view("u1")[offset : offset + size]
        self._fabric.order(Verb.FLUSH, bo + offset, size // WORD_BYTES, cached.tobytes())

    def invalidate(self, bo: int, offset: int, _: int, size: int) -> None:
        fresh = self._fabric.order(Verb.INVALIDATE, bo + offset, size // WORD_BYTES)
        self._buffers[bo].view("u1")[offset : offset + len(fresh)] = np.frombuffer(fresh, "u1")

    def _in_fabric(self, address: int) -> int | None:
        offset = address % _REGISTER_SPAN
        block = self._blocks.get(address - offset)
        return None if block is None else block + offset


def _assign(values: list[tuple[Any, str, Any]]) -> None:
    """None takes the attribute away, except for the one that pynq declares as None."""
    for owner, name, value in values:
        if value is not None or name == "device":
            setattr(owner, name, value)
        elif name in vars(owner):
            delattr(owner, name)
