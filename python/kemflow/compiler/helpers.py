"""The rules that concern functions, checked on clang's IR before anything is inlined.

Vitis may build a helper as a module with a schedule of its own, unless a pragma inlines it.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from .errors import CompileError
from .pragmas import INLINE_MARKER

_WIDEST_INTEGER = 1024  # AP_INT_MAX_W, unless a design raises it
_SYMBOL = r'@([\w.$]+|"[^"]+")'
_DEFINITION = re.compile(rf"^define [^@\n]*{_SYMBOL}(.*)\{{\n((?:.+\n|\n)*?)\}}$", re.MULTILINE)
_MARKER_CALL = re.compile(rf"^ *call void @{INLINE_MARKER}\(\).*\n", re.MULTILINE)
_STREAM_CALLS = {"hls_lower_read", "hls_lower_write", "hls_lower_has_data", "hls_lower_task"}


@dataclass(frozen=True)
class _Function:
    name: str
    location: str  # empty for those of the stand-in headers
    body: str
    calls: frozenset[str]
    mentions: frozenset[str]  # callees, tasks and variables

    @property
    def indexes_an_argument(self) -> bool:
        pointers = re.findall(r"(%\d+) = load ptr, ptr %(?!this\.)\w+\.addr", self.body)
        bases = re.findall(r"%arrayidx\d* = getelementptr .*?, ptr (%\d+),", self.body)
        return not set(pointers).isdisjoint(bases)


def check(module: str, top: str) -> str:
    """Returns the module without the marks of `#pragma HLS inline`."""
    functions = _functions(module)
    statics = set(re.findall(rf"^{_SYMBOL} = (?:\w+ )*global ", module, re.MULTILINE))

    def reached(roots: set[str], edges: Callable[[_Function], frozenset[str]]) -> set[str]:
        found, pending = set(roots), list(roots)
        while pending:
            function = functions.get(pending.pop())
            fresh = edges(function) - found if function else frozenset()
            found |= fresh
            pending += fresh
        return found

    tops = {name for name in functions if name == top or name.startswith(f"_Z{len(top)}{top}")}
    used = reached(tops, lambda function: function.mentions)
    called = {callee for name in used & functions.keys() for callee in functions[name].calls}
    for symbol, function in functions.items():
        if symbol.startswith("__cxx_global_var_init") and function.mentions & statics & used:
            message = "a table that a constructor fills must be constexpr"
            raise CompileError(message, _line_of(function, module))
        if symbol not in used or not function.location:
            continue
        _check_widths(function)
        if symbol in called:
            below = reached({symbol}, lambda f: f.calls | (f.mentions & statics))
            _check_helper(function, bool(below & _STREAM_CALLS), bool(below & statics))
    return _MARKER_CALL.sub("", module)


def _check_helper(helper: _Function, uses_stream: bool, uses_static: bool) -> None:
    if helper.name == "operator()" and uses_stream:
        raise CompileError("a lambda cannot use a stream", helper.location)
    reasons = {
        "uses a stream": uses_stream,
        "uses a static": uses_static,
        "takes an array": helper.indexes_an_argument,
    }
    reason = next((reason for reason, holds in reasons.items() if holds), None)
    if reason and INLINE_MARKER not in helper.calls:
        message = f"{helper.name} {reason}, so it needs `#pragma HLS inline`"
        raise CompileError(message, helper.location)


def _check_widths(function: _Function) -> None:
    widths = re.findall(r"ap_u?intILi(\d+)E", " ".join(function.calls))
    if (widest := max(map(int, widths), default=0)) > _WIDEST_INTEGER:
        message = f"an integer of {widest} bits is over Vitis's limit of {_WIDEST_INTEGER}"
        raise CompileError(message, function.location)


def _functions(module: str) -> dict[str, _Function]:
    files = dict(re.findall(r'^(!\d+) = !DIFile\(filename: "([^"]*)"', module, re.MULTILINE))
    pattern = r'^(!\d+) = distinct !DISubprogram\(name: "([^"]*)".*? file: (!\d+), line: (\d+)'
    sources = {
        node: (name.partition("<")[0], f"{Path(files[file]).name}:{line}")
        for node, name, file, line in re.findall(pattern, module, re.MULTILINE)
    }
    functions = {}
    for symbol, signature, body in _DEFINITION.findall(module):
        node = re.search(r"!dbg (!\d+)", signature)
        name, location = sources.get(node[1] if node else "", (symbol, ""))
        calls = frozenset(re.findall(rf"\bcall [^@\n]*{_SYMBOL}\(", body))
        mentions = frozenset(re.findall(_SYMBOL, body))
        functions[symbol] = _Function(name, location, body, calls, mentions)
    return functions


def _line_of(function: _Function, module: str) -> str:
    """Of an initialiser, which has no line of its own: that of its first instruction."""

    def node(number: str) -> str:
        match = re.search(rf"^{number} = .*", module, re.MULTILINE)
        return match[0] if match else ""

    first = re.search(r"!dbg (!\d+)", function.body)
    place = re.search(r"line: (\d+).*scope: (!\d+)", node(first[1]) if first else "")
    file = re.search(r"file: (!\d+)", node(place[2]) if place else "")
    name = re.search(r'filename: "([^"]*)"', node(file[1]) if file else "")
    return f"{Path(name[1]).name}:{place[1]}" if name and place else ""
