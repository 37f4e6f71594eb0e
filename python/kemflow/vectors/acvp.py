"""NIST's ACVP vector sets for ML-KEM: one file with everything, or a prompt and its results."""

from collections.abc import Iterator
from typing import Any

from ..errors import UsageError
from ..schemes import SEED_BYTES
from .case import Case, from_hex, scheme_named, split_seeds, unused_of

_FIELDS = {
    "keyGen": ("d", "z", "ek", "dk"),
    "encapsulation": ("ek", "m", "c", "k"),
    "decapsulation": ("dk", "c", "k"),
    "encapsulationKeyCheck": ("ek",),
    "decapsulationKeyCheck": ("dk",),
}
# What an internalProjection.json has besides, and which can be checked too.
_EXTRAS = {"encapsulation": ("dk",), "decapsulation": ("ek",)}
_ANSWERS = {"keyGen": {"ek", "dk"}, "encapsulation": {"c", "k"}, "decapsulation": {"k"}}
_INHERITED = {"function", "mode", "parameterSet", "keyFormat", "seed", "testPassed"}.union(
    *_FIELDS.values()
)
Json = dict[str, Any]


def read(*documents: object) -> Iterator[Case]:
    """Joins the documents on `tcId`, and on `vsId` too if one has several sets."""
    sets = [_sets(document) for document in documents]
    has_several = any(len(found) > 1 for found in sets)
    tests: dict[str, Json] = {}
    for found in sets:
        seen = set()
        for place, vector_set in enumerate(found, 1):
            vs_id = vector_set.get("vsId")
            name = f"vsId {vs_id}" if isinstance(vs_id, int) else f"set {place}"
            for test in _tests(vector_set):
                number = test.get("tcId")
                label = f"{name}, tcId {number}" if has_several else f"tcId {number}"
                if not isinstance(number, int) or label in seen:
                    raise UsageError("every test needs a tcId of its own, as a JSON integer")
                seen.add(label)
                tests[label] = tests.get(label, {}) | test
    for label, test in tests.items():
        yield _case(label, test)


def _sets(document: object) -> list[Json]:
    # The ACVP server sends a list, whose first entry is the protocol's version.
    parts = document if isinstance(document, list) else [document]
    sets = [part for part in parts if isinstance(part, dict) and "testGroups" in part]
    if not sets:
        raise UsageError("this JSON is no ACVP vector set: it has no testGroups")
    return sets


def _tests(vector_set: Json) -> Iterator[Json]:
    """A test inherits the fields of its group and of its set."""
    if vector_set.get("algorithm", "ML-KEM") != "ML-KEM":
        raise UsageError("this ACVP vector set is not for ML-KEM")
    for group in _objects(vector_set, "testGroups"):
        inherited = {k: o[k] for o in (vector_set, group) for k in _INHERITED if k in o}
        for test in _objects(group, "tests"):
            yield inherited | test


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
    names = _names(function, test)
    needed = ("parameterSet", *names, *["testPassed"] * checks_key)
    if missing := [name for name in needed if name not in test]:
        lacks_a_file = (
            _ANSWERS.get(function, {"testPassed"}).issubset(missing) or "parameterSet" in missing
        )
        hint = "; a prompt.json and its expectedResults.json belong in one folder" * lacks_a_file
        raise UsageError(f"{label}: the test lacks {', '.join(missing)}{hint}")
    if checks_key and not isinstance(test["testPassed"], bool):
        raise UsageError(f"{label}: testPassed must be true or false")
    fields = {name: from_hex(test[name], label, name) for name in names}
    if (seed := fields.pop("seed", None)) is not None:  # d then z, and no seed of the DRBG
        if len(seed) != 2 * SEED_BYTES:
            raise UsageError(f"{label}: seed has {len(seed)} bytes, not {2 * SEED_BYTES}")
        fields |= split_seeds(seed, "dz")
    unread = unused_of(name for name in test if name not in needed and test[name])
    return Case(
        label,
        fields,
        scheme_named(test["parameterSet"], label),
        test["testPassed"] if checks_key else None,
        unread=tuple(f"{name} in {function}" for name in unread),
    )


def _names(function: str, test: Json) -> list[str]:
    """The fields to read. Since the revision FIPS203-tr1, a dk may be given as its seed."""
    names = [*_FIELDS[function], *(name for name in _EXTRAS.get(function, ()) if test.get(name))]
    if function.endswith("KeyCheck") and test.get("testPassed") is True:  # so both keys are good
        names += [name for name in ("ek", "dk") if test.get(name)]
    if function != "decapsulation":
        return names
    seed = ["d", "z"] if test.get("d") or test.get("z") else ["seed"] if test.get("seed") else []
    if test.get("keyFormat") == "seed":
        seed = seed or ["seed"]
    if seed and not test.get("dk"):
        names.remove("dk")
    return names + seed
