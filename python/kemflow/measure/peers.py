"""Other designs' figures, as their sources print them. kemflow measures none of these."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from ..schemes import OPERATIONS

Triple = tuple[float | None, float | None, float | None]  # keygen, encaps, decaps
Used = tuple[int, int, int | None, int | None]  # LUT, FF, DSP, BRAM36
HAND_RTL, HLS, CO_DESIGN, SOFTWARE = KINDS = ("hand RTL", "HLS", "co-design", "software")
SETS = (512, 768, 1024)


@dataclass(frozen=True)
class Peer:
    """Each mapping is by parameter set."""

    name: str
    kind: str
    scheme: str
    platform: str
    window: str  # what its cycles or its times count
    source: str
    cycles: Mapping[int, Triple] = field(default_factory=dict)
    in_thousands: bool = False  # the cycles
    microseconds: Mapping[int, Triple] = field(default_factory=dict)
    mhz: Mapping[int, float] = field(default_factory=dict)
    cells: Mapping[int, Used] = field(default_factory=dict)

    @property
    def sets(self) -> list[int]:
        return sorted({*self.cycles, *self.microseconds})


_XING_LI = (
    'Xing & Li, "A Compact Hardware Implementation of CCA-Secure Key Exchange Mechanism '
    'CRYSTALS-KYBER on FPGA", TCHES 2021(2), Tables 3 and 4'
)
_QUOTED = "as quoted by Xing & Li, TCHES 2021(2), Table 5"
_ALKIM = 'Alkim et al., "ISA Extensions for Finite Field Arithmetic", TCHES 2020(3)'
_HUANG = (
    'Huang et al., "Yet another Improvement of Plantard Arithmetic for Faster Kyber on Low-end '
    '32-bit IoT Devices", 2024, Table II'
)
_SANAL = 'Sanal et al., "Kyber on ARM64", 2021, Table 4'
_OUTSIDE = "not published, but measured outside kemflow"
_ROUND_1, _ROUND_2, _ROUND_3 = (f"Kyber, round {n}" for n in (1, 2, 3))
_SOME_ROUND = "Kyber, round not stated"
_90S = "Kyber-90s, round 3"
_90S_BY_CITATION = f"{_90S} (inferred)"
_NEWHOPE = "NewHope-CCA (inferred)"
# Our name for the same scheme, at each set, where that is of a family other than the default.
_OUR_NAMES = {
    _ROUND_1: "Kyber{}-r1",
    _ROUND_2: "Kyber{}-r2",
    **dict.fromkeys((_90S, _90S_BY_CITATION), "Kyber{}-90s"),
    _NEWHOPE: "NewHope{}-CCA",
}
INFERENCES = {
    _90S_BY_CITATION: "the paper names no round, and cites the specification of 2020",
    _NEWHOPE: "the table says NewHope, and its decaps costs about as much as its encaps, so it "
    "re-encrypts; it may be the version of 2019, whose hashes take no domain byte",
}
_UNKNOWN = "not known"
_CALL = "the whole call, with its hashing"

# The figures read best as the tables that they come from.
# fmt: off
_XING_LI_PAPER = Peer(
    "Xing & Li", HAND_RTL, _ROUND_3,
    "Artix-7 XC7A12T-1; the cells and clock of the server core, by Vivado 2017.3",
    "leaves out the ciphertext's transfer and H(c); the seeds are wired in, the secret key stays "
    "on the chip, and encaps is a second core, at 167 MHz",
    _XING_LI,
    {512: (3768, 5079, 6668), 768: (6316, 7925, 10049), 1024: (9380, 11321, 13908)},
    microseconds={512: (23.4, 30.5, 41.3), 768: (39.2, 47.6, 62.3), 1024: (58.2, 67.9, 86.2)},
    mhz=dict.fromkeys(SETS, 161),
    cells=dict.fromkeys(SETS, (7412, 4644, 2, 3)),
)
_XING_LI_RTL = Peer(
    "Xing & Li's RTL", HAND_RTL, _ROUND_3,
    "simulated; the cells of the server core, by Yosys 0.70 with our script",
    "from the first input to the last output, with no secret key among them",
    f"{_OUTSIDE}: github.com/xingyf14/CRYSTALS-Kyber at 70aaad3",
    {512: (3593, 5658, 7343), 768: (5973, 8702, 10904), 1024: (8902, 12329, 15012)},
    cells=dict.fromkeys(SETS, (8925, 4260, 2, 3)),
)
_HOPE = Peer(
    "HOPE-MLKEM", HAND_RTL, "ML-KEM",
    "simulated, unmasked; cells by Yosys 0.69",
    "one seed, without input and output",
    f"{_OUTSIDE}: github.com/HWSec-CSIC/hope-mlkem at 38dce0d",
    {512: (1280, 2667, 3875), 768: (2525, 3251, 4602), 1024: (3560, 4556, 5733)},
    cells=dict.fromkeys(SETS, (30225, 16514, 16, 28)),
)
PEERS = (
    _XING_LI_PAPER,
    _XING_LI_RTL,
    _HOPE,
    Peer(
        "Dang et al.", HAND_RTL, _ROUND_2,
        "Artix-7, one set in each build; cells by Vivado",
        "keygen is left to software; the rest is not known",
        f"ePrint 2020/795, {_QUOTED}",
        {512: (None, 3.0, 4.4), 768: (None, 4.0, 5.6), 1024: (None, 5.7, 7.4)}, in_thousands=True,
        microseconds={512: (None, 14.3, 20.9), 768: (None, 19.2, 26.5), 1024: (None, 27.4, 35.2)},
        mhz=dict.fromkeys(SETS, 210),
        cells={512: (11864, 10348, 8, None), 768: (11884, 10380, 8, 15),
               1024: (12183, 12441, 8, 15)},
    ),
    Peer(
        "Y. Huang et al.", HAND_RTL, _SOME_ROUND,
        "Artix-7, and Virtex-7 for 1024; its authors count the FFs as slices",
        _UNKNOWN,
        f"IEICE Electronics Express 17(17), 2020, {_QUOTED}",
        {512: (None, 49.0, 68.8), 768: (None, 77.5, 102.1), 1024: (None, 107.1, 135.6)},
        in_thousands=True,
        microseconds={512: (None, 316, 444), 768: (None, 500, 659), 1024: (None, 558, 706)},
        mhz={512: 155, 1024: 192},
        cells={512: (88901, 152875, 354, 202), 768: (110260, 167293, 292, 202),
               1024: (132918, 172489, 548, 202)},
    ),
    Peer(
        "Adams Bridge", HAND_RTL, "ML-KEM", "ASIC", _UNKNOWN,
        "github.com/chipsalliance/adams-bridge at c4a921c, docs/AdamsBridge_MLKEM.md",
        {1024: (6640, 7930, 11054)}, mhz={1024: 600},
    ),
    Peer(
        "Basu et al.", HLS, _SOME_ROUND,
        "an FPGA; the cells are as printed, and fit no Artix-7", _UNKNOWN,
        f"ePrint 2019/047, {_QUOTED}",
        {512: (None, 31669, 43018)}, microseconds={512: (None, 475, 645)}, mhz={512: 67},
        cells={512: (1977896, 194126, None, None)},
    ),
    Peer(
        "ml-kem-hls", HLS, "ML-KEM",
        "Vitis HLS, Alveo U50; a kernel for each operation, at 768 of 45,553, 71,896 and 83,817 "
        "LUTs",
        "timed by the host through XRT; whether with the transfers is not known",
        "github.com/henriquegreg/ml-kem-hls, README",
        microseconds={512: (73, 96, 141), 768: (116, 151, 202), 1024: (184, 209, 283)},
    ),
    Peer(
        "Alkim et al., custom", CO_DESIGN, _ROUND_2,
        "RISC-V with finite-field instructions on an Artix-35T; the whole SoC's cells, by Vivado "
        "2019.1",
        f"{_CALL} in software", f"{_ALKIM}, Tables 4 and 6",
        {512: (710, 971, 870), 1024: (2203, 2619, 2429)}, in_thousands=True,
        mhz={512: 59.2, 1024: 59.2}, cells=dict.fromkeys((512, 1024), (1842, 1634, 5, 34)),
    ),
    Peer(
        "Sapphire", CO_DESIGN, _SOME_ROUND,
        "RISC-V with a crypto-core on an Artix-7; the cells of the crypto-core alone", _UNKNOWN,
        f"Banerjee et al., ePrint 2019/1140, {_QUOTED}",
        {512: (74.5, 131.7, 142.3), 768: (111.5, 177.5, 190.6), 1024: (148.5, 223.5, 241.0)},
        in_thousands=True,
        microseconds={512: (2980, 5268, 5692), 768: (4461, 7102, 7623), 1024: (5942, 8939, 9639)},
        mhz=dict.fromkeys(SETS, 25), cells=dict.fromkeys(SETS, (14975, 2539, 11, 14)),
    ),
    Peer(
        "RISQ-V", CO_DESIGN, _SOME_ROUND, "RISC-V with accelerators, on an FPGA", _UNKNOWN,
        f"Fritzmann et al., TCHES 2020(4), {_QUOTED}",
        {512: (150.1, 193.1, 204.8), 768: (273.4, 325.9, 340.4), 1024: (349.7, 405.5, 424.7)},
        in_thousands=True, cells=dict.fromkeys(SETS, (24306, 10837, 18, 32)),
    ),
    Peer(
        "Greconici, RISC-V", SOFTWARE, _ROUND_1, "a simulated VexRiscv", _CALL,
        'Greconici, "Kyber on RISC-V", master\'s thesis, Radboud University, 2020, Table 6.2',
        {512: (1504433, 2005396, 1954806), 768: (2494852, 3091996, 3005500),
         1024: (3914528, 4645965, 4560553)},
    ),
    Peer(
        "Alkim et al., RISC-V", SOFTWARE, _ROUND_2,
        "their RISC-V core as plain RV32IM", _CALL, f"{_ALKIM}, Table 4",
        {512: (738, 1009, 923), 1024: (2274, 2703, 2535)}, in_thousands=True,
    ),
    Peer(
        "J. Huang et al., VexRiscv", SOFTWARE, _SOME_ROUND,
        "RISC-V, PQRISCV's simulator; the speed version", f"{_CALL}; mean of 100", _HUANG,
        {512: (1926, 2339, 2084), 768: (3104, 3768, 3413), 1024: (4890, 5704, 5254)},
        in_thousands=True,
    ),
    Peer(
        "J. Huang et al., E310", SOFTWARE, _SOME_ROUND,
        "RISC-V, SiFive Freedom E310; the stack version", f"{_CALL}; mean of 100", _HUANG,
        {512: (1497, 1812, 1601), 768: (2413, 2929, 2635), 1024: (3794, 4435, 4045)},
        in_thousands=True,
    ),
    Peer(
        "J. Huang et al., Cortex-M3", SOFTWARE, _SOME_ROUND,
        "Cortex-M3, ATSAM3X8E; the speed version", f"{_CALL}; mean of 100", _HUANG,
        {512: (518, 626, 587), 768: (842, 1017, 958), 1024: (1333, 1548, 1471)}, in_thousands=True,
    ),
    Peer(
        "Alkim et al., Cortex-M4", SOFTWARE, _ROUND_2, "Cortex-M4", _CALL,
        f"Alkim, Bilgin, Cenk and Gerard, ePrint 2020/012, as quoted by {_ALKIM}, Table 4",
        {512: (456, 587, 544), 1024: (1405, 1606, 1526)}, in_thousands=True,
    ),
    Peer(
        "Sanal et al., Cortex-A75", SOFTWARE, _ROUND_3, "ARM64, Cortex-A75 at 2.8 GHz",
        f"{_CALL}, timed by the system's clock; median of 1,000", _SANAL,
        {512: (81.7, 104.9, 101.9), 768: (138.0, 173.4, 168.6), 1024: (222.7, 262.8, 257.7)},
        in_thousands=True,
    ),
    Peer(
        "Sanal et al., Apple A12", SOFTWARE, _ROUND_3, "ARM64, Apple A12 at 2.49 GHz",
        f"{_CALL}, timed by the system's clock; median of 1,000", _SANAL,
        {512: (34.9, 37.7, 37.2), 768: (62.2, 60.8, 60.0), 1024: (95.2, 93.0, 91.0)},
        in_thousands=True,
    ),
    Peer(
        "Kyber's authors, AVX2", SOFTWARE, "ML-KEM", "one core of an AMD EPYC",
        f"{_CALL}; approximate", _OUTSIDE, microseconds={768: (11, 12, 13)},
    ),
)


def _also(name: str, scheme: str, cycles: Mapping[int, Triple]) -> Peer:
    """Another scheme on the same design, from the same table."""
    return replace(next(peer for peer in PEERS if peer.name == name), scheme=scheme, cycles=cycles)


# These are shown only beside their own family.
FAMILY_PEERS = (
    _also("Alkim et al., custom", _NEWHOPE, {512: (904, 1424, 1302), 1024: (1776, 2742, 2528)}),
    _also("Alkim et al., RISC-V", _NEWHOPE, {512: (945, 1477, 1372), 1024: (1862, 2856, 2676)}),
    _also("Alkim et al., Cortex-M4", _NEWHOPE, {512: (579, 859, 807), 1024: (1158, 1675, 1588)}),
    _also("J. Huang et al., VexRiscv", _90S_BY_CITATION,
          {512: (2654, 2836, 2788), 768: (5081, 5379, 5314), 1024: (8499, 8888, 8813)}),
    _also("J. Huang et al., E310", _90S_BY_CITATION,
          {512: (8326, 8619, 8884), 768: (11443, 11758, 12061)}),
    _also("J. Huang et al., Cortex-M3", _90S_BY_CITATION,
          {512: (443, 502, 523), 768: (741, 828, 854), 1024: (1170, 1274, 1306)}),
    _also("Sanal et al., Cortex-A75", _90S,
          {512: (205.6, 236.7, 230.7), 768: (379.2, 426.1, 417.1), 1024: (625.8, 680.5, 669.4)}),
    replace(
        _also("Sanal et al., Apple A12", _90S,
              {512: (32.6, 42.1, 37.0), 768: (56.4, 64.5, 57.0), 1024: (87.1, 93.8, 83.5)}),
        platform="ARM64, Apple A12 at 2.49 GHz, with its AES instructions",
    ),
)
# fmt: on


def our_name(scheme: str, size: int) -> str:
    """For a peer's scheme. It is empty for the default family, or if the round is not known."""
    return _OUR_NAMES.get(scheme, "").format(size)


def _by_scheme(peer: Peer, prefix: str) -> dict[str, dict[str, float | None]]:
    return {f"{prefix}{n}": dict(zip(OPERATIONS, c, strict=True)) for n, c in peer.cycles.items()}


XING_LI_CYCLES = _by_scheme(_XING_LI_PAPER, "Kyber")
HOPE_CYCLES = _by_scheme(_HOPE, "ML-KEM-")
CELL_NAMES = ("lut", "ff", "dsp", "bram36")
XING_LI_AREA = dict(zip(CELL_NAMES, _XING_LI_RTL.cells[768], strict=True), logic_delay_ns=3.74)
