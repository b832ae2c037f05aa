"""Texts for several objects of one class: "both dogs on the left side"."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from msgspec.structs import replace

from spatial_gen.english.realiser import worded
from spatial_gen.english.tree import Modifier, Noun, Phrase, Utterance
from spatial_gen.export.recipe import Text
from spatial_gen.export.variety import Variety
from spatial_gen.lexicon import is_countable
from spatial_gen.listener.denotation import Listener
from spatial_gen.speaker.description import Description, Span
from spatial_gen.world.index import index_of
from spatial_gen.world.levels import CLEAR, UNKNOWN
from spatial_gen.world.places import PLACES
from spatial_gen.world.relations import RELATIONS

MOST_COUNTED = 4  # people see this many at a glance; more are "all the"
MOST_LANDMARKS = 6


def set_texts(
    said: Sequence[Description], variety: Variety, n: int, wanted: Callable[[Text], bool]
) -> Iterator[Text]:
    """Up to `n` for each class, each for another set. Nouns and landmarks are those that the speaker has `said`."""
    index = index_of(variety.scene)
    nouns = dict.fromkeys(each.utterance.noun for each in said)
    mentioned = (mark for each in said for phrase in each.utterance.relations for mark in phrase.landmarks)
    named = {mark: None for mark in mentioned if mark.definite and not (mark.size or mark.plural)}
    for noun in nouns:
        if noun.kind == "class" and is_countable(noun.word) and len(index.of_kind(noun.word)) > 1:
            landmarks = [mark for mark in named if mark.noun != noun][:MOST_LANDMARKS]
            yield from islice(_of_class(noun, landmarks, variety, wanted), n)


def _of_class(
    noun: Noun, landmarks: list[Utterance], variety: Variety, wanted: Callable[[Text], bool]
) -> Iterator[Text]:
    index, random = index_of(variety.scene), variety.random(f"all {noun.word}")
    whole = Utterance(noun, plural=True)
    places = [name for name, place in PLACES.items() if index.space in place.spaces and place.truth]
    relations = [
        name
        for name, relation in RELATIONS.items()
        if relation.spoken
        and index.space in relation.spaces
        and (relation.local or relation.frame == "compass" or (relation.frame and index.space == "image"))
    ]
    parts = [replace(whole, modifiers=(Modifier("place", name),)) for name in places]
    parts += [replace(whole, relations=(Phrase(name, (mark,)),)) for name in relations for mark in landmarks]
    everyone, seen = len(index.of_kind(noun.word)), set()
    for tree in sorted([whole, *parts], key=lambda _: random.random()):
        (objects, levels, _, _), _ = Listener(index, None).hear(tree)
        members = objects[levels >= UNKNOWN].tolist()
        ids = tuple(index.ids[g] for g in sorted(members, key=index.positions.item))
        idle = tree.size and len(ids) == everyone  # "both dogs near the tree", where there are no others
        if len(ids) < 2 or idle or ids in seen or (levels == CLEAR).sum() < len(ids):
            continue
        tree = replace(tree, count=len(ids) if len(ids) <= MOST_COUNTED else 0)
        words, nodes = worded(variety.reworded(tree, random))
        heard = variety.heard(words)
        if heard.verdict == "several" and set(heard.referents) == set(ids):
            spans = [Span(a, b, ids if node.plural else (node.referent or "",)) for a, b, node in nodes]
            if wanted(
                text := Text(words, ids, tuple(spans), tree, tree.size, heard.candidates[0].probability)
            ):
                seen.add(ids)
                yield text
