"""Instruments for simulation, which the simulator's plusargs turn on.

+trace      writes trace.txt: a line of JSON that names the streams, then a line for each cycle
            with four digits for each stream: written, read, writer waits, reader waits
+NAME=N     lets the FIFO NAME hold only N words
"""

import json
from collections.abc import Iterator

from ..netlist import Channel, Network

TRACE_FORMAT = 1


def probes(network: Network) -> Iterator[str]:
    owners = {access: process for process in network.processes for access in process.accesses}
    legend, signals = [], []
    for channel in network.channels:
        yield from _limit(channel)
        entry: dict[str, object] = {"name": channel.name, "depth": channel.depth}
        entry |= {"bits": len(channel.carried()), "storage": channel.impl}
        signals += [f"{channel.name}_write", f"{channel.name}_read"]
        for role, access in (("writer", channel.writer), ("reader", channel.reader)):
            entry[role] = access and owners[access].name
            entry[f"{role}_stage"] = access.cell.stage if access else 0
            signals.append(f"{owners[access].name}_task.{access.port}_waits" if access else "1'b0")
        legend.append(entry)

    yield "integer trace = 0;"
    yield 'initial if ($test$plusargs("trace")) begin'
    yield '  trace = $fopen("trace.txt", "w");'
    yield f'  $fwrite(trace, "{{\\"format\\": {TRACE_FORMAT}, \\"streams\\": [");'
    for entry in legend:
        ending = "]}\n" if entry is legend[-1] else ","
        yield f"  $fwrite(trace, {json.dumps(json.dumps(entry) + ending)});"
    yield "end"
    yield 'always @(posedge clk) if (trace != 0 && !rst) $fwrite(trace, "%b\\n", {'
    yield f"  {', '.join(signals)}}});"


def _limit(channel: Channel) -> Iterator[str]:
    name = channel.name
    yield f"integer {name}_level = 0, {name}_limit;"
    yield f'initial if (!$value$plusargs("{name}=%d", {name}_limit)) {name}_limit = 1 << 30;'
    yield f"assign {name}_full_n = {name}_room && {name}_level < {name}_limit;"
    change = f"32'({name}_write) - 32'({name}_read)"
    yield f"always @(posedge clk) {name}_level <= rst ? 0 : {name}_level + {change};"
