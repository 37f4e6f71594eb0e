"""C++ with no defined result: the lowering refuses it, or else C simulation stops at it."""

import re

import pytest

from support.designs import assert_refused, numbers, one_process

READ = "const unsigned x = in.read();\n"
UNSET, INDEX, SHIFT = "may be used before it is set", "lies outside", "a shift is by"
PAIR = "struct Pair { ap_uint<8> low; Word high; };\n"
SUM = "unsigned s = 0;\nfor (int i = 0; i < 4; ++i) s += v[i]; // HERE\nout.write(s + x);"

# The message, what stands before the task, its body, and the change that makes it undefined.
CASES = {
    "set in a loop": (
        f"y {UNSET}",
        "",
        "unsigned y = 0; // HERE\nfor (int i = 0; i < 3; ++i) if (x >> i & 1) y = i;\n"
        "out.write(y);",
        ("y = 0", "y"),
    ),
    "half an array": (
        f"y {UNSET}",
        "",
        "unsigned y[2]; // HERE\ny[0] = x;\ny[1] = 1;\nout.write(y[0] + y[1]);",
        ("y[1] = 1;", ""),
    ),
    "an ap_uint": (f"y {UNSET}", "", "Word y = 1; // HERE\nout.write(y + x);", ("y = 1", "y")),
    "an ap_uint on one path": (
        f"y {UNSET}",
        "",
        "Word y; // HERE\nif (x % 2) y = x; else y = 7;\nout.write(y);",
        ("else y = 7;", ""),
    ),
    "some bits": (
        f"y {UNSET}",
        "",
        "Word y; // HERE\ny.range(7, 0) = x;\ny.range(31, 8) = 5;\nout.write(y);",
        ("31, 8", "30, 8"),
    ),
    "into a static": (
        f"y {UNSET}",
        "",
        "static Word kept;\nout.write(kept);\nWord y = x; // HERE\nif (x > 4) y = 0;\nkept = y;",
        ("y = x", "y"),
    ),
    "a member of a result": (
        f"the result of make {UNSET}",
        f"{PAIR}Pair make(unsigned x) {{ Pair p; p.low = x; p.high = 1; return p; }} // HERE\n",
        "const Pair p = make(x);\nout.write(p.low + p.high);",
        ("p.high = 1;", ""),
    ),
    "past a local": (INDEX, "", f"unsigned v[4] = {{x, 1, 2, 3}};\n{SUM}", ("i < 4", "i <= 4")),
    "past a local of ap_uint": (
        INDEX,
        "",
        f"Word v[4] = {{x, 1, 2, 3}};\n{SUM.replace('v[i]', 'v[i].to_uint()')}",
        ("i < 4", "i <= 4"),
    ),
    "past a table": (
        INDEX,
        "",
        f"static const unsigned v[4] = {{4, 1, 2, 3}};\n{SUM}",
        ("i < 4", "i <= 4"),
    ),
    "past a RAM": (
        "past the end of the array",
        "",
        "static Word r[8];\nout.write(r[x % 8]);\nif (x > 9) r[7] = x; // HERE",
        ("r[7]", "r[9]"),
    ),
    "past a RAM, by a pointer": (
        INDEX,
        "",
        "static Word r[8];\nout.write(r[x % 8]);\n*(r + 7) = x; // HERE",
        ("r + 7", "r + 8"),
    ),
    "past a member": (
        "past the end of the array",
        "",
        "struct { unsigned a[2], b; } s{{1, 2}, x};\nout.write(s.a[1] + x); // HERE",
        ("a[1]", "a[2]"),
    ),
    "no return": (
        "does not return a value",
        "int sign(int x) {\nif (x < 0) return -1;\nreturn 1;\n} // HERE\n",
        "out.write(sign(x));",
        ("return 1;", ""),
    ),
    "a long shift": (SHIFT, "", "out.write(x << 31); // HERE", ("31", "33")),
    "a long shift in a loop": (
        SHIFT,
        "",
        "unsigned s = 0;\nfor (int i = 0; i < 32; i += 8) if (x % 2) s ^= x << i; // HERE\n"
        "out.write(s);",
        ("i < 32", "i <= 32"),
    ),
    "by zero": ("a division by zero", "", "out.write(x / 1); // HERE", ("/ 1", "/ 0")),
    "a reversed range": (
        "the range is reversed",
        "",
        "out.write(Word(x).range(7, 0)); // HERE",
        ("7, 0", "0, 7"),
    ),
    "a bit too high": (INDEX, "", "out.write(Word(x)[31]); // HERE", ("31", "32")),
}


@pytest.mark.parametrize("case", CASES)
def test_the_defined_twin_lowers_and_the_undefined_one_is_refused(design, case):
    message, before, body, (old, new) = CASES[case]
    source = before + one_process(READ + body)
    assert design(source).compile().stages
    assert_refused(design(source.replace(old, new)), message)


def test_a_value_may_be_unset_where_nothing_uses_it(design):
    built = design(
        PAIR
        + one_process(f"""{READ}
        Pair p;
        if (x % 2) p.high = x * x;
        const Word next = p.high + 1;
        out.write(x % 2 ? next : Word(x));""")
    )
    assert numbers(built.rtl([2, 3, 4, 5], 4)) == [2, 10, 4, 26]


def test_a_structs_padding_may_reach_a_port(design):
    padded = "struct Padded { ap_uint<64> wide; ap_uint<3> small; Padded() {} };\n"
    body = f"{READ}Padded p;\np.wide = x;\np.small = x >> 9;\nout.write(p);"
    source = padded + one_process(body).replace("Stream& out", "hls::stream<Padded>& out")
    assert design(source).compile().ports[1].width == 128
    assert_refused(design(source.replace("p.small = x >> 9;", "")), f"p {UNSET}")


def test_c_simulation_stops_at_what_depends_on_the_input(design):
    built = design(
        "#include <cassert>\n"
        + one_process(f"""{READ}
        static Word ram[8];
        assert(x != 1);
        if (x >> 8 == 1) out.write(ram[x % 256]);
        else if (x >> 8 == 2) out.write(1U << x % 256);
        else out.write(Word(x).range(x % 256, 0));""")
    )
    assert numbers(built.native([0x107, 0x21F, 0x31F], 3)) == [0, 2**31, 0x31F]
    lines = built.top.source.read_text().splitlines()
    for word, text, fault in [
        (1, "assert(", "x != 1"),
        (0x108, "ram[x", INDEX),
        (0x220, "1U", SHIFT),
    ]:
        line = next(k for k, line in enumerate(lines, 1) if text in line)
        done = built.native([word], 1)
        assert done.returncode != 0
        assert re.search(rf"design\.cpp:{line}: .*{fault}", done.stderr)
    assert INDEX in built.native([0x320], 1).stderr
