import json
import os
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from support import ROOT, kemflow_command, unavailable

STANDINS = ROOT / "tests/support/standins"


@pytest.fixture(scope="session")
def tclsh():
    return shutil.which("tclsh") or unavailable("tclsh is missing")


class Site:
    """A machine that has stand-ins for AMD's tools, and nothing else on its path."""

    def __init__(self, folder, tclsh):
        self.folder, self.bin = folder, folder / "Xilinx [2] tools"
        self.bin.mkdir()
        self.environment = {
            **os.environ,
            "PATH": str(self.bin),
            "KEMFLOW_CACHE": str(folder / "cache"),
            "TMPDIR": str(folder),
            "STANDIN_TCLSH": tclsh,
        }

    def install(self, version, *programs):
        for program in programs:
            command = [sys.executable, "-S", str(STANDINS / "launcher.py"), program, version]
            (self.bin / program).write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
            (self.bin / program).chmod(0o755)
        return self

    def with_open_tools(self):
        """Shares the tests' cache, so that the core is lowered once."""
        self.environment["PATH"] += os.pathsep + os.environ["PATH"]
        del self.environment["KEMFLOW_CACHE"]
        self.environment |= {k: v for k, v in os.environ.items() if k == "KEMFLOW_CACHE"}
        return self

    def kemflow(self, *arguments, fault="", **variables):
        environment = {**self.environment, "STANDIN_FAULT": fault, **variables}
        self.done = kemflow_command(*arguments, env=environment, cwd=self.folder)
        return self.done

    def report(self, *arguments, **options):
        done = self.kemflow(*arguments, "--json", **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout)

    @property
    def run_folder(self):
        """Of the last tool that the last command ran."""
        return Path(self.done.stderr.rpartition("its log is ")[2].partition("\n")[0]).parent

    def recorded(self, name="calls.txt"):
        return [line.split("\t") for line in (self.run_folder / name).read_text().splitlines()]


@pytest.fixture
def bare(tmp_path, tclsh):
    return Site(tmp_path, tclsh)


@pytest.fixture
def site(bare):
    return bare.install("2025.1", "vitis-run", "vivado", "v++")
