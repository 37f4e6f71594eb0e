"""Fixtures for the tests of AMD's tools."""

import shutil

import pytest

from support import unavailable
from support.site import WRAPPER, Site


@pytest.fixture(scope="session")
def tclsh():
    return shutil.which("tclsh") or unavailable("tclsh is missing")


@pytest.fixture
def bare(tmp_path, tclsh):
    return Site(tmp_path, tclsh)


@pytest.fixture
def site(bare):
    return bare.install("2025.1", "vitis-run", "vivado", "v++")


@pytest.fixture
def verilog(tmp_path):
    folder = tmp_path / "verilog"
    folder.mkdir()
    (folder / "kemflow_core.v").write_text(WRAPPER)
    (folder / "kemflow_core_mask_ROM_AUTO_1R.dat").write_text(
        "0000000000000001\nFEDCBA9876543210\n"
    )
    return folder
