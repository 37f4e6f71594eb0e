"""Runs clang and opt: C++ in, LLVM IR out, with every call inlined and every loop unrolled."""

import re
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from . import helpers, pragmas
from .errors import CompileError

INCLUDE = Path(__file__).parent / "include"
DEADLINE_S = 300

# No instcombine: it turns shift-and-add into multipliers and merges RAM reads through pointers.
_TIDY = "sroa,early-cse,instsimplify,simplifycfg"
_UNROLL = f"loop(loop-rotate,loop-unroll-full),{_TIDY}"
_PASSES = (
    f"internalize,globaldce,function(lower-expect),cgscc(inline,function({_TIDY})),"
    f"function({_UNROLL},{_UNROLL},{_UNROLL},adce,simplifycfg),globaldce"
)
_THRESHOLDS = ("inline", "inlinehint", "inlinecold", "inline-cold-callsite", "unroll")
_CODEGEN = [
    "-O2",
    "-Xclang",
    "-disable-llvm-passes",
    "-fno-exceptions",
    "-fno-threadsafe-statics",
    "-fno-c++-static-destructors",
    "-fno-discard-value-names",
    "-gline-tables-only",
    "-Werror=unknown-pragmas",
    "-Werror=c++17-extensions",
    "-Werror=c++20-extensions",
    "-Werror=uninitialized",
    "-emit-llvm",
    "-S",
]


@dataclass(frozen=True)
class Toolchain:
    """clang, opt and the shared library, all of one LLVM version."""

    clang: Path
    opt: Path
    library: Path


def emit_ir(tools: Toolchain, source: Path, top: str, flags: Sequence[str], work: Path) -> Path:
    flags = ["-DNDEBUG", "-D__SYNTHESIS__", *flags]
    rewritten, raw, flat = work / "lowered.cpp", work / "raw.ll", work / "flat.bc"
    text = _inline_headers(tools.clang, source, "lower", flags)
    rewritten.write_text(pragmas.for_lowering(text), encoding="utf-8")
    _run([tools.clang, "-std=c++14", *flags, *_CODEGEN, rewritten, "-o", raw])
    raw.write_text(helpers.check(raw.read_text("utf-8"), top), encoding="utf-8")
    limits = [f"-{name}-threshold=1000000" for name in _THRESHOLDS]
    keep = f"-internalize-public-api-list={top},_Z{len(top)}{top}*"
    _run([tools.opt, *limits, keep, f"-passes={_PASSES}", raw, "-o", flat])
    return flat


def simulation_source(clang: Path, source: Path, flags: Sequence[str]) -> str:
    """`source` as one self-contained text for C simulation, with its streams bounded."""
    return pragmas.for_simulation(_inline_headers(clang, source, "sim", flags))


def _inline_headers(clang: Path, source: Path, flavour: str, flags: Sequence[str]) -> str:
    includes = [f"-isystem{INCLUDE / folder}" for folder in ("common", flavour)]
    return _run([clang, "-std=c++14", *flags, *includes, "-E", "-frewrite-includes", source])


def _run(command: Sequence[str | Path]) -> str:
    name = Path(command[0]).name
    try:
        done = subprocess.run(
            command,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=DEADLINE_S,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise CompileError(f"{name} did not finish in {DEADLINE_S} s") from None
    if done.returncode == 0:
        return done.stdout
    first = re.search(r"^(.+?:\d+):\d+: (?:fatal )?error: (.*)", done.stderr, re.MULTILINE)
    if first:
        raise CompileError(first[2].strip('"'), Path(first[1]).name)
    raise CompileError(f"{name} failed: {done.stderr.strip()}")
