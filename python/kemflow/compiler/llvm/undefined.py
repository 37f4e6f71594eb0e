"""Keeps undefined C++ in sight. Left alone, LLVM would fold it into some circuit, in silence."""

from collections.abc import Iterator
from itertools import islice

from .. import ir
from ..errors import CompileError
from . import outline
from .api import ARRAY, Module, Ref, array

SANITIZERS = "array-bounds,shift-exponent,integer-divide-by-zero"
UNSET = "unset."  # begins the name of a constant that stands for a local's first contents
GUARD = "hls_lower_require"  # (bool holds, char fault), which our ap_int.h calls too
_BELOW, _AT_MOST = 36, 37  # LLVMIntULT and LLVMIntULE
_FAULTS = {  # by clang's number for the sanitizer's check
    3: "a division by zero",
    18: "an index lies outside its array",
    20: "a shift is by a negative amount, or by the width or more",
    100: "a bit or a range lies outside its number, or the range is reversed",
}


def add_guards(module: Module) -> None:
    """Turns each branch to a sanitizer's trap into a call that is given the condition."""
    api = module.api
    bit, byte = api.Int1TypeInContext(module.context), api.Int8TypeInContext(module.context)
    signature = api.FunctionType(api.VoidTypeInContext(module.context), array(bit, byte), 2, 0)
    name = GUARD.encode()
    guard = api.GetNamedFunction(module.ref, name) or api.AddFunction(module.ref, name, signature)
    for branch, trap in _checks(module, "llvm.ubsantrap"):
        _tighten(module, branch)
        arguments = array(api.GetCondition(branch), api.GetOperand(trap, 0))
        api.PositionBuilderBefore(module.builder, branch)
        api.BuildCall2(module.builder, signature, guard, arguments, 2, b"")
        api.SetCondition(branch, api.ConstInt(bit, 1, 0))


def tighten_bounds(module: Module) -> None:
    """For C simulation, whose checks call a handler."""
    for branch, _ in _checks(module, "__ubsan_handle_out_of_bounds_abort"):
        _tighten(module, branch)


def _checks(module: Module, handler: str) -> Iterator[tuple[Ref, Ref]]:
    """Each branch to a call of `handler`, with that call."""
    api = module.api
    for call in module.calls_of(handler):
        for branch in module.users(api.BasicBlockAsValue(api.GetInstructionParent(call))):
            yield branch, call


def _tighten(module: Module, branch: Ref) -> None:
    """clang lets a reference name the element past the last, and an ap_uint is used by one."""
    api, test = module.api, module.api.GetCondition(branch)
    following = map(module.symbol, islice(module.instructions(api.GetSuccessor(branch, 0)), 2))
    subscripts = any(name.startswith("arrayidx") for name in following)  # unlike `array + length`
    if subscripts and api.GetICmpPredicate(test) == _AT_MOST:
        api.PositionBuilderBefore(module.builder, branch)
        index, length = api.GetOperand(test, 0), api.GetOperand(test, 1)
        api.SetCondition(branch, api.BuildICmp(module.builder, _BELOW, index, length, b""))


def refuse_failed_guards(module: Module) -> None:
    """After inlining and unrolling. C simulation checks those that are left to run time."""
    api = module.api
    for call in reversed(module.calls_of(GUARD)):
        if api.IsNull(api.GetOperand(call, 0)):
            fault = api.ConstIntGetZExtValue(api.GetOperand(call, 1))
            raise CompileError(_FAULTS[fault], module.location(call))


def mark_unset(module: Module) -> None:
    """Fills each local from a constant whose value is unknown, so that its uses can be followed."""
    api = module.api
    for start in module.calls_of("llvm.lifetime.start.p0"):
        local = api.GetOperand(start, 1)
        if module.location(start) and not module.symbol(local).startswith("ref.tmp"):
            _position(module, api.GetNextInstruction(start), api.InstructionGetDebugLoc(start))
            _fill(module, local, api.GetAllocatedType(local), module.symbol(local))

    # A local that is returned is built in the place of the result.
    sret = api.GetEnumAttributeKindForName(b"sret", 4)
    for function in filter(module.location, module.functions()):
        name = f"the result of {outline.source_name(module, function)}"
        for entry in module.blocks(function)[:1]:
            first = api.GetFirstInstruction(entry)
            if attribute := api.GetEnumAttributeAtIndex(function, 1, sret):
                result, type_ = api.GetParam(function, 0), api.GetTypeAttributeValue(attribute)
            elif module.symbol(first) == "retval":
                result, type_ = first, api.GetAllocatedType(first)
            else:
                continue
            line, scope = api.GetDebugLocLine(function), api.GetSubprogram(function)
            place = api.DIBuilderCreateDebugLocation(module.context, line, 0, scope, None)
            _position(module, first if result != first else api.GetNextInstruction(first), place)
            _fill(module, result, type_, name)


def _position(module: Module, before: Ref, location: Ref) -> None:
    module.api.PositionBuilderBefore(module.builder, before)
    module.api.SetCurrentDebugLocation2(module.builder, location)


def _fill(module: Module, local: Ref, type_: Ref, name: str) -> None:
    api, builder, element = module.api, module.builder, type_
    while api.GetTypeKind(element) == ARRAY:
        element = api.GetElementType(element)
    if module.type(element).members and b"class.hls::" in (api.GetStructName(element) or b""):
        return
    unknown = api.AddGlobal(module.ref, type_, (UNSET + name).encode())
    api.SetGlobalConstant(unknown, 1)
    byte, size = api.Int8TypeInContext(module.context), api.Int64TypeInContext(module.context)
    for start, end in _joined(_numbers(module.type(type_), 0)):
        offset = array(api.ConstInt(size, start // 8, 0))
        to, source = (api.BuildGEP2(builder, byte, p, offset, 1, b"") for p in (local, unknown))
        api.BuildMemCpy(builder, to, 1, source, 1, api.ConstInt(size, (end - start) // 8, 0))


def _numbers(type_: ir.Type, at: int) -> Iterator[tuple[int, int]]:
    """The spans of bits that are neither padding nor pointers."""
    if type_.members:
        last = type_.members[-1][1]
        is_padding = type_.is_packed and not last.members and (last.element or last).size == 8
        for offset, member in type_.members[: -1 if is_padding else None]:
            yield from _numbers(member, at + offset)
    elif type_.element and type_.size:
        for offset in range(0, type_.size, type_.element.size):
            yield from _numbers(type_.element, at + offset)
    elif type_.size and not type_.is_pointer:
        yield at, at + type_.size


def _joined(spans: Iterator[tuple[int, int]]) -> list[tuple[int, int]]:
    joined: list[tuple[int, int]] = []
    for start, end in spans:
        touches = joined and joined[-1][1] == start
        joined.append((joined.pop()[0] if touches else start, end))
    return joined
