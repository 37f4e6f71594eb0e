"""Reads a trace: what each process did, and which of them bound the latency."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from .trace import Stream

HOST = "host"
Timelines = dict[str, NDArray[np.int8]]  # by process, its State in each cycle


class State(IntEnum):
    BUSY = 0
    STARVED = 1  # waits for input
    BLOCKED = 2  # waits for room


@dataclass(frozen=True)
class Link:
    """A stretch of the critical chain, which ends in a transfer on `stream`."""

    process: str
    start: int
    end: int
    stream: str


def timelines(streams: Sequence[Stream]) -> Timelines:
    """A process that moves a word is busy, whatever it waits for."""
    never = np.zeros_like(streams[0].read)
    result = {}
    for process in dict.fromkeys(end for s in streams for end in (s.writer, s.reader) if end):
        inputs = [s for s in streams if s.reader == process]
        outputs = [s for s in streams if s.writer == process]
        moves = np.any([never, *(s.read for s in inputs), *(s.written for s in outputs)], axis=0)
        blocked = np.any([never, *(s.writer_waits for s in outputs)], axis=0)
        starved = np.any([never, *(s.reader_waits for s in inputs)], axis=0)
        states = np.select([moves, blocked, starved], [State.BUSY, State.BLOCKED, State.STARVED])
        result[process] = states.astype(np.int8)
    return result


def critical_chain(streams: Sequence[Stream]) -> list[Link]:
    """From the last reply word, goes back to whatever each process last waited for."""
    [stream] = [s for s in streams if s.reader is None]
    end = len(stream.read)
    process, stage = stream.writer, stream.writer_stage
    time = int(np.flatnonzero(stream.written)[-1])
    links = []
    while process and (wait := _last_wait(streams, process, time, stage)):
        released, cause, starved = wait
        if starved:  # by the write of the word that it then read
            time = int(np.flatnonzero(cause.written)[np.count_nonzero(cause.read[: released + 1])])
        else:
            time = released
        links.append(Link(process, time + 1, end, stream.name))
        process = cause.writer if starved else cause.reader
        stage = cause.writer_stage if starved else cause.reader_stage
        stream, end = cause, time + 1
    links.append(Link(process or HOST, 0, end, stream.name))
    return links[::-1]


def _last_wait(
    streams: Sequence[Stream], process: str, time: int, stage: int
) -> tuple[int, Stream, bool] | None:
    """The last wait that held up the firing which is in `stage` at `time`."""
    ends = [(s, True, s.reader_waits, s.reader_stage) for s in streams if s.reader == process]
    ends += [(s, False, s.writer_waits, s.writer_stage) for s in streams if s.writer == process]
    for cycle in range(time - 1, -1, -1):
        # A wait holds its own stage and all before it. The last stage to wait is the cause.
        holding = [end for end in ends if end[2][cycle] and end[3] >= stage]
        if holding:
            cause, starved, _, _ = max(holding, key=lambda end: end[3])
            return cycle, cause, starved
        stage = max(stage - 1, 0)
    return None
