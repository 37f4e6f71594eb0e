"""A kernel's latency and interval, timed at its ports while its test bench checks it.

The bench offers its inputs as fast as the RTL takes them, and no output is ever stalled. An item is
one result, such as a polynomial. Its end is the cycle of its last beat.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import accumulate, cycle, repeat, takewhile

from ..compiler import Port
from ..errors import ToolError, UsageError
from ..flow.lowering import Rtl
from ..flow.sources import Top
from ..knobs import Config
from . import programs, regression

_N = 256  # coefficients in a polynomial
_TIMES = re.compile(r"^output times:(.*)\n", re.MULTILINE)


@dataclass(frozen=True)
class KernelTiming:
    """A bench that fails has no figures."""

    passed: bool
    output: str  # of the bench
    item: str  # what was timed
    latency: int | None = None  # from the first input taken to the first item's end, inclusive
    interval: float | None = None  # the mean from one item's end to the next
    bench_cycles: int | None = None


@dataclass(frozen=True)
class _Items:
    meaning: str
    beats: Callable[[Port], Iterable[int]]  # of each item that the bench draws from an output port


def _polynomials(port: Port, lane_bits: int = 16) -> Iterable[int]:
    return repeat(_N * lane_bits // port.width)


_POLYNOMIALS = _Items("a polynomial", _polynomials)
# These follow the stimulus in hls/tb.
_ITEMS = {
    "kemflow_modular": _Items("one set of operands", lambda _: repeat(1)),
    "kemflow_mac": _Items("a dot product of 1 to 4 polynomials, the first of 1", _polynomials),
    "kemflow_sponge": _Items(
        "SHA3-256 of 0 to 503 bytes, the first of 0", lambda _: repeat(4, times=504)
    ),
    "kemflow_sample_ntt": _Items(
        "a polynomial with 0 to 100 % of the candidates rejected, the first with none",
        lambda port: _polynomials(port) if port.name == "samples" else (),
    ),
    "kemflow_sample_cbd": _Items("a polynomial", lambda port: _polynomials(port, lane_bits=8)),
    "kemflow_encode": _Items(
        "a polynomial at each width in turn, the first at 1 bit",
        lambda _: cycle(_N * d // 64 for d in (1, 4, 5, 10, 11, 12)),
    ),
    "kemflow_aes_ctr": _Items("63 words under a new key", lambda _: repeat(63, times=32)),
    "kemflow_sha256": _Items(
        "SHA-256 of 0 to 191 bytes, the first of 0", lambda _: repeat(4, times=192)
    ),
    "kemflow_sha512": _Items(
        "SHA-512 of 0 to 383 bytes, the first of 0", lambda _: repeat(8, times=384)
    ),
    "kemflow_symmetric_90s": _Items(
        "14 blocks of SHA-256, one of SHA-512 and 100 words of key stream, in six jobs",
        lambda _: repeat(116, times=8),
    ),
    "kemflow_field": _Items("one instruction", lambda _: repeat(1)),
}


def item(top: Top) -> str:
    return _ITEMS.get(top.function, _POLYNOMIALS).meaning


def measure(top: Top, config: Config, rtl: Rtl) -> KernelTiming:
    """`config` sizes the bench. `rtl` is any Verilog with the ports of the top at that size.

    For hand-written Verilog, pass `replace(lower(top, config), folder=..., module=...)`. Its pins
    are clk, rst_n, and NAME_tdata, NAME_tvalid and NAME_tready for each port, laid out as in C++.
    """
    if top.function == "kemflow_core":
        raise UsageError("the core's cycles are those of its jobs, which `kemflow bench` measures")
    program = programs.cosim_bench(top, config, rtl)
    verdict = regression.judge(program, {"KEMFLOW_STALL_PERCENT": "0", "KEMFLOW_OUTPUT_TIMES": "1"})
    items, output = _ITEMS.get(top.function, _POLYNOMIALS), _TIMES.sub("", verdict.output)
    if not verdict.passed:
        return KernelTiming(False, output, items.meaning)

    ports = [port for port in rtl.ports if not port.is_input]
    ends = sorted(
        end
        for port, times in zip(ports, _TIMES.findall(verdict.output), strict=True)
        for end in _ends(list(map(int, times.split())), items.beats(port))
    )
    if len(ends) < 2:
        raise ToolError(f"the bench of {top.function} drew too few items to time")
    interval = round((ends[-1] - ends[0]) / (len(ends) - 1), 2)
    return KernelTiming(True, output, items.meaning, ends[0], interval, verdict.cycles)


def _ends(times: list[int], beats: Iterable[int]) -> list[int]:
    return [times[count - 1] for count in takewhile(lambda n: n <= len(times), accumulate(beats))]
