"""NIST's ACVP vector sets for ML-KEM: one file with everything, or a prompt and its results."""

from collections.abc import Iterator
from typing import Any

from ..errors import UsageError
from ..schemes import find_scheme
from .case import Case, from_hex

_FIELDS = {
    "keyGen": ("d", "z", "ek", "dk"),
    "encapsulation": ("ek", "m", "c", "k"),
    "decapsulation": ("dk", "c", "k"),
    "encapsulationKeyCheck": ("ek",),
    "decapsulationKeyCheck": ("dk",),
}
_USED = {"tcId", "function", "mode", "parameterSet", "testPassed"}.union(*_FIELDS.values())
Json = dict[str, Any]


def read(*documents: object) -> Iterator[Case]:
    """Joins the documents on `tcId`. A test inherits the fields of its group and of its set."""
    tests: dict[int, Json] = {}
    for document in documents:
        seen = set()
        for test in _tests(document):
            number = test.get("tcId")
            if not isinstance(number, int) or number in seen:
                raise UsageError("every test needs a tcId of its own, as a JSON integer")
            seen.add(number)
            tests[number] = tests.get(number, {}) | test
    for number, test in tests.items():
        yield _case(f"tcId {number}", test)


def _tests(document: object) -> Iterator[Json]:
    # The ACVP server sends a list, whose first entry is the protocol's version.
    parts = document if isinstance(document, list) else [document]
    sets = [part for part in parts if isinstance(part, dict) and "testGroups" in part]
    if not sets:
        raise UsageError("this JSON is no ACVP vector set: it has no testGroups")
    for vector_set in sets:
        if vector_set.get("algorithm", "ML-KEM") != "ML-KEM":
            raise UsageError("this ACVP vector set is not for ML-KEM")
        for group in _objects(vector_set, "testGroups"):
            for test in _objects(group, "tests"):
                yield {k: o[k] for o in (vector_set, group, test) for k in _USED if k in o}


def _objects(parent: Json, name: str) -> list[Json]:
    children = parent.get(name)
    if not isinstance(children, list) or not all(isinstance(child, dict) for child in children):
        raise UsageError(f"{name} must be a list of objects")
    return children


def _case(label: str, test: Json) -> Case:
    function = test.get("function", test.get("mode"))
    if not isinstance(function, str) or function not in _FIELDS:
        raise UsageError(f"{label}: the function must be one of {', '.join(_FIELDS)}")
    checks_key = function.endswith("KeyCheck")
    needed = ("parameterSet", *_FIELDS[function], *["testPassed"] * checks_key)
    if missing := [name for name in needed if name not in test]:
        hint = "a prompt.json and its expectedResults.json belong in one folder"
        raise UsageError(f"{label}: the test lacks {', '.join(missing)}; {hint}")
    if checks_key and not isinstance(test["testPassed"], bool):
        raise UsageError(f"{label}: testPassed must be true or false")
    try:
        scheme = find_scheme(test["parameterSet"]).name
    except UsageError as error:
        raise UsageError(f"{label}: {error}") from None
    return Case(
        label,
        {name: from_hex(test[name], label, name) for name in _FIELDS[function]},
        scheme,
        test["testPassed"] if checks_key else None,
    )
