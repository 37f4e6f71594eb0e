from collections.abc import Sequence

from .device import Link
from .errors import KemflowError

MAX_BATCH: int

class Scheme:
    name: str
    ek_bytes: int
    dk_bytes: int
    ciphertext_bytes: int

class Run:
    jobs: int
    cycles: int | None
    seconds: float

class Kem:
    scheme: Scheme
    def keygen(self, count: int, /) -> list[tuple[bytes, bytes]]: ...
    def keygen_from(
        self, d: Sequence[bytes], z: Sequence[bytes], /
    ) -> list[tuple[bytes, bytes]]: ...
    def encaps(self, eks: Sequence[bytes], /) -> list[tuple[bytes, bytes] | KemflowError]: ...
    def encaps_from(
        self, eks: Sequence[bytes], m: Sequence[bytes], /
    ) -> list[tuple[bytes, bytes] | KemflowError]: ...
    def decaps(
        self, dks: Sequence[bytes], cts: Sequence[bytes], /
    ) -> list[bytes | KemflowError]: ...

class Transport: ...  # a capsule from another module, which a Device empties

class Device:
    format_version: int
    schemes: list[str]
    knobs: dict[str, int]
    last_run: Run | None
    def __init__(self, link: Link | Transport, /) -> None: ...
    def kem(self, scheme: str, /) -> Kem: ...
    def self_test(self, scheme: str, /) -> None: ...
    def close(self) -> None: ...

def schemes() -> list[Scheme]: ...
def find_scheme(name: bytes, /) -> Scheme: ...
