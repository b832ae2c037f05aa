"""The same meaning in other words, drawn from `grammar/wordings.toml`. The one realiser says them."""

import tomllib
from functools import cache, lru_cache
from random import Random
from typing import Any, TypeVar

from msgspec.structs import replace

from spatial_gen.english.tree import Modifier, Noun, Phrase, Utterance
from spatial_gen.lexicon import LABELS, expand, is_countable
from spatial_gen.listener.nouns import fitted
from spatial_gen.resources import GRAMMAR
from spatial_gen.world.index import Index
from spatial_gen.world.levels import CLEAR
from spatial_gen.world.relations import RELATIONS

T = TypeVar("T")

THAT_IS = 0.2  # the share of lone relations that become a clause: "the dog that is next to the cat"
OWN = ""  # the speaker's own wording


@cache
def wordings() -> dict[str, Any]:
    """The tables of the file, with each entry expanded."""
    return {
        name: {key: expand(entry) for key, entry in table.items()} if isinstance(table, dict) else table
        for name, table in tomllib.loads((GRAMMAR / "wordings.toml").read_text("utf-8")).items()
    }


class Rewording:
    """Draws other wordings for the trees of one scene."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self._options: dict[tuple[str, str, bool], list[str]] = {}
        self._nouns: dict[str, list[Noun]] = {}
        # A scene's own words come first when a text is read: where there is a "picture", no wording may mention one.
        own = {*index.labelled}
        for thing in index.objects:
            own.update(thing.attributes, thing.regions, [thing.name or ""])
        self._taken = frozenset().union(*map(_words, own))

    def __call__(self, utterance: Utterance, random: Random) -> Utterance:
        """The tree with a wording on each part. A noun has one wording throughout, so that "another" still works."""
        if utterance.view:  # its landmark may come back as "it", and must stay as it is
            return utterance
        return self._node(utterance, random, {}, True)

    def _node(self, node: Utterance, random: Random, nouns: dict[str, Noun], head: bool) -> Utterance:
        noun = node.noun
        if noun.kind == "class":
            noun = nouns.setdefault(noun.word, _drawn(self._synonyms(noun), random))
        if not (node.modifiers or node.relations):
            return node if noun is node.noun else replace(node, noun=noun)
        alone = head and len(node.modifiers) + len(node.relations) == 1
        modifiers = tuple([self._modifier(each, node.referent, random, alone) for each in node.modifiers])
        clause = alone and node.definite and not node.plural and is_countable(noun.word)
        # Only our own wordings are sure to attach rightly in a chain, after a place ("at the top | left of"), or
        # before a ranking ("by the car, the chair farthest from the table").
        placed = any(each.kind in ("place", "comparison") for each in node.modifiers)
        free = head and len(node.relations) == 1 and not placed
        relations = tuple([self._phrase(each, random, nouns, free, clause) for each in node.relations])
        return replace(node, noun=noun, modifiers=modifiers, relations=relations)

    def _modifier(self, modifier: Modifier, referent: str | None, random: Random, alone: bool) -> Modifier:
        if modifier.negated or modifier.kind not in ("place", "comparison"):
            return modifier
        if modifier.kind == "place":
            table = "places"
        else:
            table = "ordinals" if modifier.rank > 1 else "of_two" if modifier.comparative else "superlatives"
        choices = self._choices(table, modifier.name, alone)
        if table == "superlatives" and referent and self.index.space == "image":
            for key in wordings()["in_places"]:
                name, _, place = key.partition(", ")
                if (
                    name == modifier.name
                    and self.index.levels("place", place)[self.index.number[referent]] == CLEAR
                ):
                    choices = choices + self._choices("in_places", key, alone)[1:]
        wording = _drawn(choices, random)
        return replace(modifier, wording=wording) if wording else modifier

    def _phrase(
        self, phrase: Phrase, random: Random, nouns: dict[str, Noun], free: bool, clause: bool
    ) -> Phrase:
        wording = OWN
        if free and phrase.rank == 1 and not phrase.negated and phrase.distance is None:
            wording = _drawn(self._choices("relations", phrase.relation, True), random)
            simple = phrase.relation in wordings()["relations"] and not phrase.landmarks[0].relations
            if clause and simple and random.random() < THAT_IS:
                wording = f"that is {RELATIONS[phrase.relation].wording}"
        landmarks = tuple([self._node(each, random, nouns, False) for each in phrase.landmarks])
        return replace(phrase, landmarks=landmarks, wording=wording)

    def _choices(self, table: str, name: str, may_trail: bool) -> list[str]:
        if (key := (table, name, may_trail)) not in self._options:
            self._options[key] = [OWN] + [
                wording
                for wording in wordings()[table].get(name, ())
                if (may_trail or wording.endswith("{noun}")) and self._taken.isdisjoint(_words(wording))
            ]
        return self._options[key]

    def _synonyms(self, noun: Noun) -> list[Noun]:
        """The noun, and those that fit the same objects just as well. It is drawn as often as all of them together."""
        if noun.word not in self._nouns:
            words = wordings()["nouns"].get(noun.word, ())
            own = self.index.kept(fitted, noun)
            others = [Noun(word) for word in words if self.index.kept(fitted, Noun(word)) == own]
            self._nouns[noun.word] = [noun] * max(len(others), 1) + others
        return self._nouns[noun.word]


def _drawn(options: list[T], random: Random) -> T:
    """`Random.choice`, from the one method whose sequence Python keeps from version to version."""
    return options[int(random.random() * len(options))]


@lru_cache(maxsize=LABELS)
def _words(text: str) -> frozenset[str]:
    return frozenset(text.lower().split()) - {"of", "the"}
