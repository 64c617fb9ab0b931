"""Knowledge transfer: from winning scripts to an opponent's tactics and plans."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sparmate.adapt.opponent import MethodName, Opponent, Plan, Tactic
from sparmate.adapt.runner_data import runner_data
from sparmate.base.errors import SparmateError
from sparmate.games.load import describe_game
from sparmate.games.protocol import Game
from sparmate.scripts.genes import Genes, Script, opening_of, reactions_of
from sparmate.scripts.rules import Rules
from sparmate.training.league.appraisal import appraise, trust_of
from sparmate.training.league.standings import Standings
from sparmate.training.matches.fallbacks import exits_of, fallbacks_of, last_attack


def paper_opponent(game: Game, maps: Sequence[str], winners: Sequence[Script]) -> Opponent:
    """The paper's knowledge bases: each activated state of a winner is a tactic, and all weigh the same.

    The winners are kept as plans too, of which nothing is known, so that the default learner can use them.
    """
    rules = game.info.rules
    scripts = {f"winner-{n}": script for n, script in enumerate(dict.fromkeys(winners), 1) if script}
    plans = {name: Plan(rush=_attacks_at_once(script, rules)) for name, script in scripts.items()}
    return assemble(game, maps, "paper", scripts, plans)


def league_opponent(game: Game, maps: Sequence[str], standings: Standings) -> Opponent:
    """An opponent whose plans are the league's scripts, of every strength, less those that behave alike."""
    rules = game.info.rules
    appraised, rivals = appraise(standings, maps)
    scripts = {standings.names[row]: _closed(standings.scripts[row], rules) for row in appraised}
    plans = {standings.names[row]: plan for row, plan in appraised.items()}
    if not any(habits.attacks for habits in standings.habits):  # the game doesn't say when attacks leave
        plans = {name: replace(p, rush=_attacks_at_once(scripts[name], rules)) for name, p in plans.items()}
    return replace(assemble(game, maps, "default", scripts, plans), rivals=rivals, trust=trust_of(standings))


def assemble(
    game: Game,
    maps: Sequence[str],
    method: MethodName,
    scripts: Mapping[str, Script],
    plans: Mapping[str, Plan],
) -> Opponent:
    """Cuts named scripts into tactics. Equal tactics become one, which belongs to each of their `plans`."""
    if not scripts:
        raise SparmateError("training has found no script to make an opponent from")
    rules = game.info.rules
    plans = {
        name: replace(plan, reactions=tuple(map(str, reactions_of(scripts[name]))))
        for name, plan in plans.items()
    }
    states: dict[str, dict[Script, Tactic]] = {state: {} for state in rules.states_of(scripts.values())}
    for name, script in scripts.items():
        for state, genes in _tactics(script, rules):
            tactic = states[state].get(genes) or Tactic(state, tuple(map(str, genes)))
            states[state][genes] = replace(tactic, plans=(*tactic.plans, name)) if name in plans else tactic
    return Opponent(
        states={state: tuple(known.values()) for state, known in states.items()},
        plans=plans,
        exits=exits_of(rules, states),
        fallbacks=fallbacks_of(rules, list(scripts.values()), states),
        method=method,
        game=describe_game(game),
        maps=tuple(maps),
        runner=runner_data(rules, game.info.look_period, game.info.patience),
    )


def _tactics(script: Script, rules: Rules) -> list[tuple[str, Genes]]:
    """Where a script sets nothing, it has a tactic without genes, so that no other plan's takes that place."""
    tactics = dict(rules.tactics(script))
    for state in [rules.start] if rules.armies else rules.states:
        tactics.setdefault(state, ())
    return list(tactics.items())


def _attacks_at_once(script: Script, rules: Rules) -> bool:
    return last_attack(dict(rules.tactics(script)).get(rules.start, ())) is not None


def _closed(script: Script, rules: Rules) -> Script:
    """Spells out the repeat of the last attack after a final change of state, so the plan has a tactic there."""
    if not (last := last_attack(script)):
        return script
    state, genes = list(rules.tactics(script))[-1]
    following = rules.after(state, genes[-1])
    if following == state or not rules.allows(following, last):
        return script
    return (*opening_of(script), last, *reactions_of(script))
