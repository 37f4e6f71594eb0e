"""Keys, ciphertexts and shared secrets as files: raw bytes, hex, PEM and DER."""

from .loading import load_private, load_public
from .pair import FORMATS, FORMS, PrivateKey, PublicKey, generate
from .values import load_ciphertext, load_secret, save_ciphertext, save_secret

__all__ = [
    "FORMATS",
    "FORMS",
    "PrivateKey",
    "PublicKey",
    "generate",
    "load_ciphertext",
    "load_private",
    "load_public",
    "load_secret",
    "save_ciphertext",
    "save_secret",
]
