"""What to say of files that are mistaken for ML-KEM keys."""

from ..errors import InvalidKeyError

ENCRYPTED = "the key is encrypted; `openssl pkey -in FILE -out KEY` decrypts it"
CERTIFICATE = "it is a certificate, which holds only a public key, and this needs the private one"
REQUEST = "it is a certificate request; `openssl req -in FILE -pubkey -noout` gives its public key"
PKCS12 = "it is a PKCS #12 bundle; `openssl pkcs12 -in FILE -nocerts -noenc` gives its key"
PUBLIC = "it is a public key, and this needs the private one"
PRIVATE = "it is a private key; `load_private(...).public` gives its public half"

_ALGORITHMS = {
    "1.2.840.113549.1.1.1": "RSA",
    "1.2.840.113549.1.1.10": "RSA-PSS",
    "1.2.840.10040.4.1": "DSA",
    "1.2.840.10045.2.1": "EC",
    "1.3.101.110": "X25519",
    "1.3.101.111": "X448",
    "1.3.101.112": "Ed25519",
    "1.3.101.113": "Ed448",
    "2.16.840.1.101.3.4.3.17": "ML-DSA-44",
    "2.16.840.1.101.3.4.3.18": "ML-DSA-65",
    "2.16.840.1.101.3.4.3.19": "ML-DSA-87",
}
_KYBER_ARC = "1.3.6.1.4.1.22554.5.6."  # Bouncy Castle's, which others took up


class OtherAlgorithmError(InvalidKeyError):
    """A whole key, but not of ML-KEM."""


def no_public_half(scheme: str) -> str:
    return f"an expanded key of {scheme} holds no public key; use the public key's file"


def other_length(schemes: list[str]) -> str:
    """Ends an error about a length that is not ML-KEM's, but is that of these schemes."""
    return f"; if it is of {' or '.join(schemes)}, name the scheme" if schemes else ""


def other_algorithm(oid: str, key: str) -> str:
    if oid.startswith(_KYBER_ARC):
        return (
            f"{key} is for round-3 Kyber or the 2023 draft ({oid}), not ML-KEM; "
            "kemflow reads Kyber's keys only as raw bytes or hex"
        )
    return f"{key} is for {_ALGORITHMS.get(oid, f'the algorithm {oid}')}, not ML-KEM"


def other_block(label: str) -> str:
    """For a PEM block that is no PUBLIC KEY, PRIVATE KEY or CERTIFICATE."""
    if "ENCRYPTED" in label:
        return ENCRYPTED
    if "REQUEST" in label:
        return REQUEST
    return f"its PEM block is {label}, not an ML-KEM PUBLIC KEY, PRIVATE KEY or CERTIFICATE"
