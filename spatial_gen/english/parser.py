"""From English to a tree, by the grammar in `grammar/english.lark`."""

from functools import cache
from operator import itemgetter
from typing import Any

from spatial_gen.english.automaton import Automaton
from spatial_gen.english.commands import as_command, commanded, with_verb_by_its_object
from spatial_gen.english.discourse import gather
from spatial_gen.english.mentions import GAP, Link, Marked, Mention, Part, Sighting, alternatives
from spatial_gen.english.pivots import pivotal
from spatial_gen.english.runs import cut
from spatial_gen.english.tagger import tag
from spatial_gen.english.terminals import terminals
from spatial_gen.english.tree import IT, Parse, Utterance
from spatial_gen.english.vocabulary import Vocabulary
from spatial_gen.english.wording import plain_words
from spatial_gen.english.words import Word
from spatial_gen.errors import InputError

MAX_LENGTH = 2000  # characters: five times the longest description in people's corpora


def read(text: str, vocabulary: Vocabulary) -> Parse:
    """What any text says.

    >>> found = read("Could you put the wobbly mug in the sink?", Vocabulary(["mug", "sink"]))
    >>> found.action, found.heads[0].noun.word, found.destination.relation, found.unknown
    ('put', 'mug', 'inside', ('wobbly',))
    """
    if len(text) > MAX_LENGTH:
        raise InputError(f"a description of {len(text):,} characters is over the limit of {MAX_LENGTH:,}")
    plain, reply, action, pose = plain_words(text, vocabulary)
    unknown: list[str] = []
    runs = with_verb_by_its_object(cut(plain, text, vocabulary))
    words = tag(runs, vocabulary, unknown)
    types = [word.type for word in words]
    if "BELONGS" in types:
        words = as_command(words)
        types = [word.type for word in words]
    if "COMMAND" in types:
        words, action = commanded(words, plain, unknown)
    parts, strays = _grammar().run(terminals(words, unknown))
    for word in strays:  # a stray "'s own left" leaves the parse as it was
        unknown += [part for part in word.text.split() if part[0].isalnum()]
    parts = parts or []
    if pose:
        parts.append(Sighting(pose))
    heads, destination, verb = gather(parts, unknown, vocabulary)
    if not unknown:
        return Parse(heads, (), action or verb, destination, reply)
    unused = tuple(dict.fromkeys(unknown))
    return Parse(heads, unused, action or verb, destination, reply, pivotal(unused, runs, vocabulary))


def parse(text: str, vocabulary: Vocabulary) -> Utterance:
    """The tree of the first thing that a text refers to, so that `parse(realise(u), vocabulary) == u`.

    >>> from spatial_gen.english import realise
    >>> realise(parse("Please grab the mug that's beside the lamps.", Vocabulary(["mug", "lamp"])))
    'the mug next to the lamps'
    """
    if not (heads := read(text, vocabulary).heads):
        raise InputError(f"no description of an object in {text[:80]!r}")
    return heads[0]


class _Parts:
    """One method for each rule of the grammar, or for each name that follows an arrow there."""

    first = itemgetter(0)

    def nothing(self, _: list[Any]) -> list[Part]:
        return []

    def start(self, children: list[Any]) -> Any:
        children[0].append(children[1])
        return children[0]

    def begun(self, words: list[Word]) -> Mention:
        mention = Mention()
        for word in words:
            mention.take(word)
        return mention

    def extended(self, children: list[Any]) -> Any:
        mention = children[0]
        for word in children[1:]:
            mention.take(word)
        return mention

    def either_nominal(self, children: list[Any]) -> Mention:
        return alternatives(children[::2])

    def either_adjective(self, children: list[Any]) -> Any:
        mention, _, word = children
        option = self.begun([word])
        if "adjectives" in mention.marks:  # "red, blue or yellow"
            mention.either = (*mention.either[:-1], (*mention.either[-1], option))
        elif mention.before:
            mention.either += ((self.begun([mention.before.pop()]), option),)
            mention.marks.add("adjectives")
        else:
            mention.take(word)
        return mention

    def negated(self, words: list[Word]) -> Word:
        return words[1].altered(negated=not words[1].value.negated)

    def ranked(self, words: list[Word]) -> Word:
        rank, word = words
        return word.altered(rank=rank.value, **({"comparative": False} if word.type == "AFTER" else {}))

    def distant(self, words: list[Word]) -> Word:
        return words[1].altered(distance=words[0].value)

    def phrase(self, children: list[Any]) -> Link:
        word, last = children[0], children[-1]
        if isinstance(last, Word):
            return Link(word.altered(relation=last.value, cue="", role="stated"), [children[1]])
        return Link(word, children[1::2], word.type in ("WITH", "OF"))

    def phrase_of_it(self, words: list[Word]) -> Link:
        return Link(words[0], [Mention(IT if words[1:] else GAP)])

    def followed(self, children: list[Any]) -> Any:
        children[0].add(children[1])
        return children[0]

    def bound(self, children: list[Any]) -> Any:
        landmark, _, said, *more = children
        for each in [*(said if isinstance(said, list) else [said]), *more[1:]]:
            if isinstance(each, Link):
                landmark.add(Link(each.word, each.landmarks, True))
            else:
                landmark.add(Word(each.type, each.value, {*each.flags, "bound"}, each.text))
        return landmark

    def series(self, children: list[Any]) -> list[Link]:
        return [*children[0], children[2]] if children[1:] else children

    def exception(self, children: list[Any]) -> Marked:
        return Marked(*children)

    alternative = destination = exception

    def view(self, children: list[Any]) -> Sighting:
        return Sighting(children[0].value, children[1] if children[1:] else None, children[0].text)


@cache
def _grammar() -> Automaton:
    return Automaton("english.lark", _Parts())
