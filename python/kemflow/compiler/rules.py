"""Refuses a firing that the lowering could build, but that would fail or lose II=1 in Vitis."""

from collections.abc import Mapping
from functools import cache

from .bits import is_wire
from .errors import CompileError
from .graph import Cell, Graph
from .netlist import Process


def can_be_set(graph: Graph, bit: int, assumed: Mapping[int, int] | None = None) -> bool:
    """Tries both values of each bit that gates and multiplexers do not explain."""
    known = dict(assumed or {})

    @cache
    def reduced(bit: int) -> int:
        """0, 1, or some bit that is still open and that this one depends on."""
        if not is_wire(bit):
            return int(bit == 1)
        cell, position = graph.source(bit)
        plain = cell.bits[position]
        if cell.op in ("and", "or"):
            decisive = int(cell.op == "or")
            a, b = (reduced(arg[position]) for arg in cell.args)
            value = decisive if decisive in (a, b) else max(a, b)
        elif cell.op == "mux":
            select = reduced(cell.args[2][0])
            value = select if is_wire(select) else reduced(cell.args[1 - select][position])
        else:
            value = known.get(plain, plain)
        return value if is_wire(value) or bit == plain else 1 - value

    rest = reduced(bit)
    if not is_wire(rest):
        return bool(rest)
    return any(can_be_set(graph, bit, {**known, rest: value}) for value in (1, 0))


def require_blocking(graph: Graph, process: Process) -> None:
    """In Vitis's C simulation a task is a thread that never yields, so an idle one must block."""
    polls = [access.poll for access in process.accesses if access.poll]
    no_input = {poll.bits[0]: 0 for poll in polls}
    reads = [access.cell for access in process.accesses if access.cell.op == "read"]
    if not any(can_be_set(graph, read.args[0][0], no_input) for read in reads):
        message = f"{process.name} never waits for input; when idle it must block on a read"
        raise CompileError(message, polls[0].location if polls else graph.location)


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
