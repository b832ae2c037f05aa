"""The phrases that place an object by itself: plain modifiers, relations and "between". See `rows`."""

import math

from spatial_gen.arrays import Floats, Ints, Record, Records
from spatial_gen.compiled import inlined, step
from spatial_gen.listener import features
from spatial_gen.listener.features import pair_features, squash
from spatial_gen.listener.rows import Answers, Members, logit, weight
from spatial_gen.world import directions, nearness
from spatial_gen.world.index import World
from spatial_gen.world.levels import CLEAR, DOUBTFUL, FALSE, HOLDS, UNKNOWN
from spatial_gen.world.pairs import find, item_of
from spatial_gen.world.rooms import OFF_CENTRE
from spatial_gen.world.things import IMAGE, ROOM, dot, norm, reach, together, toward

# A relation's `entry` is a column of `World.truths`, or one of these.
BY_VIEWER, BY_LANDMARK, BY_COMPASS, WITHIN, AS_FAR_AS = range(-1, -6, -1)
AHEAD = 0.3  # cosine, about 72 degrees: a viewer turns to face a landmark that is farther round
ENDS = 4  # the nearest objects that each end of "between" may be, for one candidate

_PROFILE, _PAIR, _FRAMES = len(features.PROFILE), len(features.PAIR), len(features.FRAMES)
_PLAIN, _RELATION, _BETWEEN = len(features.PLAIN), len(features.RELATION), len(features.BETWEEN)


@step
def plain(row: Record, figures: Ints, mark: Members, profile: Floats, phi: Floats, out: Answers) -> None:
    """The mark is every object, with the modifier's level and its unlikeness, which is negative for a named colour.

    The literal listener takes what is unknown for false if `sign` is set, as it is where anything has the modifier.
    """
    for i in range(len(out.levels)):
        g = figures[out.first + i]
        level, unlikeness = mark.levels[g], mark.shares[g]
        out.levels[i] = level
        if len(out.weights) and not len(out.theta):
            out.weights[i] = level >= (HOLDS if row.sign else UNKNOWN)
        elif len(out.weights) and (level > FALSE or row.soft):
            phi[_PROFILE], phi[_PROFILE + 1], phi[_PROFILE + 2] = 1.0, level == CLEAR, level >= HOLDS
            phi[_PROFILE + 3], phi[_PROFILE + 4] = abs(unlikeness), unlikeness < 0 and level == CLEAR
            own = weight(phi, _PROFILE, _PLAIN, out.theta, out.tape, i, -1, -1)
            out.weights[i] = own * math.exp(logit(out.theta, profile[g]))


@inlined
def relation(
    world: World, row: Record, figures: Ints, mark: Members, sights: Records, phi: Floats, out: Answers
) -> None:
    things, starts, column = world.things, world.starts, max(row.entry, 0)
    for i in range(len(out.levels)):
        figure, nearest = figures[out.first + i], math.inf
        g, neighbours = things[figure], starts[figure + 1] - starts[figure]
        for tried in range(min(len(mark.objects), neighbours)):
            j = tried
            if len(mark.objects) > neighbours:  # of a great many landmarks, those within its reach
                j = find(mark.objects, 0, len(mark.objects), world.figures[starts[figure] + tried])
            if j < 0 or mark.levels[j] < row.least:
                continue
            item = item_of(starts, world.figures, figure, mark.objects[j])
            if item < 0:
                continue
            landmark = mark.objects[j]
            h, p, own = things[landmark], world.pairs[item], int(world.truths[item, column])
            if figure != landmark and (row.entry < 0 or row.distance > 0):
                own = _level(row, sights, g, h, p, own)
            level = min(own, int(mark.levels[j]))
            if level > out.levels[i] or (level == out.levels[i] and row.only >= 0 and p.gap < nearest):
                out.levels[i], row.witness, nearest = level, landmark, p.gap
            if len(out.weights) and not len(out.theta) and own >= UNKNOWN:
                holders = 0  # which matters only in weighing one landmark against another
                for other in range(starts[landmark], starts[landmark + 1] * (len(mark.objects) > 1)):
                    rival, tabulated = world.figures[other], int(world.truths[other, column])
                    holders += (
                        rival != landmark
                        and _level(row, sights, things[rival], h, world.pairs[other], tabulated) >= UNKNOWN
                    )
                out.weights[i] += mark.shares[j] / max(holders, 1)
            elif len(out.weights) and len(out.theta) and (own > FALSE or row.soft) and own >= row.least:
                for feature in range(_RELATION):
                    phi[feature] = feature == _PAIR - 1
                if figure != landmark:
                    pair_features(phi, g, h, p, world.frames[0].viewer_heading)
                    phi[_PAIR], phi[_PAIR + 1], phi[_PAIR + 2] = 1.0, own == CLEAR, own >= HOLDS
                    if row.entry == BY_VIEWER:
                        phi[_PAIR + 3] = p.within == CLEAR
                        _aim(phi, row.way, sights, g, h)
                out.weights[i] += mark.shares[j] * weight(phi, 0, _RELATION, out.theta, out.tape, i, j, -1)


@step
def _heading(sight: Record, h: Record) -> complex:
    """Which way the viewer looks at the landmark."""
    offset = h.centre - sight.spot
    if (
        sight.posed
        and h.space == ROOM
        and norm(offset) > h.length
        and dot(offset, sight.heading) < AHEAD * norm(offset)
    ):
        return toward(offset)
    return complex(sight.heading)


@step
def _level(row: Record, sights: Records, g: Record, h: Record, p: Record, tabulated: int) -> int:
    level = tabulated
    if row.entry == BY_VIEWER:
        level = FALSE if len(sights) else UNKNOWN
        for which in range(len(sights)):
            sight = sights[which]
            heading = _heading(sight, h)
            within = reach(h, heading) if row.lined else h.length  # as in a doorway
            at_it = sight.posed and h.space == ROOM and norm(h.centre - sight.spot) <= within
            sure = (
                len(sights) == 1
                and sight.settled
                and heading == sight.heading
                and not (at_it and row.way.real != 0)
            )
            if row.lined and g.seat and h.table:
                own = directions.table_side(g, h, p, heading * row.way)
            else:
                own, sure = directions.seen_side(g, h, p, heading, row.way), sure and not row.lined
            level = max(level, min(own, CLEAR if sure else HOLDS))
            if not sight.posed or g.space == IMAGE:  # people often misstate their view
                level = max(level, DOUBTFUL)
    elif row.entry == BY_LANDMARK:
        level = directions.own_side(g, h, p, row.way)
    elif row.entry == BY_COMPASS:
        level = max(directions.compass(g, h, p, row.way), DOUBTFUL if g.space == ROOM else FALSE)
    elif row.entry == WITHIN:
        level = CLEAR if p.gap <= row.distance else DOUBTFUL if p.gap <= 1.1 * row.distance else FALSE
    if row.distance > 0 and row.entry != WITHIN:
        level = min(CLEAR if row.entry == AS_FAR_AS else level, directions.as_far_as(g, h, p, row.distance))
    return level if together(g, h) else min(level, HOLDS if g.space == ROOM else DOUBTFUL)


@step
def _aim(phi: Floats, way: complex, sights: Records, g: Record, h: Record) -> None:
    """How well the figure lies that way from the landmark, in each of the `FRAMES` that people may be using."""
    offset, two_people = (g.centre - h.centre) * (1 / g.unit), len(sights) == 2 and sights[0].posed
    for frame in range(_FRAMES):
        heading = 0j
        if frame == 0 and not two_people:
            for which in range(len(sights)):
                heading += _heading(sights[which], h) * (1 / len(sights))
        elif frame >= 5 and two_people:
            heading = _heading(sights[frame - 5], h)
        elif frame == 1 and not len(sights):  # in the middle of a room there is no one way to face it
            outward = min(norm(complex(h.along, h.across)) / OFF_CENTRE, 1.0)
            heading = h.heading * (1.0 if h.front != 0 else outward)
        elif frame < 5 and not len(sights):
            halfway = (g.centre + h.centre) * 0.5 - h.middle
            heading = -h.front if frame == 2 else g.heading if frame == 3 else toward(halfway)
        along = dot(offset, heading * way)
        if along != 0:
            phi[_PAIR + 4 + frame] = along / (norm(offset) + 0.1)
            phi[_PAIR + 4 + _FRAMES + frame] = squash(2 * along)


@step
def between(
    things: Records, row: Record, figures: Ints, first: Members, second: Members, phi: Floats, out: Answers
) -> None:
    for i in range(len(out.levels)):
        figure, to_first = figures[out.first + i], -1.0
        for _ in range(min(ENDS, len(first.objects))):
            j, to_first = _next_nearest(things, first, figure, to_first)
            to_second = -1.0
            for _ in range(min(ENDS, len(second.objects))):
                k, to_second = _next_nearest(things, second, figure, to_second)
                one, other = first.objects[j], second.objects[k]
                g, a, b = things[figure], things[one], things[other]
                itself = one in (figure, other) or figure == other
                own, along, aside = nearness.between(g, a, b)
                own = (
                    FALSE
                    if itself
                    else own
                    if together(g, a) and together(g, b) and together(a, b)
                    else min(own, HOLDS)
                )
                level = min(own, int(first.levels[j]), int(second.levels[k]))
                if level > out.levels[i]:
                    out.levels[i], row.witness = level, one
                share = first.shares[j] * second.shares[k]
                if len(out.weights) and not len(out.theta):
                    out.weights[i] += share * (own >= UNKNOWN)
                elif len(out.weights) and (own > FALSE or row.soft):
                    to_a, to_b = (a.centre - g.centre) * (1 / g.unit), (b.centre - g.centre) * (1 / g.unit)
                    nearer, farther = min(norm(to_a), norm(to_b)) + 0.3, max(norm(to_a), norm(to_b)) + 0.3
                    phi[0], phi[1], phi[2] = 1.0, own == CLEAR, own >= HOLDS
                    phi[3], phi[4] = math.log(1 + 2 * abs(along - 0.5)), math.log(1 + aside)
                    phi[5], phi[6] = math.log(1 + norm(to_a - to_b)), -dot(to_a, to_b) / (nearer * farther)
                    phi[7], phi[8], phi[9] = math.log(nearer), math.log(farther), itself
                    out.weights[i] += share * weight(phi, 0, _BETWEEN, out.theta, out.tape, i, j, k)


@step
def _next_nearest(things: Records, mark: Members, figure: int, after: float) -> tuple[int, float]:
    """Which landmark is nearest to the figure, of those farther than `after`, and how far it is.

    Those that are ruled out come last.
    """
    found, least = 0, math.inf
    for j in range(len(mark.objects)):
        apart = norm(things[mark.objects[j]].centre - things[figure].centre) + 1e-9 * j
        apart = apart if mark.levels[j] > FALSE else 1e9 + j
        if after < apart < least:
            found, least = j, apart
    return found, least
