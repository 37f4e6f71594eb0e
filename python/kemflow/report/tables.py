"""Tables for a terminal, as Markdown and as LaTeX. Whatever a cell holds stays text."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from tabulate import tabulate

_WIDTH = 100
_MISSING = "-"
_LATEX = {c: f"\\{c}" for c in "&%$#_{}"}
_LATEX |= {c: f"{{{c}}}" for c in "[]*`"}  # which could continue a line break, or form a ligature
_LATEX |= {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': "''"}


@dataclass(frozen=True)
class Table:
    title: str
    headings: Sequence[str] = ()  # each may have two lines
    rows: Sequence[Sequence[str | None]] = ()
    names: int = 1  # the first columns, which are text; the rest are figures
    note: str = ""
    items: Sequence[str] = ()  # a list, below

    def filled(self) -> tuple[list[str], list[list[str]], list[str]]:
        """The headings, rows and sides of the columns in which anything was measured."""
        used = [k for k in range(len(self.headings)) if any(row[k] for row in self.rows)]
        rows = [[row[k] or _MISSING for k in used] for row in self.rows]
        sides = ["left" if k < self.names else "right" for k in used]
        return [self.headings[k] for k in used], rows, sides


@dataclass(frozen=True)
class Section:
    title: str
    tables: Sequence[Table]


def text(sections: Sequence[Section]) -> str:
    parts = []
    for section in sections:
        parts.append(f"{section.title}\n{'=' * len(section.title)}")
        for table in section.tables:
            headings, rows, sides = table.filled()
            parts.append(f"{table.title}:")
            if headings:
                parts.append(tabulate(rows, headings, disable_numparse=True, colalign=sides))
            items = [_wrap(f"- {item}", "  ") for item in table.items]
            parts += [_wrap(table.note), "\n".join(items)]
    return "\n\n".join(filter(None, parts))


def markdown(sections: Sequence[Section]) -> str:
    def line(cells: Sequence[str]) -> str:
        return f"| {' | '.join(map(_in_markdown, cells))} |"

    parts = []
    for section in sections:
        parts.append(f"## {_in_markdown(section.title)}")
        for table in section.tables:
            headings, rows, sides = table.filled()
            parts.append(f"### {_in_markdown(table.title)}")
            if headings:
                rule = "".join("|---" if side == "left" else "|--:" for side in sides) + "|"
                parts.append("\n".join([line(headings), rule, *map(line, rows)]))
            items = [f"- {_in_markdown(item)}" for item in table.items]
            parts += [_in_markdown(table.note), "\n".join(items)]
    return "\n\n".join(filter(None, parts))


def latex(sections: Sequence[Section]) -> str:
    r"""For \input. It needs no package."""
    parts = []
    for section in sections:
        parts.append(rf"\section*{{{_in_latex(section.title)}}}")
        for table in section.tables:
            parts += [rf"\subsection*{{{_in_latex(table.title)}}}", _tabular(table)]
            parts.append(_in_latex(table.note))
            if table.items:
                items = [rf"\item {_in_latex(item)}" for item in table.items]
                parts.append("\n".join([r"\begin{itemize}", *items, r"\end{itemize}"]))
    return "\n\n".join(filter(None, parts))


def _tabular(table: Table) -> str:
    def line(cells: Sequence[str]) -> str:
        return " & ".join(map(_in_latex, cells)) + r" \\"

    headings, rows, sides = table.filled()
    if not headings:
        return ""
    upper, _, lower = zip(*(heading.rpartition("\n") for heading in headings), strict=True)
    head = [line(cells) for cells in (upper, lower) if any(cells)]
    columns = "".join(side[0] for side in sides)
    opening = (
        rf"\noindent{{\scriptsize\setlength{{\tabcolsep}}{{3pt}}\begin{{tabular}}{{{columns}}}"
    )
    body = [r"\hline", *head, r"\hline", *map(line, rows), r"\hline"]
    return "\n".join([opening, *body, r"\end{tabular}}\smallskip"])


def _wrap(paragraph: str, indent: str = "") -> str:
    return textwrap.fill(paragraph, _WIDTH, subsequent_indent=indent, break_on_hyphens=False)


def _in_markdown(words: str) -> str:
    """A notebook would take $ for mathematics, and < for HTML."""
    escaped = re.sub(r"[\\`*_\[\]|~#!]", r"\\\g<0>", words.replace("\n", " "))
    escaped = re.sub(r"&(?=\S)", "&amp;", escaped).replace("<", "&lt;").replace(">", "&gt;")
    return escaped.replace("$", r"\$")


def _in_latex(words: str) -> str:
    opened = re.sub(r'(^|\s)"', "\\1\0", words)
    return "".join(_LATEX.get(c, c) for c in opened).replace("\0", "``")
