"""Single kernels as Python functions, on their RTL."""

import struct
from dataclasses import replace

from kemflow import knobs
from kemflow.flow import sources
from kemflow.sim import programs
from support import BENCHES, run

HASHES = ("sha3_256", "sha3_512", "shake_128", "shake_256")
OUTSIDE_CORE = ("aes_ctr", "sha256", "sha512", "symmetric_90s", "field")  # the default one


def _answers(kernel, rows):
    top = replace(sources.top(kernel), bench=BENCHES / f"{kernel}_pipe.cpp")
    text = "\n".join(" ".join(map(str, row)) for row in rows)
    output = run(programs.cosim_bench(top, knobs.configure()), input=text).stdout
    return [list(map(int, line.split())) for line in output.splitlines()[: len(rows)]]


def ntt(polynomials):
    return _answers("ntt", polynomials)


def sponge(requests):
    """Each request is a function's name, a message and the output's length."""
    rows = []
    for name, message, size in requests:
        words = struct.unpack_from(f"<{len(message) // 8 + 1}Q", message + bytes(8))
        rows.append([HASHES.index(name), -(-size // 8), len(message), *words])
    outputs = [struct.pack(f"<{len(words)}Q", *words) for words in _answers("sponge", rows)]
    return [output[:size] for output, (_, _, size) in zip(outputs, requests, strict=True)]


def cavp_hashes(path):
    """The requests and answers of one of NIST's SHA-3 or SHAKE files."""
    name = next(
        h for h in HASHES if path.name.lower().replace("_", "").startswith(h.replace("_", ""))
    )
    requests, answers, record = [], [], {}
    for line in path.read_text().splitlines():
        key, _, record[key] = line.partition(" = ")
        if key in ("MD", "Output"):
            message = b"" if record.get("Len") == "0" else bytes.fromhex(record["Msg"])
            answers.append(bytes.fromhex(record[key]))
            requests.append((name, message, len(answers[-1])))
    return requests, answers
