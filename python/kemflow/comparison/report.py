"""A comparison's rows, and every form in which they can be shown or saved."""

import io
import json
import os
import warnings
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .. import output
from ..errors import ToolError
from ..knobs import require_known
from ..vendor.runs import say
from . import formats, groups, published, saved, spreadsheet, tables
from .rows import Row

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TABLE_FILES = (saved.NAME, "comparison.txt", "comparison.md", "comparison.tex", "comparison.csv")
_DPI = 110


@dataclass(frozen=True, repr=False)
class Comparison:
    """A notebook shows its tables."""

    measured: list[Row]
    schemes: Sequence[str] = ()  # those to show, or else all

    @property
    def published(self) -> list[published.Published]:
        return published.rows(self.schemes)

    def data(self) -> dict[str, Any]:
        """The results format. It keeps every measured scheme, shown or not."""
        return saved.encode(self.measured) | {"published": list(map(asdict, self.published))}

    def json(self) -> str:
        return json.dumps(self.data(), indent=2)

    def text(self) -> str:
        return formats.text(self._sections())

    def markdown(self) -> str:
        return formats.markdown(self._sections())

    def latex(self) -> str:
        return formats.latex(self._sections())

    def csv(self) -> str:
        return spreadsheet.encode(self.measured, self.published, self.schemes)

    @property
    def plots(self) -> list[str]:
        """The names of the plots that these rows are enough for."""
        return list(self._plots())

    def figure(self, name: str = "headline") -> "Figure":
        plots = self._plots()
        require_known("plot", name, plots)
        return plots[name]()

    def image(self, name: str = "headline", kind: str = "png") -> bytes:
        require_known("kind of image", kind, ("png", "pdf"))
        data = io.BytesIO()
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")  # from a saved file's names
            self.figure(name).savefig(data, format=kind, dpi=_DPI)
        return data.getvalue()

    def save(self, folder: str | os.PathLike[str]) -> list[str]:
        """Writes the tables in every format, and the plots as PNG and PDF. Returns their names."""
        texts = (self.json(), self.text(), self.markdown(), self.latex(), self.csv())
        files = {n: f"{text}\n".encode() for n, text in zip(TABLE_FILES, texts, strict=True)}
        if find_spec("matplotlib"):
            files |= {f"{n}.{k}": self.image(n, k) for n in self.plots for k in ("png", "pdf")}
        else:
            say("matplotlib is missing, so there are no plots; merge the results where it is")
        output.write_folder(Path(folder), files)
        return list(files)

    def _sections(self) -> list[formats.Section]:
        ours = map(tables.section, groups.grouped(self.measured, self.schemes))
        return [*ours, published.section(self.schemes)]

    def _plots(self) -> dict[str, Callable[[], "Figure"]]:
        if not find_spec("matplotlib"):
            raise ToolError("matplotlib is missing; install kemflow with its [flow] extra")
        from . import figures  # noqa: PLC0415 - matplotlib is slow to load

        return figures.available(groups.grouped(self.measured, self.schemes), self.published)

    def _repr_markdown_(self) -> str:
        return self.markdown()

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return f"<kemflow comparison of {len(self.measured)} measured rows>"
