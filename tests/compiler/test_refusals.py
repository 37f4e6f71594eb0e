"""What the lowering does not implement, it refuses, at the line marked HERE."""

import re

import pytest
from designs import INLINE_OFF, PIPELINE, chain, one_process, process, top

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
    + top("hls_thread_local hls::task a(work, in, out), b(work, in, out);"),
    "only declare streams and start tasks": top(f"{COPY} // HERE"),
    "mode=m_axi is not supported": one_process(COPY).replace(
        "dataflow", "interface mode=m_axi port=in // HERE"
    ),
}

INLINE = "#pragma HLS inline\n"
THREAD_LOCAL = "hls_thread_local "
INDEX = "const unsigned i = in.read().to_uint() % 16;"
NO_RESET = "#pragma HLS reset variable=ram off\n"
PARTITION = "#pragma HLS array_partition variable=table complete\n"
CLAIM = "#pragma HLS dependence variable=ram inter true distance=1\n"
TABLE = "struct Table { int at[8]; constexpr Table() : at{} { for (int& x : at) x = 7; } };\n"
LOOKUP = "out.write(table.at[in.read().to_uint() % 8]);"


def helper(signature, body, call):
    return f"{signature} {{ // HERE\n{INLINE}{body}\n}}\n" + one_process(call)


# What Vitis would refuse or build badly: a good design, then the change that spoils it.
RULES = {
    "get uses a stream, so it needs `#pragma HLS inline`": (
        helper("Word get(Stream& s)", "return s.read();", "out.write(get(in));"),
        (INLINE, ""),
    ),
    "count uses a static, so it needs": (
        helper("Word count()", "static Word n;\nreturn ++n;", "out.write(in.read() + count());"),
        (INLINE, ""),
    ),
    "sum takes an array, so it needs": (
        helper(
            "constexpr int sum(const int (&a)[2])",
            "return a[0] + a[1];",
            "const int a[2] = {int(in.read()), 1};\nout.write(sum(a));",
        ),
        (INLINE, ""),
    ),
    "needs `#pragma HLS inline off`": (one_process(COPY), (INLINE_OFF, "")),
    "a lambda cannot use a stream": (
        one_process("auto f = [&] { return Word(1); }; // HERE\nout.write(in.read() + f());"),
        ("Word(1); }; // HERE\nout.write(in.read() + ", "in.read(); }; // HERE\nout.write("),
    ),
    "is loaded and stored in one firing": (
        process(
            f"static Word ram[16];\n{NO_RESET}{CLAIM}{INDEX}\n"
            "out.write(ram[i]);\nram[i ^ 1] = i; // HERE"
        )
        + top(),
        (CLAIM, ""),
    ),
    "which costs Vitis II=2; use if and else": (
        process(
            f"static Word ram[16];\n{NO_RESET}{INDEX}\n"
            "if (i % 2) ram[i ^ 1] = i;\nelse out.write(ram[i]); // HERE"
        )
        + top(),
        ("else ", ""),
    ),
    "needs `#pragma HLS reset variable=... off`": (with_ram(NO_RESET), (NO_RESET, "")),
    "too short for a RAM": (
        with_ram("", f"{INDEX}\nout.write(ram[i % 4]); // HERE"),
        ("ram[16]", "ram[4]"),
    ),
    "is stored twice in one firing": (
        one_process(
            f"static Word n;\n{INDEX}\nif (i % 2 && i > 7) ++n;\n"
            "if (i > 9) out.write(n);\nif (!(i % 2)) n = 0; // HERE"
        ),
        ("!(i % 2)", "i > 12"),
    ),
    "a recurrence runs through the table": (
        one_process(
            f"static const int table[4] = {{2, 3, 1, 0}};\n{PARTITION}static unsigned n;\n"
            f"{INDEX}\nn = table[(n ^ i) % 4]; // HERE\nout.write(n);"
        ),
        (PARTITION, ""),
    ),
    "when idle it must block": (
        chain(
            DEPTH,
            second="static bool idle = true;\nconst bool got = idle || !in.empty(); // HERE\n"
            f"if (got) {COPY}\nidle = !got;",
        ),
        ("idle || ", ""),
    ),
    "a table that a constructor fills must be constexpr": (
        f"{TABLE}const Table table; // HERE\n{one_process(LOOKUP)}",
        ("constexpr ", ""),
    ),
    "needs a constant initial value": (
        TABLE + one_process(f"static const Table table; // HERE\n{LOOKUP}"),
        ("constexpr ", ""),
    ),
    "link must be declared hls_thread_local": (chain(DEPTH), (f"{THREAD_LOCAL}Stream", "Stream")),
    "worker must be declared hls_thread_local": (one_process(COPY), (THREAD_LOCAL, "")),
    "is a C++17 extension": (one_process(f"if (true) {COPY} // HERE"), ("if", "if constexpr")),
    "is used uninitialized": (
        one_process(f"{INDEX}\nint x = 0;\nif (i % 2) x = 5; // HERE\nout.write(x);"),
        ("x = 0", "x"),
    ),
    "over Vitis's limit of 1024": (
        one_process("out.write(ap_uint<1024>(in.read()).to_uint());"),
        ("1024", "1025"),
    ),
    "the top is one flat region": (
        f"void inner(Stream& in, Stream& out) {{\n{INLINE}// HERE\n"
        f"{THREAD_LOCAL}hls::task worker(work, in, out);\n}}\n".join(
            [process(COPY), top("inner(in, out);")]
        ),
        ("// HERE", "#pragma HLS dataflow // HERE"),
    ),
}


@pytest.mark.parametrize("message", REFUSED)
def test_it_is_refused_with_file_and_line(design, message):
    assert_refused(design(REFUSED[message]), message)


@pytest.mark.parametrize("message", RULES)
def test_each_rule_takes_one_design_and_refuses_its_spoilt_twin(design, message):
    good, (old, new) = RULES[message]
    assert design(good).compile().stages
    assert_refused(design(good.replace(old, new)), message)


def test_a_ram_of_structs_with_arrays_is_aggregated(design):
    source = process(
        "static struct { Word lane[2]; } ram[16];\n"
        "#pragma HLS aggregate variable=ram compact=bit\n"
        f"{NO_RESET}{INDEX}\nif (i % 2) ram[i ^ 1] = {{{{i, ~i}}}};\n"
        "else out.write(ram[i].lane[1]);"
    )
    assert design(source + top()).compile().stages
    spoilt = re.sub("#pragma HLS aggregate.*", "", source)
    assert_refused(design(spoilt + top()), "needs `#pragma HLS aggregate`")


def assert_refused(built, message):
    with pytest.raises(CompileError, match=re.escape(message)) as raised:
        built.compile()
    lines = built.top.source.read_text().splitlines()
    marked = next((str(k) for k, line in enumerate(lines, 1) if "HERE" in line), r"[1-9]\d*")
    assert re.match(rf"design\.cpp:{marked}: ", str(raised.value))
