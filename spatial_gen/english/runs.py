"""A text cut into the longest runs of words that mean something, each with its possible meanings."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise, product
from typing import Any

from spatial_gen.english.numbers import number_in
from spatial_gen.english.realiser import THING
from spatial_gen.english.tree import Modifier, Noun
from spatial_gen.english.vocabulary import Vocabulary
from spatial_gen.english.words import MEANINGS, PHRASE, Count, Word, known_words, split
from spatial_gen.lexicon import lemma, word_lists
from spatial_gen.world.relations import RELATIONS

Meanings = tuple[Word, ...]

_CONTENT = frozenset({"NOUN", "ADJECTIVE", "QUALITY", "UNKNOWN"})
_ADJECTIVAL = frozenset({"ADJECTIVE", "QUALITY"})
_PLACING = frozenset({"AFTER", "RELATION", "VIEW", "QUALITY", "TAIL"})
_CAPITALISED = re.compile(r"\b[A-Z][a-z][\w']*(?: [A-Z][a-z][\w']*)*")
_CODE = re.compile(r"[a-z]{0,2}\d{1,5}[a-z]?")


@cache
def listed(name: str) -> frozenset[str]:
    return frozenset(word_lists()[name])


def cut(words: list[str], text: str, vocabulary: Vocabulary) -> list[Meanings]:
    """The runs of a text, without those that are only filler. `text` is read for its capitals alone."""
    root, padding, size = vocabulary.table, listed("padding"), len(words)
    has_names = bool(vocabulary.names) or vocabulary.space == "map"
    absent = _absent_names(text, vocabulary) if has_names else []
    runs: list[Meanings] = []
    start, last = 0, "MARK"
    while start < size:
        word = words[start]
        node, end = root[word], start + 1
        meanings = node.get(MEANINGS) if node else None
        if node is None or not word.isalpha():
            end, meanings = _longest(words, start, size, vocabulary)
        elif end < size and (words[end] in node or words[end] in padding or number_in(words[end])):
            end, meanings = _walk(node, words, end, size, padding, vocabulary)
        while (
            end > start + 1
            and meanings
            and (
                _is_posture(meanings, word, runs)
                or _overreaches(meanings, words, start, end, last, vocabulary)
            )
        ):
            end, meanings = _longest(words, start, end - 1, vocabulary)
        if has_names:
            end, meanings = _with_names(words, start, end, meanings, absent, last, vocabulary)
        if not meanings:
            end, meanings = start + 1, (Word("UNKNOWN", None, (), word),)
        if meanings[0].type == "RELATION" and _is_side(meanings[0]):
            if not listed("adjoining").isdisjoint(words[max(start - 1, 0) : end]):
                meanings = _stepped(meanings, 1)
        elif number_in(word) and runs and (counted := _counted_side(words, start, runs, vocabulary)):
            end, meanings = counted
        if last == "NOUN" and (number := _number(words, start, end, meanings, runs[-1][0], vocabulary)):
            end, meanings = number
            if label := vocabulary.table.meanings([*runs[-1][0].text.split(), meanings[0].text]):
                runs[-1], start = label, end  # "gate number 3" is the label "gate 3"
                continue
        last_type = meanings[0].type
        may_close = last_type in _CONTENT and end == start + 1 < size and len(words[end]) > 2
        if may_close and root[word + words[end]]:
            end, meanings = _closed(words, start, meanings, vocabulary)
        if has_names and last == last_type == "NOUN" and (name := _titled(runs[-1], meanings, vocabulary)):
            runs[-1] = (name,)
        elif last_type != "FILLER" or len(meanings) > 1:
            runs.append(meanings)
            last = meanings[0].type
        start = end
    return runs


def _walk(
    node: dict[str, Any],
    words: list[str],
    at: int,
    limit: int,
    padding: frozenset[str],
    vocabulary: Vocabulary,
) -> tuple[int, Meanings | None]:
    """The end and the meanings of the longest run that goes on from a node, passing over padding."""
    end, meanings, value = at, node.get(MEANINGS), None
    while at < limit:
        word = words[at]
        at += 1
        child = node.get(word)
        if child is None:
            if word in padding:
                continue
            takes_number = "{nth}" in node or "{distance}" in node or "{n}" in node
            if not takes_number or not (number := number_in(word)) or number[0] not in node:
                break
            child, value = node[number[0]], number[1]
        node = child
        if found := node.get(MEANINGS):
            end, meanings = at, found if value is None else (_filled(found[0], value, vocabulary),)
    return end, meanings


def _longest(words: list[str], start: int, limit: int, vocabulary: Vocabulary) -> tuple[int, Meanings | None]:
    """The longest run at `start` that ends by `limit`, where the first word may be a number."""
    root, padding, word = vocabulary.table, listed("padding"), words[start]
    end, meanings = _walk(root[word] or {}, words, start + 1, limit, padding, vocabulary)
    if (end > start + 1 and meanings) or word.isalpha() or not (number := number_in(word)):
        return end, meanings
    kind, value = number
    if kind == "{distance}":
        end, meanings = _walk(root[kind], words, start + 1, limit, padding, vocabulary)
        if meanings and meanings[0].type == "DISTANCE":
            return end, (Word("DISTANCE", value, (), word),)
        return end, meanings and (_filled(meanings[0], value, vocabulary),)
    said = Word("ADJECTIVE", int(value) if kind == "{nth}" else Count(abs(int(value))), (), word)
    return start + 1, (*(meanings or ()), said)


def _filled(word: Word, value: float, vocabulary: Vocabulary) -> Word:
    """The meaning of a wording with a number in it."""
    text = re.sub(r"\{\w+\}", f"{value:g}", word.text)
    if word.type == "DISTANCE":
        return Word("DISTANCE", value, (), f"{text} m")
    word = Word(word.type, word.value, word.flags, text)
    if not isinstance(word.value, Modifier):
        return word.altered(distance=value)
    if word.value.kind == "region":
        return word.altered(name=vocabulary.floor(int(value)))
    return word.altered(rank=int(value))


def _is_side(word: Word) -> bool:
    relation = word.value.relation if word.type == "RELATION" and "part" not in word.flags else None
    return relation is not None and (bool(RELATIONS[relation].frame) or relation in ("above", "below"))


def _stepped(side: Meanings, steps: int) -> Meanings:
    """A side that means only the object so many places along it. `TreeBuilder` makes two phrases of it."""
    first = side[0].altered(rank=steps)
    return Word(first.type, first.value, {*first.flags, "stepped"}, first.text), *side[1:]


def _counted_side(
    words: list[str], start: int, before: list[Meanings], vocabulary: Vocabulary
) -> tuple[int, Meanings] | None:
    """The run of "two places to the left of", "two seats left of" or "second to the left of", after a noun."""
    last = before[-1][0]
    is_said_of_it = last.type in ("NOUN", "THAT") or last.value == "is"
    if not is_said_of_it or not (number := number_in(words[start])) or number[0] == "{distance}":
        return None
    at, nouns = start + 1, {run[0].text for run in before if run[0].type == "NOUN"}
    while at < len(words) and (words[at] in listed("steps") or lemma(words[at]) in nouns):
        at += 1
    names_it = any(word.type == "NUMBER" for word in vocabulary.table.meanings(words[start : start + 1]))
    if at == start + 1 and (names_it or words[start] == "one" or words[start].isdigit()):
        return None  # "gate 5 left of the cafe", "the chair that is the one left of the desk"
    end, side = _longest(words, at, len(words), vocabulary) if at < len(words) else (at, None)
    return (end, _stepped(side, int(number[1]))) if side and number[1] > 0 and _is_side(side[0]) else None


def _titled(first: Meanings, second: Meanings, vocabulary: Vocabulary) -> Word | None:
    """The name in "the Blue Door cafe" or "cafe Blue Door", if what it names is a cafe."""
    for one, other in ((first, second), (second, first)):
        for name, kind in product(one, other):
            if name.type == kind.type == "NOUN" and vocabulary.names_a(name.value, kind.value):
                return name
    return None


def _is_posture(meanings: Meanings, word: str, before: list[Meanings]) -> bool:
    """Whether "standing by" is said of an object, and so sets no view: "the lamp standing by the door"."""
    if meanings[0].type != "VIEW" or not before or word not in listed("postures"):
        return False
    return before[-1][0].type in ("NOUN", "THAT") or before[-1][0].value in ("is", "choose")


def _overreaches(
    meanings: Meanings, words: list[str], start: int, end: int, last: str, vocabulary: Vocabulary
) -> bool:
    """Whether a run takes a word that belongs to a noun: "on the left bed", "on the floor lamp"."""
    type, table = meanings[0].type, vocabulary.table
    if last in ("DETERMINER", "ADJECTIVE") and type not in _CONTENT:  # "the larger one of the desks"
        first = table.meanings(words[start : start + 1])
        if any(w.type == "NOUN" and (type == "DETERMINER" or vocabulary.has(w.value)) for w in first):
            return True
    if type not in _PLACING or end == len(words) or (node := table[words[end - 1]]) is None:
        return False
    if node.get(MEANINGS) and node[MEANINGS][0].type == "WITH":  # "on the wall with a lamp on it"
        has_tail = any(one == "on" and other in listed("it") for one, other in pairwise(words[end:]))
        shorter = table.meanings(words[start : end - 1])
        return has_tail and any(word.type == "AFTER" and not word.value.cue for word in shorter)
    if words[end] in node:
        found = _walk(node, words, end, len(words), listed("padding"), vocabulary)
        if found[0] > end and any(w.type == "NOUN" and vocabulary.has(w.value) for w in found[1] or ()):
            return True
    if _ADJECTIVAL.isdisjoint([word.type for word in node.get(MEANINGS, ())]):
        return False
    if words[end:] == ["one"] and "the" in words[start:end]:  # "on the right one"
        return True
    is_caption = (
        vocabulary.space == "image" and type == "AFTER"
    )  # "third from right elephant", "on left red top"
    if is_caption and "counted" in meanings[0].flags:
        return False
    while end < len(words):  # with an article, more adjectives may come first
        following, found_meanings = _longest(words, end, len(words), vocabulary)
        nouns = (*(found_meanings or ()), *table.meanings(words[end : end + 1]))
        nouns = tuple(
            w for w in nouns if w.type == "NOUN" and not (is_caption and not vocabulary.count(w.value))
        )
        if any(word.value.kind == "class" or word.text == THING for word in nouns):
            return True
        if "the" not in words[start:end] or not found_meanings or found_meanings[0].type != "ADJECTIVE":
            break
        end = following
    return False


def _closed(words: list[str], start: int, meanings: Meanings, vocabulary: Vocabulary) -> tuple[int, Meanings]:
    """Two words as the one noun that they spell, if the scene has it: "book shelf"."""
    first, second = words[start : start + 2]
    is_said_apart = meanings[0].type == "ADJECTIVE" and vocabulary.has(Noun(second))  # a white "board"
    for word in vocabulary.table.meanings([first + second]):
        is_class = word.type == "NOUN" and word.value.kind == "class"
        if is_class and (vocabulary.has(word.value) if is_said_apart else vocabulary.count(word.value)):
            return start + 2, (word,)
    return start + 1, meanings


def _number(
    words: list[str], start: int, end: int, meanings: Meanings, noun: Word, vocabulary: Vocabulary
) -> tuple[int, Meanings] | None:
    """The number that follows a noun: "gate 5", "platform number 5", "room B12"."""
    at = start
    while at < len(words) - 1 and words[at] in listed("numbered") and (at > start or words[at] != "."):
        at += 1
    if at > start:
        end, meanings = (found := _longest(words, at, len(words), vocabulary))[0], found[1] or ()
    elif meanings[0].type not in ("NUMBER", "ADJECTIVE", "NOUN", "UNKNOWN"):
        return None
    number = next((word for word in meanings if word.type == "NUMBER"), None)
    is_known = number is not None
    if number is None and at > start and words[at] == "one":
        number = Word("NUMBER", Modifier("number", "1"), (), "1")
    elif number is None and end == at + 1:
        count = next((word.value for word in meanings if isinstance(word.value, Count)), None)
        if count or _CODE.fullmatch(words[at]) or _is_letter(words, at, meanings, vocabulary):
            name = str(count.number) if count and words[at].isalpha() else words[at].upper()
            number = Word("NUMBER", Modifier("number", name), (), words[at])
    if number is None or noun.value.kind not in ("class", "name") or "several" in noun.flags:
        return None
    ahead = (_longest(words, end, len(words), vocabulary)[1] or ()) if end < len(words) else ()
    # In "the chair 2 from the left" it is a count, unless the scene has that number.
    counts = not is_known and any(
        w.type == "OF" or "counted" in w.flags or "source" in w.flags for w in ahead
    )
    is_adjectival = any(word.type in _CONTENT for word in ahead[:1]) and not isinstance(ahead[0].value, int)
    has_unit = not is_known and not ahead and end < len(words) and words[end].isalpha()  # "90 degrees"
    return None if at == start and (counts or is_adjectival or has_unit) else (end, (number,))


def _is_letter(words: list[str], at: int, meanings: Meanings, vocabulary: Vocabulary) -> bool:
    """Whether a word is a letter that tells things apart: "gate B"."""
    is_letter = len(words[at]) == 1 and words[at].isalpha() and vocabulary.space != "image"
    return is_letter and (not meanings or meanings[0].type == "UNKNOWN")


def _absent_names(text: str, vocabulary: Vocabulary) -> list[tuple[list[str], str]]:
    """The words and the text of each capitalised run that could be a name."""
    found = []
    for match in _CAPITALISED.finditer(text):
        parts = match[0].split()
        is_content = [_may_be_in_a_name(part.lower(), vocabulary) for part in parts]
        while parts and not is_content[0]:
            del parts[0], is_content[0]
        if not parts or not all(is_content):
            continue
        words = split(" ".join(parts))
        is_strange = any(word not in known_words() and word not in vocabulary.words for word in words)
        if len(parts) == 1:
            is_name = is_strange and text[: match.end() - len(parts[0])].strip()[-1:].isalnum()
        else:  # "Green Road" is a name where there is a "Mill Road"
            is_name = is_strange or any(name.endswith(f" {parts[-1]}") for name in vocabulary.names)
        if is_name and not (text.istitle() and len(text.split()) > len(parts)):
            found.append((words, " ".join(parts)))
    return found


def _may_be_in_a_name(word: str, vocabulary: Vocabulary) -> bool:
    meanings = vocabulary.table.meanings([word])
    if not meanings:
        return word not in known_words() and word not in ("please", "um", "uh", "thanks")
    return any(each.type in _CONTENT and getattr(each.value, "kind", "") != "comparison" for each in meanings)


def _with_names(
    words: list[str],
    start: int,
    end: int,
    meanings: Meanings | None,
    absent: Sequence[tuple[list[str], str]],
    last: str,
    vocabulary: Vocabulary,
) -> tuple[int, Meanings | None]:
    """The run at `start`, with a name in its place or among its meanings."""
    name = vocabulary.name_at(words, start)
    for run, written in absent:
        stop = start + len(run)
        if words[start:stop] == run and (stop > end or not meanings) and not (name and name[0] >= stop):
            return stop, (Word("NOUN", Noun(written, "name"), (), written),)
    if name is None:
        return end, meanings
    awaited = last in ("DETERMINER", "ADJECTIVE") and meanings and meanings[0].type in PHRASE
    if name[0] > end or not meanings or awaited:
        return name[0], (name[1],)
    return end, (*meanings, name[1]) if name[0] == end else meanings
