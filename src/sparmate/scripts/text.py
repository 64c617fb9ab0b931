"""Scripts as text: the parser, whose every fault names its cure, and the printer."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import reduce

from sparmate.base.errors import InputError, InputErrors, quote, suggest
from sparmate.base.files import MEGABYTE, StrPath, read_text
from sparmate.base.words import listed_words
from sparmate.scripts.conditions import check_names
from sparmate.scripts.genes import (
    HOLD,
    LETTER,
    MAX_GENES,
    MAX_REACTIONS,
    NAME,
    Gene,
    Genes,
    Item,
    Reaction,
    Script,
    fold,
    opening_of,
    reactions_of,
    split_gene,
)
from sparmate.scripts.reactions import is_reaction, split_parts
from sparmate.scripts.rules import ATTACK, PHASE, Rules, Verb

_MAX_FAULTS = 10
_LONGEST_GENE = 50_000  # characters; a list in order of priority may hold 500 long names
_WORDS_TRIED = 8  # of a line that starts with no verb, in search of a cure
_RETURNING = (
    "a script has each phase once, and the genes of {} count again when the game returns to it; end here"
)
_LISTED_VERBS = 20
_COMMENT_COLUMN = 28
_WORD = re.compile(rf"(?<!{LETTER}){NAME}")
_COUNT = re.compile(r"(?<![\w.])[x×]?\s*([0-9]{1,9})\s*[x×]?(?![\w.])")  # 6, x6 or 6x
_GUIDE_MARK = re.compile(r"[\[(@*•-]*\s*\d[\d:./%)\]\s@-]*|[*•-]\s*")  # 14, 2:30, 9/10, "1.", a bullet


def read_script(path: StrPath, rules: Rules) -> Script:
    text = read_text(path, MEGABYTE)
    if text.lstrip().startswith(("{", "<")):
        cure = "a script has a gene on each line, and an opponent plays with `sparmate spar` or `match`"
        raise InputError(f"this is JSON or a web page, not a script; {cure}", path, 1)
    return parse_script(text, rules, path)


def parse_script(text: str, rules: Rules, place: object = None, state: str | None = None) -> Script:
    """A script, or a tactic that starts in `state`. Reactions go to its end. Raises `InputErrors`.

    In a game without armies a script may be empty, which leaves every knob at the engine's default.
    """
    may_be_empty = state is None and not rules.armies
    state = state or rules.start
    genes: list[Gene] = []
    reactions: list[Reaction] = []
    faults: list[InputError] = []
    for number, line in gene_lines(text):
        try:
            if is_reaction(line) and (":" in line or fold(line.split()[0]) not in rules.verbs):
                if len(reactions) >= MAX_REACTIONS:
                    raise InputError(f"a script may have {MAX_REACTIONS} reactions")
                reactions.append(read_reaction(line, rules))
                continue
            if len(genes) >= MAX_GENES:
                raise InputError(f"a script may have {MAX_GENES:,} genes")
            gene = _read_gene(line, rules)
            if not faults:  # after a fault the state is unsure, and needs would be blamed wrongly
                _check_state(gene, rules, state)
            genes.append(gene)
            state = rules.after(state, gene)
        except InputError as fault:
            faults.append(InputError(fault.cause, place, number))
            if len(faults) == _MAX_FAULTS or len(genes) >= MAX_GENES:
                break
    if not genes and not reactions and not faults and not may_be_empty:
        example = _example(list(rules.verbs)[-1], rules)
        faults.append(InputError(f"the script has no genes; write one a line, such as {example}", place, 1))
    if faults:
        raise InputErrors(faults)
    return (*genes, *reactions)


def read_reaction(line: str, rules: Rules) -> Reaction:
    """A reaction under these rules. Its genes need no buildings first, since it orders what they need."""
    if len(line) > _LONGEST_GENE:
        raise InputError(f"a reaction may have {_LONGEST_GENE:,} characters")
    conditions, orders = split_parts(line)
    for condition in conditions:
        check_names(condition, rules)
    return Reaction(conditions, _reaction_genes(orders, rules))


def _reaction_genes(orders: Sequence[str], rules: Rules) -> Genes:
    genes: list[Gene] = []
    for order in orders:
        if order == HOLD.verb and rules.armies:
            gene = HOLD
        elif not rules.may_react((gene := _read_gene(order, rules)).verb):
            raise InputError(f"a reaction cannot change the phase; move {quote(gene)} to the opening")
        standing = gene == HOLD or rules.verbs[gene.verb].kind in ("economy", "combat")
        if gene in genes or (standing and any(gene.verb == earlier.verb for earlier in genes)):
            raise InputError(
                f"{quote(gene if gene in genes else gene.verb)} stands twice in this reaction; keep one"
            )
        genes.append(gene)
    return tuple(genes)


def gene_lines(text: str) -> Iterator[tuple[int, str]]:
    """The number and text of each line that holds more than a comment."""
    for number, full in enumerate(text.removeprefix("\ufeff").splitlines(), 1):
        if line := full.partition("#")[0].strip():
            yield number, line


def format_script(script: Script, rules: Rules, title: str = "") -> str:
    """A script as text, with its changes of state as comments."""
    lines = [f"# {line}" for line in title.splitlines()]
    state = rules.start
    for gene in opening_of(script):
        before, state = state, rules.after(state, gene)
        note = f" # state {before} -> {state}" if state != before else ""
        lines.append(f"{gene!s:{_COMMENT_COLUMN}}{note}".rstrip())
    if reactions := reactions_of(script):
        lines += ["", *map(str, reactions)]
    return "\n".join(lines) + "\n"


def _read_gene(line: str, rules: Rules) -> Gene:
    """A gene that is legal in some state."""
    if len(line) > _LONGEST_GENE:
        raise InputError(f"a gene may have {_LONGEST_GENE:,} characters")
    line = " ".join(fold(line).split())
    word, _, rest = line.partition(" ")
    if word not in rules.verbs and (mark := _GUIDE_MARK.match(line)) and not _close_verb(word, rules):
        why = "genes run in order, with no supply count, time or bullet before them"
        raise InputError(f"cannot read {quote(line)}: {why}; {_cure(line[mark.end() :], rules)}")
    if line == HOLD.verb and word not in rules.verbs:
        raise InputError('"hold" belongs in a reaction, as in "when their.army > my.army: hold"')
    if word not in rules.verbs:
        raise InputError(f"{quote(word)} does not start a gene; {_cure(line, rules)}")
    verb = rules.verbs[word]
    if (
        word == PHASE
        and any(rest in earlier for earlier in rules.returns.values())
        and rest not in verb.names
    ):
        raise InputError(_RETURNING.format(rest))
    try:
        gene = split_gene(line)
    except InputError:
        raise InputError(f"cannot read {quote(line)}; {_reordered(word, rest, rules)}") from None
    if not gene.items or (len(gene.items) > 1 and not verb.several):
        raise InputError(f"cannot read {quote(line)}; write it like {_example(word, rules)}")
    for index, item in enumerate(gene.items):
        _check_item(word, item, rules)
        if any(item.name == earlier.name for earlier in gene.items[:index]):
            cure = "give it one count" if verb.legal else "keep one"
            raise InputError(f"{item.name} stands twice in this line; {cure}")
    if verb.knob == "order":  # the names left out follow, in their usual order
        usual = verb.default if isinstance(verb.default, tuple) else verb.names
        return Gene(word, tuple(dict.fromkeys([*gene.items, *map(Item, usual)])))
    return Gene(word, tuple(Item(name, n if n is None else verb.typed(n)) for name, n in gene.items))


def _check_item(word: str, item: Item, rules: Rules) -> None:
    verb = rules.verbs[word]
    if bool(item.name) != bool(verb.names):
        takes = "true or false" if verb.knob == "flag" else "a name" if verb.names else "only a number"
        raise InputError(f"{word} takes {takes}; write it like {_example(word, rules)}")
    if verb.names and item.name not in verb.names:
        cure = _name_cure(item.name, verb, rules)
        raise InputError(f"{quote(item.name)} is no name that {word} takes; {cure}")
    if verb.legal is None:
        if item.number is not None:
            raise InputError(_no_number(word, item.name, rules))
    elif item.number is None:
        raise InputError(f"{item.name} needs a count; write it like {_example(word, rules, item.name)}")
    elif not verb.takes(item.number):
        raise InputError(f"the number for {item.name or word} must be {legal_numbers(verb, item.number)}")


def legal_numbers(verb: Verb, given: float) -> str:
    """Which numbers a verb takes, for the message that refuses one."""
    assert verb.legal
    if verb.values:
        legal = listed_words([str(Item("", value)) for value in verb.values], "or")
    else:
        whole = "whole, " if given % 1 and verb.knob != "decimal" else ""
        legal = f"{whole}from {Item('', verb.legal.low)} to {Item('', verb.legal.high)}"
    return f"{legal}, not {Item('', given)}"


def _check_state(gene: Gene, rules: Rules, state: str) -> None:
    for name, _ in gene.items:
        way = rules.way_to(state, gene.verb, name)
        if way is None:
            if gene.verb == PHASE and name in rules.returns.get(state, ()):
                raise InputError(_RETURNING.format(name))
            if gene.verb in rules.needs:
                raise InputError(f"{name} is there by now, and comes only once; remove this line")
            raise InputError(
                f"{quote(gene)} is not possible in {state} or after it; move or remove this line"
            )
        if way:
            needs, lines = (
                listed_words([step.items[0].name for step in way]),
                listed_words([quote(step) for step in way]),
            )
            raise InputError(f"{name or gene.verb} needs {needs}; add {lines} above")


def _cure(line: str, rules: Rules) -> str:
    """What to write for a line that starts with no verb, or for the rest of a guide's line."""
    words = _WORD.findall(line)[:_WORDS_TRIED]
    if words and words[0] in rules.verbs and len(line.split()) > 1 and line.split()[0] == words[0]:
        return f"write {quote(line)}"
    if words and (meant := get_close_matches(words[0], rules.verbs, n=1, cutoff=0.7)):
        return f'did you mean "{meant[0]}"? Write it like {_example(meant[0], rules)}'
    known = [name for verb in rules.verbs.values() for name in verb.names]
    for word in words:
        if close := get_close_matches(word, known, n=1, cutoff=0.75):
            return _gene_for(close[0], rules)
    if len(rules.verbs) > _LISTED_VERBS:
        return f"a gene starts with {', '.join(list(rules.verbs)[:_LISTED_VERBS])}, ..."
    return "a gene starts with " + listed_words(list(rules.verbs), "or")


def _close_verb(word: str, rules: Rules) -> bool:
    """Whether a word that looks like a guide's mark is rather a misspelt verb such as `1tnk`."""
    numbered = [verb for verb in rules.verbs if verb[0].isdigit()]
    return bool(get_close_matches(word, numbered, n=1, cutoff=0.7))


def _gene_for(name: str, rules: Rules) -> str:
    takers = [word for word, verb in rules.verbs.items() if name in verb.names]
    return f"write {_example(ATTACK if ATTACK in takers else takers[0], rules, name)}" if takers else ""


def _reordered(word: str, rest: str, rules: Rules) -> str:
    """The cure for a gene whose names and numbers are in the wrong order or form, or lack commas."""
    verb = rules.verbs[word]
    numbers = [int(number) for number in _COUNT.findall(rest)]
    typed = _WORD.findall(_COUNT.sub(" ", rest))[:_WORDS_TRIED]
    names = [name for one in typed for name in get_close_matches(one, verb.names, n=1, cutoff=0.75)]
    if verb.names and typed and not names:
        return f"{quote(typed[-1])} is no name that {word} takes; {_name_cure(typed[-1], verb, rules)}"
    if verb.legal is None and not verb.knob and numbers and names:
        return _no_number(word, names[0], rules)
    counted = verb.kind == "combat" and 0 < len(set(names)) == len(names) == len(numbers)
    if counted and all(map(verb.takes, numbers)):
        return f"write {quote(Gene(word, tuple(map(Item, names, numbers))))}"
    return f"write it like {_example(word, rules, next(iter(names), ''))}"


def _name_cure(name: str, verb: Verb, rules: Rules) -> str:
    return ("" if verb.knob else _gene_for(name, rules)) or suggest(name, verb.names)


def _no_number(word: str, name: str, rules: Rules) -> str:
    gene = Gene(word, (Item(name),))
    state = reduce(rules.after, rules.way_to(rules.start, word, name) or (), rules.start)
    once = rules.verbs[word].knob or rules.way_to(rules.after(state, gene), word, name) is None
    return f"{word} takes no number; write {quote(gene)}" + ("" if once else ", a line for each one")


def _example(word: str, rules: Rules, name: str = "") -> str:
    verb: Verb = rules.verbs[word]
    if verb.knob == "order":
        return quote(Gene(word, tuple(map(Item, verb.names[:3]))))
    number = None
    if verb.usual:
        evenly_whole = verb.knob in (None, "whole") and not verb.log
        number = (verb.usual.low + verb.usual.high) // 2 if evenly_whole else verb.number_at(0.5)
    return quote(Gene(word, (Item(name or next(iter(verb.names), ""), number),)))
