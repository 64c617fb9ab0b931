"""One self-contained HTML page, built from blocks.

Wherever a block takes content, a `str` is escaped and another block is kept as it is, so that users' text
stays text.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from sparmate.base.words import interval_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Html = Markup


class Section(NamedTuple):
    title: str
    blocks: tuple[str, ...]


class Tile(NamedTuple):
    """A headline figure."""

    value: str
    label: str
    detail: str = ""


def page(title: str, *parts: Section | str, lead: str = "", footer: str = "") -> str:
    """The whole file. Blocks before the first section stand under the title, and sections get a menu."""
    sections = [part for part in parts if isinstance(part, Section)]
    blocks = [part for part in parts if not isinstance(part, Section)]
    return str(render("page.html", title=title, lead=lead, footer=footer, blocks=blocks, sections=sections))


def section(title: str, *blocks: str) -> Section:
    return Section(title, blocks)


def heading(title: str) -> Html:
    """A heading within a section."""
    return Markup("<h3>{}</h3>").format(title)


def text(*pieces: str) -> Html:
    """A paragraph."""
    return Markup("<p>{}</p>").format(Markup().join(pieces))


def note(*pieces: str) -> Html:
    """A paragraph in small print, for a method or a caveat."""
    return Markup('<p class="note">{}</p>').format(Markup().join(pieces))


def strong(words: str) -> Html:
    return Markup("<strong>{}</strong>").format(words)


def faint(words: str) -> Html:
    return Markup('<span class="faint">{}</span>').format(words)


def code(lines: str) -> Html:
    """A script or a command, with its line breaks."""
    return Markup("<pre>{}</pre>").format(lines)


def warning(words: str, *blocks: str) -> Html:
    return Markup('<div class="warning" role="note">{}{}</div>').format(text(words), Markup().join(blocks))


def details(summary: str, *blocks: str, anchor: str = "") -> Html:
    """Blocks that are folded away until the reader opens them, or follows a link to `#anchor`."""
    inside = Markup('<div id="{}">' if anchor else "<div>").format(anchor)
    return Markup("<details><summary>{}</summary>{}{}</div></details>").format(
        summary, inside, Markup().join(blocks)
    )


def columns(*blocks: str) -> Html:
    """Blocks side by side, where there is room."""
    return Markup('<div class="columns">{}</div>').format(Markup().join(blocks))


def meter(value: float, label: str = "") -> Html:
    """A small bar from 0 to 1 for a table's cell, beside a label, which is by default the percentage."""
    return render("meter.html", width=100 * min(max(value, 0), 1), label=label or share(value))


def with_interval(value: float, low: float, high: float, form: str = ".0%") -> Html:
    """A figure for a table's cell, with its interval in grey."""
    return Markup("{} {}").format(format(value, form), faint(f"({interval_text(low, high, form)})"))


def tiles(*figures: Tile) -> Html:
    return render("tiles.html", tiles=figures)


def table(head: Sequence[str], rows: Iterable[Sequence[object]], *, caption: str = "", left: int = 1) -> Html:
    """The first `left` columns hold words, and the others figures. None is shown as a dash."""
    return render("table.html", head=head, rows=rows, caption=caption, left=left)


def figure(chart: "Figure | Html", caption: str = "") -> Html:
    """A matplotlib figure, or ready SVG, with its caption."""
    if not isinstance(chart, str):
        from sparmate.reports.charts import to_svg

        chart = to_svg(chart)
    return Markup("<figure>{}<figcaption>{}</figcaption></figure>").format(chart, caption)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + "s" * (number != 1)


def share(value: float) -> str:
    """A percentage that never calls something rare 0%."""
    return "<1%" if 0 < value < 0.005 else f"{value:.0%}"


def shorten(words: str, most: int) -> str:
    """At most so many characters. The middle goes, since names that are alike differ at either end."""
    return words if len(words) <= most else f"{words[: most // 2]}…{words[most // 2 + 1 - most :]}"


def render(template: str, **values: Any) -> Html:
    """A template of `reports/templates`, with every value escaped."""
    return Markup(_environment().get_template(template).render(values))


@cache
def _environment() -> Environment:
    return Environment(
        loader=PackageLoader("sparmate.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
