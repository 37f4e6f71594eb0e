"""What one tool measured of one design. A figure that was not measured is None."""

from dataclasses import dataclass, field, replace

from ..flow import synthesis
from ..knobs import FAMILIES, HAND_RTL
from ..schemes import DEFAULT_FAMILY, OPERATIONS

OPEN_FLOW, VITIS, VIVADO, BOARD = ORIGINS = ("open flow", "Vitis HLS", "Vivado", "board")
BY_HAND = "hand-written"
CORE = "core"
AREA_TOOLS = {OPEN_FLOW: "Yosys", VITIS: VITIS, VIVADO: VIVADO}


@dataclass(frozen=True)
class Cells:
    lut: int
    ff: int
    dsp: int
    bram36: float

    @property
    def area(self) -> float:
        return synthesis.Cells(self.lut, self.ff, 0, self.dsp, self.bram36).area


@dataclass(frozen=True)
class Timing:
    scheme: str
    operation: str
    cycles: int | None = None  # the median of single jobs
    batch_cycles: float | None = None  # of each job in a batch
    call_us: float | None = None  # on a board's own clock, from Python
    batch_call_us: float | None = None


@dataclass(frozen=True)
class Row:
    design: str  # a preset, and the knobs that differ from it
    top: str  # CORE, or a kernel
    compiler: str  # that made the Verilog: OPEN_FLOW, VITIS or BY_HAND
    origin: str  # of the cells and the clock
    commit: str
    tools: dict[str, str]  # their versions
    part: str
    backend: str = ""  # that ran the jobs
    runs: int | None = None
    batch: int | None = None
    timings: list[Timing] = field(default_factory=list)
    item: str = ""  # one result of a kernel, which the next two time
    latency: int | None = None
    interval: float | None = None
    cells: Cells | None = None
    blocks: dict[str, Cells] = field(default_factory=dict)
    logic_delay_ns: float | None = None
    all_paths_delay_ns: float | None = None
    estimated_period_ns: float | None = None
    mhz: float | None = None  # the highest that Vivado met, or what a board reads back
    lines: int | None = None
    file: str = field(default="", compare=False)  # that it was read from

    @property
    def is_hand_rtl(self) -> bool:
        return self.design == HAND_RTL

    @property
    def family(self) -> str:
        return next((f for f in FAMILIES if f"family={f}" in self.design.split()), DEFAULT_FAMILY)

    @property
    def schemes(self) -> list[str]:
        return list(dict.fromkeys(timing.scheme for timing in self.timings))

    def with_area(self, area: synthesis.Area) -> "Row":
        return replace(
            self,
            cells=Cells(area.lut, area.ff, area.dsp, area.bram36),
            logic_delay_ns=area.logic_delay_ns,
            all_paths_delay_ns=area.all_paths_delay_ns,
        )

    def triple(self, scheme: str, figure: str = "cycles") -> list[float | None]:
        """A field of Timing, for keygen, encaps and decaps."""
        found = {t.operation: getattr(t, figure) for t in self.timings if t.scheme == scheme}
        return [found.get(operation) for operation in OPERATIONS]

    def total(self, scheme: str, figure: str = "cycles") -> float | None:
        triple = self.triple(scheme, figure)
        return sum(filter(None, triple)) if all(triple) else None

    def area_time(self, scheme: str) -> float | None:
        """In cycles, so it takes the clocks to be equal."""
        cycles = self.total(scheme)
        return self.cells.area * cycles if self.cells and cycles else None

    def microseconds(self, cycles: float | None) -> float | None:
        return cycles / self.mhz if cycles and self.mhz else None


def ratio(ours: float | None, theirs: float | None) -> float | None:
    return ours / theirs if ours is not None and theirs else None
