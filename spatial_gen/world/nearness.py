"""What is at, next to, near or between what. Gaps are judged in the pair's own scale."""

from spatial_gen.arrays import Record
from spatial_gen.compiled import step
from spatial_gen.world.levels import CLEAR, DOUBTFUL, FALSE, HOLDS
from spatial_gen.world.pairs import REACH, distance, scale, vertical_gap
from spatial_gen.world.pictures import abreast
from spatial_gen.world.support import NEARLY_RESTING, RESTING
from spatial_gen.world.things import ELONGATED, IMAGE, ROOM, dot, norm, reach, toward
from spatial_gen.world.truth import at_most, clear_if, false_unless

BESIDE, ROUGHLY_BESIDE = 0.6, 1.3  # scales: about an arm's length between chairs, a hand's between mugs
DRAWN_UP, PUSHED_BACK = 0.25, 0.6  # scales from a seat to its table
NEAR = 1.6  # scales: a step or two
FAR = 5.0  # scales: nobody calls things so far apart next to each other
OVERLAP = 0.45  # share of a footprint, from which people say on, in or under instead


@step
def _close(g: Record, h: Record, p: Record, limit: float, level: int) -> int:
    """The level, or false through a wall and beyond so many scales. A photograph hides how far things are."""
    conceivable = p.gap <= limit * max(scale(g, h), g.unit) or g.space == IMAGE
    return FALSE if p.walled_off else false_unless(conceivable, level)


@step
def at(g: Record, h: Record, p: Record) -> int:
    """A seat drawn up to a table."""
    level = at_most(vertical_gap(g, h) / g.unit, RESTING, NEARLY_RESTING)
    return _close(
        g,
        h,
        p,
        FAR,
        min(clear_if(g.seat and h.table), at_most(p.gap / scale(g, h), DRAWN_UP, PUSHED_BACK), level),
    )


@step
def next_to(g: Record, h: Record, p: Record) -> int:
    beside = at_most(p.gap / scale(g, h), BESIDE, ROUGHLY_BESIDE)
    if beside == DOUBTFUL:
        return _close(g, h, p, FAR, DOUBTFUL)
    apart = max(p.cover, p.covered) < OVERLAP and p.rests < CLEAR and p.within < CLEAR
    if g.space == IMAGE:  # side by side, not one over the other
        offset = g.centre - h.centre
        apart = apart and abreast(g, h) and abs(offset.imag) <= 0.6 * (reach(g, 1j) + reach(h, 1j))
        apart = apart and abs(offset.real) >= 0.5 * (reach(g, 1 + 0j) + reach(h, 1 + 0j))
    return _close(g, h, p, FAR, min(beside, at_most(vertical_gap(g, h) / g.unit, 0.0, 0.6), clear_if(apart)))


@step
def near(g: Record, h: Record, p: Record) -> int:
    beside = p.gap <= BESIDE * scale(g, h) and vertical_gap(g, h) == 0
    plain = clear_if(max(p.cover, p.covered) < OVERLAP and not beside and abreast(g, h))
    return _close(g, h, p, 2 * FAR, min(at_most(distance(g, h, p) / scale(g, h), NEAR, REACH), plain))


@step
def is_partition(g: Record) -> bool:
    """A bent wall's box covers open floor, so only a thin one can be told to part two objects."""
    return bool(g.wall and g.space == ROOM and g.length >= ELONGATED * g.width and g.width <= g.unit / 2)


@step
def parts(wall: Record, g: Record, h: Record) -> bool:
    """Whether a partition stands between two objects."""
    across = wall.axis * 1j
    here, there = dot(g.centre - wall.centre, across), dot(h.centre - wall.centre, across)
    if here * there >= 0:
        return False
    beyond = abs(here) - reach(g, across) / 2 > wall.width / 2 < abs(there) - reach(h, across) / 2
    if not beyond or (wall.measured and wall.top < max(g.top, h.top)):
        return False
    crossing = g.centre + (h.centre - g.centre) * (here / (here - there))
    return bool(abs(dot(crossing - wall.centre, wall.axis)) < wall.length / 2)


@step
def between(g: Record, first: Record, second: Record) -> tuple[int, float, float]:
    """The level, then how far along the line g is (0 to 1) and how far off it, in units."""
    line = second.centre - first.centre
    length, way = max(norm(line), g.unit / 100), toward(line)
    along, aside = dot(g.centre - first.centre, way), abs(dot(g.centre - first.centre, way * 1j))
    off_centre, own = abs(along / length - 0.5), reach(g, way)
    before, after = along - reach(first, way), length - along - reach(second, way)
    level = HOLDS if off_centre < 0.5 and aside <= 0.4 * length + 0.3 * g.unit else DOUBTFUL
    if off_centre <= 0.3 and aside <= min(0.15 * length, 0.8 * g.unit):
        as_high = min(first.bottom, second.bottom) <= g.top and g.bottom <= max(first.top, second.top)
        if as_high and min(before, after) >= own / 2 and max(before, after) - own <= NEAR * g.scale:
            level = CLEAR
    slack = g.unit + min(first.length, second.length) / 2
    conceivable = off_centre * length <= length / 2 + slack and aside <= length + slack
    return false_unless(conceivable or g.space == IMAGE, level), along / length, aside / g.unit
