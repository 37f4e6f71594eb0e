"""Runs the operations that a case has inputs for, and compares all that it has answers for."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..device import Kem
from ..errors import InvalidKeyError, KemflowError
from ..schemes import SCHEMES, SEED_BYTES, is_cpa
from .case import DIGEST_BYTES, STEPS, Case

KEY_CHECK = "key check"


@dataclass
class Verdict:
    matches: int = 0  # outputs of the device that are right
    problems: list[str] = field(default_factory=list)
    operations: set[str] = field(default_factory=set)
    used: set[str] = field(default_factory=set)  # of the case's fields

    def note(self, problem: str) -> None:
        if problem:
            self.problems.append(problem)
        else:
            self.matches += 1


def check(kem: Kem, cases: Sequence[Case]) -> list[Verdict]:
    for case in cases:
        if not case.may_misfit and (error := case.misfit(SCHEMES[kem.name])):
            raise error
    values = [case.values(kem.name) for case in cases]
    answers = [_answers(case, known, kem.name) for case, known in zip(cases, values, strict=True)]
    verdicts = [Verdict(used={"seed"} if case.draws_from_seed else set()) for case in cases]
    for operation, inputs, outputs in STEPS:
        chosen = [i for i, known in enumerate(values) if known.keys() >= {*inputs}]
        first, second = ([values[i][name] for i in chosen] for name in inputs)
        for i, result in zip(chosen, _perform(kem, operation, first, second), strict=True):
            verdicts[i].operations.add(operation)
            verdicts[i].used.update(inputs, outputs)
            if isinstance(result, KemflowError):
                verdicts[i].note(f"{operation} refuses the key")
                continue
            for name, got in zip(outputs, result, strict=True):
                values[i].setdefault(name, got)  # so a key that is given as its seed is expanded
                if name in answers[i]:
                    what = f"{cases[i].spelling(name)} from {operation}"
                    verdicts[i].note(_difference(what, got, answers[i][name], kem.name))
    for case, known, verdict in zip(cases, answers, verdicts, strict=True):
        verdict.used -= case.fields.keys() - known.keys()
        if case.key_is_valid is not None:
            _check_keys(kem, case, verdict)
        if case.key_is_valid is not False and verdict.operations.isdisjoint({"keygen", "encaps"}):
            _check_public_half(kem, case, verdict)
    return verdicts


def _answers(case: Case, values: dict[str, bytes], scheme: str) -> dict[str, bytes]:
    """Botan's private key of ML-KEM is d then z, so its digest says nothing of the device."""
    if "d" in values and case.fields.get("dk") == _digest(values["d"] + values["z"], scheme):
        return {name: value for name, value in case.fields.items() if name != "dk"}
    return case.fields


def _perform(
    kem: Kem, operation: str, first: list[bytes], second: list[bytes]
) -> Sequence[tuple[bytes, ...] | KemflowError]:
    if operation == "keygen":
        return kem.keygen_many(len(first), d=first, z=second)
    if operation == "encaps":
        return kem.encaps_many(first, m=second, return_exceptions=True)
    keys = kem.decaps_many(first, second, return_exceptions=True)
    return [key if isinstance(key, KemflowError) else (key,) for key in keys]


def _check_keys(kem: Kem, case: Case, verdict: Verdict) -> None:
    """A pair is valid if both of its keys are."""
    verdict.operations.add(KEY_CHECK)
    verdict.used.update(("ek", "dk"))
    try:
        if "ek" in case.fields:
            kem.encaps(case.fields["ek"], m=bytes(SEED_BYTES))
        if "dk" in case.fields:
            kem.decaps(case.fields["dk"], bytes(kem.ciphertext_bytes))
    except InvalidKeyError as error:
        verdict.note(f"a valid key is refused: {error}" if case.key_is_valid else "")
    else:
        verdict.note("" if case.key_is_valid else "an invalid key is accepted")


def _check_public_half(kem: Kem, case: Case, verdict: Verdict) -> None:
    """No operation has seen ek, but dk ends with ek, H(ek) and z: FIPS 203, algorithm 16."""
    if is_cpa(kem.name) or not case.fields.keys() >= {"ek", "dk"}:
        return
    verdict.used.add("ek")
    inside = case.fields["dk"][: -2 * SEED_BYTES][-kem.ek_bytes :]
    what = f"the {case.spelling('ek')} inside {case.spelling('dk')}"
    if problem := _difference(what, inside, case.fields["ek"], kem.name):
        verdict.problems.append(problem)


def _difference(what: str, got: bytes, expected: bytes, scheme: str) -> str:
    if len(expected) == DIGEST_BYTES:
        return "" if _digest(got, scheme) == expected else f"the digest of {what} differs"
    if got == expected:
        return ""
    at = next(i for i, (a, b) in enumerate(zip(got, expected, strict=True)) if a != b)
    return f"{what} differs at byte {at}"


def _digest(value: bytes, scheme: str) -> bytes:
    if "90s" in scheme:
        return hashlib.sha256(value).digest()[:DIGEST_BYTES]
    return hashlib.shake_256(value).digest(DIGEST_BYTES)
