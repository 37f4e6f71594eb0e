"""Random processes within the lowering's subset, free of undefined behaviour."""

from typing import NamedTuple

from support.designs import process, top

RECORD = """
struct Record { ap_int<5> small; Word pair[2]; bool flag; };
inline Word fold(const Record& r) { return r.small + (r.pair[0] ^ r.pair[1] << 1) + r.flag; }
"""
WIDTHS = (1, 2, 3, 5, 8, 12, 13, 16, 24, 31, 32, 33, 47, 64, 70)


class Value(NamedTuple):
    text: str
    width: int
    signed: bool
    slow: bool = False  # behind a RAM or a multiplier, so it cannot feed the process's state

    @property
    def type(self):
        return f"ap_{'' if self.signed else 'u'}int<{self.width}>"


class Process:
    """One word out for each word in. A process may poll its input, and fire with no word."""

    def __init__(self, rng, may_poll=False):
        self.rng, self.lines, self.values = rng, [], []
        if may_poll and rng.random() < 0.6:
            self.lines += [
                "static bool idle = true;",
                "Word word;",
                "bool got = idle;",
                "if (idle) word = in.read(); else got = in.read_nb(word);",
                "idle = !got;",
                "if (!got) return;",
            ]
        else:
            self.lines.append("const Word word = in.read();")
        self.define("word", 32, False)
        self.states = [self.state(k) for k in range(rng.randint(1, 3))]
        table = ", ".join(str(rng.randint(-999, 999)) for _ in range(16))
        self.lines += [
            "static Word ram[8];",
            "#pragma HLS dependence variable=ram inter true distance=1",
            "static ap_int<9> registers[5];",
            "#pragma HLS array_partition variable=registers complete",
            f"static const short rom[16] = {{{table}}};",
            "#pragma HLS array_partition variable=rom complete",
        ]
        steps = [self.compute] * 24 + [self.branch, self.switch, self.loop] * 2
        steps += [self.use_registers, self.use_ram, self.use_rom, self.use_banks, self.use_struct]
        for step in rng.sample(steps, len(steps)):
            step()
        for state in self.states:
            self.lines.append(
                f"if ({self.condition()}) {state.text} += {self.pick(fast=True).text};"
            )
        # A sum of everything, so that no value's error is lost.
        self.lines.append("Word digest = 0;")
        for k, value in enumerate(self.values):
            folded = f"Word({value.text}) ^ Word({value.text} >> 32) ^ Word({value.text} >> 64)"
            self.lines.append(
                f"digest = (digest << {k % 3 + 1} | digest >> {31 - k % 3}) + ({folded});"
            )
        self.lines.append("out.write(digest);")

    def shape(self):
        width = self.rng.choice(WIDTHS)
        return width, width > 1 and self.rng.random() < 0.4

    def define(self, expression, width, signed, slow=False):
        value = Value(f"v{len(self.values)}", width, signed, slow)
        self.lines.append(f"{value.type} {value.text} = {value.type}({expression});")
        self.values.append(value)
        return value

    def state(self, number):
        state = Value(f"state{number}", *self.shape())
        self.lines.append(f"static {state.type} {state.text} = {self.rng.randrange(2)};")
        self.define(state.text, state.width, state.signed)
        return state

    def pick(self, fast=False):
        return self.rng.choice(
            [v for v in self.values if not (fast and v.slow)] + self.values[:1] * 3
        )

    def index(self, bits):
        mixed = f"{self.pick(fast=True).text} ^ (v0 >> {self.rng.randrange(28)})"
        return f"ap_uint<{bits}>({mixed}).to_uint()"

    def condition(self):
        a, b = self.pick(fast=True), self.pick(fast=True)
        test = f"{a.text} {self.rng.choice(['<', '<=', '>', '>=', '==', '!='])} {b.text}"
        bit = f"v0[{self.rng.randrange(32)}]"
        return self.rng.choice([test, bit, f"({bit} && {test})", f"({test} || !{bit})"])

    def compute(self):
        rng, a, b = self.rng, self.pick(), self.pick()
        low = rng.randrange(a.width)
        constant = rng.choice([0, 1, -1, 3, 3329, -rng.getrandbits(20), 1 << rng.randrange(30)])
        expression = rng.choice(
            [
                *(f"{a.text} {op} {other}" for op in "+-&|^*" for other in (b.text, constant)),
                *(
                    f"{a.text} {op} {amount}"
                    for op in ("<<", ">>")
                    for amount in (low, self.index(6))
                ),
                *(f"{a.text} {op} {1 << rng.randrange(8)}" for op in "/%"),
                f"{a.text} < {constant}",
                f"~{a.text}",
                f"-{a.text}",
                f"({a.text}, {b.text})",
                f"{a.text}.range({rng.randrange(low, a.width)}, {low})",
                f"{self.condition()} ? {a.text} : {a.type}({b.text})",
            ]
        )
        self.define(expression, *self.shape(), a.slow or b.slow or "*" in expression)

    def assignments(self, count):
        sources = [self.pick() for _ in range(count)]
        target = self.define("0", *self.shape(), any(source.slow for source in sources))
        return [f"{target.text} {self.rng.choice(['=', '+=', '^='])} {s.text};" for s in sources]

    def branch(self):
        outer, inner = self.condition(), self.condition()
        a, b, c = self.assignments(3)
        self.lines.append(f"if ({outer}) {{ {a} if ({inner}) {b} }} else if ({inner}) {c}")

    def switch(self):
        index = self.index(3)
        a, b, c = self.assignments(3)
        self.lines.append(
            f"switch ({index}) {{ case 1: {a} case 4: case 2: {b} break; default: {c} }}"
        )

    def loop(self):
        [step] = self.assignments(1)
        jump = self.rng.choice(["break", "continue"])
        self.lines.append(f"for (int i = 0; i < 4; ++i) {{ if (v0[i + 9]) {jump}; {step} }}")

    def use_registers(self):
        self.lines.append(f"registers[{self.index(2)} + 1] = {self.pick(fast=True).text};")
        self.define(f"registers[{self.index(2)}]", 9, True)

    def use_rom(self):
        self.define(f"rom[{self.index(4)}]", 16, True)

    def use_banks(self):
        rng, count = self.rng, self.rng.choice([2, 4])
        kind = rng.choice(["cyclic", "block", "rows"])
        shape = f"[{count}][8]" if kind == "rows" else f"[{8 * count}]"
        split = "complete dim=1" if kind == "rows" else f"{kind} factor={count}"
        self.lines += [
            f"static Record banks{shape};",
            "#pragma HLS aggregate variable=banks compact=bit",
            f"#pragma HLS array_partition variable=banks {split}",
            "#pragma HLS dependence variable=banks inter true distance=1",
        ]
        if impl := rng.choice(["", "lutram", "bram"]):
            self.lines.append(f"#pragma HLS bind_storage variable=banks type=ram_s2p impl={impl}")

        def element(bank):
            row = self.index(3)
            forms = {"cyclic": f"{row} * {count} + {bank}", "block": f"{bank} * 8 + {row}"}
            return f"banks[{forms.get(kind, f'{bank}][{row}')}]"

        any_bank = self.index(count.bit_length() - 1)
        store = f"if ({self.condition()}) {element(any_bank)} = {self.record()};"
        store_first = rng.random() < 0.5
        self.lines += [store] * store_first
        for k, bank in enumerate(rng.choice([range(count), [self.index(count.bit_length() - 1)]])):
            self.lines.append(f"Record loaded{k}{{0, {{0, 0}}, false}};")
            self.lines.append(f"if ({self.condition()}) loaded{k} = {element(bank)};")
            self.define(f"fold(loaded{k})", 32, False, slow=True)
        self.lines += [store] * (not store_first)

    def record(self):
        a, b, c = (self.pick(fast=True).text for _ in range(3))
        return f"Record{{ap_int<5>({a}), {{Word({b}), Word({c})}}, bool({self.condition()})}}"

    def use_struct(self):
        self.lines += [
            "static Record kept;",
            f"Record fresh = {self.record()};",
            f"({self.condition()} ? fresh.pair[0] : fresh.pair[1]) ^= kept.small;",
            f"const Record chosen = {self.condition()} ? fresh : kept;",
            f"if ({self.condition()}) kept = fresh; else kept.flag = !kept.flag;",
        ]
        self.define("fold(chosen)", 32, False)

    def use_ram(self):
        store = f"if ({self.condition()}) ram[{self.index(3)}] = {self.pick(fast=True).text};"
        load, store_first = f"ram[{self.index(3)}]", self.rng.random() < 0.5
        self.lines += [store] * store_first
        self.define(load, 32, False, slow=True)
        self.lines += [store] * (not store_first)


def declared(rng, link, kind="Stream"):
    lines = [f"hls_thread_local {kind} {link};"]
    lines.append(f"#pragma HLS stream variable={link} depth={rng.randint(1, 9)}")
    if impl := rng.choice(["", "srl", "lutram", "bram"]):
        lines.append(f"#pragma HLS bind_storage variable={link} type=fifo impl={impl}")
    return lines


def detour(rng, source, sink):
    """Two processes and their wiring. A word goes by one stream of the two, both or neither."""
    records = "hls::stream<Record>"
    between = f"Stream& route, Stream& words, {records}& records"
    by_words, by_records = (f"x[{bit}]" for bit in rng.sample(range(32), 2))
    split = f"""const Word x = in.read();
        route.write(x);
        if ({by_words}) words.write(x * 3);
        if ({by_records}) {{ if (x[0]) records.write({{x, {{x, ~x}}, true}});
                             else records.write({{1, {{x >> 2, 9}}, bool(x[1])}}); }}"""
    join = f"""static Word x;
        static bool routed = false;
        if (routed) {{
          Word sum = x;
          if ({by_words}) sum += words.read() << 1;
          out.write({by_records} ? Word(sum ^ fold(records.read()) << 3) : sum);
        }} else {{
          x = route.read();
        }}
        routed = !routed;"""
    functions = process(split, "split", f"Stream& in, {between}")
    functions += process(join, "join", f"{between}, Stream& out")
    wiring = [*declared(rng, "route"), *declared(rng, "words"), *declared(rng, "records", records)]
    wiring.append(f"hls_thread_local hls::task splitter(split, {source}, route, words, records);")
    wiring.append(f"hls_thread_local hls::task joiner(join, route, words, records, {sink});")
    return functions, wiring


def random_chain(rng, length):
    """Processes in a row, with FIFOs of every kind between them, and a detour at the end."""
    streams = ["in", *(f"link{k}" for k in range(length))]
    wiring = [line for link in streams[1:] for line in declared(rng, link)]
    processes = [process("\n".join(Process(rng, k > 0).lines), f"work{k}") for k in range(length)]
    wiring += [
        f"hls_thread_local hls::task task{k}(work{k}, {streams[k]}, {streams[k + 1]});"
        for k in range(length)
    ]
    last, its_wiring = detour(rng, streams[-1], "out")
    return RECORD + "".join(processes) + last + top("\n".join(wiring + its_wiring))
