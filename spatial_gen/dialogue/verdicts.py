"""From what a noun phrase denotes to a verdict: act on it, ask first, or nothing here is meant."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from spatial_gen.dialogue import reasons
from spatial_gen.dialogue.guesses import is_guess, unchecked_words
from spatial_gen.english.tree import Utterance
from spatial_gen.listener.denotation import Denotation, Listener
from spatial_gen.listener.nouns import fitted
from spatial_gen.world.levels import HOLDS, UNKNOWN

Verdict: TypeAlias = Literal["one", "several", "unsure", "none"]

# The probability from which a robot may act. `belief` gives more to the one object that a text is clearly true of,
# and less to either of two that it fits alike. docs/learning.md has how often the listener is then right.
SURE = 0.78
HOPELESS = 0.02  # the probability, summed over all objects, below which nothing here is meant
NEGLIGIBLE = 1e-6  # times the best candidate's probability: an object below that is not listed
PLAUSIBLE = 0.1  # the same, from which an object counts as fitting too


class Ranked(Struct, frozen=True):
    """An object, by its number in the index, with its probability and how true the whole text is of it."""

    probability: float
    number: int
    level: int


class Judgement(Struct, frozen=True):
    """`referents` is how many of the first `ranked` to act on."""

    verdict: Verdict
    ranked: list[Ranked]
    referents: int = 0
    reason: str | None = None
    unchecked: Sequence[str] = ()


def judge(
    listener: Listener,
    utterance: Utterance,
    denotation: Denotation,
    p: Sequence[float],
    pivotal: Sequence[str] = (),
) -> Judgement:
    """Verdicts are thresholds on p_L. A set is the objects that the text is true of.

    Whatever p_L is, nothing is sure past a `pivotal` word, or where the best object is only a guess.
    """
    least, objects = NEGLIGIBLE * max(p, default=0), denotation.objects.tolist()
    ranked = [
        each for each in map(Ranked, p, objects, denotation.levels.tolist()) if each.probability > least
    ]
    ranked.sort(key=_likeliest)
    unchecked = [word for _, noun in listener.absent for word in noun.word.split()]
    if not ranked or sum(p) < HOPELESS or _is_all_absent(listener, utterance, denotation):
        is_named = utterance.noun.kind not in ("pronoun", "something")
        is_missing = is_named and not listener.index.kept(fitted, utterance.noun)
        reason = reasons.why_nothing(listener, utterance, denotation, pivotal)
        return Judgement("none", [], 0, reason, utterance.noun.word.split() * is_missing + unchecked)
    best = objects.index(ranked[0].number)
    unchecked += unchecked_words(denotation, best)
    if utterance.noun.kind == "something" and listener.among is None:
        pivotal = listener.unknown  # any of them may be the noun
    is_set = utterance.plural and len(ranked) + utterance.count > 1
    is_likely = ranked[0].probability >= SURE or (utterance.any and _any_will_do(ranked))
    if (is_set or is_likely) and not (
        pivotal or is_guess(listener, utterance, denotation, best, len(ranked) == 1)
    ):
        if is_set and (chosen := _set(listener, utterance, denotation, ranked, sum(p))):
            return replace(chosen, unchecked=unchecked)
        if is_likely:
            return Judgement("one", ranked, 1, None, unchecked)
    plausible = len([each for each in ranked if each.probability >= PLAUSIBLE * ranked[0].probability])
    reason = reasons.why_unsure(listener, utterance, denotation, best, plausible, pivotal)
    return Judgement("unsure", ranked, 0, reason, unchecked)


def _is_all_absent(listener: Listener, utterance: Utterance, denotation: Denotation) -> bool:
    """Whether it is like "the one by the giraffe", with no giraffe. In a picture, much is seen and has no box."""
    if utterance.noun.kind != "something" or not listener.absent or listener.index.space == "image":
        return False
    return not any(factor.kind for factor in denotation.factors[1:])


def _any_will_do(ranked: list[Ranked]) -> bool:
    """Whether the likeliest is one of those that "any" leaves to the listener."""
    return (
        ranked[0].level >= HOLDS and sum(each.probability for each in ranked if each.level >= HOLDS) >= SURE
    )


def _likeliest(entry: Ranked) -> int:
    return -round(entry.probability * 1e12)  # coarsely, so that rounding errors break no ties


def _set(
    listener: Listener, utterance: Utterance, denotation: Denotation, ranked: list[Ranked], trust: float
) -> Judgement | None:
    """For "both cups" or "the two leftmost cups". None if only one object fits a plural that gives no number."""
    fitting, count = [each for each in ranked if each.level >= UNKNOWN], utterance.count
    if count and any(factor.kind == "comparison" for factor in denotation.factors):
        fitting = _leaders(listener, utterance, denotation)
    if len(fitting) < 2 and not count:
        return None
    if count and utterance.any:
        fitting = sorted(fitting, key=lambda each: each.level < HOLDS)[:count]
    numbers = {each.number for each in fitting}
    others = [each for each in ranked if each.number not in numbers]
    if count and len(fitting) != count:
        return Judgement("unsure", fitting + others, 0, reasons.miscounted(count, len(fitting)))
    if not count and not utterance.definite:  # "a few cups"
        return Judgement("unsure", fitting + others, 0, "you did not say how many")
    if trust < SURE or any(each.level < HOLDS for each in fitting):
        return Judgement("unsure", fitting + others, 0, "it is not clear that each of them fits")
    members = [replace(each, probability=min(trust, 1.0)) for each in fitting]
    return Judgement("several", members + others, len(members))


def _leaders(listener: Listener, utterance: Utterance, denotation: Denotation) -> list[Ranked]:
    """ "The two leftmost cups" are the leftmost, and then the leftmost of the rest. A tie for last is doubtful."""
    rest = [factor.levels for factor in denotation.factors if factor.kind not in ("", "comparison")]
    levels = {g: min(own) for g, *own in zip(denotation.objects.tolist(), *rest, strict=True)}
    left = [g for g, level in levels.items() if level >= UNKNOWN]
    leaders: list[Ranked] = []
    while left and len(leaders) < utterance.count:
        heard, p = replace(listener, among=left, absent=[]).hear(utterance)
        best = np.lexsort((p, heard.levels))[-1]
        left.remove(g := int(heard.objects[best]))
        is_tied = (heard.levels >= heard.levels[best]).sum() > utterance.count - len(leaders)
        is_tied = is_tied and p[best] < SURE
        leaders.append(Ranked(float(p[best]), g, UNKNOWN if is_tied else levels[g]))
    return leaders
