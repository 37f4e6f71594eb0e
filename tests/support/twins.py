"""Jobs that share rho, the one input that timing may depend on, and nothing else."""

import hashlib
import random
from functools import cache

from support import flipped, jobs, oracle


def needs_a_fourth_block(rho, first, second):
    data = int.from_bytes(hashlib.shake_128(rho + bytes([first, second])).digest(504), "little")
    return sum(data >> at & 0xFFF < 3329 for at in range(0, 8 * 504, 12)) < 256


@cache
def rho():
    """One for which every parameter set has to replay an entry of the matrix."""
    rng = random.Random(1)
    return next(r for r in iter(lambda: rng.randbytes(32), None) if needs_a_fourth_block(r, 1, 0))


def seeds_of(scheme, d):
    """The rho and sigma that key generation derives."""
    k = {"512": 2, "768": 3, "024": 4}[scheme[-3:]]
    digest = hashlib.sha3_512(d + bytes([k]) * scheme.startswith("ML-KEM")).digest()
    return digest[:32], digest[32:]


def key_pair(scheme, d, z):
    """As key generation makes it, but with our rho."""
    instance = oracle._instance(scheme, d, z)
    instance._G = instance._g = lambda _: (rho(), seeds_of(scheme, d)[1])
    ek, dk = instance.keygen()
    assert ek.endswith(rho())
    return ek, dk


def keygen(scheme, d, z):
    return jobs.job(jobs.KEYGEN, jobs.CODES[scheme], d + z, oracle.keygen(scheme, d, z)[1])


def encaps(scheme, ek, m):
    key, ct = oracle.encaps(scheme, ek, m)
    return jobs.job(jobs.ENCAPS, jobs.CODES[scheme], ek[-32:] + m + ek[:-32], ct + key)


def decaps(scheme, dk, ct):
    key = oracle.decaps(scheme, dk, ct)
    return jobs.job(jobs.DECAPS, jobs.CODES[scheme], dk[-96:] + ct + dk[:-96], key)


@cache
def twins(scheme):
    """By operation, and then by what sets each apart. Every reply has the status 0."""
    rng = random.Random(scheme)
    d, other_d, z, other_z, m, other_m = (rng.randbytes(32) for _ in range(6))
    (ek, dk), (other_ek, other_dk) = key_pair(scheme, d, z), key_pair(scheme, other_d, other_z)
    ct = oracle.encaps(scheme, ek, m)[1]
    s_bytes = len(ek) - 32
    return {
        "keygen": {"first": keygen(scheme, d, z), "z": keygen(scheme, d, other_z)},
        "encaps": {
            "first": encaps(scheme, ek, m),
            "m of zeros": encaps(scheme, ek, bytes(32)),
            "key and m": encaps(scheme, other_ek, other_m),
        },
        "decaps": {
            "first": decaps(scheme, dk, ct),
            "key and m": decaps(scheme, other_dk, oracle.encaps(scheme, other_ek, other_m)[1]),
            "first bit forged": decaps(scheme, dk, flipped(ct)),
            "last bit forged": decaps(scheme, dk, flipped(ct, -1, 7)),
            "random c": decaps(scheme, other_dk, rng.randbytes(len(ct))),
            "s and c of zeros": decaps(scheme, bytes(s_bytes) + dk[s_bytes:], bytes(len(ct))),
        },
    }
