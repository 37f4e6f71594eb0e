"""Refuses a firing that the lowering could build, but that would fail or lose II=1 in Vitis."""

from collections.abc import Iterable, Mapping
from functools import cache

from .bits import Bits, is_wire
from .errors import CompileError
from .graph import BITWISE, Cell, Graph
from .liveness import used_arguments
from .netlist import Process

_MOST_CASES = 1000


def can_be_set(graph: Graph, bit: int, assumed: Mapping[int, int] | None = None) -> bool:
    """Tries both values of each bit that gates and multiplexers do not explain.

    It is true also where too many cases would be needed to rule it out.
    """
    cases = [dict(assumed or {})]
    for _ in range(_MOST_CASES):
        known = cases.pop()
        rest = _reduced(graph, bit, known)
        if is_wire(rest):
            cases += [{**known, rest: value} for value in (0, 1)]
        if rest == 1 or not cases:
            return rest == 1
    return True


def _reduced(graph: Graph, bit: int, known: Mapping[int, int]) -> int:
    """0, 1, or a bit that is still open and that this one depends on."""

    def first_open(*bits: int) -> int:
        """Flags before data, and then in the firing's order, which is how guards are written."""
        wires = filter(is_wire, bits)
        return min(wires, key=lambda w: (len(graph.source(w)[0].live) > 1, w), default=bits[0])

    @cache
    def reduced(bit: int) -> int:
        if not is_wire(bit):
            return int(bit == 1)
        cell, position = graph.source(bit)
        plain = cell.bits[position]
        if cell.op in ("and", "or", "mux"):
            a, b = (reduced(arg[position]) for arg in cell.args[:2])
            if cell.op != "mux":
                decisive = int(cell.op == "or")
                value = decisive if decisive in (a, b) else first_open(a, b)
            elif is_wire(select := reduced(cell.args[2][0])):
                value = a if a == b <= 1 else first_open(select, a, b)
            else:
                value = a if select else b
        else:
            value = known.get(plain, plain)
        return value if is_wire(value) or bit == plain else 1 - value

    return reduced(bit)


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


def refuse_unset_values(graph: Graph, process: Process) -> None:
    """In Vitis's RTL such a value is unknown, where here it would be zero."""
    for source in (cell for cell in process.cells if cell.op == "unset"):
        if any(can_be_set(graph, when) for when in _Taint(graph, source).escapes(process)):
            raise CompileError(f"{source.name} may be used before it is set", source.location)


class _Taint:
    """For each bit, the condition under which it depends on `source`."""

    def __init__(self, graph: Graph, source: Cell) -> None:
        self.graph, self.conditions = graph, dict.fromkeys(source.bits, 1)

    def escapes(self, process: Process) -> Iterable[int]:
        """The conditions under which it reaches a register, a RAM or a stream."""
        for cell in process.cells:
            args = used_arguments(cell)
            if cell.op in ("write", "store", "read"):
                yield self._any(args[-1])
                yield self._both(args[-1][0], self._any(bit for arg in args for bit in arg))
            elif cell.op == "set":
                yield self._any(args[0])
            elif cell.op in BITWISE:
                self.conditions |= {cell.bits[k]: self._through_gate(cell, k) for k in cell.live}
            elif args:
                condition = self._any(bit for arg in args for bit in arg)
                self.conditions |= dict.fromkeys(cell.bits, condition)

    def _through_gate(self, cell: Cell, k: int) -> int:
        a, b = cell.args[0][k], cell.args[1][k]
        if cell.op == "mux":
            [select] = cell.args[2]
            chosen = self.graph.mux(select, (self._of(a),), (self._of(b),))
            return self._either((self._of(select), *chosen))
        if cell.op == "xor":
            return self._any((a, b))
        # A known 0 into an AND, or 1 into an OR, hides the other input.
        opens = [self._either((self._of(x), x ^ (cell.op == "or"))) for x in (a, b)]
        return self._either((self._both(self._of(a), opens[1]), self._both(self._of(b), opens[0])))

    def _of(self, bit: int) -> int:
        return self.conditions.get(bit & ~1, 0)

    def _any(self, bits: Iterable[int]) -> int:
        return self._either(tuple(dict.fromkeys(map(self._of, bits))))

    def _either(self, conditions: Bits) -> int:
        result: Bits = (0,)
        for condition in conditions:
            result = self.graph.logic("or", result, (condition,))
        return result[0]

    def _both(self, a: int, b: int) -> int:
        return self.graph.logic("and", (a,), (b,))[0]
