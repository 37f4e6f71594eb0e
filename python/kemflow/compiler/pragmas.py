"""The source pre-pass: `#pragma HLS` lines become calls, so that clang resolves their operands."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from .errors import CompileError

MARKER = "hls_lower_pragma"
# Pragmas without options, which matter only by their place. A constexpr function can hold them.
BARE_MARKERS = {"hls_lower_inline": "inline", "hls_lower_unroll": "unroll"}
NUMBER: frozenset[str] = frozenset()  # an option that takes a constant expression
NAME = frozenset({"<name>"})  # an option that names a variable


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Every pragma and option that the lowering implements. All others are refused.
GRAMMAR: dict[str, dict[str, frozenset[str]]] = {
    "aggregate": {"variable": NAME, "compact": _words("bit")},
    "array_partition": {
        "variable": NAME,
        "type": _words("complete cyclic block"),
        "factor": NUMBER,
        "dim": NUMBER,
    },
    "bind_op": {
        "variable": NAME,
        "op": _words("mul"),
        "impl": _words("dsp fabric"),
        "latency": NUMBER,
    },
    "bind_storage": {
        "variable": NAME,
        "type": _words("ram_s2p rom_1p fifo"),
        "impl": _words("lutram bram srl"),
    },
    "dataflow": {},
    "dependence": {
        "variable": NAME,
        "type": _words("inter"),
        "direction": _words("raw"),
        "dependent": _words("true false"),
        "distance": NUMBER,
    },
    "inline": {"off": _words("off")},
    "interface": {"mode": _words("axis ap_ctrl_none"), "port": NAME},
    "pipeline": {"ii": NUMBER, "style": _words("flp")},
    "reset": {"variable": NAME, "off": _words("off")},
    "stream": {"variable": NAME, "depth": NUMBER, "type": _words("fifo")},
    "unroll": {},
}
REQUIRED = {
    "aggregate": ("variable",),
    "array_partition": ("variable",),
    "bind_op": ("variable", "op", "impl"),
    "bind_storage": ("variable", "type", "impl"),
    "dependence": ("variable", "type", "dependent"),
    "interface": ("mode", "port"),
    "pipeline": ("style",),
    "reset": ("variable",),
    "stream": ("variable", "depth"),
}

_LINE = re.compile(r"\s*#\s*pragma\s+HLS\b(.*)", re.IGNORECASE | re.DOTALL)
_THREAD_LOCAL = re.compile(r"(?<!#define )\bhls_thread_local\b")
_COMMENT = re.compile(r"//.*|/\*.*?\*/")


@dataclass
class Pragma:
    """A pragma whose numbers clang has evaluated."""

    kind: str
    location: str
    inlined: bool
    words: dict[str, str] = field(default_factory=dict)
    numbers: dict[str, int] = field(default_factory=dict)

    def refuse(self, reason: str) -> CompileError:
        return CompileError(f"#pragma HLS {self.kind}: {reason}", self.location)


def decode(text: str, numbers: list[int], location: str, inlined: bool) -> Pragma:
    """Reads back the arguments of a call that `for_lowering` wrote."""
    kind, *options = text.split()
    pragma, remaining = Pragma(kind, location, inlined), iter(numbers)
    for key, _, word in (option.partition("=") for option in options):
        if word == "%":
            pragma.numbers[key] = next(remaining)
        else:
            pragma.words[key] = word
    return pragma


def for_lowering(source: str) -> str:
    """Rewrites every pragma. A bad one becomes `#error`, which clang reports with its line."""
    prototypes = f"void {MARKER}(const char*, const volatile void*, ...);"
    prototypes += "".join(f" void {marker}();" for marker in BARE_MARKERS)
    marked = _THREAD_LOCAL.sub('__attribute__((annotate("thread_local")))', source)
    return f'extern "C" {{ {prototypes} }}\n{_rewrite(marked, _marker_call)}'


def for_simulation(source: str) -> str:
    """Gives streams their names and depths. No other pragma changes what the C++ computes."""
    return _rewrite(source, _bound_call)


def _rewrite(source: str, translate: Callable[[list[str]], str]) -> str:
    lines, previous = [], ""
    for line in re.split(r"(?<!\\)\n", source):
        match = _LINE.fullmatch(line)
        if not match:
            lines.append(line)
            code = _COMMENT.sub("", line).strip()
            previous = code if code and not code.startswith("#") else previous
            continue
        try:
            statement = translate(_split(match[1].replace("\\\n", " ")))
            if statement and previous.endswith((")", "else")):
                raise CompileError("it would become the body of the line before; add braces")
        except CompileError as error:
            statement = f'#error "#pragma HLS: {error}"'
        lines.append(statement + "\n" * line.count("\n"))
    return "\n".join(lines)


def _split(text: str) -> list[str]:
    """Splits at the spaces outside parentheses."""
    tokens, depth = [""], 0
    for char in re.sub(r"\s*=\s*", "=", _COMMENT.sub("", text)).strip():
        depth += (char == "(") - (char == ")")
        if char.isspace() and depth == 0:
            tokens.append("")
        else:
            tokens[-1] += char
    return [token for token in tokens if token] or [""]


def _parse(tokens: list[str]) -> tuple[str, dict[str, str]]:
    kind = tokens[0].lower()
    if kind not in GRAMMAR:
        raise CompileError(f"{tokens[0]} is not supported")
    grammar, options = GRAMMAR[kind], {}
    for token in tokens[1:]:
        key, equals, word = token.partition("=")
        if not equals:  # `complete` is short for `type=complete`
            word, key = key, next((k for k in grammar if key.lower() in grammar[k]), "")
        key = key.lower()
        allowed = grammar.get(key)
        if allowed not in (NUMBER, NAME):
            word = word.lower()
            if word not in (allowed or ()):
                raise CompileError(f"{kind} {token} is not supported")
        if key in options:
            raise CompileError(f"{kind} has {key} twice")
        options[key] = word
    for key in REQUIRED.get(kind, ()):
        if key not in options:
            choices = "|".join(sorted(grammar[key])) or "<number>"
            raise CompileError(f"{kind} needs {key}={choices}")
    return kind, options


def _marker_call(tokens: list[str]) -> str:
    kind, options = _parse(tokens)
    if kind in BARE_MARKERS.values() and not options:
        return f"__builtin_is_constant_evaluated() ? void() : hls_lower_{kind}();"
    numeric = [key for key in options if GRAMMAR[kind][key] == NUMBER]
    text = " ".join(f"{key}={'%' if key in numeric else options[key]}" for key in options)
    subject = options.get("variable") or options.get("port", "return")
    address = "nullptr" if subject == "return" else f"&{subject}"
    numbers = "".join(f", (long)({options[key]})" for key in numeric)
    return f'{MARKER}("{kind} {text}", {address}{numbers});'


def _bound_call(tokens: list[str]) -> str:
    if tokens[0].lower() != "stream":
        return ""
    options = _parse(tokens)[1]
    name = options["variable"]
    return f'hls::sim::bound({name}, ({options["depth"]}), "{name}");'
