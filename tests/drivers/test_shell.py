from pathlib import Path

import pytest
from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner

from kemflow._base import paths
from kemflow.measure import bench
from support import require_programs


def test_the_shell_under_cocotb(tmp_path):
    require_programs("iverilog")
    runner = get_runner("icarus")
    sources = [*paths.SHELL.glob("*.v"), Path(__file__).parent / "loopback/kemflow_core.v"]
    where = {"hdl_toplevel": "kemflow", "build_dir": tmp_path}
    runner.build(sources=sources, timescale=("1ns", "1ps"), **where)
    assert get_results(runner.test("shell_bench", **where)) == (15, 0)


@pytest.mark.parametrize(
    "scheme", ["ML-KEM-512", pytest.param("Kyber1024", marks=pytest.mark.slow)]
)
def test_the_shell_costs_a_batch_under_5_percent(cosim, pynq_sim, scheme):
    bare, in_shell = (bench.measure_cycles(d, scheme, 1, 64) for d in (cosim, pynq_sim))
    for core, kernel in zip(bare, in_shell, strict=True):
        assert core.per_job_in_batch < kernel.per_job_in_batch < 1.05 * core.per_job_in_batch
        assert 2 * 40 < kernel.median - core.median < 300  # the latency of a read and of a write
