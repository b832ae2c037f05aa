"""A scene as records: one for each object, and one for the frame that they stand in.

Points and directions are complex numbers, so `offset * heading.conjugate()` is (ahead + left i) for someone
who looks along `heading`. Objects are sorted by what they are and moved to the scene's own centre, so that
nothing computed from them depends on a file's order or origin.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import get_args

import numpy as np
import shapely
from numpy.typing import NDArray

from spatial_gen.arrays import Floats, Ints, Record, Records, record_type
from spatial_gen.compiled import kernel, step
from spatial_gen.lexicon import LABELS
from spatial_gen.world.scene import Object, Pose, Scene, Space
from spatial_gen.world.traits import Trait, traits

ROOM, IMAGE, MAP = range(3)  # in the order of `Space`
DECIMALS = 6  # a micrometre: what a shift of the scene leaves in the coordinates is rounded away
MAP_UNIT = (4.0, 25.0)  # metres: what counts as "one object away" on a map, from a kiosk to a building
STRAY = (
    3.0  # lengths of a picture: if boxes reach farther, its extent is in other units and says nothing of them
)
ADJOINING = 0.5  # metres: the thickness of a shop front, between a shop and the hall that it opens on
ELONGATED = 2.0  # length over width, from which a thing has a long side
_ONLY_ON_MAPS = Trait.UNSEEN | Trait.BACKDROP  # in a room, a door is the best of landmarks
_ON_MAPS = Trait.VAGUE | _ONLY_ON_MAPS  # a map's "wall" or "table" carries nothing
_ROUNDING = 10.0**-DECIMALS
_FLOOR = Trait.FLOOR.value
_TRAITS = {name.lower(): trait.value for name, trait in Trait.__members__.items()}

THING = record_type(
    # Its middle, its long side and the way it faces (or 0). Then the middle of its room, and half that room's
    # length and breadth; the way one looks when facing it, and where one then stands.
    c16="centre axis front middle half heading spot",
    # `size` is the side of a square as large as its largest face, and `unit` the size of the scene's typical
    # object. `scale` is halfway between the two, by ratio. `along` and `across` run from -1 to 1 over its room.
    # The last four are units to the nearest wall and to the nearest that crosses it: sure walls, then any.
    f8="x0 y0 x1 y1 bottom top height level length width area size unit scale along across "
    "to_wall to_corner to_any_wall to_any_corner",
    # Objects with equal labels or regions have equal numbers, and region 0 is "none given". `floors` has a bit
    # for each region that some object shares with another region. `twin` is the object that it is a second box
    # of, or itself. `piled_on` is one more than the number of the loose object that it lies on, or 0.
    # `presumed` is for a map's object with no floor: the region of the only one that covers it, or -1 for several.
    i8="space label region presumed floors namesakes twin piled_on",
    # `measured`: its height is given. `upright`: its footprint is its bounds. `faceable`: "facing it" leaves no
    # doubt about the heading. The next six say what else it rests on or in. Then one for each `Trait`.
    b1=f"measured upright faceable crowd on_table carried over_table shelved contained footed {' '.join(_TRAITS)}",
)
# `turn` is the way the walls run. A heading of 0 means that the scene has no such pose.
# `amid` says that the viewer stands among the objects, with some behind.
FRAME = record_type(
    c16="turn viewer viewer_heading addressee addressee_heading extent", f8="unit span", b1="amid"
)


@step
def norm(vector: complex) -> float:
    return math.sqrt(vector.real * vector.real + vector.imag * vector.imag)


@step
def toward(vector: complex) -> complex:
    """The vector at length one, or +y if it has no length."""
    length = norm(vector)
    return complex(vector.real / length, vector.imag / length) if length > 0 else 1j


@step
def dot(vector: complex, way: complex) -> float:
    return vector.real * way.real + vector.imag * way.imag


@step
def reach(g: Record, way: complex) -> float:
    """How far an object extends from its centre in a direction."""
    turn = g.axis * way.conjugate()
    return float((g.length * abs(turn.real) + g.width * abs(turn.imag)) / 2)


@step
def together(g: Record, h: Record) -> bool:
    """Neither is known to be in a room or on a floor that the other is not."""
    return bool(g.region == h.region or g.region == 0 or h.region == 0 or (g.floors & h.floors) != 0)


@lru_cache(maxsize=1024)
def direction(degrees: float) -> complex:
    """The unit vector of a heading, exact at the right angles."""
    return complex(round(math.cos(math.radians(degrees)), 12), round(math.sin(math.radians(degrees)), 12))


def degrees_of(heading: complex) -> float:
    """To a tenth, from 0 up to 360."""
    return round(math.degrees(math.atan2(heading.imag, heading.real)), 1) % 360 + 0.0


@lru_cache(maxsize=LABELS)
def region_key(region: str) -> str:
    """
    >>> region_key("The  Kitchen")
    'kitchen'
    """
    return " ".join(region.casefold().split()).removeprefix("the ")


def floors_of(things: list[Object]) -> list[str]:
    """The floors that these are on. Stairs and lifts count only where there is nothing else."""
    regions = [thing.regions for thing in things]
    return sorted({own[0] for own in regions if len(own) == 1} or {each for own in regions for each in own})


class Geometry:
    """`things` has a record for each of `objects`, whose places in the scene's own list are `positions`.

    `traits` has the bits of each one's `Trait`, and `upright` says that every footprint is its own bounds.
    `covered` has, for each of a map's objects with no floor, the floors of the halls and rooms at its place on the
    plan, if there are any.
    """

    def __init__(self, scene: Scene) -> None:
        self.space, self.n = scene.space, len(scene.objects)
        corners, extent = scene.bounds.reshape(-1, 2), scene.extent
        ends = np.array([corners.min(axis=0), corners.max(axis=0)]) if self.n else np.zeros((2, 2))
        if extent and abs(ends).max() > STRAY * max(extent):
            extent = None
        self._origin = (np.array(extent) if extent else ends[0] + ends[1]) / 2
        boxes, heights = self._moved(corners).reshape(-1, 4), _heights(scene)
        if self.space == "image":  # where y is turned over
            boxes[:, 1::2] = boxes[:, 3::-2]

        order = _in_order(scene.objects, boxes, heights)
        self.positions: Ints = np.array(order, dtype=np.intp)
        self.objects = [scene.objects[position] for position in order]
        self.labels = [thing.label for thing in self.objects]
        self._shapes = scene.footprints[self.positions]
        self._valid: NDArray[np.object_] | None = None
        self._record_objects()
        self._number_regions()
        areas = np.where(shapely.get_num_geometries(self._shapes) == 1, shapely.area(self._shapes), np.nan)
        self.upright = _measure_boxes(self.things, self.positions, boxes, heights, areas)
        turn = 1 + 0j if self.upright else self._measure_shapes()
        self.covered = self._cover() if self.space == "map" else {}
        (left, low), (right, high) = self._moved(ends).tolist()
        span = math.hypot(right - left, high - low)
        self.unit = self._unit(span)
        poses = (*self._posed(scene.viewpoint), *self._posed(scene.addressee))
        self.frame: Records = np.array(
            [(turn, *poses, complex(*extent or ()), self.unit, span, False)], FRAME
        )

    @property
    def shapes(self) -> NDArray[np.object_]:
        """The footprints, moved like everything else and valid."""
        if self._valid is None:
            self._valid = np.asarray(shapely.make_valid(shapely.transform(self._shapes, self._moved)))
        return self._valid

    def _moved(self, points: Floats) -> Floats:
        moved: Floats = points - self._origin
        if self.space == "image":  # so that y points up there too
            moved[..., 1] *= -1
        return moved.round(DECIMALS)

    def _posed(self, pose: Pose | None) -> tuple[complex, complex]:
        if pose is None or self.space == "image":
            return 0j, 0j
        return complex(*self._moved(np.array(pose.position[:2]))), direction(pose.heading)

    def _record_objects(self) -> None:
        """Start `things` and `traits` with what needs no measuring."""
        blanks = [_blank(label, self.space) for label in self.labels]
        self.traits = [own for own, _ in blanks]
        self.things: Records = np.frombuffer(bytearray().join([record for _, record in blanks]), THING)
        numbers: dict[str, int] = {}
        self.things["label"] = [numbers.setdefault(label, len(numbers)) for label in self.labels]
        if self.space == "room":
            self.things["measured"] = [thing.z is not None for thing in self.objects]
        self.things["front"] = [
            0j if each.front is None else direction(float(each.front)) for each in self.objects
        ]

    def _number_regions(self) -> None:
        if not any(thing.region for thing in self.objects):
            return
        regions = [frozenset(map(region_key, thing.regions)) for thing in self.objects]
        numbers: dict[frozenset[str], int] = {frozenset(): 0}
        self.things["region"] = [numbers.setdefault(own, len(numbers)) for own in regions]
        spanned = sorted({region for own in numbers if len(own) > 1 for region in own})
        bits = {region: place % 63 for place, region in enumerate(spanned)}
        floors = [sum({1 << bits[region] for region in own if region in bits}) for own in numbers]
        self.things["floors"] = np.array(floors)[self.things["region"]]

    def _cover(self) -> dict[int, list[str]]:
        """Fill in `presumed`, and return `covered`."""
        things, over = self.things, defaultdict(list)
        unknown = np.flatnonzero(things["region"] == 0)
        areas = np.flatnonzero((things["region"] > 0) & (things["area"] > 0))
        if len(unknown) and len(areas):
            own, other = shapely.STRtree(self.shapes[areas]).query(self.shapes[unknown], "dwithin", ADJOINING)
            for g, h in zip(unknown[own].tolist(), areas[other].tolist(), strict=True):
                over[g].append(self.objects[h])
        covered = {g: floors_of(halls) for g, halls in over.items()}
        numbers = {self.objects[h].regions: things["region"][h] for h in areas.tolist()}
        for g, floors in covered.items():
            things["presumed"][g] = -1 if floors[1:] else numbers[floors[0],]
        return covered

    def _measure_shapes(self) -> complex:
        """Correct the measures of the footprints that are not upright. Returns the way that the walls run."""
        things = self.things
        others = np.flatnonzero(~things["upright"])
        shapes = self.shapes[others]
        things["area"][others] = shapely.area(shapes)
        centres = shapely.get_coordinates(shapely.centroid(shapes)) @ (1, 1j)
        things["centre"][others] = centres.round(DECIMALS)
        if self.space != "image":
            things["axis"][others], things["length"][others], things["width"][others] = _sides(shapes)
            things["size"] = np.sqrt(things["length"] * np.maximum(things["width"], things["height"]))
        if self.space != "room":
            return 1 + 0j
        weights = things["length"] * np.where(things["shell"], 100, 1)
        return complex(np.exp(0.25j * np.angle((weights * things["axis"] ** 4).sum())))

    def _unit(self, span: float) -> float:
        """The size of a typical object: the length that every threshold is a multiple of."""
        sizes = sorted(self.things["size"][~self.things["shell"]].tolist() or self.things["size"].tolist())
        typical = sizes[len(sizes) // 2] if sizes else 0.0
        spacing = 0.2 * span / math.sqrt(max(self.n, 1))  # stands in where most objects are points
        if self.space == "map":
            return float(min(max(typical, spacing, MAP_UNIT[0]), MAP_UNIT[1]))
        return float(typical or spacing or 1.0)


def _heights(scene: Scene) -> Floats:
    """(objects, 2): each bottom and top, from the ground. What has no height lies there."""
    if scene.space != "room":
        return np.zeros((len(scene.objects), 2))
    # A floor may be a thick slab, so it is its top that counts.
    grounds = [g.z[traits(g.label) & _FLOOR > 0] for g in scene.objects if g.z is not None]
    ground = min(grounds, default=0.0)
    ends = [end - ground for g in scene.objects for end in ((ground, ground) if g.z is None else g.z)]
    return np.array(ends, float).reshape(-1, 2).round(DECIMALS)


def _in_order(objects: Sequence[Object], boxes: Floats, heights: Floats) -> list[int]:
    """Positions by label, by place and then by looks. x comes last, by its size first, so a mirror keeps the order."""
    keys = [
        (g.label, y0, y1, x1 - x0, z, abs(x0 + x1), x0, g.name or "", g.color or "", g.attributes, g.regions)
        for g, (x0, y0, x1, y1), z in zip(objects, boxes.tolist(), heights.tolist(), strict=True)
    ]
    return sorted(range(len(keys)), key=keys.__getitem__)


@kernel
def _measure_boxes(things: Records, positions: Ints, boxes: Floats, heights: Floats, areas: Floats) -> bool:
    """Measure each object as if it filled its bounds, and return whether all do. `areas` are the footprints'."""
    upright = True
    for number in range(len(things)):
        g, row = things[number], positions[number]
        g.x0, g.y0, g.x1, g.y1 = boxes[row, 0], boxes[row, 1], boxes[row, 2], boxes[row, 3]
        g.bottom, g.top = heights[row, 0], heights[row, 1]
        wide, deep = g.x1 - g.x0, g.y1 - g.y0
        g.centre, g.height, g.area = complex(g.x0 + wide / 2, g.y0 + deep / 2), g.top - g.bottom, wide * deep
        g.axis, g.length, g.width = (1 + 0j, wide, deep) if wide >= deep else (1j, deep, wide)
        g.size = math.sqrt(g.length * max(g.width, g.height))
        g.upright = abs(areas[number] - g.area) <= 2 * _ROUNDING * (wide + deep)
        upright &= g.upright
    return upright


@lru_cache(maxsize=LABELS)
def _blank(label: str, space: Space) -> tuple[int, bytes]:
    """The traits that a label has in a space, and a record that holds only what follows from the label."""
    own = traits(label) & (_ON_MAPS if space == "map" else ~_ONLY_ON_MAPS).value
    return own, _record(own, space, label.startswith(("crowd of ", "group of ")))


@cache
def _record(own: int, space: Space, crowd: bool) -> bytes:
    thing = np.zeros(1, THING)
    for name, bits in _TRAITS.items():
        thing[name] = bool(own & bits)
    thing["space"], thing["crowd"] = get_args(Space).index(space), crowd
    return thing.tobytes()


def _sides(shapes: NDArray[np.object_]) -> tuple[Floats, Floats, Floats]:
    """The long axis, length and width of the least rectangle round each shape."""
    corners, owner = shapely.get_coordinates(shapely.oriented_envelope(shapes), return_index=True)
    first, last = (owner.searchsorted(np.arange(len(shapes)), side) for side in ("left", "right"))
    a, b, c = ((corners @ (1, 1j))[np.minimum(first + offset, last - 1)] for offset in range(3))
    long = np.where(abs(b - a) >= abs(c - b), b - a, c - b)
    return np.exp(1j * np.angle(long)), abs(long), np.minimum(abs(b - a), abs(c - b))
