"""`kat` on files that the oracle writes: whole, wrong, damaged, and as people save them."""

import gzip
import json
import re
import tracemalloc
from xml.etree import ElementTree

import pytest

from kemflow import UsageError
from kemflow._base import textfile
from kemflow.cli import main
from kemflow.vectors import drbg, files, kat
from support import flipped, kemflow_command, oracle
from support.saving import SAVED_AS

SCHEME = "ML-KEM-512"


def record(scheme, seed):
    known = drbg.randomness(seed, scheme)
    known["ek"], known["dk"] = oracle.keygen(scheme, known["d"], known["z"])
    known["k"], known["c"] = oracle.encaps(scheme, known["ek"], known["m"])
    known["c_bad"] = flipped(known["c"])
    known["k_bad"] = oracle.decaps(scheme, known["dk"], known["c_bad"])
    return {name: value.hex().upper() for name, value in {"seed": seed, **known}.items()}


def nist_text(scheme=SCHEME):
    body = "count = {0}\nseed = {seed}\npk = {ek}\nsk = {dk}\nct = {c}\nss = {k}\n\n"
    records = [record(scheme, seed) for seed in drbg.record_seeds(3)]
    return "# Kyber512\n\n" + "".join(body.format(i, **r) for i, r in enumerate(records))


@pytest.fixture(scope="module")
def nist():
    return nist_text()


@pytest.fixture(scope="module")
def known():
    return record(SCHEME, bytes(48))


@pytest.fixture
def check(csim, tmp_path):
    def run(content, scheme=None, name="vectors.rsp"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return kat.run_file(csim, tmp_path / name, scheme)

    return run


def summary(suites):
    return [(suite.scheme, suite.passed, suite.failed) for suite in suites]


def with_wrong_byte(text, field, occurrence, byte):
    match = list(re.finditer(rf"^{field} = (\w+)", text, re.MULTILINE))[occurrence]
    wrong = flipped(bytes.fromhex(match[1]), byte).hex()
    return text[: match.start(1)] + wrong + text[match.end(1) :]


RSP_SAVED_AS = SAVED_AS | {
    "upper case": str.upper,
    "lower case": str.lower,
    "comments": lambda text: text.replace("\n", " # a = b\n").replace("\n\n", "\n// c\n"),
    "a section": lambda text: f"[ML-KEM-512]\n{text}",
    "files joined": lambda text: text.replace("count", "\ufeffcount"),
}


@pytest.mark.parametrize("saved_as", RSP_SAVED_AS)
def test_an_rsp_file_however_saved(check, nist, saved_as):
    assert summary(check(RSP_SAVED_AS[saved_as](nist))) == [(SCHEME, 3, 0)]


def test_the_scheme_comes_from_the_first_record_and_not_the_heading(check, nist):
    assert summary(check(nist_text("Kyber512"))) == [("Kyber512", 3, 0)]
    assert summary(check(nist, "kyber512")) == [("Kyber512", 0, 3)]


def test_the_explicit_dialect_uses_its_own_randomness(check, known):
    text = (
        "count = 0\nz = {z}\nd = {d}\nmsg = {m}\nseed = " + "11" * 48 + "\npk = {ek}\nsk = {dk}\n"
        "ct_n = {c_bad}\nss_n = {k_bad}\nct = {c}\nss = {k}\n"
    ).format(**known)
    assert summary(check(text)) == [(SCHEME, 1, 0)]
    [suite] = check(with_wrong_byte(text, "ss_n", 0, 31))
    assert suite.failures == [kat.Failure("count 0", "ss_n from decaps differs at byte 31")]


@pytest.mark.parametrize("count", [0, 2])
@pytest.mark.parametrize(
    ("field", "step"), [("pk", "keygen"), ("sk", "keygen"), ("ct", "encaps"), ("ss", "encaps")]
)
def test_a_mismatch_is_located(check, nist, count, field, step):
    [suite] = check(with_wrong_byte(nist, field, count, 17))
    assert (suite.scheme, suite.passed, suite.failed) == (SCHEME, 2, 1)
    assert suite.failures[0].record == f"count {count}"
    assert f"{field} from {step} differs at byte 17" in suite.failures[0].problem


def test_a_file_cut_short_never_passes(check, nist, rng):
    ends = {match.end() - k for match in re.finditer("\n\n", nist) for k in (0, 1, 2)}
    starts = [match.start() + k for match in re.finditer(r"(?m)^\w", nist) for k in (0, 2, 9)]
    for length in {*starts, *rng.sample(range(len(nist)), 20), len(nist) - 4} - ends:
        with pytest.raises(UsageError, match=r"vectors\.rsp: "):
            check(nist[:length])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no test case"),
        ("# Kyber768\n\n", "no test case"),
        ("title = nothing\n", "no test case"),
        ("Dear reader\n", "line 1: expected"),
        ("dk = zz\nc = 00\nK = 00\n", "dk is not a whole number of bytes"),
        (gzip.compress(bytes(9999), mtime=0)[:20], "gzip data is damaged"),
        ('{"testGroups": []}', "no test case"),
        ('{"testGroups": [{"tests": 5}]}', "tests must be a list"),
        ('{"algorithm": "ML-DSA", "testGroups": []}', "not for ML-KEM"),
        ('{"testGroups": [', "not whole JSON"),
        ("{}", "no ACVP vector set"),
        pytest.param("[" * 100_000, "nested too deeply", id="nesting"),
        pytest.param("[" * 33 + "]" * 33, "the limit is 32 levels", id="33 levels"),
        pytest.param("[" * 32 + "]" * 32, "no ACVP vector set", id="32 levels"),
        pytest.param("[" + "{}," * 500_000 + "{}]", "limit of 1,000,000 values", id="values"),
        pytest.param(gzip.compress(b"\n" * (textfile.MAX_LINES + 1)), "000 lines", id="lines"),
    ],
)
def test_a_file_that_is_no_vector_file(check, content, message):
    with pytest.raises(UsageError, match=message):
        check(content)


def test_a_file_past_the_limit_is_refused(csim, tmp_path):
    with (tmp_path / "huge.rsp").open("wb") as sparse:
        sparse.truncate(files.MAX_BYTES + 1)
    with pytest.raises(UsageError, match="over the limit of 1024 MiB"):
        kat.run_file(csim, tmp_path / "huge.rsp")


def test_the_limit_holds_for_unpacked_data_before_any_line_is_parsed(tmp_path):
    (tmp_path / "packed").write_bytes(gzip.compress(b"# a line\n" * 2**17))
    with pytest.raises(UsageError, match="over the limit of 1 MiB"):
        next(textfile.lines(tmp_path / "packed", 1 << 20))


def test_memory_does_not_grow_with_the_file(nist, tmp_path):
    peaks = []
    for copies in (30, 300):
        (tmp_path / "long.rsp").write_text("# a comment\n" * 100 * copies + nist * copies)
        tracemalloc.start()
        count = sum(1 for _ in files.read(tmp_path / "long.rsp"))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        assert count == 3 * copies
    assert peaks[1] < 1.5 * peaks[0]


def test_the_device_runs_a_long_file_in_batches_as_it_is_read(csim, nist, tmp_path):
    (tmp_path / "one.rsp").write_text(nist)
    case, taken, taken_when_done = next(files.read(tmp_path / "one.rsp")), [], []
    cases = (taken.append(count) or case for count in range(70))
    kat.run_cases(csim, "many", cases, SCHEME, lambda *_: taken_when_done.append(len(taken)))
    assert taken_when_done == [64] * 64 + [70] * 6


def cctv(known, names=("d", "z", "ek", "dk", "m", "k", "c")):
    return "".join(f"{'K' if name == 'k' else name} = {known[name]}\n" for name in names)


@pytest.mark.parametrize("saved_as", SAVED_AS)
def test_acvp_and_cctv_files_however_saved(check, known, saved_as):
    one_line = acvp(({"function": "encapsulation"}, known))
    for text in (json.dumps(json.loads(one_line), indent=1), cctv(known), "ff" * 800 + "\n"):
        assert summary(check(SAVED_AS[saved_as](text))) == [(SCHEME, 1, 0)]


def test_a_file_of_one_record_cut_short_is_bad_input(check, known):
    for text in (cctv(known), cctv(known, ("dk", "k", "c")), "ff" * 800 + "\n"):
        with pytest.raises(UsageError, match="is the file cut short"):
            check(text[:-101])


def test_a_first_record_that_fits_no_scheme_says_where_it_differs(check, known):
    [suite] = check(with_wrong_byte(cctv(known, ("dk", "c", "k")), "K", 0, 5))
    assert (suite.scheme, suite.passed, suite.failed) == (None, 0, 1)
    assert "fits no scheme" in suite.failures[0].problem
    assert f"as {SCHEME}, K from decaps differs at byte 5" in suite.failures[0].problem


def test_a_file_of_the_draft_fails_and_is_told_why(check):
    ek, dk = oracle.keygen("Kyber512", bytes(32), bytes(32))
    k, c = oracle.encaps(SCHEME, ek, bytes(32))
    draft = {**dict.fromkeys("dzm", bytes(32)), "ek": ek, "dk": dk, "k": k, "c": c}
    [suite] = check(cctv({name: value.hex() for name, value in draft.items()}))
    assert suite.failed == 1
    assert suite.failures[0].problem.endswith("those of the 2023 draft, not of FIPS 203")


def test_a_folder_stands_for_its_vector_files(tmp_path):
    wanted = ["a/KAT.RSP", "a/b/cctv.txt.gz", "c.json"]
    for name in [*wanted, "README.txt", "a/KAT.req", "a/._KAT.RSP", ".ipynb_checkpoints/c.json"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "a/loop").symlink_to(tmp_path)
    (tmp_path / "moved.rsp").symlink_to("nowhere")
    assert files.find([tmp_path]) == [tmp_path / name for name in [*wanted, "moved.rsp"]]


def acvp(*groups):
    numbered = [
        {"parameterSet": SCHEME, **group, "tests": [{"tcId": number, **test}]}
        for number, (group, test) in enumerate(groups, 1)
    ]
    return json.dumps({"algorithm": "ML-KEM", "mode": "encapDecap", "testGroups": numbered})


def test_acvp_key_checks_can_fail_either_way(check, known):
    group = {"function": "encapsulationKeyCheck"}
    good, bad, long = known["ek"], "FF" * 800, known["ek"] + "00"
    keys = [(good, True), (bad, False), (long, False), (good, False), (bad, True)]
    [suite] = check(acvp(*((group, {"ek": ek, "testPassed": valid}) for ek, valid in keys)))
    assert [failure.record for failure in suite.failures] == ["tcId 4", "tcId 5"]
    assert suite.passed == 3


def test_an_acvp_prompt_is_joined_with_its_results(check, known, tmp_path):
    prompt = acvp(({"function": "decapsulation", "dk": known["dk"]}, {"c": known["c"]}))
    with pytest.raises(UsageError, match="tcId 1: the test lacks k"):
        check(prompt, name="prompt.json")
    results = tmp_path / "expectedResults.json"
    results.write_text(acvp(({}, {"k": known["k"]})))
    assert summary(check(prompt, name="prompt.json")) == [(SCHEME, 1, 0)]
    assert files.find([results, tmp_path]) == [tmp_path / "prompt.json"]


def test_damage_gives_a_verdict_or_a_usage_error(check, nist, known, rng):
    json_text = acvp(({"function": "encapsulation"}, known), ({"function": "decapsulation"}, known))
    outcomes = set()
    for original in [nist[: nist.index("count = 1")], json_text] * 100:
        places = [match.start() for match in re.finditer(r"[^0-9A-F]", original)]
        at = rng.choice(places)
        insertion = rng.choice(["", "\n", "=", "#", '"', "[", "{}", "0", "null", "\0", "é"])
        try:
            outcomes.add(
                check(original[:at] + insertion + original[at + rng.randrange(4) :])[0].failed
            )
        except UsageError:
            outcomes.add("refused")
    assert outcomes >= {0, "refused"}


def test_the_commands_exit_status_and_counts(csim, nist, tmp_path):
    path = tmp_path / "kat.rsp"
    for text, status, counts in [(nist, 0, (3, 0)), (with_wrong_byte(nist, "ss", 1, 0), 1, (2, 1))]:
        path.write_text(text)
        done = kemflow_command("kat", path, "--backend", "csim", "--json")
        report = json.loads(done.stdout)
        assert (done.returncode, report["passed"], report["failed"]) == (status, *counts)
    assert f"FAIL {path} ({SCHEME}), count 1: ss" in kemflow_command("kat", tmp_path).stdout
    path.write_text(nist[:-30])
    assert kemflow_command("kat", path, "--backend", "csim").returncode == 2


def test_damage_is_found_before_a_device_opens(nist, tmp_path, capsys):
    (tmp_path / "kat.rsp").write_text(nist[:-30])
    assert main(["kat", str(tmp_path), "--backend", "there-is-none"]) == 2
    assert "kat.rsp: count 2: ss" in capsys.readouterr().err


def test_junit_has_every_case_and_never_an_earlier_runs(csim, nist, tmp_path):
    path, xml = tmp_path / 'a <b> & "c"\x01.rsp', tmp_path / "reports/kat.xml"

    def report(status, *arguments):
        assert main(["kat", *map(str, arguments), "--backend=csim", f"--junit={xml}"]) == status
        root = ElementTree.parse(xml).getroot()
        return root, [int(root.get(count)) for count in ("tests", "failures", "errors")]

    assert report(0)[1] == [6, 0, 0]
    path.write_text(with_wrong_byte(nist, "ct", 1, 7))
    [suite], counts = report(1, path)
    assert (counts, suite.get("tests"), suite.get("failures")) == ([3, 1, 0], "3", "1")
    assert suite.get("name") == f'{tmp_path}/a <b> & "c"\\x01.rsp ({SCHEME})'
    assert [case.get("name") for case in suite.iter("testcase")] == [f"count {n}" for n in "012"]
    failure = suite.find("testcase[@name='count 1']/failure")
    assert "ct from encaps differs at byte 7" in failure.get("message")
    path.write_text("")
    root, counts = report(2, path)
    assert counts == [1, 0, 1]
    assert "no test case" in root.find(".//error").get("message")


def test_junit_never_replaces_another_kind_of_file(nist, tmp_path, capsys):
    (tmp_path / "kat.rsp").write_text(nist)
    assert main(["kat", "--junit", str(tmp_path / "kat.rsp")]) == 2
    assert "is no JUnit report" in capsys.readouterr().err
    assert (tmp_path / "kat.rsp").read_text() == nist
