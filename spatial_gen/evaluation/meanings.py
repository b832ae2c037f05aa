"""What exact match compares."""

import math
from typing import NamedTuple

import shapely
from msgspec.structs import replace

from spatial_gen.english.tree import SOMETHING, Noun, Utterance
from spatial_gen.lexicon import concept
from spatial_gen.listener.denotation import Listener
from spatial_gen.world.colors import spelling
from spatial_gen.world.index import Index
from spatial_gen.world.relations import RELATIONS

SAME_SIDE = 45  # degrees between two lines of sight, past which one's left is more the other's front or back
IMPLIED = ("hinted", "raised")  # the roles of what a parser adds to what was said


class Meaning(NamedTuple):
    """A noun phrase without its wording."""

    head: str
    modifiers: frozenset[tuple[str, int, bool]] = frozenset()  # name, rank and negation
    relations: frozenset[tuple[str, int, bool, float | None, frozenset["Meaning"]]] = frozenset()
    either: frozenset[frozenset["Meaning"]] = frozenset()
    excluded: frozenset["Meaning"] = frozenset()


class Said(NamedTuple):
    """A meaning, and the line of sight in degrees if it depends on one."""

    meaning: Meaning
    heading: float | None = None

    def matches(self, other: "Said") -> bool:
        """The same meaning, from the same side."""
        if self.heading is None or other.heading is None:
            return self.meaning == other.meaning
        return (
            self.meaning == other.meaning
            and abs(math.remainder(self.heading - other.heading, 360)) <= SAME_SIDE
        )


def meaning(utterance: Utterance) -> Meaning:
    """The class of the head, the set of modifiers, and the set of relations with their landmarks' meanings.

    Order, articles, number, how the view is put, and "larger" for "largest" are wording.

    >>> meaning(Utterance(Noun("sofa"))) == meaning(Utterance(Noun("couch"), definite=False))
    True
    """
    noun = utterance.noun
    return Meaning(
        concept(noun.word)
        if noun.kind == "class"
        else noun.word
        if noun.kind == "id"
        else noun.word.casefold(),
        frozenset((spelling(each.name), each.rank, each.negated) for each in utterance.modifiers),
        frozenset(
            (each.relation, each.rank, each.negated, each.distance, frozenset(map(meaning, each.landmarks)))
            for each in utterance.relations
        ),
        frozenset(frozenset(map(meaning, alternatives)) for alternatives in utterance.either),
        frozenset(map(meaning, utterance.excluded)),
    )


def spoken(utterance: Utterance) -> Utterance:
    """The tree with only what its text says, each thing once."""
    return replace(
        utterance,
        modifiers=tuple(each for each in utterance.modifiers if each.role not in IMPLIED),
        relations=tuple(
            replace(each, landmarks=tuple(map(spoken, each.landmarks)))
            for each in utterance.relations
            if each.role not in IMPLIED
        ),
    )


def in_papers_language(index: Index, target: int, utterance: Utterance) -> Utterance | None:
    """The tree with "something" for its head, and for each landmark the id of the object meant.

    None where it says more of the head than relations, ranks by distance, or has a landmark that is not there.
    """
    beyond = utterance.modifiers or utterance.either or utterance.excluded
    if (
        beyond
        or not utterance.relations
        or any(RELATIONS[each.relation].sign for each in utterance.relations)
    ):
        return None
    phrases = []
    for phrase in utterance.relations:
        taken = [target]
        for landmark in phrase.landmarks:
            if (meant := _meant(index, landmark, taken)) is None:
                return None
            taken.append(meant)
        phrases.append(
            replace(phrase, landmarks=tuple(Utterance(Noun(index.ids[h], "id")) for h in taken[1:]))
        )
    return Utterance(SOMETHING, relations=tuple(phrases))


def _meant(index: Index, landmark: Utterance, taken: list[int]) -> int | None:
    """Its speaker's referent or, of the free objects that its words fit, the nearest to the target `taken[0]`."""
    if landmark.referent is not None:
        return index.number[landmark.referent]
    fitting = [h for h in Listener(index, None).denote(landmark).fitting.tolist() if h not in taken]
    target = index.objects[taken[0]].footprint
    return min(fitting, key=lambda h: shapely.distance(target, index.objects[h].footprint), default=None)
