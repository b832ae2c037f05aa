"""Where an object is, or where that is which a text asks for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from msgspec import structs

from spatial_gen.dialogue.resolution import Resolution, Resolver, parse_in
from spatial_gen.dialogue.verdicts import Verdict
from spatial_gen.english.tree import Modifier, Utterance
from spatial_gen.english.whereabouts import Directions, Units, Whereabouts, Wording, compass_point
from spatial_gen.errors import InputError
from spatial_gen.listener.denotation import Listener
from spatial_gen.listener.model import ModelSource
from spatial_gen.speaker.agents import Speaker, numbers_of
from spatial_gen.speaker.description import meaning_of
from spatial_gen.speaker.whereabouts import Guide
from spatial_gen.world.index import Index, index_of
from spatial_gen.world.levels import HOLDS
from spatial_gen.world.scene import Scene
from spatial_gen.world.things import degrees_of, region_key


@dataclass(frozen=True)
class Location:
    """Where one object is. If a text means nothing, or nothing for sure, there is no `target` and `text` says why.

    meaning  as a description's, with the object's `floors` and the way to it `from_viewer`
    verdict  "several" where each of several objects gets a location of its own
    others   the ids of the other objects that fit the text, nearest first
    """

    scene: str
    target: str | None
    text: str
    meaning: dict[str, Any] | None = field(default=None, hash=False)
    verdict: Verdict = "one"
    others: tuple[str, ...] = ()

    def __str__(self) -> str:
        return self.text

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"others": list(self.others)}


def locate(
    scene: Scene,
    text: str | None = None,
    *,
    target: Iterable[str | int] | str | int | None = None,
    directions: Directions | None = None,
    units: Units = "metres",
    floor: str | int | None = None,
    model: ModelSource = None,
) -> list[Location]:
    """Say where the object is that a `text` asks for, or each `target`, or else every object.

    directions  "compass", the default on a map, or "clock" or "sides" from the way that the viewer faces
    floor       the viewer's, by its name or its number

    >>> from spatial_gen import Object
    >>> dresser = Object.box("1", "dresser", (0, 0, 0.5), (1, 0.5, 1))
    >>> scene = Scene("hall", [dresser, Object.box("2", "keys", (0, 0, 1.01), (0.1, 0.05, 0.02))])
    >>> locate(scene, "where are my keys?")[0].text
    'The keys are on the dresser.'
    """
    index = index_of(scene)
    if text is not None and target is not None:
        raise InputError("give either a text or a target, and not both")
    wording = Wording(scene, directions or ("compass" if scene.space == "map" else "sides"), units)
    if directions == "compass" and scene.space != "map":
        raise InputError(f"scene {scene.id!r} is not a map, so it has no compass directions")
    if directions in ("clock", "sides") and not index.posed:
        raise InputError(f"scene {scene.id!r} has no viewpoint to give {directions!r} directions from")
    guide = Guide(index, Speaker(model=model), None if floor is None else _floor_named(scene, str(floor)))
    if text is None:
        return _locations(guide, wording, numbers_of(scene, target))

    heard = _heard(scene, text, model)
    fitting = guide.nearest_first(_fitting(index, heard))
    if not fitting:
        opening = "Nothing fits" if heard.verdict == "none" else "Not sure what is meant"
        answer = f"{opening}: {heard.reason}. {heard.question.text if heard.question else ''}"
        return [Location(scene.id, None, answer.rstrip(), None, heard.verdict)]
    opening, chosen = "", fitting
    if len(fitting) > 1 and heard.verdict != "several":
        if index.posed:
            chosen, where = fitting[:1], " on your floor" * (guide.floor in index.objects[fitting[0]].regions)
            opening = f"Of the {len(fitting):,} that fit, this is the nearest{where}. "
        else:
            opening = f"This is one of {len(fitting):,} that fit. "
    closing = f' Not checked: "{" ".join(heard.ignored)}".' if heard.ignored else ""
    return [
        replace(
            each,
            text=opening + each.text + closing,
            verdict="several" if len(chosen) > 1 else "one",
            others=tuple(index.ids[g] for g in fitting[len(chosen) :]),
        )
        for each in _locations(guide, wording, chosen)
    ]


def _floor_named(scene: Scene, floor: str) -> str:
    """The scene's own name for a floor, which is understood as it would be in a text."""
    floors = {region_key(region): region for thing in scene.objects for region in thing.regions}
    names = [floor, f"level {floor}"]
    for name in tuple(names):
        heads = parse_in(scene, f"something on the {region_key(name)}").heads
        names += [each.name for head in heads for each in head.modifiers if each.kind == "region"]
    if found := next((floors[key] for key in map(region_key, names) if key in floors), None):
        return found
    known = f"its floors are {', '.join(sorted(floors.values())[:20])}" if floors else "it has none"
    raise InputError(f"scene {scene.id!r} has no floor {floor!r}; {known}")


def _heard(scene: Scene, text: str, model: ModelSource) -> Resolution:
    """ "The nearest" is left out: it is what `locate` gives anyway, and it knows the viewer's floor."""
    parse = parse_in(scene, text)
    heads = [
        head if head.plural else structs.replace(head, modifiers=tuple(filter(_is_kept, head.modifiers)))
        for head in parse.heads
    ]
    return Resolver(model=model).resolve(scene, text, structs.replace(parse, heads=tuple(heads)))


def _is_kept(modifier: Modifier) -> bool:
    return modifier.name not in ("closest to me", "closest to you") or modifier.rank > 1 or modifier.negated


def _fitting(index: Index, heard: Resolution) -> list[int]:
    """The objects to choose from. Where the only doubt is which one, they are those that the text is truest of."""
    referents, utterance = [index.number[id] for id in heard.referents], heard.utterance
    settled = heard.verdict in ("several", "none") or (referents and utterance and _singles_out(utterance))
    if settled or heard.ignored or utterance is None or utterance.count:
        return referents
    denotation = Listener(index, None).hear(utterance)[0]
    truest = denotation.levels >= max(denotation.levels.max(initial=0), HOLDS)
    return denotation.objects[truest].tolist() or referents


def _singles_out(utterance: Utterance) -> bool:
    """Whether it says more than what kind of thing is wanted."""
    return bool(utterance.relations) or any(each.kind == "comparison" for each in utterance.modifiers)


def _locations(guide: Guide, wording: Wording, numbers: Sequence[int]) -> list[Location]:
    found, ids = guide.whereabouts(numbers), guide.index.ids
    return [
        Location(wording.scene.id, ids[g], wording.text(found[g]), _meaning(wording, found[g]))
        for g in numbers
    ]


def _meaning(wording: Wording, where: Whereabouts) -> dict[str, Any]:
    meaning, scene = meaning_of(where.utterance), wording.scene
    for landmark, offset, floor in where.bearings:
        relation = f"{compass_point(offset)} of" if scene.space == "map" else "away from"
        meaning["relations"].append(
            {"relation": relation, "landmarks": [meaning_of(landmark)], "distance": round(abs(offset), 1)}
            | ({"if_on": floor} if floor else {})
        )
    course = None
    if where.course is not None:
        course = {"distance": round(abs(where.course), 1), "heading": degrees_of(where.course)}
    return meaning | {"floors": list(scene[meaning["referent"]].regions), "from_viewer": course}
