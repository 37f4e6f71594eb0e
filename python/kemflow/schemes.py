"""The schemes and their sizes, as the host library has them."""

from . import _host
from .errors import UsageError

Scheme = _host.Scheme
SCHEMES = {scheme.name: scheme for scheme in _host.schemes()}
DEFAULT_FAMILY = "ml-kem"
DEFAULT_SCHEME = "ML-KEM-768"
OPERATIONS = ("keygen", "encaps", "decaps")
SEED_BYTES = 32


def schemes_of(family: str) -> list[str]:
    return [name for name, scheme in SCHEMES.items() if scheme.family == family]


def find_scheme(name: str) -> Scheme:
    """Forgives case and hyphens."""
    if not isinstance(name, str):
        raise UsageError(f"a scheme is named by a str, not by {type(name).__name__}")
    return _host.find_scheme(name.encode(errors="replace"))
