"""Measures cycles, alone and in a batch."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median_low

from ..device import Device, Kem
from ..errors import DeviceError, UsageError
from ..schemes import SEED_BYTES

DEFAULT_RUNS = 21
DEFAULT_BATCH = 64
_SEED = 203  # so that a repeat meets the same keys


@dataclass(frozen=True)
class Cycles:
    scheme: str
    operation: str
    median: int  # of single jobs, from the first request word to the last reply word
    least: int
    most: int
    per_job_in_batch: float


def measure_cycles(
    device: Device, scheme: str, runs: int = DEFAULT_RUNS, batch: int = DEFAULT_BATCH
) -> list[Cycles]:
    """Every job has a key of its own."""
    kem = device.kem(scheme)

    def count(call: Callable[[slice], object], jobs: slice) -> int:
        call(jobs)
        if device.last_run is None or device.last_run.cycles is None:
            raise UsageError(f"the {device.backend} backend counts no cycles; use cosim")
        return device.last_run.cycles

    results = []
    for operation, call in workload(kem, max(runs, batch)).items():
        singles = [count(call, slice(i, i + 1)) for i in range(runs)]
        per_job = round(count(call, slice(batch)) / batch, 1)
        spread = (median_low(singles), min(singles), max(singles))
        results.append(Cycles(kem.name, operation, *spread, per_job))
    return results


def workload(kem: Kem, jobs: int) -> dict[str, Callable[[slice], object]]:
    """By operation, a function that runs some of `jobs` jobs in one call."""
    d, z, m = (_draws(name, jobs) for name in "dzm")
    eks, dks = zip(*kem.keygen_many(jobs, d=d, z=z), strict=True)
    keys, cts = zip(*kem.encaps_many(eks, m=m), strict=True)

    def decaps(part: slice) -> None:
        if kem.decaps_many(dks[part], cts[part]) != list(keys[part]):
            raise DeviceError(f"{kem.name}: decaps gives another key than encaps")

    return {
        "keygen": lambda part: kem.keygen_many(len(d[part]), d=d[part], z=z[part]),
        "encaps": lambda part: kem.encaps_many(eks[part], m=m[part]),
        "decaps": decaps,
    }


def _draws(name: str, count: int) -> list[bytes]:
    generator = random.Random(f"{_SEED}{name}")
    return [generator.randbytes(SEED_BYTES) for _ in range(count)]
