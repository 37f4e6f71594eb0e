"""Values as tuples of bits, least significant first, so that masks and shifts cost nothing.

A bit is 0, 1, ANY, or a bit of a cell (see `Graph`). Its lowest binary digit means "inverted".
"""

Bits = tuple[int, ...]

ANY = 2  # never observed: a multiplexer takes its other input, and all else reads 0


def const(value: int, width: int) -> Bits:
    return tuple(value >> k & 1 for k in range(width))


def is_wire(bit: int) -> bool:
    return bit > ANY


def defined(bits: Bits) -> Bits:
    return tuple(0 if bit == ANY else bit for bit in bits) if ANY in bits else bits


def value_of(bits: Bits) -> int | None:
    """The unsigned value, if every bit is constant."""
    if any(bit > ANY for bit in bits):
        return None
    return sum((bit & 1) << k for k, bit in enumerate(bits))


def signed_value_of(bits: Bits) -> int | None:
    value = value_of(bits)
    return None if value is None else value - ((bits[-1] & 1) << len(bits))


def invert(bits: Bits) -> Bits:
    return tuple(bit ^ 1 for bit in defined(bits))


def zext(bits: Bits, width: int) -> Bits:
    return bits[:width] + (0,) * (width - len(bits))


def sext(bits: Bits, width: int) -> Bits:
    return bits[:width] + bits[-1:] * (width - len(bits))


def unsigned_width(bits: Bits) -> int:
    """The width without leading zeros."""
    width = len(bits)
    while width and bits[width - 1] == 0:
        width -= 1
    return width


def signed_width(bits: Bits) -> int:
    """The width without copies of the sign."""
    width = len(bits)
    while width > 1 and bits[width - 1] == bits[width - 2]:
        width -= 1
    return width


def trailing_zeros(bits: Bits) -> int:
    return next((k for k, bit in enumerate(bits) if bit != 0), len(bits))
