"""A source as the compiler sees it: without its comments, and without the files it leaves out."""

import hashlib
import re
from pathlib import Path
from typing import NamedTuple

_MARKER = re.compile(r'# (\d+) "(.*)"((?: \d)*)')
_IN_SYSTEM_HEADER = "3"


class Preprocessed(NamedTuple):
    digest: str  # of the code alone, wherever its lines stand
    locations: list[str]  # `file:line` of each line of code, but for the system's headers


def read(output: str) -> Preprocessed:
    """`output` is that of `clang -E`."""
    digest, locations = hashlib.sha256(), []
    file, number = "", 0
    for line in output.split("\n"):
        if marker := _MARKER.fullmatch(line):
            is_ours = _IN_SYSTEM_HEADER not in marker[3] and not marker[2].startswith("<")
            file, number = Path(marker[2]).name * is_ours, int(marker[1])
            continue
        if code := line.strip():
            digest.update(f"{code}\n".encode())
            locations += [f"{file}:{number}"] * bool(file)
        number += 1
    return Preprocessed(digest.hexdigest(), locations)
