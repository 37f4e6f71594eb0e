"""An overlay's folder, read and checked before anything is loaded."""

import os
from dataclasses import dataclass
from pathlib import Path

from ..errors import DeviceError, UsageError
from . import hwh, manifest


@dataclass(frozen=True)
class Overlay:
    bitstream: Path
    manifest: manifest.Manifest
    design: hwh.Placement

    @property
    def timed_mhz(self) -> float:
        return min(self.manifest.clock_mhz, self.design.clock_mhz)


def read_overlay(path: Path | None) -> Overlay:
    """`path` is the folder, or the bitstream in it."""
    if path is None:
        raise DeviceError(
            f"no {manifest.BITSTREAM} is in this folder or above it; build one with `kemflow "
            f"overlay`, then name its folder with overlay=, --overlay or {manifest.VARIABLE}"
        )
    bitstream = path if path.suffix == ".bit" else path / manifest.BITSTREAM
    if not os.path.isfile(bitstream):  # noqa: PTH113 - which never raises
        raise UsageError(f"{bitstream}: no such file; `kemflow overlay` builds an overlay")
    description, summary = bitstream.with_suffix(".hwh"), bitstream.with_suffix(".json")
    _require_beside(description)
    design = hwh.placement(description)
    _require_beside(summary)
    return Overlay(bitstream.absolute(), manifest.read(summary), design)


def _require_beside(path: Path) -> None:
    if not path.is_file():
        raise UsageError(f"{path} is missing; copy the whole folder that `kemflow overlay` made")
