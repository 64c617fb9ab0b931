"""A name and one true sentence for each script, from its genes and from what it did in its games."""

from collections import Counter
from collections.abc import Sequence

from sparmate.base.words import clock, counted, listed_words, plural
from sparmate.games.protocol import GameInfo
from sparmate.scripts.genes import (
    HOLD,
    Condition,
    Gene,
    Reaction,
    Script,
    number_text,
    opening_of,
    reactions_of,
)
from sparmate.scripts.rules import ATTACK, DEFEND, Rules
from sparmate.scripts.tidying import is_answer
from sparmate.training.matches.habits import Habits

_MOSTLY = 0.6
_SETTINGS_TOLD = 3
_TEMPOS = (
    (0.1, "rush"),
    (0.25, "push"),
    (0.5, "build-up"),
)  # the share of a game's limit by the first attack


def names_of(
    scripts: Sequence[Script], habits: Sequence[Habits], info: GameInfo, taken: Sequence[str]
) -> list[str]:
    """Such as `archer-rush`. Scripts that would share a name, or have a `taken` one, are numbered."""
    common = Counter(gene for script in scripts for gene in set(opening_of(script)))
    used, names = Counter(taken), []
    for script, own in zip(scripts, habits, strict=True):
        name = _army_name(own, info) if own.main_unit else _settings_name(script, common)
        used[name] += 1
        names.append(name if used[name] == 1 else f"{name}-{_letters(used[name])}")
    return names


def describe(script: Script, habits: Habits, rules: Rules, info: GameInfo) -> str:
    """What the script does in most games, then the reaction that fires most, and its answers."""
    opening = _army_words(script, habits, rules, info) if habits.main_unit else _settings_words(script)
    reactions = sorted(reactions_of(script), key=lambda one: -habits.fired.get(str(one), 0))
    told = [one for one in reactions if not is_answer(rules, one) and str(one) in habits.fired][:1]
    told += [one for one in reactions if is_answer(rules, one)]
    sentence = "; ".join([opening, *(reaction_words(one, info) for one in told)])
    return f"{sentence[0].upper()}{sentence[1:]}."


def reaction_words(reaction: Reaction, info: GameInfo) -> str:
    """Such as "guards with 6 archers if you have an aviary"."""
    conditions = " and ".join(_condition_words(one, info) for one in reaction.conditions)
    return f"{listed_words([_gene_words(gene, info.rules) for gene in reaction.genes])} if {conditions}"


def _army_name(habits: Habits, info: GameInfo) -> str:
    if habits.first_attack is None:
        tempo = "defence" if habits.made and info.end_cycle else "army"
    else:
        share = habits.first_attack / info.end_cycle if info.end_cycle else 0.2
        tempo = next((word for limit, word in _TEMPOS if share < limit), "turtle")
    return "-".join([*habits.main_units, tempo])


def _settings_name(script: Script, common: Counter[Gene]) -> str:
    """After the gene that the fewest other scripts have."""
    genes = [gene for gene in opening_of(script) if gene.verb != "phase"]
    if not genes:
        return "reactive" if reactions_of(script) else "defaults"
    gene = min(genes, key=common.__getitem__)
    return f"{gene.verb}-{gene.items[0]}".replace(" ", "-")


def _letters(number: int) -> str:
    """b, c, ... z, aa: a digit would read as part of a setting."""
    number -= 1
    return (_letters(number // 26) if number >= 26 else "") + chr(ord("a") + number % 26)


def _army_words(script: Script, habits: Habits, rules: Rules, info: GameInfo) -> str:
    """Only what it made in most games is told, and no building that its units already imply."""
    extra = Counter(g.items[0].name for g in opening_of(script) if g.verb == "build")
    made = {name: min(count, round(habits.made.get(name, 0))) for name, count in extra.items()}
    needed = {need for table in rules.needs.values() for needs in table.values() for need in needs}
    built = [
        f"another {name}" if name in rules.standing and count == 1 else counted(count, name)
        for name, count in made.items()
        if count and (name in rules.standing or name not in needed)
    ][:2]
    parts = [f"builds {listed_words(built)}"] if built else []
    units = habits.main_units
    mostly = "mostly " if sum(habits.army[name] for name in units) >= _MOSTLY else ""
    mixed = "" if mostly else " among others"
    parts.append(f"fields {mostly}{' and '.join(plural(name) for name in units)}{mixed}")
    if habits.first_attack is not None:
        rate = info.cycles_per_second
        when = clock(round(habits.first_attack / rate, -1)) if rate else f"cycle {habits.first_attack:,.0f}"
        parts.append(f"{'first attacks' if habits.attacks >= 0.5 else 'sometimes attacks'} near {when}")
    return ", ".join(parts[:-1]) + (", and " if len(parts) > 2 else " and " if parts[1:] else "") + parts[-1]


def _settings_words(script: Script) -> str:
    genes = [str(gene) for gene in opening_of(script) if gene.verb != "phase"]
    if not genes:
        return "keeps the game's defaults"
    more = [f"{len(genes) - _SETTINGS_TOLD} more"] if len(genes) > _SETTINGS_TOLD + 1 else []
    return f"plays {listed_words(genes[:_SETTINGS_TOLD] + more if more else genes)}"


def _gene_words(gene: Gene, rules: Rules) -> str:
    if gene == HOLD:
        return "holds back"
    name, number = gene.items[0]
    if not rules.armies:
        return f"plays {gene}"
    if gene.verb in (ATTACK, DEFEND):
        force = listed_words([counted(item.number or 0, item.name) for item in gene.items])
        return f"sends {force}" if gene.verb == ATTACK else f"guards with {force}"
    if gene.verb == "workers":
        return f"keeps {counted(number or 0, 'worker')}"
    words = {"build": f"gets {counted(1, name)}", "research": f"researches {name}"}
    return words.get(gene.verb, f"plays {gene}")


def _condition_words(condition: Condition, info: GameInfo) -> str:
    name, operator, number, factor, other = condition
    relation = {
        ">=": "at least",
        ">": "over",
        "<=": "at most",
        "<": "under",
        "==": "just",
        "!=": "other than",
    }
    owner, _, thing = name.partition(".")
    rules = info.rules if owner == "my" else info.rules_b
    countable = any(thing in rules.needs.get(word, ()) for word in (ATTACK, "build")) or thing == "worker"
    if name == "time" and info.cycles_per_second and not other and operator[0] in "<>":
        return f"it is {'before' if operator[0] == '<' else 'past'} {clock(number)}"
    if owner in ("my", "their") and countable and not other:
        who = "it has" if owner == "my" else "you have"
        plain = {(">=", 1.0): counted(1, thing), ("<=", 0.0): f"no {plural(thing)}"}.get((operator, number))
        return f"{who} {plain or f'{relation[operator]} {counted(number, thing)}'}"
    if words := _comparison_words(condition):
        return words
    bound = number_text(number)
    if other:
        bound = _owned(other) if factor == 1 else f"{number_text(factor)} times {_owned(other)}"
        bound += f" {'plus' if number > 0 else 'less'} {number_text(abs(number))}" if number else ""
    return f"{_owned(name)} is {relation[operator]} {bound}"


def _comparison_words(condition: Condition) -> str:
    """A comparison of both sides in a few words, where those are true of it."""
    name, operator, number, factor, other = condition
    owner, _, thing = name.partition(".")
    if operator[0] != ">" or factor <= 0 or {name, other} != {f"my.{thing}", f"their.{thing}"}:
        return ""
    ahead = factor >= 1 and number >= 0
    if name == "my.army":
        return "its army is ahead of yours" if ahead else "its army keeps up with yours"
    if name == "their.army":
        return "your army is ahead of its own" if ahead else "your army threatens to outgrow its own"
    return "your base is well guarded" if (owner, thing) == ("their", "home") else ""


def _owned(name: str) -> str:
    owner, _, thing = name.partition(".")
    whose = {"my": "its", "their": "your"}.get(owner)
    return f"{whose} {thing.replace('_', ' ')}" if whose and thing else name
