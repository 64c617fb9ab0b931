"""A Red that learns where to put its threats, by dynamic scripting.

Each threat that Red may move is a state, and each post on a lattice is a tactic in it. Red sees the routes that
Blue flew, so a mission judges the post that was taken and also those that would have done best.
"""

import math
from collections.abc import Sequence

import numpy as np

from sparmate.adapt.learner import Feedback
from sparmate.adapt.opponent import Opponent, Tactic
from sparmate.adapt.paper import PaperLearner
from sparmate.adapt.profile import Pick, Profile
from sparmate.base.errors import InputError, quote
from sparmate.strike.board import measure
from sparmate.strike.kernel.geometry import SPHERE
from sparmate.strike.mission import Mission, Point, Threat, terrain_of
from sparmate.strike.plan import Plan

_MAX_POSTS = 12  # along each side of the map; more would leave most weight on posts never tried
_BASE_CLEARANCE = 1.5  # radii between a post and Blue's bases
_REWARDED = 3  # posts after each mission
_TRIGGER_SHARE = 0.5  # the share of its radius at which a new pop-up opens fire


class Red:
    """Moves the mission's pop-up threats, and its last `visible` other threats. `profile` is what it has learnt."""

    def __init__(
        self, mission: Mission, *, visible: int = 0, profile: Profile | None = None, seed: int = 0
    ) -> None:
        self.mission = mission
        shown = [threat for threat in mission.threats if not threat.popup and not threat.kind]
        movable = [threat for threat in mission.threats if threat.popup] + shown[
            max(len(shown) - visible, 0) :
        ]
        if not movable:
            raise InputError("Red has nothing to move: the mission has no pop-up threat")
        self._threats = {threat.name: threat for threat in movable}
        self._posts = {threat.name: _posts(mission, threat) for threat in movable}
        self._tactics = {
            name: tuple(Tactic(name, (f"stand at {x:g} {y:g}",)) for x, y, _ in posts)
            for name, posts in self._posts.items()
        }
        self._learner = learner = PaperLearner(Opponent(states=self._tactics, method="paper"))
        if profile is not None and not set(profile.ids) & set(learner.ids):
            raise InputError(f"this profile knows none of the posts of {quote(movable[0].name)} on this map")
        self.profile = (profile or Profile.new(seed)).fitted(learner.layout)

    def place(self) -> dict[str, Point]:
        """A post for each threat, drawn by weight."""
        return {
            name: self._posts[name][tactics.index(self._learner.choose(self.profile, None, tactics, {}))]
            for name, tactics in self._tactics.items()
        }

    def deploy(self, posts: dict[str, Point]) -> Mission:
        """The mission with the threats at their posts."""
        moved = [
            threat.model_copy(update={"at": posts.get(threat.name, threat.at)})
            for threat in self.mission.threats
        ]
        return self.mission.changed(threats=moved)

    def learn(self, posts: dict[str, Point], flown: Plan) -> None:
        """Rewards the posts that had Blue's routes in range longest, and judges those that were taken."""
        routes = [np.array(sortie.route) for sortie in flown.platforms]
        for name, tactics in self._tactics.items():
            exposure = _exposure(self._threats[name], self._posts[name], routes)
            taken = self._posts[name].index(posts[name])
            fitness = exposure / (exposure.max() or 1)
            best = [
                post
                for post in np.argsort(-fitness, kind="stable")[:_REWARDED].tolist()
                if fitness[post] > 0.5
            ]
            if fitness[taken] and self._threats[name].popup:
                fitness[taken] = 1.0  # Blue turned away because the trap was sprung
            for post in dict.fromkeys([taken, *best]):
                reward = float(fitness[post])
                self._learner.learn(self.profile, None, Feedback([Pick(tactics[post].id)], reward, reward))
        self.profile.games += 1

    def favourites(self) -> dict[str, tuple[Point, float]]:
        """Each threat's heaviest post, and its chance of being drawn."""
        weights, found = iter(self.profile.memory["weight"]), {}
        for name, posts in self._posts.items():
            own = np.array([next(weights) for _ in posts])
            found[name] = posts[int(own.argmax())], float(own.max() / own.sum())
        return found


def with_popups(mission: Mission, count: int) -> Mission:
    """The mission with at least so many pop-up threats. New ones are hidden copies of its first threat."""
    missing = count - sum(threat.popup for threat in mission.threats)
    if missing <= 0:
        return mission
    if not mission.threats:
        raise InputError("the mission has no threat that pop-ups could be copies of")
    model = mission.threats[0]
    hidden = {
        "popup": True,
        "trigger": _TRIGGER_SHARE * model.radius,
        "appears": None,
        "kind": None,
        "value": None,
    }
    names = {site.name.lower() for site in mission.platforms + mission.targets + mission.threats}
    free = [name for number in range(1, len(names) + count + 1) if (name := f"popup-{number}") not in names]
    return mission.changed(
        threats=[*mission.threats, *(dict(model) | hidden | {"name": n} for n in free[:missing])]
    )


def _posts(mission: Mission, threat: Threat) -> list[Point]:
    def along(extent: int) -> list[float]:
        count = min(math.ceil(extent / max(threat.radius, 1)), _MAX_POSTS)
        return [float(extent * (2 * step + 1) // (2 * count)) for step in range(count)]

    lattice = [(x, y, threat.at[2]) for x in along(mission.size[0]) for y in along(mission.size[1])]
    terrain, bases = terrain_of(mission), [platform.at for platform in mission.platforms]
    regions = {terrain.region(base) for base in bases}
    return [
        post
        for post in lattice
        if terrain.region(post) in regions
        and all(math.dist(post, at) > _BASE_CLEARANCE * threat.radius for at in bases)
    ] or [threat.at]


def _exposure(threat: Threat, posts: Sequence[Point], routes: list[np.ndarray]) -> np.ndarray:
    """How far Blue would have flown in range of the threat at each post, had it opened fire."""

    def within(radius: float) -> np.ndarray:
        crossings = measure(np.array([(*post, radius, 0.0) for post in posts], SPHERE), routes).crossings
        return np.bincount(crossings["threat"], -crossings["change"] * crossings["time"], len(posts))

    return within(threat.radius) * (1.0 if threat.trigger is None else within(threat.trigger) > 0)
