"""The results format, which carries rows between machines."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from .._base import textfile
from .._base.text import printable as escaped
from ..errors import UsageError
from ..measure import stored
from ..measure.record import BOARD, BY_HAND, OPEN_FLOW, ORIGINS, VITIS, VIVADO, Measurement
from ..schemes import OPERATIONS

FORMAT, KIND = 1, "kemflow comparison"
NAME = "comparison.json"  # in a folder of results
MAX_BYTES = 4 << 20
MAX_ITEMS = 128  # in any list or table; also the rows of all files together
MAX_TEXT = 200
# No product or quotient of its numbers overflows.
_READER = stored.Reader(MAX_ITEMS, smallest=1e-3, largest=1e12, max_text=MAX_TEXT)


def encode(rows: Sequence[Measurement]) -> dict[str, Any]:
    return {"format": FORMAT, "kind": KIND, "measured": list(map(stored.plain, rows))}


def read_all(paths: Sequence[Path]) -> list[Measurement]:
    """A row that several files hold counts once."""
    rows: list[Measurement] = []
    for path in paths:
        rows = merged(rows, read(path))
        if len(rows) > MAX_ITEMS:
            raise UsageError(f"{path}: the files together have over {MAX_ITEMS} rows")
    return rows


def merged(rows: Sequence[Measurement], more: Sequence[Measurement]) -> list[Measurement]:
    every = [*rows, *more]
    return [row for k, row in enumerate(every) if row not in every[:k]]


def read(path: Path) -> list[Measurement]:
    path = path / NAME if os.path.isdir(path) else path  # noqa: PTH112 - this never raises
    with textfile.naming(path):
        data = stored.read_json(path, MAX_BYTES)
        if not isinstance(data, dict) or data.get("kind") != KIND:
            raise UsageError("it is not from `kemflow compare --out` or `kemflow compare --json`")
        textfile.require_format(data.get("format"), FORMAT, "results")
        rows = _READER.typed(list[Measurement], data.get("measured"), "measured")
        for k, row in enumerate(rows):
            _require_sense(row, f"measured[{k}]")
    return [replace(row, file=printable(str(path))) for row in rows]


def printable(text: str) -> str:
    """Text as the format can hold it."""
    return escaped(text[-MAX_TEXT:])[-MAX_TEXT:]


def _require_sense(row: Measurement, where: str) -> None:
    choices = [
        ("origin", row.origin, ORIGINS),
        ("compiler", row.compiler, (OPEN_FLOW, VITIS, BY_HAND, "")),
        *(("operation", timing.operation, OPERATIONS) for timing in row.timings),
    ]
    for name, value, known in choices:
        if value not in known:
            raise UsageError(f"{where} has the unknown {name} {value!r}")
    if len({(t.scheme, t.operation) for t in row.timings}) < len(row.timings):
        raise UsageError(f"{where} times an operation twice")
    if row.mhz is not None and row.origin not in (VIVADO, BOARD):
        raise UsageError(f"{where} has a clock, which only Vivado or a board measures")
    if row.routing and (row.origin != OPEN_FLOW or row.backend not in ("", "cosim")):
        raise UsageError(f"{where} has a routing, which only the open flow measures")
    if row.origin != BOARD and any(t.call_us or t.batch_call_us for t in row.timings):
        raise UsageError(f"{where} has times, which only a board measures")
