"""`kemflow compare` with AMD's tools, and its results carried to a machine without them."""

import json
import re

import kemflow
from kemflow import knobs
from kemflow.flow import lowering, sources

SMALL = ("--scheme", "Kyber512", "--runs", "1", "--batch", "1")


def test_vivado_routes_both_cores_and_gives_their_times(flow, site):
    options = ("--implement", "--part", "xc7a35tcpg236-1", "--commit", "abc123", *SMALL)
    data = site.with_open_tools().report("compare", "--preset", "balanced", "hand-rtl", *options)
    (site.folder / "server.json").write_text(json.dumps(data))
    here = {"presets": "balanced", "schemes": "Kyber512", "only": "cycles", "runs": 1, "batch": 1}
    comparison = kemflow.compare(saved=site.folder / "server.json", **here)

    local, hls, by_hand = comparison.measured
    assert (local.origin, local.mhz, local.timings) == ("open flow", None, hls.timings)
    for row in (hls, by_hand):
        assert (row.origin, row.commit, row.part) == ("Vivado", "abc123", "xc7a35tcpg236-1")
        assert (row.tools["Vivado"], row.cells.lut, row.logic_delay_ns) == ("2025.1", 101, None)
        assert 1000 / 6.15 < row.mhz <= 1000 / 6
    keygen_us = by_hand.timings[0].cycles / by_hand.mhz
    unpadded = re.sub(" +", " ", comparison.markdown())
    assert f"| hand-rtl | Kyber512 | {by_hand.mhz} | {keygen_us:.1f} |" in unpadded


def test_vitis_gives_estimates_and_the_cycles_of_its_own_verilog(flow, site, verilog):
    for path in lowering.lower(sources.top("core"), knobs.configure()).files:
        text = re.sub(r"\bmodule kemflow_core\b", "module lowered_core", path.read_text())
        (verilog / f"lowered_{path.name}").write_text(text)
    arguments = ("compare", "--flow", "vitis", "--preset", "balanced", *SMALL)
    [row] = site.with_open_tools().report(*arguments, STANDIN_VERILOG=str(verilog))["measured"]
    assert (row["origin"], row["compiler"], row["mhz"]) == ("Vitis HLS", "Vitis HLS", None)
    assert (row["tools"]["Vitis HLS"], row["estimated_period_ns"]) == ("2025.1", 6.5)
    assert row["cells"] == {"lut": 11, "ff": 22, "dsp": 2, "bram36": 1.5}
    assert [timing["cycles"] > 0 for timing in row["timings"]] == [True] * 3


def test_a_row_outlives_a_later_failure_and_needs_no_open_tool(site):
    """The stand-in of Vitis leaves no Verilog, so the second design fails."""
    options = ("--flow", "vitis", "--implement", "--only", "cells", "--out", "out")
    done = site.kemflow("compare", "--preset", "hand-rtl", "balanced", *options)
    assert (done.returncode, (site.folder / "out").exists()) == (3, False)
    kept = re.search(r"the row of hand-rtl is also in (.*)", done.stderr)[1]
    [row] = kemflow.compare(saved=kept, measure=False).measured
    assert (row.design, row.origin, row.cells.ff) == ("hand-rtl", "Vivado", 202)


def test_a_missing_tool_is_named_before_any_other_runs(bare):
    bare.install("2025.1", "vitis-run")
    done = bare.kemflow("compare", "--flow", "vitis", "--implement", "--only", "cells")
    assert done.returncode == 3
    assert done.stderr.startswith("kemflow: error: Vivado is not on the path")
