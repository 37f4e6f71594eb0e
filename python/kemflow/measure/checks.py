"""What a core must get right before it is ranked."""

import hashlib
from collections.abc import Iterator

from ..device import Device, Kem
from ..errors import InvalidKeyError
from ..schemes import SEED_BYTES, is_cpa, schemes_of
from ..vectors import kat


def problems(device: Device) -> Iterator[str]:
    """In each scheme of its family: NIST's answer, implicit rejection, and ML-KEM's key checks."""
    for scheme in schemes_of(device.family):
        if scheme not in device.schemes:
            yield f"{scheme}: the core lacks it"
            continue
        found = [failure.problem for failure in kat.run_published(device, scheme).failures]
        yield from (f"{scheme}: {problem}" for problem in found or _refusals(device.kem(scheme)))


def _refusals(kem: Kem) -> Iterator[str]:
    if is_cpa(kem.name):  # which rejects nothing
        return
    d, z, m = (bytes([byte]) * SEED_BYTES for byte in b"dzm")
    ek, dk = kem.keygen(d=d, z=z)
    ct = kem.encaps(ek, m=m)[1]
    for forged in (bytes([ct[0] ^ 1]) + ct[1:], ct[:-1] + bytes([ct[-1] ^ 1])):
        if kem.decaps(dk, forged) != _rejection_key(kem.name, z, forged):
            yield "a forged ciphertext does not give the rejection key"
    if not kem.name.startswith("ML-KEM"):
        return
    at = len(dk) - 2 * SEED_BYTES  # H(ek)
    wrong_hash = dk[:at] + bytes([dk[at] ^ 1]) + dk[at + 1 :]
    outcomes = {  # FIPS 203, sections 7.2 and 7.3
        "ek": kem.encaps_many([b"\xff\xff" + ek[2:]], m=[m], return_exceptions=True)[0],
        "dk": kem.decaps_many([wrong_hash], [ct], return_exceptions=True)[0],
    }
    for name, outcome in outcomes.items():
        if not isinstance(outcome, InvalidKeyError):
            yield f"an invalid {name} is accepted"


def _rejection_key(scheme: str, z: bytes, ciphertext: bytes) -> bytes:
    """FIPS 203 Algorithm 18, line 7. The older schemes have KDF(z, H(c)) instead."""
    if scheme.startswith("ML-KEM"):
        return _shake(z + ciphertext)
    if scheme.startswith("NewHope"):
        return _shake(z + _shake(ciphertext))
    h = hashlib.sha256 if "-90s" in scheme else hashlib.sha3_256
    hashed = z + h(ciphertext).digest()
    return h(hashed).digest() if "-90s" in scheme or scheme.endswith("-r1") else _shake(hashed)


def _shake(data: bytes) -> bytes:
    return hashlib.shake_256(data).digest(SEED_BYTES)
