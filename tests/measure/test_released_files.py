"""Files that version 0.1.0 wrote, with made-up figures, open whole and are written back."""

import json
import shutil

import kemflow
from kemflow import sweeping
from kemflow.sweeping import plan, reading, store
from support.released import RELEASED, lost, released


def test_comparison_results():
    rows = kemflow.compare(saved=RELEASED / "comparison.json", measure=False).data()["measured"]
    assert [row["origin"] for row in rows][1:] == ["open flow", "Vitis HLS", "Vivado", "board"]
    assert lost(released("comparison.json")["measured"], rows) == []


def test_sweep_results():
    results = sweeping.load(RELEASED)
    assert [point.status for point in results.points] == ["ok", "timeout"]
    assert lost(released("results.json"), results.data()) in ([], [".kemflow"])


def test_a_sweep_file_and_its_points(tmp_path):
    shutil.copytree(RELEASED / "points", tmp_path / "points")
    sweep = plan.of(reading.sweep_file(RELEASED / "sweep.toml"), {})
    assert (sweep.goal, sweep.space.size) == (sweeping.load(RELEASED).goal, 2)

    kept = store.Store(tmp_path, sweep.method, {"made-up": "1"})
    points = kept.points()
    shutil.rmtree(tmp_path / "points")
    assert len([kept.save(point, "") for point in points]) == 3
    for path in (RELEASED / "points").iterdir():
        again = json.loads((tmp_path / "points" / path.name).read_text())
        assert lost(released(path), again) == []
