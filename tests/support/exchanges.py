"""What a working board must do, and what its faults must look like."""

from support import oracle

SCHEME = "ML-KEM-512"
# By fault, what the user may be told. A lost flush leaves the core with a blank for a request.
NO_STATUS = "no status word: a bus error ended the transfer, or memory is stale"
STALE = {"LOST_FLUSH": f"did not finish|{NO_STATUS}", "LOST_INVALIDATE": NO_STATUS}


def check_exchange(device, random, jobs=1, scheme=SCHEME):
    """Every job must agree with itself, and the first and last with the oracle."""
    kem = device.kem(scheme)
    d, z, m = ([random.randbytes(32) for _ in range(jobs)] for _ in range(3))
    eks, dks = zip(*kem.keygen_many(jobs, d=d, z=z), strict=True)
    keys, cts = zip(*kem.encaps_many(eks, m=m), strict=True)
    assert kem.decaps_many(dks, cts) == list(keys)
    for i in {0, jobs - 1}:
        assert (eks[i], dks[i]) == oracle.keygen(scheme, d[i], z[i])
        assert (keys[i], cts[i]) == oracle.encaps(scheme, eks[i], m[i])


def calls(device):
    """By operation, a call that has just worked: so its answer is in memory, to go stale."""
    kem = device.kem(SCHEME)
    ek, dk = kem.keygen()
    ct = kem.encaps(ek)[1]
    return {
        "keygen": kem.keygen,
        "encaps": lambda: kem.encaps(ek),
        "decaps": lambda: kem.decaps(dk, ct),
    }
