"""A file of texts to resolve."""

from collections.abc import Iterable, Iterator

import msgspec

from spatial_gen.dialogue.conversation import Conversation
from spatial_gen.dialogue.resolution import Resolution, Resolver, parse_in
from spatial_gen.errors import InputError
from spatial_gen.io.files import PathLike, located, read_records
from spatial_gen.io.readers import Draft
from spatial_gen.listener.model import ModelSource, model_of
from spatial_gen.world.index import index_of
from spatial_gen.world.scene import Scene

BATCH_SCENES, BATCH_OBJECTS = 16, 1000  # the most that are answered together: well within `index.REMEMBERED`


class _Query(msgspec.Struct):
    utterance: str
    scene: str | int | None = None
    dialogue: str | int | None = None


def resolve_queries(
    scenes: Iterable[Scene | Draft],
    queries: PathLike,
    listener: str = "learned",
    model: ModelSource = None,
    depth: int = 0,
    top_k: int | None = None,
) -> list[Resolution]:
    """Answer a JSON Lines file of `scene` and `utterance`, in its order. A lone scene may go unnamed.

    Lines with the same `dialogue` are the turns of one conversation. The others are answered scene by scene, so
    that each scene is measured once however the queries are mixed.
    """
    settings, lines = (listener, model_of(model), depth, top_k), list(read_records(queries, _Query))
    resolver = Resolver(*settings)
    asked: dict[str | None, list[int]] = {}
    for number, (_, query) in enumerate(lines):
        asked.setdefault(None if query.scene is None else str(query.scene), []).append(number)
    answers: dict[int, Resolution] = {}
    turns: dict[int, Scene] = {}
    for batch in _batches(_wanted(scenes, {id: lines[numbers[0]][0] for id, numbers in asked.items()})):
        lone: dict[int, Scene] = {}
        for scene in batch:
            for number in asked.get(scene.id, []) + asked.get(None, []):
                (lone if lines[number][1].dialogue is None else turns)[number] = scene
        answers |= _answered(resolver, lone, lines)
    conversations: dict[str, Conversation] = {}
    for number, scene in sorted(turns.items()):
        place, query = lines[number]
        with located(place):
            conversation = conversations.setdefault(str(query.dialogue), Conversation(None, *settings))
            answers[number] = conversation.hear(query.utterance, scene).settled()
    return [answers[number] for number in sorted(answers)]


def _answered(
    resolver: Resolver, scenes: dict[int, Scene], lines: list[tuple[str, _Query]]
) -> dict[int, Resolution]:
    """The answers to some lines, by their numbers, each in its scene.

    Each stage runs for them all before the next starts, which keeps its code in the processor's cache.
    """
    for scene in scenes.values():
        index_of(scene)
    parses, found = {}, {}
    for number, scene in scenes.items():
        place, query = lines[number]
        with located(place):
            parses[number] = parse_in(scene, query.utterance)
    for number, scene in scenes.items():
        place, query = lines[number]
        with located(place):
            found[number] = resolver.resolve(scene, query.utterance, parses[number])
    return {number: resolution.settled() for number, resolution in found.items()}


def _batches(scenes: Iterable[Scene]) -> Iterator[list[Scene]]:
    """Runs of scenes whose indexes are all kept at once. A large scene is alone."""
    batch: list[Scene] = []
    held = 0
    for scene in scenes:
        if batch and (len(batch) == BATCH_SCENES or held + len(scene.objects) > BATCH_OBJECTS):
            yield batch
            batch, held = [], 0
        batch.append(scene)
        held += len(scene.objects)
    yield batch


def _wanted(scenes: Iterable[Scene | Draft], places: dict[str | None, str]) -> Iterator[Scene]:
    """The scenes that queries name. `places` has the place of the first query about each, or about None."""
    seen: set[str | None] = set()
    for given in (
        [scenes] if isinstance(scenes, Scene) else scenes if isinstance(scenes, Iterable) else [None]
    ):
        if not isinstance(given, Scene | Draft):
            raise InputError(f"expected scenes, as `load_all` gives, got {scenes!r:.80}")
        if seen and None in places:
            raise InputError(f"{places[None]}: there are several scenes, so a query must name its own")
        if given.id in seen and given.id in places:
            raise InputError(f"{places[given.id]}: two scenes have the id {given.id!r}")
        seen.add(given.id)
        if given.id in places or None in places:
            yield given if isinstance(given, Scene) else given.build()
    for id, place in places.items():
        if id not in seen and (id is not None or not seen):
            raise InputError(f"{place}: there is no scene with id {id!r}")
