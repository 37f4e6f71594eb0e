"""Runs the jobs: cycles on any device that counts them, and times on a real board alone."""

from dataclasses import replace
from importlib import metadata

from .. import throughput
from ..backends import open_configured
from ..bitstream import manifest
from ..bitstream.overlay import read_overlay
from ..device import Device
from ..flow.choice import ORIGINS
from ..knobs import HAND_RTL, PRESETS, Config, configure
from ..measure import bench
from ..measure.record import BOARD, BY_HAND, OPEN_FLOW, VIVADO, Row, Timing
from ..schemes import OPERATIONS
from .plan import Plan
from .saved import printable


def with_cycles(row: Row, device: Device, plan: Plan) -> Row:
    """Every design meets the same seeded keys and messages."""
    runs, batch = plan.request.runs, plan.request.batch
    schemes = plan.schemes_on(device.family) or device.schemes
    timings = [timing for name in schemes for timing in _timings(device, name, runs, batch)]
    return replace(row, backend=device.backend, runs=runs, batch=batch, timings=timings)


def measure_board(plan: Plan, config: Config | None, row: Row) -> Row:
    with open_configured(plan.request.backend, config, plan.request.board) as device:
        row = with_cycles(row, device, plan)
        row = replace(row, design=str(config or _design_of(device)), part=plan.request.part or "")
        if device.simulated:  # whose clock and whose time say nothing of hardware
            row = replace(row, origin=OPEN_FLOW, compiler=OPEN_FLOW)
        else:
            row = replace(row, origin=BOARD, mhz=device.clock_mhz and round(device.clock_mhz, 3))
        overlay = plan.request.board.overlay
        if device.backend == "pynq" or (overlay and device.backend == "pynq-sim"):
            row = _as_built(row, read_overlay(overlay or manifest.find()).manifest)
    return replace(row, compiler=BY_HAND) if row.is_hand_rtl else row


def _timings(device: Device, scheme: str, runs: int, batch: int) -> list[Timing]:
    device.kem(scheme).keygen()
    timings = {operation: Timing(scheme, operation) for operation in OPERATIONS}
    # A simulator that counts no cycles has nothing to show, and `measure_cycles` says so.
    if device.simulated or (device.last_run and device.last_run.cycles is not None):
        for c in bench.measure_cycles(device, scheme, runs, batch):
            timings[c.operation] = Timing(scheme, c.operation, c.median, c.per_job_in_batch)
    if device.simulated:
        return list(timings.values())
    each_us = {
        (t.operation, t.batch): t.call_seconds and round(1e6 * t.call_seconds / t.batch, 2)
        for t in throughput.measure(device, scheme, sorted({1, batch}))
    }
    return [
        replace(timing, call_us=each_us[name, 1], batch_call_us=each_us[name, batch])
        for name, timing in timings.items()
    ]


def _design_of(device: Device) -> str:
    """An xclbin has no manifest, but its core reports some of its knobs."""
    knobs = device.knobs
    if not knobs:
        return HAND_RTL
    nearest = min(PRESETS, key=lambda name: sum(PRESETS[name][k] != v for k, v in knobs.items()))
    return str(Config(nearest, {**configure(nearest).knobs, **knobs, "family": device.family}))


def _as_built(row: Row, built: manifest.Manifest) -> Row:
    """The manifest may be another release's, with knobs that this one lacks."""
    base = PRESETS.get(built.preset, {})
    changes = [f"{name}={value}" for name, value in built.knobs.items() if value != base.get(name)]
    row = replace(row, design=printable(" ".join([built.preset, *changes])))
    if row.origin != BOARD:
        return row
    versions = {VIVADO: printable(str(built.utilisation.get("version", ""))), "pynq": _pynq()}
    known = {name: version for name, version in versions.items() if version}
    compiler, part = ORIGINS.get(built.flow, ""), printable(f"{built.part} ({built.board})")
    return replace(row, compiler=compiler, part=part, tools=row.tools | known)


def _pynq() -> str:
    try:
        return metadata.version("pynq")
    except metadata.PackageNotFoundError:
        return ""
