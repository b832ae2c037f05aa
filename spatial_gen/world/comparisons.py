"""Superlatives and ordinals: their wordings, and what each measures.

A measure is counted in steps that a person can just see, so two objects less than a step apart are tied. People
differ on what to measure (a box's volume or its face, its centre or its edge), so each has two readings, and a
claim is clear only where both give it. A measure returns the two readings, the step, and whether it makes sense to
say it of that object. A reading of NaN is unknown.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from spatial_gen.arrays import Floats, Record, Records
from spatial_gen.compiled import kernel, step, switch
from spatial_gen.world.pairs import remoteness
from spatial_gen.world.relations import EVERYWHERE
from spatial_gen.world.scene import Space
from spatial_gen.world.things import ELONGATED, IMAGE, MAP, norm, reach, toward

SIZE_STEP = math.log(1.25)  # in each dimension: 1.6 times the area, and twice the volume
POSITION_STEP = 0.25  # of the objects' scale: 15 cm between chairs
SHADE_STEP = 0.22  # of the way from black to white

Reading: TypeAlias = tuple[float, float, float, bool]


@step
def _whole(g: Record) -> bool:
    """A scan often catches only the back of a seat. It then floats or is flat, and its size says nothing."""
    partial = g.bottom > 0.35 * g.top or g.width < 0.5 * g.length or g.height < 0.6 * g.width
    return not (g.seat and g.soft and g.measured and partial)


@step
def bulk(g: Record, frame: Record, lightness: float) -> Reading:
    if g.length == 0 or g.crowd:
        return math.nan, math.nan, SIZE_STEP, False
    hair = g.unit / 50
    plan = (g.area if g.area > 0 else g.length * hair) + hair * hair
    # Nobody sees how thick a window or a picture is.
    thickened = max(0.15 * g.size / (min(g.width, g.height) + hair), 1.0)
    volume = math.log(plan * (g.height + hair) * thickened) / 3 if g.measured else math.log(plan) / 2
    face = math.log(plan) / 2 if (g.furniture and not g.bare) or g.space == MAP else math.log(g.size)
    return (
        volume,
        face,
        SIZE_STEP,
        g.area + g.height > 0 and _whole(g) and not (g.person and g.space == IMAGE),
    )


@step
def stature(g: Record, frame: Record, lightness: float) -> Reading:
    if not (g.measured or g.space == IMAGE):
        return math.nan, math.nan, SIZE_STEP, False
    height = g.y1 - g.y0 if g.space == IMAGE else g.height
    standing = g.top if g.furniture and g.measured else height
    upright = height > g.length / 3 and not g.shell and _whole(g)
    return math.log(standing + g.unit / 10), math.log(height + g.unit / 10), SIZE_STEP, upright


@step
def length(g: Record, frame: Record, lightness: float) -> Reading:
    reading = math.log(g.length + g.unit / 10) if g.length > 0 else math.nan
    return (
        reading,
        reading,
        SIZE_STEP,
        g.length > ELONGATED * g.width and g.length > 1.3 * g.height and not (g.seat and g.namesakes > 3),
    )


@step
def shade(g: Record, frame: Record, lightness: float) -> Reading:
    """`lightness` is negative where it comes from a colour's name, which is then the thing to say."""
    return abs(lightness), abs(lightness), SHADE_STEP, lightness > 0


@step
def elevation(g: Record, frame: Record, lightness: float) -> Reading:
    if not g.measured:
        return math.nan, math.nan, g.unit, False
    return g.level, g.bottom, max(0.4 * g.height, 0.15 * g.unit), not (g.furniture or g.wall)


@step
def _from_spot(g: Record, spot: complex, fair: bool) -> Reading:
    if g.space == IMAGE:  # what is nearer stands lower in the picture, and is larger
        return 2 * g.y0 / g.unit, -math.log(g.size), 0.4, g.grounded and fair
    offset = g.centre - spot
    return (
        remoteness(g, max(norm(offset) - reach(g, toward(offset)), 0.0)),
        remoteness(g, norm(offset)),
        1.0,
        fair,
    )


@step
def from_speaker(g: Record, frame: Record, lightness: float) -> Reading:
    posed = frame.viewer_heading != 0
    return _from_spot(g, frame.viewer if posed else frame.addressee, posed or g.space == IMAGE)


@step
def from_addressee(g: Record, frame: Record, lightness: float) -> Reading:
    """Where a scene has one pose only, "you" stand there; a speaker then says "me"."""
    posed = frame.addressee_heading != 0
    return _from_spot(g, frame.addressee if posed else frame.viewer, posed)


MEASURES = (bulk, stature, length, shade, elevation, from_speaker, from_addressee)
_measure = switch(MEASURES)


@kernel
def tabulate(things: Records, frames: Records, colors: Records, readings: Floats) -> None:
    """Fill in (measures, objects, 4) `readings`. `colors` are those of a `Palette`."""
    for measure in range(len(readings)):
        for g in range(len(things)):
            one, other, least, fair = _measure(measure, things[g], frames[0], colors[g].lightness)
            readings[measure, g, 0], readings[measure, g, 1] = one, other
            readings[measure, g, 2], readings[measure, g, 3] = least, fair


@dataclass(frozen=True)
class Comparison:
    """A superlative, and its ordinals up to `ranks`.

    In a wording, "{noun}" is the noun with its plain adjectives and "{nth}" is "second", "third" and so on.
    `of_two` is what people say of two objects. The lowest `sign * measure` comes first or, without a measure,
    whatever lies farthest that `way` from a line of sight: 1 is ahead and 1j left. With neither, it is the middle one.
    One that has both goes by its measure in a picture, or if it is `personal` and the viewer has a place.
    One that is `lined` is said only of objects in a row.
    """

    name: str
    spaces: tuple[Space, ...]
    family: str
    wording: str
    of_two: str
    ordinal: str
    ranks: int
    measure: Callable[[Record, Record, float], Reading] | None = None
    sign: int = 1
    way: complex = 0j
    personal: bool = False
    lined: bool = False


def _adjective(
    name: str,
    of_two: str,
    spaces: tuple[Space, ...],
    measure: Callable[..., Reading] | None,
    sign: int,
    ranks: int = 1,
) -> Comparison:
    wordings = f"{name} {{noun}}", f"{of_two} {{noun}}", f"{{nth}} {name} {{noun}}"
    return Comparison(name, spaces, name, *wordings, ranks, measure, sign)


def _end(
    name: str, of_two: str, end: str, spaces: tuple[Space, ...], way: complex, family: str
) -> Comparison:
    wordings = f"{name} {{noun}}", of_two, f"{{nth}} {{noun}} from the {end}"
    if end in ("front", "back"):
        return Comparison(name, spaces, family, of_two, *wordings[1:], 1, from_speaker, -int(way.real), way)
    return Comparison(name, spaces, family, *wordings, 10, way=way)


def _in_depth(name: str, way: complex, start: str = "") -> Comparison:
    """With a `start` to count from, it is the end of a row."""
    family, wording = "backmost" if way.real > 0 else "frontmost", f"{{noun}} {name}"
    ordinal = f"{{nth}} {{noun}} from {start}" if start else f"{{nth}} {wording}"
    return Comparison(
        name,
        _ROOM,
        family,
        wording,
        wording,
        ordinal,
        10 if start else 1,
        way=way / abs(way),
        lined=bool(start),
    )


def _person(name: str, of_two: str, measure: Callable[..., Reading], sign: int) -> Comparison:
    wordings = f"{{noun}} {name}", f"{{noun}} {of_two}", f"{{noun}} {{nth}} {name}"
    return Comparison(name, EVERYWHERE, name, *wordings, 2, measure, sign, -sign, personal=True)


_ROOM: tuple[Space, ...] = ("room",)
_SEEN: tuple[Space, ...] = ("room", "image")

COMPARISONS = {
    comparison.name: comparison
    for comparison in (
        _adjective("largest", "larger", EVERYWHERE, bulk, -1, ranks=2),
        _adjective("smallest", "smaller", EVERYWHERE, bulk, 1, ranks=2),
        _adjective("tallest", "taller", _ROOM, stature, -1),
        _adjective("shortest", "shorter", _ROOM, stature, 1),
        _adjective("longest", "longer", ("room", "map"), length, -1),
        _adjective("darkest", "darker", _ROOM, shade, 1),
        _adjective("lightest", "lighter", _ROOM, shade, -1),
        _adjective("highest", "higher", _ROOM, elevation, -1, ranks=5),
        _adjective("lowest", "lower", _ROOM, elevation, 1, ranks=5),
        _adjective("middle", "middle", EVERYWHERE, None, 1),
        _end("leftmost", "{noun} on the left", "left", _SEEN, 1j, "leftmost or rightmost"),
        _end("rightmost", "{noun} on the right", "right", _SEEN, -1j, "leftmost or rightmost"),
        _end("frontmost", "{noun} at the front", "front", _SEEN, -1, "frontmost"),
        _end("backmost", "{noun} at the back", "back", _SEEN, 1, "backmost"),
        _in_depth("at the far end", 1, "the far end"),
        _in_depth("at the near end", -1, "the near end"),
        _in_depth("on the far side", 1),
        _in_depth("on the near side", -1),
        _in_depth("at the far left corner", 1 + 1j),
        _in_depth("at the far right corner", 1 - 1j),
        _in_depth("at the near left corner", -1 + 1j),
        _in_depth("at the near right corner", -1 - 1j),
        _end("topmost", "top {noun}", "top", ("image",), 1, "topmost"),
        _end("bottommost", "bottom {noun}", "bottom", ("image",), -1, "bottommost"),
        _end("northernmost", "northern {noun}", "north", ("map",), 1, "compass end"),
        _end("southernmost", "southern {noun}", "south", ("map",), -1, "compass end"),
        _end("easternmost", "eastern {noun}", "east", ("map",), -1j, "compass end"),
        _end("westernmost", "western {noun}", "west", ("map",), 1j, "compass end"),
        _person("closest to me", "closer to me", from_speaker, 1),
        _person("farthest from me", "farther from me", from_speaker, -1),
        _person("closest to you", "closer to you", from_addressee, 1),
        _person("farthest from you", "farther from you", from_addressee, -1),
    )
}
