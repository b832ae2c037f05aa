"""What a turn means as the answer to a question, or as a correction."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from spatial_gen.dialogue.questions import Option, Question
from spatial_gen.dialogue.resolution import Grounding
from spatial_gen.english.tree import IT, SOMETHING, Parse, Utterance
from spatial_gen.lexicon import concept, expand, word_lists

_ANYTHING = Utterance(SOMETHING)
_PLACES = {"first": 0, "second": 1, "third": 2, "last": -1}


class Reading(NamedTuple):
    """A noun phrase, and the ids of the objects that it is heard among, if not all."""

    head: Utterance
    among: tuple[str, ...] | None = None


def chosen(ids: tuple[str, ...], topic: Utterance) -> Reading:
    """One object is settled, whatever was doubtful of it. Among several, the `topic`'s description still counts."""
    return Reading(_ANYTHING if len(ids) == 1 else topic, ids)


def short_answer(
    words: list[str], reply: str | None, asked: Grounding, question: Question, topic: Utterance
) -> Reading | None:
    """The reading of "the second", "either", "both", "neither", "yes" or "no". `words` are those after the reply."""
    options, kind = question.options, _short_answers().get(" ".join(words)) if words else reply
    if kind in _PLACES and _PLACES[kind] < len(options):
        return chosen(options[_PLACES[kind]].ids, topic)
    if kind == "yes":
        return chosen(options[0].ids if len(options) == 1 else question.among, topic)
    offered = tuple(id for option in options for id in option.ids)
    if kind == "any":
        return Reading(replace(_ANYTHING, definite=False, any=True), offered)
    if kind == "all":
        return Reading(replace(_ANYTHING, plural=True), offered)
    if kind == "no":
        return Reading(topic, tuple(id for id, _ in asked.candidates if id not in offered))
    return None


def cancels(words: list[str]) -> bool:
    """Whether a turn drops the matter: "never mind"."""
    return _short_answers().get(" ".join(words)) == "cancel"


@cache
def _short_answers() -> dict[str, str]:
    kinds = word_lists()["answers"].items()
    return {wording: kind for kind, entries in kinds for entry in entries for wording in expand(entry)}


def option_named(head: Utterance, question: Question) -> Option | None:
    """The option that a noun phrase repeats, in any words."""
    named = [option for option in question.options if _says(head, option.utterance)]
    return named[0] if len(named) == 1 else None


def _says(head: Utterance, option: Utterance) -> bool:
    is_its_noun = (head.noun == SOMETHING and head.size > 0) or _concept(head) == _concept(option)
    has_logic = head.either or head.excluded or (head.view and head.view != option.view)
    return is_its_noun and not has_logic and _gist(head) == _gist(option)


def _concept(utterance: Utterance) -> str:
    return concept(utterance.noun.word) if utterance.noun.kind == "class" else utterance.noun.word


def _gist(utterance: Utterance) -> frozenset[object]:
    """What a noun phrase says beside its noun, however it is worded."""
    modifiers = [(m.name, m.rank, m.negated) for m in utterance.modifiers if m.role in ("stated", "loose")]
    phrases = [
        (p.relation, p.rank, p.negated, *((_concept(each), _gist(each)) for each in p.landmarks))
        for p in utterance.relations
        if p.role in ("stated", "loose")
    ]
    return frozenset([*modifiers, *phrases])


def described_answer(head: Utterance, question: Question, topic: Utterance) -> Reading:
    """Any other answer is heard among the candidates, with the noun and the view that the options share."""
    if head.noun == IT:  # "put it down" settles nothing
        return Reading(topic, question.among)
    nouns = {option.utterance.noun for option in question.options}
    views = {option.utterance.view for option in question.options} - {None}
    noun = nouns.pop() if len(nouns) == 1 and len(question.among) > 1 else SOMETHING
    shared = Utterance(noun, view=views.pop() if len(views) == 1 else None)
    return Reading(_completed(head, shared), question.among)


def is_elliptical(parse: Parse) -> bool:
    """Whether a turn leans on the one before it: "the other one", "the blue one", "no, the cup"."""
    if len(parse.heads) != 1:
        return not parse.heads and parse.reply is not None
    return parse.reply == "no" or (parse.heads[0].noun == SOMETHING and parse.heads[0].definite)


def corrections(
    head: Utterance | None, rejects: bool, topic: Utterance, fellows: tuple[str, ...]
) -> Iterator[Reading]:
    """The readings of an elliptical turn, likeliest first.

    `topic` is the description that it leans on, and `fellows` are the objects that a question was about. A turn that
    `rejects` the last object never means it.
    """
    is_nameless = head is not None and head.noun == SOMETHING
    head = _completed(head or _ANYTHING, topic)
    if rejects and head.noun != IT and not head.excluded:
        head = replace(head, excluded=(Utterance(IT),))
    if head.excluded and not head.size and head.noun == topic.noun:  # "the other one"
        if fellows:
            yield Reading(head, fellows)
        kept = tuple(p for p in topic.relations if p.landmarks[0].noun != IT)  # "it" has changed since
        yield Reading(
            replace(topic, relations=kept, excluded=head.excluded, plural=head.plural, count=head.count)
        )
    yield Reading(head)
    if is_nameless and any(phrase.landmarks[0].noun == IT for phrase in head.relations):
        yield Reading(replace(head, noun=SOMETHING))  # "the one behind it" need not be of its kind


def _completed(head: Utterance, earlier: Utterance) -> Utterance:
    """ "The blue one", with the noun and the view that it leaves unsaid."""
    inherits = head.noun == SOMETHING and not head.either and earlier.noun.kind == "class"
    return replace(head, noun=earlier.noun if inherits else head.noun, view=head.view or earlier.view)
