"""show which tools are there, and how to get the rest"""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from ..errors import ToolError
from ..flow import cache, tools
from .common import DONE, TOOL_FAILED, Report, table

_TOOLS: dict[str, tuple[Callable[[], tools.Tool], str]] = {
    "clang": (tools.clang, "csim and the lowering"),
    "opt": (tools.opt, "the lowering"),
    "libLLVM": (tools.llvm_library, "the lowering"),
    "scipy": (tools.scipy, "the lowering"),
    "filelock": (tools.filelock, "the build cache"),
    "verilator": (tools.verilator, "cosim"),
    "pyosys": (tools.yosys, "synth"),
}


def add_arguments(parser: ArgumentParser) -> None:
    """It has none of its own."""


def run(options: Namespace) -> Report:
    found: dict[str, dict[str, object]] = {}
    rows, advice = [], []
    for name, (probe, purpose) in _TOOLS.items():
        try:
            tool = probe()
            found[name] = {"found": True, "version": tool.version, "path": str(tool.path)}
        except ToolError as error:
            found[name] = {"found": False, "advice": str(error)}
            advice.append(str(error))
        rows.append((name, found[name].get("version", "missing"), purpose))
    lines = [table(("tool", "version", "needed for"), rows, names=3), "", *dict.fromkeys(advice)]
    lines.append(f"Builds are cached in {cache.root()}; it is safe to delete.")
    data = {"tools": found, "cache": str(cache.root())}
    return Report("\n".join(lines), data, TOOL_FAILED if advice else DONE)
