"""What the lowering does not implement, it refuses, at the line marked HERE."""

import re

import pytest
from designs import PIPELINE, chain, one_process, process, top

from kemflow.compiler import CompileError

COPY = "out.write(in.read());"
DEPTH = "#pragma HLS stream variable=link depth=2"


def with_ram(pragma, body="out.write(ram[in.read().to_uint() % 16]);"):
    return one_process(f"static Word ram[16];\n{pragma}\n{body}")


REFUSED = {
    "latency is not supported": one_process(f"#pragma HLS latency max=2 // HERE\n{COPY}"),
    "style=stp is not supported": one_process(COPY).replace("flp", "stp // HERE"),
    "rewind is not supported": one_process(COPY).replace("flp", "flp rewind // HERE"),
    "needs style=flp": one_process(COPY).replace("style=flp", "// HERE"),
    "only II=1": one_process(COPY).replace("II=1 style=flp", "II=2 style=flp // HERE"),
    "needs `#pragma HLS pipeline": one_process(COPY).replace(PIPELINE, ""),
    "unroll factor=2 is not": one_process(f"#pragma HLS unroll factor=2 // HERE\n{COPY}"),
    "impl=uram is not supported": with_ram(
        "#pragma HLS bind_storage variable=ram type=ram_s2p impl=uram // HERE"
    ),
    "this array takes type=ram_s2p": with_ram(
        "#pragma HLS bind_storage variable=ram type=fifo impl=bram // HERE"
    ),
    "cannot be reset": with_ram("#pragma HLS reset variable=ram // HERE"),
    "undeclared identifier 'rom'": with_ram("#pragma HLS reset variable=rom off // HERE"),
    "powers of two": with_ram("#pragma HLS array_partition variable=ram cyclic factor=3 // HERE"),
    "needs a distance": with_ram("#pragma HLS dependence variable=ram inter true // HERE"),
    "does not apply to ram": with_ram("#pragma HLS stream variable=ram depth=2 // HERE"),
    "is read twice": with_ram(
        "", "unsigned i = in.read() % 8;\nout.write(ram[i] + ram[i + 1]); // HERE"
    ),
    "a recurrence runs through ram": with_ram(
        "", "out.write(ram[in.read().to_uint() % 16] += 1); // HERE"
    ),
    "a recurrence runs through a multiplier": one_process(
        "static Word p = 1;\np = p * in.read(); // HERE\nout.write(p);"
    ),
    "no product is assigned": one_process(
        "Word x = in.read();\n#pragma HLS bind_op variable=x op=mul impl=dsp // HERE\nout.write(x);"
    ),
    "add braces": one_process(
        "static Word x;\nif (x == 0)\n#pragma HLS reset variable=x // HERE\n" + COPY
    ),
    "constant trip count": one_process(
        "Word x = in.read();\nwhile (x > 9) x -= 7; // HERE\nout.write(x);"
    ),
    "constant power of two": one_process("out.write(in.read() % 3329); // HERE"),
    "is not supported": one_process("out.write(int(in.read().to_uint() * 0.3F)); // HERE"),
    "accessed twice": one_process("Word x = in.read();\nx += in.read(); // HERE\nout.write(x);"),
    "run-time index": one_process(
        "Word x = in.read(), a[4] = {x, 1, 2, 3};\nout.write(a[x.to_uint() % 4]); // HERE"
    ),
    "has no definition": "int elsewhere(int);\n"
    + one_process("out.write(elsewhere(in.read())); // HERE"),
    "no member named 'full'": one_process(f"if (!out.full()) {COPY} // HERE"),
    "the port in is polled": one_process(f"if (!in.empty()) {COPY} // HERE"),
    "needs `#pragma HLS stream`": chain(""),
    "at least 1": chain(DEPTH.replace("2", "0 // HERE")),
    "contradicts": chain(f"{DEPTH}\n{DEPTH.replace('2', '3 // HERE')}"),
    "share the static n": process("static Word n;\nout.write(n += in.read());")
    + top(f"""hls_thread_local Stream link;\n{DEPTH}
        hls_thread_local hls::task a(work, in, link);
        hls_thread_local hls::task b(work, link, out);"""),
    "more than one reader": process(COPY)
    + top("hls::task a(work, in, out);\nhls::task b(work, in, out);"),
    "only declare streams and start tasks": top(f"{COPY} // HERE"),
    "mode=m_axi is not supported": one_process(COPY).replace(
        "dataflow", "interface mode=m_axi port=in // HERE"
    ),
}


@pytest.mark.parametrize("message", REFUSED)
def test_it_is_refused_with_file_and_line(design, message):
    built = design(REFUSED[message])
    with pytest.raises(CompileError, match=re.escape(message)) as raised:
        built.compile()
    lines = built.top.source.read_text().splitlines()
    marked = next((str(k) for k, line in enumerate(lines, 1) if "HERE" in line), r"[1-9]\d*")
    assert re.match(rf"design\.cpp:{marked}: ", str(raised.value))
