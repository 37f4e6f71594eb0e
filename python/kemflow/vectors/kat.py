"""Runs known answers on a device."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, islice
from pathlib import Path

from .._base import textfile
from ..device import Device
from ..errors import InvalidKeyError, UsageError
from ..schemes import OPERATIONS, SCHEMES, find_scheme
from . import drbg, files, published
from .case import Case
from .checking import KEY_CHECK, Verdict, check

RUN_ORDER = (*OPERATIONS, KEY_CHECK)
_BATCH = 64  # cases in memory at once
MOST_FAILURES = 100  # kept for each suite; the rest are only counted
_MOST_REMARKS = 100  # of each kind, for each suite


@dataclass(frozen=True)
class Failure:
    record: str
    problem: str


@dataclass
class Suite:
    """The cases of one scheme from one source."""

    source: str
    scheme: str | None  # None if none fits
    passed: int = 0
    failed: int = 0
    failures: list[Failure] = field(default_factory=list)
    operations: dict[str, int] = field(default_factory=dict)  # how many cases ran each
    unused_fields: list[str] = field(default_factory=list)  # as the file spells them
    missing_counts: list[str] = field(default_factory=list)  # each a count, or a run of them

    def add(self, case: Case, verdict: Verdict) -> None:
        self.note(case.label, verdict.problems)
        for name in RUN_ORDER:
            if name in verdict.operations:
                self.operations[name] = self.operations.get(name, 0) + 1
        unused = [case.spelling(name) for name in case.fields if name not in verdict.used]
        names = dict.fromkeys([*self.unused_fields, *unused, *case.unread])
        self.unused_fields = list(names)[:_MOST_REMARKS]
        if (gap := case.skipped) and len(self.missing_counts) < _MOST_REMARKS:
            self.missing_counts.append(f"{gap[0]} to {gap[-1]}" if len(gap) > 1 else str(gap[0]))

    def note(self, record: str, problems: Sequence[str]) -> None:
        self.passed += not problems
        self.failed += bool(problems)
        if problems and len(self.failures) < MOST_FAILURES:
            self.failures.append(Failure(record, "; ".join(problems)))


# Told of each case as it ends: its suite, its record, and what is wrong with it, if anything.
Listener = Callable[[Suite, str, Sequence[str]], None]


def _nobody(suite: Suite, record: str, problems: Sequence[str]) -> None:
    pass


def run_published(
    device: Device, scheme: str, every_record: bool = False, listener: Listener = _nobody
) -> Suite:
    """Regenerates the first NIST record, or all 100 if they have a digest, and compares."""
    kem = device.kem(scheme)
    every_record = every_record and published.has_all_records(kem.name)
    seeds = drbg.record_seeds(published.ALL_RECORDS if every_record else 1)
    drawn = [drbg.randomness(seed, kem.name) for seed in seeds]
    d, z, m = ([draw[name] for draw in drawn] for name in "dzm")
    suite = Suite("NIST known answers", kem.name)
    problems = []
    try:
        eks, dks = zip(*kem.keygen_many(len(seeds), d=d, z=z), strict=True)
        suite.operations |= dict.fromkeys(("keygen", "encaps"), len(seeds))
        keys, cts = zip(*kem.encaps_many(eks, m=m), strict=True)
        rows = zip(seeds, eks, dks, cts, keys, strict=True)
        records = [dict(zip(("seed", "pk", "sk", "ct", "ss"), row, strict=True)) for row in rows]
        if published.digest(records) != published.DIGESTS[kem.name][every_record]:
            problems.append("the digest differs from the published one")
        suite.operations["decaps"] = len(seeds)
        if kem.decaps_many(dks, cts) != list(keys):
            problems.append("decaps gives another key than encaps")
    except InvalidKeyError as error:
        problems.append(f"the core refuses a key of its own: {error}")
    # One digest covers the records, so they pass or fail together.
    suite.note(f"count 0 to {len(seeds) - 1}" if every_record else "count 0", problems)
    suite.passed, suite.failed = suite.passed * len(seeds), suite.failed * len(seeds)
    for count in range(len(seeds)):
        listener(suite, f"count {count}", problems)
    return suite


def require_cases(path: Path, scheme: str | None = None) -> list[str]:
    """Reads a file to its end with no device, so that its damage shows before a long run.

    Returns the schemes that it is known to need.
    """
    with textfile.naming(path):
        named = {case.scheme for case in files.read(path)}
        if not named or (scheme and named.isdisjoint({scheme, None})):
            raise _no_case(scheme)
    return [scheme] if scheme else sorted(name for name in named if name)


def run_file(
    device: Device, path: Path, scheme: str | None = None, listener: Listener = _nobody
) -> list[Suite]:
    """`scheme` selects among the cases that name theirs, and is that of the cases that do not."""
    with textfile.naming(path):
        suites = run_cases(device, str(path), files.read(path), scheme, listener)
        if not suites:
            raise _no_case(scheme)
    return suites


def run_cases(
    device: Device,
    source: str,
    cases: Iterable[Case],
    scheme: str | None = None,
    listener: Listener = _nobody,
) -> list[Suite]:
    chosen = scheme and find_scheme(scheme).name
    suites: dict[str, Suite] = {}
    for name, group in groupby(_with_schemes(device, cases, chosen), lambda pair: pair[0]):
        if name is None:
            _, first = next(group)
            stranger, problems = Suite(source, None), _why_nothing_fits(device, first)
            stranger.note(first.label, problems)
            listener(stranger, first.label, problems)
            return [*suites.values(), stranger]
        suite = suites.setdefault(name, Suite(source, name))
        for batch in _batches(case for _, case in group):
            for case, verdict in zip(batch, check(device.kem(name), batch), strict=True):
                if verdict.problems and not suite.failed and _is_of_the_draft(device, name, case):
                    verdict.problems.append("its keys are those of the 2023 draft, not of FIPS 203")
                suite.add(case, verdict)
                listener(suite, case.label, verdict.problems)
    return list(suites.values())


def _with_schemes(
    device: Device, cases: Iterable[Case], chosen: str | None
) -> Iterator[tuple[str | None, Case]]:
    """Where a file names no scheme, the first record of each size settles it."""
    found: set[str | None] = set()
    waiting: list[Case] = []  # invalid keys whose length shows no scheme
    name = None
    for case in cases:
        if case.scheme or chosen:
            if not (case.scheme and chosen) or case.scheme == chosen:
                yield case.scheme or chosen, case
            continue
        fitting = _fitting(device, case)
        if not (name or fitting) and case.may_misfit and len(waiting) < _BATCH:
            waiting.append(case)
            continue
        if not name or (fitting and name not in fitting):
            name = next((n for n in fitting if n in found), None) or _detect(device, case)
            found.add(name)
        yield from ((name, case) for case in (*waiting, case))
        waiting.clear()
    yield from ((None, case) for case in waiting)


def _no_case(scheme: str | None) -> UsageError:
    return UsageError(f"it has no test case{f' for {scheme}' if scheme else ''}")


def _batches(cases: Iterator[Case]) -> Iterator[list[Case]]:
    while batch := list(islice(cases, _BATCH)):
        yield batch


def _detect(device: Device, case: Case) -> str | None:
    """The scheme that matches most of the case. Neither sizes nor an .rsp's heading settle it."""
    fitting = _fitting(device, case)
    if all(map(case.misfit, SCHEMES.values())):
        case.require_whole([SCHEMES[name] for name in device.schemes])
    if case.key_is_valid is not None:
        return next((name for name in fitting if name.startswith("ML-KEM")), None)
    matches = {name: check(device.kem(name), [case])[0].matches for name in fitting}
    return max((name for name in fitting if matches[name]), key=matches.__getitem__, default=None)


def _fitting(device: Device, case: Case) -> list[str]:
    return [name for name in device.schemes if not case.misfit(SCHEMES[name])]


def _why_nothing_fits(device: Device, case: Case) -> list[str]:
    problems = ["the first record fits no scheme of this core"]
    known = published.scheme_of(case.fields)
    if known and known not in device.schemes:
        return [*problems, f"it is of {known}, so build a core with family={SCHEMES[known].family}"]
    sized = [s for s in SCHEMES.values() if not known and not case.misfit(s)]
    if case.key_is_valid is not None:  # only ML-KEM checks its keys
        sized = [s for s in sized if s.name.startswith("ML-KEM")]
    if others := sorted({s.family for s in sized} - {device.family}):
        problems.append(f"its sizes fit a core built with family={' or '.join(others)}")
    if not known and all(map(case.misfit, SCHEMES.values())):
        sizes = (f"{case.spelling(n)} {len(v)}" for n, v in case.fields.items())
        problems.append(f"no scheme has its sizes in bytes: {', '.join(sizes)}")
    for name in _fitting(device, case):
        [verdict] = check(device.kem(name), [case])
        problems += [f"as {name}, {found}" for found in verdict.problems[:1]]
    return problems


def _is_of_the_draft(device: Device, scheme: str, case: Case) -> bool:
    """The draft made its keys as round 3 does, and its ciphertexts as the standard does."""
    round_3, known = scheme.replace("ML-KEM-", "Kyber"), case.values(scheme)
    if round_3 == scheme or round_3 not in device.schemes:
        return False
    if not known.keys() >= {"d", "z", "ek", "m", "k", "c"}:
        return False
    if device.kem(round_3).keygen(d=known["d"], z=known["z"])[0] != known["ek"]:
        return False
    return device.kem(scheme).encaps(known["ek"], m=known["m"]) == (known["k"], known["c"])
