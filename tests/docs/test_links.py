"""Every link from one of the project's pages to another leads somewhere."""

import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from manual import DOCS, PAGES
from markdown_it import MarkdownIt

MARKDOWN = MarkdownIt().enable("table")


def links_in(text):
    parts = [part for token in MARKDOWN.parse(text) for part in token.children or ()]
    return [
        part.attrs.get("href") or part.attrs["src"] for part in parts if part.type in ("link_open", "image")
    ]


def anchors_in(text):
    """As GitHub makes them from the headings."""
    tokens = MARKDOWN.parse(text)
    titles = [tokens[at + 1].content for at, token in enumerate(tokens) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def targets_of(page):
    for link in links_in(page.read_text(encoding="utf-8")):
        if not (parts := urlsplit(link)).scheme:
            yield link, (page.parent / unquote(parts.path)).resolve() if parts.path else page, parts.fragment


def dead_links(page):
    for link, target, anchor in targets_of(page):
        if not target.exists() or (anchor and anchor not in anchors_in(target.read_text(encoding="utf-8"))):
            yield link


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(DOCS.parent).as_posix())
def test_links_and_anchors_resolve(page):
    assert list(dead_links(page)) == []


def test_the_readme_leads_to_every_page():
    reached = [DOCS.parent / "README.md"]
    for page in reached:
        reached += {target for _, target, _ in targets_of(page) if target in PAGES} - set(reached)
    assert set(DOCS.rglob("*.md")) - set(reached) == set()


def test_a_dead_link_is_found(tmp_path):
    page = Path(tmp_path, "page.md")
    page.write_text(
        "## The paper's `rc`\n\n[a](#the-papers-rc) [b](page.md#gone) ![c](gone.svg) `[d](code.md)`\n\n"
        "| Table |\n|---|\n| [e](gone.md) |\n"
    )
    assert list(dead_links(page)) == ["page.md#gone", "gone.svg", "gone.md"]
