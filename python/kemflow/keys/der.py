"""ML-KEM keys in DER (RFC 9935): SubjectPublicKeyInfo, certificates, and PKCS #8."""

from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeAlias

from pyasn1.codec.der import decoder, encoder
from pyasn1.error import PyAsn1Error
from pyasn1.type import univ
from pyasn1_alt_modules import rfc5280, rfc5958, rfc9935

from ..errors import InvalidKeyError
from ..schemes import SCHEMES
from . import refusals
from .stored import KEY_SEED_BYTES, StoredKey, sized

Asn1: TypeAlias = Any  # pyasn1 has no annotations
MAX_BYTES = 64 << 10  # a certificate that SLH-DSA has signed has up to 52,000
_OIDS = {
    "ML-KEM-512": rfc9935.id_alg_ml_kem_512,
    "ML-KEM-768": rfc9935.id_alg_ml_kem_768,
    "ML-KEM-1024": rfc9935.id_alg_ml_kem_1024,
}
_FORMS = {
    "ML-KEM-512": rfc9935.ML_KEM_512_PrivateKey,
    "ML-KEM-768": rfc9935.ML_KEM_768_PrivateKey,
    "ML-KEM-1024": rfc9935.ML_KEM_1024_PrivateKey,
}
_SCHEMES = {str(oid): name for name, oid in _OIDS.items()}
_ANY_SEQUENCE = univ.SequenceOf(componentType=univ.Any())

# What a file is, by the tags in its outer sequence.
_INTEGER, _BITS, _OCTETS, _SEQUENCE, _ATTRIBUTES = 0x02, 0x03, 0x04, 0x30, 0xA0
_NOT_KEYS = {
    (_SEQUENCE, _OCTETS): refusals.ENCRYPTED,
    (_INTEGER, _SEQUENCE): refusals.PKCS12,
    (_INTEGER, _SEQUENCE, _SEQUENCE): refusals.PKCS12,
}


def encode_public(scheme: str, ek: bytes) -> bytes:
    public = rfc5280.SubjectPublicKeyInfo()
    public["algorithm"]["algorithm"] = _OIDS[scheme]
    public["subjectPublicKey"] = univ.BitString.fromOctetString(ek)
    return bytes(encoder.encode(public))


def encode_private(scheme: str, seed: bytes | None, dk: bytes | None) -> bytes:
    form = _FORMS[scheme]()
    parts = form["both"] if seed and dk else form
    for name, part in (("seed", seed), ("expandedKey", dk)):
        if part:
            parts[name] = part
    private = rfc5958.OneAsymmetricKey()
    private["version"] = 0
    private["privateKeyAlgorithm"]["algorithm"] = _OIDS[scheme]
    private["privateKey"] = encoder.encode(form)
    return bytes(encoder.encode(private))


def decode(data: bytes) -> StoredKey:
    if len(data) > MAX_BYTES:
        raise InvalidKeyError(f"the DER is over the limit of {MAX_BYTES >> 10} KiB")
    parts = _parts(data)
    tags = _tags(parts)
    if tags == (_SEQUENCE, _BITS):
        return _public(_decode(data, rfc5280.SubjectPublicKeyInfo()), "the key")
    if tags == (_SEQUENCE, _SEQUENCE, _BITS):  # something signed
        if _tags(_parts(parts[0])) == (_INTEGER, _SEQUENCE, _SEQUENCE, _ATTRIBUTES):
            raise InvalidKeyError(refusals.REQUEST)
        info = _decode(parts[0], rfc5280.TBSCertificate())["subjectPublicKeyInfo"]
        return replace(_public(info, "the certificate's key"), is_from_certificate=True)
    if tags[:3] == (_INTEGER, _SEQUENCE, _OCTETS):
        return _private(_decode(data, rfc5958.OneAsymmetricKey()))
    raise InvalidKeyError(_NOT_KEYS.get(tags, "the DER holds no ML-KEM key"))


def _parts(sequence: bytes) -> list[bytes]:
    return [bytes(part) for part in _decode(sequence, _ANY_SEQUENCE)]


def _tags(parts: list[bytes]) -> tuple[int, ...]:
    return tuple(part[0] for part in parts)


def _decode(data: bytes, kind: object, failure: str = "the DER is damaged or cut short") -> Asn1:
    # pyasn1's errors quote the data, so none may become the context of ours.
    with suppress(PyAsn1Error, OverflowError, MemoryError):
        value, rest = decoder.decode(data, asn1Spec=kind)
        if not rest.strip(b"\r\n"):  # an editor may have ended the "line"
            return value
    raise InvalidKeyError(failure)


def _public(info: Asn1, what: str) -> StoredKey:
    scheme = _scheme(info["algorithm"], what)
    return StoredKey(scheme, ek=_ek(info["subjectPublicKey"], scheme))


def _private(info: Asn1) -> StoredKey:
    scheme = _scheme(info["privateKeyAlgorithm"], "the key")
    if int(info["version"]) not in (0, 1):
        raise InvalidKeyError("the key has an unknown version of PKCS #8")
    key = _private_parts(bytes(info["privateKey"]), scheme)
    return replace(key, ek=_ek(info["publicKey"], scheme)) if info["publicKey"].isValue else key


def _scheme(algorithm: Asn1, what: str) -> str:
    arcs = tuple(algorithm["algorithm"])
    if len(arcs) > 20 or max(arcs) >> 32:  # a damaged length could draw the key into the message
        raise InvalidKeyError("the DER is damaged: it names no algorithm")
    oid = ".".join(map(str, arcs))
    if oid not in _SCHEMES:
        raise refusals.OtherAlgorithmError(refusals.other_algorithm(oid, what))
    if algorithm["parameters"].isValue:
        raise InvalidKeyError("the key's algorithm has parameters, which ML-KEM does not allow")
    return _SCHEMES[oid]


def _ek(bits: Asn1, scheme: str) -> bytes:
    if len(bits) % 8:
        raise InvalidKeyError("the public key is not a whole number of bytes")
    return sized(bits.asOctets(), SCHEMES[scheme].ek_bytes, f"a public key of {scheme}")


def _private_parts(data: bytes, scheme: str) -> StoredKey:
    """Before the standard, a seed, a dk, or dk then ek stood bare or in an OCTET STRING."""
    dk_bytes = SCHEMES[scheme].dk_bytes
    bare_sizes = (KEY_SEED_BYTES, dk_bytes, dk_bytes + SCHEMES[scheme].ek_bytes)
    if len(data) not in bare_sizes and data.startswith(bytes([_OCTETS])):
        data = bytes(_decode(data, univ.OctetString()))
    elif len(data) not in bare_sizes:
        sizes = f"a seed has {KEY_SEED_BYTES} bytes, and an expanded key of {scheme} has {dk_bytes}"
        form = _decode(data, _FORMS[scheme](), f"the private key has no known form: {sizes}")
        if form.getName() == "both":
            seed, dk = map(bytes, form["both"].values())
            return StoredKey(scheme, seed, dk)
        data = bytes(form.getComponent())
    if len(data) == KEY_SEED_BYTES:
        return StoredKey(scheme, seed=data)
    if len(data) not in bare_sizes:
        sized(data, dk_bytes, f"an expanded key of {scheme}")
    return StoredKey(scheme, dk=data[:dk_bytes], ek=data[dk_bytes:] or None)
