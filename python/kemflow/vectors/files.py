"""Finds vector files, and tells their kinds apart by content."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NoReturn

from .._base import textfile
from ..errors import UsageError
from . import acvp, records, rsp
from .case import Case

MAX_BYTES = 1 << 30  # of a file that is read line by line, after decompression
MAX_JSON_BYTES = 64 << 20
MAX_JSON_VALUES = 1_000_000  # a parsed value can take thirty times the memory of its text
MAX_JSON_DEPTH = 32  # ACVP has 6
_SUFFIXES = (".rsp", ".kat", ".vec", ".json", ".txt")
_PROMPT, _RESULTS = "prompt.json", "expectedResults.json"
_NOT_VECTORS = (".", "readme.", "license.", "registration.json", "validation.json")
_JSON_START = re.compile(r"\{|\[\s*([\[\]{]|$)")  # and not an .rsp's [section]


def find(paths: Iterable[Path]) -> list[Path]:
    """The files, and those in the folders. An ACVP pair goes by its prompt."""
    found = []
    for path in paths:
        try:
            files = sorted(_under(path)) if path.is_dir() else [path]
            if not files:
                raise UsageError(f"{path}: the folder has no {', '.join(_SUFFIXES)} file")
            found += [_sibling(file, _RESULTS, _PROMPT) or file for file in files]
        except OSError as error:
            raise UsageError(f"{error.filename}: cannot read it: {error.strerror}") from None
    return list(dict.fromkeys(found))


def read(path: Path) -> Iterator[Case]:
    """Errors do not name the file."""
    _, first = next(records.content(textfile.lines(path, MAX_BYTES)), (0, ""))
    if _JSON_START.match(first):
        results = _sibling(path, _PROMPT, _RESULTS)
        return acvp.read(_json(path), *([_results(results)] if results else []))
    reader = rsp.read_bad_keys if re.fullmatch(r"[0-9a-fA-F\s]+", first) else rsp.read
    return reader(textfile.lines(path, MAX_BYTES))


def _under(folder: Path) -> Iterator[Path]:
    """Nothing that may hold cases is passed over in silence: not even a broken link."""

    def fail(error: OSError) -> NoReturn:
        raise error

    seen = set()
    for parent, folders, names in os.walk(folder, onerror=fail, followlinks=True):
        if (place := Path(parent).resolve()) in seen:
            folders.clear()
            continue
        seen.add(place)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(parent, name) for name in names if _may_hold_vectors(name))


def _may_hold_vectors(name: str) -> bool:
    name = name.lower().removesuffix(".gz")
    return name.endswith(_SUFFIXES) and not name.startswith(_NOT_VECTORS)


def _sibling(path: Path, name: str, other: str) -> Path | None:
    if path.name.removesuffix(".gz") != name:
        return None
    candidates = (path.with_name(other + suffix) for suffix in ("", ".gz"))
    return next(filter(Path.is_file, candidates), None)


def _results(path: Path) -> object:
    with textfile.naming(path.name):
        return _json(path)


def _json(path: Path) -> object:
    text = textfile.text(path, MAX_JSON_BYTES)
    if sum(map(text.count, ",[{")) > MAX_JSON_VALUES:
        raise UsageError(f"the JSON is over the limit of {MAX_JSON_VALUES:,} values")
    if text.count("\n") > textfile.MAX_LINES:
        raise textfile.too_many_lines()
    too_deep = UsageError(f"the JSON is nested too deeply: the limit is {MAX_JSON_DEPTH} levels")
    try:
        document = json.loads(textfile.without_comment_lines(text))
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise UsageError(f"it is not whole JSON: {error}") from None
    level = [document]
    for _ in range(MAX_JSON_DEPTH):
        level = [child for value in level for child in _children(value)]
    if any(isinstance(value, dict | list) for value in level):
        raise too_deep
    return document


def _children(value: object) -> Iterable[object]:
    return value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
