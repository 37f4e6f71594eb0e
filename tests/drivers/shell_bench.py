"""cocotb's bench for the AXI shell, between cocotbext-axi's master and memory."""

import logging
import random

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, RisingEdge
from cocotbext.axi import AxiBus, AxiLiteBus, AxiLiteMaster, AxiSlave
from cocotbext.axi.sparse_memory import SparseMemory

CONTROL, GLOBAL_ENABLE, ENABLES, EVENTS = 0x00, 0x04, 0x08, 0x0C
SOURCE, DESTINATION, SOURCE_WORDS, DESTINATION_WORDS = 0x10, 0x1C, 0x28, 0x30
START, DONE, IDLE, READY, AUTO_RESTART = 1, 2, 4, 8, 0x80
GUARD = b"untouched by it!"
test = cocotb.test(timeout_time=2, timeout_unit="ms")


class Memory:
    """An access to `broken` is answered with SLVERR."""

    def __init__(self):
        self.cells, self.broken = SparseMemory(1 << 64), None

    async def read(self, address, length):
        self.check(address)
        return self.cells.read(address, length)

    async def write(self, address, data):
        self.check(address)
        self.cells.write(address, data)

    def check(self, address):
        if address == self.broken:
            raise OSError


class Bench:
    def __init__(self, dut, seed):
        logging.getLogger("cocotb.kemflow").setLevel(logging.ERROR)
        self.dut, self.random, self.memory = dut, random.Random(seed), Memory()
        self.overlaps = 0
        clocking = {"clock": dut.ap_clk, "reset": dut.ap_rst_n, "reset_active_level": False}
        self.host = AxiLiteMaster(AxiLiteBus.from_prefix(dut, "s_axi_control"), **clocking)
        self.port = AxiSlave(AxiBus.from_prefix(dut, "m_axi_gmem"), target=self.memory, **clocking)

    @classmethod
    async def start(cls, dut, seed=0, pausing=True):
        dut.ap_rst_n.value = dut.core.stalled.value = 0
        Clock(dut.ap_clk, 10, "ns").start()
        await ClockCycles(dut.ap_clk, 2)
        bench = cls(dut, seed)
        await bench.reset()
        cocotb.start_soon(bench.watch())
        if pausing:
            bench.pause_at_random()
        return bench

    async def reset(self):
        self.dut.ap_rst_n.value = 0
        await ClockCycles(self.dut.ap_clk, 2)
        self.dut.ap_rst_n.value = 1
        await ClockCycles(self.dut.ap_clk, 2)

    def pauses(self):
        """Spells of none, some and many, so that each queue fills and runs dry."""
        while True:
            chance = self.random.choice([0, 0, 0.3, 0.9])
            yield from [self.random.random() < chance for _ in range(self.random.randrange(150))]

    def pause_at_random(self):
        for side in (self.host, self.port):
            writes, reads = side.write_if, side.read_if
            channels = [writes.aw_channel, writes.w_channel, writes.b_channel]
            for channel in [*channels, reads.ar_channel, reads.r_channel]:
                channel.set_pause_generator(self.pauses())
        cocotb.start_soon(self.stall_core())

    async def stall_core(self):
        for pause in self.pauses():
            self.dut.core.stalled.value = int(pause)
            await RisingEdge(self.dut.ap_clk)

    async def watch(self):
        """The rules that the memory model does not check: AXI3's length, and steady offers."""
        fields = {"AR": ("ADDR", "LEN"), "AW": ("ADDR", "LEN"), "W": ("DATA", "LAST")}
        waiting = {}

        def pin(name):
            return int(getattr(self.dut, f"m_axi_gmem_{name}").value)

        while True:
            await RisingEdge(self.dut.ap_clk)
            for channel, names in fields.items():
                offer = pin(f"{channel}VALID") and [pin(channel + name) for name in names]
                assert waiting.pop(channel, offer) == offer
                if offer and not pin(f"{channel}READY") and self.dut.ap_rst_n.value:
                    waiting[channel] = offer
                if offer and channel != "W":
                    address, beats = offer[0], offer[1] + 1
                    assert beats <= 16
                    assert address % 4096 + 8 * beats <= 4096
            if not self.dut.ap_rst_n.value:
                waiting.clear()
            self.overlaps += pin("RVALID") and pin("WVALID")

    async def launch(self, source, destination, words, control=START):
        """Returns the reply that is due."""
        request = self.random.randbytes(8 * words)
        self.memory.cells.write(source, request)
        self.memory.cells.write(destination - len(GUARD), GUARD + bytes(8 * words) + GUARD)
        await self.host.write_qword(SOURCE, source)
        await self.host.write_qword(DESTINATION, destination)
        await self.host.write_dword(SOURCE_WORDS, words)
        await self.host.write_dword(DESTINATION_WORDS, words)
        await self.host.write_dword(CONTROL, control)
        return bytes(byte ^ 0xFF for byte in request)

    async def finish(self):
        while not await self.host.read_dword(CONTROL) & DONE:
            pass

    async def check_call(self, source, destination, words):
        expected = GUARD + await self.launch(source, destination, words) + GUARD
        await self.finish()
        assert self.memory.cells.read(destination - len(GUARD), len(expected)) == expected

    def near(self, boundary):
        return boundary - 8 * self.random.randrange(40)


@test
@cocotb.parametrize(seed=range(2))
async def any_length_at_any_address(dut, seed):
    bench = await Bench.start(dut, seed)
    for words in (0, 1, 15, 16, 17, 65, 530, bench.random.randrange(200)):
        boundaries = bench.random.sample([0x1000_1000, 1 << 32, 0x8_0000_0000, 1 << 48], 2)
        await bench.check_call(*map(bench.near, boundaries), words)


@test
async def reads_and_writes_overlap(dut):
    bench = await Bench.start(dut, pausing=False)
    await bench.check_call(0x1000, 0x9000, 400)
    assert bench.overlaps > 250


@test
@cocotb.parametrize(side=["source", "destination"], word=[0, 90, 149])
async def a_bus_error_withholds_the_last_word(dut, side, word):
    bench = await Bench.start(dut, f"{side}{word}")
    addresses = {"source": bench.near(0x1000), "destination": bench.near(0x9000)}
    bench.memory.broken = addresses[side] + 8 * word
    await bench.launch(*addresses.values(), 150)
    await bench.finish()
    assert bench.memory.cells.read(addresses["destination"] + 8 * 149, 8) == bytes(8)
    bench.memory.broken = None
    await bench.check_call(*addresses.values(), 70)


@test
async def the_last_word_waits_for_a_late_write_error(dut):
    bench = await Bench.start(dut, pausing=False)
    responses = bench.port.write_if.b_channel
    bench.memory.broken, responses.pause = 0x9000, True
    await bench.launch(0x1000, 0x9000, 32)
    await ClockCycles(dut.ap_clk, 200)
    responses.pause = False
    await bench.finish()
    assert bench.memory.cells.read(0x9000 + 8 * 31, 8) == bytes(8)


@test
async def the_last_word_waits_for_a_late_read_error(dut):
    bench = await Bench.start(dut, pausing=False)
    bench.memory.broken = 0x1000 + 8 * 59
    await bench.launch(0x1000, 0x9000, 60, control=0)
    await bench.host.write_dword(DESTINATION_WORDS, 4)
    await bench.host.write_dword(CONTROL, START)
    await bench.finish()
    assert bench.memory.cells.read(0x9000, 32) == bytes(32)


@test
async def a_reset_in_mid_call(dut):
    bench = await Bench.start(dut)
    await bench.launch(0x1000, 0x9000, 500)
    await ClockCycles(dut.ap_clk, 100)
    await bench.reset()
    assert await bench.host.read_dword(CONTROL) == IDLE
    await bench.check_call(0x2008, 0xA010, 50)


@test
async def the_control_register_follows_ap_ctrl_hs(dut):
    bench = await Bench.start(dut, pausing=False)
    assert await bench.host.read_dword(CONTROL) == IDLE
    await bench.launch(0x1000, 0x9000, 100)
    assert await bench.host.read_dword(CONTROL) == START
    await ClockCycles(dut.ap_clk, 300)
    assert await bench.host.read_dword(CONTROL) == DONE | IDLE | READY
    assert await bench.host.read_dword(CONTROL) == IDLE

    await bench.launch(0x1000, 0x9000, 20, START | AUTO_RESTART)
    for _ in range(3):
        await bench.finish()
    await bench.host.write_dword(CONTROL, 0)
    await ClockCycles(dut.ap_clk, 100)
    assert await bench.host.read_dword(CONTROL) & IDLE


@test
async def the_arguments_read_back_and_take_single_bytes(dut):
    bench = await Bench.start(dut)
    offsets = (SOURCE, SOURCE + 4, DESTINATION, DESTINATION + 4, SOURCE_WORDS, DESTINATION_WORDS)
    values = {offset: bench.random.randbytes(4) for offset in offsets}
    for offset, value in values.items():
        await bench.host.write(offset, value)
        await bench.host.write(offset + 2, b"\x5a")
    for offset, value in values.items():
        assert (await bench.host.read(offset, 4)).data == value[:2] + b"\x5a" + value[3:]


@test
async def the_interrupt_needs_both_enables_and_toggles_off(dut):
    bench = await Bench.start(dut, pausing=False)
    await bench.host.write_dword(ENABLES, 1)
    await bench.check_call(0x1000, 0x9000, 4)
    assert (await bench.host.read_dword(EVENTS), dut.interrupt.value) == (1, 0)
    for offset, level in ((GLOBAL_ENABLE, 1), (EVENTS, 0)):
        await bench.host.write_dword(offset, 1)
        await ClockCycles(dut.ap_clk, 2)
        assert dut.interrupt.value == level
