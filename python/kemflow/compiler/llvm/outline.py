"""What each function calls and where its pragmas stand, before anything is inlined."""

from dataclasses import dataclass, field

from .. import pragmas
from .api import Module, Ref


@dataclass(frozen=True)
class Placement:
    kind: str  # of the pragma
    location: str
    in_loop: bool


@dataclass
class Outline:
    name: str
    location: str  # empty for the functions of the stand-in headers
    indexes_an_argument: bool
    calls: set[str] = field(default_factory=set)
    mentions: set[str] = field(default_factory=set)  # callees, tasks and variables
    pragmas: list[Placement] = field(default_factory=list)


def functions(module: Module) -> dict[str, Outline]:
    """By symbol, those that have a body."""
    api = module.api
    found = {f: _outline(module, f) for f in module.functions() if api.GetFirstBasicBlock(f)}
    for value in [*module.functions(), *module.variables()]:
        symbol, pending = module.symbol(value), module.users(value)
        while pending:
            user = pending.pop()
            if api.IsAConstantExpr(user):
                pending += module.users(user)
            elif api.IsAInstruction(user):
                outline = found[module.function_of(user)]
                outline.mentions.add(symbol)
                if api.IsACallInst(user) and api.GetCalledValue(user) == value:
                    outline.calls.add(symbol)
    for marker in (pragmas.MARKER, *pragmas.BARE_MARKERS):
        for call in module.calls_of(marker):
            found[module.function_of(call)].pragmas.append(_placement(module, marker, call))
    return {module.symbol(function): outline for function, outline in found.items()}


def statics(module: Module) -> set[str]:
    return {module.symbol(v) for v in module.variables() if not module.api.IsGlobalConstant(v)}


def source_name(module: Module, function: Ref) -> str:
    api = module.api
    if not (subprogram := api.GetSubprogram(function)):
        return module.symbol(function)
    # A DISubprogram's operands are its file, its scope and its name.
    name = api.GetOperand(api.MetadataAsValue(module.context, subprogram), 2)
    return module.text(api.GetMDString, name).decode().partition("<")[0] if name else ""


def _outline(module: Module, function: Ref) -> Outline:
    location = module.location(function)
    if location.endswith(":0"):  # an initialiser has lines only on its instructions
        places = map(module.location, module.instructions(module.blocks(function)[0]))
        location = next((place for place in places if place), location)
    indexes = bool(location) and any(_is_indexed(module, p) for p in module.parameters(function))
    return Outline(source_name(module, function), location, indexes)


def _is_indexed(module: Module, parameter: Ref) -> bool:
    """clang stores each argument in a local, and calls the address of an element `arrayidx`."""
    api = module.api
    return module.symbol(parameter) != "this" and any(
        module.symbol(address).startswith("arrayidx") and api.GetOperand(address, 0) == load
        for store in module.users(parameter)
        if api.IsAStoreInst(store)
        for load in module.users(api.GetOperand(store, 1))
        for address in module.users(load)
    )


def _placement(module: Module, marker: str, call: Ref) -> Placement:
    api, kind = module.api, pragmas.BARE_MARKERS.get(marker)
    if not kind:
        text = module.text(api.GetAsString, api.GetInitializer(api.GetOperand(call, 0)))
        kind = text.decode().split()[0]
    block = api.GetInstructionParent(call)
    reached: set[Ref] = set()
    pending = [block]
    while pending:
        fresh = set(module.successors(api.GetBasicBlockTerminator(pending.pop()))) - reached
        reached |= fresh
        pending += fresh
    return Placement(kind, module.location(call), block in reached)
