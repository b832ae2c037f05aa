"""What kind of thing a label names, from the lists in `grammar/traits.toml`."""

from enum import IntFlag, auto
from functools import cache, lru_cache

from spatial_gen.lexicon import lemma
from spatial_gen.resources import toml


class Trait(IntFlag):
    VAGUE = auto()
    WALL = auto()
    FLOOR = auto()
    CEILING = auto()
    TRIM = auto()
    FIXTURE = auto()
    BUILT_IN = auto()
    FURNITURE = auto()
    SEAT = auto()
    SOFT = auto()
    TABLE = auto()
    LEGGED = auto()
    TIERED = auto()
    HANGER = auto()
    CONTAINER = auto()
    BIN = auto()
    BARE = auto()
    SOLID = auto()
    UNSEEN = auto()
    BACKDROP = auto()
    BOARD = auto()
    GROUNDED = auto()
    PERSON = auto()
    HELD = auto()
    RIDDEN = auto()
    WORN = auto()
    SHELL = WALL | FLOOR | CEILING

    __hash__ = int.__hash__  # looked up in every truth, and an enum's own goes through its name


@cache
def _listed() -> dict[str, int]:
    listed: dict[str, int] = {}
    for trait, labels in toml("traits.toml").items():
        for label in map(lemma, labels):
            listed[label] = listed.get(label, 0) | Trait[trait.upper()].value
    return listed


@lru_cache(maxsize=1 << 14)
def traits(label: str) -> int:
    """The bits of every `Trait` that the label has; none for a label that no list knows.

    >>> Trait.SEAT in Trait(traits("office chairs"))
    True
    """
    words = lemma(label.rstrip("0123456789 ._-") or label).split()  # "chair 2" is a chair
    if "of" in words[1:]:  # "stack of chairs" is no chair
        words = words[: words.index("of", 1)]
    endings = (" ".join(words[start:]) for start in range(len(words)))
    found = next((_listed()[ending] for ending in endings if ending in _listed()), 0)
    whole = (Trait.VAGUE | Trait.UNSEEN | Trait.BACKDROP).value  # a "waiting area" is not vague
    return found if " ".join(words) in _listed() else found & ~whole
