"""A profile as a picture, and as a waveform."""

import io
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from numpy.typing import NDArray
from vcd import VCDWriter

from .analysis import Link, State
from .trace import Stream

_COLOURS = {State.BUSY: "#4477aa", State.STARVED: "#eeeeee", State.BLOCKED: "#ee9944"}


def timeline(title: str, states: Mapping[str, NDArray[np.int8]], chain: Sequence[Link]) -> Figure:
    names, rows = list(states), np.array(list(states.values()))
    figure = Figure(figsize=(11, 1.4 + 0.22 * len(names)), layout="constrained")
    axes = figure.subplots()
    axes.imshow(
        rows,
        cmap=ListedColormap([_COLOURS[state] for state in State]),
        vmin=0,
        vmax=len(State) - 1,
        aspect="auto",
        interpolation="nearest",
        extent=(0, rows.shape[1], len(names) - 0.5, -0.5),
    )
    axes.hlines(np.arange(len(names)) + 0.5, 0, rows.shape[1], color="white", linewidth=2)
    links = [link for link in chain if link.process in states]
    times = [time for link in links for time in (link.start, link.end)]
    axes.plot(times, np.repeat([names.index(link.process) for link in links], 2), "k", linewidth=1)
    axes.set_yticks(range(len(names)), names, fontsize=8)
    axes.set(xlabel="cycle", title=title)
    keys = [Patch(facecolor=c, edgecolor="grey", label=s.name.lower()) for s, c in _COLOURS.items()]
    chain_key = Line2D([], [], color="k", linewidth=1, label="critical chain")
    figure.legend(handles=[*keys, chain_key], loc="outside lower center", ncols=4, frameon=False)
    return figure


def waveform(streams: Sequence[Stream], states: Mapping[str, NDArray[np.int8]]) -> bytes:
    """A VCD file, in which a nanosecond stands for a cycle. It has handshakes, and no data."""
    text = io.StringIO()
    with VCDWriter(text, timescale="1 ns", date="") as writer:
        signals = [
            (writer.register_var(f"streams.{s.name}", name, "wire", size), getattr(s, name))
            for s in streams
            for name, size in (("written", 1), ("read", 1), ("levels", 16))
        ]
        signals += [
            (writer.register_var(f"processes.{name}", state.name.lower(), "wire", 1), row == state)
            for name, row in states.items()
            for state in State
        ]
        for cycle, values in enumerate(np.array([row for _, row in signals]).T.tolist()):
            for (variable, _), value in zip(signals, values, strict=True):
                writer.change(variable, cycle, value)
        writer.flush(len(streams[0].read))
    return text.getvalue().encode()
