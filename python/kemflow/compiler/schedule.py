"""Pipelines a process at II=1: the fewest stages, then the fewest register bits, for a period.

Every constraint has the form stage[v] - stage[u] >= gap, so the linear program's optimum is whole.
"""

import contextlib
import itertools
import math
import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.optimize import linprog
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components

from . import timing
from .errors import CompileError
from .graph import BITWISE, Cell, Graph
from .liveness import used_arguments
from .netlist import Process

_STAGE_COST = 10_000.0  # of delaying an output, in register bits
_MOST_JITTER = 12  # stages
_NUDGE = 1e-3  # breaks ties towards early stages
_STRETCH_NS = 0.25


class _Gap(NamedTuple):
    first: Cell
    second: Cell
    stages: int


@dataclass
class _Timer:
    inputs: dict[Cell, list[list[Cell]]]
    products: dict[Cell, int]
    operands: set[Cell]  # sums, or choices of them, whose register may be a DSP's own
    loop_of: dict[Cell, int]  # cells that must share a stage
    span_of: dict[Cell, int]  # cells that must lie within a dependence distance

    def gaps(self, period_ns: float, in_span_ns: float) -> list[_Gap]:
        """A register on every path that is longer than its period."""
        gaps = []
        arrivals: dict[Cell, dict[Cell, float]] = {}  # at a result, if a stage begins at the key
        for cell in self.inputs:
            paths = self._paths(cell, arrivals)
            for start, arrival in list(paths.items()):
                limit = in_span_ns if self.span_of[start] == self.span_of[cell] else period_ns
                if arrival > limit and self.loop_of[start] != self.loop_of[cell]:
                    gaps.append(_Gap(start, cell, start.latency + 1))
                    del paths[start]
            arrivals[cell] = self._at_result(cell, paths)
        return gaps

    def overrun(self, period_ns: float) -> str:
        """Where the longest path of the scheduled cells ends, if it is longer than the period."""
        longest, location = period_ns, ""
        arrivals: dict[Cell, dict[Cell, float]] = {}
        for cell in self.inputs:
            paths = self._paths(cell, arrivals)
            paths = {s: ns for s, ns in paths.items() if s.stage + s.latency == cell.stage}
            if paths and max(paths.values()) > longest:
                longest, location = max(paths.values()), cell.location
            arrivals[cell] = self._at_result(cell, paths)
        return location

    def _delays(self, cell: Cell) -> list[float]:
        count = len(self.inputs[cell])
        setup = timing.DSP_SETUP if cell in self.operands else 0
        return [timing.input_delay(cell, k, self.products.get(cell)) + setup for k in range(count)]

    def _paths(self, cell: Cell, arrivals: dict[Cell, dict[Cell, float]]) -> dict[Cell, float]:
        paths: dict[Cell, float] = {}
        for sources, delay in zip(self.inputs[cell], self._delays(cell), strict=True):
            for source in sources:
                for start, arrival in arrivals[source].items():
                    paths[start] = max(paths.get(start, 0.0), arrival + delay)
        return paths

    def _at_result(self, cell: Cell, paths: dict[Cell, float]) -> dict[Cell, float]:
        if timing.is_combinational(cell):
            return {**paths, cell: timing.CLOCK_TO_OUT + min(self._delays(cell))}
        return {cell: timing.output_delay(cell)}


def schedule(graph: Graph, process: Process, period_ns: float, jitter: int = 0) -> None:
    """Sets `stage` on each cell. A recurrence gets no more stages than it can have.

    Any `jitter` but zero seeds a worse schedule, such as another compiler might choose.
    """
    for access in process.accesses:
        access.cell.impl, access.cell.depth = access.channel.impl, access.channel.depth
    inputs = {cell: [graph.drivers(arg) for arg in used_arguments(cell)] for cell in process.cells}
    flows = [
        _Gap(source, cell, source.latency)
        for cell in process.cells
        for source in dict.fromkeys(source for arg in inputs[cell] for source in arg)
    ]
    gaps = flows + _state_gaps(process)
    loop_of = _recurrences(process, gaps)
    for gap in flows:
        if gap.stages and loop_of[gap.first] == loop_of[gap.second]:
            what = gap.first.name or "a multiplier"
            message = f"II=1 is impossible in {process.name}: a recurrence runs through {what}"
            raise CompileError(message, gap.first.location)
    gaps += _table_gaps(flows, loop_of)
    products = _dsp_adders(graph, flows)
    gaps += [_Gap(adder, inputs[adder][k][0], -1) for adder, k in products.items()]
    sums = {f.second for f in flows if f.first.op == "add" and f.second.op == "mux"}
    operands = {f.first for f in flows if f.second.op == "mul"}
    operands = {cell for cell in operands if cell.op == "add" or cell in sums}
    spans = _recurrences(process, gaps, least=-math.inf)
    timer = _Timer(inputs, products, operands, loop_of, spans)
    gaps += _fit(process, gaps, flows, timer, period_ns)
    if location := timer.overrun(period_ns):
        process.overrun = f"{location}: a recurrence of {process.name} may exceed {period_ns:g} ns"
    if jitter:
        for extra in _jitter_gaps(process, random.Random(f"{jitter} {process.name}")):
            with contextlib.suppress(CompileError):  # one read may decide another
                _solve(process, gaps + extra, flows)
                gaps += extra


def _fit(
    process: Process, gaps: list[_Gap], flows: list[_Gap], timer: _Timer, period_ns: float
) -> list[_Gap]:
    """Schedules for the period, stretching the stages from a load to its store until they fit."""
    for stretch in itertools.count():
        timed = timer.gaps(period_ns, period_ns + stretch * _STRETCH_NS)
        try:
            _solve(process, gaps + timed, flows)
            break
        except CompileError:
            if stretch == 0:
                _solve(process, gaps, flows)  # raises if no period would do
    return timed


def _jitter_gaps(process: Process, rng: random.Random) -> Iterator[list[_Gap]]:
    """Delays the writes, then maybe puts the writes in one stage, and the reads in one."""
    reads, writes = ([c for c in process.cells if c.op == op] for op in ("read", "write"))
    delay = rng.randint(0, _MOST_JITTER)
    yield [
        _Gap(read, write, max(write.stage - read.stage, 0) + delay)
        for read in reads
        for write in writes
    ]
    for accesses in (writes, reads):
        if rng.random() < 0.7:
            yield [_Gap(a, b, 0) for a, b in itertools.permutations(accesses, 2)]


def _state_gaps(process: Process) -> list[_Gap]:
    together = [(register.value, register.update) for register in process.registers]
    together += [(a.poll, a.cell) for a in process.accesses if a.poll and a.poll.live]
    gaps = [_Gap(a, b, 0) for pair in together for a, b in (pair, pair[::-1])]
    for memory in process.memories:
        gaps.append(_Gap(memory.load, memory.store, 0))
        if memory.distance is not None:
            gaps.append(_Gap(memory.store, memory.load, 1 - memory.distance))
        if memory.check:
            gaps.append(_Gap(memory.store, memory.check, 0))
    return gaps


def _recurrences(process: Process, gaps: list[_Gap], least: float = 0) -> dict[Cell, int]:
    """Numbers the cycles of gaps of at least `least`. With 0, their cells must share a stage."""
    index = {cell: k for k, cell in enumerate(process.cells)}
    edges = [(index[gap.first], index[gap.second]) for gap in gaps if gap.stages >= least]
    rows, columns = zip(*edges, (0, 0), strict=True)
    matrix = coo_matrix((np.ones(len(rows)), (rows, columns)), (len(index), len(index)))
    labels = connected_components(matrix, connection="strong")[1]
    return dict(zip(process.cells, labels, strict=True))


def _table_gaps(flows: list[_Gap], loop_of: dict[Cell, int]) -> list[_Gap]:
    """A register before a table that fills its LUTs. With gates merged in, it takes far more."""
    return [
        _Gap(gate, table, 1)
        for gate, table, _ in flows
        if gate.op in BITWISE and timing.fills_luts(table) and loop_of[gate] != loop_of[table]
    ]


def _dsp_adders(graph: Graph, flows: list[_Gap]) -> dict[Cell, int]:
    """The adders that fit in the DSP of a product that only they use, each with that argument."""
    users = Counter(flow.first for flow in flows)
    return {
        adder: k
        for source, adder, latency in flows
        if adder.op == "add" and source.impl != "fabric" and latency == users[source] == 1
        for k, arg in enumerate(adder.args)
        if graph.is_product(arg) and arg[0] == source.bits[0]
    }


def _solve(process: Process, gaps: list[_Gap], flows: list[_Gap]) -> None:
    """The unknowns are each cell's stage, then the last stage that uses its result."""
    count = len(process.cells)
    index = {cell: k for k, cell in enumerate(process.cells)}
    rows = [(index[gap.first], index[gap.second], gap.stages) for gap in gaps]
    rows += [(index[f.second], count + index[f.first], 0) for f in flows if f.second.op != "check"]
    rows += [(k, count + k, cell.latency) for cell, k in index.items()]
    firsts, seconds, stages = map(np.array, zip(*rows, strict=True))
    numbers, ones = np.arange(len(rows)), np.ones(len(rows))
    matrix = coo_matrix(
        (np.r_[ones, -ones], (np.r_[numbers, numbers], np.r_[firsts, seconds])),
        (len(rows), 2 * count),
    )
    held = np.array([len(cell.live) if cell.bits else 0 for cell in process.cells], float)
    lateness = np.array([_STAGE_COST if c.op == "write" else _NUDGE for c in process.cells])
    result = linprog(np.r_[lateness - held, held], matrix, -stages, method="highs-ds")
    if not result.success:
        claims = [memory.load for memory in process.memories if (memory.distance or 0) > 1]
        names = ", ".join(dict.fromkeys(load.name for load in claims))
        message = f"II=1 is impossible in {process.name}: a dependence distance is too short"
        raise CompileError(f"{message} ({names})", claims[0].location if claims else "")
    for cell, stage in zip(process.cells, result.x, strict=False):
        cell.stage = round(stage)
