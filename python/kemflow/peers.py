"""Other designs' figures, to set beside ours."""

from .schemes import OPERATIONS

# Xing & Li, "A Compact Hardware Implementation of CCA-Secure Key Exchange Mechanism CRYSTALS-KYBER
# on FPGA", TCHES 2021(2), Tables 3 and 4: hand-written RTL for round 3.
XING_LI_CYCLES = {
    scheme: dict(zip(OPERATIONS, cycles, strict=True))
    for scheme, cycles in {
        "Kyber512": (3768, 5079, 6668),
        "Kyber768": (6316, 7925, 10049),
        "Kyber1024": (9380, 11321, 13908),
    }.items()
}
# Their RTL (github.com/xingyf14/CRYSTALS-Kyber at 70aaad3) under the Yosys script of `synth`.
XING_LI_AREA = {"lut": 8925, "ff": 4260, "dsp": 2, "bram36": 3, "logic_delay_ns": 3.74}
# Hand-written RTL for ML-KEM (github.com/HWSec-CSIC/hope-mlkem at 38dce0d, unmasked), simulated for
# one seed and without its input and output.
HOPE_CYCLES = {
    scheme: dict(zip(OPERATIONS, cycles, strict=True))
    for scheme, cycles in {
        "ML-KEM-512": (1280, 2667, 3875),
        "ML-KEM-768": (2525, 3251, 4602),
        "ML-KEM-1024": (3560, 4556, 5733),
    }.items()
}
