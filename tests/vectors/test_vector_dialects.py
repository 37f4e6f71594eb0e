"""Vector files in the shapes that other libraries keep them in, and what `kat` says it ran."""

import hashlib
import json
from xml.etree import ElementTree

import pytest

from kemflow import UsageError
from kemflow.cli import main
from kemflow.vectors import drbg, files, kat
from support import flipped, oracle
from support.saving import SAVED_AS

SMALL, LARGE = "ML-KEM-512", "ML-KEM-768"
ALL = {"keygen", "encaps", "decaps"}


def answers(scheme, number):
    seed = bytes([number]) * 48
    known = {"seed": seed, **drbg.randomness_z_first(seed)}
    known["ek"], known["dk"] = oracle.keygen(scheme, known["d"], known["z"])
    known["k"], known["c"] = oracle.encaps(scheme, known["ek"], known["m"])
    known |= {"dz": known["d"] + known["z"], "dzm": known["d"] + known["z"] + known["m"]}
    return known | {f"h_{n}": hashlib.shake_256(known[n]).digest(16) for n in ("ek", "dz", "c")}


RECORDS = [(SMALL, answers(SMALL, 1)), (SMALL, answers(SMALL, 2)), (LARGE, answers(LARGE, 3))]


def written(template, spoilt=None):
    """A record for each of RECORDS. `spoilt` names a value that is wrong in the second."""
    texts = []
    for number, (scheme, known) in enumerate(RECORDS):
        wrong = {spoilt: flipped(known[spoilt])} if spoilt and number == 1 else {}
        values = {name: value.hex() for name, value in (known | wrong).items()}
        texts.append(template.format(n=number, set=scheme, **values).replace("; ", "\n"))
    return "\n\n".join(texts) + "\n"


@pytest.fixture
def check(csim, tmp_path):
    def run(content, scheme=None):
        (tmp_path / "v").write_bytes(content if isinstance(content, bytes) else content.encode())
        return kat.run_file(csim, tmp_path / "v", scheme)

    return run


def summary(suites):
    return [(suite.scheme, suite.passed, suite.failed) for suite in suites]


# Each with the operations that it runs, and the values that a wrong bit must show in.
DIALECTS = {
    "coins": (
        "count = {n}; keypair_coins = {dz}; pk = {ek}; sk = {dk}; encap_coins = {m}; ct = {c}; "
        "ss = {k}",
        ALL,
        "dz ek m",
    ),
    "random": ("random = {dzm}; pk = {ek}; sk = {dk}; ct = {c}; ss = {k}", ALL, "dzm ek"),
    "keygen": ("z: {z}; d: {d}; ek: {ek}; dk: {dk}", {"keygen"}, "z ek dk"),
    "long names": ("seed: {dz}; public_key: {ek}; private_key: {dk}", {"keygen"}, "dz"),
    "encaps": ("ek = {ek}; m = {m}; c = {c}; k = {k}", {"encaps"}, "ek m c k"),
    "decaps": ("c = {c}; k = {k}; reason = a: b; ek = {ek}; dk = {dk}", {"decaps"}, "ek c k"),
    "decaps from a seed": ("d = {d}; z = {z}; c = {c}; k = {k}", {"keygen", "decaps"}, "d k"),
    "a key in brackets": ("[dk: {dk}]; c: {c}; k: {k}", {"decaps"}, "dk k"),
    "named sets": (
        "vsId = 7; parameterSet = {set}; dk = {dk}; tcId = {n}; c = {c}; k = {k}",
        {"decaps"},
        "k",
    ),
    "sets named last": ("dk = {dk}; c = {c}; k = {k}; parameterSet = {set}", {"decaps"}, "k"),
    "key checks": ("pk = {ek}; sk = {dk}; testPassed = True", {"key check"}, "ek"),
    "digests": (
        "[{set}]; Seed = {seed}; SS = {k}; PK = {h_ek}; SK = {h_dz}; CT = {h_c}",
        ALL,
        "h_ek h_dz h_c",
    ),
}


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_dialect_with_two_sets_passes_and_each_value_counts(check, dialect):
    template, operations, values = DIALECTS[dialect]
    suites = check(written(template))
    assert summary(suites) == [(SMALL, 2, 0), (LARGE, 1, 0)]
    assert suites[0].operations == dict.fromkeys(operations, 2)
    assert suites[0].unused_fields == (["SK"] if dialect == "digests" else [])
    for name in values.split():
        assert summary(check(written(template, name))) == [(SMALL, 1, 1), (LARGE, 1, 0)], name


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_dialect_without_its_last_value_is_refused(dialect, tmp_path):
    lines = written(DIALECTS[dialect][0]).splitlines()
    last = max(n for n, line in enumerate(lines) if not line.startswith("parameterSet"))
    (tmp_path / "v").write_text("\n".join(lines[:last]))
    with pytest.raises(UsageError, match="cut short"):
        kat.require_cases(tmp_path / "v")


@pytest.mark.parametrize("saved_as", SAVED_AS)
def test_brackets_and_colons_however_saved(check, saved_as):
    text = written("[{set}]; [dk: {dk}]; c: {c}; k: {k}; ; c: {c}; k: {k}")
    assert summary(check(SAVED_AS[saved_as](text))) == [(SMALL, 4, 0), (LARGE, 2, 0)]


def test_a_file_may_change_its_operation_and_a_scheme_selects_in_it(check):
    text = written("parameterSet = {set}; function = encapsulation; ek={ek}; m={m}; c={c}; k={k}")
    text += written("parameterSet = {set}; function = decapsulation; dk={dk}; c={c}; k={k}")
    [suite] = check(text, LARGE)
    assert (suite.passed, suite.operations) == (2, {"encaps": 1, "decaps": 1})


def test_an_invalid_key_may_have_any_length_even_in_the_first_record(check):
    ek = RECORDS[0][1]["ek"].hex()
    keys = [(ek + "00", False), (ek, True), ("ff" * 800, False), (ek, False)]
    [suite] = check("".join(f"pk = {key}\ntestPassed = {valid}\n" for key, valid in keys))
    assert (suite.scheme, suite.passed) == (SMALL, 3)
    assert suite.failures == [kat.Failure("line 7", "an invalid key is accepted")]


def test_a_file_that_cannot_be_run_says_why(check):
    [suite] = check(f"dk = {'00' * 40}\nc = {'00' * 50}\nk = {'00' * 32}\n")
    assert "no scheme has its sizes in bytes: dk 40, c 50, k 32" in suite.failures[0].problem
    with pytest.raises(UsageError, match="only unknown fields, such as PrivateRaw"):
        check("PrivateRaw = 00\n")


def test_unknown_fields_are_named_even_after_the_last_record(check):
    suites = check(written(DIALECTS["encaps"][0]) + "[Encodings]\nPublicRaw = 00\n")
    assert suites[-1].unused_fields == ["PublicRaw"]


def vector_set(vs_id, group, **test):
    test = {name: value.hex() for name, value in test.items()}
    groups = [{"parameterSet": SMALL, **group, "tests": [{"tcId": 1, **test}]}]
    return {"vsId": vs_id, "testGroups": groups}


@pytest.mark.parametrize("spelling", [{"d": "d", "z": "z"}, {"seed": "dz"}])
def test_acvp_may_give_a_key_as_its_seed(check, spelling):
    known, group = RECORDS[0][1], {"function": "decapsulation", "keyFormat": "seed"}
    seed = {theirs: known[ours] for theirs, ours in spelling.items()}
    for k, failed in [(known["k"], 0), (flipped(known["k"]), 1)]:
        [suite] = check(json.dumps(vector_set(1, group, **seed, c=known["c"], k=k)))
        assert (suite.failed, suite.operations) == (failed, {"keygen": 1, "decaps": 1})
        assert suite.unused_fields == []
    with pytest.raises(UsageError, match=r"the test lacks seed$"):
        check(json.dumps(vector_set(1, group, c=known["c"], k=known["k"])))


def test_the_other_key_of_an_acvp_key_check_is_checked_or_named(check):
    known, group = RECORDS[0][1], {"function": "encapsulationKeyCheck", "testPassed": True}
    [suite] = check(json.dumps(vector_set(1, group, ek=known["ek"], dk=RECORDS[1][1]["dk"])))
    assert "the ek inside dk differs" in suite.failures[0].problem
    group["testPassed"] = False
    [suite] = check(json.dumps(vector_set(1, group, ek=b"\xff" * 800, dk=known["dk"])))
    assert (suite.passed, suite.unused_fields) == (1, ["dk in encapsulationKeyCheck"])


def test_acvp_sets_are_joined_on_vs_id_and_tc_id(csim, tmp_path):
    group, (_, a), (_, b) = {"function": "decapsulation"}, *RECORDS[:2]
    prompt = [vector_set(n, group, dk=r["dk"], c=r["c"]) for n, r in [(11, a), (12, b)]]
    results = [vector_set(12, {}, k=flipped(b["k"])), vector_set(11, {}, k=a["k"])]
    (tmp_path / "prompt.json").write_text(json.dumps(prompt))
    (tmp_path / "expectedResults.json").write_text(json.dumps(results))
    [suite] = kat.run_file(csim, tmp_path / "prompt.json")
    assert (suite.passed, [f.record for f in suite.failures]) == (1, ["vsId 12, tcId 1"])


def test_every_report_says_what_ran_and_what_did_not(csim, tmp_path, capsys):
    path, xml = tmp_path / "vectors/short.kat", tmp_path / "kat.xml"
    path.parent.mkdir()
    text = written("count = {n}; coins = {dzm}; sk = {dk}; ct = {c}; ss = {k}")
    path.write_text(text[: text.index("count = 2")].replace("count = 1", "count = 3"))
    assert files.find([path.parent]) == [path]

    assert main(["kat", str(path), "--backend=csim", f"--junit={xml}"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[2].split() == [str(path), SMALL, "decaps", "2", "0"]
    assert f"NOTE {path} ({SMALL}): fields not used: coins" in lines
    assert f"NOTE {path} ({SMALL}): counts missing: 1 to 2" in lines
    found = {p.get("name"): p.get("value") for p in ElementTree.parse(xml).iter("property")}
    assert found.items() >= {"operations": "decaps", "unused_fields": "coins"}.items()

    assert main(["kat", str(path), "--backend=csim", "--json"]) == 0
    [suite] = json.loads(capsys.readouterr().out)["suites"]
    assert (suite["operations"], suite["unused_fields"]) == ({"decaps": 2}, ["coins"])
    assert suite["missing_counts"] == ["1 to 2"]
