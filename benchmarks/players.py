"""Model-written players who look at both sides' counts every 10 seconds, and give live orders as a person would.

They are plain Python, and owe nothing to the language of reactions. No training ever meets them. `SEEN` were in
view while the league was tuned, and `UNSEEN` were not.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from sparmate import Match, Result, Skirmish
from sparmate.games.protocol import Bot
from sparmate.games.skirmish.running import RunningMatch
from sparmate.scripts.genes import split_gene

LOOK = 300  # cycles
WORTH = {"soldier": 1, "archer": 1.2, "catapult": 2, "knight": 2, "mage": 2, "flyer": 3}
_MAX_ORDERS = 900


class Seat:
    """What a player sees, and its way to give orders."""

    def __init__(self, match: RunningMatch) -> None:
        self._match, self._rules = match, match.factions[1].rules
        self._standing: dict[str, str] = {}
        self._ordered: Counter[str] = Counter()
        self._sent = -999.0

    def look(self) -> None:
        self.my, self.their = Counter(self._match.counts("b")), Counter(self._match.counts("a"))
        self.time = self._match.cycle / 30
        self.army, self.threat = (
            sum(worth * counts[unit] for unit, worth in WORTH.items()) for counts in (self.my, self.their)
        )

    def keep(self, line: str) -> None:
        """A standing order: workers, or a guard."""
        if self._standing.get(verb := line.split()[0]) != line:
            self._standing[verb] = line
            self._give(line)

    def get(self, *lines: str) -> None:
        """Buildings and research. A line counts as often as it is named."""
        for line, times in Counter(lines).items():
            while self._ordered[line] < times:
                self._give(line)

    def send(self, line: str, every: float = 40) -> None:
        if self.time >= self._sent + every:
            self._sent = self.time
            self._give(line)

    def all_out(self, unit: str = "soldier") -> None:
        self.keep(f"defend {unit} 1")
        self.send(f"attack {unit} 2", 20)

    def _give(self, line: str) -> None:
        gene, match = split_gene(line), self._match
        self._ordered[line] += 1
        for item in gene.items:
            for step in self._rules.way_to(match.planned_state("b"), gene.verb, item.name) or ():
                self._ordered[str(step)] += 1
                match.order("b", step)
        if self._rules.allows(match.planned_state("b"), gene) and len(match.orders) < _MAX_ORDERS:
            match.order("b", gene)


def _mass(seat: Seat, guard: str, unit: str, lead: float, edge: float) -> None:
    """Gathers a guard, and sends it all once it outweighs the rival."""
    if seat.army >= lead * seat.threat + edge or seat.army >= 60:
        seat.all_out(unit)
    else:
        seat.keep(f"defend {guard}")


def soldiers(seat: Seat) -> None:
    seat.keep(f"workers {14 if seat.threat > seat.army else 20}")
    if seat.time > 60:
        seat.get("build barracks")
    if seat.time > 240:
        seat.get("build smithy", "research weapons", "research armor")
    _mass(seat, "soldier 20, archer 12" if seat.their["aviary"] else "soldier 40", "soldier", 1.3, 4)


def bowmen(seat: Seat) -> None:
    seat.keep(f"workers {min(26, 14 + seat.time // 30):.0f}")
    seat.get("build mill")
    if seat.time > 90:
        seat.get("build barracks", "research arrows", "research arrows")
    screen = 10 if seat.their["catapult"] or seat.time < 150 else 2
    _mass(seat, f"soldier {screen}, archer 40", "archer", 1.2, 10)


def economist(seat: Seat) -> None:
    safe = seat.army + 3 * seat.my["tower"] + 3 >= seat.threat
    seat.keep(f"workers {32 if safe else 12}")
    if seat.time > 100:
        seat.get("build barracks", "build mill", "build tower")
    if seat.my["worker"] < 26 and seat.time < 420:
        seat.keep(f"defend soldier {round(seat.threat) + 2}")
    else:
        seat.get("build barracks", "build barracks", "research arrows", "research arrows")
        _mass(seat, "soldier 8, archer 26, catapult 10", "archer", 1.3, 12)


def cavalry(seat: Seat) -> None:
    seat.keep(f"workers {26 if seat.army + 4 >= seat.threat else 14}")
    if seat.time > 80:
        seat.get("build barracks")
    if seat.time > 200 and seat.army + 2 >= seat.threat:
        seat.get("build smithy", "research armor", "build stables", "research weapons", "research armor")
    if seat.my["stables"]:
        _mass(seat, "knight 24, archer 8" if seat.their["flyer"] else "knight 30", "knight", 1.2, 10)
    else:
        seat.keep(f"defend soldier {min(30, round(seat.threat) + 3)}")


def airman(seat: Seat) -> None:
    seat.keep(f"workers {30 if seat.army + 3 * seat.my['tower'] + 3 >= seat.threat else 14}")
    if seat.time > 70:
        seat.get("build mill", "build tower", "build barracks")
    seat.keep(f"defend soldier {min(24, round(0.8 * seat.threat) + 3)}")
    if seat.my["worker"] >= 22:
        seat.send("attack flyer 4" if seat.their["archer"] < 6 else "attack knight 10, flyer 3", 120)


def mirror(seat: Seat) -> None:
    seat.keep(f"workers {min(40, max(12, seat.their['worker'] + 3))}")
    seat.get(*["build barracks"] * max(seat.their["barracks"] - 1, seat.time > 150))
    if seat.their["mill"] or seat.time > 300:
        seat.get("research arrows", "research arrows")
    copied = [
        f"{unit} {min(60, seat.their[unit] + 4)}"
        for unit in ("soldier", "archer", "catapult")
        if seat.their[unit]
    ]
    _mass(seat, ", ".join(copied) or "soldier 8", "soldier", 1.4, 5)


def opportunist(seat: Seat) -> None:
    if seat.time < 200 and seat.their["worker"] >= 8 and seat.threat + 3 * seat.their["tower"] < 3:
        seat.keep("workers 10")
        seat.send("attack soldier 5", 60)
        return
    seat.keep("workers 22")
    seat.get("build barracks")
    if seat.army >= 8:
        seat.get("research arrows")
    _mass(seat, "soldier 16, archer 20" if seat.army >= 8 else "soldier 16", "soldier", 1.5, 3)


def besieger(seat: Seat) -> None:
    seat.keep(f"workers {16 if seat.threat > seat.army + 6 else 30}")
    seat.get("build mill", *["build tower"] * min(4, 1 + int(seat.threat // 6)))
    if seat.time > 180:
        seat.get("build barracks", "research arrows", "build smithy")
    if seat.time < 240:
        seat.keep(f"defend soldier {min(12, round(seat.threat) + 1)}")
    else:
        _mass(seat, f"soldier {6 + seat.their['knight']}, archer 18, catapult 16", "archer", 1.1, 25)


def counter_picker(seat: Seat) -> None:
    answers = {"soldier": "archer", "archer": "catapult", "catapult": "soldier", "knight": "archer"}
    most = max(WORTH, key=lambda unit: WORTH[unit] * seat.their[unit])
    pick = answers.get(most, "archer") if seat.time > 170 else "soldier"
    seat.keep(f"workers {min(28, 13 + seat.time // 25):.0f}")
    if seat.time > 70:
        seat.get("build barracks")
    if seat.my["mill"]:
        seat.get("research arrows", "research arrows")
    _mass(seat, "soldier 36" if pick == "soldier" else f"soldier 10, {pick} 26", "soldier", 1.25, 8)


def flooder(seat: Seat) -> None:
    seat.keep("workers 15")
    seat.get(*["build barracks"] * min(2, int(seat.time // 100)))
    seat.keep(f"defend soldier {12 if seat.threat > seat.army + 2 else 1}")
    escort = ", archer 6" if seat.their["flyer"] else ", catapult 2" if seat.their["tower"] > 1 else ""
    seat.send(f"attack soldier {min(30, round(seat.threat) + 4)}{escort}", 30)


def wizard(seat: Seat) -> None:
    seat.keep(f"workers {32 if seat.army + 4 >= seat.threat else 16}")
    if seat.time > 90:
        seat.get("build barracks", "build mill", "build tower", "research arrows")
    if seat.my["worker"] >= 26:
        seat.get("build academy")
    if seat.my["academy"]:
        _mass(seat, "knight 12, archer 10, mage 14", "knight", 1.2, 14)
    else:
        seat.keep(
            f"defend soldier {min(14, round(seat.threat / 2) + 3)}, archer {min(20, round(seat.threat / 2) + 1)}"
        )


def harasser(seat: Seat) -> None:
    seat.keep(f"workers {min(24, 11 + seat.time // 20):.0f}")
    if seat.time > 120:
        seat.get("build barracks", "build smithy", "research weapons", "research armor")
    if seat.threat + 3 * seat.their["tower"] <= 2:
        seat.send("attack soldier 3", 30)
    else:
        _mass(seat, "soldier 26, archer 10" if seat.time > 330 else "soldier 26", "soldier", 1.6, 2)


SEEN = (soldiers, bowmen, economist, cavalry, airman)
UNSEEN = (mirror, opportunist, besieger, counter_picker, flooder, wizard, harasser)
PLAYERS: dict[str, Callable[[Seat], None]] = {player.__name__: player for player in (*SEEN, *UNSEEN)}


class WithPlayers(Skirmish):
    """Skirmish, with these players as its bots."""

    def __init__(self) -> None:
        super().__init__()
        self.info = replace(self.info, bots=tuple(PLAYERS))

    def play(self, matches: Sequence[Match]) -> list[Result]:
        scripted = iter(super().play([match for match in matches if not isinstance(match.b, Bot)]))
        return [
            self._live(match, match.b) if isinstance(match.b, Bot) else next(scripted) for match in matches
        ]

    def _live(self, match: Match, bot: Bot) -> Result:
        running = self.start(match._replace(b=()))
        seat = Seat(running)
        while not running.over:
            seat.look()
            PLAYERS[bot.name](seat)
            running.advance(running.cycle + LOOK)
        return running.result()
