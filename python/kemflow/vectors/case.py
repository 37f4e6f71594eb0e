"""A test case, whichever file it came from."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ..errors import UsageError
from ..schemes import SEED_BYTES, Scheme
from . import drbg

# The fields of a case are those of FIPS 203, with NIST's `seed`, and an invalid ciphertext
# `c_bad` with its key `k_bad`. Each operation below runs if the case has all of its fields.
STEPS = (
    ("keygen", ("d", "z"), ("ek", "dk")),
    ("encaps", ("ek", "m"), ("k", "c")),
    ("decaps", ("dk", "c"), ("k",)),
    ("decaps", ("dk", "c_bad"), ("k_bad",)),
)
_FIXED_SIZES = {**dict.fromkeys(("d", "z", "m", "k", "k_bad"), SEED_BYTES), "seed": drbg.SEED_BYTES}


@dataclass(frozen=True)
class Case:
    label: str  # where it is in its file
    fields: dict[str, bytes] = field(repr=False)
    scheme: str | None = None  # if the file says
    key_is_valid: bool | None = None  # for a key check, whose one field is `ek` or `dk`
    spellings: dict[str, str] = field(default_factory=dict)  # the file's names for the fields

    def __post_init__(self) -> None:
        for name, size in _FIXED_SIZES.items():
            if name in self.fields and len(self.fields[name]) != size:
                raise self._wrong_size(name, size)

    def spelling(self, name: str) -> str:
        return self.spellings.get(name, name)

    def values(self, scheme: str) -> dict[str, bytes]:
        """The fields, with the randomness that a seed stands for."""
        if "seed" in self.fields and "d" not in self.fields:
            return self.fields | drbg.randomness(self.fields["seed"], scheme)
        return self.fields

    def misfit(self, scheme: Scheme) -> UsageError | None:
        """The error for a field that has the wrong size for `scheme`. A bad key may have any."""
        return next((self._wrong_size(*wrong) for wrong in self._misfits(scheme).items()), None)

    def require_whole(self, schemes: Iterable[Scheme]) -> None:
        """Raises if the case would fit a scheme, were its last field not too short."""
        *_, last = self.fields
        misfits = [self._misfits(scheme) for scheme in schemes]
        sizes = [wrong[last] for wrong in misfits if wrong.keys() == {last}]
        if longer := [size for size in sizes if size > len(self.fields[last])]:
            raise UsageError(f"{self._wrong_size(last, min(longer))}; is the file cut short?")

    def _misfits(self, scheme: Scheme) -> dict[str, int]:
        sizes = {"ek": scheme.ek_bytes, "dk": scheme.dk_bytes}
        sizes |= dict.fromkeys(("c", "c_bad"), scheme.ciphertext_bytes)
        return {
            n: size for n, size in sizes.items() if len(self.fields.get(n, bytes(size))) != size
        }

    def _wrong_size(self, name: str, size: int) -> UsageError:
        given = len(self.fields[name])
        return UsageError(f"{self.label}: {self.spelling(name)} has {given} bytes, not {size}")


def from_hex(text: object, label: str, name: str) -> bytes:
    try:
        if isinstance(text, str):
            return bytes.fromhex("".join(text.split()).removeprefix("0x"))
    except ValueError:
        pass
    raise UsageError(f"{label}: {name} is not a whole number of bytes in hex")
