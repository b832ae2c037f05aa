"""Which runs of words mean what in any scene: the catalogues' wordings, and those of `grammar/words.toml`."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from msgspec.structs import replace

from spatial_gen.english.realiser import DISTANT, ON_TOP_OF, THING, VIEWS
from spatial_gen.english.tree import IT, SOMETHING, Modifier, Noun, Phrase
from spatial_gen.errors import InputError
from spatial_gen.lexicon import (
    LABELS,
    expand,
    is_plural,
    listed_nouns,
    plural,
    word_lists,
    wordings_and_flags,
)
from spatial_gen.world import colors
from spatial_gen.world.comparisons import COMPARISONS
from spatial_gen.world.places import PLACES
from spatial_gen.world.relations import RELATIONS
from spatial_gen.world.scene import Space

ONE = Noun("one", "something")  # stands for a noun that the text gives elsewhere
PHRASE = frozenset({"RELATION", "WITH", "OF", "BETWEEN"})
NOMINAL = frozenset({"DETERMINER", "ADJECTIVE", "NOUN", "PRONOUN", "NON"})
MEANINGS = ""  # the key under which a node of a `Table` holds the meanings of the run that ends there

_Listing = tuple[Iterable[str], str, Any, Collection[str]]
_WORD = re.compile(
    r" ?([a-z]+(?![\w'])|(?:(?<!\S)-)?\d+(?:\.\d+|(?:,\d{3})+|(?=(?:[ckm]?m|ft|yd)\b)|\b)"
    r"|\w+(?=n't)|n't|'(?:s|re|m|d|ll)\b|(?<!\S);[a-z]+|\w+|\S)"
)


class Word:
    """One meaning of a run of words. `type` is a terminal of the grammar, or a class that becomes one."""

    __slots__ = ("flags", "text", "type", "value")

    def __init__(self, type: str, value: Any = None, flags: Collection[str] = (), text: str = "") -> None:
        self.type, self.value, self.flags, self.text = type, value, flags, text

    def as_a(self, type: str) -> "Word":
        return Word(type, self.value, self.flags, self.text)

    def altered(self, **fields: Any) -> "Word":
        """The word with these fields of its modifier or phrase changed."""
        return Word(self.type, replace(self.value, **fields), self.flags, self.text)

    def __repr__(self) -> str:
        return f"{self.type}({self.text or self.value})"


Entry = tuple[tuple[str, ...], Word]  # a run of words and one of its meanings


class Count(NamedTuple):
    """The meaning of "three"."""

    number: int


STOP, AND = Word("MARK", "stop"), Word("MARK", "and")


class Table:
    """A trie of runs of words, each with its meanings in order of preference. It leaves its base unchanged."""

    def __init__(self, base: dict[str, Any] | None = None) -> None:
        self.root: dict[str, Any] = dict(base) if base else {}
        self._copied: set[int] | None = set() if base else None

    def node(self, words: Iterable[str]) -> dict[str, Any]:
        """The node of a run, which may be written to."""
        node, copied = self.root, self._copied
        for word in words:
            child = node.get(word)
            if child is None or (copied is not None and id(child) not in copied):
                child = node[word] = dict(child) if child else {}
                if copied is not None:
                    copied.add(id(child))
            node = child
        return node

    def add(self, words: Iterable[str], word: Word) -> None:
        """Give a run one more meaning, unless it has one of that class."""
        node = self.node(words)
        known = node.get(MEANINGS)
        if known is None:
            node[MEANINGS] = (word,)
        elif all(each.type != word.type for each in known):
            node[MEANINGS] = (*known, word)

    def prefer(self, words: Iterable[str], word: Word) -> None:
        """Put a meaning first, in place of those that it always hides."""
        node = self.node(words)
        known = node.get(MEANINGS)
        node[MEANINGS] = (word, *[each for each in known if not _hides(word, each)]) if known else (word,)

    def meanings(self, words: Iterable[str]) -> tuple[Word, ...]:
        node = self.root
        for word in words:
            node = node.get(word, {})
        return tuple(node.get(MEANINGS, ()))


class SceneTable(dict[str, Any]):
    """The root of a `Table` with a scene's runs added. Of two meanings of one run, the later is preferred.

    `table[word]` is the node of the runs that start with the word, or None. It is made when first asked for,
    since a text uses few of a scene's words.
    """

    def __init__(self, base: Table, entries: Iterable[Entry]) -> None:
        self._base = base.root
        self._own: dict[str, list[Entry]] = {}
        for entry in entries:
            self._own.setdefault(entry[0][0], []).append(entry)

    def __missing__(self, first: str) -> Any:
        node = self._base.get(first)
        if first in self._own:
            branch = Table(node and {first: node})
            for run, word in self._own[first]:
                branch.prefer(run, word)
            node = branch.root[first]
        if node is not None:
            self[first] = node
        return node

    def meanings(self, words: Sequence[str]) -> tuple[Word, ...]:
        node = self[words[0]] if words else None
        for word in words[1:]:
            node = node and node.get(word)
        return tuple(node.get(MEANINGS, ())) if node else ()


def _hides(word: Word, other: Word) -> bool:
    if word.type == other.type == "NOUN":
        return bool(word.value.kind == other.value.kind)
    return word.type == other.type or (word.type in PHRASE and other.type in PHRASE)


def split(text: str) -> list[str]:
    """The words and marks of a text, in lower case.

    >>> split("It's the DESK, isn't it?")
    ['it', "'s", 'the', 'desk', ',', 'is', "n't", 'it', '?']
    """
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("\u2019", "'").replace("\u2212", "-")
    return _WORD.findall(text.lower())


@cache
def spellings() -> dict[str, list[str]]:
    return {other: word.split() for word, others in word_lists()["spellings"].items() for other in others}


@lru_cache(maxsize=LABELS)
def run_of(text: str) -> tuple[str, ...]:
    """The words of a label or a wording, spelled as the tagger will see them."""
    others = spellings()
    if text.isascii() and text.isalpha() and text.islower() and text not in others:
        return (text,)
    return tuple([part for word in split(text) for part in others.get(word, (word,))])


def noun_forms(text: str, noun: Noun, several: bool = False) -> tuple[Entry, ...]:
    """The plural of a noun and then the noun itself, each as a run and its meaning."""
    last = run_of(text), Word("NOUN", noun, ("several",) * several, text)
    if (many := plural(text)) == text:
        return (last,)
    return (run_of(many), Word("NOUN", noun, ("several",), many)), last


def kind_forms(kind: str) -> list[Entry]:
    """The forms of a noun that is no label, with and without its spaces."""
    forms = list(noun_forms(kind, Noun(kind), is_plural(kind)))
    return forms + [(("".join(run),), word) for run, word in forms if len(run) > 1]


def own_wordings() -> Iterator[tuple[str, str, Any, Collection[str]]]:
    """The wording, class, meaning and spaces of everything that the realiser takes from the catalogues."""
    everywhere = ("room", "image", "map")
    for name, relation in RELATIONS.items():
        opening, *middle, tail = relation.wording.split("{}")
        if not tail and name != "within":
            yield opening, "BETWEEN" if middle else "RELATION", Phrase(name, ()), relation.spaces
        elif tail and not tail.endswith(" it"):  # "with a lamp on it" is read like "with a lamp beside it"
            yield tail, "TAIL", name, relation.spaces
            if " own " in tail:  # people leave it out
                yield tail.replace(" own ", " "), "TAIL", name, relation.spaces
    yield ON_TOP_OF.format(""), "RELATION", Phrase("on", ()), RELATIONS["on"].spaces
    for (name, negated), wording in DISTANT.items():
        yield wording.removesuffix("{}"), "RELATION", Phrase(name, (), negated=negated), everywhere
    for name, place in PLACES.items():
        for wording in filter(None, (name, place.ordinal)):
            yield wording, "AFTER", Modifier("place", name), place.spaces
    for name, entry in COMPARISONS.items():
        for wording in dict.fromkeys((entry.wording, entry.of_two, entry.ordinal)):
            before, after = wording.replace("{nth}", "").split("{noun}")
            modifier = Modifier("comparison", name, comparative=wording == entry.of_two != entry.wording)
            if wording != entry.ordinal or f"{before}{{noun}}{after}".split() != entry.wording.split():
                yield (
                    before.strip() or after,
                    "ADJECTIVE" if before.strip() else "AFTER",
                    modifier,
                    entry.spaces,
                )
    for kind, wording in VIEWS.items():
        yield wording.format(""), "VIEW" if "{}" in wording else "POSE", kind, everywhere


@cache
def words_of(space: Space | None) -> Table:
    """Every word apart from a scene's. Our own wordings come first in the spaces where they apply."""
    table = Table(_peoples_words().root)
    if space == "image":
        for wordings, type, value, marks in _picture_entries():
            for wording in wordings:
                table.add(wording.split(), Word(type, value, marks, wording))
        for wording in (wording for entry in word_lists()["only_seen"] for wording in expand(entry)):
            node = table.node(wording.split())
            others = [word for word in node.get(MEANINGS, ()) if word.type != "FILLER"]
            node[MEANINGS] = tuple(others) or (Word("UNKNOWN", None, (), wording),)
    for wording, type, value, spaces in own_wordings():
        run = [part for word in wording.split() for part in ([word] if word[0] == "{" else split(word))]
        known = table.meanings(run)
        flags = {flag for word in known if _hides(Word(type), word) for flag in word.flags} - {"loose"}
        word = Word(
            type, value, flags | ({"counted"} if run[:2] == ["from", "the"] else set()), " ".join(run)
        )
        if space is None or space in spaces:
            table.prefer(run, word)
        elif not known and getattr(value, "relation", None) not in _in_pictures_only():
            table.add(run, word)
    if space not in (None, "image"):  # where "sitting on" is only "on"
        for name in _in_pictures_only():
            for entry in word_lists()["relations"].get(name, {}).values():
                for wording in wordings_and_flags(entry)[0]:
                    node = table.node(wording.split())
                    node[MEANINGS] = tuple(
                        word for word in node.get(MEANINGS, ()) if getattr(word.value, "relation", "") != name
                    )
    return table


def _picture_entries() -> Iterator[_Listing]:
    return (entry for entry in _listed_entries() if "picture" in entry[3])


@cache
def _in_pictures_only() -> list[str]:
    return [name for name, relation in RELATIONS.items() if tuple(relation.spaces) == ("image",)]


def _cued(
    name: str, known: Collection[str]
) -> Iterator[tuple[str, list[str], frozenset[str], dict[str, Any]]]:
    """For each cue of a table: its meaning's name, its wordings, its flags, and its fields in the tree."""
    for key, cues in word_lists()[name].items():
        if key not in known:
            raise InputError(f"the word list [{name}] has {key!r}, which is none of: {', '.join(known)}")
        for cue, entry in cues.items():
            wordings, flags = wordings_and_flags(entry)
            yield key, wordings, flags, {"cue": cue, "role": "loose" if "loose" in flags else "stated"}


def _entries() -> Iterator[_Listing]:
    """The wordings, class, meaning and flags of each entry of the word lists."""
    lists = word_lists()
    for table in ("relations", "denials", "sides"):
        for name, wordings, flags, fields in _cued(table, RELATIONS):
            type = "WITH" if "with" in flags else "OF" if "of" in flags else "RELATION"
            type = "SIDE" if table == "sides" else "BETWEEN" if name == "between" else type
            yield wordings, type, Phrase(name, (), negated=table == "denials", **fields), flags
    for table, type in (("adjectives", "ADJECTIVE"), ("phrases", "AFTER"), ("opposites", "AFTER")):
        for name, wordings, flags, fields in _cued(table, [*COMPARISONS, *PLACES]):
            kind: Any = "place" if name in PLACES else "comparison"
            yield wordings, type, Modifier(kind, name, negated=table == "opposites", **fields), flags
    for name, wordings, flags, fields in _cued("qualities", lists["qualities"]):
        yield wordings, "QUALITY", Modifier("attribute", name, **fields), flags
    for kind, entries in lists["views"].items():
        if kind not in ("facing", "from", "centre", "entering"):
            raise InputError(
                f"the word list [views] has {kind!r}, which is none of: facing, from, centre, entering"
            )
        yield [wording for entry in entries for wording in expand(entry)], "VIEW", kind, ()
    for color in colors.NAMES:
        yield [color], "ADJECTIVE", Modifier("color", color), ()
    for number, word in enumerate(lists["numbers"], 2):
        yield [word], "ADJECTIVE", Count(number), ()
    for rank, word in enumerate(lists["ordinals"], 1):
        yield [word], "ADJECTIVE", rank, ()
    yield ["{distance}", "about {distance}"], "DISTANCE", None, ()
    yield [THING], "NOUN", SOMETHING, ()
    yield [plural(THING)], "NOUN", SOMETHING, ("several",)
    for name, (type, value, marks) in _FUNCTION_WORDS.items():
        yield [wording for entry in lists[name] for wording in expand(entry)], type, value, marks
    verbs: dict[str, list[str]] = {}
    for name in ("fetch", "put", "carry", "shift", "verbs"):
        for wording in (wording for entry in lists[name] for wording in expand(entry)):
            verbs.setdefault(wording, []).append(name)
    for wording, names in verbs.items():
        yield [wording], "COMMAND", None, names


@cache
def _listed_entries() -> list[_Listing]:
    return list(_entries())


@cache
def _peoples_words() -> Table:
    table, others = Table(), spellings()
    for wordings, type, value, flags in _listed_entries():
        for wording in wordings if "picture" not in flags else ():
            run = wording.split()
            if not others.keys().isdisjoint(run):
                run = [part for word in run for part in others.get(word, (word,))]
            table.add(run, Word(type, value, flags, wording))
    for noun in listed_nouns():
        for form, word in reversed(kind_forms(noun)):
            table.add(form, word)
    return table


@cache
def known_words() -> frozenset[str]:
    """Every single word of any run, or that needs no run."""
    lists = word_lists()
    found = {*lists["unplaced"], *lists["particles"], *lists["numbered"], *lists["yes"], *lists["no"]}
    found.update(word for wordings, *_ in _picture_entries() for each in wordings for word in each.split())
    nodes = [words_of(None).root]
    for node in nodes:
        for word, child in node.items():
            if word != MEANINGS:
                found.add(word)
                nodes.append(child)
    return frozenset(found)


# The class, meaning and flags of each plain list. The flags of a nominal's words become its marks.
_FUNCTION_WORDS: dict[str, tuple[str, Any, tuple[str, ...]]] = {
    "definite": ("DETERMINER", None, ("definite",)),
    "this": ("DETERMINER", None, ("definite", "this")),
    "every": ("DETERMINER", None, ("definite", "several", "every")),
    "all": ("DETERMINER", None, ("definite", "every")),
    "both_of": ("DETERMINER", Count(2), ("definite", "several", "every")),
    "next": ("ADJECTIVE", 1, ()),
    "couple": ("ADJECTIVE", Count(2), ("several",)),
    "indefinite": ("DETERMINER", None, ("indefinite",)),
    "any": ("DETERMINER", None, ("indefinite", "any")),
    "any_of": ("DETERMINER", None, ("indefinite", "one of", "any")),
    "one_of": ("DETERMINER", None, ("indefinite", "one of")),
    **{name: ("ADJECTIVE", None, (name,)) for name in ("other", "several", "portion", "correct")},
    "one": ("NOUN", ONE, ()),
    "object": ("NOUN", ONE, ("object",)),
    "row": ("NOUN", ONE, ("several", "row")),
    "ones": ("NOUN", ONE, ("several",)),
    "which": ("NOUN", ONE, ("which", "definite")),
    "something": ("NOUN", SOMETHING, ("indefinite",)),
    "anything": ("NOUN", SOMETHING, ("indefinite", "any")),
    "everything": ("NOUN", SOMETHING, ("definite", "several", "every")),
    "things": ("NOUN", SOMETHING, ("several",)),
    "it": ("PRONOUN", IT, ()),
    "of": ("OF", Phrase("near", (), cue="of", role="loose"), ("of",)),
    "without": ("WITH", Phrase("near", (), negated=True, cue="with", role="loose"), ("with", "placing")),
    "both": ("BOTH", None, ()),
    "at_once": ("BOTH", None, ("series",)),
    **{name: (name.upper(), None, ()) for name in ("not", "nor", "except", "but", "or", "that", "then")},
    **{
        name: ("MARK", name, ())
        for name in ("and", "is", "pause", "where", "stop", "choose", "there", "when", "than", "retract")
    },
    "belongs": ("BELONGS", None, ()),
    "filler": ("FILLER", None, ()),
    "padding": ("FILLER", None, ()),
}
