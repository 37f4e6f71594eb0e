"""Runs a tool with a deadline. Its children never outlive it."""

import contextlib
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ..errors import ToolError

_POLL_S = 0.25
_GRACE_S = 5


class Ended(NamedTuple):
    status: int
    output: str  # standard output and standard error


class DeadlineError(ToolError):
    """For a caller that can say how to allow more time."""


def run(
    command: Sequence[str | Path],
    deadline_s: float,
    *,
    name: str = "",
    cwd: Path | None = None,
    variables: Mapping[str, str] | None = None,
    log: Path | None = None,
    on_line: Callable[[str], None] = lambda _: None,
) -> Ended:
    """The output goes to a file, `log` if there is one, since a child could hold a pipe open."""
    name, deadline = name or Path(command[0]).name, time.monotonic() + deadline_s
    with contextlib.ExitStack() as stack:
        try:
            path = log or Path(stack.enter_context(tempfile.NamedTemporaryFile()).name)
            with path.open("wb") as output:
                child = subprocess.Popen(
                    command,
                    cwd=cwd,
                    env={**os.environ, **(variables or {})},
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    start_new_session=True,
                )
        except OSError as error:
            raise ToolError(f"cannot run {name}: {error.strerror}") from None
        stack.callback(_stop, child)
        written = stack.enter_context(path.open(encoding="utf-8", errors="replace"))
        text, shown, running = "", 0, True
        while running:
            running = not _has_ended(child, _POLL_S)
            text += written.read()
            *lines, unfinished = text[shown:].split("\n")
            shown = len(text) - len(unfinished)
            for line in lines:
                on_line(line)
            if running and time.monotonic() > deadline:
                raise DeadlineError(f"{name} did not finish in {deadline_s:g} s")
    return Ended(child.returncode, text)


def interrupt_on_termination() -> None:
    """A tool has its own session, so a closed terminal or a `kill` would leave it running."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) == signal.SIG_DFL:  # nohup ignores SIGHUP
            signal.signal(number, signal.default_int_handler)


def _has_ended(child: "subprocess.Popen[bytes]", seconds: float) -> bool:
    with contextlib.suppress(subprocess.TimeoutExpired):
        child.wait(seconds)
    return child.returncode is not None


def _stop(child: "subprocess.Popen[bytes]") -> None:
    """Asks first, so that a tool can give back its licence."""
    with contextlib.suppress(ProcessLookupError):
        try:
            os.killpg(child.pid, signal.SIGTERM)
            _has_ended(child, _GRACE_S)
        finally:
            os.killpg(child.pid, signal.SIGKILL)
    _has_ended(child, _GRACE_S)
