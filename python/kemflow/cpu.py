"""The same operations in a CPU library, `cryptography`, to set a device's times beside."""

import os
import platform
from collections.abc import Callable
from typing import Any

import cryptography
from cryptography.exceptions import UnsupportedAlgorithm

LIBRARY = f"cryptography {cryptography.__version__} on one {platform.machine()} core"
_CLASSES = {"ML-KEM-768": "MLKEM768", "ML-KEM-1024": "MLKEM1024"}
_SEED_BYTES = 64  # d and z
SCHEMES = tuple(_CLASSES)
LACKING = (
    f"cryptography has only {' and '.join(SCHEMES)}, and only in its recent releases; this is "
    f"{cryptography.__version__}, and `pip install --upgrade cryptography` gets the newest"
)


def workload(scheme: str, jobs: int) -> dict[str, Callable[[slice], object]]:
    """Like `bench.workload`, or empty if the library lacks the scheme.

    It cannot read an expanded dk. So its decaps starts from a key that it has parsed already,
    which favours it: the device parses and checks dk in every job.
    """
    try:
        from cryptography.hazmat.primitives.asymmetric import mlkem  # noqa: PLC0415

        private: Any = getattr(mlkem, f"{_CLASSES[scheme]}PrivateKey")
        public: Any = getattr(mlkem, f"{_CLASSES[scheme]}PublicKey")
        dks = [private.generate() for _ in range(jobs)]
    except (ImportError, KeyError, UnsupportedAlgorithm):
        return {}
    eks = [dk.public_key().public_bytes_raw() for dk in dks]
    sent = [(dk, dk.public_key().encapsulate()[1]) for dk in dks]

    def keygen() -> object:
        dk = private.from_seed_bytes(os.urandom(_SEED_BYTES))  # faster than its `generate`
        return dk.public_key().public_bytes_raw()

    return {
        "keygen": lambda part: [keygen() for _ in eks[part]],
        "encaps": lambda part: [public.from_public_bytes(ek).encapsulate() for ek in eks[part]],
        "decaps": lambda part: [dk.decapsulate(ct) for dk, ct in sent[part]],
    }
