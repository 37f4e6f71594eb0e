"""Cuts a text file of `name = value` or `name: value` lines into its records."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from ..errors import UsageError

SECTION = "[section]"  # the name under which a record has its section's title
_NAME = re.compile(r"([^=:]*)[=:]")
_BRACKETS = re.compile(r"\[([^\[\]]*)\]")
_NUMBERS = ("count", "tcid")
_HEADINGS = ("parameterset", "function", "mode")  # each holds until it comes again
_MOST_UNKNOWN = 100


@dataclass(frozen=True)
class Entry:
    spelling: str
    text: str = field(repr=False)


@dataclass
class Record:
    line: int = 0
    entries: dict[str, Entry] = field(default_factory=dict)  # by the name in lower case
    unknown: dict[str, None] = field(default_factory=dict)  # the names of other lines, in order

    def text(self, name: str) -> str:
        return self.entries[name].text if name in self.entries else ""


def content(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """The number and text of each line that says something, without its comment."""
    for number, line in enumerate(lines, 1):
        text = line.partition("#")[0].partition("//")[0].strip().rstrip("\x1a")  # DOS's last byte
        if text:
            yield number, text


def read(lines: Iterable[str], fields: set[str]) -> Iterator[Record]:
    """A record ends where a name repeats or a heading comes, so blank lines do not matter."""
    record, inherited = Record(), dict[str, Entry]()
    leads: dict[str, bool] = {}  # whether a heading stands before the fields that it is about
    headings: dict[str, Entry] = {}  # those that no record has come under yet
    for number, line in content(lines):
        name, entry, is_heading = _entry(number, line, fields)
        if not (is_heading or name in fields or name in (*_NUMBERS, *_HEADINGS)):
            if len(record.unknown) < _MOST_UNKNOWN:
                record.unknown[entry.spelling] = None
            continue
        has_fields = not fields.isdisjoint(record.entries)
        if is_heading or (name in _HEADINGS and leads.setdefault(name, not has_fields)):
            headings[name] = entry
            continue
        if name in record.entries or (headings and has_fields):
            yield replace(record, entries=inherited | record.entries)
            record = Record()
        if SECTION in headings:  # the fields in brackets were those of the section before
            inherited = {key: value for key, value in inherited.items() if key not in fields}
        inherited, headings = inherited | headings, {}
        record.line = record.line or number
        record.entries[name] = entry
    if record.line and (last := [e.spelling for n, e in headings.items() if n != SECTION]):
        raise UsageError(f"no record follows the last {last[-1]}; is the file cut short?")
    yield replace(record, entries=inherited | record.entries)


def _entry(number: int, line: str, fields: set[str]) -> tuple[str, Entry, bool]:
    """The line's name and entry, and whether it is in brackets, and so for all that follows."""
    brackets = _BRACKETS.fullmatch(line)
    parts = _NAME.match(brackets[1] if brackets else line)
    name = parts[1].strip().lower() if parts else ""
    if brackets and name not in fields and name not in _HEADINGS:
        return SECTION, Entry(SECTION, brackets[1].strip()), True
    if not parts:
        raise UsageError(f"line {number}: expected `name = value` or `name: value`")
    return name, Entry(parts[1].strip(), parts.string[parts.end() :].strip()), bool(brackets)
