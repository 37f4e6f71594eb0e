"""The boards that an overlay can be built for: one file each in overlay/boards."""

import json
from dataclasses import dataclass

from .._base.paths import OVERLAY
from ..errors import UsageError
from ..knobs import require_known

FOLDER = OVERLAY / "boards"
_FORMAT = 1
_PROCESSORS = ("zynq", "zynqmp")


@dataclass(frozen=True)
class Board:
    name: str
    part: str
    board_part: str  # without its version
    processor: str


def names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.json"))


def find(name: str) -> Board:
    require_known("board", name, names())
    path = FOLDER / f"{name}.json"
    try:
        fields = json.loads(path.read_bytes())
        if fields.pop("format") == _FORMAT and fields["processor"] in _PROCESSORS:
            return Board(name, **{key: str(value) for key, value in fields.items()})
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        pass
    raise UsageError(
        f"{path}: a board's file has format {_FORMAT}, a part, a board_part, "
        f"and the processor {' or '.join(_PROCESSORS)}"
    )
