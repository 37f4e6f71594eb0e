"""`kemflow.synth`: the figures of one core or kernel."""

from ..flow import routing, sources
from ..flow.choice import Flow
from ..flow.sources import Top
from ..knobs import DEFAULT_PRESET, Config, configure
from ..schemes import default_scheme, family_of
from .record import CORE, Measurement
from .run import CELLS, CYCLES, ROUTING, Request, measure


def synth(
    kernel: str = CORE,
    *,
    preset: str = DEFAULT_PRESET,
    route: bool = False,
    seeds: int | None = None,
    route_timeout: float | None = None,
    **knobs: object,
) -> Measurement:
    """Counts the cells on the open flow. Any knob is a keyword. `figures()` gives them by name.

    `route` also counts the cycles, and places and routes on a Lattice ECP5, with `seeds` placements
    that may take `route_timeout` seconds each. The result's `routing` has the clock and the
    critical path, or the reason why there are none.
    """
    effort = routing.effort(route, seeds, route_timeout, uses_amd_tools=False)
    config = configure(preset, knobs)
    return measure(request(sources.top(kernel), config, Flow(), False, effort if route else None))


def request(
    top: Top, config: Config, flow: Flow, implement: bool, effort: routing.Effort | None
) -> Request:
    """With an `effort` it routes, and counts the cycles that turn a clock into a time."""
    if not effort:
        return Request(top, config, [CELLS], flow, implement, exports=True, keeps_problems=True)
    schemes = [default_scheme(family_of(config))]
    return Request(top, config, [CYCLES, CELLS, ROUTING], schemes=schemes, effort=effort)
