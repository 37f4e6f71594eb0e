"""The contiguous memory that the kernel reads and writes."""

from contextlib import suppress

import pynq
from pynq.buffer import PynqBuffer

from ..errors import DeviceError
from ..schemes import WORD_BYTES

_LARGEST = [1 << bits for bits in range(20, 12, -1)]  # bytes, as memory allows
# From pynq 3.1 a flush or invalidation of a slice takes the whole buffer, so short transfers have
# short buffers. The first holds the longest job.
_SMALLER = (8 << 10, 128 << 10)
# Neither a job nor a status word. So stale memory gives an error, and never an earlier answer.
_BLANK = 0xFF


class Buffers:
    """Sources and destinations, each from the shortest up. They are blank between transfers."""

    def __init__(self, board: pynq.Device) -> None:
        for largest in _LARGEST:
            sizes = [*(size for size in _SMALLER if size < largest), largest]
            with suppress(RuntimeError, MemoryError):
                self.sources, self.destinations = _allocate(board, sizes), _allocate(board, sizes)
                self.words = largest // WORD_BYTES
                return
        raise DeviceError(
            f"too little contiguous memory for two buffers of {largest >> 10} KiB; shut down other "
            "notebooks (see CmaFree in /proc/meminfo), or boot with a larger `cma=`"
        )

    def pair(self, source_words: int, reply_words: int) -> tuple[PynqBuffer, PynqBuffer]:
        return _slice(self.sources, source_words), _slice(self.destinations, reply_words)

    def all(self) -> list[PynqBuffer]:
        return [*self.sources, *self.destinations]


def blank(*buffers: PynqBuffer) -> None:
    """This also wipes the secrets, and leaves no dirty line to overwrite the next reply."""
    for buffer in buffers:
        buffer.fill(_BLANK)
        buffer.flush()


def _allocate(board: pynq.Device, sizes: list[int]) -> list[PynqBuffer]:
    buffers = [pynq.allocate(size, "u1", board, cacheable=True) for size in sizes]
    blank(*buffers)
    return buffers


def _slice(buffers: list[PynqBuffer], words: int) -> PynqBuffer:
    size = words * WORD_BYTES
    return next(buffer for buffer in buffers if buffer.size >= size)[:size]
