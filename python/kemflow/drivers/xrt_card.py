"""The `xrt` backend, which is the C++ host library's."""

import os
from importlib.util import find_spec
from pathlib import Path

from ..bitstream import manifest
from ..device import Device
from ..errors import DeviceError, ToolError
from .options import TIMEOUT_S, XCLBIN, Options

_chosen: dict[str, str] = {}


def open_device(options: Options) -> Device:
    path = options.overlay or Path(os.environ.get(manifest.VARIABLE) or ".")
    if path.is_dir():
        path /= XCLBIN
    if not options.overlay and not path.exists():
        raise DeviceError(
            f"{path} is missing; name an xclbin with overlay=, --overlay or {manifest.VARIABLE}"
        )
    return checked_device("xrt", path.name, path, options.card, options.timeout or TIMEOUT_S)


def checked_device(backend: str, design: str, xclbin: Path, card: int, timeout: float) -> Device:
    if not find_spec("kemflow._xrt"):
        raise DeviceError(
            "kemflow was built without XRT; install it (`apt install libxrt-dev uuid-dev`, or "
            "source its setup.sh), then install kemflow again. On a 32-bit board, first set "
            "SKBUILD_CMAKE_DEFINE=KEMFLOW_XRT=ON"
        )
    try:
        from .. import _xrt  # noqa: PLC0415 - it loads XRT's library
    except ImportError as error:
        raise ToolError(f"cannot load XRT ({error}); install it, or source its setup.sh") from None
    # XRT chooses between a card and its emulation once, and would hand us the other in silence.
    if xclbin.is_file() and (first := _chosen.setdefault("backend", backend)) != backend:
        raise DeviceError(f"this process has used {first}; {backend} needs another process")
    transport = _xrt.transport(os.fsencode(xclbin), card, float(timeout))
    emulated = "XCL_EMULATION_MODE" in os.environ
    return Device(backend, design, transport, simulated=emulated, self_test=True)
