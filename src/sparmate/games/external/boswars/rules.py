"""What a script may do in Bos Wars, and whom it plays."""

from sparmate.games.protocol import GameInfo
from sparmate.scripts.declare import tech_tree

_PRODUCERS = {
    "camp": ("assault", "grenadier", "bazoo"),
    "vfac": ("buggy", "rtank", "artil", "tank"),
    "aircraftfactory": ("heli", "bomber", "jet", "chopper"),
}
_OTHER_BUILDINGS = ("magmapump", "nukepowerplant", "gturret", "biggunturret", "cannon")

MADE_AT = {unit: producer for producer, units in _PRODUCERS.items() for unit in units}
NAMES = (*MADE_AT, "engineer", *_PRODUCERS, *_OTHER_BUILDINGS)
_COUNTED = (*NAMES, "army", "home", "attacking", "intruders", "air")

# The game has no research and no prerequisites, so a state is the set of producers that have been started.
RULES = tech_tree(
    units={unit: [producer] for unit, producer in MADE_AT.items()},
    buildings={name: [] for name in (*_PRODUCERS, *_OTHER_BUILDINGS)},
    repeatable=tuple(_PRODUCERS),
    numbers={"pumps": (10, 100), "producers": (1, 8), "training": (30, 300), "growth": (0, 150)},
    # The other half of the hot spots is the enemy's, and engineers die there.
    defaults={"pumps": 50, "producers": 4, "training": 120, "growth": 0},
    usual_workers=(3, 8),
    usual_force=(1, 12),
    most=100,
)

# Every other bot in alphabetical order: training never meets the rest, so they can test it.
TRAINING_BOTS = ("ai-air_attack", "ai-blitz", "ai-just_attack", "ai-spacious")
TEST_BOTS = ("ai-attackdefense", "ai-default", "ai-rush", "ai-tankrush")

DUEL = "duel64"
# On the last of these, one side starts fortified.
TRAINING_MAPS = (DUEL, "river", "the-small-ring", "volcanic-grounds", "wetlands02")
TEST_MAPS = ("battlefield", "canyon", "bridge")

INFO = GameInfo(
    name="boswars",
    rules=RULES,
    maps=(DUEL,),
    training_maps=TRAINING_MAPS,
    bots=tuple(sorted(TRAINING_BOTS + TEST_BOTS)),
    scripts={
        "infantry": "workers 4\nbuild camp\nbuild camp\nbuild camp\nattack assault 6, bazoo 4",
        "armor": "workers 4\nbuild vfac\nbuild vfac\nbuild gturret\nattack tank 3",
    },
    rivals=TRAINING_BOTS,
    budget=1500,  # a little over two CPU seconds each
    end_cycle=54_000,  # half an hour of play
    cycles_per_second=30,
    look_period=5,
    observations=(
        *("time", "map.size", "map.distance", "map.hotspots", "my.energy", "my.magma", "my.attacks"),
        *(f"{owner}.{name}" for owner in ("my", "their") for name in _COUNTED),
    ),
    runs_reactions=True,
)
