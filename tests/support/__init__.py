"""Helpers that tests of every kind use."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from kemflow import ToolError

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
BENCHES = ROOT / "tests/benches"
ML_KEM = ("ML-KEM-512", "ML-KEM-768", "ML-KEM-1024")
ROUND_3 = ("Kyber512", "Kyber768", "Kyber1024")
SCHEMES = ML_KEM + ROUND_3
OTHER_FAMILIES = ("kyber-90s", "kyber-r2", "kyber-90s-r2", "kyber-r1", "newhope")


def unavailable(reason):
    """Skips the test, unless this is CI, where nothing may be missing."""
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)


def require(*probes):
    for probe in probes:
        try:
            probe()
        except ToolError as error:
            unavailable(str(error))


def require_programs(*names):
    for name in names:
        if not shutil.which(name):
            unavailable(f"{name} is missing; run scripts/setup --dev")


@contextmanager
def interrupted_after(seconds):
    """The block must end in the KeyboardInterrupt of a Ctrl-C."""
    earlier = signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        with pytest.raises(KeyboardInterrupt):
            yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, earlier)


def run(*command, check=True, timeout=900, **options):
    done = subprocess.run(
        list(map(str, command)),
        capture_output=True,
        text=True,
        timeout=timeout,
        check=False,
        **options,
    )
    assert not check or done.returncode == 0, (done.stdout + done.stderr)[-4000:]
    return done


def kemflow_command(*arguments, **options):
    return run(sys.executable, "-m", "kemflow", *arguments, check=False, **options)


def flipped(data, byte=0, bit=0):
    changed = bytearray(data)
    changed[byte] ^= 1 << bit
    return bytes(changed)
