"""The registry of knobs."""

import json
import re

import pytest

from kemflow import knobs
from kemflow.bitstream import manifest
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
    then = knobs.configure("compact", {"sponges": 2, "pointwise": "toeplitz", "table_factors": 0})
    assert (then.knobs["network"], then.knobs["lanes"]) == ("streaming", 2)
    assert knobs.configure(built.preset, built.knobs) == then


@pytest.mark.parametrize("knob", knobs.KNOBS.values(), ids=knobs.KNOBS)
def test_a_knob_takes_its_values_as_text_and_no_others(knob):
    assert (knob.choices is None) != (knob.limits is None)
    for value in knob.choices or knob.limits:
        assert knob.parse(str(value)) == value
    for value in ("-1", "nan", "", "2 -DX", None, True):
        with pytest.raises(UsageError, match=f"{knob.name} must be {knob.allowed}, not"):
            knob.parse(value)


def test_the_knobs_of_a_kernel():
    assert knobs.affecting("core") == [name for name in knobs.KNOBS if name != "field_prime"]
    assert "field_prime" in knobs.affecting("field")
    assert "lanes" in knobs.affecting("ntt")
    assert "lanes" not in knobs.affecting("sponge")
    for knob in knobs.KNOBS.values():
        assert set(knob.kernels or ()) <= set(sources.KERNELS)


@pytest.mark.parametrize(
    ("chosen", "reason"),
    [
        ({"transforms": 1}, "transforms=1 needs lanes=2 or ntt=inplace"),
        ({"ntt": "pipeline", "butterflies": 4}, "need ntt=inplace"),
        ({"merged_layers": 2}, "merged_layers=2 needs butterflies=4 or more"),
        ({"butterflies": 4, "merged_layers": 3}, "merged_layers=3 needs butterflies=8 or more"),
        ({"ntt": "inplace", "lanes": 8}, "lanes=8 needs butterflies=4 or more"),
        ({"ntt": "inplace", "delay_registers": 8}, "has no delay lines"),
        ({"field_prime": 0, "reduction": "plantard"}, "needs reduction=mixed or barrett"),
        ({"network": "small", "sponges": 2}, "4 butterflies, so sponges must be 1"),
        ({"network": "small", "lanes": 8}, "4 butterflies, so lanes must be 4"),
        ({"network": "small", "family": "newhope"}, "so network must be streaming"),
        ({"reduction": "barret"}, "must be mixed, barrett, montgomery or plantard, not 'barret'"),
        ({"twidles": "rom"}, "did you mean twiddles"),
    ],
)
def test_what_is_impossible_is_refused_with_the_reason(chosen, reason):
    with pytest.raises(UsageError, match=reason):
        knobs.configure(overrides=chosen)


def test_a_setting_of_the_streaming_network_chooses_it():
    released = {"lanes": 2, "transforms": 1, "ntt": "pipeline", "butterflies": 2, "frugal": 1}
    config = knobs.configure("compact", {"reduction": "barrett"})
    assert config.knobs.items() >= {"network": "streaming", **released}.items()
    wider = knobs.configure("compact", {"lanes": 4, "transforms": 2})
    assert str(wider) == "compact network=streaming lanes=4 transforms=2"
    assert knobs.configure(wider.preset, wider.changes) == wider


def test_the_small_networks_lanes_follow_its_butterflies():
    config = knobs.configure("tiny", {"butterflies": 8})
    assert str(config) == "tiny butterflies=8"
    assert config.knobs["lanes"] == 8
    assert knobs.configure(config.preset, config.changes) == config
    assert knobs.configure(config.preset, config.knobs) == config
    assert knobs.configure("fast", {"network": "small"}).knobs["butterflies"] == 8


def test_butterflies_choose_the_in_place_transform():
    config = knobs.configure(overrides={"butterflies": 4, "transforms": 1})
    assert str(config) == "balanced transforms=1 ntt=inplace butterflies=4"
    assert knobs.configure(config.preset, config.knobs) == config


def test_the_headers_default_to_the_default_preset():
    macros = re.findall(r"#define (\w+) (\w+)", (sources.HLS / "knobs.hpp").read_text())
    assert {f"-D{name}={value}" for name, value in macros} == set(
        knobs.configure().compiler_flags()
    )


def test_the_manual_has_the_registry():
    manual = (sources.HLS.parent / "docs/knobs.md").read_text().partition("\n## ")[0]
    rows = [line for line in manual.splitlines() if line.startswith("| `")]

    def row(knob):
        presets = [str(values[knob.name]) for values in knobs.PRESETS.values()]
        kernels = "all" if knob.kernels is None else ", ".join(knob.kernels) or "none"
        return f"| `{knob.name}` | {' | '.join([knob.allowed, *presets, knob.meaning, kernels])} |"

    assert rows == [row(knob) for knob in knobs.KNOBS.values()]
