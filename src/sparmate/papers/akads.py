"""Table 2 of Ponsen et al., "Automatically Acquiring Domain Knowledge for Adaptive Game AI", on Skirmish."""

from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

from sparmate.adapt.fitness import share
from sparmate.adapt.learner import Feedback, Seen
from sparmate.adapt.opponent import Opponent, Tactic
from sparmate.adapt.paper import PaperLearner
from sparmate.adapt.profile import GameState, Profile
from sparmate.api.sparring import check_series
from sparmate.base.files import StrPath, check_writable, read_text, write_file
from sparmate.base.progress import Progress, silent
from sparmate.games.load import DEFAULT_GAME, open_game, use_maps
from sparmate.games.protocol import Game
from sparmate.papers.akads_report import akads_page
from sparmate.papers.akads_results import EVOLVED, OURS, PRINTED, SINGLE, UNSEEN, Akads
from sparmate.runs.seeds import seeds_at
from sparmate.scripts.genes import split_gene
from sparmate.training.league.mining import paper_opponent
from sparmate.training.matches.arena import Arena, open_arena
from sparmate.training.matches.fallbacks import fallbacks_of
from sparmate.training.matches.opponents import Agent
from sparmate.training.rivals import Rival, load_rivals, static_rivals
from sparmate.training.search.paper import evolve_winners
from sparmate.training.sparring.series import Bout, play_series

_DATA = Path(__file__).with_name("akads_data")
_PAIR_GAMES = 10


def paper_akads(
    *,
    out: StrPath = "runs/paper-akads",
    games: int = 100,
    runs: int = 10,
    seed: int = 0,
    workers: int | None = None,
    cluster: str | None = None,
    progress: Progress = silent,
) -> Akads:
    """Runs the paper's experiment, and writes `report.html` into the folder `out`. If stopped, it resumes."""
    check_series(games, runs)
    check_writable(report := Path(out) / "report.html")
    with open_game(DEFAULT_GAME) as game:
        maps, static = use_maps(game, None), static_rivals(game)
        with open_arena(game, ["paper akads", games, runs, seed], workers, cluster, progress) as arena:
            arena.task = "Holding the tournament"
            ranking = tournament(arena, written_field(game), maps, seed)
            rivals = [*static, *list(ranking)[:UNSEEN]]
            arena.task = "Evolving"
            evolved = paper_opponent(game, maps, evolve_winners(arena, static, maps, seed))
            single = single_actions(game)
            players = {
                SINGLE: Agent(single, game, ActionLearner, observations=False),
                EVOLVED: Agent(evolved, game),
                PRINTED: Agent(evolved, game, PrintedLearner, observations=False),
                OURS: Agent(evolved, game, "default"),
            }
            bouts = [Bout(player, [rival], maps, games) for player in players.values() for rival in rivals]
            arena.task, arena.total = "Sparring", arena.matches + len(bouts) * runs * games
            played = iter(play_series(arena, bouts, runs, seed))
    outcome = Akads(
        report=report,
        seed=seed,
        matches=arena.matches,
        rivals=[rival.name for rival in rivals],
        tournament={rival.name: won for rival, won in ranking.items()},
        tactics={SINGLE: len(single.tactics), EVOLVED: len(evolved.tactics)},
        series={variant: [next(played) for _ in rivals] for variant in players},
    )
    write_file(report, akads_page(outcome))
    return outcome


def written_field(game: Game) -> list[Rival]:
    """Scripts that a model wrote to beat the static four. No training sees them."""
    return load_rivals(game, sorted((_DATA / "field").glob("*.txt")))


def tournament(arena: Arena, field: Sequence[Rival], maps: Sequence[str], seed: int) -> dict[Rival, float]:
    """Each script's share of wins against all the others, on both seats; the best first."""
    fixtures = [(a, b, n) for a, b in combinations(field, 2) for n in range(_PAIR_GAMES)]
    seeds = seeds_at(seed, "tournament", count=len(fixtures))
    results = arena.play([b.match(a.side, maps, n, s) for (a, b, n), s in zip(fixtures, seeds, strict=True)])
    wins = dict.fromkeys(field, 0)
    for (a, b, _), result in zip(fixtures, results, strict=True):
        if result.winner:
            wins[a if result.winner == "a" else b] += 1
    ranked = sorted(field, key=lambda rival: -wins[rival])
    return {rival: wins[rival] / (_PAIR_GAMES * (len(field) - 1)) for rival in ranked}


def single_actions(game: Game) -> Opponent:
    """Knowledge bases whose tactics are one gene each. A gene that stays in its state leads to another choice."""
    rules = game.info.rules
    lines = [line for line in read_text(_DATA / "actions.txt").splitlines() if not line.startswith("#")]
    legal = {state: [g for g in map(split_gene, lines) if rules.allows(state, g)] for state in rules.states}
    return Opponent(
        states={s: tuple(Tactic(s, (str(g),)) for g in genes) for s, genes in legal.items()},
        exits={s: {str(g): rules.after(s, g) for g in genes} for s, genes in legal.items()},
        fallbacks=fallbacks_of(rules, [], rules.states),
        method="paper",
    )


class ActionLearner(PaperLearner):
    """The paper's learner where a state takes several actions: each at most once, and all share its fitness."""

    def choose(
        self, profile: Profile, game: GameState | None, options: Sequence[Tactic], seen: Seen
    ) -> Tactic:
        taken = {pick.tactic for pick in game.picks} if game else set()
        return super().choose(profile, game, [t for t in options if t.id not in taken] or options, seen)

    def state_fitness(self, feedback: Feedback, position: int) -> float:
        picks = feedback.picks
        while position + 1 < len(picks) and picks[position + 1].scores == picks[position].scores:
            position += 1
        return super().state_fitness(feedback, position)


class PrintedLearner(PaperLearner):
    """Eq. 2 as printed: after the first state, the change in the share of the whole score."""

    def state_fitness(self, feedback: Feedback, position: int) -> float:
        ends = [pick.scores for pick in feedback.picks[1:]] + [feedback.scores]
        shares = [share(*(scores or (0, 0))) for scores in ends]
        return shares[position] - (shares[position - 1] if position else 0)
