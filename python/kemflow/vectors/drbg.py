"""The generator behind NIST's known-answer files: CTR_DRBG on AES-256, with no derivation."""

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from ..schemes import is_cpa

SEED_BYTES = 48
_KEY_BYTES, _BLOCK_BYTES = 32, 16


class Drbg:
    """For test vectors only. Real keys take their randomness from the operating system."""

    def __init__(self, seed: bytes) -> None:
        self._key, self._counter = bytes(_KEY_BYTES), 0
        self._update(seed)

    def draw(self, size: int) -> bytes:
        drawn = self._encrypt(bytes(size))
        self._update(bytes(SEED_BYTES))
        return drawn

    def _update(self, data: bytes) -> None:
        state = self._encrypt(data)
        self._key, self._counter = state[:_KEY_BYTES], int.from_bytes(state[_KEY_BYTES:], "big")

    def _encrypt(self, data: bytes) -> bytes:
        first = ((self._counter + 1) % 2**128).to_bytes(_BLOCK_BYTES, "big")
        self._counter += -(-len(data) // _BLOCK_BYTES)
        return Cipher(algorithms.AES(self._key), modes.CTR(first)).encryptor().update(data)


def record_seeds(count: int) -> list[bytes]:
    """The `seed` fields of the first records of every NIST file."""
    generator = Drbg(bytes(range(SEED_BYTES)))
    return [generator.draw(SEED_BYTES) for _ in range(count)]


def randomness_z_first(seed: bytes) -> dict[str, bytes]:
    """As Botan draws them for ML-KEM."""
    generator = Drbg(seed)
    return {name: generator.draw(32) for name in "zdm"}


def randomness(seed: bytes, scheme: str) -> dict[str, bytes]:
    """A record's d, z and m. ML-KEM draws d and z at once, which gives another z."""
    generator = Drbg(seed)
    if scheme.startswith("ML-KEM"):
        both = generator.draw(64)
    else:
        both = generator.draw(32) + generator.draw(32)
    if is_cpa(scheme):  # it has no z, so m is the second draw
        return {"d": both[:32], "z": bytes(32), "m": both[32:]}
    return {"d": both[:32], "z": both[32:], "m": generator.draw(32)}
