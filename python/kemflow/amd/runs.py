"""Runs a tool for hours: in a folder of its own, with a log, its phases shown, and a deadline."""

import os
import re
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from .._base import process
from .._base.log import say
from ..errors import ToolError, UsageError
from . import notes
from .launchers import Launcher

Files = dict[str, bytes]  # by relative name

DEADLINE_VARIABLE = "KEMFLOW_VENDOR_TIMEOUT"
_DEFAULT_DEADLINE_S = 12 * 3600
_PHASE = re.compile(r"^kemflow: phase (.+)\n", re.MULTILINE)
# v++ has phases of its own.
_PROGRESS = re.compile(r"kemflow: phase (.+)|.*Run run_link: Step (\w+): Started.*")
# AMD's tools fail on other characters in a project's path, some of them late and obscurely.
_PLAIN_PATH = re.compile(r"[\w./-]+", re.ASCII)


@dataclass(frozen=True)
class Log:
    tool: str
    path: Path
    text: str
    status: int

    @property
    def phases(self) -> dict[str, str]:
        """The output of each phase that began."""
        parts = _PHASE.split(self.text)
        return dict(zip(parts[1::2], parts[2::2], strict=True))

    @property
    def first_error(self) -> str | None:
        match = re.search(r"^ERROR:.*", self.text, re.MULTILINE)
        return match[0].strip() if match else None

    def require_success(self, last_words: str = r"^kemflow: finished$") -> None:
        """The exit status alone does not show it."""
        cause = self.first_error
        if not cause and self.status:
            cause = f"exit status {self.status}" if self.status > 0 else f"signal {-self.status}"
        if not cause and not re.search(last_words, self.text, re.MULTILINE):
            cause = "it stopped before its end"
        if cause:
            raise ToolError(f"{self.tool} failed: {cause} (see {self.path})")


def new_folder(parent: Path, name: str, files: Mapping[str, bytes]) -> Path:
    """It is never used twice, so no report in it can be stale. It is kept, with its logs."""
    places = [parent.resolve(), Path(tempfile.gettempdir()).resolve()]
    place = next((place for place in places if _PLAIN_PATH.fullmatch(str(place))), None)
    if not place:
        raise UsageError("AMD's tools need a path of letters, digits and ._-; set TMPDIR to one")
    try:
        place.mkdir(parents=True, exist_ok=True)
        folder = Path(tempfile.mkdtemp(prefix=f"{name}-{time.strftime('%m%d-%H%M')}-", dir=place))
        for relative, data in files.items():
            (folder / relative).parent.mkdir(parents=True, exist_ok=True)
            (folder / relative).write_bytes(data)
    except OSError as error:
        raise ToolError(f"cannot build in {place}: {error.strerror}") from None
    return folder


def files_under(folder: Path, prefix: str = "") -> Files:
    return {
        prefix + path.relative_to(folder).as_posix(): path.read_bytes()
        for path in sorted(folder.rglob("*"))
        if path.is_file() and path.suffix not in (".pyc", ".so")
    }


def settings(**values: str | float | Sequence[str]) -> Files:
    """Tcl variables for the scripts. No text can become a command."""

    def word(text: str) -> str:
        return re.sub(r"[^A-Za-z0-9_./:=+-]", lambda c: f"\\u{ord(c[0]):04x}", text) or "{}"

    lines = ["# kemflow settings 1"]
    for name, value in values.items():
        if isinstance(value, str | int | float):
            lines.append(f"set {name} {word(str(value))}")
        else:
            lines.append(f"set {name} [list {' '.join(map(word, value))}]")
    return {"settings.tcl": "\n".join([*lines, ""]).encode()}


def run_script(launcher: Launcher, folder: Path, script: str) -> Log:
    return run(launcher, folder, [*launcher.options, f"{script}.tcl"], f"{script}.log")


def run(launcher: Launcher, folder: Path, arguments: Sequence[str], log_name: str) -> Log:
    def show_progress(line: str) -> None:
        if match := _PROGRESS.fullmatch(line):
            say(f"{launcher.name}: {match[1] or match[2]} ...")

    path, seconds, command = folder / log_name, _deadline_s(), [str(launcher.path), *arguments]
    say(f"{launcher.name} {launcher.version}".strip() + f" is running; its log is {path}")
    try:
        status, text = process.run(
            command, seconds, name=launcher.name, cwd=folder, log=path, on_line=show_progress
        )
    except process.DeadlineError as error:
        raise ToolError(f"{error}, which {DEADLINE_VARIABLE} sets (see {path})") from None
    if warnings := notes.of_warnings(text):
        say(f"note: {launcher.name} gave " + "\n".join(warnings))
    return Log(launcher.name, path, text, status)


def _deadline_s() -> int:
    text = os.environ.get(DEADLINE_VARIABLE) or str(_DEFAULT_DEADLINE_S)
    if not re.fullmatch(r"[1-9][0-9]{0,8}", text):
        raise UsageError(f"{DEADLINE_VARIABLE} must be a whole number of seconds, not {text!r}")
    return int(text)
