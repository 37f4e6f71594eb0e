"""Every tool on the families beyond ML-KEM: csim for all, and RTL for kyber-r2."""

import json
import shlex
from contextlib import ExitStack
from pathlib import Path

import pytest

import kemflow
from kemflow import Device, InvalidKeyError, Kem, UsageError, backends, keys
from kemflow.cli import main
from kemflow.flow import synthesis, tools
from kemflow.knobs import FAMILIES, configure
from kemflow.measure import bench, bounds, checks
from kemflow.schemes import SCHEMES, schemes_of
from kemflow.sim import programs
from kemflow.sim.board import pynq_board, xrt_card
from kemflow.sweeping import measuring
from kemflow.sweeping.points import Design, Method
from kemflow.vectors import drbg, files, kat, published
from support import flipped, require

DEFAULTS = {
    "ml-kem": "ML-KEM-768",
    "kyber-90s": "Kyber768-90s",
    "kyber-r2": "Kyber768-r2",
    "kyber-90s-r2": "Kyber768-90s-r2",
    "kyber-r1": "Kyber768-r1",
    "newhope": "NewHope1024-CCA",
}
NEW_SCHEMES = [name for family in FAMILIES[1:] for name in schemes_of(family)]
ON_RTL = "kyber-r2"


@pytest.fixture(scope="module")
def cores():
    """By family, on csim."""
    require(tools.clang)
    with ExitStack() as stack:
        yield {f: stack.enter_context(kemflow.open("csim", family=f)) for f in FAMILIES}


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def type_in(line, status=0):
        code = main(shlex.split(line))
        printed = capsys.readouterr()
        assert code == status, printed
        return printed.err if status > 1 else printed.out

    return type_in


@pytest.fixture
def nothing_is_built(monkeypatch):
    for name in ("csim_server", "cosim_server", "rtl_server", "cached_program"):
        monkeypatch.setattr(programs, name, lambda *_: pytest.fail("something was built"))


def on_csim(scheme):
    return f"--backend csim --set family={SCHEMES[scheme].family}"


def as_an_overlay(monkeypatch, family):
    """The backend `pynq` then opens a core of this family, whatever it is asked for."""
    config, csim = configure(overrides={"family": family}), backends.BACKENDS["csim"]
    monkeypatch.setitem(backends.BACKENDS, "pynq", lambda _, options: csim(config, options))


def test_each_family_has_a_default_scheme(cores):
    assert {device.family: device.kem().name for device in cores.values()} == DEFAULTS
    assert {family: keys.generate(device).scheme for family, device in cores.items()} == DEFAULTS


@pytest.mark.parametrize(
    "line",
    [
        *("kat", "kat --backend csim", "kat --backend pynq-sim", "kat --flow vitis"),
        *("kat --backend csim --hls-include .", "kat --preset hand-rtl", "bench", "profile"),
        *("kat --backend pynq --set family=newhope", "keygen --out key"),
    ],
)
def test_a_scheme_of_another_family_is_refused_before_any_build(nothing_is_built, command, line):
    assert "build one with family=kyber-r1" in command(f"{line} --scheme Kyber512-r1", 2)


def test_an_overlay_of_another_family_is_refused(cores, monkeypatch):
    as_an_overlay(monkeypatch, "newhope")
    with pytest.raises(UsageError, match="the overlay has family=newhope, not kyber-r2"):
        kemflow.open("pynq", family="kyber-r2")
    with pytest.raises(UsageError, match="the overlay has family=newhope, not ml-kem"):
        kemflow.open("pynq", preset="balanced")
    for knobs in ({}, {"family": "newhope"}):
        with kemflow.open("pynq", **knobs) as device:
            assert device.kem().name == "NewHope1024-CCA"


# Known answers


@pytest.mark.parametrize("scheme", NEW_SCHEMES)
def test_a_nist_file_runs_on_its_family_and_names_it_on_the_others(cores, shared, scheme):
    [path] = files.find([shared / "vectors/kat" / scheme])
    for family, device in cores.items():
        [suite] = kat.run_file(device, path)
        if family == SCHEMES[scheme].family:
            records = path.read_text().count("count = ")
            assert (suite.scheme, suite.passed, suite.failed) == (scheme, records, 0)
        else:
            assert (suite.scheme, suite.passed, suite.failed) == (None, 0, 1)
            assert suite.failures[0].problem.endswith(f"family={SCHEMES[scheme].family}")


def test_a_file_that_is_not_nists_is_placed_by_its_sizes(cores, command):
    kem = cores["kyber-r2"].kem("Kyber512-r2")
    ek, dk = kem.keygen()
    key, ct = kem.encaps(ek)
    # Its last field is shorter than ML-KEM's, but the file is whole.
    Path("own.rsp").write_text(f"ss = {key.hex()}\nsk = {dk.hex()}\nct = {ct.hex()}\n")
    assert "family=kyber-90s-r2 or kyber-r2" in command("kat own.rsp --backend csim", 1)
    assert "1 passed, 0 failed" in command(f"kat own.rsp {on_csim(kem.name)}")


def test_ml_kem_files_name_their_family(cores, shared, command):
    design = on_csim("Kyber768-r2")
    for folder, status in (("acvp", 2), ("kat/Kyber768", 1), ("cctv/modulus", 1)):
        path = shlex.quote(str(shared / "vectors" / folder))
        assert "with family=ml-kem" in command(f"kat {path} {design}", status)


def test_all_says_where_only_one_record_has_a_digest(cores, command):
    line = f"kat --all --scheme Kyber512-r1 {on_csim('Kyber512-r1')}"
    assert "Only record 0 has a published digest, and was run, for Kyber512-r1." in command(line)
    data = json.loads(command(f"{line} --json"))
    assert (data["passed"], data["record_0_only"]) == (1, ["Kyber512-r1"])
    assert "Only record 0" not in command("kat --all --scheme Kyber512 --backend csim")


def test_a_core_with_no_known_scheme_does_not_pass(cores, command, monkeypatch):
    monkeypatch.setattr(Device, "schemes", [])
    assert "no case was run" in command("kat --backend csim --junit report.xml", 3)
    assert "no case was run" in Path("report.xml").read_text()


# Key files


@pytest.mark.parametrize("format", ["raw", "hex"])
@pytest.mark.parametrize("scheme", NEW_SCHEMES)
def test_key_files_hold_the_known_answer(cores, command, scheme, format):
    def read(name):
        return Path(name).read_bytes() if format == "raw" else bytes.fromhex(Path(name).read_text())

    [seed] = drbg.record_seeds(1)
    drawn = drbg.randomness(seed, scheme)
    Path("seed").write_bytes(drawn["d"] + drawn["z"])
    rest = f"--scheme {scheme} --format {format} {on_csim(scheme)}"
    command(f"keygen --from seed --out key {rest}")
    ss, ct = cores[SCHEMES[scheme].family].kem(scheme).encaps(read("key.pub"), m=drawn["m"])
    record = {"seed": seed, "pk": read("key.pub"), "sk": read("key"), "ct": ct, "ss": ss}
    assert published.digest([record]) == published.DIGESTS[scheme][0]

    command(f"encaps --key key.pub --out ct --secret sent {rest}")
    for key in ("key", "seed"):
        command(f"decaps --key {key} --in ct --out got --force {rest}")
        assert read("got") == read("sent")


def test_keygen_takes_the_default_of_the_design_or_of_the_overlay(cores, command, monkeypatch):
    assert "--scheme Kyber768-r1" in command(f"keygen --out a {on_csim('Kyber512-r1')}")
    as_an_overlay(monkeypatch, "newhope")
    assert "no standard PEM form" in command("keygen --out b.pem --backend pynq", 2)
    assert "--scheme NewHope1024-CCA" in command("keygen --out b --backend pynq")
    sizes = {path.name: path.stat().st_size for path in Path().iterdir()}
    assert sizes == {"a": 2400, "a.pub": 1088, "b": 3680, "b.pub": 1824}


def test_a_cpa_key_has_no_public_half(cores, command):
    scheme, device = "NewHope512-CPA", cores["newhope"]
    made = keys.generate(device, scheme)
    made.save("key")
    key, ct = device.kem(scheme).encaps(made.public.ek)
    keys.save_ciphertext("ct", ct, scheme=scheme)
    loaded = keys.load_private("key", device, scheme)
    assert device.kem(scheme).decaps(loaded.dk, keys.load_ciphertext("ct", scheme)) == key
    with pytest.raises(InvalidKeyError, match="holds no public key"):
        _ = loaded.public

    rest = f"--scheme {scheme} {on_csim(scheme)}"
    assert "holds no public key" in command(f"encaps --key key --out c --secret s {rest}", 2)
    assert "holds no public key" in command(f"keygen --from key --out k --pub p {rest}", 2)
    command(f"keygen --from key --out key.hex {rest}")
    assert bytes.fromhex(Path("key.hex").read_text()) == made.dk
    assert sorted(path.name for path in Path().iterdir()) == ["ct", "key", "key.hex"]


def test_a_length_is_only_ever_guessed_to_be_ml_kems(nothing_is_built, command):
    assert keys.load_public(bytes(1184)).scheme == "ML-KEM-768"
    with pytest.raises(InvalidKeyError, match="if it is of Kyber768-r1, name the scheme"):
        keys.load_public(bytes(1088))
    with pytest.raises(InvalidKeyError, match="the length of ML-KEM-768, not of Kyber768-r1"):
        keys.load_public(bytes(1184), "Kyber768-r1")
    with pytest.raises(InvalidKeyError, match=r"927 bytes \(public: 928; private: 896;"):
        keys.load_public(bytes(927), "NewHope512-CPA")
    with pytest.raises(kemflow.InvalidCiphertextError, match="not 736"):
        keys.load_ciphertext(bytes(736))
    Path("key").write_bytes(bytes(1184))
    said = command(f"encaps --key key --out c --secret s {on_csim('Kyber768-r2')}", 2)
    assert "give --scheme: one of Kyber512-r2, Kyber768-r2" in said


# The sweep's check


@pytest.mark.parametrize("family", FAMILIES[1:])
def test_the_sweeps_check_knows_each_rejection_key(cores, monkeypatch, family):
    assert list(checks.problems(cores[family])) == []
    keygen = Kem.keygen
    monkeypatch.setattr(Kem, "keygen", lambda kem, d, z: keygen(kem, d=d, z=flipped(z)))
    wrong = {problem.partition(":")[0] for problem in checks.problems(cores[family])}
    assert wrong == {name for name in schemes_of(family) if "CPA" not in name}


def test_the_sweeps_check_misses_a_scheme(cores, monkeypatch):
    monkeypatch.setattr(Device, "schemes", ["Kyber768-r2"])
    assert next(checks.problems(cores["kyber-r2"])) == "Kyber512-r2: the core lacks it"


# On RTL


@pytest.mark.slow
def test_a_sweep_measures_the_familys_own_scheme(flow, monkeypatch):
    delays = {"logic_delay_ns": 1, "all_paths_delay_ns": 1}
    area = synthesis.Area(1, 1, 1, 1, **delays, widest_net="", widest_net_loads=1)
    monkeypatch.setattr(synthesis, "synthesise", lambda _: area)
    figures = measuring.figures(Method(), Design("balanced", {"family": ON_RTL}))
    with kemflow.open("cosim", family=ON_RTL) as device:
        counts = bench.measure_cycles(device, "Kyber768-r2", batch=1)
    assert [figures[f"{c.operation}_cycles"] for c in counts] == [c.median for c in counts]


def test_compare_measures_each_family_that_is_chosen(flow, command):
    schemes = "Kyber512-r2 ML-KEM-512"
    line = f"compare --family {ON_RTL} ml-kem --preset balanced --scheme {schemes} --only cycles"
    data = json.loads(command(f"{line} --runs 1 --batch 1 --json"))
    measured = [(row["design"], {t["scheme"] for t in row["timings"]}) for row in data["measured"]]
    assert measured == [("balanced", {"ML-KEM-512"}), ("balanced family=kyber-r2", {"Kyber512-r2"})]


def test_bench_has_no_yardstick_of_another_scheme(flow, command):
    line = f"bench --backend cosim --set family={ON_RTL} --runs 1 --batch 2"
    records = json.loads(command(f"{line} --json"))["cycles"]
    assert [r["scheme"] for r in records[::3]] == schemes_of(ON_RTL)
    assert {(r["xing_li"], r["hope_mlkem"], r["lower_bound"]) for r in records} == {(None,) * 3}
    text = command(f"{line} --scheme Kyber512-r2")
    assert [word for word in ("Xing", "HOPE", "bound") if word in text] == []
    assert {bounds.least_cycles({}, scheme, "decaps") for scheme in NEW_SCHEMES} == {None}


def test_rtl_exports_examples_of_the_default_scheme(flow, cores, command):
    command(f"rtl --out core --set family={ON_RTL}")
    words = Path("core/examples/keygen.reply.hex").read_text().split()
    drawn = drbg.randomness(drbg.record_seeds(1)[0], "Kyber768-r2")
    _, dk = cores[ON_RTL].kem("Kyber768-r2").keygen(d=drawn["d"], z=drawn["z"])
    assert dk in b"".join(int(word, 16).to_bytes(8, "little") for word in words)


@pytest.mark.slow
def test_profile_takes_the_default_scheme(flow):
    profile = kemflow.profile(family=ON_RTL)
    assert profile.title.startswith(f"Kyber768-r2 decaps on balanced family={ON_RTL}")
    assert profile.chain[-1].end == profile.cycles


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["pynq-sim", "xrt-sim"])
def test_the_drivers_run_a_family(flow, backend):
    if backend == "xrt-sim":
        require(xrt_card.xrt)
    with kemflow.open(backend, family=ON_RTL) as device:
        assert device.schemes == schemes_of(ON_RTL)
        assert [kat.run_published(device, name).passed for name in device.schemes] == [1, 1, 1]


@pytest.mark.slow
def test_the_pynq_driver_finds_an_overlays_family(flow, tmp_path):
    pynq_board.write_overlay(tmp_path, configure(overrides={"family": ON_RTL}))
    with kemflow.open("pynq-sim", overlay=tmp_path) as device:
        assert device.kem().name == "Kyber768-r2"
    with pytest.raises(UsageError, match=f"the overlay has family={ON_RTL}, not newhope"):
        kemflow.open("pynq-sim", overlay=tmp_path, family="newhope")


@pytest.mark.slow
@pytest.mark.parametrize("scheme", NEW_SCHEMES)
def test_the_self_test_with_which_a_board_opens(cores, scheme):
    cores[SCHEMES[scheme].family]._core.self_test(scheme)
