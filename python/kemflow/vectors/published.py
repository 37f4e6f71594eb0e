"""SHA-256 digests of the NIST known-answer files, as liboqs publishes them in tests/KATs."""

import hashlib
from collections.abc import Iterable

ALL_RECORDS = 100
# By scheme: the digests of record 0 and of all the records. PQClean has the same for record 0.
DIGESTS = {
    "ML-KEM-512": (
        "c70041a761e01cd6426fa60e9fd6a4412c2be817386c8d0f3334898082512782",
        "74b470e797cbdbd589a31d387d36c72aad5033446ab5159bf4014c24652b1173",
    ),
    "ML-KEM-768": (
        "5352539586b6c3df58be6158a6250aeff402bd73060b0a3de68850ac074c17c3",
        "e5d6911117c708d8342702db222f66bef5ac5b0314fb8bc36eb22a536c9b34fb",
    ),
    "ML-KEM-1024": (
        "f580d851e5fb27e6876e5e203fa18be4cdbfd49e05d48fec3d3992c8f43a13e6",
        "81d1ae0468f62154885b6f2a293c0eb48f9339645357a88bbbc186c57ab0ace0",
    ),
    "Kyber512": (
        "bb0481d3325d828817900b709d23917cefbc10026fc857f098979451f67bb0ca",
        "0435224d77cc89bf77b82aa82af254b62f25d24e18c44dcd0aa9473cde97217a",
    ),
    "Kyber768": (
        "89e82a5bf2d4ddb2c6444e10409e6d9ca65dafbca67d1a0db2c9b54920a29172",
        "b3a12005fe1ce49f5df510aea6a56bfa4bdc2d3d706afb0361d70dc88188a2a6",
    ),
    "Kyber1024": (
        "5afcf2a568ad32d49b55105b032af1850f03f3888ff9e2a72f4059c58e968f60",
        "b72b97eb9270d76f2c7a8a0b03022c81c879af9e247abff52405127d77dd3a46",
    ),
}


def digest(records: Iterable[dict[str, bytes]]) -> str:
    """Of the records as NIST's generator prints them, without its heading."""
    texts = [
        f"count = {count}\n" + "".join(f"{k} = {v.hex().upper()}\n" for k, v in record.items())
        for count, record in enumerate(records)
    ]
    return hashlib.sha256("\n".join(texts).encode()).hexdigest()
