"""The words that a scene brings: its labels, names, ids, colours, attributes, regions and numbers."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache

from spatial_gen.english.realiser import region_wording, trails
from spatial_gen.english.tree import Modifier, Noun
from spatial_gen.english.words import Entry, SceneTable, Word, kind_forms, noun_forms, run_of, words_of
from spatial_gen.lexicon import (
    LABELS,
    concept,
    expand,
    is_plural,
    kinds,
    kinds_on_maps,
    lemma,
    name_key,
    plural,
    said_label,
    same_attributes,
    short_name,
    signs,
    stand_ins,
    word_lists,
)
from spatial_gen.world.colors import spelling
from spatial_gen.world.index import Index
from spatial_gen.world.scene import Scene, Space

_STOREY = re.compile(
    r"(?:the )?(?:(?:floor|level|storey|story) (-?\d+)|(\d+)(?:st|nd|rd|th) (?:floor|level))"
)
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue"})
_INITIALS = re.compile(r"^[A-Z]{2,4} (?=\w{6})")  # an operator's, which people leave off: "DB Reisezentrum"
_INTO_A_REGION = ("in", "in the", "on", "on the", "at", "at the", "inside", "inside the", "from the")


class Vocabulary:
    """A scene's words, which may be any text at all, even one that the grammar uses too.

    A label or a name is given once for each object that has it. With no `space`, the wordings of every space
    are taken at their word. `titles` pair each name with its label. Nothing is worked out until a text is read.
    """

    def __init__(
        self,
        labels: Iterable[str] = (),
        names: Iterable[str] = (),
        ids: Iterable[str] = (),
        colors: Iterable[str] = (),
        attributes: Iterable[str] = (),
        regions: Iterable[str] = (),
        space: Space | None = None,
        refs: Iterable[str] = (),
        titles: Iterable[tuple[str, str]] = (),
        storeys: Mapping[str, float] | None = None,
        aliases: Mapping[str, str] | None = None,
    ) -> None:
        self.space = space
        self._listed, self._ids, self.names = list(labels), list(ids), Counter(names)
        self._colors, self._attributes, self._regions = set(colors), set(attributes), set(regions)
        self._refs, self._titles = set(refs), set(titles)
        self._storeys = storeys or {}
        self._aliases = aliases or {}
        self._fitting: dict[str, int] = {}

    @classmethod
    def of(cls, scene: Scene | Index) -> "Vocabulary":
        things = scene.objects
        return cls(
            [thing.label for thing in things],
            [thing.name for thing in things if thing.name],
            [thing.id for thing in things],
            [thing.color for thing in things if thing.color and "#" not in thing.color],
            [attribute for thing in things for attribute in thing.attributes],
            [region for thing in things if thing.region for region in thing.regions],
            scene.space,
            [ref for thing in things for ref in thing.refs],
            [(thing.name, thing.label) for thing in things if thing.name],
            scene.storeys,
            scene.aliases,
        )

    @cached_property
    def _labels(self) -> Counter[str]:
        return Counter(self._listed)

    @cached_property
    def _counts(self) -> dict[str, int]:
        counts: dict[str, int] = {}
        for label, count in self._labels.items():
            for kind in (kinds_on_maps if self.space == "map" else kinds)(label):
                counts[kind] = counts.get(kind, 0) + count
        return counts

    @cached_property
    def _entries(self) -> list[Entry]:
        """The scene's runs. Of two meanings of one run, the later is preferred."""
        unlisted = sorted(filter(_kind_entries, self._counts))
        entries = [entry for kind in unlisted for entry in _kind_entries(kind)]
        entries += map(_id_entry, self._ids)
        # A label that is said as it is written comes after "chair_02", which is said the same.
        labels = sorted(sorted(self._labels, reverse=True), key=_is_said_as_written)
        forms = [_label_forms(label) for label in labels]
        entries += [each[0] for each in forms if len(each) > 1] + [each[-1] for each in forms]
        if len(self._ids) == len(self._listed) and any(map(_is_instance, labels)):
            for label, id in zip(self._listed, self._ids, strict=True):
                if _is_instance(label) and self._labels[label] == 1:  # typed whole, it means that very object
                    entries += [(run_of(text), _id_entry(id)[1]) for text in (label, label.replace(" ", "_"))]
        entries += [
            (run_of(text), Word("NUMBER", Modifier("number", ref), (), ref))
            for ref in sorted(self._refs)
            for text in dict.fromkeys([ref, re.sub(r"^([A-Z])(?=\d)", r"\1 ", ref)])
        ]
        entries += self._region_entries()
        for attribute in sorted(self._attributes):
            modifier = Modifier("attribute", attribute)
            entries += [
                (run_of(s), Word("ADJECTIVE", modifier, (), s)) for s in sorted(same_attributes(attribute))
            ]
        for attribute in sorted(self._attributes):
            type = "AFTER" if trails(attribute) else "ADJECTIVE"
            entries.append((run_of(attribute), Word(type, Modifier("attribute", attribute), (), attribute)))
        for color in sorted(map(spelling, self._colors)):
            entries.append((run_of(color), Word("ADJECTIVE", Modifier("color", color), (), color)))
        return [entry for entry in entries if entry[0]]

    def _region_entries(self) -> Iterator[Entry]:
        if not self._regions:
            return
        lists = word_lists()
        for wording in (wording for entry in lists["numbered_floors"] for wording in expand(entry)):
            yield tuple(wording.split()), Word("AFTER", Modifier("region", ""), (), wording)
        names = {
            n: self._floors.get(int(number), n) for number, ns in lists["named_floors"].items() for n in ns
        }
        own = {region.lower().removeprefix("the "): region for region in sorted(self._regions)}
        rooms = [[name.strip() for name in same.split(",")] for same in lists["rooms"]]
        if any(name in own for same in rooms for name in same):
            for same in rooms:
                found = [region for name, region in own.items() if any(each in name for each in same)]
                names |= dict.fromkeys(same if len(found) < 2 else (), found[0] if found else same[0])
        numbered: dict[str, str] = {}
        for number, region in self._floors.items():
            others = [f"level minus {-number}", f"floor minus {-number}"] if number < 0 else [f"l{number}"]
            numbered |= dict.fromkeys([f"level {number}", *others], region)
        for name, region in own.items():  # a sign alone: "on UG1"
            if (sign := name.removeprefix("level ")) != name and re.search("[a-z].|.[a-z]", sign):
                numbered |= dict.fromkeys([sign, f"floor {sign}"], region)
        for name, region in numbered.items():
            word = Word("AFTER", Modifier("region", region), (), name)
            yield from ((run_of(f"{opening} {name}"), word) for opening in ("on", "at"))
        names |= own
        for name, region in names.items():
            word = Word("AFTER", Modifier("region", region), (), name)
            yield from ((run_of(f"{opening} {name}"), word) for opening in _INTO_A_REGION)
            if region in self._regions and any(map(str.isalpha, name[1:])):  # "the guest room bed"
                yield run_of(name), word.as_a("ADJECTIVE")
        for region in sorted(self._regions):
            yield run_of(region_wording(region)), Word("AFTER", Modifier("region", region), (), region)

    @cached_property
    def _floors(self) -> dict[int, str]:
        """The regions that are storeys, by number."""
        lists, floors = word_lists(), {}
        for region in sorted(self._regions):
            name = region.lower()
            for number, names in lists["named_floors"].items():
                if name.removeprefix("the ") in names:
                    floors[int(number)] = region
            for number, word in enumerate(lists["ordinals"], 1):
                name = name.replace(f"{word} ", f"{number}th ")
            if found := _STOREY.fullmatch(name):
                floors[int(found[1] or found[2])] = region
        # Where the signs count as the map does, a storey signed "UG1" is heard as level -1 too.
        if all(self._storeys.get(region, number) == number for number, region in floors.items()):
            floors = {int(n): region for region, n in self._storeys.items() if n == int(n)} | floors
        return floors

    def floor(self, number: int) -> str:
        """The region that is the storey of this number, or what it would be called."""
        return self._floors.get(number, f"level {number}")

    @cached_property
    def table(self) -> SceneTable:
        """Every run of words that means something in this scene."""
        return SceneTable(words_of(self.space), self._entries)

    @cached_property
    def words(self) -> frozenset[str]:
        """Every single word of the scene's runs and names."""
        runs = [run for run, _ in self._entries] + [
            run_of(name) for name in (*self.names, *self._other_names)
        ]
        return frozenset([word for run in runs for word in run])

    @cached_property
    def _other_names(self) -> dict[str, str]:
        """What else people call the named places of a map, each with its name."""
        others = {
            other: name
            for name in (sorted(self.names, reverse=True) if self.space == "map" else ())
            for other in (name.translate(_UMLAUTS), short_name(name), _INITIALS.sub("", name))
        }
        return others | {alias: name for alias, name in self._aliases.items() if name in self.names}

    @cached_property
    def _named(self) -> tuple[list[str], dict[str, Word]]:
        named: dict[str, Word] = {}
        for other, name in self._other_names.items():
            if not self.table.meanings(run := run_of(other)):  # "Station Cafe" is not "station"
                named["".join(map(name_key, run))] = Word("NOUN", Noun(name, "name"), (), name)
        for several in (True, False):
            for name in sorted(self.names, reverse=True):
                run = run_of(plural(name) if several else name)
                word = Word("NOUN", Noun(name, "name"), ("several",) * several, name)
                for words in (run[1:], run) if run[:1] == ("the",) else (run,):
                    named["".join(map(name_key, words))] = word
        named.pop("", None)
        return sorted(named), named

    def name_at(self, words: Sequence[str], start: int) -> tuple[int, Word] | None:
        """The end and the meaning of the longest name that starts there, however it is spaced."""
        (keys, named), key, found = self._named, "", None
        for end in range(start, len(words)):
            more = name_key(words[end])
            key += more
            at = bisect_left(keys, key)
            if not key or at == len(keys) or not keys[at].startswith(key):
                break
            is_possessive = words[end] == "'s" and key in named and named[key].flags
            if key in named and (more or words[end] == named[key].text[-1]) and not is_possessive:
                found = end + 1, named[key]
        return found

    def count(self, noun: Noun) -> int:
        """How many objects a noun fits: literally, or failing that, loosely."""
        if noun.kind != "class":
            return self.names[noun.word] if noun.kind == "name" else int(noun.kind == "id")
        count = self._fitting.get(noun.word)
        if count is None:
            counts = self._counts
            count = (
                counts.get(concept(noun.word))
                or sum([counts.get(other, 0) for other in stand_ins(noun.word)])
                or int(any(other in counts for other in signs(noun.word)))
            )
            if len(self._fitting) < LABELS:
                self._fitting[noun.word] = count
        return count

    def has(self, noun: Noun) -> bool:
        """Whether a noun is literally true of some object."""
        return concept(noun.word) in self._counts

    def names_a(self, name: Noun, kind: Noun) -> bool:
        """Whether something with this name is of that class."""
        if (name.kind, kind.kind) != ("name", "class"):
            return False
        return any(own == name.word and concept(kind.word) in kinds(label) for own, label in self._titles)

    def has_plural_label(self, noun: Noun) -> bool:
        """Whether one object may be called by the noun's plural: "cabinets", with a label "kitchen cabinets"."""
        return not self._plural_kinds.isdisjoint(
            [concept(noun.word), *(() if self.has(noun) else stand_ins(noun.word))]
        )

    @cached_property
    def _plural_kinds(self) -> set[str]:
        collective = word_lists()["collective"]
        labels = [label for label in self._labels if is_plural(label) or concept(label) in collective]
        return {kind for label in labels for kind in kinds(label)}

    def singular(self, noun: Noun) -> Noun | None:
        """The label "book" for the label "books", where the scene has both."""
        word = lemma(noun.word)
        return Noun(word) if word != noun.word and is_plural(noun.word) and word in self._labels else None

    def label_with(self, compound: list[Noun]) -> Noun | None:
        """The one label with these words and this head: "paper towel dispenser" for "paper dispenser"."""
        words = [word for noun in compound for word in lemma(noun.word).split()]
        found = [
            label
            for label in self._labels
            if lemma(label).endswith(words[-1]) and {*words} <= {*lemma(label).split()}
        ]
        return Noun(found[0]) if len(found) == 1 else None

    def labels_starting(self, stump: str) -> list[Noun]:
        """The labels that a word is the start of: "zebra" for "zeb"."""
        return [Noun(label) for label in self._labels if label.startswith(stump)]

    def is_always_qualified(self, noun: Noun) -> bool:
        """Whether the noun is here only as the last word of longer labels: "juice", with "orange juice"."""
        kind = concept(noun.word)
        fitting = [concept(label) for label in self._labels if kind in kinds(label)]
        return bool(fitting) and all(label.endswith(f" {kind}") for label in fitting)


@lru_cache(maxsize=LABELS)
def _kind_entries(kind: str) -> list[Entry]:
    general = words_of(None)
    return [(run, w) for run, w in kind_forms(kind) if all(m.type != "NOUN" for m in general.meanings(run))]


@lru_cache(maxsize=LABELS)
def _label_forms(label: str) -> tuple[Entry, ...]:
    return noun_forms(said_label(label), Noun(label))


@lru_cache(maxsize=LABELS)
def _is_said_as_written(label: str) -> bool:
    return said_label(label) == label


@lru_cache(maxsize=LABELS)
def _id_entry(id: str) -> Entry:
    return run_of(id), Word("NOUN", Noun(id, "id"), (), id)


@lru_cache(maxsize=LABELS)
def _is_instance(label: str) -> bool:
    return any(map(str.isdigit, label[-2:])) and not _is_said_as_written(label)
