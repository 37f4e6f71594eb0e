"""Gives the Verilog from Vitis HLS the instruments of `compiler/verilog/probes.py`.

One module has an instance for each task and FIFO. Inside a task, PORT_blk_n is low while it waits.
"""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ..compiler.verilog.probes import TRACE_FORMAT
from ..errors import ToolError

_INSTANCE = re.compile(r"^(\w+) (\w+) ?\((\s*\..*?)\);", re.MULTILINE | re.DOTALL)
_FIFO = re.compile(r"fifo_w(\d+)_d(\d+)")
_PORT_BITS = 64


@dataclass(frozen=True)
class _End:
    process: str | None = None  # None is the host
    stage: int = 0
    waits: str = "1'b0"


@dataclass(frozen=True)
class _Stream:
    name: str
    bits: int
    depth: int
    writer: _End
    reader: _End
    written: str
    read: str


def network_of(top: str, modules: Mapping[str, str]) -> str:
    """The name of that module: the top, unless Vitis has moved the tasks into one called KPN."""
    inner = (match[1] for match in _INSTANCE.finditer(modules[top]))
    return next((name for name in inner if re.search(r"_KPN(_\d+)?$", name)), top)


def instrumented(top: str, modules: Mapping[str, str]) -> str:
    """`top` is the text of the network's module, and `modules` the text of each other by name."""
    reset = "!ap_rst_n" if re.search(r"\bap_rst_n\b", top) else "ap_rst"
    instances = {match[2]: match for match in _INSTANCE.finditer(top)}
    pins = {name: dict(re.findall(r"\.(\w+)\((\w+)\)", m[3])) for name, m in instances.items()}

    def end(wire: str, suffix: str, waits: str = "_blk_n") -> _End | None:
        for name, connections in pins.items():
            for pin, connected in connections.items():
                if connected == wire and pin.endswith(suffix) and not pin.startswith("if_"):
                    signal = pin.removesuffix(suffix) + waits
                    return _end(name, signal, modules.get(instances[name][1], ""))
        return None

    taker = end("s_axis_TVALID", "_TVALID", "_TDATA_blk_n")
    giver = end("m_axis_TREADY", "_TREADY", "_TDATA_blk_n")
    fifos: list[_Stream] = []
    limits: list[str] = []
    for instance, match in instances.items():
        if not (size := _FIFO.search(match[1])):
            continue
        name, wires = instance.removesuffix("_U"), pins[instance]
        writer, reader = end(wires["if_write"], "_write"), end(wires["if_read"], "_read")
        if writer and reader:
            moves = [f"{wires['if_write']} && {wires['if_full_n']}"]
            moves.append(f"{wires['if_read']} && {wires['if_empty_n']}")
            fifos.append(_Stream(name, int(size[1]), int(size[2]), writer, reader, *moves))
            limits += _limit(fifos[-1], wires["if_full_n"], reset)
            rewired = match[0].replace(f"({wires['if_full_n']})", f"({name}_room)")
            rewired = rewired.replace(f"({wires['if_write']})", f"({fifos[-1].written})")
            top = top.replace(match[0], f"wire {name}_room;\n{rewired}")
    if not (taker and giver and fifos):
        raise ToolError("cannot profile this release's Verilog: its top lacks the tasks or FIFOs")

    taken, given = (f"{port}_TVALID && {port}_TREADY" for port in ("s_axis", "m_axis"))
    ports = [
        _Stream("s_axis", _PORT_BITS, 1, _End(), taker, taken, taken),
        _Stream("m_axis", _PORT_BITS, 1, giver, _End(), given, given),
    ]
    body, _, rest = top.rpartition("endmodule")
    return "\n".join([body, *limits, *_trace([*ports, *fifos]), f"endmodule{rest}"])


def _end(instance: str, signal: str, module: str) -> _End:
    process = re.sub(r"_U\d+$", "", instance)
    condition = re.search(rf"(.*)\n\s*{signal} = ", module)
    if not condition:  # it only polls
        return _End(process)
    stage = re.search(r"ap_enable_reg_pp0_iter(\d+)", condition[1])
    return _End(process, int(stage[1]) if stage else 0, f"!{instance}.{signal}")


def _limit(fifo: _Stream, full_n: str, reset: str) -> Iterator[str]:
    held, most = f"{fifo.name}_held", f"{fifo.name}_most"
    yield f"integer {held} = 0, {most} = {fifo.depth + 1};"
    yield f'initial if ($value$plusargs("{fifo.name}=%d", {most})) begin end'
    yield f"assign {full_n} = {fifo.name}_room && {held} < {most};"
    yield f"always @(posedge ap_clk) if ({reset}) {held} <= 0;"
    yield f"  else {held} <= {held} + 32'({fifo.written}) - 32'({fifo.read});"


def _trace(streams: list[_Stream]) -> Iterator[str]:
    """It starts with the first request word, as the count of cycles does."""
    yield "integer probe_file = 0;\nreg probe_on = 0;"
    yield 'initial if ($test$plusargs("trace")) begin\n  probe_file = $fopen("trace.txt", "w");'
    entries = [
        {"name": s.name, "depth": s.depth, "bits": s.bits, "storage": "Vitis"}
        | {"writer": s.writer.process, "writer_stage": s.writer.stage}
        | {"reader": s.reader.process, "reader_stage": s.reader.stage}
        for s in streams
    ]
    legend = json.dumps({"format": TRACE_FORMAT, "streams": entries}) + "\n"
    for piece in re.split(r"(?<=\},)", legend):  # Verilator limits a string's length
        yield f"  $fwrite(probe_file, {json.dumps(piece)});"
    flags = ", ".join(f"{s.written}, {s.read}, {s.writer.waits}, {s.reader.waits}" for s in streams)
    yield "end"
    yield f"always @(posedge ap_clk) if (probe_file != 0 && (probe_on || {streams[0].read})) begin"
    yield f'  probe_on <= 1;\n  $fwrite(probe_file, "%b\\n", {{{flags}}});\nend'
