"""Key files put together byte by byte from the oracle's keys, with none of kemflow's code."""

import base64
import json
import textwrap
from functools import cache

from support import oracle

SEED = bytes(range(100, 164))
_LAST_ARC = {"ML-KEM-512": 1, "ML-KEM-768": 2, "ML-KEM-1024": 3}


@cache
def pair(scheme, seed=SEED):
    return oracle.keygen(scheme, seed[:32], seed[32:])


def tlv(tag, *parts):
    body = b"".join(parts)
    if len(body) < 0x80:
        return bytes([tag, len(body)]) + body
    size = len(body).to_bytes(1 if len(body) < 0x100 else 2, "big")
    return bytes([tag, 0x80 + len(size)]) + size + body


def algorithm(scheme, parameters=b""):
    oid = bytes.fromhex("6086480165030404") + bytes([_LAST_ARC[scheme]])
    return tlv(0x30, tlv(0x06, oid), parameters)


def spki(scheme, ek, parameters=b""):
    return tlv(0x30, algorithm(scheme, parameters), tlv(0x03, b"\0", ek))


def pkcs8(scheme, key, *more, version=0):
    return tlv(0x30, tlv(0x02, bytes([version])), algorithm(scheme), tlv(0x04, key), *more)


def key_usage():
    """An attribute of PKCS #8, as Windows adds it."""
    usage = tlv(0x31, tlv(0x03, b"\0\x20"))
    return tlv(0xA0, tlv(0x30, tlv(0x06, bytes.fromhex("551d0f")), usage))


def certificate(key_info, signature=bytes(64)):
    ed25519 = tlv(0x30, tlv(0x06, bytes.fromhex("2b6570")))
    name = tlv(0x30, tlv(0x31, tlv(0x30, tlv(0x06, bytes.fromhex("550403")), tlv(0x0C, b"test"))))
    validity = tlv(0x30, tlv(0x17, b"250101000000Z") * 2)
    version, serial = tlv(0xA0, tlv(0x02, b"\2")), tlv(0x02, b"\1")
    body = tlv(0x30, version, serial, ed25519, name, validity, name, key_info)
    return tlv(0x30, body, ed25519, tlv(0x03, b"\0", signature))


def base64url(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def jwk(scheme, **changes):
    key = {"kty": "AKP", "alg": scheme, "pub": base64url(pair(scheme)[0]), "priv": base64url(SEED)}
    return json.dumps({k: v for k, v in (key | changes).items() if v is not None}, indent=1)


def forms(seed, dk):
    both = tlv(0x30, tlv(0x04, seed), tlv(0x04, dk))
    return {"seed": tlv(0x80, seed), "expanded": tlv(0x04, dk), "both": both}


def private_der(scheme, form):
    return pkcs8(scheme, forms(SEED, pair(scheme)[1])[form])


def pem(label, der):
    rows = textwrap.wrap(base64.b64encode(der).decode(), 64)
    return "\n".join([f"-----BEGIN {label}-----", *rows, f"-----END {label}-----\n"])
