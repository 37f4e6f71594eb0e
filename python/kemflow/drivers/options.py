"""What `kemflow.open` takes for a board."""

import os
from dataclasses import dataclass
from pathlib import Path

from ..errors import UsageError

XCLBIN = "kemflow.xclbin"  # in a folder that is named as the overlay
TIMEOUT_S = 5.0  # for a transfer, which takes a board some tens of milliseconds
_LONGEST_TIMEOUT_S = 86_400
_LAST_CARD = 255


@dataclass(frozen=True)
class Options:
    overlay: Path | None = None
    timeout: float | None = None
    card: int = 0


def parse(overlay: object, timeout: object, card: object) -> Options:
    if not (overlay is None or isinstance(overlay, str | os.PathLike)):
        raise UsageError(f"overlay must be a path, not {type(overlay).__name__}")
    if not (timeout is None or (isinstance(timeout, int | float) and _is_timeout(timeout))):
        raise UsageError(f"timeout must be from 0.001 to {_LONGEST_TIMEOUT_S} seconds")
    if not isinstance(card, int) or not 0 <= card <= _LAST_CARD:
        raise UsageError(f"card must be a whole number from 0 to {_LAST_CARD}")
    return Options(None if overlay is None else Path(overlay), timeout, card)


def _is_timeout(seconds: float) -> bool:
    return 0.001 <= seconds <= _LONGEST_TIMEOUT_S
