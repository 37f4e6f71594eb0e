"""Faults that other implementations have shipped, and their kin. Each must fail a check of ours."""

import random
from contextlib import closing

import pytest
from planting import plant

import jobs
import test_api
import test_oracles
from kemflow import KemflowError, ToolError, knobs
from kemflow.cli import main
from kemflow.device import Device
from kemflow.flow import lowering, programs, sources
from kemflow.simulator import Simulator

pytestmark = pytest.mark.slow


def kat(device):
    assert main(["kat", "--backend", "csim"]) == 0


def all_records(device):
    test_oracles.test_all_nist_records_on_csim(device, "Kyber768")


def forgeries(device):
    test_oracles.test_against_kyber_py(device, "ML-KEM-512", random.Random(1))


def bad_keys(device):
    test_api.test_bad_input_names_its_cause_and_harms_nothing(device.kem("ML-KEM-768"))


def mixed_jobs(device):
    jobs.check(device._link, 2 * list(jobs.kem_jobs("ML-KEM-512", random.Random(1)).values()))


REPLY, MODULAR, COMPRESS = "kem/reply.hpp", "kernels/modular.hpp", "kernels/compress.hpp"
FAULTS = {  # the check that catches it, the file, its text, and what takes the place of that
    "state left from the last job": (mixed_jobs, REPLY, "? Findings{} : next", "? next : next"),
    "the last compressed word lost": (
        kat,
        "kernels/codec.hpp",
        "takes ? d : 0, group)",
        "takes ? d : 0, cursor.busy ? group : decltype(group)(0))",
    ),
    "one read too many": (
        kat,
        "kernels/cursor.hpp",
        "step.count * TURNS - 1",
        "step.count * TURNS",
    ),
    "a value left unreduced": (
        kat,
        MODULAR,
        "lift(x - times<q>(quotient))",
        "x - times<q>(quotient)",
    ),
    "q in the place of 0": (all_records, MODULAR, "x < 0 ? q : 0", "x <= 0 ? q : 0"),
    "a fourth block from a wrong state": (
        all_records,
        "kernels/sponge.hpp",
        "vacates && !inbox.job.resume",
        "vacates",
    ),
    "a narrow select mask": (
        forgeries,
        REPLY,
        "found.mismatch ? other : word",
        "found.mismatch ? Word(word ^ ((word ^ other) & 0xffffffffU)) : word",
    ),
    "explicit rejection": (
        forgeries,
        REPLY,
        "return bad_key_hash ?",
        "return bad_key_hash || mismatch ?",
    ),
    "only the last word compared": (forgeries, REPLY, "next.mismatch |=", "next.mismatch ="),
    "Compress rounds down": (kat, COMPRESS, "Scale(power_of_two(point - 1))", "Scale(0)"),
    "the draft's G(d)": (
        kat,
        "kem/algorithms.hpp",
        "then_byte(from_request(), set.k)",
        "from_request()",
    ),
    "the draft's matrix order": (
        kat,
        "kem/matrix_walker.hpp",
        "return transposed ?",
        "return !transposed ?",
    ),
    "no modulus check": (
        bad_keys,
        "kem/routing.hpp",
        "modulus_failed.write(unreduced)",
        "modulus_failed.write(false)",
    ),
    "no hash check": (bad_keys, REPLY, "checks.read() != other", "checks.read() != other && false"),
}


@pytest.mark.parametrize("check", dict.fromkeys(check for check, *_ in FAULTS.values()))
def test_each_check_passes_with_no_fault(csim, check):
    check(csim)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught(csim, tmp_path, monkeypatch, fault):
    check, *patch = FAULTS[fault]
    plant(monkeypatch, tmp_path, *patch)
    # Built here, so that a patch that does not compile is not taken for caught.
    link = Simulator(programs.csim_server(knobs.configure()), counts_cycles=False)
    failures = (AssertionError, KemflowError, pytest.fail.Exception)
    with closing(link), pytest.raises(failures) as caught:
        check(Device("csim", fault, link))
    print(f"caught by {check.__name__}: {str(caught.value)[:100]}")


def test_a_division_by_q_is_refused(flow, tmp_path, monkeypatch):
    old = "Scale(power_of_two(point - 1))"
    plant(monkeypatch, tmp_path, COMPRESS, old, "Scale((x.to_uint() << d) / Ring::q)")
    with pytest.raises(ToolError, match="division"):
        lowering.lower(sources.top("encode"), knobs.configure())
