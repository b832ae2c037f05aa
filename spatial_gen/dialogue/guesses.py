"""When the likeliest object is only a guess: it wins by habit or for want of a rival, and not by what was said.

`best` is always its place among the denotation's candidates.
"""

from collections.abc import Sequence

import numpy as np
import shapely
from msgspec.structs import replace

from spatial_gen.arrays import Ints
from spatial_gen.dialogue.reasons import in_words, needs_a_view
from spatial_gen.english.realiser import modifier_name
from spatial_gen.english.tree import Modifier, Noun, Phrase, Utterance
from spatial_gen.english.trees import STEPS
from spatial_gen.lexicon import lemma
from spatial_gen.listener.denotation import Denotation, Factor, Listener, highest
from spatial_gen.listener.nouns import fitted
from spatial_gen.world.index import Index
from spatial_gen.world.levels import DOUBTFUL, HOLDS, UNKNOWN

ROUGH = 2.0  # scales from a landmark, within which a doubtful "on" or "next to" is put down to rough boxes

_OF_ITSELF = ("color", "attribute", "place", "region")
_CLOSE = ("on", "inside", "supporting", "next to", "near")
_VAGUE_CUES = ("with", "of", "for")  # "get the drill for Anna" says nothing of where the drill is


def is_guess(
    listener: Listener, utterance: Utterance, denotation: Denotation, best: int, alone: bool
) -> bool:
    """It is `alone` if every other object is ruled out."""
    index, g = listener.index, denotation.objects.item(best)
    if utterance.noun.kind == "something" and listener.among is None and not utterance.either:
        return utterance.any or bool(denotation.levels[best] == DOUBTFUL or index.things["shell"][g])
    levels, missed = [], []
    for factor in denotation.factors[1:]:
        if factor.kind:
            if _strays(listener, factor.said, denotation.objects, g):
                return True
            level = HOLDS if _contains(listener, factor.said, g) else factor.levels.item(best)
            levels.append((factor, level))
            if level == DOUBTFUL:
                missed.append(factor.said)
    if index.space == "image":  # much is seen that has no box, so an absent landmark tells nothing
        is_single = not (utterance.plural or utterance.any)
        return _misses(listener, missed, g) or (is_single and _has_equal(denotation, best))
    if denotation.factors[0].levels.item(best) == DOUBTFUL and _is_namesake(
        utterance.noun.word, index.labels[g]
    ):
        return True
    if not alone:
        if any(_is_step(factor.said) for factor, _ in levels) and missed and not _misses(listener, missed, g):
            return False  # it is nearly next to the landmark, and far nearer than the rest
        is_said = bool(levels) or any(_binds(phrase) or index.posed for phrase, _ in listener.absent)
        return is_said and all(_singles_out_nothing(listener, *each) for each in levels)
    return any(_binds(phrase) for phrase, _ in listener.absent) or _misses(listener, missed, g)


def unchecked_words(denotation: Denotation, best: int) -> list[str]:
    """The words of the tree that could not be checked: a colour that is not given, or "with two boxes"."""
    words: list[str] = []
    for factor in denotation.factors[1:]:
        said = factor.said
        if factor.kind in _OF_ITSELF and factor.levels.item(best) == UNKNOWN and isinstance(said, Modifier):
            words += modifier_name(said).split()
        elif isinstance(said, Phrase) and (count := said.landmarks[0].count):
            words += [in_words(count)] * (said.cue.startswith("with") or said.relation == "supporting")
    return words


def _has_equal(denotation: Denotation, best: int) -> bool:
    """Whether another object fits as well in every way, so that only their looks could tell them apart."""
    as_well = [factor.levels >= factor.levels[best] for factor in denotation.factors if factor.kind]
    return bool(np.logical_and.reduce(as_well).sum() > 1)


def _singles_out_nothing(listener: Listener, factor: Factor, level: int) -> bool:
    """Whether something said leaves the choice to habit. `level` is how true it is of the best object."""
    index, said = listener.index, factor.said
    if not isinstance(said, Modifier | Phrase):
        return False
    if _is_step(said):  # it is worth only as much as the side that it counts along
        return True
    if isinstance(said, Modifier) and said.cue == "first":  # "the second cup", counted from nowhere
        return True
    if factor.kind == "comparison" and said.negated:  # "not the leftmost", among three
        return bool((factor.levels >= HOLDS).sum() > 1)
    if level == DOUBTFUL:  # where someone stands, the habit of meaning what is at hand outweighs a rough fit
        is_rough = isinstance(said, Phrase) and highest(factor.levels) == DOUBTFUL
        return is_rough and index.posed and listener.among is None
    return level == UNKNOWN and (factor.kind in _OF_ITSELF or (needs_a_view(said) and _is_open(index, said)))


def _contains(listener: Listener, said: object, g: int) -> bool:
    """Whether "with a spoon in it" is true of an object. The tree has only "with a spoon on it" for that."""
    if not isinstance(said, Phrase) or said.cue != "with one inside" or said.negated:
        return False
    inside = Phrase("inside", (Utterance(Noun(listener.index.ids[g], "id")),))
    content = replace(said.landmarks[0], relations=(*said.landmarks[0].relations, inside))
    return highest(replace(listener, absent=[]).denote(content).levels) >= HOLDS


def _is_step(said: object) -> bool:
    return isinstance(said, Phrase) and said.cue == STEPS


def _strays(listener: Listener, said: object, candidates: Ints, g: int) -> bool:
    """Whether "three places to the right" has counted things that are not in line with its landmark."""
    if not (isinstance(said, Phrase) and said.cue == STEPS and said.rank > 1):
        return False
    objects, marks = listener.index.objects, replace(listener, absent=[]).denote(said.landmarks[0]).fitting
    end = shapely.centroid(objects[g].footprint)
    start = min((shapely.centroid(objects[h].footprint) for h in marks), key=end.distance, default=end)
    line, slack = shapely.LineString([start, end]), listener.index.things["length"][g] / 2
    footprints = [objects[h].footprint for h in candidates if h not in marks]
    return bool(shapely.dwithin(footprints, line, slack).sum() != said.rank)


def _is_open(index: Index, said: Modifier | Phrase) -> bool:
    """Whether neither a wall nor a front shows which side people would look from."""
    things = index.things
    if isinstance(said, Phrase):
        things = things.take(list(index.kept(fitted, said.landmarks[0].noun)))
        return not ((things["front"] != 0) | (things["faceable"] & (things["to_wall"] < np.inf))).any()
    return not things["wall"].any()


def _is_namesake(noun: str, label: str) -> bool:
    """
    >>> _is_namesake("beer bottle", "water bottle"), _is_namesake("beer bottle", "bottle")
    (True, False)
    """
    said, own = lemma(noun).split(), lemma(label).split()
    return len(said) > 1 and len(own) > 1 and said[-1] == own[-1] and set(said[:-1]).isdisjoint(own)


def _misses(listener: Listener, doubtful: Sequence[object], g: int) -> bool:
    """Whether something that must be true of an object is doubtful, and not for a rough box alone."""
    return any(_binds(said) and not _is_near_miss(listener, said, g) for said in doubtful)


def _is_near_miss(listener: Listener, said: object, g: int) -> bool:
    """Whether the object is at least near a landmark that fits: the left desk will not do for "the right desk"."""
    if not isinstance(said, Phrase) or said.role != "stated" or said.negated or said.relation not in _CLOSE:
        return False
    aside = replace(listener, absent=[])
    under = Utterance(Noun(listener.index.ids[g], "id"), (), (Phrase("below", said.landmarks),))
    if said.relation == "on" and highest(aside.denote(under).levels) >= HOLDS:
        return False
    landmarks = aside.denote(said.landmarks[0]).fitting
    things = listener.index.things
    return any(
        shapely.distance(listener.index.objects[g].footprint, listener.index.objects[h].footprint)
        <= ROUGH * things["scale"][[g, h]].max()
        for h in landmarks
    )


def _binds(said: object) -> bool:
    """Whether it must be true of the object. A view's landmark, given as None, need not be."""
    if not isinstance(said, Phrase):
        return said is not None
    return said.role in ("stated", "loose") and (
        said.negated or said.cue.partition(" ")[0] not in _VAGUE_CUES
    )
