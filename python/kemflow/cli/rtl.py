"""write the core's Verilog, with example jobs"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..export import export_rtl
from . import common
from .common import Report


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    common.add_flow(parser)
    common.add_design(parser)


def run(options: Namespace) -> Report:
    config = common.config_of(options)
    names = export_rtl(config, options.out)
    text = (
        f"wrote {len(names)} files to {options.out}; the top is kemflow_core (open flow, {config})"
    )
    return Report(text, common.described(config) | {"top": "kemflow_core", "files": names})
