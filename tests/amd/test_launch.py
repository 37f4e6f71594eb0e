"""Finding, starting and stopping AMD's tools."""

import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from kemflow.amd import runs
from support import ROOT, run

SYNTH = ("synth", "--flow", "vitis", "--kernel", "ntt")


@pytest.mark.parametrize(
    ("version", "programs", "launch"),
    [
        ("2022.2", ["vitis_hls"], "vitis_hls -f hls.tcl"),
        ("2023.1", ["vitis_hls", "vitis-run"], "vitis_hls -f hls.tcl"),
        ("2024.2", ["vitis_hls", "vitis-run"], "vitis-run --mode hls --tcl hls.tcl"),
        ("2025.2", ["vitis-run"], "vitis-run --mode hls --tcl hls.tcl"),
    ],
)
def test_each_generation(bare, version, programs, launch):
    assert bare.install(version, *programs).report(*SYNTH)["version"] == version
    assert bare.recorded("launches.txt") == [launch.split()]
    assert re.findall(r"Vitis HLS: (\w+) \.\.\.", bare.done.stderr) == ["csynth", "export"]


def test_a_release_without_tasks_is_refused(bare):
    done = bare.install("2022.1", "vitis_hls").kemflow(*SYNTH)
    assert done.returncode == 3
    assert "2022.2 or later, not 2022.1" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "tool"),
    [
        ("cosim --flow vitis", "Vitis HLS"),
        ("synth --flow vitis", "Vitis HLS"),
        ("kat --flow vitis", "Vitis HLS"),
        ("rtl --flow vitis --out out", "Vitis HLS"),
        ("synth --implement", "Vivado"),
        ("overlay --board kv260 --out out", "Vitis HLS"),
        ("overlay --board kv260 --flow open --out out", "Vivado"),
    ],
)
def test_with_no_tool_it_says_what_to_source(bare, arguments, tool):
    done = bare.kemflow(*arguments.split())
    assert (done.returncode, done.stdout) == (3, "")
    assert re.fullmatch(rf"kemflow: error: {tool} .*install .*settings64\.sh.*\n", done.stderr)
    assert list(bare.folder.iterdir()) == [bare.bin]


@pytest.mark.parametrize(
    ("fault", "message"),
    [("crash", "signal 9"), ("silence", "stopped before its end"), ("synthesis", "HLS 214-134")],
)
def test_a_tool_that_fails_is_named_with_its_log(bare, fault, message):
    done = bare.install("2023.1", "vitis_hls").kemflow(*SYNTH, fault=fault)
    assert (done.returncode, done.stdout) == (3, "")
    assert f"(see {bare.run_folder / 'hls.log'})" in done.stderr
    assert message in done.stderr


def assert_all_gone(log):
    def is_running(pid):
        try:
            return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
        except OSError:
            return False

    pids = re.search(r"pids (.*)", log.read_text())[1].split()
    deadline = time.monotonic() + 30
    while any(map(is_running, pids)):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_hang_ends_at_the_deadline(site):
    done = site.kemflow(*SYNTH, fault="hang", KEMFLOW_VENDOR_TIMEOUT="3")
    assert done.returncode == 3
    assert "did not finish in 3 s" in done.stderr
    assert_all_gone(site.run_folder / "hls.log")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_stops_the_tool_and_its_children(site, number):
    with subprocess.Popen(
        [sys.executable, "-m", "kemflow", *SYNTH],
        env={**site.environment, "STANDIN_FAULT": "hang", "KEMFLOW_VENDOR_TIMEOUT": "60"},
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),  # noqa: PLW1509
    ) as process:
        log = Path(process.stderr.readline().rpartition("its log is ")[2].strip())
        assert "waiting" in process.stderr.readline()
        os.kill(process.pid, number)
        assert process.communicate(timeout=60)[1] == "kemflow: interrupted\n"
    assert process.returncode == 130
    assert_all_gone(log)


def test_the_tools_never_see_a_path_with_spaces_and_brackets(site):
    odd = site.folder / "my [new] $work"
    site.report("overlay", "--board", "kv260", "--out", odd / "out", KEMFLOW_CACHE=str(odd))
    assert (odd / "out/kemflow.bit").is_file()
    assert site.run_folder.parent == site.folder

    done = site.kemflow(*SYNTH, KEMFLOW_CACHE=str(odd), TMPDIR=str(odd))
    assert done.returncode == 2
    assert "set TMPDIR" in done.stderr


def test_text_in_the_settings_stays_text(tclsh, tmp_path):
    words = ["a b", "[exit 7]", "$x", "{", '"', "\\", "a\nb;c", "", "é#"]
    (tmp_path / "t.tcl").write_bytes(
        runs.settings(one=" ".join(words), many=words)["settings.tcl"]
        + b"foreach w [list $one {*}$many] {puts [binary encode hex [encoding convertto utf-8 $w]]}"
    )
    lines = run(tclsh, tmp_path / "t.tcl").stdout.splitlines()
    assert [bytes.fromhex(line).decode() for line in lines] == [" ".join(words), *words]


@pytest.mark.parametrize("commands", ["vitis_hls.tcl", "vivado.tcl"])
@pytest.mark.parametrize(
    ("line", "message"), [("make_it_fast", "invalid command"), ("add_files -x a", "unknown option")]
)
def test_the_stand_ins_reject_what_they_do_not_know(tclsh, tmp_path, commands, line, message):
    (tmp_path / "t.tcl").write_text(line)
    standin = ROOT / "tests/support/standins" / commands
    assert message in run(tclsh, standin, "t.tcl", cwd=tmp_path, check=False).stderr
