"""The schemes and their sizes, as the host library has them."""

from . import _host
from .errors import UsageError
from .knobs import Config

Scheme = _host.Scheme
SCHEMES = {scheme.name: scheme for scheme in _host.schemes()}
DEFAULT_FAMILY = "ml-kem"
DEFAULT_SCHEME = "ML-KEM-768"
OPERATIONS = ("keygen", "encaps", "decaps")
SEED_BYTES = 32
WORD_BYTES = 8  # of the core's streams


def schemes_of(family: str) -> list[str]:
    return [name for name, scheme in SCHEMES.items() if scheme.family == family]


def family_of(config: Config) -> str:
    return str(config.knobs.get("family", DEFAULT_FAMILY))  # the hand-written core has no knobs


def default_scheme(family: str) -> str:
    """The family's first 768 set, or else its last and strongest."""
    names = schemes_of(family)
    return next((name for name in names if "768" in name), names[-1])


def scheme_on(config: Config, name: str | None = None) -> str:
    """The scheme named, or else the default. It refuses one that this design would lack."""
    if name is None:
        return default_scheme(family_of(config))
    scheme = find_scheme(name)
    if scheme.family != family_of(config):
        raise UsageError(
            f"the design {config} has no {scheme.name}; build one with family={scheme.family}"
        )
    return scheme.name


def is_cpa(name: str) -> bool:
    """Then dk is the secret polynomial alone, and there is no z and no implicit rejection."""
    return name.endswith("-CPA")


def find_scheme(name: str) -> Scheme:
    """Forgives case and hyphens."""
    if not isinstance(name, str):
        raise UsageError(f"a scheme is named by a str, not by {type(name).__name__}")
    return _host.find_scheme(name.encode(errors="replace"))
