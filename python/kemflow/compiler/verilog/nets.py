"""Names the nets of a process, and carries each bit to the stages that use it."""

from collections.abc import Iterator

from ..bits import Bits, is_wire
from ..graph import Cell, Graph
from ..liveness import used_arguments
from ..netlist import Process
from .text import Tap, concatenate, span


def driven(cell: Cell) -> list[int]:
    """The positions of the cell's bits that its net holds."""
    if cell.op in ("add", "sub", "mul"):
        return list(range(max(cell.live) + 1))
    return list(range(len(cell.bits))) if cell.op == "read" else sorted(cell.live)


def _label(cell: Cell) -> str:
    return cell.name if cell.name.isidentifier() else cell.op


class Nets:
    def __init__(self, graph: Graph, process: Process) -> None:
        self.graph = graph
        self.names = {cell: f"{_label(cell)}_{k}" for k, cell in enumerate(process.cells)}
        needs: dict[tuple[Cell, int], set[int]] = {}
        for cell in process.cells:
            for bit in (bit for arg in used_arguments(cell) for bit in arg if is_wire(bit)):
                source, position = graph.source(bit)
                for stage in range(source.stage + source.latency + 1, cell.stage + 1):
                    needs.setdefault((source, stage), set()).add(position)
        self.copies = {key: sorted(positions) for key, positions in needs.items()}
        own = {(c, c.stage + c.latency): driven(c) for c in process.cells if c.bits}
        self.layouts = {
            key: {position: k for k, position in enumerate(positions)}
            for key, positions in (own | self.copies).items()
        }

    def _net(self, cell: Cell, stage: int) -> str:
        return self.names[cell] + (f"_s{stage}" if (cell, stage) in self.copies else "")

    def at(self, stage: int, bits: Bits) -> str:
        taps: list[Tap | int] = []
        for bit in bits:
            if is_wire(bit):
                cell, position = self.graph.source(bit)
                index = self.layouts[cell, stage][position]
                taps.append(Tap(self._net(cell, stage), index, bool(bit & 1)))
            else:
                taps.append(bit)
        return concatenate(taps)

    def declarations(self) -> Iterator[str]:
        for (cell, stage), positions in self.copies.items():
            yield f"reg {span(len(positions))} {self._net(cell, stage)};"

    def pipeline_registers(self) -> Iterator[str]:
        for (cell, stage), positions in self.copies.items():
            before = self.at(stage - 1, tuple(cell.bits[k] for k in positions))
            # Three in a row would become a shift-register LUT, whose slow output the schedule
            # has not allowed for.
            keep = "(* keep *) " if (stage - cell.stage - cell.latency) % 3 == 0 else ""
            net = self._net(cell, stage)
            yield f"{keep}always @(posedge clk) if (go{stage}) {net} <= {before};"
