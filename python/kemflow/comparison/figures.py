"""The plots. Each shows one group, so no two tools' cells share an axis."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Literal

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from ..measure import peers
from ..measure.record import BY_HAND, OPEN_FLOW, Row, ratio
from ..schemes import DEFAULT_FAMILY, OPERATIONS
from . import families
from .groups import Group
from .published import TITLE, Published
from .tables import CELL_HEADINGS

_HAND = "#555555"
_COLOURS = ("#4477aa", "#ee7733", "#228833", "#aa3377", "#66ccee", "#ccbb44", "#bbbbbb")
_PLAIN = FuncFormatter(lambda value, _: f"{value:,.10g}")
_Corner = Literal["upper right", "lower left"]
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
    plots: dict[str, Callable[[], Figure]] = {}
    for name, (draw, has_figures) in kinds.items():
        seen: Counter[str] = Counter()
        for group in filter(has_figures, groups):
            own = name if group.family == DEFAULT_FAMILY else f"{name}-{group.family}"
            seen[own] += 1
            plots[f"{own}-{seen[own]}" if seen[own] > 1 else own] = partial(draw, group)
    if published:
        usual = [group for group in groups if group.family == DEFAULT_FAMILY]
        plots["published"] = partial(_published, usual, published)
    for family, (ours, theirs) in families.pairs(groups).items():
        plots[f"published-{family}"] = partial(_published, ours, theirs, "lower left")
    return plots


def _headline(group: Group) -> Figure:
    rows, colours = _placed(group), _colours(group)
    ratios = {
        label: _ratios(_core_figures(row, group), _core_figures(hand, group))
        for label, row in rows.items()
        if not row.is_hand_rtl and (hand := group.hand_rtl(row))
    }
    figure = _figure(f"{group.scheme}. {group.title}{_compilers(group)}", 4.2)
    plane = figure.add_subplot(1, 2 if ratios else 1, 1)
    points = {label: _point(row, group) for label, row in rows.items()}
    widest, highest = (1.25 * max(values) for values in zip(*points.values(), strict=True))
    for label, (area, cycles) in points.items():
        plane.plot(area, cycles, "s" if rows[label].is_hand_rtl else "o", color=colours[label])
        shift = (7, 2) if rows[label].is_hand_rtl else (-20, -13)  # clear of the dotted line
        plane.annotate(_literal(label), (area, cycles), shift, textcoords="offset points")
        if rows[label].is_hand_rtl:
            areas = [widest * k / 200 for k in range(1, 201)]
            level = [area * cycles / other for other in areas]
            plane.plot(areas, level, ":", color=_HAND, label="the hand RTL's area-time")
    plane.set(xlim=(0, widest), ylim=(0, highest), xlabel="area: LUT + 100 DSP + 300 BRAM36")
    plane.set_ylabel("cycles: keygen + encaps + decaps")
    plane.xaxis.set_major_formatter(_PLAIN)
    plane.yaxis.set_major_formatter(_PLAIN)
    plane.grid(alpha=0.3)
    if any(row.is_hand_rtl for row in rows.values()):
        plane.legend(loc="upper right", frameon=False)
    if ratios:
        names = ["cycles", "area-time", "time", *CELL_HEADINGS]
        _ratio_bars(figure.add_subplot(1, 2, 2), names, ratios, colours)
    return figure


def _cycles(group: Group) -> Figure:
    schemes, colours = _counted(group), _colours(group)
    title = f"Cycles. {group.title}{_compilers(group)}"
    figure = _figure(title, 2 * _height(len(schemes) * (len(group.cores) + 1)))
    panels = figure.subplots(2, len(OPERATIONS), sharex=True, sharey=True)
    ways = (("cycles", "alone"), ("batch_cycles", "in a batch"))
    for (name, way), line in zip(ways, panels, strict=True):
        for k, (operation, axes) in enumerate(zip(OPERATIONS, line, strict=True)):
            series = {n: [r.triple(s, name)[k] for s in schemes] for n, r in group.cores.items()}
            _bars(axes, schemes, series, colours)
            axes.set_title(f"{operation}, {way}", fontsize="medium")
            axes.xaxis.set_major_formatter(_PLAIN)
            axes.locator_params("x", nbins=4)
    _legend(panels[0][-1], colours)
    return figure


def _blocks(group: Group) -> Figure:
    rows = {label: row for label, row in group.cores.items() if row.blocks}
    names = list(dict.fromkeys(name for row in rows.values() for name in row.blocks))
    colours = {label: colour for label, colour in _colours(group).items() if label in rows}
    title = f"Cells by block. {group.title}{_compilers(group)}"
    figure = _figure(title, _height(len(names) * (len(rows) + 1)))
    panels = figure.subplots(1, len(CELL_HEADINGS), sharey=True)
    for axes, cell, heading in zip(panels, peers.CELL_NAMES, CELL_HEADINGS, strict=True):
        series = {n: [getattr(r.blocks.get(b), cell, None) for b in names] for n, r in rows.items()}
        _bars(axes, names, series, colours)
        axes.set_xlabel(heading)
        axes.xaxis.set_major_formatter(_PLAIN)
        axes.locator_params("x", nbins=3)
    _legend(panels[-1], colours)
    return figure


def _kernels(group: Group) -> Figure:
    ratios = _kernel_ratios(group)
    figure = _figure(f"Equal architecture. {group.title}{_compilers(group)}", 4.2)
    names = ["latency", "interval", *CELL_HEADINGS, "delay, all paths", "lines of source"]
    _ratio_bars(figure.subplots(), names, ratios, _palette(list(ratios)))
    return figure


def _published(
    groups: Sequence[Group], published: Sequence[Published], corner: _Corner = "upper right"
) -> Figure:
    """Decapsulation at the smallest set, which most sources give. The panels share no row."""
    measured = [n for n in peers.SETS if any(str(n) in s for g in groups for s in g.schemes)]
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
    figure = _figure(f"Cycles of one decapsulation, at {size}", height)
    grid = {"height_ratios": [len(bars) for bars in parts.values()]}
    panels = figure.subplots(len(parts), sharex=True, squeeze=False, gridspec_kw=grid)[:, 0]
    for axes, (title, bars) in zip(panels, parts.items(), strict=True):
        labels, values, colours = zip(*bars, strict=True)
        axes.scatter(values, range(len(bars)), c=colours, zorder=2)
        for k, value in enumerate(values):
            axes.annotate(f"{value:,}", (value, k), (7, -3), textcoords="offset points", size=8)
        axes.set_yticks(range(len(bars)), [_literal(label, 70) for label in labels], size=8)
        axes.set(xscale="log", ylim=(len(bars) - 0.5, -0.5))
        axes.set_title(title, fontsize="medium")
        axes.margins(x=0.15)
        axes.grid(alpha=0.3)
    panels[-1].set_xlabel("cycles, at very different clocks and over different windows")
    _legend(panels[-1], kinds, corner)
    return figure


def _placed(group: Group) -> dict[str, Row]:
    return {label: row for label, row in group.cores.items() if row.area_time(group.scheme)}


def _point(row: Row, group: Group) -> tuple[float, float]:
    cycles = row.total(group.scheme)
    assert row.cells
    assert cycles
    return row.cells.area, cycles


def _counted(group: Group) -> list[str]:
    return [s for s in group.schemes if any(row.total(s) for row in group.cores.values())]


def _core_figures(row: Row, group: Group) -> list[float | None]:
    cycles = row.total(group.scheme)
    return [cycles, row.area_time(group.scheme), row.microseconds(cycles), *_used(row)]


def _kernel_ratios(group: Group) -> _Series:
    def figures(row: Row) -> list[float | None]:
        return [row.latency, row.interval, *_used(row), row.all_paths_delay_ns, row.lines]

    return {
        label: _ratios(figures(row), figures(hand))
        for label, row in group.kernels.items()
        if not row.is_hand_rtl and (hand := group.hand_rtl(row))
    }


def _used(row: Row) -> list[float | None]:
    return [getattr(row.cells, name, None) for name in peers.CELL_NAMES]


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
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter(_PLAIN)
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.set_xlabel("HLS over hand RTL: HLS wins left of 1")
    _legend(axes, {label: colours[label] for label in ratios})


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
    axes.set_yticks(range(len(names)), [_literal(name) for name in names])
    axes.set_ylim(max(len(names), 1) - 0.5, -0.5)
    axes.set_axisbelow(True)
    axes.grid(axis="x", alpha=0.3)


def _figure(title: str, height: float) -> Figure:
    figure = Figure(figsize=(10, height), layout="constrained")
    figure.suptitle(_literal(title, 110), fontsize="medium")
    return figure


def _height(bars: int) -> float:
    return min(1.4 + 0.11 * bars, 20)


def _legend(axes: Axes, colours: Mapping[str, str], corner: _Corner = "upper right") -> None:
    keys = [Patch(color=colour) for colour in colours.values()]
    legend = axes.legend(keys, [f" {_literal(label)}" for label in colours], loc=corner)
    legend.set_in_layout(False)


def _colours(group: Group) -> dict[str, str]:
    hls = _palette([label for label, row in group.cores.items() if not row.is_hand_rtl])
    return {label: hls.get(label, _HAND) for label in group.cores}


def _palette(labels: Sequence[str]) -> dict[str, str]:
    return {label: _COLOURS[k % len(_COLOURS)] for k, label in enumerate(labels)}


def _compilers(group: Group) -> str:
    """Where the title does not name them already."""
    names = dict.fromkeys(row.compiler for row in group.cores.values())
    others = [name for name in names if name not in ("", BY_HAND)]
    if others in ([], [group.origin]):
        return "; not Vitis or Vivado" * (group.origin == OPEN_FLOW)
    return f"; HLS by {' and '.join(others)}"


def _literal(words: str, longest: int = 32) -> str:
    """Cut to fit, and with no $ that matplotlib would take for mathematics."""
    fitting = words if len(words) <= longest else f"{words[: longest - 3]}..."
    return fitting.replace("$", r"\$")
