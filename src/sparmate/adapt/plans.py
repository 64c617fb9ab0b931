"""The default learner: it chooses among whole plans, and one game teaches it about all that are alike."""

from collections.abc import Sequence

from sparmate.adapt.difficulty import target_chance
from sparmate.adapt.learner import Feedback, Seen
from sparmate.adapt.opponent import INITIAL_WEIGHT, Opponent, Plan, Tactic, content_id
from sparmate.adapt.profile import GameState, Memory, Profile

TRUST = 2.0  # the games that training's opinion of a plan is worth
MOST_GAMES = 2.0
BAND = 0.05
CLOSENESS = 1.0


class PlanLearner:
    """A tactic outside all plans counts as a plan of its own."""

    name = "default"

    def __init__(self, opponent: Opponent) -> None:
        chains = [(opponent.plans[name], chain) for name, chain in opponent.chains.items()]
        chains += [(Plan(), (tactic,)) for tactic in opponent.tactics if not tactic.plans]
        distinct = {content_id(tactic.id for tactic in chain): (plan, chain) for plan, chain in chains}
        self.ids: Sequence[str] = tuple(distinct)
        self.plans = [plan for plan, _ in distinct.values()]
        self.chains = [{tactic.state: tactic for tactic in chain} for _, chain in distinct.values()]
        self._index = {key: index for index, key in enumerate(self.ids)}
        self._priors = {name: self._prior(name) for name in ("", *opponent.maps)}

    def initial(self) -> Memory:
        return {name: [0.0] * len(self.ids) for name in ("shift", "games")}

    def choose(self, profile: Profile, game: GameState, options: Sequence[Tactic], seen: Seen) -> Tactic:
        state, allowed = options[0].state, {tactic.id for tactic in options}
        open_ = [i for i, chain in enumerate(self.chains) if state in chain and chain[state].id in allowed]
        current = self._index.get(game.plan)
        if current in open_ and len(self.chains[current]) > 1:
            return self.chains[current][state]
        if game.calm:
            open_ = [i for i in open_ if not self.plans[i].rush] or open_
        prior, shift = self._priors.get(game.map, self._priors[""]), profile.memory["shift"]
        merits = [prior[i] + shift[i] for i in open_]
        if game.win_rate is not None:
            target = target_chance(profile, game.win_rate)
            merits = [-(merit - target) * (merit - target) for merit in merits]
        floor = max(merits) - BAND
        index = open_[profile.spin([merit - floor if merit > floor else 0.0 for merit in merits])]
        game.plan = self.ids[index]
        return self.chains[index][state]

    def learn(self, profile: Profile, game: GameState, feedback: Feedback) -> None:
        prior = self._priors.get(game.map, self._priors[""])
        shift, games = profile.memory["shift"], profile.memory["games"]
        for key in dict.fromkeys(pick.plan for pick in feedback.picks):
            if (index := self._index.get(key)) is not None:
                games[index] = min(games[index] + 1, MOST_GAMES)
                shift[index] += (feedback.success - prior[index] - shift[index]) / (TRUST + games[index])

    def _prior(self, map_name: str) -> list[float]:
        chances = []
        for plan, chain in zip(self.plans, self.chains, strict=True):
            chance = plan.on_map.get(map_name, plan.strength)
            for tactic in chain.values():  # a designer's weight scales the odds
                chance = chance * tactic.weight / (chance * tactic.weight + (1 - chance) * INITIAL_WEIGHT)
            chances.append(chance)
        return chances
