"""keygen, encaps and decaps, as someone types them, and what they leave on the disk."""

import errno
import json
import os
import shlex
import sys
from pathlib import Path

import pytest

from kemflow import UsageError
from kemflow._base import atomic
from kemflow.cli import main
from support import flipped, kemflow_command, oracle, run
from support.key_files import SEED, pair, private_der, spki

SCHEME = "ML-KEM-512"
EK, DK = pair(SCHEME)


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command(csim, capsys):
    def type_in(line, status=0):
        code = main([*shlex.split(line), "--backend", "csim"])
        printed = capsys.readouterr()
        assert code == status, printed
        return printed.err if status else printed.out

    return type_in


def on_disk():
    return {path.name: path.is_file() and path.read_bytes() for path in Path().iterdir()}


def mode(name):
    return Path(name).stat().st_mode & 0o777


def test_the_first_try_needs_no_flags(cosim):
    for line in (
        "keygen --out key.pem",
        "encaps --key key.pub.pem --out ct --secret sent",
        "decaps --key key.pem --in ct --out received",
    ):
        done = kemflow_command(*line.split(), umask=0)
        assert (done.returncode, done.stdout.splitlines()[0]) == (
            0,
            "ML-KEM-768 on cosim (balanced)",
        )
    files = on_disk()
    assert (files["sent"], len(files["sent"])) == (files["received"], 32)
    assert {name for name in files if mode(name) == 0o600} == {"key.pem", "sent", "received"}


@pytest.mark.parametrize(
    ("options", "public", "size"),
    [
        ("--out key.der --form both --scheme mlkem1024", "key.pub.der", 3266),
        ("--out key.hex --scheme ML-KEM-512", "key.pub.hex", 3265),
        ("--out key --format RAW --form seed", "key.pub", 64),
        ("--out key.bin --pub theirs.pem", "theirs.pem", 2400),
    ],
)
def test_formats_and_parameter_sets_are_detected(command, options, public, size):
    private = options.split()[1]
    command(f"keygen {options}")
    command(f"encaps --key {public} --out ct --secret sent --format hex")
    command(f"decaps --key {private} --in ct --out received")
    files = on_disk()
    assert (files["sent"].decode(), len(files[private])) == (f"{files['received'].hex()}\n", size)


def test_round_3_must_be_named_and_the_default_is_said(command):
    assert "--scheme Kyber512" in command("keygen --scheme kyber512 --out key")
    command("encaps --key key --out ct --secret sent --scheme Kyber512")
    assert "assumed" not in command("decaps --key key --in ct --out kyber --scheme Kyber512")
    assert "ML-KEM is assumed" in command("decaps --key key --in ct --out other")
    files = on_disk()
    assert files["kyber"] == files["sent"] == oracle.decaps("Kyber512", files["key"], files["ct"])
    assert files["other"] == oracle.decaps(SCHEME, files["key"], files["ct"])
    assert "default to ML-KEM" in " ".join(kemflow_command("decaps", "--help").stdout.split())


def test_a_seed_is_converted_and_json_holds_no_secret(command):
    Path("seed").write_text(SEED.hex())
    report = command(f"keygen --from seed --scheme {SCHEME} --out k.der --form both --json")
    assert on_disk()["k.der"] == private_der(SCHEME, "both")
    assert on_disk()["k.pub.der"] == spki(SCHEME, EK)
    assert json.loads(report) == {
        "format": 1,
        "scheme": SCHEME,
        "scheme_is_assumed": False,
        "backend": "csim",
        "design": "balanced",
        "private_key": {"path": "k.der", "format": "der", "form": "both"},
        "public_key": {"path": "k.pub.der", "format": "der"},
    }


def test_a_forged_ciphertext_looks_like_any_other(command):
    _, ciphertext = oracle.encaps(SCHEME, EK, bytes(32))
    Path("key").write_bytes(DK)
    reports = set()
    for data in (ciphertext, flipped(ciphertext)):
        Path("ct").write_bytes(data)
        reports.add(command("decaps --key key --in ct --out secret --force --json"))
        assert on_disk()["secret"] == oracle.decaps(SCHEME, DK, data)
    [report] = reports  # though the secrets differ
    assert json.loads(report)["shared_secret"] == {"path": "secret", "format": "raw"}


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("keygen --out key", "key exists; --force"),
        ("keygen --out new --pub pub", "pub exists"),
        ("keygen --out new --pub ./new --force", "also the other output"),
        ("keygen --out link --force", "symbolic link"),
        ("keygen --out dangling", "symbolic link"),
        ("keygen --out . --force", "it is a folder"),
        ("keygen --out pipe --force", "not a regular file"),
        ("keygen --out absent/new", "there is no folder absent"),
        (f"keygen --out {'n' * 300}", "File name too long"),
        ("keygen --out new.pem --scheme Kyber768", "no standard PEM form"),
        ("keygen --out new.hex --form both", "is for pem and der"),
        ("keygen --out new --from key --form seed", "has no seed"),
        ("encaps --key pub --out new --secret ct", "ct exists"),
        ("encaps --key ct --out new --secret other", "ct: it is neither PEM nor DER"),
        ("decaps --key pub --in ct --out new", "pub: it is a public key"),
        ("decaps --key absent --in ct --out new", "absent: cannot read it"),
        ("decaps --key key --in pub --out new", "pub: a ciphertext of ML-KEM-512 has 768 bytes"),
        ("decaps --key key --in ct --out key --force", "also an input"),
        ("decaps --key link --in ct --out key --force", "also an input"),
        ("decaps --key key --in ct --out -", "not standard output"),
    ],
    ids=lambda value: value[:48],
)
def test_a_slip_is_refused_before_a_device_opens_and_changes_nothing(capsys, line, reason):
    for name, data in {"key": DK, "pub": EK, "ct": bytes(768)}.items():
        Path(name).write_bytes(data)
    Path("link").symlink_to("key")
    Path("dangling").symlink_to("nowhere")
    os.mkfifo("pipe")
    before = on_disk()
    assert main([*line.split(), "--backend", "there-is-none"]) == 2
    assert reason in capsys.readouterr().err
    assert on_disk() == before


def test_a_key_that_the_device_refuses_writes_nothing(command):
    Path("pub").write_bytes(b"\xff" * 800)
    message = command("encaps --key pub --out ct --secret secret", status=2)
    assert "pub: the encapsulation key fails the modulus check" in message
    assert list(on_disk()) == ["pub"]


def test_a_replaced_secret_does_not_keep_a_loose_mode(command):
    Path("key").write_text("old")
    Path("key").chmod(0o666)
    command("keygen --out key --force")
    assert (mode("key"), sorted(on_disk())) == (0o600, ["key", "key.pub"])


TWO_FILES = [atomic.File(Path("first"), b"1"), atomic.File(Path("second"), b"2", is_secret=True)]


def failing(monkeypatch, name, error, calls):
    """Makes the calls of `os.name` with these numbers fail."""
    real, count = getattr(os, name), iter(range(1, 99))

    def call(*arguments, **keywords):
        if next(count) in calls:
            raise error
        return real(*arguments, **keywords)

    monkeypatch.setattr(os, name, call)


@pytest.mark.parametrize("has_links", [True, False])
@pytest.mark.parametrize("before", [{}, {"first": b"old"}, {"first": b"old", "second": b"older"}])
@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "disk full"), KeyboardInterrupt()])
@pytest.mark.parametrize("step", ["fsync", "publish"])
def test_if_the_second_output_fails_neither_is_left(monkeypatch, has_links, before, error, step):
    for name, data in before.items():
        Path(name).write_bytes(data)
    if not has_links:
        failing(monkeypatch, "link", PermissionError(), range(99))
    if step == "fsync":
        failing(monkeypatch, "fsync", error, [2])
    else:
        monkeypatch.setattr(os, "link", refusing(os.link, "second", error))
        monkeypatch.setattr(Path, "replace", refusing(Path.replace, "second", error))
    with pytest.raises(UsageError if isinstance(error, OSError) else KeyboardInterrupt):
        atomic.write(TWO_FILES, overwrite=True)
    assert on_disk() == before


def refusing(move, name, error):
    def call(source, target):
        if (source.name, target.name) == ("new", name):
            raise error
        move(source, target)

    return call


@pytest.mark.parametrize("has_links", [True, False])
def test_a_file_that_appears_meanwhile_is_spared(monkeypatch, has_links):
    if not has_links:
        failing(monkeypatch, "link", PermissionError(), range(99))
    monkeypatch.setattr(os, "fsync", lambda _: Path("second").write_bytes(b"theirs"))
    with pytest.raises(UsageError, match="second exists"):
        atomic.write(TWO_FILES)
    assert on_disk() == {"second": b"theirs"}


def test_a_write_that_the_system_cuts_short_leaves_nothing():
    program = (
        "import resource, kemflow; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100));"
        "kemflow.keys.PrivateKey('ML-KEM-512', bytes(1632)).save('key.bin')"
    )
    done = run(sys.executable, "-B", "-c", program, check=False)
    assert "UsageError: cannot write key.bin: File too large" in done.stderr
    assert on_disk() == {}
