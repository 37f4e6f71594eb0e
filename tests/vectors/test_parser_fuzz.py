"""Seeded damage to a file of each kind. A parser may refuse it, but not crash, nor quote it."""

import base64
import gzip
import json
import re

import pytest

from kemflow import KemflowError, keys
from kemflow.keys import loading
from kemflow.vectors import files
from support.key_files import (
    SEED,
    certificate,
    jwk,
    key_usage,
    pair,
    pem,
    pkcs8,
    private_der,
    spki,
    tlv,
)

SCHEME = "ML-KEM-512"
EK, DK = pair(SCHEME)
RECORD = {"ek": EK.hex(), "dk": DK.hex(), "c": EK[:768].hex(), "k": SEED[:32].hex()}
RSP = "count = 0\nseed = {0}\npk = {ek}\nsk = {dk}\nct = {c}\nss = {k}\n".format(
    "5a" * 48, **RECORD
)
GROUP = {"function": "decapsulation", "parameterSet": SCHEME, "tests": [{"tcId": 1, **RECORD}]}
CHECK = {**GROUP, "function": "decapsulationKeyCheck", "testPassed": True}
TOKENS = [
    *(bytes([byte]) for byte in b'\0\n\r\t #=",:[]{}\\-0\x02\x03\x04\x06\x30\x80\x82\xa0\xff'),
    *(b"null", b"1e999", b"9" * 5000, b"[]", b"{}", b"\\ud800", b"\xef\xbb\xbf", b"0x", b"//"),
    *(b"\x88" + b"\xff" * 8, b"\x84\x7f\xff\xff\xff", b"-----END PRIVATE KEY-----", "²".encode()),
]


def read_vectors(path):
    return [case.values(SCHEME) for case in files.read(path)]


def read_key(path):
    return loading.read_key(path, None, private=False)


SAMPLES = {
    "rsp": (read_vectors, (RSP * 2).encode()),
    "rsp in UTF-16": (read_vectors, RSP.encode("utf-16")),
    "rsp in gzip": (read_vectors, gzip.compress(RSP.encode(), mtime=0)),
    "colons": (
        read_vectors,
        "[ML-KEM-512]\n[dk: {dk}]\nc: {c}\nk: {k}\n".format(**RECORD).encode(),
    ),
    "CCTV keys": (read_vectors, f"{EK.hex()}\n{EK.hex()}\n".encode()),
    "ACVP": (read_vectors, json.dumps({"testGroups": [GROUP]}, indent=1).encode()),
    "ACVP key check": (read_vectors, json.dumps([{}, {"testGroups": [CHECK]}]).encode()),
    "public DER": (read_key, spki(SCHEME, EK)),
    "seed DER": (read_key, private_der(SCHEME, "seed")),
    "both DER": (read_key, private_der(SCHEME, "both")),
    "DER with extras": (
        read_key,
        pkcs8(SCHEME, tlv(0x80, SEED), key_usage(), tlv(0x81, b"\0", EK), version=1),
    ),
    "certificate": (read_key, certificate(spki(SCHEME, EK))),
    "JWK": (read_key, jwk(SCHEME, pub=None).encode()),
    "PEM": (read_key, pem("PRIVATE KEY", private_der(SCHEME, "seed")).encode()),
    "base64": (read_key, base64.encodebytes(private_der(SCHEME, "seed"))),
    "hex": (read_key, f"# seed\n{SEED.hex(':')}\n".encode()),
    "gzipped key": (read_key, gzip.compress(SEED.hex().encode(), mtime=0)),
    "ciphertext": (keys.load_ciphertext, f"{RECORD['c']}\n".encode()),
}


def damaged(data, rng):
    """Structure lies at the ends of a file, and between its runs of hex."""
    structure = [match.start() for match in re.finditer(rb"[^0-9a-f]", data)] or [0]
    for _ in range(rng.choice([1, 1, 1, 2, 4])):
        at = rng.choice([rng.randrange(32), len(data) - rng.randrange(8), rng.choice(structure)])
        patch = rng.choice([b"", rng.randbytes(1), rng.choice(TOKENS), data[at : at + 40]])
        data = data[:at] + patch + data[at + rng.choice([0, 1, len(patch), 9, len(data)]) :]
    return data


@pytest.mark.parametrize("rounds", [400, pytest.param(10_000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("kind", SAMPLES)
def test_damage_gives_a_result_or_a_short_refusal(tmp_path, rng, kind, rounds):
    (read, original), path = SAMPLES[kind], tmp_path / "sample"
    path.write_bytes(original)
    assert read(path)
    refusals = []
    for _ in range(rounds):
        path.write_bytes(damaged(original, rng))
        try:
            read(path)
        except KemflowError as error:
            refusals.append(error)
    assert rounds // 4 < len(refusals) < rounds
    for error in refusals:
        message = str(error).replace(str(path), "")
        assert isinstance(error, ValueError)
        assert len(message) < 200
        assert read is read_vectors or not re.search(r"[\w+/]{16}|\\x", message)
