"""The readers, on real reports."""

import json
import re
from dataclasses import asdict

import pytest

from kemflow import ToolError
from kemflow.amd import hls_reports, interfaces, vivado_reports


def estimate(path):
    return json.loads(json.dumps(asdict(hls_reports.read_estimate(path))))


def summary(path):
    read = hls_reports.read_summary(path)
    return {"part": read.part, "top": read.rows[0].name, **asdict(read.rows[0])}


def kernel(path):
    read = interfaces.read_kernel(path)
    return {**asdict(read), "args": {name: f"0x{at:X}" for name, at in read.arguments.items()}}


def handoff(path):
    read = interfaces.read_handoff(path)
    [ip] = [module for module in read.modules if ":hls:" in module.vlnv.lower()]
    registers = {name: hex(at) for name, at in ip.registers.items()}
    found = {"ip": ip.name, "vlnv": ip.vlnv, "base": f"0x{ip.base:X}", "registers": registers}
    return {**asdict(read), **found, "pl0_mhz": read.clock_mhz}


def timing(path):
    read = vivado_reports.read_timing(path)
    [(clock, period_ns)] = read.periods_ns.items()
    return {**asdict(read), "clock": clock, "period_ns": period_ns}


def utilisation(path):
    read = vivado_reports.read_utilisation(path)
    return {**asdict(read), "bram_tiles": read.bram36}


READERS = {
    "hls xml": estimate,
    "hls module report": estimate,
    "hls summary": summary,
    "kernel.xml": kernel,
    "hwh": handoff,
    "vivado timing summary": timing,
    "vivado utilization": utilisation,
}


@pytest.fixture(scope="module")
def samples(shared):
    """Each file, with its reader and its values."""
    folder = shared / "reports"
    expected = json.loads((folder / "expected.json").read_text())
    assert {p.name for p in folder.iterdir()} == {*expected, "expected.json", "SOURCES.tsv"}
    return [
        (folder / name, READERS[values.pop("kind")], values) for name, values in expected.items()
    ]


def test_every_sample_gives_its_values(samples):
    for path, read, values in samples:
        found = read(path)
        assert {name: found[name] for name in values} == values, path.name


def test_slices_and_the_rows_below_the_top(shared):
    folder = shared / "reports"
    slices = [
        utilisation(folder / f"vivado_util_{f}.rpt")["slices"] for f in ("7series", "ultrascale")
    ]
    assert slices == [143, 83]
    rows = hls_reports.read_summary(folder / "csynth_tasks_kv260_summary.rpt").rows
    [row] = [row for row in rows if row.name == "mwj_offset_2ul_s"]
    assert (row.pipeline, row.interval, row.issue) == ("yes(flp)", 2, None)


def test_a_handoff_need_not_name_a_board(shared, tmp_path):
    text = (shared / "reports/z2_maxi.hwh").read_text()
    (tmp_path / "part.hwh").write_text(re.sub(r' BOARD="[^"]*"', "", text))
    read = interfaces.read_handoff(tmp_path / "part.hwh")
    assert (read.board, read.device) == (None, "7z020")


def test_a_truncated_file_is_refused_by_name(samples, tmp_path):
    for path, read, _ in samples:
        data, cut = path.read_bytes(), tmp_path / path.name
        for tenths in range(10):
            size = len(data) * tenths // 10
            for end in (size, data.rfind(b"\n", 0, size) + 1):
                cut.write_bytes(data[:end])
                with pytest.raises(ToolError, match=re.escape(f"{cut}: it is cut short")):
                    read(cut)


def test_a_foreign_or_missing_file_is_refused_by_name(samples, tmp_path, rng):
    (tmp_path / "noise.rpt").write_bytes(rng.randbytes(5000))
    others = [(tmp_path / name, None, None) for name in ("noise.rpt", "absent.rpt")]
    for path, right, _ in [*samples, *others]:
        for read in {*READERS.values(), hls_reports.read_cosimulation} - {right}:
            with pytest.raises(ToolError, match=re.escape(str(path))):
                read(path)


@pytest.mark.parametrize(("old", "new"), [("3.993  ", "-0.120 "), ("0.073  ", "-0.004 ")])
def test_negative_slack_is_not_met(shared, tmp_path, old, new):
    text = (shared / "reports/vivado_timing_7series.rpt").read_text()
    (tmp_path / "timing.rpt").write_text(text.replace(old, new, 1))
    assert not vivado_reports.read_timing(tmp_path / "timing.rpt").met
