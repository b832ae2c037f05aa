"""The speaker's language: which phrases it has, what each needs of its landmark, and what goes together.

    utterance  the target's noun, then phrases that share no slot; or its noun and one comparison
    phrase     a plain modifier, or a relation to a landmark
    comparison a superlative or a ranking against a landmark, among all that the noun fits or within one phrase
    landmark   a bare noun, or an object that one phrase singles out

Each *part* of a phrase (its relation or modifier, its landmark and its group) adds to the phrase's size and effort.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from spatial_gen.arrays import Records, record_type
from spatial_gen.english.tree import Modifier, Phrase
from spatial_gen.listener.belief import SAID
from spatial_gen.listener.features import Keys
from spatial_gen.listener.model import Model
from spatial_gen.listener.phrases import form_of
from spatial_gen.resources import toml
from spatial_gen.world.comparisons import COMPARISONS
from spatial_gen.world.places import PLACES
from spatial_gen.world.relations import BETWEEN, RELATIONS
from spatial_gen.world.scene import Space

SPOKEN_DISTANCES = (5, 10, 20, 30, 50, 100, 200, 300, 500, 1000)  # metres
LIKELIEST = 0.4  # no phrase counts as likelier than this, so that each one costs something
FEWEST_WITH_CORNERS = 4  # objects
COUNTED_IN_PICTURES = 4  # people count no further along a photograph

# Effort: 1 for a phrase, and these.
RANKING_EFFORT = 2  # "closest to" means looking at every candidate; it grows with the square of the place
VIEW_EFFORT = 1  # turning to face something
CHAIN_EFFORT = 5  # a comparison that rests on another
COUNTED_AT_A_GLANCE = 3  # places along a row for each unit of effort
# Only in the listener's slips:
NEAR_TIE_EFFORT = 10  # a comparison with no lead at all
CROWDED_TIE = 3  # times that in a crowd, where the runner-up is seldom alone
MEASURING_EFFORT = 6  # ranking distances along a row, where people point to an end
KINDRED_EFFORT = 8  # singling out one look-alike in order to find another
ROW_EFFORT = 3  # seeing where a row begins and ends, which a table's side shows at once

# A part's `slots` say what kind of phrase it makes. Two phrases in one utterance may share none of the first eight.
VIEW = 1 << 0  # the text must say what to face
COLOR = 1 << 1
PLACE = 1 << 2
ROW_SLOT = 1 << 3  # a row, or a side of a table
REGION = 1 << 4
THAT_IS = 1 << 5  # its landmark is described with "that is"
VAGUE = 1 << 6  # it says only that some such thing is nearby
NEAR = 1 << 7
EXCLUSIVE = (1 << 8) - 1
COMPARES = 1 << 8  # a superlative, an ordinal or a ranking
RANKS = 1 << 9  # it compares distances
COUNTS = 1 << 10  # past the first place
SIDED = 1 << 11  # it depends on a line of sight
SIDEWAYS, UPWARD = 1 << 12, 1 << 13  # it gives a position along this axis of a picture
GROUPS = 1 << 14  # it can make a group to compare within
FIRM = 1 << 15  # the target and its landmark touch, as when one carries the other
DISTANT = 1 << 16  # it holds at any distance
SHARES = 1 << 17  # another phrase may name its landmark too
TWO_ENDED = 1 << 18  # "between"
KINDRED = 1 << 19  # its landmark is of the target's kind
DEEP = 1 << 20  # it says "the far side" or "the near side"
UNCLEAR = 1 << 21  # it is not clearly true of the target

# `flags` are what a landmark or a group has, and a relation or a modifier may need.
NONE = 1 << 0  # there is no landmark at all
SINGULAR = 1 << 1  # a landmark is one object
IDENTIFIED = 1 << 2  # and the listener can tell which
DEFINITE = 1 << 3  # it takes "the"
BARE = 1 << 4  # it is a noun alone
PROMINENT = 1 << 5  # it can be used from afar
FACEABLE = 1 << 6  # facing it sets a view
FRONTED = 1 << 7  # it has a front
SEATING = 1 << 8  # it is a table
WHOLE = 1 << 9  # a group is all that the noun fits
SEEN = 1 << 10  # it has a line of sight
PLURAL = 1 << 11  # it can be faced by its plural
SCATTERED = 1 << 12  # it may have sides and corners
LINEAR = 1 << 13  # it may have ends
SEATED = 1 << 14  # it is of seats

# flags   what a landmark or a group has, or what a relation or a modifier needs
# about   the object that it names, or -1; `inner` is a described landmark's own landmark, or -1
# within  the table's row for a group's phrase, or -1; `head` is the group of its whole noun, or the only one that a
#         modifier is for
# count   how many a group counts, or a wording is for; `said` is a place in `belief.SAID`
# sight   a line of sight; for a relation or a modifier, `UNSIGHTED` or `ITS_OWN` if it has no fixed one
# score   what to add to the logarithm of the speaker's weight, or of a described landmark's factor
PART = record_type(f8="score", i8="size effort slots flags about inner within head count sight said")
UNSIGHTED, ITS_OWN, OWN_SIGHT, NORTH = range(-2, 2)

_FIRM = ("on", "inside", "at", "supporting", "holding", "riding", "wearing")
_GROUPING = ("on", "inside", "at", "above", "below", "next to")
_HABITS = toml("habits.toml")


class Rules(Struct, frozen=True):
    """
    model     whose theta_S weighs the phrases
    listener  the model whose p_L is wanted; None for the literal listener
    truthful  only phrases that are clear of the target
    strength  each phrase has the factor p_S(phrase | target) ** strength
    slip      and exp(-slip) for each unit of effort past its size
    ids       landmarks go by their ids
    paper     the head is "something", and there are only relations
    taboo     ids, classes and names that may not be said
    among     the objects to tell the target from, if not all
    caption   as people speak of a photograph: two phrases at most, and landmarks that are nouns alone
    """

    model: Model
    listener: Model | None
    truthful: bool
    strength: float
    slip: float
    max_effort: int
    ids: bool = False
    paper: bool = False
    taboo: tuple[str, ...] = ()
    among: frozenset[int] | None = None
    caption: bool = False


class Templates(NamedTuple):
    """Modifiers, and relation phrases that await their landmarks. Each has its bytes as a `ROW` and as a `PART`."""

    said: tuple[Modifier | Phrase, ...]
    keys: tuple[Keys, ...]
    rows: bytes
    parts: bytes


def parts(count: int) -> Records:
    """Records for parts that add nothing."""
    return np.frombuffer(_BLANK * count, PART)


_BLANK = bytearray(np.array([(0, 0, 0, 0, 0, -1, -1, -1, -1, 0, -1, 0)], PART))


@lru_cache(maxsize=256)
def catalogued(space: Space, posed: bool, paper: bool) -> Templates:
    """All that can be said in a space, apart from plain modifiers. The relations come first."""
    said = (*_relations(space, posed, paper), *(() if paper else _comparisons(space, posed)))
    keys, rows, own = zip(*(template(space, posed, each) for each in said), strict=True)
    return Templates(said, keys, b"".join(rows), b"".join(own))


def _relations(space: Space, posed: bool, paper: bool) -> Iterator[Modifier | Phrase]:
    for relation in RELATIONS.values():
        if (
            space not in relation.spaces
            or not relation.spoken
            or (paper and (relation.sign or relation.seating))
        ):
            continue
        in_depth = relation.frame == "viewer" and relation.way.real and not relation.seating
        if in_depth and not (posed and space == "room"):  # "behind" needs someone who stands somewhere
            continue
        yield from (Phrase(relation.name, (), rank) for rank in range(1, relation.ranks + 1))
        if relation.frame == "compass":
            yield from (Phrase(relation.name, (), distance=metres) for metres in SPOKEN_DISTANCES)


def _comparisons(space: Space, posed: bool) -> Iterator[Modifier | Phrase]:
    for comparison in COMPARISONS.values():
        # "Closest to me" needs a pose, and only a picture has a front and a back.
        in_depth = comparison.measure and comparison.way
        has_sense = posed if comparison.personal else space == "image" or not in_depth
        if space not in comparison.spaces or not has_sense:
            continue
        ranks = comparison.ranks
        if space == "image":
            ranks = 1 if comparison.measure else min(ranks, COUNTED_IN_PICTURES)
        yield from (Modifier("comparison", comparison.name, rank) for rank in range(1, ranks + 1))
        if comparison.of_two != comparison.wording:
            yield Modifier("comparison", comparison.name, comparative=True)


class _Terms(NamedTuple):
    """A template's slots, the flags that it needs, its place in `belief.SAID`, and the fewest that it is said of."""

    slots: int
    needs: int
    kind: str
    fewest: int = 0


@lru_cache(maxsize=1 << 12)
def template(space: Space, posed: bool, said: Modifier | Phrase) -> tuple[Keys, bytes, bytes]:
    """Its keys, its row and its part."""
    form, part = form_of(space, posed, said), parts(1)
    effort = 1 + (said.rank + 1) // COUNTED_AT_A_GLANCE
    if isinstance(said, Phrase):
        terms = _relation_terms(space, said)
        if terms.slots & RANKS:
            effort = RANKING_EFFORT * (1 + (said.rank - 1) ** 2)
    elif said.kind == "comparison":
        terms = _comparison_terms(space, said, form.view == "viewer")
    else:
        terms = _plain_terms(space, said)
    sided = form.view == "viewer"
    turns = sided and space == "room" and not posed
    part["size"], part["effort"] = 1, effort + VIEW_EFFORT * turns
    part["slots"] = terms.slots | COUNTS * (said.rank > 1) | SIDED * sided | VIEW * turns
    part["flags"], part["said"], part["count"] = terms.needs, SAID.index(terms.kind), terms.fewest
    part["sight"] = {"": UNSIGHTED, "viewer": ITS_OWN, "north": NORTH}[form.view]
    part["score"] = sum(_HABITS.get(space, {}).get(key, 0) for key in form.keys)
    return form.keys, form.row.tobytes(), part.tobytes()


def _relation_terms(space: Space, said: Phrase) -> _Terms:
    relation = RELATIONS[said.relation]
    findable = IDENTIFIED | PROMINENT
    if relation.seating:
        return _Terms(GROUPS | FIRM | ROW_SLOT, findable | SEATING | SEATED | SEEN | WHOLE, "relation")
    if relation.sign:
        if said.rank > 1:
            needs = findable | BARE | WHOLE
        elif relation.sign > 0:
            needs = DEFINITE | PROMINENT  # "the windows" will do
        else:
            needs = findable | BARE * (space == "map")  # or a whole town is searched twice
        return _Terms(DISTANT | RANKS | COMPARES, needs, "comparison")
    needs = WHOLE | (SINGULAR if relation.local else findable)
    needs |= {"viewer": FACEABLE, "landmark": FRONTED}.get(relation.frame, 0)
    needs |= BARE * (not relation.wording.endswith("{}"))
    slots = GROUPS * (relation.name in _GROUPING) | FIRM * (relation.name in _FIRM)
    slots |= (
        DISTANT * (not relation.local) | NEAR * (relation.name == "near") | TWO_ENDED * (relation is BETWEEN)
    )
    slots |= SHARES * (relation.frame in ("viewer", "compass") and not said.distance)
    return _Terms(slots, needs, "relation")


def _comparison_terms(space: Space, said: Modifier, sided: bool) -> _Terms:
    comparison = COMPARISONS[said.name]
    way, slots, needs, fewest = comparison.way, COMPARES | RANKS * comparison.personal, NONE | SEEN * sided, 0
    if space == "image":
        # A size or a depth is compared over the whole picture, and not within one side of it.
        slots |= (
            SIDEWAYS | UPWARD if comparison.measure else SIDEWAYS * bool(way.imag) | UPWARD * bool(way.real)
        )
    needs |= WHOLE * (comparison.personal and said.rank > 1)
    if comparison.of_two != comparison.wording and said.rank == 1:
        fewest = 2 if said.comparative else 3  # "the larger" of two, and "the largest" of more
    elif comparison.lined:
        needs |= LINEAR
    elif space == "room" and way.real and not comparison.measure:  # a side or a corner
        slots, needs, fewest = (
            slots | DEEP * (not way.imag),
            needs | SCATTERED,
            FEWEST_WITH_CORNERS * bool(way.imag),
        )
    return _Terms(slots, needs, "comparison", fewest)


def _plain_terms(space: Space, said: Modifier) -> _Terms:
    slots = GROUPS | {"color": COLOR, "region": REGION}.get(said.kind, 0)
    if said.kind == "place":
        place = PLACES[said.name]
        slots |= (ROW_SLOT if place.family == "row" else PLACE) | SIDED * place.needs_view
        if space == "image":
            slots |= SIDEWAYS * bool(place.way.real) | UPWARD * bool(place.way.imag)
            if not place.way:  # nobody picks from "the center"
                slots &= ~GROUPS
    return _Terms(slots, NONE | WHOLE, said.kind)
