"""Saved results with round, made-up figures, written out as the manual gives the format."""

import json
import statistics


def cells(lut, ff=1000, dsp=0, bram36=0):
    return {"lut": lut, "ff": ff, "dsp": dsp, "bram36": bram36}


def timings(*cycles, scheme="ML-KEM-768", **more):
    return [
        {"scheme": scheme, "operation": name, "cycles": n, "batch_cycles": n / 2, **more}
        for name, n in zip(("keygen", "encaps", "decaps"), cycles, strict=True)
    ]


def row(design, origin="open flow", **fields):
    tools = {"open flow": {"Yosys": "0.70"}, "board": {}}.get(origin, {origin: "2025.1"})
    return {
        "design": design,
        "top": "core",
        "compiler": "hand-written" if design == "hand-rtl" else "open flow",
        "origin": origin,
        "commit": "0123abc",
        "tools": tools,
        "part": "7-series cells" if origin == "open flow" else "xc7z020",
        "backend": "pynq" if origin == "board" else "cosim",
        "runs": 3,
        "batch": 4,
        **fields,
    }


def on_ecp5(unrouted, *clocks, problem=""):
    hop = {"source": "ntt.hpp:12", "net": "ntt_task.sum_3", "logic_ns": 4, "wire_ns": 6}
    routing = {"part": "Lattice ECP5-85F", "cells": {"ecp5_mult18": 74}, "problem": problem}
    if clocks:
        routing |= {"mhz": statistics.median(clocks), "seed_mhz": clocks, "critical_path": [hop]}
    return unrouted | {"tools": unrouted["tools"] | {"nextpnr": "0.9"}, "routing": routing}


def write(path, *rows):
    path.write_text(json.dumps({"format": 1, "kind": "kemflow comparison", "measured": rows}))
    return path


HLS = row(
    "balanced",
    timings=timings(1000, 2000, 3000),
    cells=cells(12000, 9000, 50, 10),
    blocks={"Keccak": cells(6000), "transforms": cells(3000, dsp=50)},
    logic_delay_ns=3.5,
    lines=2000,
)
HAND = row(
    "hand-rtl",
    timings=timings(6000, 8000, 10000),
    cells=cells(9200, 4500, 2, 2),
    blocks={"Keccak": cells(4000), "transforms": cells(1800, dsp=2)},
    logic_delay_ns=3.25,
    lines=1000,
)
KERNELS = [
    row(name, top="sponge", item="a hash", latency=n, interval=n, cells=cells(100 * n), lines=90)
    for name, n in (("balanced", 45), ("hand-rtl", 30))
]
ROUTED = [
    row("balanced", "Vivado", timings=HLS["timings"], cells=cells(15000), mhz=100),
    row("hand-rtl", "Vivado", timings=HAND["timings"], cells=cells(5000), mhz=200),
]
ON_BOARD = row(
    "balanced", "board", timings=timings(1250, 2500, 5000, call_us=80, batch_call_us=40), mhz=125
)
EVERYTHING = [HLS, HAND, *KERNELS, *ROUTED, ON_BOARD]
