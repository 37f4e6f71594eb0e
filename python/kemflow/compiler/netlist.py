"""A lowered design: processes of cells, joined by channels."""

from __future__ import annotations

from dataclasses import dataclass, field

from .bits import Bits, is_wire
from .graph import Cell, Graph


@dataclass
class Register:
    value: Cell
    update: Cell
    initial: Bits
    reset: bool


@dataclass
class Memory:
    load: Cell
    store: Cell
    check: Cell | None
    initial: list[Bits]
    distance: int | None  # claimed firings from a store to a load of it; None for "enough"
    skipped: set[int]  # bits of a word that some store leaves out


@dataclass(eq=False)
class Channel:
    """A FIFO between two processes, or a port of the top function."""

    name: str
    location: str
    is_port: bool = False
    depth: int = 2
    impl: str = ""  # until a pragma or `default_impl` sets it
    reader: Access | None = None
    writer: Access | None = None

    def default_impl(self) -> str:
        """The storage with the fewest LUTs, for a FIFO that no pragma binds."""
        bits = len(self.carried())
        if self.is_port:
            return "port"
        if self.depth > 64:
            return "bram"
        if self.depth <= 2:
            return "lutram" if self.depth == 2 and bits >= 40 else "registers"
        return "lutram" if bits >= 24 else "srl"

    def carried(self) -> list[int]:
        """The positions that need storage: those that the reader uses and the writer varies."""
        if not self.writer:
            return sorted(self.reader.cell.live) if self.reader else []
        data = self.writer.cell.args[0]
        firsts = {data[k]: k for k in sorted(self.writer.cell.live, reverse=True)}
        return sorted(k for bit, k in firsts.items() if is_wire(bit))

    @property
    def width(self) -> int:
        """The size of the C++ type, or of a port."""
        if self.writer:
            return len(self.writer.cell.args[0])
        return len(self.reader.cell.bits) if self.reader else 0


@dataclass(eq=False)
class Access:
    """A process's end of a channel."""

    port: str
    channel: Channel
    cell: Cell  # a read or a write
    poll: Cell | None = None


@dataclass(eq=False)
class Process:
    name: str
    accesses: list[Access] = field(default_factory=list)
    registers: list[Register] = field(default_factory=list)
    memories: list[Memory] = field(default_factory=list)
    cells: list[Cell] = field(default_factory=list)  # the live ones, each after its arguments
    overrun: str = ""  # says where the schedule misses the period, if it does

    @property
    def stages(self) -> int:
        return 1 + max(cell.stage + cell.latency for cell in self.cells)


@dataclass
class Network:
    name: str
    graph: Graph
    processes: list[Process]
    channels: list[Channel]
