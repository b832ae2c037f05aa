"""The parts of a text as the grammar finds them, before it is known which one is the head."""

from typing import Any, NamedTuple, TypeAlias

from spatial_gen.english.tree import IT, Modifier, Noun
from spatial_gen.english.words import ONE, Count, Word

GAP = Noun("", "pronoun")  # the landmark that "the box on top" leaves out


class Mention:
    """A noun phrase as it was written. `marks` holds its determiners and its role in the sentence."""

    __slots__ = (
        "after",
        "before",
        "compound",
        "count",
        "either",
        "excluded",
        "links",
        "marks",
        "noun",
        "rank",
    )

    def __init__(self, noun: Noun = ONE) -> None:
        self.noun = noun
        self.marks: set[str] = set()
        self.rank = self.count = 0
        self.before: list[Word] = []
        self.after: list[Word] = []
        self.links: list[Link] = []
        self.compound: tuple[Noun, ...] = ()
        self.either: tuple[tuple[Mention, ...], ...] = ()
        self.excluded: tuple[Mention, ...] = ()

    def take(self, word: Word) -> None:
        """Add the next word of the nominal."""
        value, marks = word.value, self.marks
        if value is None:
            pass
        elif isinstance(value, Noun):
            if "unknown" not in word.flags:
                if (
                    self.count
                    and word.type == "NOUN"
                    and "several" not in word.flags
                    and self.noun is not ONE
                ):
                    self.count = 0  # it counts parts: "the three seat couch"
                    marks.discard("several")
                if self.noun.kind == "class" and "unknown" not in marks:
                    self.compound += (self.noun,)
                marks.discard("unknown")
                marks.add("noun")
            elif "noun" in marks:
                return
            self.noun = value  # a word that nothing knows is the noun, unless a better one follows
        elif isinstance(value, Modifier):
            if self.rank and value.kind == "comparison" and not self.before:  # "second largest"
                word, self.rank = word.altered(rank=self.rank, comparative=False), 0
            self.before.append(word)
            if "unknown" in marks:
                self.noun = ONE
                marks.remove("unknown")
            return
        elif isinstance(value, Count):
            self.count = value.number
            marks.add("several" if self.count > 1 else "portion")
        else:
            self.rank = value
        if word.flags:
            marks.update(word.flags)

    def add(self, said: "Link | Word") -> None:
        """Add a phrase or a modifier that follows the noun."""
        if isinstance(said, Link):
            self.links.append(said)
        else:
            self.after.append(said)

    def absorb(self, other: "Mention") -> None:
        """Add what is said of another mention of the same thing, or of its group."""
        if self.is_anaphor or ("unknown" in self.marks and other.noun.kind != "something"):
            self.noun = other.noun if self.noun is not IT or other.noun is not ONE else IT
            self.marks = self.marks - {"unknown"} | (other.marks & {"unknown"})
        self.rank, self.count = self.rank or other.rank, self.count or other.count
        self.before += other.before
        self.after += other.after
        self.links += other.links
        self.compound += other.compound
        self.either += other.either
        self.excluded += other.excluded

    def copy(self, **fields: Any) -> "Mention":
        other = Mention()
        for name in self.__slots__:
            setattr(other, name, fields.get(name, getattr(self, name)))
        return other

    @property
    def is_anaphor(self) -> bool:
        """Whether its noun is given elsewhere: "the red one", "it"."""
        return self.noun is ONE or self.noun.kind == "pronoun"

    @property
    def is_described(self) -> bool:
        return bool(self.before or self.after or self.links or self.either)

    def within(self) -> list["Mention"]:
        """This mention, and every one below it."""
        found = [self]
        for link in self.links:
            for landmark in link.landmarks:
                found += landmark.within()
        return found


class Link:
    """A relation phrase as it was written. The phrase in `word` has no landmarks yet."""

    __slots__ = ("is_bound", "landmarks", "word")

    def __init__(self, word: Word, landmarks: list[Mention], is_bound: bool = False) -> None:
        self.word, self.landmarks = word, landmarks
        self.is_bound = is_bound  # it can only be about the noun before it

    @property
    def is_of_it(self) -> bool:
        """Whether its landmark is "it", said or not."""
        return self.landmarks[0].noun.kind == "pronoun"


class Sighting(NamedTuple):
    """A view as it was written."""

    kind: Any
    landmark: Mention | None = None
    wording: str = ""


class Marked(NamedTuple):
    """A part with the word that introduces it: an exception, an alternative or a destination."""

    word: Word
    part: Any


Part: TypeAlias = Mention | Link | Sighting | Marked | Word


def alternatives(mentions: list[Mention]) -> Mention:
    """One mention that is any of these: "the cup or the bowl", "the red or the blue cup"."""
    options = [
        inner for each in mentions for inner in (each.either[0] if "choice" in each.marks else (each,))
    ]
    nouns = [option.noun for option in options if option.noun is not ONE]
    for option in options:
        option.noun = nouns[-1] if option.noun is ONE and nouns else option.noun
    whole = Mention(nouns[0] if len(set(nouns)) == 1 else Noun("something", "something") if nouns else ONE)
    whole.marks = mentions[0].marks - {"unknown"} | {"choice", "noun"}
    whole.either = (tuple(options),)
    return whole
