"""Scenes: labelled objects, each a footprint and a height interval, and where they are seen from."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Any, Literal, get_args

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from spatial_gen.errors import InputError

Space = Literal["room", "image", "map"]
Span = tuple[float, float]  # a bottom and a top

SPACES = get_args(Space)
MAX_OBJECTS = 50_000
MAX_COORDINATE = 1e9  # metres or pixels; beyond it a float no longer holds a micrometre
DECIMALS = 9  # box corners are rounded to a nanometre, so that boxes written as touching do touch

_CORNERS = np.array([(1.0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)])
_SIDES = np.array([[-1.0], [1.0]])


@dataclass(frozen=True, slots=True)
class Pose:
    """Where someone stands, and the way they look in degrees anticlockwise from +x."""

    position: tuple[float, ...]
    heading: float

    def __post_init__(self) -> None:
        if not (_are_numbers(self.position, 2, 3) and _are_numbers([self.heading], 1)):
            raise InputError(f"a pose needs two or three finite coordinates and a heading, got {self}")


@dataclass(frozen=True, init=False)
class Object:
    """One thing in a scene. A field that is not given is unknown, not false.

    z       its bottom and top; without one it lies flat, and nothing is said about its height
    region  its room or floor as people say it, or several where it spans them
    score   a detector's confidence in it, from 0 to 1
    refs    the numbers or codes on its signs: "5" and "6" for an island platform
    """

    id: str
    label: str
    footprint: shapely.Geometry
    z: tuple[float, float] | None = None
    color: str | None = None
    attributes: tuple[str, ...] = ()
    name: str | None = None
    front: float | None = None
    region: str | tuple[str, ...] | None = None
    score: float | None = None
    refs: tuple[str, ...] = ()

    def __init__(
        self,
        id: str,
        label: str,
        footprint: shapely.Geometry,
        z: Span | None = None,
        color: str | None = None,
        attributes: Iterable[str] = (),
        name: str | None = None,
        front: float | None = None,
        region: str | Sequence[str] | None = None,
        score: float | None = None,
        refs: Iterable[str] = (),
    ) -> None:
        # Written out because a frozen dataclass's own takes four times as long, and readers make millions.
        fields = self.__dict__
        fields["id"], fields["label"], fields["footprint"] = id, label, footprint
        fields["z"], fields["color"], fields["name"] = z, color, name
        fields["front"], fields["score"] = front, score
        fields["attributes"] = attributes if type(attributes) is tuple else _words(attributes)
        fields["refs"] = refs if type(refs) is tuple else _words(refs)
        fields["region"] = tuple(region) if type(region) is list else region

    @property
    def regions(self) -> tuple[str, ...]:
        """Every room or floor that it is in; none if that is unknown."""
        return self.region if isinstance(self.region, tuple) else (self.region,) if self.region else ()

    @classmethod
    def box(
        cls,
        id: str,
        label: str,
        center: Sequence[float],
        size: Sequence[float],
        heading: float = 0,
        **fields: Any,
    ) -> "Object":
        """A box from its centre and size, of two or three numbers each, turned by `heading` degrees.

        >>> desk = Object.box("1", "desk", (1, 2, 0.37), (1.4, 0.7, 0.74), heading=90, color="white")
        >>> desk.footprint.bounds, desk.z
        ((0.65, 1.3, 1.35, 2.7), (0.0, 0.74))
        """
        try:
            [footprint], [z] = boxes([id], [center], [size], [heading])
        except InputError:
            raise
        except (TypeError, ValueError) as error:
            raise InputError(f"object {id!r}: center, size and heading must be made of numbers") from error
        return cls(id, label, footprint, **{"z": z, **fields})


def _words(given: str | Iterable[str]) -> tuple[str, ...]:
    """Anything but a list of words is wrapped, and `Scene` refuses it unless it is a word."""
    return tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)


def boxes(
    ids: Sequence[str],
    centers: Sequence[Sequence[float]],
    sizes: Sequence[Sequence[float]],
    headings: ArrayLike,
) -> tuple[list[shapely.Geometry], list[Span | None]]:
    """The footprints and height intervals of many boxes at once. One without width is a line or a point."""
    if not ids:
        return [], []
    lengths = {*map(len, centers), *map(len, sizes)}
    if lengths not in ({2}, {3}):
        for id, center, size in zip(ids, centers, sizes, strict=True):
            if len(center) != len(size) or len(size) not in (2, 3):
                raise InputError(f"object {id!r}: center and size need two numbers each or three each")
        padded = ([(*numbers, 0)[:3] for numbers in given] for given in (centers, sizes))
        footprints, spans = boxes(ids, next(padded), next(padded), headings)
        return footprints, [z if len(size) == 3 else None for z, size in zip(spans, sizes, strict=True)]
    numbers = np.fromiter(chain.from_iterable(chain(centers, sizes)), float).reshape(2, len(ids), -1)
    middle, half, angles = numbers[0], numbers[1] / 2, np.asarray(headings, float)
    if not (abs(numbers).max() <= MAX_COORDINATE >= abs(angles).max() and half.min() >= 0):
        for id, center, size, angle in zip(ids, centers, sizes, angles.tolist(), strict=True):
            if not within_range(*center, *size, angle) or min(size) < 0:
                cause = (
                    "has a negative size"
                    if within_range(*center, *size, angle)
                    else "must be finite and within 1e9"
                )
                raise InputError(f"object {id!r}: the box {cause}, got center {center}, size {size}")
    footprints = rectangle_footprints(middle[:, :2], half[:, :2], angles)
    if lengths == {2}:
        return footprints, [None] * len(ids)
    return footprints, list(zip(*_rounded(middle[:, 2] + half[:, 2] * _SIDES).tolist(), strict=True))


def rectangle_footprints(
    middle: NDArray[np.float64], half: NDArray[np.float64], headings: NDArray[np.float64]
) -> list[shapely.Geometry]:
    """Rectangles from their centres (n, 2), half sizes (n, 2) and headings (n,), which must all be sound."""
    if headings.any():
        offsets = half[:, None] * _CORNERS
        angle = np.radians(headings)
        cos, sin = (turn(angle).round(15)[:, None] for turn in (np.cos, np.sin))  # quarter turns are exact
        along, across = offsets[..., 0], offsets[..., 1]
        offsets = np.stack([along * cos - across * sin, along * sin + across * cos], axis=2)
        footprints = np.asarray(shapely.polygons(_rounded(middle[:, None] + offsets)))
    else:
        (x0, y0), (x1, y1) = _rounded(middle.T + half.T * _SIDES[:, None])
        footprints = shapely.box(x0, y0, x1, y1)
    if half.min() < 10**-DECIMALS:
        flat = half.min(axis=1) < 10**-DECIMALS
        footprints[flat] = shapely.convex_hull(footprints[flat])
    return footprints.tolist()  # type: ignore[no-any-return]


def _rounded(numbers: NDArray[np.float64]) -> NDArray[np.float64]:
    return numbers.round(DECIMALS) + 0.0  # the sum turns -0.0 into 0.0


@dataclass(frozen=True)
class Scene:
    """Objects in one space.

    `extent` is an image's width and height. `source` holds the ids that the scene has in the file that it
    came from, such as an image's id and file name. `skipped` counts, by reason, the entries of that file
    that did not become objects, and `repaired` those that had to be changed. `assigned_ids` are the objects'
    ids that the reader made up, and that lead back to nothing in the file. `storeys` has the map's own number
    for each floor whose name does not give it, and `aliases` the name that each other name stands for.

    >>> mug = Object("1", "mug", shapely.box(0, 0, 0.1, 0.1), z=(0.7, 0.8))
    >>> Scene("desk", [mug])["1"].label
    'mug'
    """

    id: str
    objects: Sequence[Object]
    space: Space = "room"
    viewpoint: Pose | None = None
    addressee: Pose | None = None
    extent: tuple[float, float] | None = None
    source: Mapping[str, str | int] = field(default_factory=dict, hash=False)
    skipped: Mapping[str, int] = field(default_factory=dict, compare=False)
    repaired: Mapping[str, int] = field(default_factory=dict, compare=False)
    assigned_ids: frozenset[str] = field(default=frozenset(), compare=False)
    storeys: Mapping[str, float] = field(default_factory=dict, hash=False)
    aliases: Mapping[str, str] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        if not isinstance(self.objects, Iterable):
            raise InputError(f"scene {self.id!r}: objects must be a list of Object, got {self.objects!r}")
        object.__setattr__(self, "objects", tuple(self.objects))
        check_count(len(self.objects))
        if problem := _problem(self):
            raise InputError(f"scene {self.id!r}: {problem}")

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {thing.id: position for position, thing in enumerate(self.objects)}

    @cached_property
    def footprints(self) -> NDArray[np.object_]:
        """Those of `objects`, in order."""
        return np.fromiter([thing.footprint for thing in self.objects], object, len(self.objects))

    @cached_property
    def bounds(self) -> NDArray[np.float64]:
        """(objects, 4): the least x and y of each footprint, then the greatest."""
        return shapely.bounds(self.footprints)

    def index(self, id: str | int) -> int:
        """The position in `objects` of the object with this id."""
        if str(id) not in self._positions:
            raise InputError(f"scene {self.id!r} has no object with id {str(id)!r}")
        return self._positions[str(id)]

    def __getitem__(self, id: str | int) -> Object:
        return self.objects[self.index(id)]

    def __contains__(self, id: str | int) -> bool:
        return str(id) in self._positions


def check_count(objects: int) -> None:
    """Refuse a scene that is too large. Readers call this before they build its geometry."""
    if objects > MAX_OBJECTS:
        raise InputError(f"a scene has more objects than the limit of {MAX_OBJECTS:,}")


def most_repeated(ids: Iterable[str]) -> str:
    """The id to name in a complaint about duplicates."""
    return Counter(ids).most_common(1)[0][0]


def within_range(*numbers: float) -> bool:
    """Whether all the numbers are finite, and small enough to be coordinates."""
    for number in numbers:  # noqa: SIM110 (a generator takes twice as long)
        if not -MAX_COORDINATE <= number <= MAX_COORDINATE:
            return False
    return True


def _are_numbers(given: Any, *lengths: int) -> bool:
    """Whether a caller gave a sequence of coordinates, of one of these lengths."""
    try:
        return len(given) in lengths and within_range(*given)
    except TypeError:
        return False


def _problem(scene: Scene) -> str | None:
    """The first reason why the scene cannot be described, if there is one."""
    if scene.space not in SPACES:
        return f"space must be one of {', '.join(SPACES)}, got {scene.space!r}"
    if scene.extent is not None and not (_are_numbers(scene.extent, 2) and min(scene.extent) > 0):
        return f"extent must be a positive width and height, got {scene.extent}"
    if not (isinstance(scene.viewpoint, _MAYBE_POSE) and isinstance(scene.addressee, _MAYBE_POSE)):
        return "viewpoint and addressee must each be a Pose"
    for thing in scene.objects:
        if not isinstance(thing, Object):
            return f"every object must be an Object, got {thing!r:.80}"
        try:
            problem = _object_problem(thing)
        except TypeError:
            problem = ": z must be two numbers, and score and front one each"
        if problem:
            return f"object {thing.id!r}{problem}"
    if len(scene._positions) < len(scene.objects):
        return f"duplicate object id {most_repeated(thing.id for thing in scene.objects)!r}"
    # Bounds pass over NaN coordinates, which the length does not.
    bounds, lengths = abs(scene.bounds), shapely.length(scene.footprints)
    if not (bounds.max(initial=0) <= MAX_COORDINATE and lengths.sum() >= 0):
        id = scene.objects[int(np.argmin((bounds.max(axis=1) <= MAX_COORDINATE) & (lengths >= 0)))].id
        return f"object {id!r}: the footprint is empty, not finite or beyond {MAX_COORDINATE:g}"
    return None


def _object_problem(thing: Object) -> str | None:
    if not (isinstance(thing.id, str) and isinstance(thing.label, str) and thing.label.strip()):
        return " needs a string id and a label"
    if not isinstance(thing.footprint, shapely.Geometry):
        return ": every footprint must be a shapely geometry"
    worded = isinstance(thing.color, _MAYBE_TEXT) and isinstance(thing.name, _MAYBE_TEXT)
    if worded and (thing.region or thing.attributes or thing.refs):
        worded = all(isinstance(word, str) for word in (*thing.regions, *thing.attributes, *thing.refs))
    if not worded:
        return ": color, name, region, attributes and refs must be strings"
    if (z := thing.z) is not None:
        if len(z) != 2:
            return f": z must be a bottom and a top, got {z}"
        if not -MAX_COORDINATE <= z[0] <= z[1] <= MAX_COORDINATE:
            return f": z must be a finite bottom and top, got {z}"
    if thing.score is not None and not 0 <= thing.score <= 1:
        return f": score must be from 0 to 1, got {thing.score}"
    if thing.front is not None and not within_range(thing.front):
        return f": front must be a finite angle, got {thing.front}"
    return None


_MAYBE_TEXT = (str, type(None))
_MAYBE_POSE = (Pose, type(None))
