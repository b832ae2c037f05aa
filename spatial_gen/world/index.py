"""The index of a scene: all that is worked out about it, each part when first needed.

Objects are numbered as in `Geometry.objects`.
"""

import re
import weakref
from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple, TypeVar

import numpy as np

from spatial_gen.arrays import Bools, Floats, Ints, Levels, Records, full
from spatial_gen.errors import check_type
from spatial_gen.lexicon import LABELS, concept, contraries, kinds, kinds_on_maps, name_key, word_lists
from spatial_gen.world import comparisons, places, relations
from spatial_gen.world.colors import BASIC, Palette, spelling
from spatial_gen.world.grids import FEWEST_IN_TIERS, Grid
from spatial_gen.world.levels import CLEAR, DOUBTFUL, FALSE, HOLDS, UNKNOWN
from spatial_gen.world.pairs import pairs_of
from spatial_gen.world.rooms import place_in_rooms
from spatial_gen.world.scene import Object, Scene
from spatial_gen.world.things import Geometry, region_key
from spatial_gen.world.throngs import grids_of, rough_row
from spatial_gen.world.traits import Trait, traits

PROMINENT = 100  # objects that a person could know by sight from anywhere: all of them, in a room
SPECK = 0.001  # of a picture: 17 pixels square in 640 by 480
REMEMBERED = 5000  # objects, over all the scenes whose indexes are kept
MOST_KEPT = 5000  # answers of `Index.kept`, past which it starts afresh

_SHELL, _VAGUE = Trait.SHELL.value, Trait.VAGUE.value

Value = TypeVar("Value")


class World(NamedTuple):
    """What compiled code knows of a scene: its objects and frame, the fields of `Pairs`, and each pair's levels."""

    things: Records
    frames: Records
    starts: Ints
    figures: Ints
    pairs: Records
    truths: Levels


class Index(Geometry):
    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.viewpoint, self.addressee = scene.viewpoint, scene.addressee
        self.storeys, self.aliases = scene.storeys, scene.aliases
        self.posed = self.space != "image" and bool(scene.viewpoint or scene.addressee)
        self.crowds = frozenset(self.things["crowd"].nonzero()[0].tolist())
        self.ids = [thing.id for thing in self.objects]
        self.qualified = any(
            thing.attributes or (thing.color and thing.color[0] != "#") for thing in self.objects
        )
        self.number = dict(zip(self.ids, range(self.n), strict=True))
        self._kept: dict[Hashable, Any] = {}
        place_in_rooms(self.things, self.frame, full((self.n + 1, 4), -np.inf, float))

        self.labelled: dict[str, list[int]] = defaultdict(list)  # without the second boxes of anything
        self.named: dict[str, list[int]] = defaultdict(list)
        for number, thing in enumerate(self.objects):
            self.labelled[thing.label].append(number)
            if thing.name:
                self.named[name_key(thing.name)].append(number)
        self.twins = list(range(self.n))
        self._count_namesakes()
        self.prominent, self.all_prominent = self._prominent(), self.n <= PROMINENT
        self.world = self.against(self.prominent)
        looks: dict[Hashable, int] = {}
        alike = np.array(
            [looks.setdefault(_looks(thing), len(looks)) for thing in self.objects], dtype=np.int64
        )
        places.survey(self.things, self.frame, *self.world[2:5], alike, full((self.n, 2, 2), np.inf, float))
        if (twins := self.things["twin"].tolist()) != self.twins:
            self.twins = twins
            for members in (*self.labelled.values(), *self.named.values()):
                members[:] = [member for member in members if self.twins[member] == member]
            self._count_namesakes()

    def kept(self, compute: Callable[..., Value], *arguments: Hashable) -> Value:
        """`compute(index, *arguments)`, worked out once. It is how the layers above keep things with the scene."""
        if (found := self._kept.get(key := (compute, arguments))) is None:
            if len(self._kept) > MOST_KEPT:
                self._kept.clear()
            found = self._kept[key] = compute(self, *arguments)
        return found

    def against(self, landmarks: Bools, nearby: bool = True) -> World:
        """Every object against these landmarks and, if `nearby`, against the others within its reach."""
        pairs = pairs_of(self, landmarks, nearby)
        truths = np.zeros((len(pairs.figures), relations.WIDTH), dtype=np.uint8)
        if nearby:
            relations.find_bearers(self.things, *pairs)
        relations.tabulate(self.things, *pairs, truths, np.empty(self.n, np.int64))
        return World(self.things, self.frame, *pairs, truths)

    def of_kind(self, word: str) -> list[int]:
        """The objects that a class literally fits, in order: "chair" fits office chairs too, and crowds of them."""
        if (kind := _kind(word)) is None:
            return [g for g, own in enumerate(self.traits) if not own & _SHELL and self.twins[g] == g]
        return [*self._kinds.get(kind, ())]

    def of_kinds(self, concepts: frozenset[str]) -> list[int]:
        """The objects that are of any of these kinds, some perhaps twice."""
        return [member for kind in self._kinds.keys() & concepts for member in self._kinds[kind]]

    def name_of(self, number: int) -> str | None:
        """The name that an object goes by. A map has "the eastern Starbucks", but no room "the Anna on the left"."""
        name, label = self.objects[number].name, self.objects[number].label
        if not name or len(self.named[name_key(name)]) == 1:
            return name or None
        return name if self.space == "map" and kinds(label).isdisjoint(word_lists()["named_after"]) else None

    def _count_namesakes(self) -> None:
        """Sort `labelled` into kinds, and count the objects that share each one's label and each one's noun."""
        self._kinds: dict[str, list[int]] = defaultdict(list)
        for label, members in self.labelled.items():
            for kind in kinds_on_maps(label) if self.space == "map" else _kinds_held(label):
                self._kinds[kind] += members
        self.label_counts = [len(self.labelled[label]) for label in self.labels]
        counts = {label: len(self.of_kind(label)) for label in self.labelled}
        namesakes = [counts[label] for label in self.labels]
        for number in range(self.n if self.named else 0):
            if name := self.name_of(number):
                namesakes[number] = len(self.named[name_key(name)])
        self.things["namesakes"] = namesakes

    @property
    def salience(self) -> Floats:
        """Large, rare things and the parts of a room catch the eye first."""
        things = self.things
        return np.asarray(
            np.log(things["size"] / self.unit / np.maximum(things["namesakes"], 1)) + things["fixture"]
        )

    def _prominent(self) -> Bools:
        """The members of the most salient nouns, a whole noun at a time, up to `PROMINENT` objects."""
        things, prominent = self.things, full(self.n, self.n <= PROMINENT, bool)
        if self.n > PROMINENT:
            unseen = things["vague"] | things["trim"] | things["wall"] | things["ceiling"] | things["unseen"]
            hopeful, room = np.flatnonzero(~unseen & (things["namesakes"] <= PROMINENT)), PROMINENT
            for number in hopeful[np.argsort(-self.salience[hopeful], kind="stable")].tolist():
                if room and not prominent[number]:
                    name = self.name_of(number)
                    members = self.named[name_key(name)] if name else self.of_kind(self.objects[number].label)
                    if (new := int((~prominent[members]).sum())) <= room:
                        prominent[members], room = True, room - new
        return prominent

    @cached_property
    def specks(self) -> frozenset[int]:
        """The objects of a picture that are too small, or of which too little shows, for anyone to find them."""
        if self.space != "image" or not (extent := complex(self.frame["extent"][0])):
            return frozenset()
        things, area = self.things, extent.real * extent.imag
        small = things["length"] * things["width"] < SPECK * area
        hidden = things["area"] < SPECK / 3 * area
        return frozenset(((small | hidden) & (things["area"] > 0)).nonzero()[0].tolist())

    @cached_property
    def palette(self) -> Palette:
        return Palette([thing.color for thing in self.objects])

    @cached_property
    def readings(self) -> Floats:
        """(measures, objects, 4): see `comparisons`."""
        readings, measured = np.empty((len(comparisons.MEASURES), self.n, 4)), self.things["measured"]
        comparisons.tabulate(self.things, self.frame, self.palette.colors, readings)
        if 0 < np.count_nonzero(measured) < self.n:  # an area says nothing against a volume
            mixed = ~measured & np.isin(self.things["label"], self.things["label"][measured])
            readings[comparisons.MEASURES.index(comparisons.bulk), mixed, :2] = np.nan
        return readings

    @cached_property
    def places(self) -> Levels:
        """(places, objects), for `places.MEASURED`."""
        levels = np.empty((len(places.MEASURED), self.n), dtype=np.uint8)
        places.tabulate(self.things, self.frame, levels)
        return levels

    @cached_property
    def grids(self) -> list[Grid]:
        """The rows in a room."""
        return [grid for members in self.throngs for grid in grids_of(self.things, self.frame[0], members)]

    @cached_property
    def throngs(self) -> list[list[int]]:
        """A room's objects of each kind that could make rows. Office chairs go with the other chairs."""
        namesakes = self.things["namesakes"].tolist()
        crowded = [
            label for label, own in self.labelled.items() if own and namesakes[own[0]] >= FEWEST_IN_TIERS
        ]
        crowds = {
            frozenset(self.of_kind(label)) for label in crowded if not traits(label) & (_SHELL | _VAGUE)
        }
        return sorted(
            sorted(own) for own in crowds if self.space == "room" and not any(own < other for other in crowds)
        )

    def levels(self, kind: str, name: str, rank: int = 1, heading: complex = 0j) -> Levels:
        """How true a plain modifier is of each object. "In the left row" also needs the way that one looks."""
        if kind == "place":
            return self.kept(_place, name, rank, heading)
        return self.kept(_PLAIN[kind], name)


def _place(index: Index, name: str, rank: int, heading: complex) -> Levels:
    place = places.PLACES[name]
    if place.truth:
        return np.asarray(index.places[places.MEASURED.index(name)])
    levels = np.full(index.n, UNKNOWN if place.way and not heading else DOUBTFUL, dtype=np.uint8)
    for grid in index.grids:
        grid.mark(name, rank, heading, levels)
    for members in index.throngs:
        if set(levels[members].tobytes()) == {DOUBTFUL}:
            levels[rough_row(index.things, members, name, rank, heading)] = UNKNOWN
    return levels


def _region(index: Index, name: str) -> Levels:
    key = region_key(name)
    found = (key in map(region_key, thing.regions) if thing.region else None for thing in index.objects)
    return np.array(
        [UNKNOWN if there is None else CLEAR if there else FALSE for there in found], dtype=np.uint8
    )


def _number(index: Index, name: str) -> Levels:
    """ "Gate 5" is true by an object's refs, or else by a number in its label or name."""
    signs = [
        [*map(str.casefold, thing.refs)] or _numbers(thing.label, thing.name or "") for thing in index.objects
    ]
    return np.array(
        [CLEAR if name.casefold() in own else FALSE if own else DOUBTFUL for own in signs], dtype=np.uint8
    )


def _color(index: Index, name: str) -> Levels:
    return _or_worn(index, name, index.palette.levels(name))


def _attribute(index: Index, name: str) -> Levels:
    """An object that lacks it may still have it, unless it has a contrary: what is "open" is not "closed"."""
    word, others = name.casefold(), contraries(name)
    levels = np.full(index.n, UNKNOWN, dtype=np.uint8)
    if spelling(name) in BASIC:
        levels = np.minimum(index.palette.levels(name), HOLDS)
    for attribute, members in index.kept(_attributes).items():
        if attribute in others:
            levels[members] = FALSE
    levels[index.kept(_attributes).get(word, [])] = CLEAR
    return _or_worn(index, name, levels)


def _or_worn(index: Index, name: str, levels: Levels) -> Levels:
    """A listener hears the word, whichever field of an object it stands in."""
    if stems := _stems(name):
        for own, members in index.kept(_wearers).items():
            if stems <= own:
                levels[members] = np.maximum(levels[members], HOLDS)
    return levels


_PLAIN = {"region": _region, "number": _number, "color": _color, "attribute": _attribute}


def _attributes(index: Index) -> dict[str, list[int]]:
    having = defaultdict(list)
    for number, thing in enumerate(index.objects):
        for attribute in thing.attributes:
            having[attribute.casefold()].append(number)
    return dict(having)


def _wearers(index: Index) -> dict[frozenset[str], list[int]]:
    """The objects with each set of words: those of a colour, attributes, and a label before its last word."""
    wearers = defaultdict(list)
    attributes = [thing.attributes for thing in index.objects]
    for number, stems in enumerate(map(_worn, index.palette.words, index.labels, attributes)):
        if stems:
            wearers[stems].append(number)
    return wearers


@lru_cache(maxsize=LABELS)
def _worn(color: str, label: str, attributes: tuple[str, ...]) -> frozenset[str]:
    return _stems(color, label.rpartition(" ")[0], *attributes)


@lru_cache(maxsize=LABELS)
def _stems(*texts: str) -> frozenset[str]:
    """ "Wooden" is "wood", and "grey" is "gray"."""
    return frozenset(word.removesuffix("en") for word in re.findall(r"\w+", spelling(" ".join(texts))))


@lru_cache(maxsize=LABELS)
def _numbers(*texts: str) -> list[str]:
    return re.findall(r"\b[a-z]?\d+[a-z]?\b", " ".join(texts).casefold())


@lru_cache(maxsize=LABELS)
def _kind(word: str) -> str | None:
    """The concept of a class, or None for one that fits anything at all, such as "object"."""
    return None if traits(word) & _VAGUE else concept(word)


@lru_cache(maxsize=LABELS)
def _kinds_held(label: str) -> frozenset[str]:
    """A "crowd of people" may hold the person meant."""
    whole, _, members = label.partition(" of ")
    return kinds(label) | kinds(members) if members and whole in ("crowd", "group") else kinds(label)


def _looks(thing: Object) -> Hashable:
    measured = thing.color and thing.color[0] == "#"  # two boxes of one thing never measure quite alike
    return (
        concept(thing.label),
        thing.name,
        measured or thing.color,
        thing.attributes,
        thing.region,
        thing.refs,
    )


_recent: dict[int, tuple[weakref.ref[Scene], Index]] = {}


def index_of(scene: Scene) -> Index:
    """The scene's index, shared between calls. It goes with the scene, or sooner if many scenes are in use."""
    check_type("the scene", scene, Scene, "load")
    key = id(scene)
    if (entry := _recent.get(key)) is None:
        held = len(scene.objects)
        for other, (_, index) in reversed(list(_recent.items())):
            if (held := held + index.n + 50) > REMEMBERED:
                _forget(other)
        entry = _recent[key] = weakref.ref(scene, partial(_forget, key)), Index(scene)
    return entry[1]


def _forget(key: int, *_: object) -> None:
    """What an index keeps may refer to it, so it is emptied, or it would wait for the garbage collector."""
    if entry := _recent.pop(key, None):
        entry[1]._kept.clear()
