"""Numbers as people write them: in words, with a unit, or listed after a noun."""

import re
from functools import cache, lru_cache

from spatial_gen.english.vocabulary import Vocabulary
from spatial_gen.lexicon import LABELS, lemma, word_lists

_NUMBER = re.compile(r"-?\d{1,9}(?:,\d{3}){0,2}(?:\.\d+)?")
_ORDINAL = re.compile(r"(\d{1,3})(?:st|nd|rd|th)")
_JOINTS = ("and", "or", ",", "&")


class _Numerals:
    """The value of each word for a number or a unit."""

    def __init__(self) -> None:
        lists = word_lists()
        self.metres = {unit: float(metres) for metres, units in lists["units"].items() for unit in units}
        self.small = {word: number for number, word in enumerate(["zero", "one", *lists["numbers"]])}
        self.large = {word: int(number) for number, words in lists["large_numbers"].items() for word in words}
        self.ordinals = {word: rank for rank, word in enumerate(lists["ordinals"], 1)}


numerals = cache(_Numerals)


@lru_cache(maxsize=LABELS)
def number_in(word: str) -> tuple[str, float] | None:
    """What a word is in the word lists, if it is a number, and its value.

    >>> [number_in(word) for word in ("five", "2nd", "20 cm", "mug")]
    [('{n}', 5), ('{nth}', 2), ('{distance}', 0.2), None]
    """
    known = numerals()
    if word in known.small:
        return "{n}", known.small[word]
    if word in known.ordinals:
        return "{nth}", known.ordinals[word]
    if word.isalpha():
        return None
    if nth := _ORDINAL.fullmatch(word):
        return "{nth}", max(int(nth[1]), 1)
    number, _, unit = word.partition(" ")
    if not _is_number(number):
        return None
    value = known.small[number] if number in known.small else float(number.replace(",", ""))
    if unit:
        return "{distance}", round(abs(value) * known.metres[unit], 9)
    return ("{n}", int(value)) if value == int(value) else None


def _is_number(word: str) -> bool:
    return word in numerals().small or _NUMBER.fullmatch(word) is not None


def with_digits(words: list[str], vocabulary: Vocabulary) -> list[str]:
    """The words with each number over twelve in digits, unless the scene has it in a name or a label.

    >>> with_digits("gate twenty - one or a hundred and five".split(), Vocabulary())
    ['gate', '21', 'or', '105']
    """
    known = numerals()
    done: list[str] = []
    total = 0  # of the number that `done` ends in, if it was written in words
    for word in words:
        value = None if word in vocabulary.words else known.large.get(word)
        small = known.small.get(word, 0)
        adds = bool(total) and 0 < (value or small) < _room_in(total)
        if adds and (done[-1] == "-" or (done[-1] == "and" and total >= 100)):
            done.pop()
        is_open = bool(total) and done[-1] == str(total)
        if value and value >= 100:
            before = done[-1] if done else ""
            times = total % 1000 if is_open else known.small.get(before) or int(before == "a")
            total = (total - times) * is_open + (times or 1) * value
            done[len(done) - bool(times) :] = [str(total)]
        elif is_open and adds:
            total += value or small
            done[-1] = str(total)
        else:
            total = value or (total if is_open and word in ("-", "and") else 0)
            done.append(str(value or word))
    return done


def _room_in(number: int) -> int:
    """What may still be added to a round number is less than this: 10 for twenty, and 100 for two hundred."""
    return int(10 ** (len(str(number)) - len(str(number).rstrip("0"))))


def with_distances(words: list[str]) -> list[str]:
    """The words with each unit of length joined to its number.

    >>> with_distances("half a metre or 2 ft".split())
    ['0.5 metre', 'or', '2 ft']
    """
    metres = numerals().metres
    joined: list[str] = []
    for word in words:
        last = joined[-1] if joined and word in metres else ""
        if last == "half" and joined[-3:-1] == ["and", "a"] and (whole := number_in("".join(joined[-4:-3]))):
            joined[-4:] = [f"{whole[1] + 0.5:g} {word}"]
        elif last in ("a", "an") and joined[-2:-1] == ["half"]:
            joined[-2:] = [f"0.5 {word}"]
        elif last in ("a", "an") and word in word_lists()["whole_units"]:
            joined[-1] = f"one {word}"
        elif _is_number(last):
            joined[-1] = f"{last} {word}"
        else:
            joined.append(word)
    return joined


def with_noun_repeated(words: list[str], vocabulary: Vocabulary) -> list[str]:
    """The words with a noun before each number of a list.

    >>> " ".join(with_noun_repeated("gates 5 , 6 and 7".split(), Vocabulary(["gate"])))
    'gate 5 , gate 6 and gate 7'
    """
    for at in range(1, len(words) - 2):
        if words[at + 1] not in _JOINTS or not _is_number(words[at]) or words[at] == "one":
            continue
        following = at + 2 + (words[at + 2] in _JOINTS)
        noun, table = lemma(words[at - 1]), vocabulary.table
        after = table.meanings(words[following + 1 : following + 2])
        is_count = bool(after) and after[0].type in ("NOUN", "ADJECTIVE", "QUALITY", "OF")
        is_listed = following < len(words) and _is_number(words[following]) and not is_count
        if is_listed and any(w.type == "NOUN" and w.value.kind == "class" for w in table.meanings([noun])):
            rest = with_noun_repeated([noun, *words[following:]], vocabulary)
            return [*words[: at - 1], noun, *words[at:following], *rest]
    return words
