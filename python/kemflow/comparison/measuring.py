"""Carries out a plan, and says on standard error how far it has come."""

import json
from dataclasses import replace
from functools import partial
from itertools import count

from .._base import atomic
from .._base.log import say
from ..errors import UsageError
from ..flow import sources
from ..knobs import HAND_RTL, configure
from ..measure import run
from ..measure.record import CORE, Measurement
from ..measure.run import CELLS, CYCLES, LINES, ROUTING, Request
from ..schemes import family_of
from . import devices, saved
from .plan import KERNELS, Plan

# They exist in both languages with one architecture, so that only the language differs.
_TWINS = ("sponge", "inplace_ntt")
_Work = list[tuple[Request, dict[str, str]]]  # with what to say as each of its steps starts


def measure(plan: Plan) -> list[Measurement]:
    if plan.on_board:
        return devices.measure(plan)
    work = _cores(plan) + _kernels(plan)
    for request, _ in work:
        request.versions()  # so that no tool is missed only after a long wait
    total, numbers = sum(len(activities) for _, activities in work), count(1)

    def announce(activities: dict[str, str], step: str) -> None:
        if step in activities:
            say(f"[{next(numbers)}/{total}] {activities[step]}")

    rows = (run.measure(request, partial(announce, activities)) for request, activities in work)
    return [_kept(replace(row, commit=plan.commit)) for row in rows]


def _cores(plan: Plan) -> _Work:
    steps, given = [name for name in plan.measures if name != KERNELS], plan.request
    steps += [ROUTING] * (given.route and bool(steps))
    work: _Work = []
    for config in plan.configs if steps else ():
        jobs = (plan.schemes_on(family_of(config)), given.runs, given.batch)
        design = (sources.top(CORE), config, [LINES, *steps])
        request = Request(*design, plan.flow, given.implement, *jobs, effort=plan.effort)
        work.append((request, {step: f"{step} of {config}" for step in steps}))
    return work


def _kernels(plan: Plan) -> _Work:
    request = partial(
        Request, steps=[LINES, CYCLES, CELLS, *[ROUTING] * plan.request.route], effort=plan.effort
    )
    return [
        (request(sources.top(name), config), {CYCLES: f"the kernel {name}, {how}"})
        for name in (_TWINS if KERNELS in plan.measures else ())
        for config, how in ((configure(), "in HLS"), (configure(HAND_RTL), "by hand"))
    ]


def _kept(row: Measurement) -> Measurement:
    """AMD's tools take hours and are not cached, so a later failure must not lose their row."""
    if row.folder:
        path = row.folder / saved.NAME
        try:
            atomic.replace(path, json.dumps(saved.encode([row]), indent=2).encode())
            say(f"the row of {row.design} is also in {path}")
        except UsageError as error:
            say(f"cannot keep the row of {row.design}: {error}")
    return row
