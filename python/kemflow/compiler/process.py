"""Turns one task function into the cells of one firing."""

from dataclasses import dataclass, field

from . import ir, rules
from .bits import ANY, Bits, defined, zext
from .errors import CompileError
from .evaluate import Evaluator, Pointer, Result, constant
from .graph import Cell, Graph
from .netlist import Access, Channel, Process
from .storage import Rom, Slot


@dataclass(eq=False)
class _End:
    """What the firing has done with one stream."""

    channel: Channel
    enable: Slot = field(default_factory=lambda: Slot((0,)))
    data: Slot | None = None  # of a write
    cell: Cell | None = None
    poll: Cell | None = None
    after_write: dict[str, Slot] = field(default_factory=dict)  # by the line of a read


class ProcessEvaluator(Evaluator):
    def __init__(self, graph: Graph, function: ir.Function, channels: list[Channel]) -> None:
        super().__init__(graph, function)
        self.ends = dict(zip(function.parameters, map(_End, channels), strict=True))

    def lower(self, name: str) -> Process:
        self.run()
        self._check_pragmas(name)
        process = Process(name)
        for storage in self.storages.values():
            storage.finish(self.state, process)
        for parameter, end in self.ends.items():
            if not end.cell:
                raise CompileError(
                    f"{name} neither reads nor writes {parameter.name}", end.channel.location
                )
            self._refuse_wait_after_write(parameter.name, end)
            data = (self.state[end.data],) if end.data else ()
            end.cell.args = tuple(map(defined, (*data, self.state[end.enable])))
            process.accesses.append(Access(parameter.name, end.channel, end.cell, end.poll))
        tables = [storage for storage in self.storages.values() if isinstance(storage, Rom)]
        lookups = [cell for table in tables for cell in table.lookups]
        rules.refuse_tables_in_recurrences(self.graph, process, lookups)
        return process

    def _refuse_wait_after_write(self, name: str, end: _End) -> None:
        """A stage stalls as a whole, so the write would wait for the read, as it does not in C."""
        empty = {end.poll.bits[0]: 0} if end.poll else {}
        for location, happens in end.after_write.items():
            if rules.can_be_set(self.graph, self.state[happens][0], empty):
                message = f"{name} is read after a write of the same firing, which can deadlock"
                raise CompileError(f"{message}; read first, or in the next firing", location)

    def _check_pragmas(self, name: str) -> None:
        for pragma in self.pragmas:
            if pragma.kind not in ("pipeline", "inline") or pragma.inlined:
                raise pragma.refuse("it is not supported here; helpers are always inlined")
            if pragma.numbers.get("ii", 1) != 1:
                raise pragma.refuse("only II=1 is supported")
        for needed in ("pipeline II=1 style=flp", "inline off"):
            if not any(pragma.kind == needed.split()[0] for pragma in self.pragmas):
                message = f"the function of {name} needs `#pragma HLS {needed}`"
                raise CompileError(message, self.graph.location)
        for variable in self.pragmas_on:
            self.storage(variable)  # refuses the pragmas that do not fit

    def call(self, name: str, arguments: list[Result]) -> Bits:
        match name:
            case "hls_lower_has_data":
                return self.through(arguments[0], self._poll)
            case "hls_lower_read":
                sizes = [8 * constant(size) for size in arguments[2:]]
                self.store(
                    arguments[1], self.through(arguments[0], lambda p: self._read(p, *sizes))
                )
                return ()
            case "hls_lower_write":
                data = self.load(arguments[1], 8 * constant(arguments[2]))
                port_width = 8 * constant(arguments[3])
                return self.through(arguments[0], lambda p: self._write(p, data, port_width))
            case "hls_lower_task":
                raise CompileError("a task cannot start another task")
        return super().call(name, arguments)

    def _end(self, pointer: Pointer) -> _End:
        if pointer.variable not in self.ends:
            raise CompileError("a task can use only the streams that it is given")
        return self.ends[pointer.variable]

    def _use(self, pointer: Pointer, op: str, width: int) -> Cell:
        end, name = self._end(pointer), pointer.variable.name
        if self.state[end.enable] != (0,):
            raise CompileError(f"{name} is accessed twice in one firing; use if and else")
        end.cell = end.cell or self.graph.cell(op, width, name=name)
        if end.cell.op != op or (end.poll and op == "write"):
            raise CompileError(f"{name} is both read and written")
        self.state[end.enable] = (1,)
        return end.cell

    def _poll(self, pointer: Pointer) -> Bits:
        end, name = self._end(pointer), pointer.variable.name
        if self.state[end.enable] != (0,) or end.data:
            raise CompileError(f"{name} can be polled only before it is read")
        end.poll = end.poll or self.graph.cell("poll", 1, name=name)
        return end.poll.bits

    def _read(self, pointer: Pointer, width: int, port_width: int) -> Bits:
        end = self._end(pointer)
        for other in self.ends.values():
            if other.data and self.state[other.enable] != (0,):
                slot = end.after_write.setdefault(self.graph.location, Slot((0,)))
                self.state[slot] = self.graph.logic(
                    "or", self.state[slot], self.state[other.enable]
                )
        cell = self._use(pointer, "read", port_width if end.channel.is_port else width)
        return zext(cell.bits, width)

    def _write(self, pointer: Pointer, data: Bits, port_width: int) -> Bits:
        self._use(pointer, "write", 0)
        end = self._end(pointer)
        data = data[:port_width] if end.channel.is_port else data
        end.data = end.data or Slot((ANY,) * len(data))
        self.state[end.data] = data
        return ()
