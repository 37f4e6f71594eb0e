"""What the readers of reports share. Each refuses, by name, a file that is cut short or foreign."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar
from xml.etree import ElementTree

from .._base.log import say
from ..errors import ToolError

_MAX_BYTES = 256 << 20
_T = TypeVar("_T")


class Gaps:
    """What a finished run lacks because a report cannot be read. The user is told at once."""

    def __init__(self) -> None:
        self.notes: list[str] = []

    def add(self, note: str) -> None:
        self.notes.append(note)
        say(f"note: {note}")

    def read(self, reader: Callable[[Path], _T], path: Path, loss: str) -> _T | None:
        try:
            return reader(path)
        except ToolError as error:
            self.add(f"{loss}: {error}")
            return None


@contextmanager
def reading(path: Path, kind: str) -> Iterator[str]:
    """Gives the text. Whatever the reader then fails to find in it is the file's fault."""
    try:
        if not path.is_file():
            raise ToolError(f"{path}: the {kind} is missing")
        if path.stat().st_size > _MAX_BYTES:
            raise ToolError(f"{path}: it is too large for a {kind}")
        yield path.read_text("utf-8-sig", errors="replace")
    except OSError as error:
        raise ToolError(f"{path}: {error.strerror}") from None
    except (LookupError, ValueError, ElementTree.ParseError):
        raise ToolError(f"{path}: it is cut short, or is not a {kind}") from None


def search(pattern: str, text: str) -> re.Match[str]:
    match = re.search(pattern, text, re.MULTILINE)
    if not match:
        raise LookupError(pattern)
    return match


def after(pattern: str, text: str) -> str:
    return text[search(pattern, text).end() :]


def require_ending(last_heading: str, text: str) -> None:
    """A whole report has its last section, and ends with a whole table or an empty line."""
    rest = after(last_heading, text).partition("\n")[2]
    whole_table = re.search(r"\+\n(\|.*\n)+\+.*\n(\|.*\n)+\+[-+]+\n\Z", rest[-4096:])
    if not (whole_table or (rest.strip("=-\n") and rest.endswith("\n\n"))):
        raise ValueError(last_heading)


def table(text: str) -> list[dict[str, str]]:
    """The rows of the first table, by heading: releases add columns and move them."""
    block = search(r"^ *\+[-+]+\n((?: *[|+].*\n)+)", text)[1]
    head, body = re.split(r"^ *\+[-+]+\n", block, maxsplit=1, flags=re.MULTILINE)
    headings = _headings(head.splitlines())
    return [dict(zip(headings, row, strict=True)) for row in cells(body)]


def _headings(lines: list[str]) -> list[str]:
    """The last line has a cell for each column. A cell above it may span several."""

    def covering(line: str, at: int) -> str:
        return line[line.rindex("|", 0, at) + 1 : line.index("|", at)].strip()

    starts = [bar.end() for bar in re.finditer(r"\|(?=.*\|)", lines[-1])]
    return [" ".join(filter(None, (covering(line, at) for line in lines))) for at in starts]


def cells(text: str) -> list[list[str]]:
    rows = re.findall(r"^ *\|(.*)\| *$", text, re.MULTILINE)
    return [[cell.strip() for cell in row.split("|")] for row in rows]


def count(cell: str) -> int:
    """Of `48 (~0%)`, or of `-` for none."""
    return 0 if cell == "-" else int(cell.partition(" ")[0])


def cycles(cell: str) -> int | None:
    return None if cell in ("?", "-", "NA", "undef") else int(cell)


def element(parent: ElementTree.Element, path: str) -> ElementTree.Element:
    found = parent.find(path)
    if found is None:
        raise LookupError(path)
    return found
