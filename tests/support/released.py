"""What version 0.1.0 wrote. Nothing in that folder is ever written again."""

import json

from support import ROOT

RELEASED = ROOT / "tests/measure/released"


def released(name):
    return json.loads((RELEASED / name).read_text())


def lost(old, new, place=""):
    """The places where `new` lacks or changes something of `old`. It may add fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [p for k, v in old.items() for p in lost(v, new.get(k, ...), f"{place}.{k}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [p for k, v in enumerate(old) for p in lost(v, new[k], f"{place}[{k}]")]
    return [] if (old, type(old)) == (new, type(new)) else [place]
