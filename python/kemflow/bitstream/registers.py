"""The registers of the kernel and of the counter; docs/board.md describes them."""

CONTROL = 0x00
START, DONE, IDLE = 1, 2, 4
ARGUMENTS = {"source": 0x10, "destination": 0x1C, "source_words": 0x28, "destination_words": 0x30}

COUNTER_IDENTITY, COUNTER_CYCLES, COUNTER_ERRORS = 0x0, 0x4, 0x8
COUNTER_VERSION_1 = 0x4B46_0001
READ_FAILED, WRITE_FAILED = 1, 2
