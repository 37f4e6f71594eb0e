"""Finds AMD's tools on the path, and knows how each generation takes a Tcl script."""

import re
import shutil
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from .._base import process
from ..errors import ToolError

_OLDEST = "2022.2"  # the first with hls::task
_FIRST_VITIS_RUN = "2023.2"
_PROBE_DEADLINE_S = 120


@dataclass(frozen=True)
class Launcher:
    name: str
    path: Path
    version: str  # empty if the tool did not say
    options: tuple[str, ...]  # that come before a script


def vitis_hls() -> Launcher:
    newer = _probe("Vitis HLS", "vitis-run", "--version", "--mode", "hls", "--tcl")
    if newer and not _is_before(newer, _FIRST_VITIS_RUN):
        return newer
    older = _probe("Vitis HLS", "vitis_hls", "-version", "-f")
    if not older:
        raise _missing("Vitis HLS (vitis-run or vitis_hls)", "Vitis")
    if _is_before(older, _OLDEST):
        raise ToolError(f"the kernels need Vitis HLS {_OLDEST} or later, not {older.version}")
    return older


def vivado() -> Launcher:
    options = ("-mode", "batch", "-nojournal", "-nolog", "-notrace", "-source")
    if found := _probe("Vivado", "vivado", "-version", *options):
        return found
    raise _missing("Vivado", "Vivado")


def vpp() -> Launcher:
    if found := _probe("v++", "v++", "--version"):
        return found
    raise _missing("v++", "Vitis")


def _is_before(launcher: Launcher, version: str) -> bool:
    return "" < launcher.version < version


def _probe(name: str, program: str, version_option: str, *options: str) -> Launcher | None:
    found = shutil.which(program)
    if not found:
        return None
    path = Path(found).absolute()
    return Launcher(name, path, _version(path, version_option), options)


@cache
def _version(program: Path, option: str) -> str:
    with tempfile.TemporaryDirectory() as folder:  # the tools leave logs wherever they start
        name = f"`{program.name} {option}`"
        ended = process.run([program, option], _PROBE_DEADLINE_S, name=name, cwd=Path(folder))
    match = re.search(r"\bv\.?(20\d\d\.\d)", ended.output)
    return match[1] if match else ""


def _missing(what: str, product: str) -> ToolError:
    return ToolError(
        f"{what} is not on the path; install AMD's {product} {_OLDEST} or later, "
        "and source the settings64.sh in its folder"
    )
