"""A family reaches AMD's tools, on stand-ins."""

import sys

import pytest

from kemflow.bitstream import manifest
from support import run

FAMILY, MACRO = "kyber-90s-r2", "-DKEMFLOW_FAMILY=kyber_90s_r2"
pytestmark = pytest.mark.slow


def flags_of(calls):
    return [call[-1].split() for call in calls if call[0] == "add_files" and "-cflags" in call]


def test_vitis_gets_the_macro_and_the_headers(site):
    site.report("cosim", "--flow", "vitis", "--kernel", "core", "--set", f"family={FAMILY}")
    assert [MACRO in flags for flags in flags_of(site.recorded())] == [True, True]
    assert (site.run_folder / "hls/families/kyber_90s.hpp").is_file()


def test_the_scripts_build_the_familys_overlay(site):
    design = ("--board", "pynq-z2", "--set", f"family={FAMILY}")
    site.report("overlay", *design, "--out", "kit", "--scripts-only")
    kit = site.folder / "kit"
    run(sys.executable, "-S", kit / "build.py", env={**site.environment, "STANDIN_FAULT": ""})
    texts = [path.read_text() for path in kit.rglob("calls.txt")]
    flags = flags_of(line.split("\t") for text in texts for line in text.splitlines())
    assert flags
    assert all(MACRO in each for each in flags)
    assert manifest.read(kit / "overlay/kemflow.json").knobs["family"] == FAMILY
