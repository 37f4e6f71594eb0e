"""Each technique computes the same, and each knob changes the circuit."""

import re
import subprocess
from dataclasses import replace

import pytest

from kemflow import compiler, knobs
from kemflow.flow import lowering, sources, tools
from kemflow.sim import regression
from support import BENCHES

pytestmark = pytest.mark.usefixtures("flow")
SLOW = pytest.mark.slow
SMALL_KERNELS = [kernel for kernel in sources.KERNELS if kernel != "core"]


def configured(settings):
    chosen = dict(setting.split("=") for setting in settings.split())
    return knobs.configure(chosen.pop("preset", "balanced"), chosen)


def assert_passes(verdict):
    assert verdict.passed, verdict.output


def verilog(kernel, config):
    """Without the comments, which name lines of the source."""
    files = lowering.lower(sources.top(kernel), config).files
    return "".join(re.sub(r"//.*", "", path.read_text()) for path in files)


@pytest.mark.parametrize("sums", ["eager", pytest.param("lazy", marks=SLOW)])
def test_each_policy_over_its_whole_range(sums):
    top = replace(sources.top("modular"), bench=BENCHES / "policy_range.cpp")
    assert_passes(regression.csim(top, configured(f"ntt_sums={sums}")))


MANY = "ntt_sums=lazy twiddles=computed"


@pytest.mark.parametrize(
    ("kernel", "settings"),
    [
        ("inplace_ntt", f"{MANY} butterflies=4 merged_layers=2 reduction=montgomery ntt_ram=bram"),
        ("mac", "lanes=2 pointwise=karatsuba mac_sums=eager multiplier=fabric vector_banks=2"),
        *(
            pytest.param(*case, marks=SLOW)
            for case in (
                ("inplace_ntt", "butterflies=8 merged_layers=3 reduction=plantard jitter=1"),
                ("inplace_ntt", "butterflies=8 period_ns=2.5"),
                ("ntt", f"{MANY} lanes=2 delay_registers=16 ntt_ram=bram"),
                ("intt", f"{MANY} lanes=2 reduction=barrett"),
                ("shared_ntt", MANY),
                ("mac", "pointwise=asymmetric twiddles=computed vector_ram=lutram jitter=1"),
                ("mac", "pointwise=schoolbook reduction=plantard"),
                ("encode", "reduction=barrett"),
                ("encode", "table_factors=0"),
                ("ntt", "table_factors=0"),
                ("intt", "table_factors=32"),
                ("sponge", "keccak_rounds=3"),
                ("core", "ntt=inplace keccak_rounds=2 fifo_depth=1 matrix_depth=2 jitter=1"),
                ("core", "transforms=1 butterflies=4 pointwise=asymmetric jitter=2"),
            )
        ),
    ],
)
def test_policies_together_on_the_rtl_under_stalls(kernel, settings):
    assert_passes(regression.cosim(sources.top(kernel), configured(settings), 30))


@pytest.mark.parametrize(
    "settings",
    [
        "preset=compact ntt=inplace reduction=barrett keccak_rounds=2 fifo_depth=1 matrix_depth=2",
        pytest.param(f"preset=fast {MANY} butterflies=8 pointwise=asymmetric", marks=SLOW),
    ],
)
def test_the_core_with_an_in_place_transform(settings):
    assert_passes(regression.csim(sources.top("core"), configured(settings)))


def another_value(knob):
    return next(v for v in reversed(knob.choices) if v != knobs.PRESETS["balanced"][knob.name])


def with_one_change(knob):
    """The configurations before and after. Merged layers need more butterflies."""
    base = {"butterflies": 8} if knob.name == "merged_layers" else {"lanes": 2}
    if knob.name in ("family", "network"):  # which fix the lanes
        base = {}
    if knob.name in ("reduction", "twiddles", "multiplier", "table_factors"):  # from no tables
        base["table_factors"] = 0
    changed = base | {knob.name: another_value(knob)}
    return knobs.configure(overrides=base), knobs.configure(overrides=changed)


@SLOW
@pytest.mark.parametrize("name", [name for name, knob in knobs.KNOBS.items() if knob.in_source])
def test_a_knob_changes_each_kernel_that_it_names(name):
    knob = knobs.KNOBS[name]
    before, after = with_one_change(knob)
    if name == "reduction":  # the one value that differs from `mixed` in every kernel
        after = knobs.configure(overrides={"lanes": 2, "table_factors": 0, name: "barrett"})
        before = knobs.configure(overrides={"lanes": 2, "table_factors": 0, name: "plantard"})
    for kernel in knob.kernels or ["core"]:
        assert verilog(kernel, after) != verilog(kernel, before), kernel


@SLOW
@pytest.mark.parametrize("kernel", SMALL_KERNELS)
def test_no_other_knob_changes_a_kernel(kernel):
    base = knobs.configure(overrides={"lanes": 2})
    others = {n: another_value(k) for n, k in knobs.KNOBS.items() if not k.affects(kernel)}
    others |= {
        "network": "streaming",
        "transforms": 2,
    }  # the shared pipeline does not compile at every width
    changed = replace(base, knobs={**base.knobs, **others})
    assert verilog(kernel, changed) == verilog(kernel, base)


def test_what_cannot_be_built_does_not_compile(tmp_path):
    """For those who take the headers without the registry."""
    (tmp_path / "wrong.cpp").write_text(
        """#include "tops/tops.hpp"
        kem::BankWalk<7, 2, 2, 1> merged;
        kem::BankWalk<7, 2, 1, 4> loaded;
        auto narrowed = kem::Bounded<4096>{0}.within<4095>();
        auto scaled = kem::Modular<top::Ring>::divide_by_power_of_two<7, 3329 * 128>(0);
        """
    )
    includes = [f"-I{sources.HLS}", *(f"-I{compiler.INCLUDE / f}" for f in ("common", "sim"))]
    command = [tools.clang().path, "-std=c++14", "-fsyntax-only", *includes, tmp_path / "wrong.cpp"]
    errors = subprocess.run(
        command, capture_output=True, text=True, check=False, timeout=120
    ).stderr
    reasons = ("as many banks", "a bank for each", "may not fit", "one correction must be enough")
    assert [reason for reason in reasons if reason not in errors] == []
