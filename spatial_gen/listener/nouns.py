"""N: the objects that a noun may mean, and its features."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache, partial

import numpy as np

from spatial_gen.arrays import Floats, Ints, Records, record_type
from spatial_gen.compiled import kernel
from spatial_gen.english.tree import SOMETHING, Noun
from spatial_gen.lexicon import LABELS, concept, lookalikes, name_key, short_name, signs, stand_ins
from spatial_gen.listener import features
from spatial_gen.listener.features import Keys, keys_of
from spatial_gen.listener.model import Model
from spatial_gen.listener.profile import profile_of
from spatial_gen.listener.rows import Sets, logit
from spatial_gen.world.colors import BASIC
from spatial_gen.world.index import Index
from spatial_gen.world.levels import CLEAR, DOUBTFUL, HOLDS, UNKNOWN
from spatial_gen.world.scene import Space
from spatial_gen.world.traits import Trait, traits

# What a noun is doing: a landmark's, or a head's with or without more said of it.
LANDMARK, BARE, DESCRIBED = "landmark", "bare", "described"
_PROFILE = len(features.PROFILE)
# Compiled code compares words by their hashes. A noun is `counted` if more is said, which shows that it is not enough.
_NOUN = record_type(**{f"{len(features.NOUN)}f8": "theta"}, i8="word sense", b1="counted")
_UNWEIGHTED = bytes(_NOUN.itemsize)
_LABEL = record_type(i8="word sense", b1="vague")
_VAGUE = (Trait.VAGUE | Trait.TRIM | Trait.SHELL).value


def fitted(index: Index, noun: Noun) -> dict[int, int]:
    """The level of each object that people might mean by a noun. It is doubtful of a desk that it is a "table"."""
    if noun.kind == "id":
        return {index.twins[index.number[noun.word]]: CLEAR} if noun.word in index.number else {}
    if noun.kind == "name":
        key = name_key(noun.word)
        longer = index.kept(_by_short_name).get(key, ()) if index.space == "map" else ()
        return dict.fromkeys(sorted({*index.named.get(key, ()), *longer}), CLEAR)
    if noun.kind == "pronoun":
        return {}
    if _sense(noun) == SOMETHING.word:
        shell = index.things["shell"].tolist()
        levels = {g: HOLDS if shell[g] else CLEAR for g, twin in enumerate(index.twins) if twin == g}
        return levels | {g: UNKNOWN for g in index.crowds if g in levels}
    literal, (others, adjective, rest) = index.of_kind(noun.word), _loosely(noun.word)
    if literal and index.space == "image":  # the "chair" may be boxed as a couch, beside one that is not
        others |= lookalikes(noun.word)
    levels = dict.fromkeys(index.of_kinds(others), DOUBTFUL) if others else {}
    if (
        rest
        and (index.qualified or adjective in BASIC)
        and (unqualified := set(index.of_kind(rest)).difference(literal))
    ):  # a red "mug" is a "red mug"
        worn = index.levels("attribute", adjective)
        levels |= {g: HOLDS for g in unqualified if worn[g] >= HOLDS}
    if not levels and not index.crowds:
        return dict.fromkeys(literal, CLEAR)
    crowds = index.crowds if not noun.word.startswith(("crowd", "group")) else ()
    return dict(sorted((levels | {g: UNKNOWN if g in crowds else CLEAR for g in literal}).items()))


def _by_short_name(index: Index) -> dict[str, list[int]]:
    """On a map, "Costa" fits a Costa Coffee, even where another is called just that."""
    found: dict[str, list[int]] = {}
    for members in index.named.values():
        for g in members:
            found.setdefault(name_key(short_name(index.objects[g].name or "")), []).append(g)
    return found


def literal_members(index: Index, noun: Noun) -> list[int]:
    """The objects of which a noun may be true."""
    return [g for g, level in index.kept(fitted, noun).items() if level >= UNKNOWN]


@lru_cache(maxsize=LABELS)
def _loosely(word: str) -> tuple[frozenset[str], str, str]:
    adjective, _, rest = word.partition(" ")
    return stand_ins(word), adjective, rest


def _shown_by(index: Index, noun: Noun) -> dict[int, int]:
    """Where a landmark is that has no object of its own: a stove shows where "the kitchen" is."""
    return dict.fromkeys(sorted(index.of_kinds(signs(noun.word))), DOUBTFUL) if noun.kind == "class" else {}


def denote_nouns(
    index: Index, model: Model | None, nouns: Sequence[Noun], *uses: str, taping: bool = False
) -> tuple[Sets, Floats]:
    """p(g | N) for all the nouns in each use in turn and, if `taping`, the `NOUN` features of each entry."""
    objects: list[int] = []
    levels: list[int] = []
    starts, records, fits = [0], [], [index.kept(fitted, noun) for noun in nouns]
    for use in uses:
        record = model.kept(_noun_records, index.space, use) if model else None
        for noun, fit in zip(nouns, fits, strict=True):
            fit = fit or (_shown_by(index, noun) if use == LANDMARK else {})
            objects += fit
            levels += fit.values()
            starts.append(len(objects))
            records.append(record(noun) if record else _UNWEIGHTED)
    count = len(objects)
    sets = Sets(np.array(starts), np.array(objects, np.intp), np.array(levels, np.uint8), np.empty(count))
    phi = np.empty((count if taping else 1, len(features.NOUN)))
    _share(
        sets,
        np.frombuffer(b"".join(records), _NOUN),
        *index.kept(_labelling),
        DOUBTFUL if model else UNKNOWN,
        phi,
    )
    return sets, phi


@kernel
def _share(
    sets: Sets, nouns: Records, labels: Records, counts: Ints, profile: Floats, least: int, phi: Floats
) -> None:
    """Fill in the shares, which go to the entries of at least that level. `phi` has one line, or one for each."""
    for number in range(len(nouns)):
        noun, total = nouns[number], 1e-300
        for entry in range(sets.starts[number], sets.starts[number + 1]):
            g, level, own = sets.objects[entry], sets.levels[entry], phi[min(entry, len(phi) - 1)]
            for feature in range(_PROFILE):
                own[feature] = profile[g, feature]
            own[_PROFILE], own[_PROFILE + 1] = labels[g].word == noun.word, labels[g].sense == noun.sense
            own[_PROFILE + 2], own[_PROFILE + 3] = level >= HOLDS, noun.counted and counts[g] == 1
            own[_PROFILE + 4] = math.log(counts[g]) if noun.counted else 0.0
            own[_PROFILE + 5] = labels[g].vague or level == UNKNOWN
            sets.shares[entry] = math.exp(logit(noun.theta, own)) * (level >= least)
            total += sets.shares[entry]
        for entry in range(sets.starts[number], sets.starts[number + 1]):
            sets.shares[entry] /= total


def _noun_records(model: Model, space: Space, use: str) -> Callable[[Noun], bytes]:
    return lru_cache(LABELS)(partial(_noun_record, model, space, use))


def _noun_record(model: Model, space: Space, use: str, noun: Noun) -> bytes:
    [theta] = model.theta("listener", (noun_keys(space, noun, use),), features.NOUN)
    is_vague = _sense(noun) == SOMETHING.word
    counted = use == DESCRIBED and noun.kind == "class" and not is_vague
    return np.array(
        (theta, -1 if is_vague else hash(noun.word), hash(_sense(noun)), counted), _NOUN
    ).tobytes()


def _labelling(index: Index) -> tuple[Records, Ints, Floats]:
    """For each object, its `_LABEL`, how many have that label, and its profile."""
    labels = np.frombuffer(b"".join(map(_label_record, index.labels)), _LABEL)
    return labels, np.array(index.label_counts, np.int64), index.kept(profile_of)


@lru_cache(maxsize=LABELS)
def _label_record(label: str) -> bytes:
    return np.array((hash(label), hash(_sense(Noun(label))), traits(label) & _VAGUE != 0), _LABEL).tobytes()


@lru_cache(maxsize=LABELS)
def noun_keys(space: Space, noun: Noun, use: str) -> Keys:
    return keys_of(space, "landmark" if use == LANDMARK else "noun", _sense(noun))


@lru_cache(maxsize=LABELS)
def _sense(noun: Noun) -> str:
    """A class's concept, or the kind of any other noun. Anything at all is an "object"."""
    if noun.kind != "class":
        return noun.kind
    return SOMETHING.word if traits(noun.word) & Trait.VAGUE.value else concept(noun.word)
