"""Carries out a plan, and says on standard error how far it has come."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from .._base import VERSION
from .._base.log import say
from ..amd import launchers
from ..flow import hand, sources, synthesis, tools, vitis, vivado
from ..flow.choice import Flow
from ..knobs import Config
from ..measure import blocks, lines
from ..measure.record import BY_HAND, CORE, OPEN_FLOW, VITIS, VIVADO, Cells, Row
from ..schemes import family_of
from ..sim import cores
from . import devices, kernels, saved
from .plan import BLOCKS, CELLS, CYCLES, KERNELS, Plan

_Step = tuple[str, Callable[[Row], Row]]  # what it does, and how it adds that to a row
_Work = list[tuple[Row, list[_Step]]]  # each row before its steps


def measure(plan: Plan) -> list[Row]:
    work = _on_boards(plan) if plan.on_board else _cores(plan) + _kernels(plan)
    total, done, rows = sum(len(steps) for _, steps in work), 0, []
    for blank, steps in work:
        row = blank
        for activity, step in steps:
            done += 1
            say(f"[{done}/{total}] {activity}")
            row = step(row)
        rows.append(row)
    return rows


def _on_boards(plan: Plan) -> _Work:
    def step(config: Config | None) -> _Step:
        return f"running {config or 'the overlay'}", partial(devices.measure_board, plan, config)

    blank = Row("", CORE, "", "", plan.commit, {"kemflow": VERSION}, "")
    return [(blank, [each]) for each in [*map(step, plan.configs)] or [step(None)]]


def _cores(plan: Plan) -> _Work:
    """Finds every tool, so that none is missed only after a long wait."""
    implement = plan.request.implement
    cells = _by_vivado if implement else _by_vitis if plan.flow.is_vitis else _by_yosys
    ways = {CYCLES: _cycles, CELLS: cells, BLOCKS: _blocks}
    chosen = [name for name in ways if name in plan.measures]
    origin = VIVADO if implement else plan.flow.origin
    part = "7-series cells" if origin == OPEN_FLOW else plan.flow.target.part
    work: _Work = []
    for config in plan.configs if chosen else ():
        compiler = BY_HAND if config.is_hand_rtl else plan.flow.origin
        versions = _versions(compiler, origin, CYCLES in chosen, chosen != [CYCLES])
        files = (
            hand.core().files if config.is_hand_rtl else lines.hls_files(CORE, family_of(config))
        )
        row = Row(str(config), CORE, compiler, origin, plan.commit, versions, part)
        steps: list[_Step] = [
            (f"{name} of {config}", partial(ways[name], plan, config)) for name in chosen
        ]
        work.append((replace(row, lines=lines.count(files)), steps))
    return work


def _kernels(plan: Plan) -> _Work:
    work: _Work = []
    for name in kernels.NAMES if KERNELS in plan.measures else ():
        for compiler, how in ((OPEN_FLOW, "in HLS"), (BY_HAND, "by hand")):
            versions = _versions(compiler, OPEN_FLOW, simulates=True, synthesises=True)
            row = Row("", name, compiler, OPEN_FLOW, plan.commit, versions, "7-series cells")
            work.append((row, [(f"the kernel {name}, {how}", kernels.measure)]))
    return work


def _versions(compiler: str, origin: str, simulates: bool, synthesises: bool) -> dict[str, str]:
    found = {"kemflow": VERSION}
    if compiler == OPEN_FLOW:
        found["clang"] = tools.clang().version
    if compiler == VITIS:
        found[VITIS] = launchers.vitis_hls().version
    if simulates:
        tools.clang()  # which builds the simulator
        found["Verilator"] = tools.verilator().version
    if origin == VIVADO:
        found[VIVADO] = launchers.vivado().version
    if origin == OPEN_FLOW and synthesises:
        found["Yosys"] = tools.yosys().version
    return found


def _flow(plan: Plan, config: Config) -> Flow:
    return Flow() if config.is_hand_rtl else plan.flow


def _cycles(plan: Plan, config: Config, row: Row) -> Row:
    with cores.cosim_device(config, _flow(plan, config)) as device:
        return devices.with_cycles(row, device, plan)


def _by_yosys(plan: Plan, config: Config, row: Row) -> Row:
    return row.with_area(synthesis.synthesise(plan.flow.core_rtl(config)))


def _blocks(plan: Plan, config: Config, row: Row) -> Row:
    parts = synthesis.synthesise_parts(plan.flow.core_rtl(config))
    block_of = hand.BLOCKS.get if config.is_hand_rtl else blocks.of_hls_instance
    return replace(row, blocks=blocks.totals(parts, block_of))


def _by_vitis(plan: Plan, config: Config, row: Row) -> Row:
    outcome = vitis.run(sources.top(CORE), config, plan.flow.target, ["csynth"])
    outcome.require_pass()
    if estimate := outcome.estimate:
        used = estimate.resources
        cells = Cells(used["lut"], used["ff"], used["dsp"], used["bram18k"] / 2)
        versions = row.tools | {VITIS: estimate.version}
        row = replace(row, cells=cells, tools=versions, estimated_period_ns=estimate.estimated_ns)
    return _kept(row, outcome.log.parent)


def _by_vivado(plan: Plan, config: Config, row: Row) -> Row:
    best, _ = vivado.implement(_flow(plan, config).core_rtl(config), plan.flow.target)
    row = replace(row, mhz=round(1000 / best.period_ns, 1))
    if used := best.utilisation:
        cells = Cells(used.lut, used.ff, used.dsp, used.bram36)
        row = replace(row, cells=cells, tools=row.tools | {VIVADO: used.version})
    return _kept(row, best.folder)


def _kept(row: Row, run_folder: Path) -> Row:
    """AMD's tools take hours and are not cached, so a later failure must not lose this row."""
    path = run_folder / saved.NAME
    try:
        path.write_text(json.dumps(saved.encode([row]), indent=2), encoding="utf-8")
        say(f"the row of {row.design} is also in {path}")
    except OSError as error:
        say(f"cannot keep the row of {row.design} in {path}: {error.strerror}")
    return row
