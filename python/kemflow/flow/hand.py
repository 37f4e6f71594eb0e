"""The hand-written Verilog: the `hand-rtl` core, and twins of two kernels."""

import shutil
from dataclasses import replace
from pathlib import Path

from .._base import paths as hardware
from ..errors import UsageError
from ..knobs import HAND_RTL, Config, configure
from . import cache, sources
from .lowering import Rtl, lower
from .sources import Top

# What each instance in the core's top is part of.
BLOCKS = {
    "sponge": "Keccak",
    "arithmetic": "transforms",
    "sampler": "sampling",
    **dict.fromkeys(["decoder", "encoder"], "codec"),
    **dict.fromkeys(["store", "matrix_queue", "noise_buffer"], "buffers"),
    **dict.fromkeys(
        ["request", "layout", "reply", "hash_program", "mover", "arithmetic_program"], "control"
    ),
}
# A twin has the ports and the architecture of an HLS kernel. These are the core's modules in each.
_TWINS = {
    "sponge": ["rho_to_iota", "round_constant", "theta"],
    "inplace_ntt": [
        "add",
        "banks",
        "barrett",
        "butterfly",
        "delay",
        "subtract",
        "twiddles",
        "walk",
    ],
}
KERNELS = (*_TWINS, "core")


def core() -> Rtl:
    """It takes no compiler, so it lacks what a C++ test bench needs. `kernel` adds that."""
    return Rtl(hardware.HAND_CORE, "kemflow_core", symbol="", ports=[], stages={})


def kernel(name: str) -> Rtl:
    """Verilog that stands in for the HLS top of that name, at the default knobs."""
    paths = kernel_sources(name)

    def gather(folder: Path) -> None:
        for path in paths:
            shutil.copy(path, folder)

    inputs = [(path.name, path.read_bytes()) for path in paths]
    folder = cache.entry("rtl", inputs, f"gathering the hand-written {name}", gather)
    return replace(lower(sources.top(name), configure()), folder=folder, stages={})


def kernel_sources(name: str) -> list[Path]:
    if name not in KERNELS:
        raise UsageError(f"{HAND_RTL} has no {name}; it has {', '.join(KERNELS)}")
    if name == "core":
        return core().files
    shared = [hardware.HAND_CORE / f"hand_{module}.v" for module in _TWINS[name]]
    return [*sorted((hardware.HAND_TWINS / name).glob("*.v")), *shared]


def or_lowered(top: Top, config: Config) -> Rtl:
    """The open flow's Verilog for any preset."""
    if not config.is_hand_rtl:
        return lower(top, config)
    name = top.source.stem
    return core() if name == "core" else kernel(name)
