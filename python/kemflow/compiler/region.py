"""Turns the top function, which declares streams and starts tasks, into a network."""

from . import ir, rules
from .bits import Bits
from .errors import CompileError
from .evaluate import Evaluator, Pointer, Result
from .graph import Graph
from .netlist import Channel, Network, Process
from .pragmas import Pragma
from .process import ProcessEvaluator


class _Region(Evaluator):
    def __init__(self, graph: Graph, function: ir.Function) -> None:
        super().__init__(graph, function)
        self.channels: dict[Pointer, Channel] = {}
        self.processes: list[Process] = []
        self.started: set[Pointer] = set()
        self.owners: dict[ir.Variable, str] = {}  # of statics
        self.names: set[str] = {parameter.name for parameter in function.parameters}

    def store(self, address: Result, bits: Bits) -> None:
        raise CompileError("the top function may only declare streams and start tasks")

    def call(self, name: str, arguments: list[Result]) -> Bits:
        if name != "hls_lower_task":
            raise CompileError("the top function may only declare streams and start tasks")
        task, function, *streams = arguments
        if not isinstance(task, Pointer) or not isinstance(function, ir.Function):
            raise CompileError("a task's function must be known at compile time")
        if task in self.started:
            raise CompileError(f"{task.variable.name} is started twice, but in C it is one task")
        self.started.add(task)
        label = self._unique(task.variable.name)
        self._require_thread_local(task.variable)
        if not function.blocks:
            raise CompileError(f"the function of {label} has no definition")
        evaluator = ProcessEvaluator(self.graph, function, [self._channel(s) for s in streams])
        process = evaluator.lower(label)
        for variable in evaluator.storages:
            if variable.kind == "static" and self.owners.setdefault(variable, label) != label:
                raise CompileError(
                    f"{self.owners[variable]} and {label} share the static {variable.name}; "
                    "give each its own template identity"
                )
        self._connect(process)
        rules.require_blocking(self.graph, process)
        return ()

    def _require_thread_local(self, variable: ir.Variable) -> None:
        """Otherwise Vitis's C simulation makes it anew in each call of the top."""
        if variable not in self.thread_locals:
            raise CompileError(f"{variable.name} must be declared hls_thread_local")

    def _unique(self, name: str) -> str:
        unique, copies = name, 1
        while unique in self.names:
            copies += 1
            unique = f"{name}{copies}"
        self.names.add(unique)
        return unique

    def _channel(self, stream: Result) -> Channel:
        if not isinstance(stream, Pointer) or stream.indices:
            raise CompileError("a task's streams must be known at compile time")
        if stream not in self.channels:
            variable, found = stream.variable, self.pragmas_on.get(stream.variable, {})
            if variable.kind == "parameter":
                self.channels[stream] = _port(variable.name, self.graph.location, found)
            else:
                self._require_thread_local(variable)
                suffix = f"_{stream.offset // 8}" if variable.type.element else ""
                name = self._unique(variable.name + suffix)
                self.channels[stream] = _fifo(name, self.graph.location, found)
        return self.channels[stream]

    def _connect(self, process: Process) -> None:
        self.processes.append(process)
        for access in process.accesses:
            channel, role = access.channel, "reader" if access.cell.op == "read" else "writer"
            if getattr(channel, role):
                raise CompileError(f"{channel.name} has more than one {role}", access.cell.location)
            if access.poll and channel.is_port:
                raise CompileError(f"the port {channel.name} is polled", access.poll.location)
            setattr(channel, role, access)


def _port(name: str, location: str, pragmas: dict[str, Pragma]) -> Channel:
    for pragma in pragmas.values():
        if pragma.words.get("mode") != "axis":
            raise pragma.refuse(f"the port {name} takes only `interface mode=axis`")
    if not pragmas:  # Vitis would make it a plain FIFO port
        raise CompileError(f"{name} needs `#pragma HLS interface mode=axis port={name}`", location)
    return Channel(name, location, is_port=True)


def _fifo(name: str, location: str, pragmas: dict[str, Pragma]) -> Channel:
    for pragma in pragmas.values():
        if (
            pragma.kind not in ("stream", "bind_storage")
            or pragma.words.get("type", "fifo") != "fifo"
        ):
            raise pragma.refuse(
                f"the stream {name} takes only `stream` and `bind_storage type=fifo`"
            )
    if "stream" not in pragmas:
        raise CompileError(f"{name} needs `#pragma HLS stream` with a depth", location)
    depth = pragmas["stream"].numbers["depth"]
    if depth < 1:
        raise pragmas["stream"].refuse("the depth must be at least 1")
    impl = pragmas["bind_storage"].words["impl"] if "bind_storage" in pragmas else ""
    return Channel(name, pragmas["stream"].location, depth=depth, impl=impl)


def elaborate(top: ir.Function, name: str) -> Network:
    region = _Region(Graph(), top)
    region.run()
    for pragma in region.pragmas:
        fits = pragma.kind == "dataflow" or pragma.words.get("mode") == "ap_ctrl_none"
        if not fits or pragma.inlined:
            raise pragma.refuse("it is not supported here; the top is one flat region of tasks")
    stated = {pragma.kind for pragma in region.pragmas}
    for needed in ("dataflow", "interface mode=ap_ctrl_none port=return"):
        if needed.split()[0] not in stated:
            raise CompileError(f"{name} needs `#pragma HLS {needed}`", region.graph.location)
    used = {stream.variable for stream in region.channels}
    for variable, found in region.pragmas_on.items():
        if variable not in used:
            raise next(iter(found.values())).refuse(f"no task uses {variable.name}")
    for parameter in top.parameters:
        if parameter not in used:
            message = f"{parameter.name} is not a stream that a task uses"
            raise CompileError(message, region.graph.location)
    channels = list(region.channels.values())
    for channel in channels:
        ends = bool(channel.reader) + bool(channel.writer)
        if ends != (1 if channel.is_port else 2):
            rule = "one task" if channel.is_port else "a writer and a reader"
            raise CompileError(f"{channel.name} must have {rule}", channel.location)
    if not region.processes:
        raise CompileError(f"{name} starts no task", region.graph.location)
    order = [Pointer(parameter) for parameter in top.parameters]
    ports = [region.channels[pointer] for pointer in order]
    fifos = [channel for channel in channels if not channel.is_port]
    return Network(name, region.graph, region.processes, ports + fifos)
