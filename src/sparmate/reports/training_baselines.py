"""The part of `train`'s report that holds the opponent against the defaults and the user's scripts."""

from sparmate.reports import page as html
from sparmate.training.baselines import Comparison


def baselines_section(comparison: Comparison) -> html.Section:
    title, verdict = "Beside the baselines", html.text(html.strong(comparison.summary()))
    if not comparison.games:
        return html.section(title, verdict)
    sides = [("The trained opponent", comparison.trained)]
    sides += [(outcome.baseline.name, outcome.share) for outcome in comparison.outcomes]
    rows = [[html.strong(name), html.with_interval(*share)] for name, share in sides]
    method = (
        f"Each side played the same {comparison.games:,} fresh games against the rivals of training, "
        "the opponent with no memory between games."
    )
    caption = (
        "In brackets: the 95% interval. The verdict compares the sides game by game, so it can be surer."
    )
    return html.section(title, verdict, html.text(method), html.table(["Side", "Won"], rows, caption=caption))
