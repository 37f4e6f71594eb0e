"""Measures on a board: cycles if its overlay counts them, and times if it is a real one."""

from dataclasses import replace
from importlib import metadata

from .. import throughput
from .._base import VERSION
from .._base.log import say
from ..backends import open_configured
from ..bitstream import manifest
from ..bitstream.overlay import read_overlay
from ..device import Device
from ..flow.choice import ORIGINS
from ..knobs import HAND_RTL, PRESETS, Config, Value, configure, network_of
from ..measure.record import BOARD, BY_HAND, CORE, OPEN_FLOW, VIVADO, JobTiming, Measurement
from ..measure.run import job_cycles
from ..schemes import OPERATIONS
from .plan import Plan
from .saved import printable


def measure(plan: Plan) -> list[Measurement]:
    configs: list[Config | None] = [*plan.configs] or [None]
    rows = []
    for number, config in enumerate(configs, 1):
        say(f"[{number}/{len(configs)}] running {config or 'the overlay'}")
        rows.append(_measure(plan, config))
    return rows


def _measure(plan: Plan, config: Config | None) -> Measurement:
    runs, batch = plan.request.runs, plan.request.batch
    with open_configured(plan.request.backend, config, plan.request.board) as device:
        schemes = plan.schemes_on(device.family) or device.schemes
        timings = [timing for name in schemes for timing in _timings(device, name, runs, batch)]
        design, part = str(config or _design_of(device)), plan.request.part or ""
        row = Measurement(
            design, CORE, OPEN_FLOW, OPEN_FLOW, plan.commit, {"kemflow": VERSION}, part
        )
        row = replace(row, backend=device.backend, runs=runs, batch=batch, timings=timings)
        if not device.simulated:  # a simulator's clock says nothing of hardware
            mhz = device.clock_mhz and round(device.clock_mhz, 3)
            row = replace(row, origin=BOARD, compiler="", mhz=mhz)
        overlay = plan.request.board.overlay
        if device.backend == "pynq" or (overlay and device.backend == "pynq-sim"):
            row = _as_built(row, read_overlay(overlay or manifest.find()).manifest)
    return replace(row, compiler=BY_HAND) if row.is_hand_rtl else row


def _timings(device: Device, scheme: str, runs: int, batch: int) -> list[JobTiming]:
    if device.simulated:
        return job_cycles(device, scheme, runs, batch)
    device.kem(scheme).keygen()
    if device.last_run and device.last_run.cycles is not None:
        timings = job_cycles(device, scheme, runs, batch)
    else:
        timings = [JobTiming(scheme, operation) for operation in OPERATIONS]
    each_us = {
        (t.operation, t.batch): t.call_seconds and round(1e6 * t.call_seconds / t.batch, 2)
        for t in throughput.measure(device, scheme, sorted({1, batch}))
    }
    return [
        replace(t, call_us=each_us[t.operation, 1], batch_call_us=each_us[t.operation, batch])
        for t in timings
    ]


def _design_of(device: Device) -> str:
    """An xclbin has no manifest, but its core reports some of its knobs."""
    if not device.knobs:
        return HAND_RTL
    knobs: dict[str, Value] = {"network": network_of(device.knobs), **device.knobs}
    nearest = min(PRESETS, key=lambda name: sum(PRESETS[name][k] != v for k, v in knobs.items()))
    base = configure(nearest, {"network": knobs["network"]}).knobs
    return str(Config(nearest, {**base, **knobs, "family": device.family}))


def _as_built(row: Measurement, built: manifest.Manifest) -> Measurement:
    """The manifest may be another release's, with knobs that this one lacks."""
    row = replace(row, design=printable(str(Config(built.preset, built.knobs))))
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
