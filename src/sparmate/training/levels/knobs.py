"""A plan of knobs, played worse: one knob after another moves from its good value toward a poor one."""

from random import Random

from sparmate.scripts.genes import Gene, Item, Script, reactions_of
from sparmate.training.tuning.space import Point, Space

_MOVING = 0.35  # the share of the sizes over which one number makes its whole move
_SEEING = 0.85  # below this size it has no reactions, which would put good values back


def poor_points(space: Space, count: int, rng: Random) -> list[Point]:
    """Settings that may play badly: random ones, and in every second one each number at an end of its range."""
    points = [space.draw(rng) for _ in range(count)]
    for index in range(1, count, 2):
        ends: dict[int, Gene | None] = {
            place: Gene(gene.verb, (Item("", space.rules.verbs[gene.verb].number_at(rng.randrange(2))),))
            for place, gene in enumerate(points[index])
            if gene and gene.items[0].number is not None
        }
        points[index] = space.point(
            space.script(space.changed(points[index], ends))
        )  # an end may be a default
    return points


def worse(space: Space, script: Script, poor: Point, size: float) -> Script:
    """The script itself at size 1, and the `poor` settings at 0.

    All plans give up each knob at the same size, so that what is measured of one tells of the others.
    """
    good = space.point(script)
    changes = {}
    for rank, place in enumerate(Random(0).sample(range(len(good)), len(good))):
        onset = (1 - _MOVING) * rank / max(len(good) - 1, 1)
        share = (1 - size - onset) / (_MOVING if len(good) > 1 else 1)
        changes[place] = _between(space, place, good[place], poor[place], round(share, 6))
    return (*space.script(space.changed(good, changes)), *(reactions_of(script) if size >= _SEEING else ()))


def _between(space: Space, place: int, good: Gene | None, poor: Gene | None, share: float) -> Gene | None:
    """A number moves by degrees. Any other knob, or one whose default is unknown, changes half-way."""
    default = space.knobs[place].default
    ends = [gene.items[0].number if gene else None for gene in (good or default, poor or default)]
    if ends[0] is None or ends[1] is None or not 0 < share < 1:
        return good if share < 0.5 else poor
    word = space.knobs[place].word
    verb = space.rules.verbs[word]
    position = (1 - share) * verb.position_of(ends[0]) + share * verb.position_of(ends[1])
    gene = Gene(word, (Item("", verb.number_at(position)),))
    return None if gene == default else gene
