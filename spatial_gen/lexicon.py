"""Nouns: their number, and which labels they fit, from the lists in `grammar/nouns.toml`."""

import os
import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from spatial_gen.errors import InputError
from spatial_gen.resources import toml

OWN_WORDS = "SPATIAL_GEN_WORDS"  # the environment variable that names the user's own word files
LABELS = 1 << 14  # answers kept by each function: more labels than any data set has
SHORTEST_PART = 4  # letters in each part of a closed compound; shorter ones occur by chance: "car" in "vicar"

_NUMBER = re.compile(r" \d+[a-z]?$")
# What follows the head in "boxes of paper", "chair (broken)" and "gate 3".
_TAIL = re.compile(rf" (?:of|with|for) .*|(?<=\w) ?\(.*\)$|{_NUMBER.pattern}")
# What modelling tools add to tell copies apart. Nobody can see it, unlike the number of "gate 3".
_INSTANCE = re.compile(r"(?<=[^\W\d_]{3})(?:[._-]?\d+| 0\d+| ?\(\d+\))$")
_ARTICLE = re.compile(r"(?i)^(?:the|an?) (?=\S)")
_BRACKETS = re.compile(r"([()\[\]|])")
_CUED = ("relations", "denials", "sides", "adjectives", "phrases", "opposites", "qualities")
_HUMP = re.compile(r"(?<=\w[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")


@cache
def word_lists() -> dict[str, Any]:
    """Every word list by name: ours, extended by the files that `SPATIAL_GEN_WORDS` names."""
    lists = toml("nouns.toml") | toml("words.toml")
    for path in filter(None, os.environ.get(OWN_WORDS, "").split(os.pathsep)):
        import tomllib  # ours are kept parsed

        try:
            _extend(lists, tomllib.loads(Path(path).read_text("utf-8-sig").lower()))
        except (OSError, ValueError) as error:
            raise InputError(f"{path} (from {OWN_WORDS}): {error}") from error
    return lists


def _extend(lists: dict[str, Any], more: dict[str, Any]) -> None:
    for name, added in more.items():
        if name not in lists:
            raise ValueError(f"there is no list {name!r}; the lists are {', '.join(lists)}")
        if isinstance(lists[name], list):
            lists[name] += _words(name, added)
        elif not isinstance(added, dict):
            raise ValueError(f"{name} must be a table, headed [{name}]")
        else:
            for key, words in added.items():
                if name in _CUED:
                    _extend_cues(lists[name].setdefault(key, {}), f"{name}.{key}", words)
                else:
                    lists[name][key] = lists[name].get(key, []) + _words(f"{name}.{key}", words)


def _extend_cues(cues: dict[str, Any], name: str, added: object) -> None:
    """Add a table of cues, or a list of entries, each of which is a cue named by its plainest wording."""
    pairs = added.items() if isinstance(added, dict) else [(_plainest(e), e) for e in _words(name, added)]
    for cue, entry in pairs:
        if isinstance(entry, dict):
            _words(f"{name}.{cue}.flags", entry.get("flags", "none"))
        said = _words(f"{name}.{cue}", entry.get("say") if isinstance(entry, dict) else entry)
        old, flags = wordings_and_flags(cues.get(cue, ""))
        more = entry.get("flags", []) if isinstance(entry, dict) else []
        flags |= set(more.split() if isinstance(more, str) else more)
        cues[cue] = {"say": "|".join([*old, *said]), "flags": " ".join(flags)}


def _plainest(entry: str) -> str:
    while (shorter := re.sub(r"\[[^\[\]]*\]", "", entry)) != entry:
        entry = shorter
    return next(iter(expand(entry)), entry)


def expand(entry: str) -> list[str]:
    """Every wording of an entry in the word lists.

    >>> expand("(next|close) to [the]")
    ['next to the', 'next to', 'close to the', 'close to']
    """
    outer: list[tuple[list[str], list[str]]] = []
    options: list[str] = []
    wordings = [""]
    for piece in _BRACKETS.split(entry) if entry[1:] else [f" {entry}"]:
        if piece in ("(", "["):
            outer.append((options, wordings))
            options, wordings = [], [""]
        elif piece == "|":
            options, wordings = options + wordings, [""]
        elif piece in (")", "]") and outer:
            inner = options + wordings + [""] * (piece == "]")
            options, wordings = outer.pop()
            wordings = [start + end for start in wordings for end in inner]
        elif piece:
            wordings = [start + piece for start in wordings]
    return [" ".join(words) for wording in options + wordings if (words := wording.split())]


def wordings_and_flags(entry: str | dict[str, str]) -> tuple[list[str], frozenset[str]]:
    """What a cue's entry in the word lists holds."""
    if isinstance(entry, str):
        return expand(entry), frozenset()
    return expand(entry["say"]), frozenset(entry["flags"].split())


@lru_cache(maxsize=LABELS)
def name_key(name: str) -> str:
    """What is the same in every way of spacing, accenting and punctuating a name.

    >>> name_key("Marks & Spencer") == name_key("marks and spencer"), name_key("McDonald's"), name_key("Café")
    (True, 'mcdonalds', 'cafe')
    """
    letters = unicodedata.normalize("NFKD", name.casefold().replace("&", "and"))
    return "".join(filter(str.isalnum, letters))


@lru_cache(maxsize=LABELS)
def short_name(name: str) -> str:
    """A shop's name without the last words that people leave off.

    >>> short_name("Costa Coffee"), short_name("Coffee")
    ('Costa', 'Coffee')
    """
    return re.sub(rf"(?i) (?:{'|'.join(map(re.escape, word_lists()['name_endings']))})$", "", name)


@cache
def _quality_wordings() -> dict[str, frozenset[str]]:
    found: dict[str, frozenset[str]] = {}
    for name, cues in word_lists()["qualities"].items():
        same = frozenset([name, *(said for entry in cues.values() for said in wordings_and_flags(entry)[0])])
        found |= dict.fromkeys(same, same)
    return found


def same_attributes(attribute: str) -> frozenset[str]:
    """Every wording of an attribute, in lower case: "wood" and "wooden" for "made of wood"."""
    plain = attribute.lower().removeprefix("made of ")
    return _quality_wordings().get(plain, frozenset([plain]))


@lru_cache(maxsize=LABELS)
def contraries(attribute: str) -> frozenset[str]:
    """The attributes, in all their wordings, that an object with this one cannot have.

    >>> "open" in contraries("shut"), "metal" in contraries("wood"), "clean" in contraries("open")
    (True, True, False)
    """
    same = same_attributes(attribute)
    groups = [[each.strip() for each in group.split(",")] for group in word_lists()["contraries"]]
    others = {
        said
        for group in groups
        if not same.isdisjoint(group)
        for each in group
        for said in same_attributes(each)
    } - same
    return frozenset(others | {f"made of {other}" for other in others & _listed("materials")})


def _words(name: str, value: object) -> list[str]:
    words: list[Any] = value if isinstance(value, list) else [value]
    if not all(isinstance(word, str) and word.strip() for word in words):
        raise ValueError(f"{name} must be a word or a list of words, got {value!r}")
    return words


@cache
def _listed(name: str) -> frozenset[str]:
    return frozenset(word_lists()[name])


@cache
def _singulars() -> dict[str, str]:
    unchanged = {word: word for name in ("mass", "plural_only", "singular") for word in _listed(name)}
    return unchanged | {many: one for one, forms in word_lists()["plurals"].items() for many in forms}


def split_camel(label: str) -> str:
    """Spaces between the words of a name in camel case.

    >>> split_camel("CoffeeTable"), split_camel("TVStand")
    ('Coffee Table', 'TV Stand')
    """
    return _HUMP.sub(" ", label)


@lru_cache(maxsize=LABELS)
def said_label(label: str) -> str:
    """The noun that a person would say for a label.

    >>> [said_label(label) for label in ("chair_02", "Chair.001", "CoffeeTable", "the lamp", "gate 3", "iPad")]
    ['chair', 'chair', 'coffee table', 'lamp', 'gate 3', 'iPad']
    """
    if label.isalpha() and label.islower():
        return label
    bare = _ARTICLE.sub("", _INSTANCE.sub("", label))
    words = split_camel(bare) if bare.isalpha() else bare
    if words == label:
        return label
    return " ".join(word.lower() if word.istitle() else word for word in words.replace("_", " ").split())


@lru_cache(maxsize=LABELS)
def is_numbered(label: str) -> bool:
    """Whether the label ends in its own number, and so takes no article: "gate 3"."""
    return _NUMBER.search(said_label(label).lower()) is not None


def _split(label: str) -> tuple[str, str, str]:
    """What precedes the head word, the head word, and what follows it."""
    if label.isalpha():
        return "", label, ""
    head = _TAIL.sub("", label)
    before, space, word = head.rpartition(" ")
    return before + space, word, label[len(head) :]


def _singular(word: str) -> str:
    if word in _singulars():
        return _singulars()[word]
    if len(word) < 3 or not word.endswith("s") or word.endswith(("ss", "us", "sis", "'s")):
        return word
    if word.endswith(("sses", "xes", "ches", "shes", "zzes")):
        return word[:-2]
    return word[:-3] + "y" if word.endswith("ies") and len(word) > 4 else word[:-1]


@lru_cache(maxsize=LABELS)
def lemma(label: str) -> str:
    """The label in lower case, with its head in the singular.

    >>> lemma("Boxes of paper"), lemma("bookshelves"), lemma("bus")
    ('box of paper', 'bookshelf', 'bus')
    """
    if label.isalpha() and label.islower():
        return _singular(label)
    before, word, after = _split(" ".join(said_label(label).lower().replace("_", " ").split()))
    return before + _singular(word) + after


@lru_cache(maxsize=LABELS)
def is_plural(label: str) -> bool:
    """Whether the label takes "are"."""
    word = _split(label.lower())[1]
    return word in _listed("plural_only") or _singular(word) != word


def is_countable(label: str) -> bool:
    """Whether the label takes "a"."""
    return not is_plural(label) and _split(label.lower())[1] not in _listed("mass")


@lru_cache(maxsize=LABELS)
def has_no_number(label: str) -> bool:
    """Whether the label is the same for one object and for many: "clothes", "luggage"."""
    word = _split(label.lower())[1]
    return word in _listed("mass") or word in _listed("plural_only")


@lru_cache(maxsize=LABELS)
def plural(label: str) -> str:
    """The label for several such objects. One that is plural already, or a mass noun, stays as it is.

    >>> plural("box of paper"), plural("TV"), plural("person"), plural("books")
    ('boxes of paper', 'TVs', 'people', 'books')
    """
    before, word, after = _split(label)
    if not is_countable(label) or not word[-1:].isalpha() or is_numbered(label):
        return label
    if irregular := word_lists()["plurals"].get(word.lower()):
        return f"{before}{irregular[0]}{after}"
    if word[-1] == "y" and word[-2:-1] not in "aeiou":
        return f"{before}{word[:-1]}ies{after}"
    return before + word + ("es" if word.endswith(("s", "x", "z", "ch", "sh")) else "s") + after


def _key(label: str) -> str:
    return lemma(label).replace(" ", "").replace("-", "")


@cache
def listed_nouns() -> tuple[str, ...]:
    """Every noun in the lists."""
    lists = word_lists()
    groups = [words for name in ("synonyms", "kinds", "loose") for words in lists[name].values()]
    groups += [
        [noun.strip() for noun in nouns.split(",")] for nouns in (*lists["loose"], *lists["lookalikes"])
    ]
    groups.append(lists["common"])
    return tuple(
        dict.fromkeys(
            noun for nouns in (lists["synonyms"], lists["kinds"], *groups, lists["opaque"]) for noun in nouns
        )
    )


@cache
def _concepts() -> dict[str, str]:
    concepts = {_key(noun): lemma(noun) for noun in reversed(listed_nouns())}
    for noun, others in word_lists()["synonyms"].items():
        concepts |= dict.fromkeys(map(_key, others), concepts[_key(noun)])
    return concepts


@lru_cache(maxsize=LABELS)
def concept(label: str) -> str:
    """The label with plurals, spelling and synonyms folded.

    >>> concept("Sofas"), concept("leather sofa"), concept("trashcan"), concept("pair of shoes")
    ('couch', 'leather couch', 'trash can', 'shoe')
    """
    words = lemma(label).split()
    if listed := _concepts().get(_key(label)):
        return listed
    if len(words) > 2 and words[1] == "of" and words[0] in _listed("portions"):
        return concept(" ".join(words[2:]))
    if len(words) < 2 or _split(lemma(label))[2]:
        return lemma(label)
    return f"{words[0]} {concept(' '.join(words[1:]))}"


@cache
def _holders(table: str) -> dict[str, list[str]]:
    """For each concept, the keys of the table's lists that hold it."""
    holders: dict[str, list[str]] = {}
    for key, nouns in word_lists()[table].items():
        for noun in nouns:
            holders.setdefault(concept(noun), []).append(key)
    return holders


@cache
def _opaque() -> frozenset[str]:
    return frozenset(map(concept, _listed("opaque")))


@lru_cache(maxsize=LABELS)
def is_compound(adjective: str, noun: str) -> bool:
    """Whether the two together name another kind of thing.

    >>> is_compound("white", "board"), is_compound("white", "mug")
    (True, False)
    """
    return _key(f"{adjective} {noun}") in _concepts()


@lru_cache(maxsize=LABELS)
def kinds(label: str) -> frozenset[str]:
    """The concepts of every noun that is literally true of an object with this label.

    >>> sorted(kinds("leather recliners")), sorted(kinds("stack of chairs"))
    (['chair', 'leather recliner', 'recliner'], ['stack', 'stack of chairs'])
    """
    found: set[str] = set()
    pending = [label, *word_lists()["unqualified"].get(concept(label), ())]
    while pending:
        noun = pending.pop()
        if (kind := concept(noun)) not in found:
            found.add(kind)
            pending += _holders("kinds").get(kind, ())
            if (head := _TAIL.sub("", kind)) != kind:
                pending.append(head)
            elif " " in kind and kind not in _opaque():
                pending.append(kind.partition(" ")[2])
            elif _key(kind) not in _concepts():
                pending += _closed_head(kind)
    return frozenset(found)


@lru_cache(maxsize=LABELS)
def kinds_on_maps(label: str) -> frozenset[str]:
    """Its kinds, and what else a map's object with this label is called.

    >>> "restroom" in kinds_on_maps("toilets"), "restroom" in kinds("toilets")
    (True, False)
    """
    own = kinds(label).union(*(_loosely("on_maps").get(kind, ()) for kind in kinds(label)))
    return own.union(*(_loosely("signposted").get(kind, ()) for kind in own))


def in_english(sign: str) -> str | None:
    """The class that a French or German sign names, if it is listed.

    >>> in_english("Schließfächer"), in_english("OBJETS TROUVES"), in_english("Fnac")
    ('luggage locker', 'lost property office', None)
    """
    without_operator = [word for word in sign.split() if word.casefold() not in _listed("operators")]
    return _signposted().get(name_key("".join(without_operator)))


@cache
def _signposted() -> dict[str, str]:
    return {name_key(sign): label for label, signs in word_lists()["signposted"].items() for sign in signs}


def _closed_head(word: str) -> list[str]:
    """The listed noun that ends a compound written as one word, if there is one: "boat" in "speedboat"."""
    nouns = _concepts()
    for cut in range(2, len(word) - SHORTEST_PART + 1):
        if word[cut:] in nouns and (cut >= SHORTEST_PART or word[:cut] in nouns):
            return [word[cut:]]
    return []


@cache
def _loosely(table: str) -> dict[str, frozenset[str]]:
    found: dict[str, frozenset[str]] = {}
    for nouns, others in word_lists()[table].items():
        for noun in map(concept, nouns.split(",")):
            found[noun] = found.get(noun, frozenset()) | frozenset(map(concept, others))
    return found


@lru_cache(maxsize=LABELS)
def stand_ins(noun: str) -> frozenset[str]:
    """The concepts of other things that people call by this noun, though it is not literally true of them.

    >>> "desk" in stand_ins("table"), "chair" in stand_ins("office chair"), "chair" in stand_ins("sofa")
    (True, True, False)
    """
    word = concept(noun)
    # Only a known compound is loosely what its last word names: "apple juice" is not any juice.
    is_known = _key(word) in _concepts() or word.partition(" ")[0] in _listed("surroundings")
    endings = {kind for kind in kinds(word) if is_known and word.endswith(f" {kind}")}
    contents, _, last = word.rpartition(" ")
    if contents and last in _listed("packaging") and _key(word) not in _concepts():
        endings |= {concept(contents), last}
    listed = (_loosely("loose").get(kind, ()) for kind in (word, *endings))
    return frozenset(endings.union(*listed) - {word})


def lookalikes(noun: str) -> frozenset[str]:
    """The concepts of what may be boxed in a picture where people see this: a bowl, for "soup"."""
    return _loosely("lookalikes").get(concept(noun), frozenset())


def may_be_alive(noun: str) -> bool:
    """Whether people may mean a person or an animal by it."""
    return not {"person", "animal"}.isdisjoint(kinds(noun) | stand_ins(noun))


def signs(noun: str) -> frozenset[str]:
    """The concepts of the things that show where a part of a home is: a stove, for "kitchen"."""
    return _loosely("settings").get(concept(noun), frozenset())
