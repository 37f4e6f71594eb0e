"""Where the C++ is, and which tops it has."""

from dataclasses import dataclass
from pathlib import Path

from ..knobs import require_known

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries hls/ inside the package; a checkout has it at its root.
HLS = _PACKAGE / "hls" if (_PACKAGE / "hls").is_dir() else _PACKAGE.parents[1] / "hls"
HARNESS = Path(__file__).resolve().parent / "harness"

KERNELS = (
    "modular",
    "ntt",
    "intt",
    "shared_ntt",
    "inplace_ntt",
    "mac",
    "sponge",
    "sample_ntt",
    "sample_cbd",
    "encode",
    "decode",
    "core",
)


@dataclass(frozen=True)
class Top:
    """A top function with its test bench. Each includes only files under `folder`."""

    function: str
    source: Path
    bench: Path
    folder: Path


def top(kernel: str) -> Top:
    require_known("kernel", kernel, KERNELS)
    return Top(f"kemflow_{kernel}", HLS / f"tops/{kernel}.cpp", HLS / f"tb/{kernel}_tb.cpp", HLS)


def m_axi_top() -> Top:
    """The kernel that Vitis builds for a board. The open flow can only run its C simulation."""
    return Top("kemflow", HLS / "tops/kemflow.cpp", HLS / "tb/kemflow_tb.cpp", HLS)
