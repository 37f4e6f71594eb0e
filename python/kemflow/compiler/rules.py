"""Refuses a firing that the lowering could build, but that would fail or lose II=1 in Vitis."""

from functools import cache

from .bits import is_wire
from .errors import CompileError
from .graph import Cell, Graph
from .netlist import Process


def require_blocking(graph: Graph, process: Process) -> None:
    """In Vitis's C simulation a task is a thread that never yields, so an idle one must block."""

    @cache
    def with_no_input(bit: int) -> int | None:
        """The bit's value while every poll fails, where that alone decides it."""
        if not is_wire(bit):
            return bit
        cell, position = graph.source(bit)
        value = None
        if cell.op == "poll":
            value = 0
        elif cell.op in ("and", "or"):
            decisive = int(cell.op == "or")
            a, b = (with_no_input(arg[position]) for arg in cell.args)
            value = decisive if decisive in (a, b) else a if a == b else None
        elif cell.op == "mux":
            a, b = (with_no_input(arg[position]) for arg in cell.args[:2])
            select = with_no_input(cell.args[2][0])
            value = a if a == b or select == 1 else b if select == 0 else None
        return None if value is None else value ^ (bit & 1)

    reads = [access for access in process.accesses if access.cell.op == "read"]
    if all(with_no_input(read.cell.args[0][0]) == 0 for read in reads):
        location = next((read.poll.location for read in reads if read.poll), graph.location)
        message = f"{process.name} never waits for input; when idle it must block on a read"
        raise CompileError(message, location)


def refuse_tables_in_recurrences(graph: Graph, process: Process, lookups: list[Cell]) -> None:
    """Vitis gives a ROM a cycle, which a recurrence does not have."""
    updates = {register.value: register.update for register in process.registers}
    for lookup in lookups:
        seen, pending = set(), [lookup]
        while pending:
            cell = updates.get(pending[-1], pending[-1])
            pending.pop()
            sources = graph.drivers(bit for arg in cell.args for bit in arg)
            if lookup in sources:
                message = f"a recurrence runs through the table {lookup.name}; partition it"
                raise CompileError(message, lookup.location)
            pending += [s for s in sources if s not in seen and s.op != "read"]
            seen.update(sources)
