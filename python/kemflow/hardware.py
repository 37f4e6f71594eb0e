"""Where the hand-written Verilog and the other files of overlay/ are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries overlay/ inside the package, under a name that no module can have.
_IN_WHEEL = _PACKAGE / "overlay-files"
OVERLAY = _IN_WHEEL if _IN_WHEEL.is_dir() else _PACKAGE.parents[1] / "overlay"
SHELL = OVERLAY / "shell"  # its top module is `kemflow`
COUNTER = OVERLAY / "counter/kemflow_counter.v"
HAND_CORE = OVERLAY / "hand"
HAND_TWINS = OVERLAY / "twins"
NOTEBOOKS = _PACKAGE / "notebooks"
