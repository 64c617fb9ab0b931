"""Figures and flaws in plain words, for the terminal, the JSON and the report alike."""

from sparmate.base.words import clock, interval_text, listed_words
from sparmate.games.protocol import GameInfo
from sparmate.training.balance.comparison import Comparison, Difference
from sparmate.training.balance.estimates import Estimate
from sparmate.training.balance.judgement import Flaw, Judgement
from sparmate.training.balance.measuring import Measure
from sparmate.training.balance.mending import Mending, Numbers

THIN = "This budget is under a fifth of the default, so only gross flaws and differences could show."

_LISTED = 8


def measure_words(measure: Measure, info: GameInfo) -> str:
    name = measure.subject.words(info) if measure.subject else ""
    words = {
        "spend": f"share of {name} in what winners spend",
        "usage": f"use of {name} by winners",
        "without": f"games won without {name}",
        "sideline": f"games won with little use of {name}",
        "with": f"games won by the best strategy with {name}",
        "gain": f"games won by the best strategy with {name}, if it would win 50% without that",
        "strength": f"games won by strategies with {name}",
        "faction": "games won by faction A",
        "seat": f"games won from seat {measure.seat}",
        "length": "length of a game",
        "timeouts": "games that time out",
    }[measure.kind]
    return f"{words} on the map {measure.map}" if measure.map else words


def value_words(measure: Measure, value: float, info: GameInfo) -> str:
    if measure.kind != "length":
        return f"{value:.0%}"
    return clock(value / info.cycles_per_second) if info.cycles_per_second else f"{value:,.1f} cycles"


def interval_words(measure: Measure, figure: Estimate, info: GameInfo) -> str:
    if measure.kind != "length":
        return interval_text(*figure.interval())
    return " to ".join(value_words(measure, end, info) for end in figure.interval())


def figure_words(measure: Measure, figure: Estimate, info: GameInfo) -> str:
    return f"{value_words(measure, figure.value, info)} ({interval_words(measure, figure, info)})"


def flaw_words(flaw: Flaw, judgement: Judgement) -> str:
    info, measure, subject = judgement.info, flaw.measure, flaw.measure.subject
    won = figure_words(measure, judgement.figures[measure], info)
    where = f" on the map {measure.map}" if measure.map else ""
    if subject is None and flaw.kind == "faction":
        return f"The factions are lopsided{where}: faction A wins {won}."
    if subject is None:
        return f"The seats are lopsided{where}: seat {measure.seat} wins {won}."
    name = subject.words(info)
    if measure.kind == "gain":
        return (
            f"Never worth the price: {name}. It takes the best strategy with it from an even game to {won}."
        )
    if flaw.kind == "useless":
        return f"Never worth the price: {name}. The best such strategy wins {won} against the winners."
    usage = Measure("usage", subject)
    used = figure_words(usage, judgement.figures[usage], info)
    faction = f" in faction {subject.faction.upper()}" if info.rival_rules else ""
    evened = ", counted as if the factions were even" if info.rival_rules else ""
    if subject.kind == "unit":
        return (
            f"One strategy dominates: an army of mostly {subject.name}{faction}. That unit is {used} of what winners "
            f"field, and a player who keeps it under {subject.sideline:.0%} can be held to {won} of games won{evened}."
        )
    if subject.kind == "choice":
        return (
            f"One strategy dominates: {name}. Winners choose it in {used} of their games, and a player who "
            f"chooses otherwise can be held to {won} of games won{evened}."
        )
    return (
        f"One strategy dominates: a high number for {name}. Winners take {used} of the most that is allowed, and a "
        f"player who takes under {subject.sideline:.0%} of that can be held to {won} of games won{evened}."
    )


def remark_words(judgement: Judgement) -> list[str]:
    """What falls short of a flaw, and what a reader must know to read the flaws."""
    info, lines = judgement.info, []
    for subject in judgement.suspects:
        held = judgement.figures[Measure("sideline", subject)].value
        lines.append(
            f"Close to dominating: {subject.words(info)}, with {judgement.usage(subject):.0%} of use by winners, and "
            f"{held:.0%} of games won with little use. A larger budget may tell more."
        )
    if names := [one.words(info) for one in judgement.neglected]:
        lines.append(f"Seldom used by winners, but not shown to be useless: {_some(names)}.")
    if info.seats[-1] > 2:
        lines.append("Shares of games won are converted to two players, so equals win 50%.")
    return lines


def edit_words(comparison: Comparison) -> list[str]:
    edits = [f"{key} from {was} to {now}" for key, (was, now) in comparison.edits.items()]
    return [f"The change: {_some(edits)}."] if edits else []


def difference_words(difference: Difference, info: GameInfo) -> str:
    measure = difference.measure
    what = measure_words(measure, info)
    before, after = (value_words(measure, value, info) for value in (difference.before, difference.after))
    return f"{what[0].upper()}{what[1:]}: {'up' if difference.change.value > 0 else 'down'} from {before} to {after}."


def numbers_words(numbers: Numbers) -> str:
    return listed_words([f"{key} = {value}" for key, value in numbers.items()])


def mending_words(mending: Mending) -> str:
    keys, flaw, info = listed_words(list(mending.tunable)), mending.flaw, mending.before.info
    if flaw is None:
        return f"There is nothing for {keys} to mend: no dominance, no lopsided side and no unused unit of that name."
    subject = flaw.measure.subject
    name = subject.words(info) if subject else ""
    proven = flaw in mending.before.flaws
    aim = {
        "dominant": f"ends the {'' if proven else 'suspected '}dominance of {name}",
        "useless": f"makes {name} worth using",
        "faction": "evens the factions",
        "seat": "evens the seats",
    }[flaw.kind]
    if after := mending.after:
        was = listed_words([str(mending.tunable[key].value) for key in mending.proposal])
        left = " ".join(flaw_words(one, after) for one in after.flaws if one.kind != "useless")
        said = f"{numbers_words(mending.proposal)}, in place of {was}, {aim}. Fresh leagues confirmed that."
        return f"{said} They also found this: {left}" if left else said
    if mending.confirmations:
        tried = "; ".join(numbers_words(numbers) for numbers, _ in mending.confirmations)
        return (
            f"No value of {keys} was found that {aim}. Fresh leagues tried {tried}, and found this flaw or a "
            "new one. Try another number, several together, or a larger budget."
        )
    if any(trial.mends for trial in mending.trials):
        return (
            f"A value of {keys} may help, but too few matches were left to confirm it. Give a larger budget."
        )
    if not mending.trials:
        return f"No other value of {keys} could be measured. Check its limits, or give a larger budget."
    return f"No value of {keys} helps: none within the limits {aim}. Try another number, or several together."


def _some(words: list[str]) -> str:
    rest = len(words) - _LISTED
    return listed_words([*words[:_LISTED], f"{rest} more"] if rest > 1 else words)
