"""The landmark rule: what a speaker calls each object, and which objects it may place a target against.

A landmark is any prominent object or, for a local relation, anything within the target's reach. Walls, floors,
ceilings, trim, vague labels and what cannot be seen are never landmarks.
"""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from spatial_gen.arrays import Ints, Records
from spatial_gen.english.tree import IT, SOMETHING, Modifier, Noun, Utterance
from spatial_gen.lexicon import LABELS, plural
from spatial_gen.listener.denotation import Listener
from spatial_gen.listener.model import Model
from spatial_gen.listener.nouns import LANDMARK, denote_nouns, fitted, literal_members
from spatial_gen.listener.rows import Sets
from spatial_gen.speaker.language import (
    BARE,
    DEFINITE,
    FACEABLE,
    FRONTED,
    IDENTIFIED,
    NONE,
    PROMINENT,
    SEATING,
    SINGULAR,
    parts,
)
from spatial_gen.speaker.views import Views
from spatial_gen.world.index import Index
from spatial_gen.world.levels import CLEAR
from spatial_gen.world.pairs import REACH
from spatial_gen.world.traits import Trait, traits

GROUP = 1.5  # units from their middle, plus half the root of their number, within which things are one place
SAME_WAY = 0.3  # radians, within which fixtures or shelves are on one wall

_NOBODY = IT  # fits nothing outside a conversation
_noun = lru_cache(maxsize=LABELS)(Noun)


class Naming:
    """Each object's noun as a head and as a landmark, and whether it is `usable` as one. See `Rules`."""

    def __init__(self, index: Index, taboo: tuple[str, ...], ids: bool, paper: bool) -> None:
        self.heads = [
            _noun(name, "name") if thing.name and (name := index.name_of(number)) else _noun(thing.label)
            for number, thing in enumerate(index.objects)
        ]
        unsaid = [g for word in taboo for g in literal_members(index, Noun(word))]
        self.hidden = {g for word in taboo for g in literal_members(index, Noun(word, "id"))}
        for g in [g for word in taboo for g in literal_members(index, Noun(word, "name"))]:
            self.heads[g] = Noun(index.labels[g])
        for g in range(index.n) if paper else unsaid:
            self.heads[g] = SOMETHING
        self.landmarks = [Noun(id, "id") for id in index.ids] if ids else list(self.heads)
        for g in self.hidden.union(unsaid):
            self.landmarks[g] = SOMETHING
        barred = _NEVER if ids else _NEVER | _POOR
        self.usable = [
            not own & barred and twin == g
            for g, (own, twin) in enumerate(zip(index.traits, index.twins, strict=True))
        ]
        for g in index.crowds | index.specks:
            self.usable[g] = False
        for g, thing in enumerate(index.objects if index.space == "map" else ()):
            has_sign = bool(thing.name or thing.refs)  # which can be found, whatever bears it
            self.usable[g] |= has_sign and not index.traits[g] & Trait.UNSEEN.value


_VAGUE, _FIXTURE = Trait.VAGUE.value, Trait.FIXTURE.value
_AGAINST_WALLS = (Trait.FIXTURE | Trait.TIERED).value
_NEVER = (Trait.SHELL | Trait.UNSEEN).value
_POOR = (Trait.TRIM | Trait.VAGUE | Trait.BACKDROP).value  # which only an id makes findable


class BareMarks:
    """The landmarks that are nouns alone: none at all, each noun of some objects, and the plurals that stand together.

    `sets` has what each denotes to the listener with this `model`, and `parts` what it adds to a phrase.
    `ends` has the mark of each object that may be an end of "between", and 0 for the others.
    """

    def __init__(self, index: Index, naming: Naming, model: Model | None, objects: Sequence[int]) -> None:
        nouns = list(dict.fromkeys([naming.landmarks[h] for h in objects if naming.usable[h]]))
        if hidden := naming.hidden:  # "a table" might stand for the one that is taboo
            nouns = [
                own for own in nouns if own == SOMETHING or hidden.isdisjoint(literal_members(index, own))
            ]
        views, flags, about, groups = index.kept(Views), [NONE], [-1], []
        columns = ("faceable", "front", "table", "centre", "heading")
        faceable, fronts, tables, centres, headings = [index.things[name].tolist() for name in columns]
        self.ends: Ints = np.zeros(index.n, np.int64)
        for noun in nouns:
            is_known = is_prominent(index, noun)
            members, own = index.kept(literal_members, noun), SINGULAR | BARE | PROMINENT * is_known
            if len(members) == 1:
                [h] = members
                self.ends[h] = len(flags) * is_known
                own |= (
                    IDENTIFIED
                    | DEFINITE
                    | FACEABLE * (faceable[h] or not views.turns)
                    | FRONTED * bool(fronts[h])
                    | SEATING * tables[h]
                )
            elif (
                members
                and is_known
                and has_plural(index, noun)
                and _are_one_place(index, members, centres, headings)
            ):
                groups.append(noun)
            flags.append(own)
            about.append(members[0] if len(members) == 1 else -1)
        self.nouns, self._singulars = [_NOBODY, *nouns, *groups], len(flags)
        self.sets = denote_nouns(index, model, self.nouns, LANDMARK)[0]
        self.parts = parts(len(self.nouns))
        self.parts["flags"] = flags + [DEFINITE | BARE | PROMINENT] * len(groups)
        self.parts["about"] = about + [-1] * len(groups)
        self.parts["sight"] = views.toward(index, self.nouns, self.sets)
        self._ids, self._about = index.ids, about
        self._trees: dict[tuple[int, int], Utterance] = {}

    def say(self, mark: int, witness: int) -> Utterance:
        """The witness is the object that makes the phrase true, which "a table" then stands for."""
        if (tree := self._trees.get((mark, witness))) is None:
            several = mark >= self._singulars
            definite = several or self._about[mark] >= 0
            tree = Utterance(self.nouns[mark], definite=definite, plural=several, referent=self._ids[witness])
            self._trees[mark, witness] = tree
        return tree


def largest_fixtures(index: Index, bare: BareMarks) -> tuple[Sets, Records]:
    """Marks and their parts, for a crowd to face where no noun alone will do: "the larger window"."""
    trees, objects = [], []
    for noun in dict.fromkeys(bare.nouns[1:]):
        members = index.kept(literal_members, noun)
        if len(members) > 1 and index.traits[members[0]] & _AGAINST_WALLS:
            largest = (Modifier("comparison", "largest", comparative=len(members) == 2),)
            candidates, levels, _, _ = Listener(index, None).denote(Utterance(noun, largest))
            for h in candidates[levels == CLEAR].tolist():
                trees.append(Utterance(noun, largest, referent=index.ids[h]))
                objects.append(h)
    count = len(objects)
    sets = Sets(
        np.arange(count + 1), np.array(objects, np.intp), np.full(count, CLEAR, np.uint8), np.ones(count)
    )
    own = parts(count)
    own["flags"], own["about"], own["sight"] = (
        DEFINITE | PROMINENT,
        objects,
        index.kept(Views).toward(index, trees, sets),
    )
    return sets, own


def is_prominent(index: Index, noun: Noun) -> bool:
    """Whether all that it may mean are known by sight from anywhere."""
    return index.all_prominent or bool(index.prominent[list(index.kept(fitted, noun))].all())


def is_proper(index: Index, noun: Noun) -> bool:
    """Whether it is the name of just one object. Nothing is added to that: nobody says "the Mill Road on the left"."""
    return noun.kind == "name" and len(index.kept(fitted, noun)) == 1


def has_plural(index: Index, noun: Noun) -> bool:
    """Where one object is labelled "doors", "the doors" would be taken for it."""
    if noun.kind != "class" or traits(noun.word) & _VAGUE:
        return False
    return (several := plural(noun.word)) == noun.word or several not in index.labelled


def _are_one_place(index: Index, members: list[int], centres: list[complex], headings: list[complex]) -> bool:
    """Whether objects are fixtures of one wall, or shelves in line along one, or else stand together."""
    first, own = members[0], index.traits[members[0]]
    if own & _AGAINST_WALLS and max([abs(headings[h] - headings[first]) for h in members]) < SAME_WAY:
        depths = [abs(((centres[h] - centres[first]) * headings[first].conjugate()).real) for h in members]
        if own & _FIXTURE or max(depths) <= index.unit / 2:
            return True
    middle, radius = sum([centres[h] for h in members]) / len(members), GROUP + math.sqrt(len(members)) / 2
    return not own & _FIXTURE and max([abs(centres[h] - middle) for h in members]) <= radius * index.unit


def around(index: Index, targets: Ints) -> Sequence[int]:
    """The objects that could be landmarks for these targets."""
    if index.all_prominent:
        return range(index.n)
    near, starts, figures = index.prominent.copy(), index.world.starts, index.world.figures
    for g in targets.tolist():
        items = slice(starts[g], starts[g + 1])
        near[figures[items][index.world.pairs["gap"][items] <= REACH * index.things["scale"][g]]] = True
    return tuple(near.nonzero()[0].tolist())
