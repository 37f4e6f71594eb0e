"""Where a job's cycles go, from the simulated RTL."""

import io
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from ..._base import atomic
from ...device import Device
from ...errors import UsageError
from ...flow import lowering, sources, synthesis
from ...flow.choice import Flow
from ...knobs import DEFAULT_PRESET, Config, configure, require_known
from ...schemes import OPERATIONS, scheme_on
from ...sim import programs
from ...sim.simulator import Recorder
from .. import bench
from . import analysis, figures
from .trace import Replay, Stream

MAX_JOBS = 64


@dataclass(frozen=True)
class Process:
    name: str
    busy: int  # cycles, like the next two
    starved: int
    blocked: int
    critical: int  # on the chain that bounds the latency


@dataclass(frozen=True)
class Fifo:
    name: str
    bits: int
    depth: int
    high_water: int
    least_depth: int  # that costs this run no cycle, with every other FIFO as it is


@dataclass(frozen=True, repr=False)
class Profile:
    """A notebook shows its timeline."""

    title: str
    config: Config
    _replay: Replay = field(repr=False)
    _streams: list[Stream] = field(repr=False)

    @property
    def cycles(self) -> int:
        return len(self._streams[0].read)

    @cached_property
    def chain(self) -> list[analysis.Link]:
        return analysis.critical_chain(self._streams)

    @cached_property
    def processes(self) -> list[Process]:
        critical: Counter[str] = Counter()
        for link in self.chain:
            critical[link.process] += link.end - link.start
        found = []
        for name, states in self._timelines.items():
            busy, starved, blocked = np.bincount(states, minlength=3).tolist()
            found.append(Process(name, busy, starved, blocked, critical[name]))
        return found

    @cached_property
    def fifos(self) -> list[Fifo]:
        """Runs the RTL again for each depth that it tries."""
        return [self._measure(s) for s in self._streams if s.writer and s.reader]

    def area(self) -> dict[str, synthesis.Cells]:
        """By process and FIFO. They are the open flow's, and take Yosys minutes."""
        return synthesis.synthesise_parts(lowering.lower(sources.top("core"), self.config))

    def figure(self) -> Figure:
        return figures.timeline(self.title, self._timelines, self.chain)

    def save(self, path: str | Path) -> None:
        """Writes the timeline as .png, .svg or .pdf, or the handshakes as .vcd."""
        path = Path(path)
        require_kind(path)
        if path.suffix.lower() == ".vcd":
            data = figures.waveform(self._streams, self._timelines)
        else:
            data = self._image(path.suffix[1:])
        atomic.replace(path, data)

    def _repr_png_(self) -> bytes:
        return self._image("png")

    def __repr__(self) -> str:
        return f"<kemflow profile of {self.title}>"

    def _image(self, kind: str) -> bytes:
        data = io.BytesIO()
        self.figure().savefig(data, format=kind, dpi=120)
        return data.getvalue()

    @cached_property
    def _timelines(self) -> analysis.Timelines:
        """In the order in which the processes start."""
        states = analysis.timelines(self._streams)
        starts = {s.reader: self.cycles for s in self._streams}
        for s in self._streams:
            if s.read.any() and not s.name.endswith("_steps"):
                starts[s.reader] = min(starts[s.reader], int(s.read.argmax()))
        return dict(sorted(states.items(), key=lambda item: starts[item[0]]))

    def _measure(self, stream: Stream) -> Fifo:
        def suffices(depth: int) -> bool:
            cycles = self._replay.cycles({stream.name: depth})
            return cycles is not None and cycles <= self.cycles

        high_water = int(stream.levels.max())
        least = bisect_left(range(min(high_water + 1, stream.depth)), True, lo=1, key=suffices)
        return Fifo(stream.name, stream.bits, stream.depth, high_water, least)


def require_kind(path: Path) -> None:
    if path.suffix.lower() not in (".png", ".svg", ".pdf", ".vcd"):
        raise UsageError(f"{path} must end in .png, .svg, .pdf or .vcd")


def profile(
    scheme: str | None = None,
    operation: str = "decaps",
    *,
    jobs: int = 1,
    preset: str = DEFAULT_PRESET,
    **knobs: object,
) -> Profile:
    """Runs `jobs` jobs back to back on the simulated RTL, and shows where their cycles go.

    The scheme is by default that of `device.kem()`.
    """
    return measure(configure(preset, knobs), scheme, operation, jobs)


def measure(
    config: Config, scheme: str | None, operation: str, jobs: int = 1, flow: Flow | None = None
) -> Profile:
    flow = flow or Flow()
    name = scheme_on(config, scheme)
    require_known("operation", operation, OPERATIONS)
    if not isinstance(jobs, int) or not 1 <= jobs <= MAX_JOBS:
        raise UsageError(f"a profile has 1 to {MAX_JOBS} jobs, not {jobs!r}")
    recorder = Recorder(programs.rtl_server(flow.probed_rtl(config)))
    with Device("cosim", str(config), recorder) as device:
        bench.workload(device.kem(name), jobs)[operation](slice(jobs))
    replay = Replay(recorder.program, *recorder.transfers[-1])
    streams = replay.trace()
    what = f"{name} {operation}" if jobs == 1 else f"{jobs} of {name} {operation}"
    title = f"{what} on {config}: {len(streams[0].read):,} cycles ({flow})"
    return Profile(title, config, replay, streams)
