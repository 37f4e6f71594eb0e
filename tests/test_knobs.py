"""The registry of knobs."""

import json

import pytest

from kemflow import knobs, manifest
from kemflow.errors import UsageError
from kemflow.flow import sources

RELEASED_MANIFEST = {
    "format": 1,
    "board": "pynq-z2",
    "part": "xc7z020clg400-1",
    "flow": "open",
    "preset": "compact",
    "knobs": {
        "lanes": 2,
        "sponges": 2,
        "transforms": 1,
        "candidates": 2,
        "mac_ratio": 1,
        "frugal": 1,
        "period_ns": 3.9,
        "jitter": 0,
    },
    "clock_mhz": 100.0,
    "utilisation": {},
    "kemflow": "0.1.0",
}


def test_a_released_manifest_names_the_same_design(tmp_path):
    (tmp_path / "kemflow.json").write_text(json.dumps(RELEASED_MANIFEST))
    built = manifest.read(tmp_path / "kemflow.json")
    assert knobs.configure(built.preset, built.knobs) == knobs.configure("compact", {"sponges": 2})


@pytest.mark.parametrize("knob", knobs.KNOBS.values(), ids=knobs.KNOBS)
def test_a_knob_takes_its_values_as_text_and_no_others(knob):
    assert (knob.choices is None) != (knob.limits is None)
    for value in knob.choices or knob.limits:
        assert knob.parse(str(value)) == value
    for value in ("-1", "nan", "", "2 -DX", None, True):
        with pytest.raises(UsageError, match=f"{knob.name} must be {knob.allowed}, not"):
            knob.parse(value)


def test_the_knobs_of_a_kernel():
    assert knobs.affecting("core") == list(knobs.KNOBS)
    assert "lanes" in knobs.affecting("ntt")
    assert "lanes" not in knobs.affecting("sponge")
    for knob in knobs.KNOBS.values():
        assert set(knob.kernels or ()) <= set(sources.KERNELS)
