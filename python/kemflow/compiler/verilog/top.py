"""The top module: processes, the FIFOs between them, and a register on each port."""

from collections.abc import Iterator

from ..bits import is_wire
from ..netlist import Channel, Network, Process
from .probes import probes
from .process import data_width, handshake
from .text import Tap, checks, concatenate, module, span


def top_module(network: Network) -> str:
    ports = ["input wire clk", "input wire rst_n"]
    for channel in network.channels:
        if channel.is_port:
            forward, back = ("input", "output") if channel.reader else ("output", "input")
            ports.append(f"{forward} wire {span(channel.width)} {channel.name}_tdata")
            ports += [f"{forward} wire {channel.name}_tvalid", f"{back} wire {channel.name}_tready"]
    body = ["wire rst = !rst_n;"]
    body += [line for channel in network.channels for line in _channel(channel)]
    body += [line for process in network.processes for line in _instance(network, process)]
    unlimited = [f"assign {c.name}_full_n = {c.name}_room;" for c in network.channels]
    body += checks(list(probes(network)), unlimited)
    comment = f"{len(network.processes)} processes. rst_n is synchronous."
    return module(network.name, comment, ports, body)


def _channel(channel: Channel) -> Iterator[str]:
    name, carried, writer = channel.name, channel.carried(), channel.writer
    width = max(len(carried), 1)
    yield f"wire {name}_room, {name}_full_n, {name}_write, {name}_empty_n, {name}_read;"
    yield f"wire {span(width)} {name}_out;"
    if writer:
        yield f"wire {span(data_width(writer))} {name}_in;"
        live = sorted(writer.cell.live)
        entering = [Tap(f"{name}_in", live.index(k)) for k in carried]
    else:
        entering = [Tap(f"{name}_tdata", k) for k in carried]
        yield f"assign {name}_tready = {name}_full_n;"
        yield f"assign {name}_write = {name}_tvalid && {name}_full_n;"
    if not channel.reader:
        yield f"assign {name}_tdata = {_leaving(channel)};"
        yield f"assign {name}_tvalid = {name}_empty_n;"
        yield f"assign {name}_read = {name}_tready && {name}_empty_n;"
    pins = ", ".join(f".{pin}({name}_{pin})" for pin in ("write", "empty_n", "read"))
    depth = "" if channel.is_port else f", .DEPTH({channel.depth})"
    yield f"hls_fifo_{channel.impl} #(.WIDTH({width}){depth}) {name}_fifo ("
    yield f"  .clk(clk), .rst(rst), .din({concatenate(entering or [0])}), .dout({name}_out),"
    yield f"  .full_n({name}_room), {pins});"


def _leaving(channel: Channel) -> str:
    """The whole C++ value, from the bits that the FIFO carries and the writer's constants."""
    carried = list(enumerate(channel.carried()))
    if not channel.writer:
        taps = {position: Tap(f"{channel.name}_out", k) for k, position in carried}
        return concatenate([taps.get(position, 0) for position in range(channel.width)])
    data = channel.writer.cell.args[0]
    taps = {data[position]: Tap(f"{channel.name}_out", k) for k, position in carried}
    return concatenate([taps.get(bit, 0) if is_wire(bit) else bit for bit in data])


def _instance(network: Network, process: Process) -> Iterator[str]:
    yield f"{network.name}_{process.name} {process.name}_task ("
    for access in process.accesses:
        name, port = access.channel.name, access.port
        data = _leaving(access.channel) if access.cell.op == "read" else f"{name}_in"
        pins = "".join(f" .{port}_{pin}({name}_{pin})," for pin in handshake(access))
        yield f"  .{port}_data({data}),{pins}"
    yield "  .clk(clk), .rst(rst));"
