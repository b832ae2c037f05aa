"""The one tree that our descriptions and people's share: NP -> N RP*, RP -> R NP.

Its nodes are immutable: `msgspec.structs.replace` makes a changed copy.
"""

from typing import Literal, NamedTuple, TypeAlias

from msgspec import Struct

from spatial_gen.values import Noted

# How firmly a text says something of an object. Only what is "stated" can be false, and so rule an object out.
#   loose   in words that only roughly mean it: "with", "toward", "surrounded by"
#   raised  said after a landmark, where it may be about the head instead: "the box on the desk by the door"
#   hinted  suggested without being said: "the closet door" is likely near a closet
#   group   said of the object's group: "the middle one of the three on the left"
Role: TypeAlias = Literal["stated", "loose", "raised", "hinted", "group"]


class Noun(NamedTuple):
    """A class ("mug"), a proper name, an object's id, or "something", which fits every object.

    A pronoun stands for what an earlier turn of a conversation was about.
    """

    word: str
    kind: Literal["class", "name", "id", "something", "pronoun"] = "class"


SOMETHING = Noun("something", "something")
IT = Noun("it", "pronoun")


class Modifier(Struct, frozen=True):
    """A word about the object alone. A comparison ranks the objects that the rest of its noun phrase fits."""

    kind: Literal["color", "attribute", "number", "region", "place", "comparison"]
    name: str
    rank: int = 1  # 2 in "second from the left" and "in the second row"
    comparative: bool = False  # "larger" for "largest": the same meaning, said of two objects
    negated: bool = False
    cue: str = ""  # the name of people's wording in grammar/words.toml; empty for our own
    role: Role = "stated"
    wording: str = ""  # how to say a place or a comparison, in place of the catalogue's wording


class Phrase(Struct, frozen=True):
    """A relation phrase, RP. Only "between" has two landmarks."""

    relation: str
    landmarks: tuple["Utterance", ...]
    rank: int = 1  # 2 in "second closest to"
    distance: float | None = None  # metres, in "20 m north of"
    negated: bool = False
    cue: str = ""
    role: Role = "stated"
    wording: str = ""  # how to say it, in place of the catalogue's wording


class View(Struct, frozen=True):
    """The line of sight that the text sets for its own left and right.

    "facing" looks at the landmark, and "from" looks into the room from it ("with your back to the door").
    "speaker" and "addressee" are the scene's two poses ("my left", "your left").
    """

    kind: Literal["facing", "from", "speaker", "addressee"]
    landmark: "Utterance | None" = None
    start: "Utterance | None" = None  # where one stands to face it: "from the door, facing the bed"


class Utterance(Noted, frozen=True):
    """A noun phrase, NP. Only the root of a tree has a view.

    definite  "the desk", and not "a desk" or "any desk"
    plural    it means several objects: "the windows", "both cups", "every chair"
    count     how many it means, where it says: "two people"
    among     how many it is one of, where it says: "the middle one of the three"
    either    for each "or", the alternatives of which the object fits one: "blue or yellow"
    excluded  what the object is not: "except the green one"
    any       whichever fits will do: "any cup"
    referent  the id of the object that a speaker means by it; trees that differ only in this are equal
    """

    noun: Noun
    modifiers: tuple[Modifier, ...] = ()
    relations: tuple[Phrase, ...] = ()
    definite: bool = True
    plural: bool = False
    view: View | None = None
    count: int = 0
    among: int = 0
    either: tuple[tuple["Utterance", ...], ...] = ()
    excluded: tuple["Utterance", ...] = ()
    any: bool = False
    referent: str | None = None

    @property
    def size(self) -> int:
        """|w|: the number of modifiers and relation phrases, at every depth."""
        size = len(self.modifiers) + len(self.relations)
        for phrase in self.relations:
            for landmark in phrase.landmarks:
                size += landmark.size
        return size


class Parse(Struct, frozen=True):
    """What a whole text says.

    heads        what it refers to: none if it describes no object, and several for "the cup and the bowl"
    unknown      the words that carry meaning and have no place in the tree
    action       a command's verb, in its plain form: "put", "turn on"
    destination  where a command sends its object
    reply        "yes" or "no", where it starts with one
    pivotal      those of the unknown words that may change what the rest means: "unlike", "potato peeler"
    """

    heads: tuple[Utterance, ...] = ()
    unknown: tuple[str, ...] = ()
    action: str | None = None
    destination: Phrase | None = None
    reply: Literal["yes", "no"] | None = None
    pivotal: tuple[str, ...] = ()
