"""Text files of vectors: NIST's .rsp, its dialects in other libraries, and CCTV's."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from ..errors import UsageError
from ..schemes import SCHEMES, SEED_BYTES
from . import records
from .case import Case, from_hex, scheme_named, split_seeds, unused_of
from .records import SECTION, Record

_FIELDS = {
    **{name: name for name in ("seed", "d", "z", "m", "ek", "dk", "c", "k")},
    **dict.fromkeys(("pk", "public_key"), "ek"),
    **dict.fromkeys(("sk", "private_key", "secret_key"), "dk"),
    **dict.fromkeys(("ct", "ciphertext"), "c"),
    **dict.fromkeys(("ss", "shared_secret"), "k"),
    "msg": "m",
    "ct_n": "c_bad",
    "ss_n": "k_bad",
}
# Randomness under other names, with the seeds that each holds if it has their length.
_SEEDS = {"seed": "dz", "keypair_coins": "dz", "random": "dzm"}
_SEEDS |= dict.fromkeys(("encap_coins", "encaps_coins", "enc_coins", "entropy"), "m")
_VERDICT = "testpassed"
_KNOWN = {*_FIELDS, *_SEEDS, _VERDICT}
# A record with the first field needs the others.
_NEEDS = {
    "seed": ("ek", "dk", "c", "k"),
    "d": ("z",),
    "z": ("d",),
    "m": ("c", "k"),
    "c": ("k",),
    "k": ("c",),
    "c_bad": ("k_bad",),
    "k_bad": ("c_bad",),
}
# A title such as Kyber768 could mean any round, or ML-KEM. These cannot.
_SET_TITLE = re.compile(r"ML-?KEM-?(?P<set>\d+)|Kyber-?(?P<round_3>\d+(-90s)?)-r3", re.IGNORECASE)


def read(lines: Iterable[str]) -> Iterator[Case]:
    first_fields: dict[tuple[str, ...], set[str]] = {}  # of each kind of record
    last_count = None
    for record in records.read(lines, _KNOWN):
        if not record.line:  # the file has no line that we know
            if names := unused_of(record.unknown):
                listed = ", ".join(names[:3])
                raise UsageError(
                    f"it has no test case: it has only unknown fields, such as {listed}"
                )
            continue
        case = _case(record)
        title = "" if _scheme_of_title(record) else record.text(SECTION)
        kind = (title, record.text("mode"), record.text("function"))
        _require_whole(case, first_fields.setdefault(kind, set(case.fields)))
        count = _number(record, "count")
        if count is not None and last_count is not None and count > last_count + 1:
            case = replace(case, skipped=range(last_count + 1, count))
        last_count = count
        yield case


def _case(record: Record) -> Case:
    numbers = ((name, _number(record, name.lower())) for name in ("count", "tcId"))
    label = next((f"{name} {n}" for name, n in numbers if n is not None), f"line {record.line}")
    fields: dict[str, bytes] = {}
    spellings: dict[str, str] = {}
    unknown = list(record.unknown)
    for name, entry in record.entries.items():
        if name not in _FIELDS and name not in _SEEDS:
            continue
        value = from_hex(entry.text, label, entry.spelling)
        if name in _SEEDS and len(value) == SEED_BYTES * len(_SEEDS[name]):
            found = split_seeds(value, _SEEDS[name])
        elif name in _FIELDS:
            found = {_FIELDS[name]: value}
        else:
            unknown.append(entry.spelling)
            continue
        for ours, part in found.items():
            if fields.setdefault(ours, part) != part:
                raise UsageError(f"{label}: {spellings[ours]} and {entry.spelling} disagree")
            spellings[ours] = entry.spelling
    is_valid = _verdict(record, label)
    scheme = _scheme_of_title(record)
    if "parameterset" in record.entries:
        scheme = scheme_named(record.text("parameterset"), label)
    return Case(label, fields, scheme, is_valid, spellings, unused_of(unknown), is_valid is False)


def _number(record: Record, name: str) -> int | None:
    text = record.text(name)
    return int(text) if text.isdecimal() and len(text) < 10 else None


def _verdict(record: Record, label: str) -> bool | None:
    """Whether the key of a key check is valid."""
    if _VERDICT not in record.entries:
        return None
    text = record.text(_VERDICT).lower()
    if text not in ("true", "false"):
        raise UsageError(f"{label}: testPassed must be true or false")
    return text == "true"


def _scheme_of_title(record: Record) -> str | None:
    title = _SET_TITLE.fullmatch(record.text(SECTION))
    if not title:
        return None
    name = f"ML-KEM-{title['set']}" if title["set"] else f"Kyber{title['round_3'].lower()}"
    return name if name in SCHEMES else None


def _require_whole(case: Case, first_fields: set[str]) -> None:
    """A record needs all of one operation, and all that the first of its kind has."""
    has = case.fields.keys()
    needed = {*first_fields, *(other for name in has for other in _NEEDS.get(name, ()))}
    if case.key_is_valid is not None:
        needed |= set() if "dk" in has else {"ek"}
    elif "d" in has:
        needed |= set() if has & {"m", "c", "k"} else {"ek", "dk"}
    else:
        needed |= {"ek"} if "m" in has else {"dk", "c", "k"}
    if missing := needed - has:
        names = ", ".join(sorted(missing))
        raise UsageError(f"{case.label}: the record lacks {names}; is the file cut short?")


def read_bad_keys(lines: Iterable[str]) -> Iterator[Case]:
    """CCTV's modulus files: on each line an encapsulation key that must be refused."""
    size = None
    for number, text in records.content(lines):
        label = f"line {number}"
        key = from_hex(text, label, "the key")
        size = size or len(key)
        if len(key) != size:
            raise UsageError(f"{label}: the key has {len(key)} bytes, not {size}")
        yield Case(label, {"ek": key}, key_is_valid=False)
