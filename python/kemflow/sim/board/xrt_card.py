"""The `xrt-sim` backend: XRT's own library over a shim of ours."""

import os
import re
import sysconfig
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from ...device import Device
from ...drivers import xrt_card
from ...drivers.options import XCLBIN, Options
from ...errors import ToolError
from ...flow import cache, tools
from ...knobs import Config
from . import fabric
from .xclbin import xclbin

SHIM = "lib/libxrt_noop.so.2"
_UNITS = 2
_INCLUDE = Path("/usr/include/xrt")
_ARCHIVE = Path("/usr/lib", sysconfig.get_config_var("MULTIARCH") or "", "libxrt_swemu.a")
# XRT's device classes, for which it installs no headers.
_BORROWED = ("system_swemu.cxx.o", "device_swemu.cxx.o", "system_pcie.cpp.o", "device_pcie.cpp.o")
_ENVIRONMENT = threading.Lock()


def open_device(config: Config, options: Options) -> Device:
    """With an overlay, that xclbin's compute units, each a core of `config`."""
    variables = environment(config)
    path = options.overlay or installation() / XCLBIN
    with _set(variables):
        timeout = options.timeout or fabric.TIMEOUT_S
        return xrt_card.checked_device("xrt-sim", str(config), path, options.card, timeout)


def environment(config: Config) -> dict[str, str]:
    """With these variables, any program that uses XRT finds the simulated card."""
    return {
        "XILINX_XRT": str(installation()),
        "XCL_EMULATION_MODE": "noop",
        "KEMFLOW_FABRIC": str(fabric.server(config)),
        "KEMFLOW_FABRIC_BYTES": str(fabric.MEMORY_BYTES),
    }


def xrt() -> tools.Tool:
    """The one release whose insides the shim fits."""
    header = _INCLUDE / "version.h"
    text = header.read_text(errors="replace") if header.is_file() and _ARCHIVE.is_file() else ""
    found = re.search(r'xrt_build_version\[\] = "(2\.13\.\d+)"', text)
    if not found:
        raise ToolError(
            "Debian's XRT 2.13 is missing; run scripts/setup, or `apt install libxrt-dev uuid-dev`"
        )
    return tools.Tool(_ARCHIVE, found[1])


def installation() -> Path:
    """A folder that passes for XRT's, with the shim and an xclbin."""
    binary = xclbin(_UNITS)

    def build(folder: Path) -> None:
        (folder / XCLBIN).write_bytes(binary)
        (folder / SHIM).parent.mkdir()
        with tempfile.TemporaryDirectory(dir=folder) as work:
            _link_shim(Path(work), folder / SHIM)

    inputs = [cache.fingerprint(fabric.HARNESS), binary, xrt().version, tools.clang().version]
    return cache.entry("xrt", inputs, "building the simulated card", build)


def _link_shim(work: Path, shim: Path) -> None:
    clang, source = tools.clang().path, fabric.HARNESS / "xrt_shim.cpp"
    tools.run(["ar", "x", _ARCHIVE, *_BORROWED], cwd=work)
    tools.run([clang, "-std=c++17", "-O1", "-fPIC", "-w", f"-I{_INCLUDE}", "-c", source], cwd=work)
    objects = sorted(work.glob("*.o"))

    def symbols(kind: str) -> set[str]:
        listing = tools.run(["nm", "--portability", kind, *objects])
        return set(re.findall(r"^(\w*xcl\w*) ", listing, re.MULTILINE))

    lacking = symbols("--undefined-only") - symbols("--defined-only")
    aliases = [f"-Wl,--defsym={name}=kemflow_unsupported" for name in sorted(lacking)]
    libraries = ["-lxrt_coreutil", "-luuid"]
    tools.run([clang, "-shared", "-Wl,-Bsymbolic", *objects, *aliases, *libraries, "-o", shim])


@contextmanager
def _set(variables: Mapping[str, str]) -> Iterator[None]:
    """Only while the card is opened, because pynq and child processes would read them too."""
    with _ENVIRONMENT:
        earlier = {name: os.environ[name] for name in variables if name in os.environ}
        os.environ.update(variables)
        try:
            yield
        finally:
            for name in variables:
                del os.environ[name]
            os.environ.update(earlier)
