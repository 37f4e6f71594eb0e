"""kyber-py, an independent implementation, with its randomness given by the caller."""

import copy

from kyber_py import kyber, ml_kem


def _instance(scheme, *draws):
    module = ml_kem if scheme.startswith("ML-KEM") else kyber
    instance = copy.copy(getattr(module, scheme.replace("-", "_")))
    remaining = iter(draws)
    instance.random_bytes = lambda size: next(remaining)
    return instance


def keygen(scheme, d, z):
    return _instance(scheme, d, z).keygen()


def encaps(scheme, ek, m):
    return _instance(scheme, m).encaps(ek)


def decaps(scheme, dk, ct):
    return _instance(scheme).decaps(dk, ct)
