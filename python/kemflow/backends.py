"""Opens a device. Each backend imports what it needs only when it is chosen."""

from collections.abc import Callable

from .device import Device
from .knobs import DEFAULT_PRESET, Config, configure, require_known
from .simulator import Simulator


def open(backend: str | None = None, *, preset: str = DEFAULT_PRESET, **knobs: object) -> Device:
    """Opens a core, which a simulated backend first builds unless it is in the cache.

    `csim` runs the C++. `cosim`, the default, runs the Verilog made from it and counts cycles.
    Any knob is a keyword: `kemflow.open("cosim", lanes=8)`.
    """
    return open_configured(backend, configure(preset, knobs))


def open_configured(backend: str | None, config: Config) -> Device:
    backend = "cosim" if backend is None else backend
    require_known("backend", backend, BACKENDS)
    return BACKENDS[backend](config)


def _csim(config: Config) -> Device:
    from .flow import programs  # noqa: PLC0415

    return Device("csim", str(config), Simulator(programs.csim_server(config), counts_cycles=False))


def _cosim(config: Config) -> Device:
    from .flow import programs  # noqa: PLC0415

    return Device(
        "cosim", str(config), Simulator(programs.cosim_server(config), counts_cycles=True)
    )


BACKENDS: dict[str, Callable[[Config], Device]] = {"csim": _csim, "cosim": _cosim}
