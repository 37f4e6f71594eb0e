"""The results format, which carries rows between machines. A file is trusted in nothing."""

import json
from collections.abc import Sequence
from dataclasses import MISSING, asdict, fields, is_dataclass, replace
from pathlib import Path
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

from .._base import textfile
from .._base.text import printable as escaped
from ..errors import UsageError
from ..measure.record import BOARD, BY_HAND, OPEN_FLOW, ORIGINS, VITIS, VIVADO, Row
from ..schemes import OPERATIONS

FORMAT, KIND = 1, "kemflow comparison"
NAME = "comparison.json"  # in a folder of results
MAX_BYTES = 4 << 20
MAX_DEPTH = 16
MAX_ITEMS = 128  # in any list or table; also the rows of all files together
MAX_TEXT = 200
_SMALLEST, _LARGEST = 1e-3, 1e12  # but for 0; no product or quotient of these overflows


def encode(rows: Sequence[Row]) -> dict[str, Any]:
    records = [{k: v for k, v in asdict(row).items() if k != "file"} for row in rows]
    return {"format": FORMAT, "kind": KIND, "measured": records}


def read_all(paths: Sequence[Path]) -> list[Row]:
    """A row that several files hold counts once."""
    rows: list[Row] = []
    for path in paths:
        rows = merged(rows, read(path))
        if len(rows) > MAX_ITEMS:
            raise UsageError(f"{path}: the files together have over {MAX_ITEMS} rows")
    return rows


def merged(rows: Sequence[Row], more: Sequence[Row]) -> list[Row]:
    every = [*rows, *more]
    return [row for k, row in enumerate(every) if row not in every[:k]]


def read(path: Path) -> list[Row]:
    """Skips a field that it does not know, which a later release may have added."""
    try:
        if path.is_dir():
            path /= NAME
        data = _parse(textfile.text(path, MAX_BYTES))
        if not isinstance(data, dict) or data.get("kind") != KIND:
            raise UsageError("it is not from `kemflow compare --out` or `kemflow compare --json`")
        textfile.require_format(data.get("format"), FORMAT, "results")
        rows: list[Row] = _typed(list[Row], data.get("measured"), "measured")
        for k, row in enumerate(rows):
            _require_sense(row, f"measured[{k}]")
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from None
    except OSError as error:
        raise UsageError(f"{path}: cannot read it: {error.strerror}") from None
    return [replace(row, file=printable(str(path))) for row in rows]


def printable(text: str) -> str:
    """Text as the format can hold it."""
    return escaped(text[-MAX_TEXT:])[-MAX_TEXT:]


def _parse(text: str) -> object:
    too_deep = UsageError(f"it is nested deeper than the limit of {MAX_DEPTH}")
    try:
        # Reading a long number as an int takes quadratic time.
        data = json.loads(text, parse_int=lambda d: int(d) if len(d) < 20 else float(d))
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise UsageError(f"it is not whole JSON: {error}") from None
    level = [data]
    for _ in range(MAX_DEPTH):
        inner = (
            v.values() if isinstance(v, dict) else v if isinstance(v, list) else () for v in level
        )
        level = [item for items in inner for item in items]
    if any(isinstance(value, dict | list) for value in level):
        raise too_deep
    return data


def _typed(kind: Any, value: Any, where: str) -> Any:  # noqa: ANN401
    """`value` as a `kind`, which is the type of a field of Row."""
    if isinstance(kind, UnionType):
        return None if value is None else _typed(get_args(kind)[0], value, where)
    if kind in (str, int, float):
        return _scalar(kind, value, where)
    container = get_origin(kind) or dict
    if not isinstance(value, container):
        raise UsageError(f"{where} must be {'a list' if container is list else 'an object'}")
    if len(value) > MAX_ITEMS:
        raise UsageError(f"{where} has over {MAX_ITEMS} entries")
    if isinstance(kind, type) and is_dataclass(kind):
        hints = get_type_hints(kind)
        needed = {f.name for f in fields(kind) if f.default is f.default_factory is MISSING}
        names = [name for name in hints if name in needed or name in value]
        return kind(**{n: _typed(hints[n], value.get(n), f"{where}.{n}") for n in names})
    inner = get_args(kind)[-1]
    if container is list:
        return [_typed(inner, item, f"{where}[{k}]") for k, item in enumerate(value)]
    return {
        _scalar(str, name, f"a name in {where}"): _typed(inner, item, f"{where}.{name}")
        for name, item in value.items()
    }


def _scalar(kind: type, value: object, where: str) -> object:
    if kind is str:
        if isinstance(value, str) and value == printable(value):
            return value
        raise UsageError(f"{where} must be printable text of at most {MAX_TEXT} characters")
    is_number = isinstance(value, int | float) and type(value) in (int, kind)
    if is_number and (value == 0 or _SMALLEST <= value <= _LARGEST):  # type: ignore[operator]
        return value
    number = "a whole number from 0" if kind is int else f"0, or a number from {_SMALLEST:g}"
    raise UsageError(f"{where} must be {number} to {_LARGEST:g}")


def _require_sense(row: Row, where: str) -> None:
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
    if row.origin != BOARD and any(t.call_us or t.batch_call_us for t in row.timings):
        raise UsageError(f"{where} has times, which only a board measures")
