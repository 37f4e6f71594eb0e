"""The results format: what it keeps, what it forgives and what it refuses."""

import gzip
import json

import pytest

import kemflow
from kemflow import UsageError
from kemflow.comparison import saved
from support import kemflow_command
from support.made_up import EVERYTHING, HAND, HLS, ON_BOARD, ROUTED, row, timings, write


def load(*paths, **options):
    return kemflow.compare(saved=paths, measure=False, **options)


def test_merged_rows_keep_their_commit_tools_and_part_through_another_save(tmp_path):
    older = {**HLS, "commit": "fedcba9", "tools": {"Yosys": "0.69"}}
    first, second = write(tmp_path / "a", HLS, *ROUTED), write(tmp_path / "b", HLS, older)
    (tmp_path / saved.NAME).write_text(load(first, second).json())
    rows = load(tmp_path).measured
    assert [(r.design, r.commit, r.tools, r.part) for r in rows] == [
        ("balanced", "0123abc", {"Yosys": "0.70"}, "7-series cells"),
        ("balanced", "0123abc", {"Vivado": "2025.1"}, "xc7z020"),
        ("hand-rtl", "0123abc", {"Vivado": "2025.1"}, "xc7z020"),
        ("balanced", "fedcba9", {"Yosys": "0.69"}, "7-series cells"),
    ]
    assert rows == load(first, second).measured


def test_a_scheme_that_is_not_shown_is_still_saved(tmp_path):
    both = row("fast", timings=timings(1, 2, 3) + timings(777, 8, 9, scheme="Kyber512"))
    shown = load(write(tmp_path / "a", both), schemes="mlkem768")
    assert "777" not in shown.text().partition("Published")[0]
    assert len(shown.data()["measured"][0]["timings"]) == 6


@pytest.mark.parametrize(
    "encode",
    [
        lambda text: text.encode("utf-16"),
        lambda text: text.replace(", ", ",\r\n").encode("utf-8-sig"),
        lambda text: gzip.compress(text.encode()),
        lambda text: text.replace('"design"', '"later": [{"a": 1}], "design"').encode(),
    ],
)
def test_a_file_opens_however_it_was_saved(tmp_path, encode):
    plain = write(tmp_path / "plain", *EVERYTHING)
    (tmp_path / "other").write_bytes(encode(plain.read_text()))
    assert load(tmp_path / "other").measured == load(plain).measured != []


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not whole JSON"),
        (b'{"format": 1, "kind": "kemflow comparison", "measured": [', "not whole JSON"),
        (b'{"format": 1, "origin": "Vivado", "lut": 5}', "not from `kemflow compare"),
        (b"[]", "not from `kemflow compare"),
        (b'{"format": 2, "kind": "kemflow comparison"}', "format is not 1"),
        (b'{"format": 1, "kind": "kemflow comparison"}', "measured must be a list"),
        (b"[" * 16 + b"]" * 16, "not from `kemflow compare"),
        (b"[" * 17 + b"]" * 17, "nested more than 16 deep"),
        (b'{"a":' * 100_000, "nested more than 16 deep"),
        (b" " * (saved.MAX_BYTES + 1), "over the limit of 4 MiB"),
        (gzip.compress(b"\t" * 2 * saved.MAX_BYTES), "over the limit of 4 MiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_by_name(tmp_path, content, message):
    (tmp_path / "bad.json").write_bytes(content)
    with pytest.raises(UsageError, match=rf"bad\.json: .*{message}"):
        load(tmp_path / "bad.json")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"commit": None}, r"\[1\].commit must be printable text"),
        ({"design": "\x1b[2J"}, "design must be printable text"),
        ({"part": "x" * 201}, "at most 200 characters"),
        ({"tools": {"a\nb": "1"}}, "a name in measured"),
        ({"lines": True}, "lines must be a whole number"),
        ({"lines": 10**400}, "lines must be a whole number"),
        ({"logic_delay_ns": float("nan")}, "logic_delay_ns must be"),
        ({"cells": {"lut": -1}}, "cells.lut must be"),
        ({"cells": {"lut": 1}}, "cells.ff must be"),
        ({"timings": HLS["timings"] * 50}, "over 128 entries"),
        ({"timings": HLS["timings"] * 2}, "times an operation twice"),
        ({"origin": "published"}, "unknown origin"),
        ({"mhz": 300}, "only Vivado or a board"),
        ({"timings": ON_BOARD["timings"]}, "only a board"),
    ],
)
def test_a_bad_row_is_refused_with_its_place(tmp_path, change, message):
    with pytest.raises(UsageError, match=message):
        load(write(tmp_path / "bad.json", HAND, HLS | change))


def test_the_rows_of_all_files_have_one_limit(tmp_path):
    files = [write(tmp_path / f, *(row(f"{f}{k}") for k in range(65))) for f in "ab"]
    with pytest.raises(UsageError, match="together have over 128 rows"):
        load(*files)


def places(value):
    keys = range(len(value)) if isinstance(value, list) else value
    for key in keys if isinstance(value, dict | list) else ():
        yield value, key
        yield from places(value[key])


@pytest.mark.parametrize("plots", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_a_damaged_file_is_refused_or_shown(tmp_path, rng, plots):
    values = [None, 0, 0, 0.001, 10**12, -1, "", "$^$", "core", "hand-rtl", "board", [], {}]
    shown = 0
    for _ in range(40 if plots else 200):
        rows = json.loads(json.dumps(EVERYTHING))
        holder, key = rng.choice(list(places(rows)))
        holder[key] = rng.choice(values)
        try:
            comparison = load(write(tmp_path / "damaged", *rows))
        except UsageError:
            continue
        shown += "Published" in comparison.text() and "published" in comparison.csv()
        for name in comparison.plots if plots else ():
            assert comparison.image(name).startswith(b"\x89PNG")
    assert shown > 8


def test_a_bad_file_stops_the_command_before_any_measuring(tmp_path):
    done = kemflow_command("compare", "--from", tmp_path / "absent", "--out", tmp_path / "out")
    assert (done.returncode, done.stdout, list(tmp_path.iterdir())) == (2, "", [])
    [line] = done.stderr.splitlines()
    assert "absent: cannot read it" in line
