"""The default learner. It chooses among whole plans, since splicing breaks what was evolved together.

A plan's chance of beating this player starts at training's estimate. A game moves it toward the result, and moves
the plans that beat the same rivals a part of the way too. A surprise makes it forget how sure it was.
"""

from collections.abc import Sequence
from operator import add
from typing import NamedTuple

from sparmate.adapt.difficulty import HOPED_MARGIN, fitting, target_chance
from sparmate.adapt.fitness import BREAK_EVEN
from sparmate.adapt.learner import Feedback, Seen
from sparmate.adapt.opponent import INITIAL_WEIGHT, Opponent, Plan, Tactic, content_id
from sparmate.adapt.profile import GameState, Memory, Profile

BOREDOM = 0.02  # off a plan's chance for each of its wins in this streak, so others get a turn
KINSHIP = 0.6  # how much a win counts for another plan, times the share of its states that were just seen
BAND = 0.05  # plans this near the best take turns, for variety
SURPRISE = 1.0  # how much of a plan's experience an unexpected result wipes out
MAX_GAMES = 5.0  # experience counts up to here, so that recent games keep their say
SPREAD = 0.35  # the part of a lesson that plans alike take
OWN_VARIANCE = 0.05  # the part of a plan's results that its traits don't explain
FADE = 0.15  # of the other plans' shifts, each game; divided by their number, since retrying many is dear


class Menu(NamedTuple):
    """The plans that hold one of a state's options."""

    options: Sequence[Tactic]
    plans: list[int]
    lone: list[int]  # those of them that have no other tactic


class PlanLearner:
    """A tactic outside all plans counts as a plan of its own, so hand-written knowledge bases work too.

    For each plan, the memory holds the `shift` of its chance from training's, the `games` of experience behind
    that, its and its kin's `wins` in the present streak, and its `margin`: how far from 0.5 its fitness has been.
    """

    name = "default"

    def __init__(self, opponent: Opponent) -> None:
        chains = [(opponent.plans[name], chain) for name, chain in opponent.chains.items()]
        chains += [(Plan(), (tactic,)) for tactic in opponent.tactics if not tactic.plans]
        distinct = {content_id(sorted(t.id for t in chain)): (plan, chain) for plan, chain in chains}
        self.ids: Sequence[str] = tuple(distinct)
        self.plans = [plan for plan, _ in distinct.values()]
        self.chains = [{tactic.state: tactic for tactic in chain} for _, chain in distinct.values()]
        self.trust = opponent.trust
        maps = dict.fromkeys(["", *(name for plan in self.plans for name in plan.on_map)])
        self.priors = {name: self._priors(name) for name in maps}  # "" serves every other map
        self._index = {key: index for index, key in enumerate(self.ids)}
        self._menus: dict[str, Menu] = {}
        self._likeness: dict[int, list[float]] = {}
        self._kinship: dict[int, list[float]] = {}

    def initial(self) -> Memory:
        count = len(self.ids)
        return {name: [0.0] * count for name in ("shift", "games", "wins")} | {
            "margin": [HOPED_MARGIN] * count
        }

    def choose(self, profile: Profile, game: GameState, options: Sequence[Tactic], seen: Seen) -> Tactic:
        """Follows the game's plan. Only a lone tactic competes with it, unless it has no option in this state."""
        state, menu = options[0].state, self._menu(options)
        current, candidates = self._index.get(game.plan, -1), menu.plans
        if current >= 0 and len(self.chains[current]) > 1 and current in candidates:
            candidates = [current, *menu.lone]
        if game.calm:
            candidates = [index for index in candidates if not self.plans[index].rush] or candidates
        index = candidates[0] if len(candidates) == 1 else self._pick(profile, game, candidates)
        game.plan = self.ids[index]
        return self.chains[index][state]

    def learn(self, profile: Profile, game: GameState, feedback: Feedback) -> None:
        memory, prior = profile.memory, self.priors.get(game.map) or self.priors[""]
        games, margin, keep = memory["games"], memory["margin"], 1 - FADE / len(self.ids)
        for key in dict.fromkeys([pick.plan for pick in feedback.picks]):
            if (index := self._index.get(key)) is None:  # the opponent was retrained in mid-game
                continue
            shift = memory["shift"][index]
            error = feedback.success - (prior[index] + shift)
            kept = games[index] * (1 - SURPRISE * error * error / (1 + self.trust))
            games[index] = min(max(kept, 0.0) + 1, MAX_GAMES)
            step = error / (self.trust + games[index])
            others = zip(memory["shift"], self._likeness_to(index), strict=True)
            memory["shift"] = [old * keep + step * like for old, like in others]
            memory["shift"][index] = shift + step
            if feedback.success > BREAK_EVEN:
                memory["wins"] = list(map(add, memory["wins"], self._kinship_to(index)))
            else:
                memory["wins"] = [0.0] * len(games)
            if feedback.scores is not None:
                margin[index] += (abs(feedback.fitness - BREAK_EVEN) - margin[index]) / games[index]

    def weights(self, memory: Memory, map_name: str) -> dict[str, float]:
        """For each tactic's id, the chance of its best plan, in percent."""
        weights: dict[str, float] = {}
        priors = self.priors.get(map_name) or self.priors[""]
        for chain, prior, shift in zip(self.chains, priors, memory["shift"], strict=True):
            for tactic in chain.values():
                weights[tactic.id] = max(weights.get(tactic.id, 0.0), 100 * min(prior + shift, 1.0))
        return weights

    def _pick(self, profile: Profile, game: GameState, candidates: list[int]) -> int:
        prior = self.priors.get(game.map) or self.priors[""]
        shift, wins = profile.memory["shift"], profile.memory["wins"]
        if game.win_rate is None:
            merits = [prior[i] + shift[i] - BOREDOM * wins[i] for i in candidates]
        else:
            target = target_chance(profile, game.win_rate)
            merits = fitting(target, prior, shift, profile.memory["margin"], candidates)
        best = max(merits)
        floor = best - BAND
        near = [place for place, merit in enumerate(merits) if merit >= floor]
        return candidates[near[profile.spin([merits[place] - floor for place in near])]]

    def _menu(self, options: Sequence[Tactic]) -> Menu:
        state = options[0].state
        menu = self._menus.get(state)
        if menu is None or menu.options is not options:
            allowed = {tactic.id for tactic in options}
            plans = [
                i for i, chain in enumerate(self.chains) if state in chain and chain[state].id in allowed
            ]
            menu = self._menus[state] = Menu(options, plans, [i for i in plans if len(self.chains[i]) == 1])
        return menu

    def _likeness_to(self, index: int) -> list[float]:
        """The part of a lesson about one plan that each plan takes: the regression of its results on that one's."""
        if index not in self._likeness:
            traits = self.plans[index].traits
            scale = SPREAD / (_dot(traits, traits) + OWN_VARIANCE)
            self._likeness[index] = [_dot(traits, plan.traits) * scale for plan in self.plans]
        return self._likeness[index]

    def _kinship_to(self, index: int) -> list[float]:
        """How much a win with one plan counts toward each plan's boredom."""
        if index not in self._kinship:
            seen = self.chains[index].keys()
            self._kinship[index] = [KINSHIP * len(seen & chain.keys()) / len(chain) for chain in self.chains]
            self._kinship[index][index] = 1.0
        return self._kinship[index]

    def _priors(self, map_name: str) -> list[float]:
        chances = []
        for plan, chain in zip(self.plans, self.chains, strict=True):
            chance = plan.on_map.get(map_name, plan.strength)
            for tactic in chain.values():  # a designer's weight scales the odds
                chance = chance * tactic.weight / (chance * tactic.weight + (1 - chance) * INITIAL_WEIGHT)
            chances.append(chance)
        return chances


def _dot(one: Sequence[float], other: Sequence[float]) -> float:
    total = 0.0
    for x, y in zip(one, other, strict=False):  # a hand-written plan has no traits
        total += x * y
    return total
