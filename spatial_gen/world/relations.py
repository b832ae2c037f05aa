"""Every relation: its name, its wording, where it applies and its truth. Add one here, and the rest follows."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from spatial_gen.arrays import Ints, Levels, Record, Records
from spatial_gen.compiled import kernel, switch
from spatial_gen.world import directions, nearness, pictures, support
from spatial_gen.world.levels import CLEAR, DOUBTFUL, HOLDS
from spatial_gen.world.pairs import REACH, centre_distance, distance, remoteness, scale
from spatial_gen.world.scene import Space
from spatial_gen.world.things import IMAGE, together

EVERYWHERE: tuple[Space, ...] = ("room", "image", "map")


@dataclass(frozen=True)
class Relation:
    """One way of placing a figure against a landmark.

    wording  "{}" stands for a landmark. One with words after its landmark takes only a bare noun.
    truth    Its level for a figure, a landmark and their pair, unless it is a direction, ranks or is "between".
    local    It holds only within `pairs.REACH` in the plan, so "a table" will do as its landmark.
    family   Relations that mirror each other share their learned weights under this name.
    frame    A direction's frame, and its `way` in that frame: 1 is ahead and 1j is left.
    sign     1 ranks the candidates from the landmark outwards, and -1 from afar, up to `ranks` places.
    spoken   False if it is only understood.
    seating  It is a side of a table, and is said only of the seats there.
    """

    name: str
    wording: str
    spaces: tuple[Space, ...]
    truth: Callable[[Record, Record, Record], int] | None = None
    local: bool = False
    family: str = ""
    frame: Literal["", "viewer", "landmark", "compass"] = ""
    way: complex = 0j
    sign: int = 0
    ranks: int = 1
    spoken: bool = True
    seating: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "family", self.family or self.name)


def _seen(name: str, wording: str, way: complex, family: str = "") -> Relation:
    return Relation(name, wording, ("room", "image"), family=family, frame="viewer", way=way)


def _side(side: str, way: complex, family: str) -> Relation:
    name = f"on the {side} side of"
    return Relation(name, f"{name} {{}}", ("room",), family=family, frame="viewer", way=way, seating=True)


def _own(name: str, wording: str, way: complex, family: str = "") -> Relation:
    return Relation(name, wording, ("room",), family=family, frame="landmark", way=way)


def _compass(point: str, way: complex) -> Relation:
    return Relation(f"{point} of", f"{point} of {{}}", ("map",), family="compass", frame="compass", way=way)


RELATIONS = {
    relation.name: relation
    for relation in (
        Relation("on", "on {}", ("room",), support.on, local=True),
        Relation("inside", "inside {}", ("room", "map"), support.inside, local=True),
        Relation("above", "above {}", ("room", "image"), support.above, local=True),
        Relation("below", "under {}", ("room", "image"), support.below, local=True),
        Relation("at", "at {}", ("room",), nearness.at, local=True),
        Relation("supporting", "with {} on it", ("room",), support.supporting, local=True),
        Relation("next to", "next to {}", EVERYWHERE, nearness.next_to, local=True),
        Relation("near", "near {}", EVERYWHERE, nearness.near, local=True),
        Relation("across from", "across from {}", ("room",), directions.across_from),
        Relation("facing", "facing {}", ("room",), directions.facing),
        Relation("holding", "holding {}", ("image",), pictures.holding, local=True),
        Relation("riding", "riding {}", ("image",), pictures.riding, local=True),
        Relation("wearing", "wearing {}", ("image",), pictures.wearing, local=True),
        Relation("sitting on", "sitting on {}", ("image",), pictures.touching, local=True, spoken=False),
        _seen("left of", "to the left of {}", 1j, "left or right of"),
        _seen("right of", "to the right of {}", -1j, "left or right of"),
        _seen("in front of", "in front of {}", -1),
        _seen("behind", "behind {}", 1),
        _side("left", 1j, "left or right of"),
        _side("right", -1j, "left or right of"),
        _side("near", -1, "in front of"),
        _side("far", 1, "behind"),
        _own("at the front of", "at the front of {}", 1),
        _own("at the back of", "at the back of {}", -1),
        _own("on the own left of", "on {}'s own left", 1j, "on the own side of"),
        _own("on the own right of", "on {}'s own right", -1j, "on the own side of"),
        _compass("north", 1),
        _compass("south", -1),
        _compass("east", -1j),
        _compass("west", 1j),
        Relation("within", "within {distance} of {}", ("room", "map"), spoken=False),
        Relation("between", "between {} and {}", EVERYWHERE),
        Relation("closest to", "closest to {}", EVERYWHERE, sign=1, ranks=3),
        Relation("farthest from", "farthest from {}", EVERYWHERE, sign=-1, ranks=1),
    )
}
BETWEEN = RELATIONS["between"]

_PICTURED = {each.truth for each in RELATIONS.values() if each.truth and each.spaces == ("image",)}
_TRUTHS = sorted(
    dict.fromkeys(each.truth for each in RELATIONS.values() if each.truth), key=_PICTURED.__contains__
)
_ELSEWHERE = len(_TRUTHS) - len(_PICTURED)  # the columns before those that only a picture needs
# Each relation's column in a table of truths.
COLUMNS = {name: _TRUTHS.index(relation.truth) for name, relation in RELATIONS.items() if relation.truth}
WIDTH = len(_TRUTHS)
_ON, _SUPPORTING = COLUMNS["on"], COLUMNS["supporting"]
_truth = switch(_TRUTHS)
_LOCAL = np.array(
    [any(each.local for each in RELATIONS.values() if each.truth is truth) for truth in _TRUTHS]
)


@kernel
def tabulate(
    things: Records, starts: Ints, figures: Ints, pairs: Records, truths: Levels, walls: Ints
) -> None:
    """Fill in the rest of each pair, and its level in (pairs, `WIDTH`) `truths`. `walls` is room to work in."""
    for landmark in range(len(things)):
        h, first, last, wall_count = things[landmark], starts[landmark], starts[landmark + 1], 0
        for item in range(first, last):
            if nearness.is_partition(things[figures[item]]) and pairs[item].gap <= REACH * h.scale:
                walls[wall_count], wall_count = figures[item], wall_count + 1
        run, nearest = first, math.inf
        for item in range(first, last):
            g, p = things[figures[item]], pairs[item]
            p.lag, apart = 1e9, distance(g, h, p)
            p.edge, p.centre = remoteness(g, apart), remoteness(g, centre_distance(g, h))
            if figures[item] != landmark:
                p.lag = apart / g.unit + 0.2
                p.rests = p.carries = p.within = DOUBTFUL
                if p.gap <= 0.1 * g.unit:
                    p.within = support.enclosure(g, h, p.cover)
                    p.rests = support.resting(g, h, p.gap, p.cover, p.covered)
                    p.carries = support.resting(h, g, p.gap, p.covered, p.cover)
                for wall in range(wall_count if p.gap <= REACH * scale(g, h) else 0):
                    p.walled_off = p.walled_off or nearness.parts(things[walls[wall]], g, h)
                # In different regions nothing is clear, and only heights can show that they share a floor.
                most = CLEAR if together(g, h) else HOLDS
                for column in range(WIDTH if h.space == IMAGE else _ELSEWHERE):
                    if most == CLEAR or not _LOCAL[column] or (g.measured and h.measured):
                        truths[item, column] = min(_truth(column, g, h, p), most)
            nearest = min(nearest, p.lag)
            if item + 1 == last or things[figures[item + 1]].label != g.label:
                for other in range(run, item + 1):
                    pairs[other].lag = pairs[other].lag / nearest
                run, nearest = item + 1, math.inf
    support.pile_up(things, starts, figures, pairs, truths[:, _ON], truths[:, _SUPPORTING])


@kernel
def find_bearers(things: Records, starts: Ints, figures: Ints, pairs: Records) -> None:
    """Note what each object rests on or in, for `support.resting`."""
    for landmark in range(len(things)):
        h = things[landmark]
        for item in range(starts[landmark], starts[landmark + 1]):
            g, p = things[figures[item]], pairs[item]
            if p.gap == 0 and g.measured and h.measured and figures[item] != landmark and together(g, h):
                on_top, on_tier = support.surfaces(g, h, p.cover, p.covered)
                g.on_table = (
                    g.on_table or (h.table and on_top == CLEAR) or support.at_table_top(g, h, p.cover)
                )
                if on_top >= HOLDS and not (h.furniture or h.fixture or h.shell or h.table or h.built_in):
                    g.piled_on = landmark + 1
                g.carried = g.carried or (max(on_top, on_tier) >= HOLDS and not h.shell)
                g.over_table = g.over_table or (h.table and p.cover > 0.5 and g.level > h.level)
                g.shelved = g.shelved or (on_tier == CLEAR and not h.soft)
                g.contained = g.contained or support.enclosure(g, h, p.cover) == CLEAR
