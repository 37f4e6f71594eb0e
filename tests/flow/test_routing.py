"""Placing and routing: one small kernel for real, and a stand-in for a router in trouble."""

import csv
import json
import os
import re
import shlex
import sys
from dataclasses import replace

import pytest

import kemflow
from kemflow import ToolError, UsageError, cli, knobs
from kemflow._base.paths import HAND_CORE, HAND_TWINS
from kemflow.flow import cache, ecp5, lowering, routing, sources, tools
from kemflow.flow.lowering import Rtl
from kemflow.sweeping import runner
from support import require, run

KERNEL = "sample_cbd"
# It has the words of nextpnr's log and report that matter here. A seed's clock is in CLOCKS.
STAND_IN = """\
import json, os, sys, time
if "--version" in sys.argv:
    sys.exit('"nextpnr-ecp5" -- Next Generation Place and Route (Version nextpnr-9.9)')
seed = int(sys.argv[sys.argv.index("--seed") + 1])
with open(os.environ["CALLS"], "a") as calls:
    print(seed, file=calls)
print(f"Info: \\t  MULT18X18D:   {os.environ.get('MULTIPLIERS', 3)}/  156    1%\\n", flush=True)
clock = os.environ["CLOCKS"].split(",")[seed - 1]
if clock == "hang":
    print("Info:       1000 |      12        987 |   12   987 |     4321|  0.1  0.1|", flush=True)
    time.sleep(600)
if not clock.isdigit():
    sys.exit(clock)
path = {"from": "posedge clk", "to": "posedge clk", "path": [
    {"type": "routing", "net": "n", "delay": 1000 / int(clock), "to": {"cell": "c"}}]}
with open("report.json", "w") as report:
    json.dump({"fmax": {"clk": {"achieved": int(clock)}}, "critical_paths": [path]}, report)
"""


@pytest.fixture
def router(flow):
    require(tools.yosys, tools.nextpnr)


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    """Routes nothing with the stand-in. Gives the result, and every seed that has run so far."""
    program, netlist = tmp_path / "nextpnr-ecp5", tmp_path / "netlist.json"
    program.write_text(f"#!{sys.executable}\n{STAND_IN}")
    program.chmod(0o755)
    netlist.write_text(json.dumps({"modules": {ecp5.TOP: {"netnames": {}, "cells": {}}}}))
    monkeypatch.setattr(ecp5, "netlist", lambda _: netlist)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("KEMFLOW_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("CALLS", str(tmp_path / "calls"))

    def route(*clocks, timeout_s=60):
        monkeypatch.setenv("CLOCKS", ",".join(map(str, clocks)))
        effort = routing.Effort(len(clocks), timeout_s)
        found = routing.route(Rtl(tmp_path, "top", "", [], {}), effort)
        return found, (tmp_path / "calls").read_text().split()

    return route


@pytest.fixture
def no_work(monkeypatch):
    """Or a refusal that is lost would route a whole core."""
    for module, name in ((cache, "entry"), (runner, "run")):
        monkeypatch.setattr(module, name, lambda *_, **__: pytest.fail("the work began"))


def test_the_options_are_the_yardsticks(shared):
    """A small kernel's clock does not show them all."""
    theirs = (shared / "tools/route.py").read_text()
    for option in re.findall(r"--\S+(?: [^-\s]\S*)?", " ".join(routing._OPTIONS)):
        assert re.search(rf'{re.escape(option)}[ "]', theirs), option


def test_a_kernel_has_a_clock_a_time_and_a_path_through_its_source(
    router, shared, tmp_path, capsys
):
    """One test, so that the kernel is routed once however the tests are shared out."""
    swept = kemflow.sweep(kernel=KERNEL, lanes=4, route=True, jobs=1, out=tmp_path / "out").best
    capsys.readouterr()
    assert cli.main([*shlex.split(swept.command)[1:], "--json"]) == 0
    printed, said = capsys.readouterr()
    data, found = json.loads(printed), kemflow.synth(KERNEL, route=True).routing
    assert "routing" not in said  # it was in the cache
    assert {name: data[name] for name in swept.figures} == swept.figures
    assert (data["mhz"], data["routing"]["part"]) == (found.mhz, "Lattice ECP5-85F")
    assert data["time_us"] == pytest.approx(68 / found.mhz, abs=1e-4)
    assert data["slice_us"] == pytest.approx(data["equivalent_slices"] * data["time_us"], abs=0.02)

    path = found.critical_path
    assert sum(hop.logic_ns + hop.wire_ns for hop in path) == pytest.approx(1000 / found.mhz, 0.01)
    rtl = lowering.lower(sources.top(KERNEL), knobs.configure())
    verilog = "".join(file.read_text() for file in rtl.files)
    in_cpp = [hop for hop in path if ".hpp:" in hop.source]
    assert in_cpp
    for hop in in_cpp:
        net = re.search(r"\.(\w+?_\d+)(_s\d+)?$", hop.net)[1]
        assert re.search(rf" {net}\b.*// {hop.source}\n", verilog)

    for file in rtl.files:  # as if comments had moved every line of the C++
        (tmp_path / file.name).write_text(file.read_text().replace(".hpp:", ".hpp:10"))
    moved = routing.route(replace(rtl, folder=tmp_path), routing.Effort()).critical_path
    assert [hop.source for hop in moved] == [h.source.replace(".hpp:", ".hpp:10") for h in path]
    assert capsys.readouterr().err == ""

    theirs = json.loads(
        run(sys.executable, shared / "tools/route.py", rtl.module, *rtl.files).stdout
    )
    assert found.cells == {name: theirs[name.removeprefix("ecp5_")] for name in routing.CELLS}
    if tools.nextpnr().path.name != tools.NEXTPNR:  # the yardstick never runs a native build
        assert found.mhz == theirs["mhz"]


@pytest.mark.slow
def test_hand_written_verilog_has_a_path_through_its_own_lines(router):
    found = kemflow.synth("inplace_ntt", preset="hand-rtl", route=True).routing
    assert found.cells["ecp5_mult18"] >= 2
    assert len(found.critical_path) > 1
    for hop in found.critical_path:
        file, line = hop.source.split(":")
        [path] = [*HAND_CORE.glob(file), *HAND_TWINS.glob(f"inplace_ntt/{file}")]
        name = hop.net.rpartition(".")[2].partition("[")[0]
        assert name in re.findall(r"\w+", path.read_text().splitlines()[int(line) - 1])


@pytest.mark.slow
def test_a_design_with_too_many_pins_does_not_fit(router, tmp_path):
    ports = "input clk, input [199:0] d, output [199:0] q"
    (tmp_path / "wide.v").write_text(f"module wide({ports}); assign q = ~d; endmodule")
    found = routing.route(Rtl(tmp_path, "wide", "", [], {}), routing.Effort())
    assert found.problem == "it does not fit a Lattice ECP5-85F: it needs 401 pins of 365"
    assert (found.mhz, found.cells["ecp5_ff"]) == (None, 400)


def test_the_clock_is_the_median_and_no_seed_is_routed_twice(stand_in):
    assert stand_in(200)[0].mhz == 200
    found, calls = stand_in(200, 100, 250, 125)
    assert (found.mhz, found.seed_mhz, calls) == (162.5, [200, 100, 250, 125], [*"1234"])
    assert [hop.wire_ns for hop in found.critical_path] == [8]
    assert tools.nextpnr().version == "9.9"


def test_a_design_that_is_too_large_is_stopped_at_once(stand_in, monkeypatch):
    monkeypatch.setenv("MULTIPLIERS", "200")
    found, _ = stand_in("hang")
    assert found.problem == "it does not fit a Lattice ECP5-85F: it needs 200 multipliers of 156"
    assert (found.mhz, found.cells) == (None, {"ecp5_mult18": 200})
    assert stand_in("hang") == (found, ["1"])


def test_a_deadline_is_a_result_that_is_not_kept(stand_in, monkeypatch, capsys):
    monkeypatch.setattr(routing, "_PROGRESS_S", 0)
    assert stand_in(100)[0].mhz == 100
    found, _ = stand_in(100, "hang", timeout_s=3)
    assert (found.mhz, found.seed_mhz) == (None, [100])
    assert re.fullmatch(r"seed 2 did not route .* in 3 s \(4,321 connections left\)", found.problem)
    assert "seed 2 of 2: 4,321 connections left" in capsys.readouterr().err
    assert stand_in(100, 120)[0].mhz == 110


def test_a_router_that_gives_up_is_a_result_and_one_that_breaks_is_an_error(stand_in):
    with pytest.raises(ToolError, match="nextpnr failed: ERROR: out of memory"):
        stand_in("ERROR: out of memory")
    found, _ = stand_in("ERROR: Failed to route arc 0 of net n")
    assert found.problem.endswith("ECP5-85F: Failed to route arc 0 of net n")


def test_synth_fails_without_a_clock_and_keeps_the_cells(router, monkeypatch, capsys):
    unfit = routing.Routing(routing.PART, cells={"ecp5_ff": 7}, problem="it does not fit")
    monkeypatch.setattr(routing, "route", lambda *_: unfit)
    assert cli.main(["synth", "--kernel", KERNEL, "--route", "--json"]) == 1
    data = json.loads(capsys.readouterr().out)
    assert (data["mhz"], data["time_us"], data["failures"]) == (None, None, [unfit.problem])
    assert data["slice_cycles"] == round(68 * (data["lut"] / 4 + data["ff"] / 8))
    assert cli.main(["synth", "--kernel", KERNEL, "--route"]) == 1
    assert capsys.readouterr().out.endswith("FAIL it does not fit\n")


def test_compare_routes_each_core_with_the_effort_asked(router, monkeypatch, capsys):
    def route(rtl, effort):
        assert (rtl.module, effort) == ("kemflow_core", routing.Effort(3, 50))
        return routing.Routing(routing.PART, 125)

    monkeypatch.setattr(routing, "route", route)
    small = "--preset hand-rtl --scheme ML-KEM-512 --only cycles --runs 1 --batch 1 --format csv"
    assert cli.main(f"compare {small} --route --seeds 3 --route-timeout 50".split()) == 0
    printed, said = capsys.readouterr()
    record = next(csv.DictReader(printed.splitlines()))
    assert float(record["routed_us"]) == int(record["cycles"]) / 125
    assert ("nextpnr" in record["tools"], "[2/2] routing of hand-rtl" in said) == (True, True)


@pytest.mark.parametrize("call", ["synth", "compare", "sweep"])
@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"route": "yes"}, "route must be true or false"),
        ({"seeds": 3}, "go with route"),
        ({"route": True, "seeds": 0}, "seeds must be a whole number from 1 to 100"),
        ({"route": True, "seeds": 1.5}, "seeds must be a whole number"),
        ({"route": True, "seeds": True}, "seeds must be a whole number"),
    ],
)
def test_bad_settings_are_refused(no_work, call, settings, message):
    with pytest.raises(UsageError, match=message):
        getattr(kemflow, call)(**settings)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("synth --route --implement", "route is for the open flow"),
        ("synth --route --route-timeout nan", "timeout must be a number of seconds"),
        ("compare --route --flow vitis", "route is for the open flow"),
        ("compare --route --backend pynq-sim", "takes no route"),
        ("compare --route-timeout 5", "go with route"),
        ("compare --route --no-measure --from x", "nothing is to be measured"),
        ("sweep --out x --knob lanes=2 --route --implement", "route is for the open flow"),
        ("sweep --out x --knob lanes=2 --objective slice_us", "unknown figure"),
        ("sweep --out x --from x --route", "--from measures nothing"),
    ],
)
def test_bad_flags_are_refused(no_work, arguments, message, capsys):
    assert cli.main(arguments.split()) == 2
    assert message in capsys.readouterr().err
