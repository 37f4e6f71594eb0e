"""The notebooks as PYNQ delivers them, and the comparison that they share with `kemflow bench`."""

import json
import sys
from argparse import Namespace
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from kemflow._base import paths
from kemflow.cli import bench, common
from support import kemflow_command, run

BACKENDS = [None, "pynq-sim"]


def outputs(name, backend, folder):
    notebook = nbformat.read(paths.NOTEBOOKS / f"{name}.ipynb", 4)
    [choice] = [cell for cell in notebook.cells if cell.source == "BACKEND = None"]
    choice.source = f"BACKEND = {backend!r}"
    NotebookClient(notebook, timeout=900, resources={"metadata": {"path": folder}}).execute()
    return [output for cell in notebook.cells for output in cell.get("outputs", ())]


def test_pynq_delivers_them(tmp_path):
    command = [Path(sys.executable).with_name("pynq"), "get-notebooks", "kemflow"]
    run(*command, "--ignore-overlays", "--path", tmp_path, cwd=tmp_path)
    delivered = sorted(path.name for path in tmp_path.rglob("*.ipynb"))
    assert delivered == ["1_key_exchange.ipynb", "2_throughput.ipynb"]


@pytest.mark.parametrize("backend", BACKENDS)
def test_the_key_exchange(fabric_server, tmp_path, backend):
    text = json.dumps(outputs("1_key_exchange", backend, tmp_path))
    for line in ("They agree: True", "They still agree: False", "index 1: ", "32 key pairs in"):
        assert line in text
    assert f"kemflow.Device {backend or 'cosim'}:" in text


@pytest.mark.parametrize("backend", [None, pytest.param("pynq-sim", marks=pytest.mark.slow)])
def test_the_plots(fabric_server, tmp_path, backend):
    shown = outputs("2_throughput", backend, tmp_path)
    assert sum("image/png" in output.get("data", ()) for output in shown) == 2


def test_bench_gives_a_simulator_no_time(fabric_server):
    arguments = ["bench", "--backend", "pynq-sim", "--scheme", "mlkem768", "--runs", "1"]
    data = json.loads(kemflow_command(*arguments, "--batch", "4", "--json").stdout)
    assert (data["origin"], len(data["times"])) == ("open flow", 6)
    for row in data["times"]:
        assert row["call_seconds"] is row["device_seconds"] is None
        assert row["cycles"] > 0 < row["cpu_seconds"]


def test_bench_splits_a_boards_time(pynq_sim, monkeypatch):
    monkeypatch.setattr(pynq_sim, "simulated", False)
    monkeypatch.setattr(pynq_sim, "close", lambda: None)
    monkeypatch.setattr(common, "device_of", lambda *_: pynq_sim)
    defaults = {"flow": "open", "part": None, "clock_mhz": None, "preset": None, "set": []}
    report = bench.run(Namespace(scheme=["Kyber512"], runs=1, batch=2, **defaults))
    assert report.data["origin"] == "board"
    assert "host, us" in report.text
    assert "A CPU time is missing" in report.text
    for row in report.data["times"]:
        assert row["device_seconds"] == pytest.approx(row["cycles"] / 100e6, rel=1e-4)
        assert row["device_seconds"] < row["call_seconds"]
