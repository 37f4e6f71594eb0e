"""A test case, whichever file it came from."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from .._base import textfile
from ..errors import UsageError
from ..schemes import SEED_BYTES, Scheme, find_scheme
from . import drbg

# The fields of a case are those of FIPS 203, with NIST's `seed`, and an invalid ciphertext
# `c_bad` with its key `k_bad`. Each operation below runs if the case has its inputs, or an earlier
# operation has made them.
STEPS = (
    ("keygen", ("d", "z"), ("ek", "dk")),
    ("encaps", ("ek", "m"), ("k", "c")),
    ("decaps", ("dk", "c"), ("k",)),
    ("decaps", ("dk", "c_bad"), ("k_bad",)),
)
_FIXED_SIZES = {**dict.fromkeys(("d", "z", "m", "k", "k_bad"), SEED_BYTES), "seed": drbg.SEED_BYTES}
DIGEST_BYTES = 16  # Botan's files have a digest in place of each long output
# Names that describe a test, and hold nothing to check.
_LABELS = {
    *("vsid", "tgid", "tcid", "algorithm", "mode", "revision", "issample", "testtype", "function"),
    *("parameterset", "keyformat", "deferred", "reason", "comment"),
}
_LONGEST_NAME = 24


@dataclass(frozen=True)
class Case:
    label: str  # where it is in its file
    fields: dict[str, bytes] = field(repr=False)
    scheme: str | None = None  # if the file says
    key_is_valid: bool | None = None  # for a key check, of `ek`, `dk` or both
    spellings: dict[str, str] = field(default_factory=dict)  # the file's names for the fields
    unread: tuple[str, ...] = ()  # the file's names for what the reader has left out
    is_any_length: bool = False  # the file calls its key invalid, and may mean the length
    skipped: range = range(0)  # the counts that are missing between the last record and this

    def __post_init__(self) -> None:
        for name, size in _FIXED_SIZES.items():
            if name in self.fields and len(self.fields[name]) != size:
                raise self._wrong_size(name, size)

    def spelling(self, name: str) -> str:
        return self.spellings.get(name, name)

    @property
    def draws_from_seed(self) -> bool:
        return "seed" in self.fields and "d" not in self.fields

    @property
    def may_misfit(self) -> bool:
        """A key may have the wrong length, to see it refused."""
        return self.is_any_length or (self.scheme is not None and self.key_is_valid is False)

    def values(self, scheme: str) -> dict[str, bytes]:
        """The fields that are no digests, with the randomness that a seed stands for."""
        whole = self._whole_fields()
        if not self.draws_from_seed:
            return whole
        if len(whole) < len(self.fields) and scheme.startswith("ML-KEM"):
            return drbg.randomness_z_first(whole["seed"]) | whole
        return drbg.randomness(whole["seed"], scheme) | whole

    def _whole_fields(self) -> dict[str, bytes]:
        outputs = {"seed": ("ek", "dk", "c"), "d": ("ek", "dk"), "m": ("c",)}
        made = {name for given in self.fields for name in outputs.get(given, ())}
        return {n: v for n, v in self.fields.items() if n not in made or len(v) != DIGEST_BYTES}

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
        given = self._whole_fields()
        return {n: size for n, size in sizes.items() if n in given and len(given[n]) != size}

    def _wrong_size(self, name: str, size: int) -> UsageError:
        given = len(self.fields[name])
        return UsageError(f"{self.label}: {self.spelling(name)} has {given} bytes, not {size}")


def split_seeds(joined: bytes, names: str) -> dict[str, bytes]:
    return {name: joined[SEED_BYTES * i : SEED_BYTES * (i + 1)] for i, name in enumerate(names)}


def unused_of(names: Iterable[str]) -> tuple[str, ...]:
    """Those of a record's other names that a user should be told of."""
    return tuple(name[:_LONGEST_NAME] for name in names if name and name.lower() not in _LABELS)


def scheme_named(name: str, label: str) -> str:
    with textfile.naming(label):
        return find_scheme(name).name


def from_hex(text: object, label: str, name: str) -> bytes:
    try:
        if isinstance(text, str):
            return bytes.fromhex("".join(text.split()).removeprefix("0x"))
    except ValueError:
        pass
    raise UsageError(f"{label}: {name} is not a whole number of bytes in hex")
