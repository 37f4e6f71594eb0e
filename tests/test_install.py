"""A plain `pip install`, away from the checkout."""

import json
import sys
import zipfile
from email import message_from_bytes

import pytest
from packaging.requirements import Requirement

from support import ROOT, run


def assert_kat_works(source, tmp_path):
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    run(tmp_path / "venv/bin/pip", "install", "--no-compile", source)
    output = run(tmp_path / "venv/bin/kemflow", "kat", "--json", cwd=tmp_path).stdout
    assert json.loads(output)["passed"] == 6


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    [path] = folder.glob("*.whl")
    return path


def test_from_a_wheel(flow, wheel, tmp_path):
    assert_kat_works(wheel, tmp_path)
    sweep = ["sweep", "--kernel", "sample_cbd", "--knob", "lanes=4", "--out", "swept"]
    assert "1 ok" in run(tmp_path / "venv/bin/kemflow", *sweep, cwd=tmp_path).stdout


def test_a_wheel_carries_the_boards_files(wheel):
    with zipfile.ZipFile(wheel) as archive:
        assert {
            "kemflow/overlay-files/shell/kemflow.v",
            "kemflow/overlay-files/counter/kemflow_counter.v",
            "kemflow/project-files/host/CMakeLists.txt",
            "kemflow/project-files/pyproject.toml",
            "kemflow/board/simulated/kemflow.hwh",
            "kemflow/board/simulated/harness/fabric.v",
            "kemflow/notebooks/1_key_exchange.ipynb",
        } <= set(archive.namelist())


@pytest.mark.slow
def test_from_a_git_url(flow, tmp_path):
    assert_kat_works(f"git+{ROOT.as_uri()}", tmp_path)


@pytest.mark.parametrize(
    ("machine", "has_flow"), [("x86_64", True), ("armv7l", False), ("aarch64", False)]
)
def test_a_board_gets_no_flow_dependencies(wheel, machine, has_flow):
    with zipfile.ZipFile(wheel) as archive:
        [name] = [name for name in archive.namelist() if name.endswith("/METADATA")]
        requirements = map(
            Requirement, message_from_bytes(archive.read(name)).get_all("Requires-Dist")
        )
    host = {"sys_platform": "linux", "platform_machine": machine, "extra": ""}
    names = {r.name for r in requirements if not r.marker or r.marker.evaluate(host)}
    flow = {"filelock", "matplotlib", "pyosys", "pyvcd", "scipy"}
    flow |= {"optuna", "pandas", "plotly", "psutil", "tomli"}
    assert names & {*flow, "distributed", "pynq"} == (flow if has_flow else set())
