"""A text's words made plain: filler taken out, slips put right, and numbers made plain."""

from functools import cache
from typing import Any, NamedTuple

from spatial_gen.english.numbers import numerals, with_digits, with_distances, with_noun_repeated
from spatial_gen.english.spelling import respelled
from spatial_gen.english.vocabulary import Vocabulary
from spatial_gen.english.words import own_wordings, spellings, split, words_of
from spatial_gen.lexicon import expand, word_lists

_MARKS = frozenset(",.!?;:\"'`*()-")


class Plain(NamedTuple):
    """The words to tag, and what the words that were taken out say."""

    words: list[str]
    reply: Any = None
    request: str | None = None  # the verb of "bring me"
    pose: str | None = None  # whose left and right are meant


class _Lists:
    """The word lists that this module reads, in the form that it looks them up in."""

    def __init__(self) -> None:
        lists = word_lists()
        self.asides: dict[str, list[tuple[list[str], bool]]] = {}
        for name in ("asides", "requests"):
            for run in (wording.split() for entry in lists[name] for wording in expand(entry)):
                self.asides.setdefault(run[0], []).append((run, name == "requests"))
        self.replies = {word: reply for reply in ("yes", "no") for word in lists[reply]}
        self.poses = [
            (wording.split(), kind)
            for kind, entries in lists["poses"].items()
            for entry in entries
            for wording in expand(entry)
        ]
        self.owners = {run[0] for run, _ in self.poses}
        own = [wording.split() for wording, *_ in own_wordings()]
        self.own = [(run, run.index(word)) for run in own for word in run if word in self.owners]
        self.small = numerals().small.keys() - {"one"}
        special = {*self.owners, *spellings(), *self.small, *numerals().metres}
        self.settled = words_of(None).root.keys() - special  # words that need no second look


_lists = cache(_Lists)


def plain_words(text: str, vocabulary: Vocabulary) -> Plain:
    """
    >>> plain_words("No, um, bring me teh mug on my left, please!", Vocabulary(["mug"]))
    Plain(words=['the', 'mug', 'on', 'the', 'left'], reply='no', request='bring', pose='speaker')
    """
    lists, words = _lists(), split(text)
    odd = set(words) - lists.settled
    reply = request = pose = None
    if not lists.asides.keys().isdisjoint(words):
        words, request = _without_asides(words, vocabulary)
    while words and words[-1] in _MARKS and (words[-1] == "." or words[-1] not in vocabulary.words):
        words.pop()
    while words and words[0] in _MARKS:
        del words[0]
    if words and words[0] in lists.replies and (words[0] != "no" or _stands_apart(words[1:2], vocabulary)):
        reply = lists.replies[words.pop(0)]
        while words and words[0] in _MARKS:
            del words[0]
    if odd:
        if not odd.isdisjoint(numerals().large):
            words = with_digits(words, vocabulary)
        if not odd.isdisjoint(numerals().metres):
            words = with_distances(words)
        if any(word in lists.small or word in numerals().large or word.isdigit() for word in odd):
            words = with_noun_repeated(words, vocabulary)
        spelled: list[str] = []
        for at, word in enumerate(words):
            if word not in odd or (word in lists.owners and _is_own(words, at)):
                spelled.append(word)
                continue
            if word in lists.owners:
                pose = pose or next(
                    (kind for run, kind in lists.poses if words[at : at + len(run)] == run), None
                )
            spelled += respelled(word, vocabulary)
        words = spelled
    return Plain(words, reply, request, pose)


def _stands_apart(following: list[str], vocabulary: Vocabulary) -> bool:
    """Whether "no" is an answer, as in "no the other one", and not a denial, as in "no hat"."""
    meanings = vocabulary.table.meanings(following)
    return all(
        word.type in ("MARK", "DETERMINER", "NOT", "PRONOUN", "THAT", "COMMAND") for word in meanings
    ) and (bool(meanings) or following in ([], ["i"]))


def _is_own(words: list[str], at: int) -> bool:
    """Whether "my" or "your" is part of one of our wordings: "from my side"."""
    return any(words[max(at - place, 0) : at - place + len(run)] == run for run, place in _lists().own)


def _without_asides(words: list[str], vocabulary: Vocabulary) -> tuple[list[str], str | None]:
    asides, request = _lists().asides, None
    kept: list[str] = []
    done = 0  # the words before this are kept or dropped
    for at, word in enumerate(words):
        if word not in asides or at < done:
            continue
        if not (found := [each for each in asides[word] if words[at : at + len(each[0])] == each[0]]):
            continue
        run, is_request = max(found)
        kept, done = kept + words[done:at], at
        is_a_side = word == "right" and kept and _awaits_a_side(kept[-1], vocabulary)
        if is_a_side or _is_the_scenes(words, at, len(run), vocabulary):
            continue
        request = word if is_request else request
        done += len(run)
        if words[done : done + 3] == ["."] * 3:
            done += 3
        elif words[done : done + 1] == [","]:
            done += 1
            if kept[-1:] == [","] and not (len(kept) == 2 and kept[0] in _lists().replies):
                kept.pop()
    return kept + words[done:], request


def _awaits_a_side(word: str, vocabulary: Vocabulary) -> bool:
    lists = word_lists()
    return word in lists["before_a_side"] or (
        vocabulary.space == "image" and word in lists["before_a_pictures_side"]
    )


def _is_the_scenes(words: list[str], at: int, length: int, vocabulary: Vocabulary) -> bool:
    """Whether filler is part of a name or a label: "Hello Kitty", "the ER"."""
    if not vocabulary.words.issuperset(words[at : at + length]):
        return False
    for start in range(max(at - 3, 0), at + 1):
        if (name := vocabulary.name_at(words, start)) and name[0] >= at + length:
            return True
        for end in range(at + length, min(at + length + 3, len(words)) + 1):
            if any(
                word.type in ("NOUN", "ADJECTIVE") for word in vocabulary.table.meanings(words[start:end])
            ):
                return True
    return False
