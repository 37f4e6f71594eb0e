"""Files of `name = hex` lines: NIST's .rsp, its dialect with explicit seeds, and CCTV's."""

import re
from collections.abc import Iterable, Iterator

from ..errors import UsageError
from .case import Case, from_hex

_FIELDS = {
    **{name: name for name in ("seed", "d", "z", "m", "ek", "dk", "c", "k")},
    "pk": "ek",
    "sk": "dk",
    "ct": "c",
    "ss": "k",
    "msg": "m",
    "ct_n": "c_bad",
    "ss_n": "k_bad",
}
# A record with the first field needs the others. Without a seed or d it is a lone decapsulation.
_NEEDS = {
    "seed": ("ek", "dk"),
    "d": ("z", "m", "ek"),
    "z": ("d",),
    "m": ("ek",),
    "c_bad": ("k_bad",),
    "k_bad": ("c_bad",),
}
_SECTION = re.compile(r"\[[^\[\]]*\]")


def content(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """The number and text of each line that says something, without its comment."""
    for number, line in enumerate(lines, 1):
        text = line.partition("#")[0].partition("//")[0].strip().rstrip("\x1a")  # DOS's last byte
        if text:
            yield number, text


def read(lines: Iterable[str]) -> Iterator[Case]:
    """A record ends where a field repeats, so blank lines do not matter."""
    record: dict[str, tuple[str, str]] = {}  # by our name for the field: the file's, and its text
    first_fields: set[str] = set()
    start = 0
    for number, line in content(lines):
        if _SECTION.fullmatch(line):
            continue
        spelling, equals, text = (part.strip() for part in line.partition("="))
        if not equals:
            raise UsageError(f"line {number}: expected `name = value`")
        name = "count" if spelling.lower() == "count" else _FIELDS.get(spelling.lower())
        if name is None:
            continue  # such as an intermediate value
        if name in record:
            yield _case(record, start, first_fields)
            first_fields, record = first_fields or set(record), {}
        start = start if record else number
        record[name] = (spelling, text)
    if record:
        yield _case(record, start, first_fields)


def _case(record: dict[str, tuple[str, str]], line: int, first_fields: set[str]) -> Case:
    count = record.get("count", ("", ""))[1]
    label = f"count {count}" if count.isdecimal() and len(count) < 10 else f"line {line}"
    needed = {"dk", "c", "k", *first_fields, *(n for name in record for n in _NEEDS.get(name, ()))}
    if missing := needed - record.keys() - {"count"}:
        names = ", ".join(sorted(missing))
        raise UsageError(f"{label}: the record lacks {names}; is the file cut short?")
    named = {name: entry for name, entry in record.items() if name != "count"}
    fields = {name: from_hex(text, label, spelling) for name, (spelling, text) in named.items()}
    return Case(label, fields, spellings={name: entry[0] for name, entry in named.items()})


def read_bad_keys(lines: Iterable[str]) -> Iterator[Case]:
    """CCTV's modulus files: on each line an encapsulation key that must be refused."""
    size = None
    for number, text in content(lines):
        label = f"line {number}"
        key = from_hex(text, label, "the key")
        size = size or len(key)
        if len(key) != size:
            raise UsageError(f"{label}: the key has {len(key)} bytes, not {size}")
        yield Case(label, {"ek": key}, key_is_valid=False)
