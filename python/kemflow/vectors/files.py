"""Finds vector files, and tells their kinds apart by content."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from .. import textfile
from ..errors import UsageError
from . import acvp, rsp
from .case import Case

MAX_BYTES = 1 << 30  # of a file that is read line by line, after decompression
MAX_JSON_BYTES = 64 << 20
_SUFFIXES = (".rsp", ".json", ".txt")
_PROMPT, _RESULTS = "prompt.json", "expectedResults.json"
_ACVP_METADATA = ("registration.json", "validation.json")


def find(paths: Iterable[Path]) -> list[Path]:
    """The files, and those in the folders. An ACVP pair goes by its prompt."""
    found = []
    for path in paths:
        files = sorted(filter(_is_vector_file, path.rglob("*"))) if path.is_dir() else [path]
        if not files:
            raise UsageError(f"{path}: the folder has no {', '.join(_SUFFIXES)} file")
        found += [_sibling(file, _RESULTS, _PROMPT) or file for file in files]
    return list(dict.fromkeys(found))


def read(path: Path) -> Iterator[Case]:
    """Errors do not name the file."""
    lines = textfile.lines(path, MAX_BYTES)
    opening = []
    for line in lines:
        opening.append(line)
        if line.partition("#")[0].strip():
            break
    first = opening[-1].partition("#")[0].strip() if opening else ""
    if first.startswith(("{", "[")):
        results = _sibling(path, _PROMPT, _RESULTS)
        return acvp.read(*(_json(file) for file in (path, results) if file))
    reader = rsp.read_bad_keys if re.fullmatch(r"[0-9a-fA-F]+", first) else rsp.read
    return reader(chain(opening, lines))


def _is_vector_file(path: Path) -> bool:
    name = path.name.lower().removesuffix(".gz")
    wanted = name.endswith(_SUFFIXES) and not name.startswith(".") and name not in _ACVP_METADATA
    return wanted and path.is_file()


def _sibling(path: Path, name: str, other: str) -> Path | None:
    if path.name.removesuffix(".gz") != name:
        return None
    candidates = (path.with_name(other + suffix) for suffix in ("", ".gz"))
    return next(filter(Path.is_file, candidates), None)


def _json(path: Path) -> object:
    try:
        return json.loads(textfile.text(path, MAX_JSON_BYTES))
    except RecursionError:
        raise UsageError("the JSON is nested too deeply") from None
    except UsageError:
        raise
    except ValueError as error:
        raise UsageError(f"{path.name} is not whole JSON: {error}") from None
