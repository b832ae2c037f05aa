"""A person's limits: the comparisons that are true as measured, but that nobody could follow."""

import math

from spatial_gen.arrays import Ints, Record, Records
from spatial_gen.compiled import step
from spatial_gen.listener.rows import ALONG_SIGHT, MIDDLE, Members, Workspace
from spatial_gen.listener.standing import ONE, OTHER
from spatial_gen.world.comparisons import MEASURES, bulk, elevation
from spatial_gen.world.levels import FALSE, UNKNOWN
from spatial_gen.world.pairs import centre_distance
from spatial_gen.world.pictures import AS_NEAR, abreast, alike_in_size
from spatial_gen.world.things import IMAGE, dot

LONGEST_ROW = 9  # the most objects among which people pick out a middle one
IN_LINE = 0.6  # scales from a straight line, within which objects make a row
BESIDE_THE_LINE = 0.45  # and within which some people would count an outsider in it, like a chair at a corner
MOST_AROUND = 7  # tables, among which one can be in the middle
ONE_SIDED = 3.0  # steps of the second reading of "middle": two others at 120 degrees
LEVEL, PLUMB = 0.4, 0.95  # sines of the slope of a row that runs along the floor, and of one that is a stack
ALONG = 0.7  # cosine, about 45 degrees
ROOMFUL = 4  # pieces of furniture of one kind, from which one goes to the back of the room to see them all
MOST_WITH_SIDES = 5  # objects, among more of which "the far side" has several
PLAINLY = 0.5  # steps by which each way of measuring a size or a shade must tell two objects apart
MOST_RANKED = 4  # objects, among more of which nobody can tell the second largest
AT_A_GLANCE = 3.0  # scales from a landmark, within which one can see what is second closest to it
CROWDED = 7  # look-alikes, from which a narrow lead is lost among them, and seats are of one make
HALLFUL = 70  # objects of one kind, among more of which people count rows and seats, and rank no distances
UNNOTICED = 0.3  # of the size of an object in a picture: nobody notices anything smaller beyond it

BULK, ELEVATION = MEASURES.index(bulk), MEASURES.index(elevation)


@step
def can_judge(row: Record, g: Record, h: Record, gap: float) -> bool:
    """Whether a person could see that an object has its rank by distance from a landmark. A picture hides distances."""
    if g.space == IMAGE:
        return bool(row.sign > 0 and row.rank == 1 and gap <= g.scale and abreast(g, h))
    return bool(row.rank == 1 or (gap <= AT_A_GLANCE * g.scale and g.namesakes <= HALLFUL))


@step
def _confuses(row: Record, g: Record, h: Record, before: bool) -> bool:
    """Whether another object of a picture, which may come `before` it, puts the winner of a comparison in doubt."""
    if row.entry == BULK:  # the smaller may only be farther off
        higher = h.y0 - g.y0 if h.size < g.size else g.y0 - h.y0
        return bool(g.grounded and higher > AS_NEAR * (g.y1 - g.y0))
    offset = h.centre - g.centre
    in_column = abs(offset.real) < min(g.x1 - g.x0, h.x1 - h.x0) / 2
    if row.entry == ALONG_SIGHT and row.way.imag != 0 and in_column:
        return bool(row.rank > 1 or abs(offset.imag) > abs(offset.real))
    return before and not alike_in_size(g, h)


@step
def can_follow(
    things: Records, row: Record, group: Members, members: Ints, winner: int, work: Workspace, look: Record
) -> bool:
    """Whether a person could find the candidate that wins among the `members`, from the comparison's words."""
    g, sighted = things[group.objects[winner]], row.entry == ALONG_SIGHT
    if row.entry >= 0 and work.measured[row.entry, group.objects[winner], 3] == 0:
        return False  # the measure makes no sense of it
    behind = dot(g.centre - look.spot, look.heading) <= (0.0 if look.posed else -g.unit)
    from_the_back = g.furniture and g.namesakes >= ROOMFUL and not look.posed
    if sighted and (not look.settled or (behind and not from_the_back)):
        return False
    if g.space == IMAGE:
        if not _stands_out(things, row, group, len(members), winner, work):
            return False
    elif 0 <= row.entry < ELEVATION:
        return _differs_plainly(things, row, group, len(members), winner, work)
    elif sighted and row.way.imag == 0 and not row.lined and len(members) > MOST_WITH_SIDES:
        return False
    return _suits_the_layout(things, row, group, members, winner, work, look.heading)


@step
def _stands_out(
    things: Records, row: Record, group: Members, count: int, winner: int, work: Workspace
) -> bool:
    """In a picture, among `count` that are compared."""
    g = things[group.objects[winner]]
    if row.entry == ALONG_SIGHT and row.way.real != 0 and g.grounded:
        return False  # no "top" of what stands side by side, or one behind another
    if row.rank > 2 and count > LONGEST_ROW:
        return False  # nobody counts far into a clutter
    if row.entry > ELEVATION and count > MOST_RANKED and row.sign < 0:
        return False  # a crowd has many "at the back"
    for i in range(len(group.objects)):
        h, before = things[group.objects[i]], work.readings[ONE, i] < work.readings[ONE, winner]
        if work.standings[i].inside:
            if i != winner and _confuses(row, g, h, before):
                return False
            continue
        noticed = group.levels[i] >= UNKNOWN and h.size > UNNOTICED / row.rank * g.size
        if noticed and row.entry < 0 and (before or row.entry == MIDDLE):
            return False  # the listener skips it as a speck, and some people would not
    return True


@step
def _differs_plainly(
    things: Records, row: Record, group: Members, count: int, winner: int, work: Workspace
) -> bool:
    """In size or in shade. A flat thing's size is its face's, but the volume of its box must agree."""
    g, one, other, by_volume = things[group.objects[winner]], work.readings[ONE], work.readings[OTHER], 1
    for i in range(len(group.objects)):
        if work.standings[i].inside and i != winner:
            h = things[group.objects[i]]
            by_volume += row.sign * (h.area * h.height - g.area * g.height) < 0
            if min(abs(one[i] - one[winner]), abs(other[i] - other[winner])) < PLAINLY:
                return False
    agrees = by_volume == row.rank or row.entry != BULK or not g.measured
    return bool(agrees and (row.rank == 1 or count <= MOST_RANKED))


@step
def _is_surrounded(g: Record, count: int, winner: int, work: Workspace) -> bool:
    """Whether one of a few tables has the others all round it, which makes it the middle one without a row."""
    return bool(g.table and count == g.namesakes <= MOST_AROUND and work.readings[OTHER, winner] < ONE_SIDED)


@step
def _suits_the_layout(
    things: Records,
    row: Record,
    group: Members,
    members: Ints,
    winner: int,
    work: Workspace,
    heading: complex,
) -> bool:
    """Counting needs a level or plumb row, with nothing at its start that might be in it. A row has no corners."""
    objects, sighted, cornered = group.objects, row.entry == ALONG_SIGHT, row.way.real * row.way.imag != 0
    needs_row = (row.rank > 1 and (sighted or row.entry == ELEVATION)) or row.lined or row.entry == MIDDLE
    if not (needs_row or cornered or (sighted and len(members) < len(objects))):
        return True
    g = a = b = things[objects[winner]]
    for _ in range(2):  # the two ends
        a = b
        for i in range(len(members)):
            b = things[members[i]] if centre_distance(a, things[members[i]]) > centre_distance(a, b) else b
    span, before = centre_distance(a, b), 0
    line, up = (b.centre - a.centre) * (1 / span), (b.level - a.level) / span
    there = dot(g.centre - a.centre, line) + (g.level - a.level) * up
    slack = max(IN_LINE * g.scale * (1 + (g.space == IMAGE)), span / 10)
    for i in range(len(objects)):
        h = things[objects[i]]
        along = dot(h.centre - a.centre, line) + (h.level - a.level) * up
        aside = math.sqrt(max(centre_distance(h, a) * centre_distance(h, a) - along * along, 0.0))
        if work.standings[i].inside:
            before += along < there
            if aside > slack:
                return not needs_row or (
                    row.entry == MIDDLE and _is_surrounded(g, len(members), winner, work)
                )
        elif group.levels[i] > FALSE and h.label == g.label and not (cornered or g.space == IMAGE):
            ahead = row.entry == MIDDLE or work.readings[ONE, i] < work.readings[ONE, winner]
            if ahead and aside < BESIDE_THE_LINE * g.scale and -2 * g.scale < along < span + 2 * g.scale:
                return False
    if sighted and needs_row:  # the row runs the way that it is counted
        return abs(dot(line, heading * row.way)) > ALONG and abs(up) <= LEVEL
    if row.entry == MIDDLE:  # of a stack, "second lowest" says that height is meant
        return abs(up) <= LEVEL and 2 * before + 1 == len(members) <= LONGEST_ROW
    return not (cornered or (needs_row and LEVEL < abs(up) < PLUMB))
