"""SHA-256 digests of the NIST known-answer files, as liboqs publishes them in tests/KATs."""

import hashlib
from collections.abc import Iterable, Mapping

ALL_RECORDS = 100
_FIELDS = {"seed": "seed", "pk": "ek", "sk": "dk", "ct": "c", "ss": "k"}
# By scheme: the digests of record 0 and of all the records. PQClean has the same for record 0.
DIGESTS: dict[str, tuple[str, ...]] = {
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
    # Of these only record 0 has a digest: round 1 in liboqs, and the others in PQClean.
    "Kyber512-90s": ("7bfe0653b63b3fac7ee300a6e4801046c1a3d8d445b271633b6c9d81ed125e5b",),
    "Kyber768-90s": ("68bf2e3914c0b4e053cefc67dd9f10f567946da5720f0b453b347610c3cc2c0a",),
    "Kyber1024-90s": ("a1b564348a126a118fbc49a6aeaebcb74896753fd99f30eeb0f75f0b2d25115f",),
    "Kyber512-r2": ("bdd9b46001de4595a4f185aec8d5d04d217705e65e10711c99fa3f0ac3d61c21",),
    "Kyber768-r2": ("d6dbb9399d1ba4ee2d986de3e54a461256b91d6c2f9b90ad2410cf41e09b64d1",),
    "Kyber1024-r2": ("b4b4fc1c2cbbb182252d2822ccb8cb704bcfe876122635c5dfa48ddc09b6e73f",),
    "Kyber512-90s-r2": ("d081dafce242de5d2a9b1cfe2b304cf5ebaed71b7a91f028fefd569693307d45",),
    "Kyber768-90s-r2": ("57fa080a0b2295044b128f1e4f7d978a7863ec6c99ebd6239fba747525a3d451",),
    "Kyber1024-90s-r2": ("d3064040a33c15b65eb55dfd1bb116d092dab2cf5d693f8ab02b91ed105d66e3",),
    "Kyber512-r1": ("0cac7daf204d7efc87f2718b66167ebba1f4be9c07468c5e2dd17e7004818591",),
    "Kyber768-r1": ("fbb2f010aace06bad1b0e2217371bdaab35d2c3ea57567bcf93c34fc68b9eaea",),
    "Kyber1024-r1": ("bcb1b4c8109652be5e6a54c05bec82502fd2c1881d8400f7409689a9e11169c5",),
    "NewHope512-CPA": ("7df3eae4740483a61d13610f6bc2221f27e32c7849cf371e9770f986ce6fdb54",),
    "NewHope1024-CPA": ("440e2afb40d212a44d1bb1dc9963d7c942fa6ceb16fed2b1ccf015fa75ab115b",),
    "NewHope512-CCA": ("4290da64305e70e65766be5d4e488dee2b4b238172876ceefc931934b6964a7d",),
    "NewHope1024-CCA": ("4a21f329bb5402a90d343af01ec1c8bc8ffffa8098cb0b89e1d2129f5157a073",),
}


def has_all_records(scheme: str) -> bool:
    return len(DIGESTS[scheme]) > 1


def scheme_of(fields: Mapping[str, bytes]) -> str | None:
    """The scheme whose record 0 has these fields of a case, if there is one."""
    found = digest([{theirs: fields.get(ours, b"") for theirs, ours in _FIELDS.items()}])
    return next((name for name, digests in DIGESTS.items() if digests[0] == found), None)


def digest(records: Iterable[dict[str, bytes]]) -> str:
    """Of the records as NIST's generator prints them, without its heading."""
    texts = [
        f"count = {count}\n" + "".join(f"{k} = {v.hex().upper()}\n" for k, v in record.items())
        for count, record in enumerate(records)
    ]
    return hashlib.sha256("\n".join(texts).encode()).hexdigest()
