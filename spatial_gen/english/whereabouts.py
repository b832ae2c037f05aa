"""The sentences that say where something is: "The toilets are on level -1, next to the left luggage office." """

import cmath
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias, get_args

import shapely
from msgspec.structs import replace

from spatial_gen.english.realiser import VIEWS, modifier_name, phrase_text, region_wording
from spatial_gen.english.tree import Modifier, Noun, Phrase, Utterance
from spatial_gen.errors import InputError
from spatial_gen.lexicon import is_plural, lemma, plural, said_label, word_lists
from spatial_gen.world.scene import Object, Scene
from spatial_gen.world.traits import Trait, traits

Directions: TypeAlias = Literal["compass", "clock", "sides"]
Units: TypeAlias = Literal["metres", "feet"]

# Each goes round anticlockwise: the compass from +x, and the sides from straight ahead.
COMPASS = ("east", "northeast", "north", "northwest", "west", "southwest", "south", "southeast")
SIDES = (
    "straight ahead",
    "ahead and to your left",
    "to your left",
    "behind you and to your left",
    "behind you",
    "behind you and to your right",
    "to your right",
    "ahead and to your right",
)
OFF = "off {}"  # "next to", for a shop and the hall that it opens on
FOOT, MILE = 0.3048, 5280  # in metres, and in feet
WITHIN_REACH = 0.25  # metres: any nearer, and a direction means nothing
ROUNDING = 3  # a spoken distance is a multiple of a round step that goes into it at least so many times
_CLASSLESS = (Trait.VAGUE | Trait.BACKDROP | Trait.UNSEEN).value


class Bearing(NamedTuple):
    """The `offset` in metres, as x + yi, from a landmark's nearest point to the target's, if that is on `floor`."""

    landmark: Utterance
    offset: complex
    floor: str | None = None


class Whereabouts(NamedTuple):
    """All that is to be said of where one object is.

    utterance  its noun and modifiers, then what holds it and what it is beside
    bearings   from a landmark farther off, where those do not lead to it; one for each floor that it may be on
    course     the offset from the viewer, who looks along `heading`, if there is one
    storeyed   whether it matters which floor it is on; `floor` is the viewer's, if that is known
    """

    utterance: Utterance
    bearings: tuple[Bearing, ...]
    course: complex | None
    heading: complex
    storeyed: bool
    floor: str | None


@dataclass(frozen=True)
class Wording:
    """How one scene's whereabouts are put into words."""

    scene: Scene
    directions: Directions
    units: Units

    def __post_init__(self) -> None:
        for name, value, kind in (("directions", self.directions, Directions), ("units", self.units, Units)):
            if value not in get_args(kind):
                raise InputError(f"{name} must be one of {', '.join(get_args(kind))}, got {value!r}")

    def text(self, where: Whereabouts) -> str:
        utterance, thing = where.utterance, self.scene[where.utterance.referent or ""]
        own = tuple(each for each in utterance.modifiers if each.kind in ("attribute", "color"))
        subject, several = self._called(replace(utterance, modifiers=own, relations=(), view=None))
        it, verb = ("They", "are") if several else ("It", "is")
        parts = [_floors(thing.regions)] if thing.regions else []
        parts += [modifier_name(each) for each in utterance.modifiers if each.kind == "place"]
        said: set[Modifier] = set()
        parts += [self._phrase(each, said) for each in utterance.relations]
        if utterance.view:
            parts[-1] += f" {VIEWS[utterance.view.kind]}"
        if where.bearings:
            parts.append(
                ", or ".join(self._bearing(each, f"{it.lower()} {verb}", said) for each in where.bearings)
            )
        further = []
        if where.course is not None and where.bearings:  # two distances in one sentence are hard to follow
            further.append(f"{it} {verb} {self._course(where, where.course)}.")
        elif where.course is not None:
            parts.append(self._course(where, where.course))
        if not parts:
            return f"There is no landmark to say where {subject} {verb}."
        if where.storeyed and not thing.regions:
            further.append(f"The map does not give {'their' if several else 'its'} floor.")
        elif where.storeyed and where.floor and where.floor not in thing.regions:
            further.append(f"That is another floor: you are {region_wording(where.floor)}.")
        return " ".join([f"{_capital(subject, thing)} {verb} {', '.join(parts)}.", *further])

    def length(self, metres: float) -> str:
        """
        >>> [Wording(Scene("", []), "clock", units).length(43) for units in ("metres", "feet")]
        ['about 40 m', 'about 140 feet']
        """
        if self.units == "feet":
            feet = rounded(metres / FOOT, 1)
            amount, unit = (
                (feet, "feet") if feet < MILE / 2 else (rounded(metres / FOOT / MILE, 0.1), "miles")
            )
            return f"about {amount:,g} { ({'feet': 'foot', 'miles': 'mile'}[unit] if amount == 1 else unit) }"
        amount = rounded(metres, 1 if self.scene.space == "map" else 0.5)
        return f"about {amount:g} m" if amount < 1000 else f"about {amount / 1000:,g} km"

    def direction(self, course: complex, heading: complex) -> str:
        """Which way something lies for someone who looks along `heading`."""
        if self.directions == "compass":
            return f"to the {compass_point(course)}"
        turn = course * heading.conjugate()
        if self.directions == "clock":
            return f"at {_sector(turn.conjugate(), 12) or 12} o'clock"
        return SIDES[_sector(turn, len(SIDES))]

    def _course(self, where: Whereabouts, course: complex) -> str:
        floors = self.scene[where.utterance.referent or ""].regions
        on_its_floor = not where.storeyed or where.floor in floors
        if abs(course) < WITHIN_REACH:
            return "right where you are" if on_its_floor else "at your own position on the plan"
        joint = ", " if self.directions == "sides" else " "
        text = f"{self.length(abs(course))} away{joint}{self.direction(course, where.heading)}"
        return (
            text if on_its_floor or where.floor or not floors else f"{text}, not counting any change of floor"
        )

    def _bearing(self, bearing: Bearing, it_is: str, said: set[Modifier]) -> str:
        side = f"{compass_point(bearing.offset)} of" if self.scene.space == "map" else "from"
        text = f"{self.length(abs(bearing.offset))} {side} {self._landmark(bearing.landmark, said)}"
        return f"{text} if {it_is} {region_wording(bearing.floor)}" if bearing.floor else text

    def _phrase(self, phrase: Phrase, said: set[Modifier]) -> str:
        if self.scene.space != "map":
            return phrase_text(phrase)
        landmarks = [self._landmark(each, said) for each in phrase.landmarks]
        if phrase.relation == "inside":
            label = self.scene[phrase.landmarks[0].referent or ""].label
            return f"{'on' if lemma(label).split()[-1] in word_lists()['storeys'] else 'in'} {landmarks[0]}"
        return phrase_text(
            replace(phrase, landmarks=tuple(Utterance(Noun(each, "name")) for each in landmarks))
        )

    def _landmark(self, landmark: Utterance, said: set[Modifier]) -> str:
        """With its floor, unless that is among those `said` in this sentence, to which it is added."""
        floors = [modifier_name(each) for each in landmark.modifiers if each not in said]
        said.update(landmark.modifiers)
        return " ".join([self._called(replace(landmark, modifiers=()))[0], *floors])

    def _called(self, utterance: Utterance) -> tuple[str, bool]:
        """An object's noun phrase, and whether it takes "are". On a map: "the Fnac bookshop", "platforms 5 and 6"."""
        thing, noun = self.scene[utterance.referent or ""], utterance.noun
        if noun.kind == "name" and self.scene.space != "map":
            return noun.word, False
        label, name = said_label(thing.label), (thing.name or "").strip() * (self.scene.space == "map")
        is_platform = label.endswith("platform")  # its name is the station's
        if thing.refs and (not name or is_platform or set(thing.refs) <= set(re.findall(r"\w+", name))):
            label = plural(label) if len(thing.refs) > 1 else label
            return f"{label} {_listed(thing.refs)}", is_plural(label)
        if name and not _needs_class(thing):
            return name, lemma(label) != label and name.casefold().endswith(label)
        if name:
            label = label.removeprefix(
                f"{name.casefold().split()[-1]} "
            )  # no "Information information office"
            label = " ".join([name, label, *thing.refs[:1]])
            if utterance.definite:
                return f"the {label}", is_plural(thing.label)
            utterance = replace(utterance, noun=Noun(label, "name"))
        # As a landmark, so that one of several is "a bench" and not "one of the benches".
        return phrase_text(Phrase("near", (utterance,))).removeprefix("near "), is_plural(
            said_label(thing.label)
        )


def _needs_class(thing: Object) -> bool:
    """Not for a street or a hall, nor where the name has it or has its own article: "The Body Shop"."""
    words = (thing.name or "").casefold().split()
    stated = words[:1] == ["the"] or lemma(thing.label).split()[-1] in map(lemma, words)
    linear = shapely.get_dimensions(thing.footprint) == 1
    return not (stated or linear or traits(thing.label) & _CLASSLESS or thing.label == "place")


def _capital(subject: str, thing: Object) -> str:
    """A name keeps its own spelling: "dm"."""
    return subject if subject == thing.name else subject[:1].upper() + subject[1:]


def _floors(regions: Sequence[str]) -> str:
    """
    >>> _floors(["level 0", "level 1", "level 2"]), _floors(["ground floor", "level 1"])
    ('on levels 0, 1 and 2', 'on the ground floor and on level 1')
    >>> _floors(["level -1", "ground floor", "level 1"])
    'on the ground floor and on levels -1 and 1'
    """
    numbers = [region.removeprefix("level ") for region in regions if region.startswith("level ")]
    if len(numbers) < 2:
        return _listed([region_wording(region) for region in regions])
    named = [region_wording(region) for region in regions if not region.startswith("level ")]
    return _listed([*named, f"on levels {_listed(numbers)}"])


def _listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def _sector(vector: complex, sectors: int) -> int:
    return round(cmath.phase(vector) / math.tau * sectors) % sectors


def compass_point(offset: complex) -> str:
    return COMPASS[_sector(offset, len(COMPASS))]


def rounded(amount: float, least: float) -> float:
    """To a multiple of 1, 5, 10, 50 and so on, as a person would, but never to less than `least`.

    >>> [rounded(amount, 1) for amount in (0.2, 7.4, 17, 43, 124, 1730)]
    [1, 7, 15, 40, 120, 1500]
    """
    steps = [each * 10**power for power in range(10) for each in (1, 5)]
    step = max([least, *(each for each in steps if each * ROUNDING <= amount)])
    return max(round(round(amount / step) * step, 1), least)
