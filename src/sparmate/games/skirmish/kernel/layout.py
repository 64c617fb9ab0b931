"""The records that the kernel works on.

A whole match is one `WORLD` record, and a prepared map one `BOARD` record. A record travels as a pointer,
so a call costs no reference counting. Numbers that enter sums are signed, since numba turns mixed signs into floats.

A tile is an index into the map's rows, which have a border one tile thick. A centre (`cx`, `cy`) is in half
tiles, so that a building of even size has a whole centre, and a mirrored match stays an exact mirror.
"""

from typing import Any, TypeAlias

import numpy as np

World: TypeAlias = Any
Board: TypeAlias = Any
Side: TypeAlias = Any
Unit: TypeAlias = Any
Record: TypeAlias = Any

# A number is passed as `Int` where numba would else compile a large function once more for it.
Int: Any = np.int64
# numba checks a signed index for counting from the end, which is slow where each step waits for the last.
Index: Any = np.uint32

SECOND = 30  # cycles
END_CYCLE = 54_000
LOOK_PERIOD = 5 * SECOND  # a force needs several looks to cross the small map, so it is seen in time
LASTING_LOOKS = 3  # a reaction is in force at the look that finds it true, and at the next two
KILL_TENTHS, MAKE_TENTHS = 7, 3  # of a point of score, for each point destroyed and each point made
MAX_UNITS = 200
MAX_UNIT_KINDS = 16
MAX_KINDS = 48  # of units and buildings together; a set of kinds is a bit mask
MAX_RESEARCH = 24
MAX_LEVELS = 8
MAX_MARKS = 10  # buildings that mark states
MAX_ORDERS = 1000
MAX_REACTIONS = 32
MAX_CONDITIONS = 4  # of one reaction
MAX_ANSWERS = 8  # the genes of one reaction
MAX_SAMPLES = 12  # looks that a result keeps
MAX_PLOTS = 80
MAX_MINES = 16
MAX_BEACONS = 324
LONGEST_SIDE = 256
LONGEST_ROUTE = 256
FOREST_ROUTES = 8  # a side's first routes lead to the forest, the rest to its mines
MAX_TILES = (LONGEST_SIDE + 2) ** 2

SLOTS = 288  # a side's units and buildings; a unit's id is seat * SLOTS + slot
NOBODY = 0  # slot 0 stays empty
COMMANDER = 1  # the slot of the bodiless unit that runs the script
FIRST_SLOT = 2
WALL = -1  # on a tile, in place of an id
NONE = -1
ASLEEP = -1  # in place of the cycle at which a unit is due
WHEEL = 2048
NO_PATH = 1  # a path is directions of 3 bits each, the next one lowest, under a leading 1

GROUND, AIR = 0, 1
WORKERS, BUILD, RESEARCH, DEFEND, ATTACK, HOLD = range(6)
VERBS = 6
LESS, EQUAL, GREATER = 1, 2, 4  # a condition accepts a set of these
HALL_PLOT, TECH_PLOT, WORKS_PLOT, SMALL_PLOT, TOWER_PLOT = range(5)
PLOT_GROUPS = 5

# Tasks, in runs that the kernel tells apart by comparing.
FREE, COMMANDING = 0, 1
ATTACKING, GUARDING, MILITIA, WATCHING = range(2, 6)  # fighters; a tower watches
ON_TRIP, TO_SOURCE, GATHERING, TO_HALL, UNLOADING, TO_PLOT, BUILDING = range(6, 13)  # workers
RISING, IDLE, TRAINING, RESEARCHING, UPGRADING = range(13, 18)  # buildings

# What is added to a target's distance, in half tiles: fighters are shot first, and buildings last.
FIGHTER_RANK, WORKER_RANK, BUILDING_RANK, UNSEEN = 0, 4, 16, 1 << 14

# A side's view is what there is to see of it. First come its units and finished buildings by kind, the same
# with the buildings that are going up, and its levels of research.
HAVE, SEEN, LEVELS = 0, MAX_KINDS, 2 * MAX_KINDS
TIME = LEVELS + MAX_RESEARCH
DISTANCE, GOLD, WOOD, ATTACKS = range(TIME + 1, TIME + 5)
ARMY_WORTH, HOME_WORTH, ATTACKING_WORTH, INTRUDING_WORTH, AIR_WORTH, ANTIAIR_WORTH = range(
    TIME + 5, TIME + 11
)
VIEW = ANTIAIR_WORTH + 1

# Directions turn clockwise from east, so that adding 4 mirrors one.
DX = np.array([1, 1, 0, -1, -1, -1, 0, 1])
DY = np.array([0, 1, 1, 1, 0, -1, -1, -1])


def _record(numbers: str = "", width: type = np.int32, **others: Any) -> np.dtype:
    """A record of whole `numbers`, and of `others` given as a type or as (type, shape)."""
    fields = [(name, width) for name in numbers.split()]
    rest = [(name, *form) if isinstance(form, tuple) else (name, form) for name, form in others.items()]
    return np.dtype(fields + rest, align=True)


_INDEX = (
    np.uint16
)  # numba checks a signed index for counting from the end; two of these must not be subtracted

KIND = _record(
    "gold wood time hp armor basic pierce demolition range min_range pace reload points "
    "splash heal size food gold_bonus wood_bonus "
    "at base plot_group marks",  # `at` trains it; `base` is the building that it upgrades
    layer=_INDEX,
    hits_air=_INDEX,
    needs=np.int64,
    all_needs=np.int64,  # with what those need in turn
)
LEVEL = _record("gold wood time")
UPGRADE = _record("at levels pierce armor range heal", kinds=np.int64, costs=(LEVEL, MAX_LEVELS))
FACTION = _record(
    "unit_kinds all_kinds upgrade_count worker farm workers start_count "
    "load gold_time wood_time unload_time mine_gold cover rest_heal",
    start=(np.int32, MAX_PLOTS),
    kinds=(KIND, MAX_KINDS),
    upgrades=(UPGRADE, MAX_RESEARCH),
)
ORDER = _record("verb what", np.int16, counts=(np.int16, MAX_UNIT_KINDS))  # a gene
CONDITION = _record(  # `whose` is 0 for the side's own view and 1 for the other's
    "whose what other_whose other accepts", np.int16, factor=np.float64, number=np.float64
)
REACTION = _record(
    "condition_count order_count", conditions=(CONDITION, MAX_CONDITIONS), orders=(ORDER, MAX_ANSWERS)
)
SAMPLE = _record("count step", looks=(_record(views=(np.float64, (2, VIEW))), MAX_SAMPLES))  # views by seat

PLACE = _record("cx cy size tile")
PLOT = _record("cx cy size tile door group")
ROUTE = _record("length mine", goal=PLACE, tiles=(np.int32, LONGEST_ROUTE))
CAMP = _record(  # what the map holds for one seat
    "plot_count route_count stand_count",
    room=(np.int32, PLOT_GROUPS),
    rally=PLACE,
    stands=(np.int32, MAX_UNITS),  # where the first workers start
    plots=(PLOT, MAX_PLOTS),  # the first is the home hall's
    routes=(ROUTE, FOREST_ROUTES + MAX_MINES),
    beacon=(_INDEX, MAX_TILES),  # tile -> the beacon nearest to it
    flow=(
        np.uint8,
        MAX_BEACONS * MAX_TILES,
    ),  # beacon * tile count + tile -> direction; unused pages cost nothing
)
TILE = _record("zone", np.int16, holder=(np.int16, 2))  # `zone` has a bit for each seat whose base this is
BOARD = _record("stride rows tile_count", tiles=(TILE, MAX_TILES), camps=(CAMP, 2))

UNIT = _record(
    "cx cy size shown "
    "patience engaged march "  # `patience`: actions until it looks again; `march`: its force's pace
    "turn stuck detour paces from_x from_y "  # walking; `turn` is the way that it swerves first
    "route load job plot",  # `job`: the kind or upgrade that it works on, or its task before a fight
    np.int16,
    id=_INDEX,
    seat=_INDEX,
    slot=_INDEX,
    kind=_INDEX,
    task=_INDEX,
    target=_INDEX,
    spoke=_INDEX,  # its place on the timing wheel
    next=_INDEX,
    serial=np.int32,  # unlike an id, it is never used again
    hp=np.int32,
    tile=np.uint32,
    back=np.int32,  # the tile that it came from
    due=np.int32,
    since=np.int32,  # when its trip began
    fought=np.int32,
    path=np.int64,
)
STEP = _record(
    "kind cycle",
    np.int64,
    points=(np.int64, 4),  # military and building, own and then the other's
    seen=(np.int16, MAX_KINDS),
)
TALLY = _record(
    "military building activated first_attack step_count",
    np.int64,
    made=(np.int32, MAX_KINDS + MAX_RESEARCH),
    fired=(np.int32, MAX_REACTIONS),  # the cycle at which each reaction first came true
    steps=(STEP, MAX_MARKS + 1),
)
_PER_KIND = (np.int32, MAX_KINDS)
STATE = _record(  # the part of a side that starts at zero
    "top living population supply buildings cutters militia mine_route depot gold_bonus wood_bonus "
    "alarm_until struck_until intruder threat waiting repeating running last_attack workers_wanted "
    "gold wood spare_gold spare_wood earned_gold earned_wood spent_gold spent_wood standing attacks "
    "opened entered passing "  # marks that the opening has ordered, and those that have stood since
    "reacting",  # a bit for each reaction in force
    np.int64,
    own=(np.int16, VERBS),  # the opening's standing gene of each verb
    leading=(np.int16, VERBS),  # the first reaction in force with that verb, and which of its genes it is
    leading_order=(np.int16, VERBS),
    lasts_until=(np.int32, MAX_REACTIONS),
    alive=_PER_KIND,  # living units and finished buildings, by their present kind
    have=_PER_KIND,  # finished buildings; a keep counts as a hall too
    idle=_PER_KIND,
    coming=_PER_KIND,  # paid for, and not yet finished
    rising=_PER_KIND,
    wanted=_PER_KIND,
    home=_PER_KIND,
    guard=_PER_KIND,
    force=_PER_KIND,
    ordered=(np.int32, MAX_RESEARCH),
    studying=(np.int32, MAX_RESEARCH),
    taken=(np.int8, MAX_PLOTS),
)
SIDE = _record(
    "seat sign order_count reaction_count scale "  # `scale`: the points that are a worth of 1
    "asks eager hurry",  # `asks`: pause on entering a state; `eager`: genes never wait
    # What the other side sees, in columns, so that the search for a target runs in vector instructions.
    xs=(np.int32, SLOTS),
    ys=(np.int32, SLOTS),
    sizes=(np.int32, SLOTS),
    ranks=(np.int32, (2, SLOTS)),  # to those that cannot hit flyers, and to those that can
    state=STATE,
    tally=TALLY,
    faction=FACTION,
    shown=(np.float64, VIEW),  # its view
    blank=ORDER,
    orders=(ORDER, MAX_ORDERS),
    reactions=(REACTION, MAX_REACTIONS),
)
WORLD = _record(
    "now stop next_look over dice serial unit_cycles counted stride rows "
    "per_stride",  # 2**32 / stride, rounded up, since to multiply is faster than to divide
    np.int64,
    steps=(np.int32, 8),  # direction -> change of tile
    mines=(np.int64, MAX_MINES),
    wheel=(_INDEX, WHEEL),
    units=(UNIT, 2 * SLOTS),
    sides=(SIDE, 2),
    tiles=(TILE, MAX_TILES),
    open=(np.uint8, MAX_TILES),  # 1 where neither terrain nor a building is in the way
    queue=(np.int64, MAX_TILES),
)
JOB = _record(  # one match of a batch, and how it stands
    "seed seat sample begun cycles unit_cycles timed_out "
    "lead",  # of A over B: in buildings if a side has none, and else in score
    np.int64,
    orders=(np.int64, 3),  # where A's begin among the batch's, where B's begin, and where those end
    reactions=(np.int64, 3),
)
SIGHTING = _record("serial seat kind cx cy hp task target")  # a unit as a viewer sees it
