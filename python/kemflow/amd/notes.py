"""Sums up a tool's warnings in a few lines. A good run has hundreds, so none of them fails it."""

import re
import textwrap
from collections import Counter

_WARNING = re.compile(r"^((?:CRITICAL )?WARNING):? (\[[^\]\n]+\]):? *(.*)", re.MULTILINE)
# What may cost the design its timing or its progress comes before the tool's housekeeping.
_WEIGHTY = re.compile(r"deadlock|clock period|timing (not met|requirements)|ignore", re.IGNORECASE)
_MOST_KINDS = 5
_WIDTH = 140


def of_warnings(log: str) -> list[str]:
    """A count, and then the first message of each of the weightiest kinds."""
    found = _WARNING.findall(log)
    counts = Counter((level, number) for level, number, _ in found)
    first = {(level, number): text for level, number, text in reversed(found)}
    kinds = sorted(counts, key=lambda k: (k[0] == "WARNING", not _WEIGHTY.search(first[k])))
    lines = [f"{counts[k]} x {' '.join(k)} {first[k]}" for k in kinds[:_MOST_KINDS]]
    lines = ["  " + textwrap.shorten(line, _WIDTH, placeholder=" ...") for line in lines]
    return [f"{len(found)} warning(s), all in its log, such as:", *lines] if found else []
