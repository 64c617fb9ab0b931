"""The report of `balance`: one page with the verdict, what a change did, the search for a number, and all figures."""

from pathlib import Path

from sparmate.base.files import write_file
from sparmate.games.protocol import Game
from sparmate.reports import page as html
from sparmate.reports.balance_changes import changes_section, mending_section
from sparmate.reports.balance_figures import edges_section, lengths_section, subjects_section
from sparmate.scripts.text import format_script
from sparmate.training.balance import standards
from sparmate.training.balance.comparison import Comparison
from sparmate.training.balance.judgement import Judgement
from sparmate.training.balance.mending import Mending
from sparmate.training.balance.words import THIN, flaw_words, mending_words, remark_words
from sparmate.training.matches.outcomes import rules_of


def write_balance_report(
    path: Path,
    game: Game,
    judgement: Judgement,
    comparison: Comparison | None,
    mending: Mending | None,
    seed: int,
    matches: int,
    thin: bool,
) -> None:
    """A comparison's replays go into a folder beside the page."""
    parts: list[html.Section | str] = [html.text(html.strong(mending_words(mending)))] if mending else []
    parts += [html.warning(THIN)] if thin else []
    parts += _verdict(judgement)
    if comparison:
        parts.append(changes_section(comparison, game, path.parent))
    if mending and mending.flaw:
        parts.append(mending_section(mending))
    sections = subjects_section(judgement), edges_section(judgement), lengths_section(judgement)
    parts += [section for section in sections if section.blocks]
    parts.append(_method())
    lead = f"{matches:,} matches · {judgement.leagues} leagues · seed {seed}"
    write_file(path, html.page(f"The balance of {judgement.info.name}", *parts, lead=lead))


def _verdict(judgement: Judgement) -> list[str]:
    flaws, blocks = judgement.flaws, list[str]()
    if all(flaw.kind != "dominant" for flaw in flaws):
        blocks.append(html.text(html.strong("No strategy was found to dominate.")))
    for flaw in flaws:
        subject, shown = flaw.measure.subject, []
        if subject and subject in judgement.examples:
            script = format_script(judgement.examples[subject], rules_of(judgement.info, subject.faction))
            shown = [html.details(f"The best script with {subject.words(judgement.info)}", html.code(script))]
        blocks.append(html.warning(flaw_words(flaw, judgement), *shown))
    return [*blocks, *map(html.text, remark_words(judgement))]


def _method() -> html.Section:
    return html.section(
        "How to read this",
        html.note(
            "Several leagues searched for the best strategies, each by itself, and then played fresh matches to "
            "measure them. A figure is their mean, and its 95% interval comes from how much they differ. So it "
            "covers the luck of the search, but not a strategy that all of them missed. A suspected flaw was tested "
            "again in a play-off, by leagues that began with the best scripts of all."
        ),
        html.note(
            "Something dominates if winners rely on it, and a player who "
            f"uses little of it wins under about {standards.HELD_DOWN:.0%} of games. It is never "
            "worth its price if winners hardly use it, and the best strategy that a search for it finds wins "
            f"under {standards.OUTCLASSED:.0%}. A faction or a seat is lopsided from "
            f"{0.5 + standards.LOPSIDED:.0%}. Each of these must also be beyond noise."
        ),
    )
