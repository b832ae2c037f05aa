"""Hard negatives: a true text with one thing changed, so that it is true of a look-alike or of nothing."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from typing import TypeVar

from msgspec.structs import replace

from spatial_gen.english.realiser import worded
from spatial_gen.english.tree import Noun, Utterance
from spatial_gen.export.recipe import Negative, Text
from spatial_gen.export.variety import Variety
from spatial_gen.export.wording import wordings
from spatial_gen.listener.denotation import Listener
from spatial_gen.world.index import Index, index_of
from spatial_gen.world.levels import CLEAR, FALSE, UNKNOWN
from spatial_gen.world.relations import RELATIONS

T = TypeVar("T")

MOST_TRIED = (
    20  # other nouns, and texts of look-alikes, for one text: a crowd would otherwise cost its square
)


def with_negatives(texts: Sequence[Text], variety: Variety, n: int) -> list[Text]:
    """The texts of one scene, each unique one of a single object with up to `n` negatives. A target gets none twice."""
    by_noun: dict[Noun, list[Text]] = {}
    singles = [text for text in texts if text.unique and len(text.referents) == 1]
    for text in singles:
        by_noun.setdefault(text.utterance.noun, []).append(text)
    nouns = [noun for noun in by_noun if noun.kind == "class"][:MOST_TRIED]
    used: set[tuple[tuple[str, ...], Utterance]] = set()

    def negatives(text: Text) -> Iterator[Negative]:
        tree, random = text.utterance, variety.random(f"not {text.text}")
        edits = [*_turned(tree, variety.scene.space), *_renamed(tree, nouns)]
        others = (other for other in by_noun[tree.noun] if other.referents != text.referents)
        trees = [
            *sorted(edits, key=lambda _: random.random()),
            *(o.utterance for o in islice(others, MOST_TRIED)),
        ]
        for edit in trees:
            meant = _true_of(index_of(variety.scene), edit)
            if meant is None or meant == text.referents or (meant and edit.noun != tree.noun):
                continue
            if (text.referents, edit) not in used:
                said = worded(variety.reworded(edit, random))[0]
                if variety.heard(said).referents == meant:
                    used.add((text.referents, edit))
                    yield Negative(said, meant)

    found = {id(text): tuple(islice(negatives(text), n)) for text in singles}
    return [text._replace(negatives=found.get(id(text), ())) for text in texts]


def _true_of(index: Index, utterance: Utterance) -> tuple[str, ...] | None:
    """The one object of which it is clearly true, or none if it is plainly false of all. None where there is doubt.

    A doubtful case may be a near miss. It is plainly false only of an object of which the opposite is clear.
    """
    (objects, levels, _, _), _ = Listener(index, None).hear(utterance)
    if len(fitting := objects[levels >= UNKNOWN]):
        return (index.ids[fitting[0]],) if len(fitting) == 1 and levels.max() == CLEAR else None
    doubtful = levels > FALSE
    for opposite in _turned(utterance, index.space, deep=False):
        doubtful &= Listener(index, None).hear(opposite)[0].levels < CLEAR
    return None if doubtful.any() else ()


@cache
def _opposites(name: str) -> list[str]:
    return [pair[pair[0] == name] for pair in wordings()["opposites"] if name in pair]


def _turned(node: Utterance, space: str, deep: bool = True) -> Iterator[Utterance]:
    """The tree with one relation or modifier turned into its opposite: the head's or, if `deep`, a landmark's."""
    for at, modifier in enumerate(node.modifiers):
        for name in _opposites(modifier.name) if modifier.kind in ("place", "comparison") else ():
            yield replace(node, modifiers=_with(node.modifiers, at, replace(modifier, name=name)))
    for at, phrase in enumerate(node.relations):
        phrases = [
            replace(phrase, relation=name)
            for name in _opposites(phrase.relation)
            if space in RELATIONS[name].spaces
        ]
        phrases += [
            replace(phrase, landmarks=_with(phrase.landmarks, end, turned))
            for end, landmark in enumerate(phrase.landmarks if deep else ())
            for turned in _turned(landmark, space)
        ]
        yield from (replace(node, relations=_with(node.relations, at, each)) for each in phrases)


def _renamed(tree: Utterance, nouns: list[Noun]) -> Iterator[Utterance]:
    """The same said of each class here that the text does not mention. Not a ranking, which fits one of any."""
    ranks = any(RELATIONS[each.relation].sign for each in tree.relations)
    if tree.size and not ranks and all(each.kind != "comparison" for each in tree.modifiers):
        mentioned = {node.noun for _, _, node in worded(tree)[1]}
        yield from (replace(tree, noun=noun) for noun in nouns if noun not in mentioned)


def _with(items: tuple[T, ...], at: int, item: T) -> tuple[T, ...]:
    return (*items[:at], item, *items[at + 1 :])
