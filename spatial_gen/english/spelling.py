"""Misspelt words, put right against the scene's words first and then the grammar's. A real word stays."""

import gzip
import pkgutil
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache, lru_cache

from spatial_gen.english.vocabulary import Vocabulary
from spatial_gen.english.words import known_words, spellings, words_of
from spatial_gen.lexicon import LABELS
from spatial_gen.world import colors

SHORTEST = 4  # letters: anything shorter is one slip from too many words
SHORT = 5  # letters up to which a changed or added one more likely makes another word: "horse" is no "house"
LONG = 8  # letters from which a word may hold two slips


def respelled(word: str, vocabulary: Vocabulary) -> Sequence[str]:
    """The words that were meant by one.

    >>> [respelled(word, Vocabulary(["cabinet"])) for word in ("teh", "cabniet", "guyin", ";eft")]
    [['the'], ('cabinet',), ('guy', 'in'), ('left',)]
    """
    others = spellings()
    if word in others or word in known_words() or word in vocabulary.words:
        return others.get(word, (word,))
    if vocabulary.names and vocabulary.name_at([word], 0):
        return (word,)
    meant = _shade(word) or _nearest(word, vocabulary.words) or _nearest(word, known_words())
    if meant is None and word[0] == ";":
        return (";", *respelled(word[1:], vocabulary))
    words = others.get(meant, (meant,)) if meant else _run_together(word)
    return (word,) if words != (word,) and not _shade(word) and _is_english(word) else words


@lru_cache(maxsize=LABELS)
def _is_english(word: str) -> bool:
    entries, key = _dictionary(), f'"{word}"'.encode()

    def key_after(offset: int) -> bytes:
        start = entries.find(b"\n", offset) + 1
        return entries[start : entries.find(b":", start)]

    return key_after(bisect_left(range(entries.rfind(b'\n"')), key, key=key_after)) == key


@cache
def _dictionary() -> bytes:
    """The JSON of pyspellchecker's English word counts, a word a line and in order.

    Searching it is far quicker than building the checker.
    """
    return gzip.decompress(pkgutil.get_data("spellchecker", "resources/en.json.gz") or b"")


def _shade(word: str) -> str | None:
    """The colour in "greenish" or "reddish"."""
    stem = word.removesuffix("ish")
    stems = (stem, stem[:-1], f"{stem}e") if stem != word else ()
    return next((each for each in stems if each in colors.NAMES or each in spellings()), None)


@lru_cache(maxsize=LABELS)
def _run_together(word: str) -> tuple[str, ...]:
    """The two words in one that lacks a space, if the second is a preposition: "guyin"."""
    table = words_of(None)
    for cut in range(3, len(word) - 1):
        first, second = table.meanings([word[:cut]]), table.meanings([word[cut:]])
        if first and second and first[0].type == "NOUN" and "placing" in second[0].flags:
            return word[:cut], word[cut:]
    return (word,)


@lru_cache(maxsize=LABELS)
def _nearest(word: str, known: frozenset[str]) -> str | None:
    """The known word that a slip of the finger would turn into this one."""
    if word[0] == ";":  # the key beside "l"
        return meant if word[1:] not in known_words() and (meant := f"l{word[1:]}") in known else None
    if len(word) < SHORTEST or not word.isalpha():
        return None
    from rapidfuzz import distance, process  # only a text with an unknown word pays for this import

    slips, others = 1 if len(word) < LONG else 2, _by_initial(known).get(word[0], ())
    found = process.extract(word, others, scorer=distance.OSA.distance, score_cutoff=slips, limit=None)
    near = [(count, other) for other, count, _ in found if _is_slip(word, other)]
    return min(near)[1] if near else None


def _is_slip(word: str, meant: str) -> bool:
    if word.startswith(meant) and word[len(meant) :] not in ("s", "es", meant[-1]):  # "tablet", "sandwiched"
        return False
    return (
        len(word) > SHORT
        or (len(meant) > len(word) and not meant.startswith(word))
        or set(word) == set(meant)
    )


@lru_cache(maxsize=256)
def _by_initial(words: frozenset[str]) -> dict[str, list[str]]:
    grouped: dict[str, list[str]] = {}
    for word in words:
        grouped.setdefault(word[0], []).append(word)
    return grouped
