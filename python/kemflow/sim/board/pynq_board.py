"""The `pynq-sim` backend."""

from pathlib import Path

from ...bitstream import manifest
from ...bitstream.overlay import read_overlay
from ...device import Device
from ...drivers import pynq_board
from ...drivers.options import Options
from ...flow import cache
from ...knobs import Config, configure
from . import fabric

HANDOFF = Path(__file__).with_name(manifest.HANDOFF)
_CLOCK_MHZ = 100


def open_device(config: Config, options: Options) -> Device:
    """With an overlay, that overlay's .hwh and manifest around a core with its knobs."""
    overlay = read_overlay(options.overlay or _overlay(config))
    pynq_board.require_pynq("install kemflow with its [sim] extra")
    from ...drivers.pynq_link import PynqLink  # noqa: PLC0415 - they need pynq
    from .pynq_device import SimulatedDevice  # noqa: PLC0415

    program = fabric.server(configure(overlay.manifest.preset, overlay.manifest.knobs))
    board = SimulatedDevice(program, overlay.design)
    timeout = options.timeout or fabric.TIMEOUT_S
    link = PynqLink(overlay, timeout, while_loading=board.selected, release=board.switch_off)
    return pynq_board.checked_device("pynq-sim", overlay, link)


def write_overlay(folder: Path, config: Config) -> None:
    made = manifest.Manifest("simulated", "none", "open", config.preset, config.knobs, _CLOCK_MHZ)
    (folder / manifest.MANIFEST).write_bytes(made.encode())
    (folder / manifest.HANDOFF).write_bytes(HANDOFF.read_bytes())
    (folder / manifest.BITSTREAM).touch()


def _overlay(config: Config) -> Path:
    inputs = [config.preset, config.knobs, HANDOFF.read_bytes()]
    activity = "writing the simulated overlay"
    return cache.entry("overlay", inputs, activity, lambda folder: write_overlay(folder, config))
