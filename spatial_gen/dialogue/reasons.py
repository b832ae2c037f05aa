"""Why a verdict is "none" or "unsure", in words that a robot could say."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
from msgspec.structs import replace

from spatial_gen.english.realiser import modifier_name, phrase_text, realise
from spatial_gen.english.tree import Modifier, Noun, Phrase, Utterance
from spatial_gen.lexicon import is_plural, lemma, plural, said_label, word_lists
from spatial_gen.listener.denotation import Denotation, Factor, Listener, highest
from spatial_gen.listener.nouns import fitted
from spatial_gen.world.comparisons import COMPARISONS
from spatial_gen.world.levels import DOUBTFUL, FALSE, UNKNOWN
from spatial_gen.world.relations import RELATIONS

MOST_QUOTED = 3  # words that were not understood: a spoken reason must be short, and `ignored` has them all


def why_nothing(
    listener: Listener, utterance: Utterance, denotation: Denotation, pivotal: Sequence[str]
) -> str:
    noun = _word(utterance.noun)
    if list(pivotal) == ["not"]:
        return _not_understood(pivotal)
    if not len(denotation.objects):
        if utterance.noun.kind == "pronoun":
            return 'nothing here is known as "it"'
        is_elsewhere = listener.among is not None and fitted(listener.index, utterance.noun)
        return _absence(Noun(f"other {noun}") if is_elsewhere else utterance.noun)
    for factor in denotation.factors[1:]:
        if factor.kind and highest(factor.levels) == FALSE:
            return _denial(noun, factor)
    if listener.absent:
        return _absence(listener.absent[0][1])
    return f"no {noun} {'fit' if is_plural(noun) else 'fits'} all of that".replace("no thing", "nothing")


def _denial(noun: str, factor: Factor) -> str:
    """That something is false of every object with this noun."""
    said = factor.said
    if isinstance(said, Modifier) and said.kind == "number":
        return f"there is no {noun} {said.name}"
    if isinstance(said, Modifier | Phrase) and said.negated:
        return f"every {lemma(noun)} {_predicate(replace(said, negated=False), False)}".replace(
            "every thing", "everything"
        )
    if isinstance(said, Modifier | Phrase):
        return f"no {noun} {_predicate(said, is_plural(noun))}".replace("no thing", "nothing")
    return _absence(Noun(f"{'other' if factor.kind == 'logic' and _excludes(factor) else 'such'} {noun}"))


def _excludes(factor: Factor) -> bool:
    return isinstance(factor.said, tuple) and len(factor.said) == 1


def why_unsure(
    listener: Listener,
    utterance: Utterance,
    denotation: Denotation,
    best: int,
    plausible: int,
    pivotal: Sequence[str],
) -> str:
    """`best` is the likeliest of the denotation's candidates, and `plausible` how many come close to it.

    The `pivotal` words were not understood, and are a cause however much else is.
    """
    noun = _word(utterance.noun)
    doubts = [
        _absence(absent)
        for phrase, absent in listener.absent
        if phrase is None or phrase.role == "stated" or (phrase.role == "loose" and plausible == 1)
    ]
    doubts += islice(_doubts(listener, noun, denotation, best, plausible), 0 if doubts else 1)
    if words := pivotal or (() if doubts or plausible > 1 else listener.unknown):
        doubts.append(_not_understood(words))
    if plausible > 1:
        doubts.append(_rivalry(listener, utterance, denotation, plausible))
    if not doubts and denotation.factors[0].levels.item(best) == DOUBTFUL:
        label = said_label(listener.index.labels[denotation.objects[best]])
        doubts.append(f'the closest match for "{noun}" is {realise(Utterance(Noun(label)))}')
    said = list(dict.fromkeys(doubts))
    return ", and ".join(said[:1] + said[1:][-1:]) or f"I am not sure which {lemma(noun)} you mean"


def _not_understood(words: Sequence[str]) -> str:
    if list(words) == ["not"]:
        return "you said only what not to do"
    if not set(words).isdisjoint(word_lists()["conditions"]):
        return "I cannot check a condition"
    if "than" in words:
        return 'I cannot compare with "than"'
    return "I did not understand " + " or ".join([f'"{word}"' for word in words[:MOST_QUOTED]])


def _rivalry(listener: Listener, utterance: Utterance, denotation: Denotation, plausible: int) -> str:
    """That several objects fit. Only those that are what the noun says are called by it."""
    noun, number = utterance.noun, in_words(plausible)
    if utterance.plural:
        return f"I am not sure which {plural(_word(noun))} you mean"
    if noun.kind == "name":
        return f"{number} {'places' if listener.index.space == 'map' else 'things'} are called {noun.word}"
    named = int(np.count_nonzero(denotation.factors[0].levels > DOUBTFUL))
    is_bare = len(denotation.factors) == 1 and listener.among is None
    if is_bare and named >= plausible and plural(_word(noun)) != _word(noun):
        return f"there are {in_words(named)} {plural(_word(noun))}"
    shared = _word(noun)
    if named < plausible:
        fitting = denotation.fitting.tolist()
        labels = {said_label(listener.index.labels[g]) for g in fitting}
        shared = labels.pop() if len(labels) == 1 and len(fitting) >= plausible else "thing"
    return f"you could mean more than one {lemma(shared)}"


def _doubts(
    listener: Listener, noun: str, denotation: Denotation, best: int, plausible: int
) -> Iterator[str]:
    """What is doubtful or unknown of the likeliest candidate."""
    label = said_label(listener.index.objects[denotation.objects.item(best)].label)
    for factor in denotation.factors[1:]:
        said, level = factor.said, factor.levels.item(best)
        if not (factor.kind and isinstance(said, Modifier | Phrase)):
            continue
        if level == DOUBTFUL and plausible == 1 and said.negated:
            yield f"it looks as if the {label} {_predicate(replace(said, negated=False), is_plural(label))}"
        elif level == DOUBTFUL and plausible == 1:
            yield f"it is not clear that the {label} {_predicate(said, is_plural(label))}"
        elif level == UNKNOWN and len(factor.levels) == 1:
            yield f"I cannot tell whether the {label} {_predicate(said, is_plural(label))}"
        elif level == UNKNOWN:
            which = f"which {noun} {_predicate(said, is_plural(noun))}"
            is_sided = listener.heading is not None and needs_a_view(said)
            yield f"{which} depends on where you stand" if is_sided else f"I cannot tell {which}"


def needs_a_view(said: Modifier | Phrase) -> bool:
    if isinstance(said, Phrase):
        return RELATIONS[said.relation].frame == "viewer"
    return said.kind == "comparison" and bool(COMPARISONS[said.name].way)


def miscounted(asked: int, found: int) -> str:
    only = "only " * (0 < found < asked)
    return f"you asked for {in_words(asked)}, and {only}{in_words(found)} {'fits' if found == 1 else 'fit'}"


def _predicate(said: Modifier | Phrase, several: bool) -> str:
    """
    >>> _predicate(Phrase("supporting", (Utterance(Noun("mug"), definite=False),)), False)
    'has a mug on it'
    """
    if isinstance(said, Phrase):
        words = phrase_text(replace(said, negated=False))
    else:
        [words] = word_lists()["predicates"].get(said.name, [modifier_name(replace(said, negated=False))])
        words = f"the {words}" if said.kind == "comparison" and " " not in words else words
    if words.startswith("with "):
        verb = (
            ("do not have" if several else "does not have") if said.negated else "have" if several else "has"
        )
        return f"{verb} {words.removeprefix('with ')}"
    return f"{'are' if several else 'is'} {'not ' * said.negated}{words}"


def _word(noun: Noun) -> str:
    return "thing" if noun.kind in ("something", "pronoun") else said_label(noun.word)


def _absence(noun: Noun) -> str:
    if noun.kind in ("name", "id"):
        return f"nothing is called {noun.word}"
    if noun.kind == "pronoun":
        return 'nothing here is known as "it"'
    return f"there {'are' if is_plural(noun.word) else 'is'} no {_word(noun)}"


def in_words(count: int) -> str:
    words = ["none", "one", *word_lists()["numbers"]]
    return str(words[count]) if count < len(words) else f"{count:,}"
