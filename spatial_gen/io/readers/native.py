"""The native format, read and written."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, Generic, NoReturn, TypeVar

import msgspec
import shapely

from spatial_gen.errors import InputError, check_type
from spatial_gen.io.files import decode_json
from spatial_gen.io.readers import geometry, words
from spatial_gen.io.readers.draft import Draft, Reading
from spatial_gen.io.readers.entries import NO_CLASS, NOT_FINITE, Entries, decode_each, skip_malformed
from spatial_gen.world.scene import Object, Pose, Scene, Space, Span, boxes, check_count, within_range

T = TypeVar("T")

BAD_SCORE = "score must be from 0 to 1"


class _Pose(msgspec.Struct, forbid_unknown_fields=True):
    position: tuple[float, ...]
    heading: float


class _Object(msgspec.Struct, forbid_unknown_fields=True, gc=False):
    label: str | None = None
    id: str | int | None = None
    center: tuple[float, ...] | None = None
    size: tuple[float, ...] | None = None
    heading: float | None = None
    footprint: str | dict[str, Any] | None = None
    z: tuple[float, float] | None = None
    color: str | None = None
    attributes: tuple[str, ...] | None = None
    name: str | None = None
    front: float | None = None
    region: str | int | list[str | int] | None = None
    score: float | None = None
    refs: tuple[str | int, ...] | None = None


class _Scene(msgspec.Struct, Generic[T], forbid_unknown_fields=True):
    objects: T
    id: str | int | None = None
    space: Space = "room"
    viewpoint: _Pose | None = None
    addressee: _Pose | None = None
    extent: tuple[float, float] | None = None
    source: dict[str, str | int] = {}
    assigned_ids: frozenset[str] = frozenset()
    storeys: dict[str, float] = {}
    aliases: dict[str, str] = {}


_Read = _Scene[Sequence[_Object | msgspec.ValidationError]]
_WELL_FORMED = msgspec.json.Decoder(_Scene[list[_Object]], strict=False)


def well_formed_draft(text: str, place: str, name: str, reading: Reading) -> Draft | None:
    """The draft of a text that is a native scene with every field in order, which one decoding shows."""
    try:
        scene = _WELL_FORMED.decode(text)
    except (msgspec.DecodeError, RecursionError):
        return None
    return _draft(scene, place, name, reading)  # type: ignore[arg-type]


def drafts(text: str, place: str, name: str, reading: Reading) -> Iterator[Draft]:
    scene = decode_json(text, _Scene[msgspec.Raw])
    items = decode_each(scene.objects, _Object)
    for position, item in enumerate(items):
        if isinstance(item, msgspec.ValidationError) and "unknown field" in str(item):
            raise InputError(f"objects[{position}]: {item}")  # a misspelt field is the file's fault
    yield _draft(msgspec.structs.replace(scene, objects=items), place, name, reading)  # type: ignore[arg-type]


def _draft(scene: _Read, place: str, name: str, reading: Reading) -> Draft:
    id = name if scene.id is None else str(scene.id)
    return Draft(id, place, partial(_scene, id, scene, reading), len(scene.objects))


def _scene(id: str, scene: _Read, reading: Reading) -> Scene:
    check_count(len(scene.objects))
    given = [getattr(entry, "id", None) for entry in scene.objects]
    entries = Entries([None if id is None else str(id) for id in given], reading)
    entries.assigned |= scene.assigned_ids
    listed = skip_malformed(entries, scene.objects)
    try:
        objects = _objects(listed)
    except InputError:  # find the ones at fault
        objects = []
        for object_id, entry in listed:
            try:
                objects += _objects([(object_id, entry)])
            except InputError as error:
                cause = str(error).removeprefix(f"object {object_id!r}").lstrip(": ")
                entries.skip(cause.partition(", got ")[0], f"object {object_id!r}: {cause}")
    viewpoint, addressee = scene.viewpoint, scene.addressee
    return entries.scene(
        id,
        objects,
        space=scene.space,
        viewpoint=reading.viewpoint or (viewpoint and Pose(viewpoint.position, viewpoint.heading)),
        addressee=addressee and Pose(addressee.position, addressee.heading),
        extent=scene.extent,
        source=scene.source,
        storeys=scene.storeys,
        aliases=scene.aliases,
    )


def _objects(listed: list[tuple[str, _Object]]) -> list[Object]:
    return [
        Object(
            id,
            (entry.label and words.spoken(entry.label)) or _refuse(id, NO_CLASS + ' in "label"'),
            footprint,
            z if entry.z is None else _span(id, entry, z),
            words.color(entry.color) if entry.color else None,
            words.adjectives(entry.attributes) if entry.attributes else (),
            words.tidy(entry.name) or None if entry.name else None,
            entry.front if entry.front is None or within_range(entry.front) else _refuse(id, NOT_FINITE),
            None if entry.region is None else _region(entry.region),
            entry.score if entry.score is None or 0 <= entry.score <= 1 else _refuse(id, BAD_SCORE),
            tuple(map(str, entry.refs)) if entry.refs else (),
        )
        for (id, entry), footprint, z in zip(listed, *_shapes(listed), strict=True)
    ]


def _refuse(id: str, cause: str) -> NoReturn:
    raise InputError(f"object {id!r}: {cause}")


def _span(id: str, entry: _Object, of_box: Span | None) -> Span | None:
    if of_box:
        _refuse(id, "its height is given twice, in size and in z")
    if entry.z and not (within_range(*entry.z) and entry.z[0] <= entry.z[1]):
        _refuse(id, f"z must be a finite bottom and top, got {entry.z}")
    return entry.z


def _region(given: str | int | list[str | int]) -> str | tuple[str, ...] | None:
    listed = map(str, given if isinstance(given, list) else [given])
    regions = tuple(filter(None, (words.numbered("room", x) for x in listed if not words.is_blank(x))))
    return regions if len(regions) > 1 else next(iter(regions), None)


def _shapes(listed: list[tuple[str, _Object]]) -> tuple[list[shapely.Geometry], list[Span | None]]:
    """The entries' footprints and their boxes' height intervals, with all of a kind built in one call."""
    boxed = [
        (id, e.center, e.size, e.heading or 0)
        for id, e in listed
        if e.center and e.size and e.footprint is None
    ]
    footprints, spans = boxes(*zip(*boxed, strict=True)) if boxed else ([], [])
    if len(boxed) == len(listed):
        return footprints, spans
    shapes = dict(zip((box[0] for box in boxed), zip(footprints, spans, strict=True), strict=True))
    drawn = {}
    for id, entry in listed:
        if entry.footprint is not None and not (entry.center or entry.size or entry.heading):
            drawn[id] = geometry.parse(id, entry.footprint) or _refuse(id, "the footprint is empty")
        elif id not in shapes:
            _refuse(id, "it needs either center and size (with any heading) or a footprint")
    repaired = geometry.repair(list(drawn), list(drawn.values()))
    shapes.update((id, (shape, None)) for id, shape in zip(drawn, repaired, strict=True))
    return [shapes[id][0] for id, _ in listed], [shapes[id][1] for id, _ in listed]


def scene_to_json(scene: Scene) -> dict[str, Any]:
    """A scene in the native format, ready for `json.dumps`. Footprints are WKT, which loses nothing."""
    check_type("the scene", scene, Scene, "load")
    assigned = [thing.id for thing in scene.objects if thing.id in scene.assigned_ids]
    footprints = shapely.to_wkt([thing.footprint for thing in scene.objects], rounding_precision=-1)
    objects = [
        _present(
            id=thing.id,
            label=thing.label,
            footprint=footprint,
            z=thing.z,
            color=thing.color,
            attributes=thing.attributes or None,
            name=thing.name,
            front=thing.front,
            region=thing.region,
            score=thing.score,
            refs=thing.refs or None,
        )
        for thing, footprint in zip(scene.objects, footprints, strict=True)
    ]
    viewpoint, addressee = (
        pose and {"position": pose.position, "heading": pose.heading}
        for pose in (scene.viewpoint, scene.addressee)
    )
    return _present(
        id=scene.id,
        space=scene.space,
        viewpoint=viewpoint,
        addressee=addressee,
        extent=scene.extent,
        source=dict(scene.source) or None,
        storeys=dict(scene.storeys) or None,
        aliases=dict(scene.aliases) or None,
        assigned_ids=assigned if assigned and scene.source and scene.space == "image" else None,
        objects=objects,
    )


def _present(**fields: object) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}
