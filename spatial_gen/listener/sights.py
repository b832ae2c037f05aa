"""Lines of sight: the ones that a text sets, and the ones that people take when it sets none."""

import numpy as np

from spatial_gen.arrays import Ints, Record, Records
from spatial_gen.compiled import kernel, step
from spatial_gen.listener import features
from spatial_gen.listener.rows import SIGHT, Sets, members_of, one_set
from spatial_gen.world.index import Index
from spatial_gen.world.levels import UNKNOWN
from spatial_gen.world.rooms import facing, standpoint
from spatial_gen.world.things import norm
from spatial_gen.world.things import toward as unit_vector

# The kinds of sight, as in `features.SIGHTS`.
STATED, STATED_GROUP, SPEAKERS, ADDRESSEES, FROM_A_DOOR, FACING_A_LANDMARK = range(6)
FACING_THE_GROUP, FRONT_OF_THE_GROUP, TOWARD_THE_GROUP, FROM_THE_FAR_SIDE, NO_SIGHT = range(
    6, len(features.SIGHTS)
)

MOST_FACED = 6  # objects that a vague landmark is tried as, one by one
AFAR = 1000  # times the scene's span: where one stands to see a picture or a map without perspective

NO_SIGHTS: Records = np.zeros(0, SIGHT)
_NO_SHARES = np.zeros(0)
_Sight = tuple[complex, complex, int, bool, bool]


def from_south(index: Index, settled: bool = True) -> Records:
    """As one looks at a picture or a map."""
    in_picture = index.space == "image"
    spot = -1j * AFAR * (float(index.frame["span"][0]) + 1)
    return np.array([(1j, spot, SPEAKERS if in_picture else STATED, settled, in_picture)], SIGHT)


def of_poses(index: Index, whose: str = "") -> Records:
    """The scene's own, or only the "speaker"'s or the "addressee"'s. A scene's only pose serves for both."""
    frame = index.frame[0]
    poses = {"speaker": ("viewer", SPEAKERS), "addressee": ("addressee", ADDRESSEES)}
    found = {
        name: (frame[f"{field}_heading"], frame[field], kind, True, True)
        for name, (field, kind) in poses.items()
        if frame[f"{field}_heading"]
    }
    if not found:
        return NO_SIGHTS if index.space == "room" else from_south(index, index.space == "image")
    if len(found) == 1 or whose:
        heading, spot, *_ = found.get(whose) or next(iter(found.values()))
        return np.array([(heading, spot, STATED if len(found) > 1 else SPEAKERS, True, True)], SIGHT)
    return np.array(list(found.values()), SIGHT)


@step
def look_at(things: Records, turn: complex, members: Ints, kind: int, sight: Record) -> None:
    """Write a sight of some objects together. Its heading is 0 where there is no sight of that kind."""
    g, front = things[members[0]], 0j
    centre, heading, settled = facing(things, turn, members)
    if kind == FROM_THE_FAR_SIDE:
        heading = 0j if settled else -heading
    elif kind == FRONT_OF_THE_GROUP:
        for i in range(len(members)):
            front += things[members[i]].front
        heading, settled = -unit_vector(front) if norm(front) > 0.5 else 0j, norm(front) > 0.8 * len(members)
    spot = standpoint(g, centre, heading)
    if kind == TOWARD_THE_GROUP:
        heading, spot, settled = (
            unit_vector(centre - g.middle) if norm(centre - g.middle) > g.unit / 10 else 0j,
            g.middle,
            False,
        )
    sight.kind, sight.heading, sight.spot, sight.settled, sight.posed = kind, heading, spot, settled, False


@kernel
def face(things: Records, frames: Records, sets: Sets, members: Ints, sights: Records) -> None:
    """Write the sight that "facing" sets, for each of the first sets. `members` is room to work in."""
    for number in range(len(sights)):
        faced, best, count = members_of(sets, number), 0, 0
        for i in range(len(faced.objects)):
            best = max(best, min(int(faced.levels[i]), UNKNOWN))
        for i in range(len(faced.objects)):
            members[count] = faced.objects[i]
            count += faced.levels[i] >= best
        if count:
            look_at(
                things, frames[0].turn, members[:count], STATED_GROUP if count > 1 else STATED, sights[number]
            )


def toward(index: Index, faced: Ints, each: bool = False) -> Records:
    """Facing some objects together and, if the text may mean any one of them, `each`."""
    alike, sights = np.zeros(len(faced), np.uint8), np.empty(1, SIGHT)
    face(index.things, index.frame, one_set(faced, alike, _NO_SHARES), np.empty(len(faced), np.int64), sights)
    if each and len(faced) > 1:
        return np.array(sights.tolist() + _facing_each(index, faced[:MOST_FACED].tolist(), STATED), SIGHT)
    return sights


def away_from(index: Index, behind: Ints) -> Records:
    """With one's back to any of some objects."""
    things = index.things.take(behind[:MOST_FACED])
    return np.array([(-g["heading"], g["centre"], STATED, g["faceable"], False) for g in things], SIGHT)


def between(index: Index, start: int, faced: Ints) -> Records:
    """Standing at one object and facing others."""
    centres = index.things["centre"]
    return np.array(
        [(_unit(centres[faced].mean() - centres[start]), centres[start], STATED, True, False)], SIGHT
    )


def unsaid(index: Index, objects: Ints, landmarks: list[int]) -> Records:
    """From the doors toward some objects, and facing the landmarks that the text mentions."""
    found = _facing_each(index, landmarks, FACING_A_LANDMARK)
    if doors := index.of_kind("door")[:2]:
        centres = index.things["centre"]
        middle = sum(centres[objects].tolist()) / len(objects)
        found[:0] = [
            (_unit(middle - door), door, FROM_A_DOOR, False, False) for door in map(centres.item, doors)
        ]
    return np.array(found, SIGHT) if found else NO_SIGHTS


def _facing_each(index: Index, objects: list[int], kind: int) -> list[_Sight]:
    things = index.things
    return [
        (things["heading"].item(g), things["spot"].item(g), kind, things["faceable"].item(g), False)
        for g in objects
    ]


def _unit(vector: complex) -> complex:
    return vector / abs(vector) if vector else 1j
