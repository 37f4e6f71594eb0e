"""The commit that a measurement is of."""

import json
import shutil
from importlib import metadata

from .._base.paths import CHECKOUT
from ..flow import tools

_DIGITS = 12


def commit() -> str:
    """Empty for an install that has kept none, such as one from a wheel."""
    return _of_checkout() or _of_install()


def _of_checkout() -> str:
    # A virtual environment may lie in another project's checkout.
    is_ours = (CHECKOUT / ".git").exists() and (CHECKOUT / "python/kemflow").is_dir()
    if not is_ours or not shutil.which("git"):
        return ""
    command = ["git", "describe", "--always", "--dirty", f"--abbrev={_DIGITS}", "--exclude=*"]
    status, output = tools.attempt(command, CHECKOUT, deadline_s=60)
    return output.strip().rpartition("\n")[2] if status == 0 else ""


def _of_install() -> str:
    """pip records the commit of a git URL (PEP 610)."""
    try:
        record = json.loads(metadata.distribution("kemflow").read_text("direct_url.json") or "{}")
    except (metadata.PackageNotFoundError, ValueError):
        return ""
    return str(record.get("vcs_info", {}).get("commit_id", ""))[:_DIGITS]
