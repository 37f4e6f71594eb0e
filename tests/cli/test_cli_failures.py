"""Streams and paths that fail. Each gives one line and an exit status, and no traceback."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from kemflow import UsageError, sweeping
from kemflow._base import output
from kemflow.cli import doctor, main
from support.key_files import certificate, pair, pem, spki


def command(*arguments, **streams):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
    program = [sys.executable, "-m", "kemflow", *map(str, arguments)]
    return subprocess.run(program, text=True, check=False, timeout=300, **options)


@pytest.mark.parametrize("arguments", [["--version"], ["kat", "--backend=csim", "--json"]])
def test_standard_output_on_a_full_disk(csim, arguments):
    with Path("/dev/full").open("w") as full:
        done = command(*arguments, stdout=full)
        assert command(*arguments, stdout=full, stderr=full).returncode == 2
    message = "kemflow: error: cannot write to standard output: No space left on device\n"
    assert (done.returncode, done.stderr) == (2, message)


def test_a_name_that_the_terminal_cannot_show(csim, tmp_path):
    key = tmp_path / "leaf.crt"
    key.write_text(pem("CERTIFICATE", certificate(spki("ML-KEM-512", pair("ML-KEM-512")[0]))))
    outputs = ["--out", tmp_path / "Ünï", "--secret", tmp_path / "secret"]
    ascii_only = {**os.environ, "PYTHONIOENCODING": "ascii"}
    done = command("encaps", "--backend=csim", "--key", key, *outputs, env=ascii_only)
    assert done.returncode == 0
    assert "\\xdcn\\xef" in done.stdout
    assert "from a certificate, which kemflow does not verify" in done.stdout


@pytest.mark.parametrize(
    "arguments",
    [
        "kat {}",
        "kat --junit {}",
        "rtl --out {}",
        "sweep --knob lanes=2 --out {}",
        "sweep --from {} --out results",
        "sweep {} --out results",
        "compare --from {} --no-measure",
        "compare --out {}",
        "keygen --out {}",
        "encaps --key {} --out a --secret b",
    ],
)
def test_a_path_that_cannot_be_examined(arguments, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(arguments.format("n-" * 150).split()) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert line.endswith("File name too long")


@pytest.mark.parametrize(("name", "status"), [("a/file", 2), (None, 3)])
def test_an_error_of_the_system_that_no_command_expects(monkeypatch, capsys, name, status):
    def fail(_):
        raise OSError(errno.EIO, "Input/output error", name)

    monkeypatch.setattr(doctor, "run", fail)
    assert main(["doctor"]) == status
    place = f"{name}: " if name else ""
    assert capsys.readouterr().err == f"kemflow: error: {place}Input/output error\n"


def test_a_copy_without_its_hidden_list_is_told_the_remedy(tmp_path):
    files = {"results.csv": b"1", "results.json": b"2"}
    output.write_folder(tmp_path, files)
    (tmp_path / ".kemflow-files").unlink()
    with pytest.raises(UsageError, match=r"kemflow-files; move away results.csv, results.json,"):
        output.write_folder(tmp_path, files)


def test_a_format_in_quotes(tmp_path):
    (tmp_path / "sweep.toml").write_text('format = "1"\n[knobs]\nlanes = [2]\n')
    with pytest.raises(UsageError, match="format must be a number, such as 1, with no quotes"):
        sweeping.sweep(tmp_path / "sweep.toml")
