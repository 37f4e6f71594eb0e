"""The drivers that pynq binds to the blocks of an overlay."""

import time

from pynq import DefaultIP

from ..bitstream import registers as r

_SPIN_S = 0.001  # a single job ends within this, sooner than a sleep would
_NAP_S = 0.0002


def _vlnvs(name: str) -> list[str]:
    return [f"xilinx.com:{library}:{name}:1.0" for library in ("hls", "module_ref", "user")]


class Kernel(DefaultIP):  # type: ignore[misc]
    bindto = _vlnvs("kemflow")

    def launch(self, source: int, destination: int, source_words: int, reply_words: int) -> None:
        for name, address in (("source", source), ("destination", destination)):
            self.write(r.ARGUMENTS[name], address & 0xFFFF_FFFF)
            self.write(r.ARGUMENTS[name] + 4, address >> 32)
        self.write(r.ARGUMENTS["source_words"], source_words)
        self.write(r.ARGUMENTS["destination_words"], reply_words)
        self.write(r.CONTROL, r.START)

    def await_any(self, flags: int, deadline: float) -> bool:
        """False if the deadline came first. Its naps let other threads run."""
        started = time.monotonic()
        while True:
            now = time.monotonic()  # taken first, so that a pause of ours is not blamed on it
            if self.read(r.CONTROL) & flags:
                return True
            if now > deadline:
                return False
            if now > started + _SPIN_S:
                time.sleep(_NAP_S)


class Counter(DefaultIP):  # type: ignore[misc]
    bindto = _vlnvs("kemflow_counter")

    def is_known(self) -> bool:
        return bool(self.read(r.COUNTER_IDENTITY) == r.COUNTER_VERSION_1)

    def clear(self) -> None:
        self.write(r.COUNTER_CYCLES, 0)

    def cycles(self) -> int:
        return int(self.read(r.COUNTER_CYCLES))

    def failed_access(self) -> str | None:
        errors = self.read(r.COUNTER_ERRORS)
        return "read" if errors & r.READ_FAILED else "write" if errors & r.WRITE_FAILED else None
