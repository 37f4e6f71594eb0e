"""Finds AMD's tools on the path, and knows how each generation takes a Tcl script."""

import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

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
    # The tools leave logs wherever they start. A pipe could be held open by a child of theirs.
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as output:
        try:
            subprocess.run(
                [program, option],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                timeout=_PROBE_DEADLINE_S,
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise ToolError(f"`{program.name} {option}` hung for {_PROBE_DEADLINE_S} s") from None
        except OSError as error:
            raise ToolError(f"cannot run {program}: {error.strerror}") from None
        output.seek(0)
        match = re.search(rb"\bv\.?(20\d\d\.\d)", output.read())
    return match[1].decode() if match else ""


def _missing(what: str, product: str) -> ToolError:
    return ToolError(
        f"{what} is not on the path; install AMD's {product} {_OLDEST} or later, "
        "and source the settings64.sh in its folder"
    )
