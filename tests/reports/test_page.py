"""Pages are self-contained and repeatable, and users' text stays text."""

import re

from sparmate.reports import charts
from sparmate.reports import page as html

ODD = '<b id="x">$a_{$ & 兵'


def chart(words):
    figure, (left, right) = charts.new_figure(2, columns=2, share=True)
    charts.curve(left, [1, 2], [0.2, 0.8], ([0.1, 0.7], [0.3, 0.9]), name=words, dots=True)
    charts.histogram(right, [1, 2, 2], 2, name="counts")
    charts.label(left, title=words, x=words, percent=True)
    charts.legend(figure)
    return figure


def test_text_stays_text_in_every_block():
    inline = [html.strong(ODD), html.faint(ODD), html.meter(0.5, ODD)]
    blocks = [block(ODD) for block in (html.heading, html.text, html.note, html.code, html.columns)]
    blocks += [block(ODD, ODD) for block in (html.warning, html.details)]
    blocks += [html.table([ODD], [[ODD], *zip(inline)], caption=ODD), html.tiles(html.Tile(ODD, ODD, ODD))]
    blocks += [html.figure(chart(ODD), ODD)]
    text = html.page(ODD, ODD, html.section(ODD, *blocks), html.section("Other"), lead=ODD, footer=ODD)
    assert "<b id" not in text
    assert text.count("$a_{$ &amp; 兵") == 29
    assert "&amp;lt;" not in text


def test_a_page_loads_nothing_and_repeats_itself():
    first, second = (html.page("Title", html.figure(chart("won"))) for _ in range(2))
    assert first == second
    assert not re.findall(r'(?:src|href)="(?!#)|url\((?!#)|@import', first)
    assert ">100%<" in first
