"""What a core must get right before it is ranked."""

import hashlib
from collections.abc import Iterator

from .. import kat
from ..device import Device, Kem
from ..errors import InvalidKeyError
from ..schemes import DEFAULT_FAMILY, SCHEMES, SEED_BYTES


def problems(device: Device) -> Iterator[str]:
    """In every scheme: NIST's known answer, implicit rejection, and ML-KEM's checks of a key."""
    for scheme in device.schemes:
        found = [failure.problem for failure in kat.run_published(device, scheme).failures]
        yield from (f"{scheme}: {problem}" for problem in found or _refusals(device.kem(scheme)))


def _refusals(kem: Kem) -> Iterator[str]:
    if kem.name.endswith("-CPA"):  # which rejects nothing
        return
    is_ml_kem = kem.name.startswith("ML-KEM")
    d, z, m = (bytes([byte]) * SEED_BYTES for byte in b"dzm")
    ek, dk = kem.keygen(d=d, z=z)
    key, ct = kem.encaps(ek, m=m)
    for forged in (bytes([ct[0] ^ 1]) + ct[1:], ct[:-1] + bytes([ct[-1] ^ 1])):
        # FIPS 203 Algorithm 18, line 7. Round 3 hashes the ciphertext first.
        hashed = z + (forged if is_ml_kem else hashlib.sha3_256(forged).digest())
        given = kem.decaps(dk, forged)
        if SCHEMES[kem.name].family != DEFAULT_FAMILY:
            # Each family has a hash of its own, but in all of them the key must follow z.
            if given in (key, kem.decaps(kem.keygen(d=d, z=m)[1], forged)):
                yield "a forged ciphertext is not rejected"
        elif given != hashlib.shake_256(hashed).digest(SEED_BYTES):
            yield "a forged ciphertext does not give the rejection key"
    if not is_ml_kem:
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
