"""Superlatives and ordinals: by a measure, along a line of sight, or from the middle. See `rows`.

A comparison's truth is that of its first case: all the counted candidates, seen as the text says. A listener also
tries the parts of them that a text may mean without saying so and, unless the view is settled, other ways of looking.
"""

import math

from spatial_gen.arrays import Floats, Ints, Record, Records
from spatial_gen.compiled import step
from spatial_gen.listener import features
from spatial_gen.listener.features import squash
from spatial_gen.listener.limits import CROWDED, ELEVATION, can_follow
from spatial_gen.listener.prominence import is_prominent, skip_specks
from spatial_gen.listener.rows import ALONG_SIGHT, MIDDLE, Answers, Members, Workspace, logit, weight
from spatial_gen.listener.sights import (
    FACING_THE_GROUP,
    FROM_A_DOOR,
    FRONT_OF_THE_GROUP,
    NO_SIGHT,
    SPEAKERS,
    STATED,
    STATED_GROUP,
    look_at,
)
from spatial_gen.listener.standing import (
    EYE,
    LEAST,
    MOST,
    ONE,
    OTHER,
    count_in,
    judge,
    stand,
    standing_features,
)
from spatial_gen.world.comparisons import POSITION_STEP
from spatial_gen.world.groups import clusters
from spatial_gen.world.index import World
from spatial_gen.world.levels import CLEAR, DOUBTFUL, FALSE, HOLDS, UNKNOWN
from spatial_gen.world.pairs import centre_distance
from spatial_gen.world.rooms import STAND_BACK
from spatial_gen.world.things import IMAGE, dot, norm, reach, toward

MOST_MEMBERS = 40  # among more objects than this, a text cannot leave its group unsaid
ASKEW = (
    0.3  # what doubt about one's heading does to a position, for each unit that it is off the group's middle
)
LEVEL_WITH = 0.1  # steps of height, within which things lie side by side

_ALL = -1  # the first part; then come each cluster, the prominent ones, and those with each label
_PROFILE, _SIGHTS, _COMPARISON = len(features.PROFILE), len(features.SIGHTS), len(features.COMPARISON)
_STANDING = _PROFILE + len(features.CASE)


@step
def comparison(
    world: World, row: Record, group: Members, sights: Records, work: Workspace, out: Answers
) -> None:
    things, standings, places, phi, look = world.things, work.standings, work.places, work.phi, work.looks[0]
    count, lead = count_in(group.objects, group.levels, standings, work.members), 0.0
    if row.least == CLEAR and row.entry >= 0 and _are_alike(work.measured[row.entry], work.members[:count]):
        return
    frame, pictured, largest = world.frames[0], things[0].space == IMAGE, 0.0
    if pictured and row.entry < 0:
        count, largest = skip_specks(things, frame, group.objects, standings, work.members, count)
    listening, sighted = len(out.theta) > 0 and row.only < 0, row.entry == ALONG_SIGHT
    given = sights[0].kind if len(sights) else NO_SIGHT
    settled = not sighted or (len(sights) == 1 and given <= SPEAKERS)
    free = listening and sighted and not (len(sights) and (sights[0].posed or (settled and given == STATED)))
    varied, found = listening and (row.entry < 0 or pictured) and 2 < count <= MOST_MEMBERS, 0
    if varied and row.entry < 0:
        found = clusters(things, work.members, count, work.readings[0], work.clusters)
    for part in range(_ALL, found + 1 + count if varied else 0):
        members = work.part[
            : _choose(
                world, group.objects, work.members[:count], part, work.clusters[:found], standings, work.part
            )
        ]
        if part > _ALL and not 1 < len(members) < count:
            continue
        for tried in range(max(len(sights) + 4 * free, 1) if sighted and listening else 1):
            look.kind, look.heading, look.spot, look.settled, look.posed = NO_SIGHT, 1j, 0j, False, False
            if sighted and tried < len(sights):
                work.looks[0] = sights[tried]
            elif free:
                look_at(things, world.frames[0].turn, members, FACING_THE_GROUP + tried - len(sights), look)
            unsaid = FROM_A_DOOR <= look.kind < NO_SIGHT and look.kind != FACING_THE_GROUP
            if look.heading == 0 or (
                unsaid and (part > _ALL or (given <= STATED_GROUP and look.kind != FRONT_OF_THE_GROUP))
            ):
                continue
            least = _read(things, row, group.objects, members, work.measured, look, work.readings)
            deciding = part == _ALL and tried == 0
            if deciding:
                winner, lead = judge(
                    things,
                    group.objects,
                    group.levels,
                    work.readings,
                    standings,
                    row.rank,
                    places,
                    sighted and not pictured,
                )
                if row.entry < 0 or row.entry == ELEVATION:
                    row.lead = (
                        lead * least / (EYE * things[group.objects[0]].unit) / (1 + (row.entry == MIDDLE))
                    )
                elif (
                    row.entry < ELEVATION
                    and things[members[0]].seat
                    and things[members[0]].namesakes >= CROWDED
                ):
                    row.lead = lead  # they differ in size and shade mostly by how they were measured
                if (
                    winner >= 0
                    and standings[winner].level == CLEAR
                    and not can_follow(things, row, group, members, winner, work, look)
                ):
                    standings[winner].level = HOLDS
                for answer in range(len(out.levels)):
                    level = standings[out.first + answer].level
                    if level == CLEAR and not is_prominent(
                        things[group.objects[out.first + answer]], largest, frame
                    ):
                        level = HOLDS
                    out.levels[answer] = level if settled or level == FALSE else UNKNOWN
                    if len(out.weights) and not len(out.theta):
                        out.weights[answer] = out.levels[answer] >= UNKNOWN
            if not len(out.theta):
                return
            flat = row.entry == ELEVATION and places[ONE, MOST] - places[ONE, LEAST] < LEVEL_WITH
            if flat:
                _read_as_page(things, frame, row.sign, group.objects, work.readings)
            for reading in range(ONE, 0 if deciding and not flat else OTHER + 1):
                stand(work.readings, reading, len(group.objects), standings, row.rank, places)
            _case_features(phi[_PROFILE:], things, members, look, places, row.among)
            case = phi[_PROFILE + _SIGHTS :]
            case[1], case[2] = (
                2 * (part > _ALL),
                work.clusters[part].separation if _ALL < part < found else 0.0,
            )
            case[3], case[4] = part > found, part == found
            for answer in range(len(out.levels)):
                i = out.first + answer
                if out.levels[answer] > FALSE or row.soft:
                    level, outside = (
                        int(out.levels[answer]) if deciding else DOUBTFUL,
                        standings[i].counted and not standings[i].inside,
                    )
                    standing_features(
                        phi[_STANDING:], work.readings, OTHER, i, places, row.rank, level, lead, count
                    )
                    phi[_STANDING - 1], phi[_STANDING + 6] = outside, not standings[i].counted
                    side = _side(things[group.objects[i]], frame, look, row.way) if sighted else 0.0
                    phi[_STANDING - 3], phi[_STANDING - 2] = 2 * side, squash(6 * side)
                    for feature in range(_STANDING + 7, _COMPARISON if outside else 0):
                        phi[feature] = 0.0
                    out.weights[answer] += weight(
                        phi, _PROFILE, _COMPARISON, out.theta, out.tape, answer, -1, -1
                    )
    for answer in range(len(out.weights)):
        out.weights[answer] *= math.exp(logit(out.theta, work.profile[group.objects[out.first + answer]]))


@step
def _are_alike(measured: Floats, members: Ints) -> bool:
    """Whether a measure is clear of none: they are within a step of each other, or it makes sense of none."""
    least, most, finest, fair = math.inf, -math.inf, math.inf, False
    for i in range(len(members)):
        g = members[i]
        mean = (measured[g, 0] + measured[g, 1]) / 2
        least, most, finest = min(least, mean), max(most, mean), min(finest, measured[g, 2])
        fair |= measured[g, 3] != 0
    return not fair or most - least < 0.99 * finest


@step
def _choose(
    world: World,
    objects: Ints,
    counted: Ints,
    part: int,
    found: Records,
    standings: Records,
    members: Ints,
) -> int:
    """Mark and list the counted candidates that are in a part. Returns how many."""
    things, frame = world.things, world.frames[0]
    number, largest, example = 0, 0.0, max(part - len(found) - 1, 0)
    label = things[counted[example]].label
    for i in range(len(counted) if part >= len(found) else 0):
        largest = max(largest, things[counted[i]].size)
        if i < example and things[counted[i]].label == label:  # that label has had its turn
            return 0
    for i in range(len(objects)):
        g, inside = things[objects[i]], part == _ALL
        if part >= len(found):
            inside = (
                g.label == label
                if part > len(found)
                else g.space == IMAGE and is_prominent(g, largest, frame)
            )
        elif part > _ALL:
            for place in range(found[part].start, found[part].end):
                inside = inside or counted[place] == objects[i]
        standings[i].inside, members[number] = inside and standings[i].counted, objects[i]
        number += standings[i].inside
    return number


@step
def _read(
    things: Records,
    row: Record,
    objects: Ints,
    members: Ints,
    measured: Floats,
    look: Record,
    readings: Floats,
) -> float:
    """Fill in every candidate's two readings, in steps that suit the members that take part. Returns the step."""
    way, share = look.heading * row.way, 1 / len(members)
    centre, level, least, away, askew, spot = 0j, 0.0, 0.0, 0.0, 0.0, look.spot
    for i in range(len(members) if look.kind <= STATED_GROUP and not look.posed else 0):
        g = things[members[i]]  # one steps back until all of them are in view
        spot -= look.heading * max(STAND_BACK * g.unit - dot(g.centre - spot, look.heading), 0.0)
    for i in range(len(members)):
        g = things[members[i]]
        if row.entry >= 0:
            least += share * measured[row.entry, members[i], 2]
        else:  # in a picture, only what is over another is "top"
            least += share * (
                reach(g, way) if g.space == IMAGE and row.way.real != 0 else POSITION_STEP * g.scale
            )
            centre, level, away = (
                centre + g.centre * share,
                level + g.level * share,
                away + norm(g.centre - spot) * share,
            )
    for i in range(len(members) if row.entry == ALONG_SIGHT and not look.posed else 0):
        askew += share * ASKEW * abs(dot(things[members[i]].centre - centre, way * 1j))
    least = max(least, askew)
    for i in range(len(objects)):
        g = things[objects[i]]
        offset = g.centre - spot
        if row.entry >= 0:
            one, other = (
                row.sign * measured[row.entry, objects[i], 0],
                row.sign * measured[row.entry, objects[i], 1],
            )
        elif row.entry == MIDDLE:  # from the centre, and how one-sided the others are
            pull, up = 0j, 0.0
            for j in range(len(members) if len(members) <= MOST_MEMBERS else 0):
                h = things[members[j]]
                apart = centre_distance(g, h) + 1e-12
                pull, up = pull + (h.centre - g.centre) * (1 / apart), up + (h.level - g.level) / apart
            one = norm(complex(norm(g.centre - centre), g.level - level))
            other = 3 * least * norm(complex(norm(pull), up))
        elif g.space == IMAGE:  # by its centre, and by its trailing edge; a crowd reaches to its leading edge
            one = -dot(g.centre, way) - g.crowd * reach(g, way)
            other = one + (0.0 if g.crowd else reach(g, way))
        elif row.way.real * row.way.imag != 0:  # a corner: mostly by depth, and mostly by side
            ahead, aside = (
                dot(offset, look.heading) * row.way.real,
                dot(offset, look.heading * 1j) * row.way.imag,
            )
            one, other = -1.4 * ahead - 0.6 * aside, -0.6 * ahead - 1.4 * aside
        else:  # along the line of the shoulders, and in perspective
            one = -dot(offset, way)
            other = -row.way.real * norm(offset) if row.way.real != 0 else -dot(toward(offset), way) * away
        readings[ONE, i], readings[OTHER, i] = one / least, other / least
    return least


@step
def _read_as_page(things: Records, frame: Record, sign: int, objects: Ints, readings: Floats) -> None:
    """Of things that lie side by side, the "top" one is the farthest from whoever is spoken to."""
    heading = frame.addressee_heading if frame.addressee_heading != 0 else frame.viewer_heading
    for i in range(len(objects)):
        g = things[objects[i]]
        readings[ONE, i] = readings[OTHER, i] = sign * dot(g.centre, heading) / (POSITION_STEP * g.unit)


@step
def _side(g: Record, frame: Record, look: Record, way: complex) -> float:
    """How far that way an object lies in the field of view, from -1 to 1."""
    way *= look.heading
    if g.space == IMAGE and frame.extent != 0:
        return 2 * dot(g.centre, way) / abs(dot(frame.extent, way))
    return dot(toward(g.centre - look.spot), way)


@step
def _case_features(
    phi: Floats, things: Records, members: Ints, look: Record, places: Floats, among: int
) -> None:
    """Write those of `CASE` that follow from the look and from the size of the part."""
    for kind in range(_SIGHTS):
        phi[kind] = kind == look.kind
    ahead, breadth = math.inf, max(places[ONE, MOST] - places[ONE, LEAST], 0.0)
    for i in range(len(members)):
        ahead = min(ahead, dot(things[members[i]].centre - look.spot, look.heading) / things[members[i]].unit)
    phi[_SIGHTS], phi[_SIGHTS + 5] = look.settled, 2 * (len(members) == among)
    phi[_SIGHTS + 6], phi[_SIGHTS + 7] = len(members) % 2, len(members) == 2
    seen = look.kind != NO_SIGHT
    phi[_SIGHTS + 8], phi[_SIGHTS + 9] = seen * math.log(1 + breadth), seen * squash(ahead)
