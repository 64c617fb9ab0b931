"""Charts in one look, which colour-blind readers can follow. Nothing here uses pyplot or needs a display."""

import io
import threading
import warnings
from collections.abc import Sequence
from typing import Any

import matplotlib
import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.ticker import PercentFormatter
from numpy.typing import ArrayLike

# Okabe and Ito's palette, without its faint yellow.
BLUE, ORANGE, GREEN, RED, PURPLE, SKY = "#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9"
COLOURS = (BLUE, ORANGE, GREEN, RED, PURPLE, SKY)
INK, GREY, RULE = "#1c2530", "#66717e", "#e1e5ea"

PAGE_WIDTH = 10.0  # inches that fill a report's column

_SVG: Any = {"svg.fonttype": "none", "svg.hashsalt": "sparmate"}  # text stays text, and ids repeat
_NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))
_saving = threading.Lock()  # matplotlib takes those two settings from its global table only


def new_figure(
    panels: int = 1, *, columns: int = 1, width: float = PAGE_WIDTH, height: float = 3.4, share: bool = False
) -> tuple[Figure, list[Axes]]:
    """A figure and its panels, row by row. `height` is a row's, and `share` gives all the same y axis."""
    rows = -(-panels // columns)
    figure = Figure(figsize=(width, height * rows), layout=ConstrainedLayoutEngine(wspace=0.05, hspace=0.06))
    grid: list[Axes] = []
    for number in range(panels):
        axes = figure.add_subplot(rows, columns, number + 1, sharey=grid[0] if share and grid else None)
        axes.set_prop_cycle(color=COLOURS)
        axes.spines[["top", "right", "left"]].set_visible(False)
        axes.spines["bottom"].set_color(GREY)
        axes.tick_params(colors=GREY, labelsize=9, left=False, labelleft=not (share and number % columns))
        axes.grid(axis="y", color=RULE)
        axes.set_axisbelow(True)
        grid.append(axes)
    return figure, grid


def label(axes: Axes, *, title: str = "", x: str = "", y: str = "", percent: bool = False) -> None:
    """Names a panel and its axes. With `percent`, the y axis shows shares from 0 to 1 as percentages."""
    axes.set_title(plain(title), loc="left", fontsize=10.5, fontweight="bold", color=INK, y=1.0)
    axes.set_xlabel(plain(x), fontsize=9.5, color=GREY)
    axes.set_ylabel(plain(y), fontsize=9.5, color=GREY)
    if percent:
        axes.set_ylim(-0.02, 1.02)
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def legend(figure: Figure) -> None:
    """One legend above all panels, for everything that has a name."""
    named: dict[str, Any] = {}
    for axes in figure.axes:
        handles, names = axes.get_legend_handles_labels()
        named.update(zip(names, handles, strict=True))
    style: dict[str, Any] = {"frameon": False, "fontsize": 9.5, "labelcolor": INK}
    figure.legend(named.values(), list(named), loc="outside upper right", ncols=min(len(named), 4), **style)


def curve(
    axes: Axes,
    x: ArrayLike,
    y: ArrayLike,
    interval: tuple[ArrayLike, ArrayLike] | None = None,
    *,
    name: str = "",
    colour: str | None = None,
    dashed: bool = False,
    dots: bool = False,
) -> None:
    """A line, in a band from `interval[0]` to `interval[1]`."""
    style = ("o" if dots else "") + ("--" if dashed else "-")
    (line,) = axes.plot(x, y, style, label=plain(name), color=colour, linewidth=1.8, markersize=3.5)
    if interval is not None:
        axes.fill_between(x, *interval, color=line.get_color(), alpha=0.16, linewidth=0)


def histogram(
    axes: Axes, values: ArrayLike, bins: int | Sequence[float] = 20, *, name: str = "", colour: str = BLUE
) -> None:
    """Counts in bins. Several in one panel show through each other."""
    counts, edges = np.histogram(np.asarray(values), bins)
    axes.stairs(counts, edges, fill=True, label=plain(name), facecolor=(colour, 0.55), edgecolor=colour, lw=1)
    axes.locator_params(axis="y", integer=True)


def to_svg(figure: Figure) -> Markup:
    """The figure as an `<svg>` element. The same figure always gives the same text."""
    file = io.StringIO()
    with _saving, matplotlib.rc_context(_SVG), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the reader's browser draws the text
        figure.savefig(file, format="svg", metadata=_NO_METADATA)
    svg = file.getvalue()
    return Markup(svg[svg.index("<svg") :])


def plain(words: str) -> str:
    """Text that matplotlib shows as it is, and doesn't read as a formula."""
    return words.replace("$", r"\$")
