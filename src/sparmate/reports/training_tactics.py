"""The sections of the training report that show what the opponent knows: plans, states and tactics."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from statistics import fmean

from sparmate.adapt.opponent import Opponent, Tactic
from sparmate.reports import page as html
from sparmate.reports.graph import Edge, Node, draw_graph
from sparmate.scripts.reactions import is_reaction
from sparmate.scripts.rules import Rules
from sparmate.training.analysis.findings import Findings
from sparmate.training.sparring.series import Series

_FIRST_PLANS = 8  # the rest are folded away
_MAX_NODES = 48


def plans_section(findings: Findings) -> html.Section:
    opponent, rules = findings.opponent, findings.info.rules
    names = sorted(opponent.chains, key=lambda name: -opponent.plans[name].strength)
    head = ["Plan", "What it does", "Strength"]
    rows = [_plan_row(name, opponent, rules) for name in names]
    rest = rows[_FIRST_PLANS:]
    return html.section(
        "Plans",
        html.text(
            "A plan is an opening and its reactions, which were evolved together. Its strength is its chance to win "
            "against a player of whom nothing is known."
        ),
        html.table(head, rows[:_FIRST_PLANS], left=2),
        html.details(html.count(len(rest), "more plan"), html.table(head, rest, left=2)) if rest else "",
    )


def personas_section(opponent: Opponent) -> html.Section:
    rows = []
    for name, persona in opponent.personas.items():
        plans = sorted(persona.plans, key=lambda plan: -opponent.plans[plan].strength)
        levels = sorted({round(weak.level) for plan in plans for weak in opponent.plans[plan].weak})
        best = html.meter(opponent.plans[plans[0]].strength)
        rows.append(
            [html.strong(name), persona.about, ", ".join(map(str, levels)), plans[0], best, len(plans)]
        )
    return html.section(
        "Personas and levels",
        html.text(
            "A game can ask for a persona by name, at any level. Below level 10 the opponent plays weak versions "
            "of the persona's best plans. Between two of them, it mixes both."
        ),
        html.table(
            ["Persona", "How it plays", "Weak versions at levels", "Best plan", "Strength", "Plans"],
            rows,
            left=4,
        ),
    )


def states_section(findings: Findings) -> html.Section:
    rules, known = findings.info.rules, findings.opponent.states
    games = [states for series in _learning(findings) for states in series.states]
    visits = Counter(state for states in games for state in states)
    moves = Counter(move for states in games for move in pairwise(states))
    ranked = sorted(known, key=lambda s: (s != rules.start, -visits[s], -len(known.get(s, ()))))
    shown = set(ranked[:_MAX_NODES])
    nodes = {}
    for number, state in enumerate(known):
        if state in shown:
            tactics, share = len(known.get(state, ())), visits[state] / max(len(games), 1)
            facts = html.count(tactics, "tactic")
            link = f"#state-{number}" if tactics else ""
            nodes[state] = Node(_title(state), facts, rules.labels.get(state, ""), share, link)
    edges = [
        Edge(state, to, str(gene), moves[state, to] / max(len(games), 1))
        for state in nodes
        for gene, to in rules.exits[state].items()
        if to in nodes
    ]
    caption = "Percentages, colour and thick lines show where its games went while it learned. " * bool(games)
    caption += "A state with a dashed outline has no tactics."
    if len(shown) < len(known):
        caption += f" Shown: the {len(shown)} most used of its {len(known):,} states."
    about = "On entering a state, the opponent picks one of that state's tactics. Click a state to find them."
    return html.section("States", html.text(about), html.figure(draw_graph(nodes, edges), caption))


def tactics_section(findings: Findings) -> html.Section:
    opponent, rules = findings.opponent, findings.info.rules
    learnt = _learnt_weights(_learning(findings))
    about = "A tactic's genes run in order. Its weight, which you can edit in opponent.json, "
    if opponent.method == "paper":
        about += "sets its chance to be picked in a new player's first game."
        about += " The learnt weight is its mean at the end of the series above." * bool(learnt)
    else:
        about += "scales the odds of its plans; 100 leaves them as training found them."
    key = sorted({(verb.kind, f"{verb.kind} gene") for verb in rules.verbs.values()})
    blocks = [html.text(about), html.text(html.render("genes.html", genes=key))]
    for number, state in enumerate(opponent.states):
        if tactics := opponent.states.get(state):
            facts = " · ".join(filter(None, [html.count(len(tactics), "tactic"), rules.labels.get(state)]))
            summary = html.strong(_title(state)) + " " + html.faint(facts)
            table = _tactics_table(tactics, opponent, rules, learnt)
            blocks.append(html.details(summary, table, anchor=f"state-{number}"))
    return html.section("Tactics", *blocks)


def _title(state: str) -> str:
    return f"State {state}" if state.isdigit() else state


def _learning(findings: Findings) -> list[Series]:
    return [series for curve in findings.curves for series in curve.learning]


def _learnt_weights(runs: Sequence[Series]) -> dict[str, float]:
    """By tactic id. Only the paper's learner keeps a weight for each tactic."""
    weights = defaultdict(list)
    for run in runs:
        if run.profile.learner == "paper":
            for key, weight in zip(run.profile.ids, run.profile.memory["weight"], strict=True):
                weights[key].append(weight)
    return {key: fmean(values) for key, values in weights.items()}


def _plan_row(name: str, opponent: Opponent, rules: Rules) -> list[str]:
    plan = opponent.plans[name]
    genes = _genes(
        [gene for tactic in opponent.chains[name] for gene in tactic.genes] + [*plan.reactions], rules
    )
    return [
        html.strong(name),
        html.details(plan.about, genes) if plan.about else genes,
        html.meter(plan.strength),
    ]


def _tactics_table(
    tactics: Sequence[Tactic], opponent: Opponent, rules: Rules, learnt: Mapping[str, float]
) -> html.Html:
    """The most promising first: by learnt weight, or else by the strength of their best plan."""
    planned = opponent.method != "paper"

    def merit(tactic: Tactic) -> float:
        if planned:
            return max((opponent.plans[name].strength for name in tactic.plans), default=0.0)
        return learnt.get(tactic.id, tactic.weight)

    top = max(map(merit, tactics))
    rows = []
    for tactic in sorted(tactics, key=merit, reverse=True):
        row = [_genes(tactic.genes, rules), opponent.after(tactic), f"{tactic.weight:,.0f}"]
        if planned:
            row.append(html.meter(merit(tactic)) if tactic.plans else None)
        elif learnt:
            row.append(html.meter(merit(tactic) / top, f"{merit(tactic):,.0f}"))
        rows.append(row)
    last = ["Best plan's strength"] if planned else ["Learnt weight"] if learnt else []
    return html.table(["Genes", "Next state", "Weight", *last], rows)


def _genes(lines: Sequence[str], rules: Rules) -> html.Html:
    kinds = ["reaction" if is_reaction(line) else rules.verbs[line.split()[0]].kind for line in lines]
    return html.render("genes.html", genes=list(zip(kinds, lines, strict=True)))
