"""The core from either compiler, in the one form that the benches, the shell and Vivado take."""

from dataclasses import dataclass, field

from ..amd import launchers
from ..errors import UsageError
from ..knobs import Config
from . import hand, sources, tools, vitis
from .lowering import Rtl
from .vitis import Target

ORIGINS = {"open": "open flow", "vitis": "Vitis HLS"}


@dataclass(frozen=True)
class Flow:
    name: str = "open"
    target: Target = field(default_factory=Target)

    @property
    def origin(self) -> str:
        return ORIGINS[self.name]

    @property
    def is_vitis(self) -> bool:
        return self.name == "vitis"

    def core_rtl(self, config: Config) -> Rtl:
        if self.is_vitis:
            return vitis.core_rtl(config, self.target)
        return hand.or_lowered(sources.top("core"), config)

    def probed_rtl(self, config: Config) -> Rtl:
        """With the profiler's instruments, which the open flow's core always has."""
        if config.is_hand_rtl:
            raise UsageError(f"a profile follows the HLS core's streams, and {config} has none")
        self.require_simulator()
        rtl = self.core_rtl(config)
        return vitis.with_probes(rtl) if self.is_vitis else rtl

    def require_simulator(self) -> None:
        """Before the core is built, which takes Vitis long."""
        if self.is_vitis:
            launchers.vitis_hls()
        tools.clang()
        tools.verilator()

    def __str__(self) -> str:
        return f"{self.origin} for {self.target}" if self.is_vitis else self.origin
