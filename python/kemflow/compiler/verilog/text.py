"""Small pieces of Verilog syntax."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..bits import value_of


class Tap(NamedTuple):
    """One bit of a net."""

    net: str
    position: int
    inverted: bool = False

    def follows(self, other: "Tap | int", distance: int) -> bool:
        return other == self._replace(position=self.position - distance)


def literal(value: int, width: int) -> str:
    return f"{width}'h{value:x}"


def span(width: int) -> str:
    return f"[{width - 1}:0]"


def concatenate(bits: Sequence[Tap | int]) -> str:
    """An expression for `bits`, least significant first, in which 0 and 1 are constants."""
    parts, start = [], 0
    while start < len(bits):
        first, length = bits[start], 1
        for bit in bits[start + 1 :]:
            if not (isinstance(first, int) if isinstance(bit, int) else bit.follows(first, length)):
                break
            length += 1
        if isinstance(first, int):
            run = tuple(bit for bit in bits[start : start + length] if isinstance(bit, int))
            parts.append(literal(value_of(run) or 0, length))
        else:
            high = f"{first.position + length - 1}:" if length > 1 else ""
            parts.append(f"{'~' * first.inverted}{first.net}[{high}{first.position}]")
        start += length
    return parts[0] if len(parts) == 1 else "{" + ", ".join(reversed(parts)) + "}"


def checks(lines: Sequence[str], otherwise: Sequence[str] = ()) -> list[str]:
    return ["`ifdef HLS_CHECKS", *lines, *["`else"] * bool(otherwise), *otherwise, "`endif"]


def module(name: str, comment: str, ports: Iterable[str], body: Iterable[str]) -> str:
    header = ",\n".join(f"  {port}" for port in ports)
    lines = "".join(f"  {line}\n" for line in body)
    banner = f"// {comment}\n// Generated from C++; do not edit.\n"
    return f"{banner}module {name} (\n{header}\n);\n{lines}endmodule\n"
