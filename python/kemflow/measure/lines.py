"""Counts the lines of C++ or Verilog that are neither blank nor only a comment."""

import re
from collections.abc import Iterable
from pathlib import Path

from .._base import paths
from ..flow import sources
from ..schemes import DEFAULT_FAMILY

_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*")|//[^\n]*|/\*.*?\*/', re.DOTALL)
_INCLUDE = re.compile(r'^#include "([^"]+)"', re.MULTILINE)


def count(files: Iterable[Path]) -> int:
    def without_comment(match: re.Match[str]) -> str:
        return match[1] or "\n" * match[0].count("\n")

    texts = (_STRING_OR_COMMENT.sub(without_comment, path.read_text("utf-8")) for path in files)
    return sum(bool(line.strip()) for text in texts for line in text.splitlines())


def hls_files(kernel: str, family: str = DEFAULT_FAMILY) -> set[Path]:
    """The top, and every header of ours that it needs, whole."""
    top = sources.top(kernel).source.resolve()
    # What the tops share includes every kernel, so a kernel starts from its own header.
    shared = top.with_name("tops.hpp")
    own = "config.hpp" if kernel == "core" else f"kernels/{kernel}.hpp"
    found: set[Path] = set()
    pending = [top, (paths.HLS / own).resolve()]
    while pending:
        path = pending.pop()
        if path not in found and path != shared:
            found.add(path)
            names = _INCLUDE.findall(path.read_text("utf-8"))
            if path.name == "families.hpp":  # which includes them all
                names = [_header_of(family)]
            pending += [(path.parent / name).resolve() for name in names]
    return found


def _header_of(family: str) -> str:
    """A family that combines two, as kyber-90s-r2 does, is in the header of the first."""
    if family == DEFAULT_FAMILY:
        return "../kem/ml_kem.hpp"
    return f"{'_'.join(family.split('-')[:2])}.hpp"
