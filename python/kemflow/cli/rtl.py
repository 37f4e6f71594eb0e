"""`kemflow rtl`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..sim.export import export_rtl
from . import common, flows
from .common import Report


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    flows.add_flow(parser)
    common.add_design(parser)


def run(options: Namespace) -> Report:
    config, flow = common.config_of(options), flows.flow_of(options)
    names = export_rtl(config, options.out, flow)
    text = f"wrote {len(names)} files to {options.out}; the top is kemflow_core ({flow}, {config})"
    return Report(text, flows.described(config, flow) | {"top": "kemflow_core", "files": names})
