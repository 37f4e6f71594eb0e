"""`kemflow.profile`, which loads the flow only when it is called."""

from typing import TYPE_CHECKING

from ..knobs import DEFAULT_PRESET, configure

if TYPE_CHECKING:
    from .profiling import Profile


def profile(
    scheme: str | None = None,
    operation: str = "decaps",
    *,
    jobs: int = 1,
    preset: str = DEFAULT_PRESET,
    **knobs: object,
) -> "Profile":
    """Runs `jobs` jobs back to back on the simulated RTL, and shows where their cycles go.

    The scheme is by default that of `device.kem()`.
    """
    from ..flow import tools  # noqa: PLC0415

    config = configure(preset, knobs)
    tools.scipy()  # stands for the flow's dependencies, which a board lacks
    from .profiling import measure  # noqa: PLC0415

    return measure(config, scheme, operation, jobs)
