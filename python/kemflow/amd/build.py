"""Builds an overlay or an xclbin from a folder of sources and scripts, and checks the result."""

import json
import shutil
import zipfile
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from .._base import output, process
from .._base.log import say
from ..bitstream import hwh, manifest
from ..bitstream.registers import ARGUMENTS
from ..errors import CheckError, KemflowError, ToolError, UsageError
from . import hls, interfaces, launchers, runs, vivado_reports
from .report import Gaps
from .runs import Files

KERNEL = "kemflow"
PLAN = "plan.json"
_FORMAT = 1
_XO, _XCLBIN = f"{KERNEL}.xo", f"{KERNEL}.xclbin"
_TIMING, _UTILISATION = "timing.rpt", "utilisation.rpt"
_UNCHECKED = "unchecked"
_CELLS = ("kemflow_0", "kemflow_counter_0")
_ROUNDING_NS = 0.0015  # Vivado keeps a period in whole picoseconds


@dataclass(frozen=True)
class Plan:
    board: str
    part: str
    flow: str
    preset: str
    knobs: dict[str, Any]
    platform: str | None  # of v++; an overlay has none

    def encode(self) -> bytes:
        return json.dumps({"format": _FORMAT, **asdict(self)}, indent=2).encode()

    @property
    def products(self) -> list[str]:
        if self.platform:
            return [_XCLBIN, _XO, _TIMING]
        return [manifest.BITSTREAM, manifest.HANDOFF, manifest.MANIFEST, _TIMING, _UTILISATION]

    def require_tools(self) -> None:
        """Before the first hour is spent."""
        if self.flow == "vitis":
            launchers.vitis_hls()
        launchers.vivado()
        if self.platform:
            launchers.vpp()


def build(plan: Plan, design: Files, extras: Files, parent: Path, out: Path) -> list[str]:
    """Works in a new folder under `parent`. Only a build that passes every check reaches `out`."""
    output.require_writable(out, [*plan.products, *extras])
    plan.require_tools()
    folder = runs.new_folder(parent, "xclbin" if plan.platform else "overlay", design)
    if plan.flow == "vitis":
        hls.run(folder, KERNEL).require_pass()
    else:
        runs.run_script(launchers.vivado(), folder, "package").require_success()
    clock_mhz = None
    if plan.platform:
        _link(plan.platform, folder)
    else:
        clock_mhz = _overlay(plan, folder)
    files = _products(plan, folder) | extras
    try:
        timing = vivado_reports.read_timing(folder / _TIMING)
    except ToolError as error:
        # Logic that misses its timing computes wrong keys, so a person must look first.
        output.write_folder(folder / _UNCHECKED, files)
        raise ToolError(
            f"the slack is missing, so timing could not be checked: {error}. The finished build "
            f"is in {folder / _UNCHECKED}; use it only if Vivado says that timing is met"
        ) from None
    _require_met(timing, clock_mhz, folder / _TIMING)
    output.write_folder(out, files)
    return list(files)


def main(kit: Path) -> int:
    """What build.py does in a folder from `--scripts-only`."""
    process.interrupt_on_termination()
    try:
        design, extras = (runs.files_under(kit / part) for part in ("design", "extras"))
        build(_read_plan(kit / PLAN), design, extras, kit / "runs", kit / "overlay")
    except KemflowError as error:
        say(f"error: {error}")
        return 1 if isinstance(error, CheckError) else 2 if isinstance(error, UsageError) else 3
    except KeyboardInterrupt:
        say("interrupted")
        return 130
    print(f"built {kit / 'overlay'}; copy that folder to the board")
    return 0


def _read_plan(path: Path) -> Plan:
    try:
        fields = json.loads(path.read_bytes())
        if fields.pop("format") == _FORMAT:
            return Plan(**fields)
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        pass
    raise UsageError(f"{path}: it is not a plan of format {_FORMAT}; write the scripts again")


def _products(plan: Plan, folder: Path) -> Files:
    """A board needs all but the reports."""
    paths = {name: folder / name for name in plan.products}
    files = {n: path.read_bytes() for n, path in paths.items() if path.is_file()}
    for name, path in paths.items():
        if not files.get(name) and name not in (_TIMING, _UTILISATION):
            raise ToolError(f"{path} was not written")
    return files


def _overlay(plan: Plan, folder: Path) -> float:
    """Returns the clock in MHz. The divisors seldom give the very one that was asked for."""
    runs.run_script(launchers.vivado(), folder, "overlay").require_success()
    handoff = interfaces.read_handoff(folder / manifest.HANDOFF)
    addressed = [module.name for module in handoff.modules if module.base is not None]
    if absent := [cell for cell in _CELLS if cell not in addressed]:
        raise CheckError(f"the processor cannot address {absent[0]} (see {folder})")
    try:
        hwh.placement(folder / manifest.HANDOFF)
    except KemflowError as error:
        raise CheckError(f"the driver would refuse this build: {error}") from None

    utilisation = _utilisation(folder / _UTILISATION)
    built = manifest.Manifest(
        plan.board, plan.part, plan.flow, plan.preset, plan.knobs, handoff.clock_mhz, utilisation
    )
    (folder / manifest.MANIFEST).write_bytes(built.encode())
    return handoff.clock_mhz


def _utilisation(report: Path) -> dict[str, Any]:
    used = Gaps().read(vivado_reports.read_utilisation, report, "the manifest will have no area")
    names = ("version", "lut", "ff", "slices", "dsp", "bram36")
    return {"origin": "Vivado", **{name: getattr(used, name) for name in names}} if used else {}


def _link(platform: str, folder: Path) -> None:
    _check_kernel(folder)
    arguments = ["--link", "--target", "hw", "--platform", platform, "--config", "link.cfg"]
    arguments += ["--report_dir", "reports", "--output", _XCLBIN, _XO]
    runs.run(launchers.vpp(), folder, arguments, "link.log").require_success(r"Created .*xclbin")
    # An optimisation after routing, where a platform has one, writes a later summary.
    stages = ("postroute_physopted", "routed")
    found = [p for s in stages for p in sorted(folder.glob(f"reports/**/*timing_summary_{s}.rpt"))]
    if found:
        shutil.copy(found[0], folder / _TIMING)
    else:
        say(f"note: v++ left no timing summary under {folder / 'reports'}")


def _check_kernel(folder: Path) -> None:
    try:
        with zipfile.ZipFile(folder / _XO) as archive:
            [name] = [name for name in archive.namelist() if name.endswith("/kernel.xml")]
            description = Path(archive.extract(name, folder / "unpacked"))
    except (OSError, ValueError, zipfile.BadZipFile):
        raise ToolError(f"{folder / _XO}: it is missing, or is not one kernel") from None
    kernel = interfaces.read_kernel(description)
    if (kernel.protocol, kernel.arguments) != ("ap_ctrl_hs", ARGUMENTS):
        raise CheckError(f"{description}: the kernel's interface is not what the driver expects")


def _require_met(
    timing: vivado_reports.TimingSummary, clock_mhz: float | None, report: Path
) -> None:
    if not timing.met:
        raise CheckError(
            f"timing is not met: the slack is {timing.wns:+.3f} ns for setup and "
            f"{timing.whs:+.3f} ns for hold; try a lower --clock-mhz (see {report})"
        )
    periods = timing.periods_ns.values()
    if clock_mhz and not any(abs(ns - 1000 / clock_mhz) <= _ROUNDING_NS for ns in periods):
        raise CheckError(f"no clock was timed at {clock_mhz:g} MHz (see {report})")
