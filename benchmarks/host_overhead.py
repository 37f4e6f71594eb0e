"""The host's own time and memory for a batch: .venv/bin/python benchmarks/host_overhead.py

The PYNQ driver runs on a board that takes no time: it answers each transfer at once, with a reply
recorded from the simulated one. What is left is the API, the library, the driver and pynq.
It never waits, so its time is the processor time of this process.
"""

import resource
import subprocess
import sys
import time
from collections.abc import Callable
from statistics import median

import numpy as np

import kemflow
from kemflow.bitstream import registers
from kemflow.schemes import OPERATIONS

SCHEME = "ML-KEM-1024"  # which has the most bytes to move
TIMED_JOBS, RUNS = 1000, 21
MEMORY_JOBS = (1000, 10_000, 100_000)


def instant(device: kemflow.Device, operation: str) -> Callable[[int], object]:
    kem, link = device.kem(SCHEME), device._link
    ek, dk = kem.keygen()
    ct = kem.encaps(ek)[1]
    call = {
        "keygen": kem.keygen_many,
        "encaps": lambda jobs: kem.encaps_many([ek] * jobs),
        "decaps": lambda jobs: kem.decaps_many([dk] * jobs, [ct] * jobs),
    }[operation]

    exchange, recorded = link.exchange, []
    link.exchange = lambda *request: recorded.append(exchange(*request)) or recorded[0]
    call(1)
    del link.exchange
    destinations = {buffer.bo: buffer for buffer in link._buffers.destinations}
    replies = np.resize(np.frombuffer(recorded[0][0], "u1"), link._buffers.destinations[-1].size)

    def invalidate(bo: int, _offset: int, _address: int, size: int) -> None:
        destinations[bo][:size] = replies[:size]

    board = link.board
    link.reset = lambda: False  # this board could not answer a wipe
    board.flush = board.write_registers = lambda *_: None
    board.invalidate = invalidate
    board.read_registers = lambda address, length: (
        registers.DONE if address % 16 == registers.CONTROL else 0
    ).to_bytes(length, "little")
    return call


def microseconds(operation: str) -> float:
    with kemflow.open("pynq-sim") as device:
        call, times = instant(device, operation), []
        for _ in range(RUNS):
            started = time.process_time()
            call(TIMED_JOBS)
            times.append(time.process_time() - started)
    return 1e6 * median(times) / TIMED_JOBS


def peak_growth_mib(operation: str, jobs: int) -> float:
    with kemflow.open("pynq-sim") as device:
        call = instant(device, operation)
        before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        call(jobs)
        return (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1024


def main() -> None:
    if len(sys.argv) > 1:  # a process of its own, for a peak of its own
        print(f"{peak_growth_mib(sys.argv[1], int(sys.argv[2])):.0f}")
        return
    for operation in OPERATIONS:
        commands = [[sys.executable, __file__, operation, str(jobs)] for jobs in MEMORY_JOBS]
        peaks = [subprocess.check_output(c, text=True, timeout=600).strip() for c in commands]
        print(f"{SCHEME} {operation}: the peak grows by", *peaks, "MiB for", *MEMORY_JOBS, "jobs")
    for operation in OPERATIONS:
        print(f"{SCHEME} {operation}: {microseconds(operation):.1f} us a job of {TIMED_JOBS}")


if __name__ == "__main__":
    main()
