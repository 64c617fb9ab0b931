"""A game in progress, and the opponent's part in it: choosing as it goes, and learning at the end."""

from sparmate.adapt.fitness import Outcome
from sparmate.games.protocol import Counts
from sparmate.games.skirmish.running import RunningMatch
from sparmate.runtime import Choice, Session
from sparmate.studio.play.recording import Ending, Recording
from sparmate.training.matches.outcomes import seen_by
from sparmate.training.sparring.series import seen_of_rival

_FOR_OPPONENT: dict[Ending, Outcome] = {"won": "lost", "lost": "won", "draw": "draw", "gave up": "won"}


class LiveGame:
    """A game played up to where its recording ends. A rematch has no session, since nothing is chosen or learnt."""

    def __init__(self, recording: Recording, session: Session | None) -> None:
        self.recording, self.session = recording, session
        self._running: RunningMatch | None = None
        self.running = self._running = recording.play(self._choose)
        self.position = float(self.running.cycle)  # with the part of a cycle that is still owed

    def update_recording(self) -> None:
        self.recording.cycle = self.running.cycle
        self.recording.profile = self.session.save() if self.session else ""

    def finish(self) -> None:
        """Completes the recording, and lets the opponent learn."""
        recording, winner = self.recording, self.running.result().winner
        ending: Ending = "won" if winner == "a" else "lost" if winner else "draw"
        recording.outcome = ending if self.running.over else "gave up"
        recording.scores, recording.profile = self._scores()[::-1], ""
        if self.session:
            recording.rest = self._rest(self.session)
            # Someone who leaves before giving any order has shown nothing to learn from.
            played = recording.orders or self.running.over
            self._learn(self.session, _FOR_OPPONENT[recording.outcome] if played else "abandoned")

    def _learn(self, session: Session, outcome: Outcome) -> None:
        before = session.runtime.weights(session.profile)
        session.finish(outcome, self._scores(), seen_of_rival(seen_by(self.running.result(), "b")))
        self.recording.reason, self.recording.belief = session.reason(), session.belief()
        after = session.runtime.weights(session.profile)
        self.recording.picks = [
            pick.model_copy(update={"before": before.get(pick.tactic), "after": after.get(pick.tactic)})
            for pick in self.recording.picks
        ]

    def _scores(self) -> tuple[float, float]:
        """The opponent's score and the person's."""
        if self._running is None:
            return 0, 0
        return self._running.status("b")["score"], self._running.status("a")["score"]

    def _rest(self, session: Session) -> list[str]:
        """The genes of the states that the opponent has not reached, as it would choose them now."""
        twin = Session(session.runtime, session.profile.copy())
        last = twin.runtime.choices.get(self.recording.picks[-1].tactic)
        state, genes = last and last.next, list[str]()
        while state:  # no way leads back to a state of Skirmish
            choice = twin.choose(state)
            state, genes = choice.next, [*genes, *map(str, choice.genes)]
        return genes

    def _choose(self, state: str, observation: Counts) -> Choice:
        assert self.session
        choice = self.session.choose(state, observation, self._scores())
        if not self.recording.picks:
            self.recording.reactions = list(map(str, self.session.reactions()))
        return choice
