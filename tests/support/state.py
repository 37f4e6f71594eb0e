"""Simulators that show the whole state of their Verilated models: see watched_server.cpp."""

import inspect
import re
import shutil
from dataclasses import replace
from pathlib import Path

from kemflow._base import paths
from kemflow.flow import cache, tools
from kemflow.sim import programs, verilator
from kemflow.sim.board import fabric

SOURCE = Path(__file__).with_name("watched_server.cpp")
# The clocks of the dependence checks, which are never synthesised, and Verilator's copies of them.
CHECKS = re.compile(r"_\d+_(now|due)(__v\d+)?$")
IN_ONE_CLASS = '`verilator_config\ninline -module "*"\n`verilog\n'


def core_server(rtl):
    return _server(rtl, rtl.files, paths.HARNESS / "rtl_server.cpp")


def board_server(rtl):
    around = [*sorted(paths.SHELL.glob("*.v")), paths.COUNTER, fabric.HARNESS / "fabric.v"]
    main = fabric.HARNESS / "fabric_server.cpp"
    return _server(replace(rtl, module="fabric"), [*rtl.files, *around], main)


def read(path):
    """By name, a hash of each variable as it was at the simulator's last answer."""
    lines = map(str.split, path.read_text().replace("__DOT__", ".").splitlines())
    return {name: value for name, value in lines if not CHECKS.search(name)}


def differing(first, second):
    assert first.keys() == second.keys()
    return {name for name in first if first[name] != second[name]}


def _server(rtl, files, main):
    def objects(work):
        design = replace(rtl, folder=work / "rtl")
        design.folder.mkdir()
        for path in files:
            shutil.copy(path, design.folder)
        (design.folder / "0.v").write_text(IN_ONE_CLASS)
        (work / "empty.cpp").touch()
        model = verilator.objects(design, work, [work / "empty.cpp"])

        (work / "variables.inc").write_text("".join(map("VARIABLE({})\n".format, _names(work))))
        folders = [work, work / "model", paths.HARNESS]
        flags = ["-std=c++17", "-O1", "-w", f'-DSERVER="{main}"', *(f"-I{f}" for f in folders)]
        flags += verilator.includes()
        tools.run([tools.clang().path, *flags, "-c", SOURCE, "-o", work / "watched.o"])
        return [*model, work / "watched.o"]

    texts = [path.read_text() for path in (*files, SOURCE)]
    inputs = [
        *texts,
        IN_ONE_CLASS,
        inspect.getsource(_names),
        main.name,
        cache.fingerprint(fabric.HARNESS),
    ]
    return programs.cached_program("cosim", inputs, "building a watched simulator", objects)


def _names(work):
    """Every member of the model's one class. A line that is not understood is an error."""
    classes = {path.stem for path in work.glob("model/*.h")} - {"Vtop", "Vtop__Syms", "Vtop__pch"}
    assert classes == {"Vtop___024root"}
    header = (work / "model/Vtop___024root.h").read_text()
    members = header.split("// DESIGN SPECIFIC STATE")[1].split("// INTERNAL VARIABLES")[0]
    for line in map(str.strip, members.splitlines()):
        if line not in ("", "struct {", "};") and not line.startswith(("//", "VlTriggerVec")):
            found = re.fullmatch(r"VL_\w+\((\w+),.*\);|.* (\w+);", line)
            yield found[1] or found[2]
