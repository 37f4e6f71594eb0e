"""ML-KEM (FIPS 203) and Kyber on an FPGA, or on its simulated RTL. Start with `kemflow.open`."""

from . import keys
from .backends import open
from .comparison import compare
from .device import Device, Kem, Run
from .errors import (
    DeviceError,
    InvalidCiphertextError,
    InvalidKeyError,
    KemflowError,
    ToolError,
    UsageError,
)
from .measure.profiler import profile
from .sweeping import sweep

__version__ = "0.1.0"
__all__ = [
    "Device",
    "DeviceError",
    "InvalidCiphertextError",
    "InvalidKeyError",
    "Kem",
    "KemflowError",
    "Run",
    "ToolError",
    "UsageError",
    "compare",
    "keys",
    "open",
    "profile",
    "sweep",
]
