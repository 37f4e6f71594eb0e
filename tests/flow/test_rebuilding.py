"""What an edit rebuilds: a comment nothing, and code only what it reaches."""

import re

import pytest

from kemflow import ToolError
from kemflow.flow import lowering
from support.designs import Design, numbers, one_process

SOURCE = one_process("""
#define DEPTH 1
    static Word sums[16];
#pragma HLS dependence variable=sums inter true distance=DEPTH
    const Word x = in.read();
    out.write(sums[x.to_uint() % 16] ^ (x + kStep));
    sums[3] = x;""")


@pytest.fixture
def built(flow, tmp_path, capsys):
    design = Design(tmp_path / "design", f'#include "step.hpp"\n{SOURCE}')
    (design.top.folder / "step.hpp").write_text("constexpr int kStep = 5;\n")

    def build():
        """The result of both simulators, and what had to be built for it."""
        [result] = {numbers(run([1], 1))[0] for run in (design.native, design.rtl)}
        return result, re.findall(r"kemflow: (.*) \.\.\.", capsys.readouterr().err)

    assert build()[0] == 6
    return design, build


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def cited_lines(design):
    verilog = (lowering.lower(design.top, design.config).folder / "top_worker.v").read_text()
    return [int(line) for line in re.findall(r"design\.cpp:([1-9]\d*)", verilog)]


def test_a_comment_or_an_unrelated_file_rebuilds_nothing(built):
    design, build = built
    before = cited_lines(design)
    edit(design.top.source, "using Word", "// Two new\n/* lines. */\nusing Word")
    edit(design.top.bench, "int main", "// And one here.\nint main")
    edit(design.top.folder / "step.hpp", ";", ";  // remark")
    (design.top.folder / "unused.hpp").write_text("int unused;")
    assert build() == (6, [])
    assert cited_lines(design) == [line + 2 for line in before] != []


def test_code_in_an_included_file_or_a_pragmas_macro_rebuilds(built):
    design, build = built
    edit(design.top.folder / "step.hpp", "5", "7")
    assert build()[0] == 8
    edit(design.top.source, "DEPTH 1", "DEPTH 0")
    with pytest.raises(ToolError, match="distance of at least 1"):
        build()
