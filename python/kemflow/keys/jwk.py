"""ML-KEM keys as JSON Web Keys (RFC 7517) of the type AKP, as Node.js and WebCrypto export them."""

import json
import re
from contextlib import suppress

from .._base import textfile
from ..errors import InvalidKeyError
from . import armor
from .stored import KEY_SEED_BYTES, ML_KEM, StoredKey, sized

_MEMBER = re.compile(r'"(kty|alg|pub|priv|keys)"\s*:')
_ALG = re.compile(r"ML-?KEM-?(512|768|1024)(\+A\d{3}KW)?")
_OTHER_TYPES = ("RSA", "EC", "OKP", "oct")


def is_one(data: bytes) -> bool:
    text = _text(data)
    return text.startswith("{") and bool(_MEMBER.search(text))


def decode(data: bytes) -> StoredKey:
    """Of a set of keys, it takes the one that is ML-KEM's."""
    document = _parsed(_text(data))
    members = document.get("keys", [document])
    keys = [key for key in members if isinstance(key, dict)] if isinstance(members, list) else []
    ours = [(scheme, key) for key in keys if (scheme := _scheme(key))]
    if len(ours) > 1:
        raise InvalidKeyError(f"the JWK set has {len(ours)} ML-KEM keys; keep one")
    if not ours:
        other = next((f", but {key['kty']}" for key in keys if key.get("kty") in _OTHER_TYPES), "")
        raise InvalidKeyError(
            f"the JWK is no ML-KEM key{other}: its kty must be AKP, and its alg one of "
            f"{', '.join(ML_KEM)}"
        )
    [(scheme, key)] = ours
    seed = _member(key, "priv", KEY_SEED_BYTES)
    ek = _member(key, "pub", ML_KEM[scheme].ek_bytes)
    if not (seed or ek):
        raise InvalidKeyError("the JWK has neither pub nor priv")
    return StoredKey(scheme, seed=seed, ek=ek)


def _text(data: bytes) -> str:
    return textfile.without_comment_lines(textfile.decoded(data)).strip()


def _parsed(text: str) -> dict[str, object]:
    with suppress(ValueError, RecursionError):  # the error holds the text, and so the key
        return dict(json.loads(text))
    raise InvalidKeyError("the JWK is not whole JSON; is it cut short?")


def _scheme(key: dict[str, object]) -> str | None:
    alg = key.get("alg")
    match = _ALG.fullmatch(alg) if key.get("kty") == "AKP" and isinstance(alg, str) else None
    return f"ML-KEM-{match[1]}" if match else None


def _member(key: dict[str, object], name: str, size: int) -> bytes | None:
    if name not in key:
        return None
    text = key[name]
    if not isinstance(text, str) or (data := armor.from_base64(text)) is None:
        raise InvalidKeyError(f"the JWK's {name} is not base64url")
    return sized(data, size, f"the JWK's {name}")
