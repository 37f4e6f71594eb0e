"""An overlay's folder, and the manifest in it that says what was built and for which clock."""

import json
import math
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from .._base import VERSION, textfile
from ..errors import UsageError

FORMAT = 1
BITSTREAM, HANDOFF, MANIFEST = "kemflow.bit", "kemflow.hwh", "kemflow.json"
VARIABLE = "KEMFLOW_OVERLAY"
_MAX_BYTES = 1 << 20
# What a core was built with before the knob existed, where a preset has since chosen otherwise.
_FORMER_VALUES = {
    "network": "streaming",
    "ntt": "pipeline",
    "butterflies": 2,
    "pointwise": "toeplitz",
    "table_factors": 0,
}
_TYPES: dict[str, type | tuple[type, ...]] = {
    "board": str,
    "part": str,
    "flow": str,
    "preset": str,
    "knobs": dict,
    "clock_mhz": (int, float),
    "utilisation": dict,
    "kemflow": str,
}


@dataclass(frozen=True)
class Manifest:
    board: str
    part: str
    flow: str  # that made the core: "vitis" or "open"
    preset: str
    knobs: Mapping[str, Any]
    clock_mhz: float  # that the design was timed for
    utilisation: Mapping[str, Any] = field(default_factory=dict)
    kemflow: str = VERSION  # the release that built it

    def encode(self) -> bytes:
        """The contents of kemflow.json."""
        return (json.dumps({"format": FORMAT, **asdict(self)}, indent=2) + "\n").encode()


def read(path: Path) -> Manifest:
    """Skips a field that it does not know, which a later release may have added."""
    with textfile.naming(path):
        text = textfile.text(path, _MAX_BYTES)
        try:
            data = json.loads(text)
        except (ValueError, RecursionError):
            raise UsageError("it is not JSON; copy the overlay's folder again") from None
        if not isinstance(data, dict) or "format" not in data:
            raise UsageError("it is not the manifest of an overlay")
        if data["format"] != FORMAT:
            raise UsageError(f"its format is not {FORMAT}; use the release that built it")
        for name, kind in _TYPES.items():
            if not isinstance(data.get(name), kind) or isinstance(data[name], bool):
                raise UsageError(f"{name} is missing or of the wrong type")
        if not 0 < data["clock_mhz"] < math.inf:
            raise UsageError("clock_mhz must be a positive number")
    if data["knobs"]:  # hand-written RTL has none
        data["knobs"] = _FORMER_VALUES | data["knobs"]
    return Manifest(**{name: data[name] for name in _TYPES})


def find() -> Path | None:
    """What the variable names, else the nearest overlay from the current folder upwards."""
    if named := os.environ.get(VARIABLE):
        return Path(named)
    try:
        here = Path.cwd()
    except FileNotFoundError:  # the folder has been deleted
        return None
    return next((up for up in (here, *here.parents) if os.path.lexists(up / BITSTREAM)), None)
