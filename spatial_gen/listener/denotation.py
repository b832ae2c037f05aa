"""The compositional listener. Each node of a tree denotes a distribution over the scene's objects:

    N    over the objects that the noun fits
    NP   the normalised product of its children
    RP   p(g) = sum over h of p(g | r, h) p(h | NP)

Beside it goes each object's level of truth, the least of its children's. "Not" and "or" are not learned: they turn
levels over and take the greatest.
"""

from collections.abc import Sequence
from functools import lru_cache, reduce
from typing import NamedTuple

import numpy as np
from msgspec import Struct, field
from msgspec.structs import replace

from spatial_gen.arrays import Floats, Ints, Levels, Records
from spatial_gen.english.tree import Modifier, Noun, Phrase, Utterance, View
from spatial_gen.lexicon import LABELS
from spatial_gen.listener import belief, features, sights, words
from spatial_gen.listener.features import Keys, Names
from spatial_gen.listener.model import Model
from spatial_gen.listener.nouns import BARE, DESCRIBED, LANDMARK, denote_nouns, fitted, noun_keys
from spatial_gen.listener.phrases import LITERAL, NO_TAPE, form_of, modifier_mark, taped, weigh
from spatial_gen.listener.profile import profile_of
from spatial_gen.listener.rows import (
    COMPARISON,
    NAMES,
    PLAIN,
    RANKING,
    ROW,
    TAPED,
    Sets,
    one_set,
    side_by_side,
)
from spatial_gen.world.index import PROMINENT, Index, World
from spatial_gen.world.levels import CLEAR, DOUBTFUL, FALSE, HOLDS, NEGATED, UNKNOWN
from spatial_gen.world.relations import RELATIONS

DENIAL = np.array([0, 0.6, 0.9, 0.9, 1])  # by level: how much of its best case's weight "not" takes away
FAINT = 1e-30  # the weight of a candidate that a phrase cannot reach, but may not rule out
_ASIDES = ("raised", "hinted", "group")


class Evidence(NamedTuple):
    """What training needs of a factor: (items, names) features, and each item's candidate and entries in the landmarks.

    Without `items`, there is one for each candidate.
    """

    keys: Keys
    names: Names
    phi: Floats
    items: Ints | None = None
    landmarks: tuple["Denotation", ...] = ()


class Factor(Struct, frozen=True):
    """One child of a noun phrase, over that phrase's candidates. `kind` is one of `belief.SAID`, or "" for an aside."""

    said: Noun | Modifier | Phrase | Utterance | tuple[Utterance, ...]
    kind: str
    levels: Levels
    weights: Floats
    evidence: tuple[Evidence, ...] = ()


class Denotation(NamedTuple):
    """A noun phrase's candidates in order, and for each its level and p(g | NP), which is all zero if nothing fits."""

    objects: Ints
    levels: Levels
    shares: Floats
    factors: Sequence[Factor] = ()

    @property
    def fitting(self) -> Ints:
        """Those that it fits, or else fits best."""
        return self.objects[self.levels >= max(min(highest(self.levels), UNKNOWN), DOUBTFUL)]


def highest(levels: Levels) -> int:
    """The greatest of some levels. For a few, this is several times as quick as their own `max`."""
    return max(levels.tobytes(), default=FALSE)


class Listener(Struct):
    """Hears one noun phrase in one scene: with a model's theta_L, or with none as the literal listener.

    unknown  the text's words that have no place in the tree
    among    the objects that the head must be one of, if not any
    it       the objects that a pronoun means
    taping   whether to keep each factor's `Evidence`
    absent   is filled with the phrases whose landmark names nothing here
    heading  is set to the line of sight that was assumed, if one was needed
    """

    index: Index
    model: Model | None
    unknown: tuple[str, ...] = ()
    among: Sequence[int] | None = None
    it: Sequence[int] = ()
    taping: bool = False
    absent: list[tuple[Phrase | None, Noun]] = field(default_factory=list)
    heading: complex | None = None
    _view: View | None = None
    _sights: Records = None
    _checked: bool = True
    _ambiguous: bool = False

    def hear(self, utterance: Utterance) -> tuple[Denotation, Floats]:
        """What the root of a tree denotes, and p_L(g | w) for each of its candidates."""
        self._view, self._sights, self._checked = utterance.view, None, True
        said = utterance.modifiers + utterance.relations
        self._ambiguous = "raised" in [each.role for each in said]
        if self.index.space == "image" and utterance.noun.kind == "something":
            # A caption such as "left" is not about the leftmost of all the boxes.
            self._checked = not (self.unknown or any(each.cue for each in said))
        _, levels, shares, factors = denotation = self.denote(utterance, head=True)
        if self.model is None:
            return denotation, shares
        kinds, truths = [], []
        for factor in factors:
            if factor.kind:
                kinds.append(factor.kind)
                truths.append(factor.levels)
        p = belief.believed(self.model, shares, levels, self._checked, tuple(kinds), truths)
        if self.absent or self.unknown:
            for doubt in self.unchecked():
                p *= self.model.kept(belief.trust_table)[-1, doubt]
        return denotation, p

    def unchecked(self) -> list[int]:
        """For each thing said that could not be checked of any object, its place in the last three `belief.DOUBTS`."""
        return [int(phrase is None or phrase.role != "stated") for phrase, _ in self.absent] + [2] * bool(
            self.unknown
        )

    def denote(self, utterance: Utterance, head: bool = False) -> Denotation:
        """p(g | NP)."""
        said = utterance.modifiers + utterance.relations
        use = LANDMARK if not head else DESCRIBED if said or self.unknown else BARE
        objects, levels, weights, (noun,) = named = self._noun(utterance.noun, use)
        if not len(objects) or not (head or said or utterance.either or utterance.excluded):
            return named
        factors, ranks, group = [noun], [], one_set(objects, levels, weights)
        for each in said:
            if each.kind == "comparison" if isinstance(each, Modifier) else RELATIONS[each.relation].sign:
                ranks.append(each)
            elif factor := self._factor(each, utterance, group, head):
                factors.append(factor)
        for alternatives in utterance.either:
            factors.append(self._either(alternatives, objects))
        for other in utterance.excluded:
            factors.append(_denied(self._either((other,), objects), self.model is None))
        if ranks and len(factors) > 1:  # they rank what the rest fits
            firm = [factor.levels for factor in factors if factor.kind not in ("", "loose")]
            group = one_set(objects, reduce(np.minimum, firm), weights)
        for each in ranks:
            if factor := self._factor(each, utterance, group, head):
                factors.append(factor)
        pictured = self.index.space == "image"
        if head and self.model and (self.unknown or self.absent or (pictured and not self._checked)):
            factors.append(self._words(self.model, utterance, objects, levels))
        for factor in factors[1:]:
            weights = weights * factor.weights
            levels = np.minimum(levels, factor.levels) if factor.kind else levels
        return Denotation(objects, levels, weights / (np.add.reduce(weights) or 1), factors)

    def _noun(self, noun: Noun, use: str) -> Denotation:
        """p(g | N)."""
        if noun.kind == "pronoun":
            objects: Ints = np.array(sorted(self.it), dtype=np.intp)
            shares = np.ones(len(objects)) / max(len(objects), 1)
            return _of_noun(noun, objects, np.full(len(objects), CLEAR, np.uint8), shares)
        objects, levels, shares, factors = named = self.index.kept(_named, self.model, noun, use, self.taping)
        if use == LANDMARK or self.among is None:
            return named
        kept = np.isin(objects, self.among)
        return _of_noun(noun, objects[kept], levels[kept], shares[kept], factors[0].evidence)

    def _words(self, model: Model, utterance: Utterance, objects: Ints, levels: Levels) -> Factor:
        """Words that are not understood or name nothing here. Of a picture's clipped captions, every word."""
        space = self.index.space
        more = words.words_of(utterance) if space == "image" else [noun.word for _, noun in self.absent]
        keys = words.word_keys(space, [*self.unknown, *more])
        phi = self.index.kept(words.word_features).take(objects, axis=0)
        weights = np.exp(phi.dot(words.word_theta(model, keys)))
        return Factor((), "", levels, weights, (Evidence(keys, features.WORD, phi),) * self.taping)

    def _either(self, alternatives: tuple[Utterance, ...], objects: Ints) -> Factor:
        levels, weights = np.zeros(self.index.n, np.uint8), np.zeros(self.index.n)
        for each in map(self.denote, alternatives):
            levels[each.objects] = np.maximum(levels[each.objects], each.levels)
            weights[each.objects] = np.maximum(
                weights[each.objects], each.shares / (each.shares.max(initial=0) or 1)
            )
        return Factor(alternatives, "logic", levels[objects], weights[objects])

    def _factor(
        self, said: Modifier | Phrase, utterance: Utterance, group: Sets, head: bool
    ) -> Factor | None:
        """p(g | RP), or a modifier's factor. None if it cannot be checked, or the literal listener passes over it."""
        literal, aside, checked = self.model is None, said.role in _ASIDES, self._checked
        if aside and literal:
            return None
        landmarks: list[Denotation] = []
        if isinstance(said, Phrase):
            present = []
            for each in said.landmarks:
                if len((denotation := self._landmark(said, each)).objects):
                    present.append(each)
                    landmarks.append(denotation)
            if len(present) < len(said.landmarks):
                self._checked = False
                if literal and not said.negated:
                    return Factor(said, "relation", np.zeros_like(group.levels), np.zeros(len(group.levels)))
                if not present:
                    return None
                said = Phrase(
                    "next to", tuple(present), negated=said.negated, role="loose"
                )  # half of "between"
            elif said.role == "stated" and not literal and self._may_be_unboxed(landmarks[0]):
                said = replace(said, role="loose")
        # What follows a landmark and may be the head's cannot rule that landmark out.
        soft = said.role != "stated" or (self._ambiguous and not head and isinstance(said, Phrase))
        factor = self._weighed(said, utterance, group, landmarks, soft)
        if said.negated:
            factor = _denied(factor, literal)
        if not soft or literal:
            return factor
        self._checked = checked and aside and said.role != "group"
        kind = "" if aside else "loose" if said.role == "loose" else factor.kind
        return Factor(
            said, kind, np.maximum(factor.levels, DOUBTFUL), factor.weights + FAINT, factor.evidence
        )

    def _weighed(
        self,
        said: Modifier | Phrase,
        utterance: Utterance,
        group: Sets,
        landmarks: list[Denotation],
        soft: bool,
    ) -> Factor:
        index, model, marks, world, plural = self.index, self.model, group, None, False
        if isinstance(said, Phrase):
            said, world = self._reaching(said, landmarks[0].objects)
            marks, plural = side_by_side(landmarks), said.landmarks[0].plural
        kind, keys, row, view = form_of(index.space, index.posed, said)
        seen = self._seen(view, kind == COMPARISON, utterance, group) if view else sights.NO_SIGHTS
        if isinstance(said, Modifier) and kind == PLAIN:
            heading = seen["heading"].item(0) if len(seen) == 1 else 0j
            marks = one_set(*index.kept(modifier_mark, said.kind, said.name, said.rank, heading))
        holds = kind == PLAIN and model is None and highest(marks.levels) >= HOLDS
        row = _completed(row.tobytes(), len(seen), soft, utterance.among, plural, holds)
        theta = LITERAL if model is None else model.theta("listener", (keys,), NAMES[kind])
        asked = index, row, group, marks, seen, len(group.objects), theta
        levels, weights = weigh(*asked, NO_TAPE, world)
        evidence: tuple[Evidence, ...] = ()
        if self.taping:
            items, phi = taped(lambda tape: weigh(*asked, tape, world))
            evidence = (
                Evidence(keys, TAPED[kind], phi[:, : len(TAPED[kind])].copy(), items, tuple(landmarks)),
            )
            if TAPED[kind] != NAMES[kind]:
                evidence += (Evidence(keys, features.PROFILE, index.kept(profile_of)[group.objects]),)
        what = said.kind if isinstance(said, Modifier) else "comparison" if kind == RANKING else "relation"
        return Factor(said, what, levels, weights, evidence)

    def _landmark(self, phrase: Phrase | None, landmark: Utterance) -> Denotation:
        denotation = self.denote(landmark)
        if not len(denotation.objects) and all(noun != landmark.noun for _, noun in self.absent):
            self.absent.append((phrase, landmark.noun))
        return denotation

    def _may_be_unboxed(self, landmark: Denotation) -> bool:
        """Whether it is like "the orange blanket" where none looks orange: a loose thing, which scans often miss."""
        for factor in landmark.factors:
            if factor.kind == "color" and highest(factor.levels) == DOUBTFUL:
                return not self.index.things["furniture"][landmark.objects].any()
        return False

    def _reaching(self, phrase: Phrase, support: Ints) -> tuple[Phrase, World | None]:
        """In a large scene, the pairs that a phrase needs. Of very many landmarks, only those nearby count."""
        index, relation = self.index, RELATIONS[phrase.relation]
        if index.n <= PROMINENT or (relation.local and not phrase.distance) or index.prominent[support].all():
            return phrase, None
        if len(support) <= PROMINENT:
            return phrase, index.against(np.isin(np.arange(index.n), support), nearby=False)
        if relation.sign:
            return replace(
                phrase, relation="near", rank=1, negated=phrase.negated != (relation.sign < 0), role="loose"
            ), None
        return phrase, None

    def _seen(self, view: str, compared: bool, utterance: Utterance, group: Sets) -> Records:
        """The lines of sight that a phrase is heard along."""
        if view == "north":
            return self.index.kept(sights.from_south)
        if self._sights is None:
            self._sights = sights.NO_SIGHTS  # for any left and right in the view's own landmark
            self._sights = self._stated(self._view)
        if len(self._sights):
            self.heading = self._sights["heading"].item(0)
            return self._sights
        faced: list[int] = []
        for phrase in utterance.relations[:2]:
            if len(marks := self.index.kept(fitted, phrase.landmarks[0].noun)) <= 2:
                faced += marks
        if self.heading is None:
            looked_at = np.array(faced[:1]) if faced and not compared else group.objects
            self.heading = sights.toward(self.index, looked_at)["heading"].item(0)
        return sights.unsaid(self.index, group.objects, faced) if compared else self._sights

    def _stated(self, view: View | None) -> Records:
        index = self.index
        if (
            view
            and view.landmark
            and index.space != "image"
            and len(faced := self._landmark(None, view.landmark).fitting)
        ):
            if view.start and len(start := self._landmark(None, view.start).fitting) == 1:
                return sights.between(index, int(start[0]), faced)
            return (
                sights.away_from(index, faced)
                if view.kind == "from"
                else sights.toward(index, faced, not view.landmark.plural)
            )
        return index.kept(sights.of_poses, view.kind if view and not view.landmark else "")


def _named(index: Index, model: Model | None, noun: Noun, use: str, taping: bool) -> Denotation:
    (_, objects, levels, shares), phi = denote_nouns(index, model, (noun,), use, taping=taping)
    evidence = (
        (Evidence(noun_keys(index.space, noun, use), features.NOUN, phi),)
        if taping and model and len(objects) > 1
        else ()
    )
    return _of_noun(noun, objects, levels, shares, evidence)


def _of_noun(
    noun: Noun, objects: Ints, levels: Levels, shares: Floats, evidence: tuple[Evidence, ...] = ()
) -> Denotation:
    return Denotation(objects, levels, shares, (Factor(noun, "noun", levels, shares, evidence),))


@lru_cache(maxsize=LABELS)
def _completed(form: bytes, sights: int, soft: bool, among: int, plural: bool, holds: bool) -> Records:
    """A form's row, with what the rest of the text adds. A modifier `holds` if it is true of any object.

    Rows are shared, since `weigh` never reads what it writes in them.
    """
    row = np.frombuffer(bytearray(form), ROW)
    row["sights"], row["soft"], row["among"], row["plural"] = sights, soft, among, plural
    if holds:
        row["sign"] = 1
    return row


def _denied(factor: Factor, literally: bool) -> Factor:
    levels = NEGATED[factor.levels]
    weights = 1 - DENIAL[factor.levels] * factor.weights / (factor.weights.max() or 1)
    return Factor(
        factor.said,
        factor.kind,
        levels,
        (levels >= UNKNOWN).astype(float) if literally else weights * (levels > FALSE),
    )
