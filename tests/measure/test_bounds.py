import pytest

from kemflow import knobs
from kemflow.measure import bounds
from kemflow.schemes import OPERATIONS


@pytest.mark.parametrize(
    ("scheme", "permutations", "products"),
    [
        ("ML-KEM-512", [27, 26, 32], [4, 6, 8]),
        ("ML-KEM-768", [43, 44, 53], [9, 12, 15]),
        ("ML-KEM-1024", [69, 70, 82], [16, 20, 24]),
        ("Kyber768", [43, 55, 45], [9, 12, 15]),
    ],
)
def test_the_work_in_each_operation(scheme, permutations, products):
    assert [bounds.permutations(scheme, op)[0] for op in OPERATIONS] == permutations
    assert [bounds.products(scheme, op) for op in OPERATIONS] == products


@pytest.mark.parametrize(
    ("preset", "cycles"),
    [
        ("tiny", [2304, 3072, 3840]),
        ("compact", [1152, 1536, 1920]),
        ("balanced", [1032, 1056, 1272]),
        ("fast", [344, 352, 436]),
    ],
)
def test_the_bound_follows_the_scarcest_resource(preset, cycles):
    values = knobs.PRESETS[preset]
    assert [bounds.least_cycles(values, "ML-KEM-768", op) for op in OPERATIONS] == cycles


def test_more_keccak_rounds_a_cycle_lower_it():
    values = knobs.configure(overrides={"keccak_rounds": 2, "lanes": 8}).knobs
    assert bounds.least_cycles(values, "ML-KEM-768", "keygen") == 43 * 12
