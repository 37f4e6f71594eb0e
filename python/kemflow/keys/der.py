"""ML-KEM keys in DER: SubjectPublicKeyInfo (RFC 5280) and PKCS #8 (RFC 5958)."""

from contextlib import suppress
from typing import Any, TypeAlias

from pyasn1.codec.der import decoder, encoder
from pyasn1.error import PyAsn1Error
from pyasn1.type import namedtype, tag, univ

from ..errors import InvalidKeyError
from ..schemes import SCHEMES
from . import refusals
from .stored import KEY_SEED_BYTES, StoredKey

Asn1: TypeAlias = Any  # pyasn1 has no annotations
MAX_BYTES = 16 << 10  # the longest key has 3,266
_OIDS = {
    "ML-KEM-512": "2.16.840.1.101.3.4.4.1",
    "ML-KEM-768": "2.16.840.1.101.3.4.4.2",
    "ML-KEM-1024": "2.16.840.1.101.3.4.4.3",
}
_SCHEMES = {oid: name for name, oid in _OIDS.items()}


def _tagged(kind: Asn1, number: int) -> Asn1:
    return kind.subtype(implicitTag=tag.Tag(tag.tagClassContext, tag.tagFormatSimple, number))


def _fields(optional: tuple[str, ...] = (), **kinds: object) -> object:
    return namedtype.NamedTypes(
        *(
            (namedtype.OptionalNamedType if name in optional else namedtype.NamedType)(name, kind)
            for name, kind in kinds.items()
        )
    )


_ANY_SEQUENCE = univ.SequenceOf(componentType=univ.Any())
_ALGORITHM = univ.Sequence(
    componentType=_fields(
        oid=univ.ObjectIdentifier(), parameters=univ.Any(), optional=("parameters",)
    )
)
_PUBLIC = univ.Sequence(componentType=_fields(algorithm=_ALGORITHM, ek=univ.BitString()))
_PRIVATE = univ.Sequence(
    componentType=_fields(
        version=univ.Integer(),
        algorithm=_ALGORITHM,
        key=univ.OctetString(),
        attributes=_tagged(univ.SetOf(componentType=univ.Any()), 0),
        ek=_tagged(univ.BitString(), 1),
        optional=("attributes", "ek"),
    )
)
_BOTH = univ.Sequence(componentType=_fields(seed=univ.OctetString(), dk=univ.OctetString()))
_FORMS = univ.Choice(
    componentType=_fields(seed=_tagged(univ.OctetString(), 0), dk=univ.OctetString(), both=_BOTH)
)

# What a file is, by the tags in its outer sequence.
_INTEGER, _BITS, _OCTETS, _SEQUENCE = 0x02, 0x03, 0x04, 0x30
_NOT_KEYS = {
    (_SEQUENCE, _OCTETS): refusals.ENCRYPTED,
    (_SEQUENCE, _SEQUENCE, _BITS): refusals.CERTIFICATE,
    (_INTEGER, _SEQUENCE): refusals.PKCS12,
    (_INTEGER, _SEQUENCE, _SEQUENCE): refusals.PKCS12,
}


def encode_public(scheme: str, ek: bytes) -> bytes:
    bits = univ.BitString.fromOctetString(ek)
    return bytes(encoder.encode(_filled(_PUBLIC, algorithm=_algorithm(scheme), ek=bits)))


def encode_private(scheme: str, seed: bytes | None, dk: bytes | None) -> bytes:
    parts = {name: part for name, part in (("seed", seed), ("dk", dk)) if part}
    key = encoder.encode(_filled(_BOTH if seed and dk else _FORMS, **parts))
    return bytes(
        encoder.encode(_filled(_PRIVATE, version=0, algorithm=_algorithm(scheme), key=key))
    )


def _algorithm(scheme: str) -> Asn1:
    return _filled(_ALGORITHM, oid=_OIDS[scheme])


def _filled(kind: Asn1, **parts: object) -> Asn1:
    value = kind.clone()
    for name, part in parts.items():
        value[name] = part
    return value


def decode(data: bytes) -> StoredKey:
    if len(data) > MAX_BYTES:
        raise InvalidKeyError(f"the DER is over the limit of {MAX_BYTES >> 10} KiB")
    tags = tuple(bytes(part)[0] for part in _decode(data, _ANY_SEQUENCE))
    if tags == (_SEQUENCE, _BITS):
        public = _decode(data, _PUBLIC)
        scheme = _scheme(public["algorithm"])
        return StoredKey(scheme, ek=_ek(public["ek"], scheme))
    if tags[:3] != (_INTEGER, _SEQUENCE, _OCTETS):
        raise InvalidKeyError(_NOT_KEYS.get(tags, "the DER holds no ML-KEM key"))
    private = _decode(data, _PRIVATE)
    scheme = _scheme(private["algorithm"])
    if int(private["version"]) not in (0, 1):
        raise InvalidKeyError("the key has an unknown version of PKCS #8")
    parts = _private_parts(bytes(private["key"]), scheme)
    if private["ek"].isValue:
        parts["ek"] = _ek(private["ek"], scheme)
    return StoredKey(scheme, parts.get("seed"), parts.get("dk"), parts.get("ek"))


def _decode(data: bytes, kind: object) -> Asn1:
    # pyasn1's errors quote the data, so none may become the context of ours.
    with suppress(PyAsn1Error, OverflowError, MemoryError):
        value, rest = decoder.decode(data, asn1Spec=kind)
        if not rest.strip(b"\r\n"):  # an editor may have ended the "line"
            return value
    raise InvalidKeyError("the DER is damaged or cut short")


def _scheme(algorithm: Asn1) -> str:
    arcs = tuple(algorithm["oid"])
    if len(arcs) > 20 or max(arcs) >> 32:  # a damaged length could draw the key into the message
        raise InvalidKeyError("the DER is damaged: it names no algorithm")
    oid = ".".join(map(str, arcs))
    if oid not in _SCHEMES:
        raise InvalidKeyError(refusals.other_algorithm(oid))
    if algorithm["parameters"].isValue:
        raise InvalidKeyError("the key's algorithm has parameters, which ML-KEM does not allow")
    return _SCHEMES[oid]


def _ek(bits: Asn1, scheme: str) -> bytes:
    if len(bits) % 8:
        raise InvalidKeyError("the public key is not a whole number of bytes")
    return _sized(bits.asOctets(), SCHEMES[scheme].ek_bytes, f"a public key of {scheme}")


def _private_parts(data: bytes, scheme: str) -> dict[str, bytes]:
    """Also reads the forms from before the standard: a bare seed, a bare dk, and dk then ek."""
    dk_bytes, ek_bytes = SCHEMES[scheme].dk_bytes, SCHEMES[scheme].ek_bytes
    if len(data) in (KEY_SEED_BYTES, dk_bytes):
        return {"seed" if len(data) == KEY_SEED_BYTES else "dk": data}
    choice = _decode(data, _FORMS)
    form, value = choice.getName(), choice.getComponent()
    parts = {n: bytes(part) for n, part in (value.items() if form == "both" else [(form, value)])}
    if form == "dk" and len(parts["dk"]) == dk_bytes + ek_bytes:
        return {"dk": parts["dk"][:dk_bytes], "ek": parts["dk"][dk_bytes:]}
    sizes = {"seed": (KEY_SEED_BYTES, "a seed"), "dk": (dk_bytes, f"an expanded key of {scheme}")}
    return {name: _sized(part, *sizes[name]) for name, part in parts.items()}


def _sized(data: bytes, size: int, what: str) -> bytes:
    if len(data) != size:
        raise InvalidKeyError(f"{what} has {size} bytes, not {len(data)}")
    return data
