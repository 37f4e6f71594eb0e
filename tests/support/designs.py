"""Small designs for the lowering's tests."""

import re

import pytest

from kemflow import compiler, knobs
from kemflow.flow import lowering, sources
from kemflow.sim import programs
from support import run

PRELUDE = """\
#include <ap_int.h>
#include <hls_stream.h>
#include <hls_task.h>
using Word = ap_uint<32>;
using Stream = hls::stream<Word>;
"""
PIPELINE = "#pragma HLS pipeline II=1 style=flp"
INLINE_OFF = "#pragma HLS inline off"
TOP_PRAGMAS = """\
#pragma HLS dataflow
#pragma HLS interface mode=axis port=in
#pragma HLS interface mode=axis port=out
#pragma HLS interface mode=ap_ctrl_none port=return
"""

# Sends the numbers of its input, and prints as many as its argument says.
BENCH = """
#include <iostream>
#include <string>
void top(Stream& in, Stream& out);
int main(int, char** arguments) {
  static Stream in("in"), out("out");
  for (unsigned x; std::cin >> x;) in.write(x);
  top(in, out);
  for (int n = std::stoi(arguments[1]); n > 0; --n) std::cout << out.read().to_uint() << ' ';
}
"""


def process(body, name="work", streams="Stream& in, Stream& out"):
    return f"void {name}({streams}) {{\n{INLINE_OFF}\n{PIPELINE}\n{body}\n}}\n"


def with_ram_pragmas(body):
    """Adds what the rules ask of every RAM, unless the test states it itself."""
    for name in re.findall(r"static Word (\w+)\[", body):
        if re.search(rf"variable={name} (type=)?complete", body):
            continue
        if f"dependence variable={name}" not in body:
            body += f"\n#pragma HLS dependence variable={name} inter true distance=1"
    return body


def top(body="hls_thread_local hls::task worker(work, in, out);"):
    return f"void top(Stream& in, Stream& out) {{\n{TOP_PRAGMAS}{body}\n}}\n"


def one_process(body):
    return process(with_ram_pragmas(body)) + top()


def chain(pragmas, first="out.write(in.read());", second="out.write(in.read());"):
    """Two processes, with `pragmas` on the stream `link` between them."""
    wiring = f"""hls_thread_local Stream link;
{pragmas}
        hls_thread_local hls::task a(first, in, link);
        hls_thread_local hls::task b(second, link, out);"""
    return process(first, "first") + process(second, "second") + top(wiring)


class Design:
    def __init__(self, folder, source, period_ns=3.7):
        folder.mkdir(exist_ok=True)
        self.top = sources.Top("top", folder / "design.cpp", folder / "bench.cpp", folder)
        self.top.source.write_text(PRELUDE + source)
        self.top.bench.write_text(PRELUDE + BENCH)
        self.config = knobs.configure(overrides={"period_ns": period_ns})

    def compile(self):
        tool = lowering.toolchain()
        return compiler.compile_top(tool, self.top.source, "top", self.config.period_ns)

    def native(self, inputs, outputs):
        return self._run(programs.csim_bench, inputs, outputs, 0)

    def rtl(self, inputs, outputs, stall_percent=0):
        return self._run(programs.cosim_bench, inputs, outputs, stall_percent)

    def _run(self, build, inputs, outputs, stall_percent):
        variables = {"KEMFLOW_STALL_PERCENT": str(stall_percent)}
        text = " ".join(map(str, inputs))
        return run(build(self.top, self.config), outputs, input=text, env=variables, check=False)


def numbers(done):
    assert done.returncode == 0, done.stderr
    return list(map(int, done.stdout.partition("cycles")[0].split()))


def cycles(done):
    assert done.returncode == 0, done.stderr
    return int(done.stdout.partition("cycles")[2])


def assert_refused(built, message):
    """At the line that is marked HERE, or at any if none is."""
    with pytest.raises(compiler.CompileError, match=re.escape(message)) as raised:
        built.compile()
    lines = built.top.source.read_text().splitlines()
    marked = next((str(k) for k, line in enumerate(lines, 1) if "HERE" in line), r"[1-9]\d*")
    assert re.match(rf"design\.cpp:{marked}: ", str(raised.value)), raised.value
