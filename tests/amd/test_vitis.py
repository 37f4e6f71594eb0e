"""The Vitis HLS flow, on stand-ins."""

import json
import re

import pytest

from kemflow import ToolError, knobs
from kemflow.amd import hls_verilog
from kemflow.flow import lowering, sources, tools
from support import run
from support.released import lost, released
from support.site import WRAPPER

COSIM = ("cosim", "--flow", "vitis", "--kernel", "ntt")
SYNTH = ("synth", *COSIM[1:])


def test_cosim_runs_the_same_bench_with_the_knobs_and_the_part(site):
    options = ["--set", "lanes=8", "--part", "xc7a35tcpg236-1", "--clock-mhz", "125", "--stall", 9]
    data = site.report(*COSIM, *options)
    steps = {"csim": "pass", "csynth": "pass", "cosim": "pass"}
    assert data["kernels"] == [{"kernel": "ntt", **steps, "cycles": 333}]
    assert (data["origin"], data["part"]) == ("Vitis HLS", "xc7a35tcpg236-1")

    calls = site.recorded()
    flags = " ".join(["-std=c++14", *knobs.configure(overrides={"lanes": 8}).compiler_flags()])
    assert ["add_files", "hls/tops/ntt.cpp", "-cflags", flags] in calls
    assert ["add_files", "-tb", "hls/tb/ntt_tb.cpp", "-cflags", flags] in calls
    assert ["create_clock", "-period", "8.0", "-name", "default"] in calls
    assert "-random_stall" in calls[-1]
    bench = (site.run_folder / "hls/tb/ntt_tb.cpp").read_bytes()
    assert bench == sources.top("ntt").bench.read_bytes()


def test_by_default_cosim_covers_every_block_and_the_whole_kernel(site):
    rows = site.report("cosim", "--flow", "vitis")["kernels"]
    assert [row["kernel"] for row in rows] == [*sources.KERNELS, "kemflow"]


@pytest.mark.parametrize(
    ("fault", "words", "message"),
    [
        ("csim", "FAIL,not run,not run", "mismatch in check 2"),
        ("no-verdict", "FAIL,pass,pass", "gave no verdict"),
        ("compile", "FAIL,not run,not run", "bench.hpp:9:3: error: this does not compile"),
        ("segfault", "FAIL,not run,not run", "SIGSEGV"),
        ("stuck-tasks", "FAIL,not run,not run", "deadlock detected among the tasks"),
        ("subloop", "pass,FAIL,pass", "Unable to satisfy pipeline directive"),
        ("empty-read", "pass,pass,FAIL", "read while empty"),
        ("mismatch", "pass,pass,FAIL", "mismatch in check 1"),
        ("ii", "pass,FAIL,pass", "worker has II=2"),
        ("no-pipeline", "pass,FAIL,pass", "nothing was pipelined"),
        ("cosim", "pass,pass,FAIL", "does not say Pass"),
        ("deadlock", "pass,pass,FAIL", "DEADLOCK DETECTED"),
    ],
)
def test_a_failure_counts_though_the_tool_exits_with_0(bare, fault, words, message):
    done = bare.install("2022.2", "vitis_hls").kemflow(*COSIM, "--json", fault=fault)
    assert done.returncode == 1
    data = json.loads(done.stdout)
    assert [data["kernels"][0][step] for step in ("csim", "csynth", "cosim")] == words.split(",")
    assert message in data["failures"][0]


@pytest.mark.parametrize("release", ["2022.2", "2025.1", "2025.2"])
def test_each_releases_summary_gives_the_ii(bare, release):
    """The log says nothing of the II here, so the report alone decides."""
    bare.install(release, "vitis_hls")
    assert bare.report(*SYNTH, STANDIN_QUIET="1")["notes"] == []
    for fault, failure in {"ii": "worker has II=2", "loop-ii": "WORDS has II=3"}.items():
        done = bare.kemflow(*SYNTH, "--json", fault=fault, STANDIN_QUIET="1")
        assert done.returncode == 1
        assert json.loads(done.stdout)["failures"] == [f"csynth: {failure}, not 1"]


def test_warnings_are_a_short_note_with_the_weightiest_first(site):
    late = "CRITICAL WARNING: [HLS 200-1] " + "long " * 40
    done = site.kemflow(*COSIM, STANDIN_SAYS="\n".join([late] * 300))
    assert done.returncode == 0
    log = (site.run_folder / "hls.log").read_text()
    for number in ("214-273", "214-114", "200-471", "200-1449", "200-1020", "200-887"):
        assert f"WARNING: [HLS {number}]" in log
    count, *shown = done.stderr.partition("note: ")[2].splitlines()
    assert f"gave {log.count('WARNING')} warning" in count
    assert (len(shown), max(map(len, shown)) < 150) == (5, True)
    assert shown[0].startswith("  300 x CRITICAL WARNING [HLS 200-1] long")
    assert "deadlock" in shown[1]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("dataflow", "ERROR: [HLS 200-471]"),
        ("packaging", "IMPL 213-68"),
        ("no-export", "exported nothing"),
    ],
)
def test_an_error_or_a_missing_product_is_the_tools_failure(site, fault, message):
    done = site.kemflow(*SYNTH, fault=fault)
    assert (done.returncode, message in done.stderr) == (3, True)


def test_an_unread_estimate_leaves_the_run_and_says_what_is_missing(site):
    data = site.report(*SYNTH, fault="cut csynth.xml")
    assert (data["lut"], data["area"], data["estimated_period_ns"]) == (None, None, None)
    report = site.run_folder / "project/solution/syn/report/csynth.xml"
    assert f"area and period are missing: {report}: it is cut short" in data["notes"][0]
    assert "area and period are missing" in site.kemflow(*SYNTH, fault="lose csynth.xml").stdout


@pytest.mark.parametrize(
    ("fault", "variables", "note"),
    [
        ("cut csynth.rpt", {}, "the II was checked in the log alone"),
        ("lose csynth.rpt", {"STANDIN_QUIET": "1"}, "the II could not be checked"),
        ("no-interval", {"STANDIN_QUIET": "1"}, "the II of worker could not be checked"),
    ],
)
def test_an_unchecked_ii_is_said(site, fault, variables, note):
    [said] = site.report(*SYNTH, fault=fault, **variables)["notes"]
    assert said.startswith(f"{note}: {site.run_folder}/project/solution/syn/report/csynth.rpt")


def test_without_the_summary_the_log_still_shows_a_missed_ii(site):
    line = "INFO: [HLS 200-1470] Pipelining result : Target II = NA, Final II = 12, Depth = 19, "
    done = site.kemflow(*SYNTH, fault="lose csynth.rpt", STANDIN_SAYS=f"{line}loop 'ROWS'")
    assert (done.returncode, "ROWS has II=12" in done.stdout) == (1, True)


def test_without_its_report_cosim_passes_only_if_the_log_says_so(site):
    data = site.report(*COSIM, fault="lose kemflow_ntt_cosim.rpt")
    assert (data["passed"], data["kernels"][0]["cycles"]) == (1, None)
    assert re.match(r"ntt: the count of cycles is missing: .*_cosim\.rpt", data["notes"][0])
    done = site.kemflow(*COSIM, fault="lose kemflow_ntt_cosim.rpt", STANDIN_QUIET="1")
    assert (done.returncode, "the log does not say Pass" in done.stdout) == (1, True)


def test_a_reset_is_left_to_the_pragmas(site):
    site.report(*SYNTH)
    assert ["config_rtl", "-reset", "control"] in site.recorded()


def test_synth_fills_the_open_flows_record(site):
    data = site.report("synth", "--flow", "vitis", "--kernel", "kemflow")
    figures = [data[name] for name in ("origin", "lut", "ff", "dsp", "bram36", "area")]
    assert figures == ["Vitis HLS", 11, 22, 2, 1.5, 661]
    assert (data["estimated_period_ns"], data["logic_delay_ns"], data["fmax_mhz"]) == (
        6.5,
        None,
        None,
    )


@pytest.mark.parametrize(
    ("tool", "command"),
    [("vitis", SYNTH), ("vivado", ("synth", "--implement", "--preset", "hand-rtl"))],
)
def test_synth_prints_all_that_it_did_in_the_first_release(site, tool, command):
    assert lost(released(f"synth-{tool}.json"), site.report(*command)) == [".folder"]


def test_vitis_verilog_runs_on_our_bench_and_exports_alone(flow, site, verilog):
    for path in lowering.lower(sources.top("core"), knobs.configure()).files:
        text = re.sub(r"\bmodule kemflow_core\b", "module lowered_core", path.read_text())
        (verilog / f"lowered_{path.name}").write_text(text)
    site.with_open_tools().environment["STANDIN_VERILOG"] = str(verilog)

    data = site.report("kat", "--flow", "vitis")
    assert (data["backend"], data["passed"], data["failed"]) == ("cosim", 6, 0)
    assert "Vitis HLS" in data["design"]

    out = site.folder / "rtl"
    assert site.report("rtl", "--flow", "vitis", "--out", out)["origin"] == "Vitis HLS"
    assert "is running" not in site.done.stderr  # it was cached
    files = sorted(out.glob("*.v"))
    assert not any(re.search(r"\$readmem|`include", path.read_text()) for path in files)
    run(tools.verilator().path, "--lint-only", "--no-timing", "-Wno-fatal", *files)


def test_a_core_that_missed_its_ii_is_not_used(site, verilog):
    done = site.kemflow("synth", "--implement", "--flow", "vitis", fault="ii")
    assert (done.returncode, "Vivado" in done.stderr) == (1, False)
    assert "worker has II=2" in done.stderr


def test_a_cached_core_still_says_that_its_ii_was_not_checked(site, verilog):
    command = ("synth", "--implement", "--flow", "vitis")
    site.report(*command, fault="lose csynth.rpt", STANDIN_QUIET="1", STANDIN_VERILOG=str(verilog))
    data = site.report(*command, fault="cut utilisation.rpt")
    assert "Vitis HLS 2025.1 is running" not in site.done.stderr
    assert "the II could not be checked" in site.done.stderr
    assert (data["lut"], data["fmax_mhz"] > 160) == (None, True)
    assert "the area is missing" in data["notes"][0]


def test_verilog_with_other_ports_or_no_memory_file_is_refused(verilog):
    (verilog / "kemflow_core.v").write_text(WRAPPER.replace("ap_clk,", "ap_clk, ap_start,", 1))
    with pytest.raises(ToolError, match="differ in ap_start"):
        hls_verilog.standalone_core(verilog, "kemflow_core")
    next(verilog.glob("*.dat")).unlink()
    with pytest.raises(ToolError, match=r"ROM_AUTO_1R\.dat: the memory file is missing"):
        hls_verilog.standalone_core(verilog, "kemflow_core")


def test_vivado_routes_the_core_from_vitis_with_no_open_tool(site, verilog):
    data = site.report("synth", "--implement", "--flow", "vitis", STANDIN_VERILOG=str(verilog))
    assert (data["origin"], data["flow"], data["slices"]) == ("Vivado", "vitis", 33)
