"""LLVM's integer operations and intrinsics, built from the graph's cells."""

from .bits import Bits, const, defined, sext, signed_value_of, value_of, zext
from .errors import CompileError
from .graph import Graph

_ORDERINGS = ("ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge")


def apply(graph: Graph, op: str, args: list[Bits], width: int) -> Bits:
    a, b = (args[0], args[-1]) if args else ((), ())
    match op:
        case "and" | "or" | "xor":
            return graph.logic(op, a, b)
        case "add":
            return graph.add(a, b)
        case "sub":
            return graph.sub(a, b)
        case "mul":
            return graph.mul(a, b)
        case "shl" | "lshr" | "ashr":
            return graph.shift(op, a, b)
        case "udiv" | "urem" | "sdiv" | "srem":
            return _divide(graph, op, defined(a), b)
        case "trunc" | "zext":
            return zext(a, width)
        case "sext":
            return sext(a, width)
        case "freeze":
            return defined(a)
        case "eq" | "ne":
            return (graph.equal(a, b) ^ (op == "ne"),)
        case _ if op in _ORDERINGS:
            return (_compare(graph, op, a, b),)
        case "umin" | "umax" | "smin" | "smax":
            return graph.mux(_compare(graph, op[0] + ("lt" if "min" in op else "gt"), a, b), a, b)
        case "abs":
            return graph.mux(a[-1], graph.sub(const(0, width), a), a)
    raise CompileError(f"the operation {op} is not supported")


def _compare(graph: Graph, op: str, a: Bits, b: Bits) -> int:
    if op[1:] in ("gt", "le"):
        a, b = b, a
    return graph.less(a, b, signed=op[0] == "s") ^ (op[2] == "e")


def _divide(graph: Graph, op: str, a: Bits, b: Bits) -> Bits:
    signed, width = op[0] == "s", len(a)
    divisor = signed_value_of(b) if signed else value_of(b)
    if divisor is None or divisor <= 0 or divisor & (divisor - 1):
        raise CompileError("division is supported only by a constant power of two")
    k = divisor.bit_length() - 1
    # Adding divisor - 1 to a negative number makes the shift round towards zero.
    biased = graph.add(a, zext(a[-1:] * k, width)) if signed else a
    if op.endswith("div"):
        return (sext if signed else zext)(biased[k:], width)
    if not signed or a[-1] == 0:
        return zext(a[:k], width)
    return graph.sub(a, (0,) * k + biased[k:])
