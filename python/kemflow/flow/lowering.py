"""C++ to Verilog, through the cache."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from .. import compiler
from ..errors import ToolError
from ..knobs import Config
from . import cache, tools
from .sources import Top

COMPILER = Path(compiler.__file__).parent


@dataclass(frozen=True)
class Rtl:
    folder: Path
    module: str
    symbol: str  # of the C++ top function
    ports: list[compiler.Port]
    stages: dict[str, int]  # by process
    notes: Sequence[str] = ()  # on recurrences that may not fit the period

    @property
    def files(self) -> list[Path]:
        return sorted(self.folder.glob("*.v"))


@contextmanager
def compiling() -> Iterator[None]:
    try:
        yield
    except compiler.CompileError as error:
        raise ToolError(str(error)) from None


def toolchain() -> compiler.Toolchain:
    return compiler.Toolchain(tools.clang().path, tools.opt().path, tools.llvm_library().path)


def lower(top: Top, config: Config) -> Rtl:
    def build(folder: Path) -> None:
        with compiling():
            design = compiler.compile_top(
                toolchain(),
                top.source,
                top.function,
                config.period_ns,
                config.compiler_flags(),
                config.jitter,
            )
        for name, text in design.files.items():
            (folder / name).write_text(text, encoding="utf-8")
        summary = {"symbol": design.symbol, "stages": design.stages, "notes": design.notes}
        ports = [asdict(port) for port in design.ports]
        (folder / "design.json").write_text(json.dumps({**summary, "ports": ports}), "utf-8")

    versions = [tools.clang().version, tools.scipy().version]
    inputs = [cache.fingerprint(top.folder, COMPILER), top.function, config.knobs, *versions]
    folder = cache.entry("rtl", inputs, f"lowering {top.function} to Verilog", build)
    design = json.loads((folder / "design.json").read_bytes())
    ports = [compiler.Port(**port) for port in design["ports"]]
    return Rtl(folder, top.function, design["symbol"], ports, design["stages"], design["notes"])
