"""Cycles that no design with a build's resources can beat. They are counts, not measurements."""

from collections.abc import Mapping
from typing import Any

from ..knobs import network_of
from ..schemes import DEFAULT_FAMILY, SCHEMES, SEED_BYTES

_ROUNDS = 24
_RATE = 136  # bytes, of H, J and the PRF
_MATRIX_BLOCKS = 3  # the fewest for 256 candidates
_HAND_RTL = {"sponges": 1, "butterflies": 2}  # what it has, though it reports no knobs


def permutations(scheme: str, operation: str) -> tuple[int, int]:
    """Keccak permutations: in all, and in the longest chain that must run in turn."""
    sizes, k = SCHEMES[scheme], _rank(scheme)
    key_hash, ciphertext_hash = _blocks(sizes.ek_bytes), _blocks(sizes.ciphertext_bytes)
    secret = k * (2 if k == 2 else 1)  # eta = 3 takes two blocks
    matrix = _MATRIX_BLOCKS * k * k
    if operation == "keygen":
        return 1 + 2 * secret + matrix + key_hash, 2 + key_hash
    encrypt = 1 + secret + k + 1 + matrix  # with G
    if scheme.startswith("ML-KEM"):
        if operation == "encaps":
            return key_hash + encrypt, key_hash + 2
        rejection = _blocks(SEED_BYTES + sizes.ciphertext_bytes)
        return key_hash + encrypt + rejection, max(key_hash, rejection)
    if operation == "encaps":
        return 1 + key_hash + encrypt + ciphertext_hash + 1, key_hash + 2 + ciphertext_hash + 1
    return encrypt + ciphertext_hash + 1, ciphertext_hash + 1


def products(scheme: str, operation: str) -> int:
    """Of two polynomials."""
    k = _rank(scheme)
    return k * (k + {"keygen": 0, "encaps": 1, "decaps": 2}[operation])


def least_cycles(knobs: Mapping[str, Any], scheme: str, operation: str) -> int | None:
    """The most that the sponges, the multiplier or a port needs, were all else free.

    `knobs` are a build's, or those that a core reports.
    """
    if SCHEMES[scheme].family != DEFAULT_FAMILY:  # the others hash and multiply otherwise
        return None
    sizes, knobs = SCHEMES[scheme], knobs or _HAND_RTL
    total, serial = permutations(scheme, operation)
    port_bytes = {
        "keygen": sizes.dk_bytes,
        "encaps": sizes.ek_bytes + sizes.ciphertext_bytes,
        "decaps": sizes.dk_bytes + sizes.ciphertext_bytes,
    }
    permutation = _ROUNDS / knobs.get("keccak_rounds", 1)
    if network_of(knobs) == "small":  # a pair of coefficients takes four multiplications
        lanes = knobs["butterflies"] / 2
    else:
        lanes = knobs["lanes"] * knobs["mac_ratio"]
    return int(
        max(
            permutation * total / knobs["sponges"],
            permutation * serial,
            products(scheme, operation) * 256 / lanes,
            port_bytes[operation] / 8,
        )
    )


def _rank(scheme: str) -> int:
    return SCHEMES[scheme].ek_bytes // 384


def _blocks(message_bytes: int) -> int:
    return message_bytes // _RATE + 1
