"""Every public ML-KEM, round-3 and SHA-3 file in `shared`, on the RTL."""

import json

import pytest

import kemflow
from kemflow import InvalidKeyError, keys, knobs
from kemflow.vectors import files, kat
from kemflow.vectors.case import Case
from support import ML_KEM, SCHEMES, kernels


@pytest.fixture
def vectors(shared):
    return shared / "vectors"


def passed(suites):
    assert [suite.failures for suite in suites if suite.failed] == []
    return sum(suite.passed for suite in suites)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_nist_files_are_told_apart(cosim, vectors, scheme):
    [path] = files.find([vectors / "kat" / scheme])
    [suite] = kat.run_file(cosim, path)
    assert (suite.scheme, passed([suite])) == (scheme, 10)


@pytest.mark.parametrize(
    ("folder", "cases"),
    [
        ("acvp", 132),
        ("acvp-2024", 30),
        ("kat-explicit", 15),
        ("cctv/modulus", 1298),
        ("cctv/strcmp", 2),
        ("cctv/final-unluckysample", 2),
    ],
)
def test_a_folder_of_vectors(cosim, vectors, folder, cases):
    assert (
        sum(passed(kat.run_file(cosim, path)) for path in files.find([vectors / folder])) == cases
    )


def test_another_round_fits_no_scheme(csim, vectors):
    [suite] = kat.run_file(csim, vectors / "kat/Kyber768-r2/PQCkemKAT_2400.rsp")
    assert (suite.scheme, suite.passed, suite.failed) == (None, 0, 1)


@pytest.mark.parametrize(("name", "count"), [("edge", 34), ("sampling", 39)])
@pytest.mark.parametrize("preset", knobs.PRESETS)
def test_generated_corner_cases(flow, vectors, preset, name, count):
    cases = []
    for line in (vectors / f"generated/{name}.jsonl").read_text().splitlines():
        record = json.loads(line)
        source, scheme, op = (record.pop(key) for key in ("source", "scheme", "op"))
        fields = {key: bytes.fromhex(text) for key, text in record.items()}
        if scheme in SCHEMES:
            cases.append(Case(source, fields, scheme, False if op.startswith("reject") else None))
    with kemflow.open("cosim", preset=preset) as device:
        assert passed(kat.run_cases(device, name, cases)) == count


def draft_values(path):
    lines = [line.split(" = ") for line in path.read_text("utf-8").splitlines() if "{" not in line]
    return [(name, bytes.fromhex(parts[-1])) for name, *parts in lines if parts]


def test_the_draft_files_hold_from_the_keys_onward(cosim, vectors):
    paths = sorted(vectors.glob("cctv/DRAFT-keygen-*/*.txt"))
    assert len(paths) == 4
    for path in paths:
        known = dict(draft_values(path))
        kem, pair = cosim.kem(path.stem), (known["ek"], known["dk"])
        assert cosim.kem(f"Kyber{path.stem[7:]}").keygen(d=known["d"], z=known["z"]) == pair
        assert kem.keygen(d=known["d"], z=known["z"]) != pair  # the final standard also hashes k
        assert kem.encaps(known["ek"], m=known["m"]) == (known["K"], known["c"])
        assert kem.decaps(known["dk"], known["c"]) == known["K"]


def test_the_ntt_gives_the_canonical_intermediates(flow, vectors):
    def polynomials(data):
        values = [
            int.from_bytes(data, "little") >> 12 * i & 0xFFF for i in range(len(data) * 2 // 3)
        ]
        return [values[at : at + 256] for at in range(0, len(values), 256)]

    plain, transformed = [], []
    for path in vectors.glob("cctv/DRAFT-keygen-intermediate/*.txt"):
        known = dict(draft_values(path))
        for before, after in [("s", "dk"), ("e", "NTT(e)"), ("r", "NTT(r)"), ("uᵈ", "NTT(uᵈ)")]:
            plain += polynomials(known[before])
            transformed += polynomials(known[after][: len(known[before])])
    assert len(plain) == 4 * (2 + 3 + 4)
    assert kernels.ntt(plain) == transformed


def test_sha_3_files(flow, vectors):
    paths = [*vectors.glob("hash/SHA3_*.rsp"), *vectors.glob("hash/SHAKE*.rsp")]
    assert len(paths) == 6
    for path in paths:
        requests, answers = kernels.cavp_hashes(path)
        assert len(answers) > 30
        assert kernels.sponge(requests) == answers, path.name


@pytest.mark.parametrize("scheme", ML_KEM)
def test_openssls_files_are_read_and_written_byte_for_byte(cosim, vectors, scheme):
    def file(name):
        return vectors / f"keys/openssl/{scheme}-{name}"

    key = keys.load_private(file("seed-only.pem"), cosim)
    for format in ("pem", "der"):
        assert key.public.encode(format) == file(f"pub.{format}").read_bytes()
        assert keys.load_public(file(f"pub.{format}")) == key.public
        for form, name in zip(keys.FORMS, ("seed-only", "priv-only", "seed-priv"), strict=True):
            assert key.encode(format, form) == file(f"{name}.{format}").read_bytes()
    private = [p for p in file("").parent.glob(f"{scheme}-*.[pd]e[mr]") if "pub" not in p.name]
    assert len(private) == (9 if scheme == "ML-KEM-768" else 6)
    assert {keys.load_private(path, cosim).dk for path in private} == {key.dk}
    secret = cosim.kem(scheme).decaps(key.dk, keys.load_ciphertext(file("ct.bin")))
    assert secret == keys.load_secret(file("ss.bin"))


@pytest.mark.parametrize("scheme", ML_KEM[:2])
def test_the_ietf_examples(cosim, vectors, scheme):
    key = keys.generate(cosim, scheme, seed=bytes(range(64)))
    assert keys.load_public(vectors / f"keys/lamps/{scheme}.pub") == key.public
    for form in keys.FORMS:
        assert keys.load_private(vectors / f"keys/lamps/{scheme}-{form}.priv", cosim).dk == key.dk


@pytest.mark.parametrize(
    ("number", "reason"), [(1, "disagree"), (2, "pairwise check"), (3, "hash check")]
)
def test_each_bad_ietf_key_is_refused_with_its_reason(cosim, vectors, number, reason):
    with pytest.raises(InvalidKeyError, match=reason):
        keys.load_private(vectors / f"keys/lamps/bad-ML-KEM-512-{number}.priv", cosim)
