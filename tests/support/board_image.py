"""The Python of a PYNQ 3.0.1 image on a PYNQ-Z2, as nearly as this machine can have it."""

import hashlib
import os
import shutil

from filelock import FileLock

from kemflow.flow import cache
from support import run, unavailable

# Ubuntu 22.04's packages, then those that the image adds. All are the system's here.
_OF_UBUNTU = ["cryptography==3.4.8", "packaging==21.3", "pyasn1==0.4.8", "setuptools==59.6.0"]
_OF_PYNQ = [
    *("pynq==3.0.1", "pynqmetadata==0.1.2", "pynqutils==0.1.1"),
    *("ipython==8.10.0", "numpy==1.21.5", "pybind11==2.10.0", "pycparser==2.19"),
    *("pydantic==1.9.1", "typing_extensions==4.3.0"),
]
_PIP = "pip==22.0.2"
_SITE = "lib/python3.10/site-packages"
# Requirements and build settings ask this. pip's choice of wheels does not.
_AS_A_Z2 = 'import platform; platform.machine = lambda: "armv7l"\n'


def system_python():
    """It is kept in the build cache, and no test changes it."""
    packages = [*_OF_UBUNTU, *_OF_PYNQ, _PIP]
    prefix = cache.root() / f"board-image-{hashlib.sha256(str(packages).encode()).hexdigest()[:8]}"
    python, finished = prefix / "bin/python", prefix / "finished"
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{prefix}.lock", timeout=900):
        if not finished.exists():
            micromamba = shutil.which(os.environ.get("MAMBA_EXE", "micromamba"))
            if not micromamba:
                unavailable("micromamba, which fetches a board's Python 3.10, is missing")
            shutil.rmtree(prefix, ignore_errors=True)
            channel = ["--override-channels", "--channel", "conda-forge"]
            run(micromamba, "create", "--yes", "--prefix", prefix, *channel, "python=3.10", "pip")
            run(python, "-m", "pip", "install", "--no-compile", *packages)
            finished.touch()
    return python


def boot(folder):
    """Makes PYNQ's venv, which sees the system's packages, and returns its `bin`."""
    run(system_python(), "-m", "venv", "--system-site-packages", "--without-pip", folder)
    (folder / _SITE / "board.pth").write_text(_AS_A_Z2)
    return folder / "bin"
