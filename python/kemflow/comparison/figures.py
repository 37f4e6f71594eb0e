"""The plots. Each shows one group, so no two tools' cells share an axis."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from ..measure import peers
from ..measure.record import BY_HAND, OPEN_FLOW, Measurement, ratio
from ..report import plots
from ..report.labels import CELLS
from ..report.plots import FAINT, PLAIN, Corner, Marks, literal
from ..schemes import DEFAULT_FAMILY, OPERATIONS
from . import families
from .groups import Group
from .published import TITLE, Published

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_HAND = "#555555"
_COLOURS = ("#4477aa", "#ee7733", "#228833", "#aa3377", "#66ccee", "#ccbb44", "#bbbbbb")
_LEADING = ("time", "slices x time", "equivalent slices", "slices x cycles")
_Series = Mapping[str, Sequence[float | None]]


def available(
    groups: Sequence[Group], published: Sequence[Published]
) -> dict[str, Callable[[], Figure]]:
    """By name. Another family's plots end in its name, and a later one of a kind in a number."""
    kinds: dict[str, tuple[Callable[[Group], Figure], Callable[[Group], object]]] = {
        "headline": (_headline, _placed),
        "cycles": (_cycles, _counted),
        "blocks": (_blocks, lambda group: any(row.blocks for row in group.cores.values())),
        "kernels": (_kernels, _kernel_ratios),
    }
    found: dict[str, Callable[[], Figure]] = {}
    for name, (draw, has_figures) in kinds.items():
        seen: Counter[str] = Counter()
        for group in filter(has_figures, groups):
            own = name if group.family == DEFAULT_FAMILY else f"{name}-{group.family}"
            seen[own] += 1
            found[f"{own}-{seen[own]}" if seen[own] > 1 else own] = partial(draw, group)
    if published:
        usual = [group for group in groups if group.family == DEFAULT_FAMILY]
        found["published"] = partial(_published, usual, published)
    for family, (ours, theirs) in families.pairs(groups).items():
        found[f"published-{family}"] = partial(_published, ours, theirs, "lower left")
    return found


def _headline(group: Group) -> Figure:
    rows, colours = _placed(group), _colours(group)
    ratios = {
        label: _ratios(_core_figures(row, group), _core_figures(hand, group))
        for label, row in group.cores.items()
        if row.slice_cycles(group.scheme) and not row.is_hand_rtl and (hand := group.hand_rtl(row))
    }
    figure = plots.blank(max(4.2, _height(11 * len(ratios))), _title(group.scheme, group))
    plane = figure.add_subplot(1, 2 if ratios else 1, 1)
    points = {label: _point(row, group) for label, row in rows.items()}
    widest, highest = (1.25 * max(values) for values in zip(*points.values(), strict=True))
    marks = []
    for label, row in rows.items():
        # On opposite sides, since tiny lies just above and to the right of the hand RTL.
        marker, shift = ("s", (-46, -8)) if row.is_hand_rtl else ("o", (6, 3))
        style = {"marker": marker, "color": colours[label]}
        marks.append(Marks([(label, *points[label])], style, shift))
    plots.scatter(plane, "equivalent_slices", "cycles", marks)
    unit = "microseconds" if group.is_routed else "cycles"
    for slices, time in (points[label] for label, row in rows.items() if row.is_hand_rtl):
        sizes = [widest * k / 200 for k in range(1, 201)]
        level = [slices * time / other for other in sizes]
        plane.plot(sizes, level, ":", color=_HAND, label=f"the hand RTL's slices x {unit}")
        plane.legend(loc="upper right", frameon=False)
    plane.set(xlim=(0, widest), ylim=(0, highest), ylabel=f"{unit}: keygen + encaps + decaps")
    if ratios:
        names = [*_LEADING, "cycles", *CELLS.values()]
        _ratio_bars(figure.add_subplot(1, 2, 2), names, ratios, colours)
    return figure


def _cycles(group: Group) -> Figure:
    schemes, colours = _counted(group), _colours(group)
    height = 2 * _height(len(schemes) * (len(group.cores) + 1))
    figure = plots.blank(height, _title("Cycles", group))
    panels = figure.subplots(2, len(OPERATIONS), sharex=True, sharey=True)
    ways = (("cycles", "alone"), ("batch_cycles", "in a batch"))
    for (name, way), line in zip(ways, panels, strict=True):
        for k, (operation, axes) in enumerate(zip(OPERATIONS, line, strict=True)):
            series = {n: [r.triple(s, name)[k] for s in schemes] for n, r in group.cores.items()}
            _bars(axes, schemes, series, colours)
            axes.set_title(f"{operation}, {way}", fontsize="medium")
            axes.locator_params("x", nbins=4)
    plots.legend(panels[0][-1], colours)
    return figure


def _blocks(group: Group) -> Figure:
    rows = {label: row for label, row in group.cores.items() if row.blocks}
    names = list(dict.fromkeys(name for row in rows.values() for name in row.blocks))
    colours = {label: colour for label, colour in _colours(group).items() if label in rows}
    figure = plots.blank(_height(len(names) * (len(rows) + 1)), _title("Cells by block", group))
    panels = figure.subplots(1, len(CELLS), sharey=True)
    for axes, (cell, heading) in zip(panels, CELLS.items(), strict=True):
        series = {n: [getattr(r.blocks.get(b), cell, None) for b in names] for n, r in rows.items()}
        _bars(axes, names, series, colours)
        axes.set_xlabel(heading)
        axes.locator_params("x", nbins=3)
    plots.legend(panels[-1], colours)
    return figure


def _kernels(group: Group) -> Figure:
    ratios = _kernel_ratios(group)
    figure = plots.blank(4.2, _title("Equal architecture", group))
    names = [
        *_LEADING,
        "latency",
        "interval",
        *CELLS.values(),
        "delay, all paths",
        "lines of source",
    ]
    _ratio_bars(figure.subplots(), names, ratios, _palette(list(ratios)))
    return figure


def _published(
    groups: Sequence[Group], published: Sequence[Published], corner: Corner = "upper right"
) -> Figure:
    """Decapsulation at the smallest set, which most sources give. The panels share no row."""
    sets = {size for peer in peers.PEERS for size in peer.sets}
    measured = [n for n in sets if any(str(n) in s for g in groups for s in g.schemes)]
    size = min(measured or [row.parameter_set for row in published])
    kinds = dict(zip(peers.KINDS, (_HAND, *_COLOURS), strict=False))
    ours = [
        (f"{label}: {scheme}; {group.origin}", cycles, _HAND if row.is_hand_rtl else _COLOURS[0])
        for group in groups
        for scheme in [name for name in group.schemes if str(size) in name][:1]
        for label, row in group.cores.items()
        if (cycles := row.triple(scheme)[-1])
    ]
    theirs = [
        (f"{row.design}: {row.scheme}", cycles, kinds[row.kind])
        for row in published
        if row.parameter_set == size and (cycles := row.cycles["decaps"])
    ]
    parts = {title: bars for title, bars in (("Measured", ours), (TITLE, theirs)) if bars}
    height = _height(2 * max(len(ours + theirs), 8))  # the legend needs that of 8 rows
    figure = plots.blank(height, f"Cycles of one decapsulation, at {size}")
    grid = {"height_ratios": [len(bars) for bars in parts.values()]}
    panels = figure.subplots(len(parts), sharex=True, squeeze=False, gridspec_kw=grid)[:, 0]
    for axes, (title, bars) in zip(panels, parts.items(), strict=True):
        labels, values, colours = zip(*bars, strict=True)
        axes.scatter(values, range(len(bars)), c=colours, zorder=2)
        for k, value in enumerate(values):
            axes.annotate(f"{value:,}", (value, k), (7, -3), textcoords="offset points", size=8)
        axes.set_yticks(range(len(bars)), [literal(label, 70) for label in labels], size=8)
        axes.set(xscale="log", ylim=(len(bars) - 0.5, -0.5))
        axes.set_title(title, fontsize="medium")
        axes.margins(x=0.15)
        axes.grid(alpha=FAINT)
    panels[-1].set_xlabel("cycles, at very different clocks and over different windows")
    plots.legend(panels[-1], kinds, corner)
    return figure


def _placed(group: Group) -> dict[str, Measurement]:
    """Among routed rows, one that has no clock has no time to stand at."""
    return {
        label: row
        for label, row in group.cores.items()
        if row.slice_cycles(group.scheme) and (row.clock_mhz or not group.is_routed)
    }


def _point(row: Measurement, group: Group) -> tuple[float, float]:
    cycles = row.total(group.scheme)
    time = row.microseconds(cycles) if group.is_routed else cycles
    assert row.cells
    assert time
    return row.cells.equivalent_slices, time


def _counted(group: Group) -> list[str]:
    return [s for s in group.schemes if any(row.total(s) for row in group.cores.values())]


def _leading(row: Measurement, group: Group) -> list[float | None]:
    """Under _LEADING."""
    cycles, product = row.cycles(group.scheme), row.slice_cycles(group.scheme)
    slices = row.cells.equivalent_slices if row.cells else None
    return [row.microseconds(cycles), row.microseconds(product), slices, product]


def _core_figures(row: Measurement, group: Group) -> list[float | None]:
    return [*_leading(row, group), row.total(group.scheme), *_used(row)]


def _kernel_ratios(group: Group) -> _Series:
    def figures(row: Measurement) -> list[float | None]:
        delay = None if group.is_routed else row.all_paths_delay_ns
        return [*_leading(row, group), row.latency, row.interval, *_used(row), delay, row.lines]

    return {
        label: _ratios(figures(row), figures(hand))
        for label, row in group.kernels.items()
        if not row.is_hand_rtl and (hand := group.hand_rtl(row))
    }


def _used(row: Measurement) -> list[float | None]:
    return [getattr(row.cells, name, None) for name in CELLS]


def _ratios(ours: Sequence[float | None], hand: Sequence[float | None]) -> list[float | None]:
    return [ratio(*pair) for pair in zip(ours, hand, strict=True)]


def _ratio_bars(axes: Axes, names: list[str], ratios: _Series, colours: Mapping[str, str]) -> None:
    used = [k for k in range(len(names)) if any(values[k] for values in ratios.values())]
    series = {label: [values[k] for k in used] for label, values in ratios.items()}
    axes.set_xscale("log")
    _bars(axes, [names[k] for k in used], series, colours, of_ratios=True)
    known = [value for values in series.values() for value in values if value]
    axes.set_xlim(min([*known, 1]) / 1.9, max([*known, 1]) * 1.9)
    axes.axvline(1, color=_HAND, linewidth=1)
    plots.tick_at(axes.xaxis, (1, 2, 5))
    axes.set_xlabel("HLS over hand RTL: HLS wins left of 1")
    plots.legend(axes, {label: colours[label] for label in ratios})


def _bars(
    axes: Axes,
    names: Sequence[str],
    series: _Series,
    colours: Mapping[str, str],
    of_ratios: bool = False,
) -> None:
    """A cluster for each name. Ratios grow from 1, and carry their values."""
    height, start = 0.84 / len(series), int(of_ratios)
    for j, (label, values) in enumerate(series.items()):
        known = {k - 0.42 + (j + 0.5) * height: value for k, value in enumerate(values) if value}
        widths = [value - start for value in known.values()]
        axes.barh(list(known), widths, height, start, color=colours[label])
        for y, value in known.items() if of_ratios else ():
            side, shift = ("left", 2) if value >= 1 else ("right", -2)
            words = f"{value:.2f}" if value < 10 else f"{value:,.0f}"
            label_of_bar = axes.annotate(words, (value, y), (shift, 0), textcoords="offset points")
            label_of_bar.set(size=8, ha=side, va="center_baseline")
    axes.set_yticks(range(len(names)), [literal(name) for name in names])
    axes.set_ylim(max(len(names), 1) - 0.5, -0.5)
    axes.xaxis.set_major_formatter(PLAIN)
    axes.set_axisbelow(True)
    axes.grid(axis="x", alpha=FAINT)


def _height(bars: int) -> float:
    return min(1.4 + 0.11 * bars, 20)


def _colours(group: Group) -> dict[str, str]:
    hls = _palette([label for label, row in group.cores.items() if not row.is_hand_rtl])
    return {label: hls.get(label, _HAND) for label in group.cores}


def _palette(labels: Sequence[str]) -> dict[str, str]:
    return {label: _COLOURS[k % len(_COLOURS)] for k, label in enumerate(labels)}


def _title(subject: str, group: Group) -> str:
    """With the compilers, where the group's title does not name them already."""
    names = dict.fromkeys(row.compiler for row in group.cores.values())
    others = [name for name in names if name not in ("", BY_HAND)]
    if others in ([], [group.origin]):
        return f"{subject}. {group.title}{'; not Vitis or Vivado' * (group.origin == OPEN_FLOW)}"
    return f"{subject}. {group.title}; HLS by {' and '.join(others)}"
