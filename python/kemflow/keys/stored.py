"""What a key file holds, before the device has expanded or checked it."""

from dataclasses import dataclass, field

from ..errors import InvalidKeyError
from ..schemes import SCHEMES, SEED_BYTES, is_cpa

KEY_SEED_BYTES = 2 * SEED_BYTES  # d, then z
ML_KEM = {name: scheme for name, scheme in SCHEMES.items() if name.startswith("ML-KEM")}


@dataclass(frozen=True)
class StoredKey:
    scheme: str | None  # None for a raw seed, whose size names no parameter set
    seed: bytes | None = field(default=None, repr=False)
    dk: bytes | None = field(default=None, repr=False)
    ek: bytes | None = field(default=None, repr=False)
    is_assumed: bool = False  # raw bytes, taken for ML-KEM though they fit round 3 as well
    is_from_certificate: bool = False

    @property
    def is_private(self) -> bool:
        return self.seed is not None or self.dk is not None

    @property
    def lacks_public(self) -> bool:
        return self.dk is not None and is_cpa(self.scheme or "")


def sized(data: bytes, size: int, what: str) -> bytes:
    if len(data) != size:
        raise InvalidKeyError(f"{what} has {size} bytes, not {len(data)}")
    return data
