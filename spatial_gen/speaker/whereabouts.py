"""What to say of where an object is: its floor, what holds it, a landmark, and the way to it from the viewer.

The phrases are the speaker's own, so each is clearly true. A description chooses them to tell an object from
others; here they are chosen to lead to it. Only a bearing is measured here, since no table holds one.
"""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
import shapely
from msgspec.structs import replace

from spatial_gen.arrays import Bools, Ints
from spatial_gen.english.tree import Modifier, Phrase, Utterance, View
from spatial_gen.english.whereabouts import OFF, Bearing, Whereabouts
from spatial_gen.lexicon import concept, kinds
from spatial_gen.speaker.agents import Speaker
from spatial_gen.speaker.language import COMPARES, VIEW
from spatial_gen.speaker.surroundings import Landmarks, Surroundings
from spatial_gen.speaker.table import Table
from spatial_gen.world.index import Index
from spatial_gen.world.nearness import BESIDE, NEAR
from spatial_gen.world.pairs import REACH
from spatial_gen.world.relations import RELATIONS
from spatial_gen.world.things import ADJOINING

HOLDING = ("on", "inside")
CLOSE = 15.0  # metres: on a map, a landmark that is farther off needs a distance and a direction
COMPACT = 60.0  # metres: a street or a platform is longer, and does not say where along it
SAME_FLOOR = 50.0  # metres: past it, a nearer landmark with no floor, such as a street, serves better
SMALLER = 0.5  # times the target's size: nobody finds a shelf by the book on it
TINY = 0.25  # times the target's size: in a room, even the only credit card does not lead to a worktop
ALTERNATIVES = 3  # floors, the most that a listener can keep in mind for an object that may be on any of them
CONSIDERED = 12  # nearest landmarks, of which one that is in sight is taken


class _Choice(NamedTuple):
    """A relation phrase that is clear of the target. `chance` is log p_S, and `gap` is to the farther landmark."""

    phrase: Phrase
    view: View | None
    landmarks: list[int]
    chance: float
    gap: float


class Guide:
    """Finds the whereabouts of a scene's objects for someone on `floor`, if that is known."""

    def __init__(self, index: Index, speaker: Speaker, floor: str | None = None) -> None:
        self.index, self.speaker, self.floor = index, speaker, floor
        self.planner = speaker.planner(index)
        self.around = Surroundings(index, self.planner.naming.usable)
        frame, whose = index.frame[0], "addressee" if index.addressee else "viewer"
        self.spot, self.heading = complex(frame[whose]), complex(frame[f"{whose}_heading"])

    def whereabouts(self, targets: Iterable[int]) -> dict[int, Whereabouts]:
        """By each target's number. A second box of one thing is where the first is."""
        firsts = {target: self.index.twins[target] for target in targets}
        wanted = set(firsts.values())
        planner = self.speaker.planner(self.index, among=wanted)
        found = {g: self._of(g, table) for table in planner.tables(wanted) for g in table.targets.tolist()}
        return {target: found[first] for target, first in firsts.items()}

    def nearest_first(self, targets: Iterable[int]) -> list[int]:
        """Those on the viewer's floor come before any that may be on another."""

        def remoteness(g: int) -> tuple[int, float]:
            floors, course = self.index.objects[g].regions, self._course(g)
            elsewhere = 0 if self.floor is None or self.floor in floors else 2 if floors else 1
            return elsewhere, abs(course or 0)

        return sorted(targets, key=remoteness)

    def _of(self, g: int, table: Table) -> Whereabouts:
        index, thing = self.index, self.index.objects[g]
        floors = self._floors_to_search(g)
        # What is indoors or on a floor is not placed by something that may be above or below it.
        or_unknown = len(self.around.floors) < 2 or not (thing.regions or g in index.covered or floors[1:])
        landmarks = self.around.landmarks_on(floors if thing.regions or len(floors) == 1 else (), or_unknown)
        usable, identified = landmarks
        modifiers, choices = self._phrases(g, table, usable)
        holders = [each for each in choices if each.phrase.relation in HOLDING]
        holders.sort(key=self._looseness)
        said = [each for each in holders if not self._is_itself(g, each.landmarks[0])][:1] or self._hall(
            g, choices
        )
        used = {h for each in holders + said for h in each.landmarks}
        beside = [each for each in choices if used.isdisjoint(each.landmarks)]
        beside.sort(key=lambda each: self._drawback(g, each, identified, bool(holders)))
        said += islice((each for each in beside if self._leads(g, each, holders)), 1)
        used |= {h for each in said for h in each.landmarks}
        # A colour says which of several this is, "inaccessible" saves a journey, and a place does for no holder.
        marked = (index.things["namesakes"][g] > 1 or index.space == "map") and not thing.name
        kept = [each for each in modifiers if marked and each.kind in ("attribute", "color")]
        kept += [each for each in modifiers if each.kind == "place" and index.space != "map" and not holders][
            :1
        ]
        kept += [Modifier("region", region) for region in thing.regions]
        return Whereabouts(
            Utterance(
                table.nouns[table.heads[g]],
                tuple(kept),
                tuple(self._reworded(g, each, used, floors, identified) for each in said),
                view=next((each.view for each in said if each.view), None),
                referent=thing.id,
            ),
            () if self._is_enough(g, said, identified) else self._bearings(g, floors, landmarks, used),
            self._course(g),
            self.heading,
            len(self.around.floors) > 1 and bool(floors),
            self.floor,
        )

    def _phrases(self, g: int, table: Table, usable: Bools) -> tuple[list[Modifier], list[_Choice]]:
        """The target's plain modifiers, likeliest first, and its relations to usable landmarks close by."""
        index, numbers = self.index, table.singles(g)
        modifiers: list[Modifier] = []
        choices: list[_Choice] = []
        if index.things["floor"][g] or index.things["ceiling"][g]:
            return modifiers, choices
        numbers = numbers[table.options["slots"][numbers] & (COMPARES | VIEW) == 0]
        limit = CLOSE if index.space == "map" else REACH * index.things["scale"][g]
        numbers = numbers[np.argsort(-table.options["chance"][numbers].round(9), kind="stable")]
        witnesses = table.options["witness"][numbers]  # -1 where there is no landmark
        near = {h: gap for h, gap in self._distances(g, witnesses[witnesses >= 0]).items() if gap <= limit}
        for number, witness in zip(numbers.tolist(), witnesses.tolist(), strict=True):
            if witness >= 0 and not (witness in near and usable[witness]):
                continue
            said, chance = table.say(g, [number]).utterance, round(table.options["chance"][number], 9)
            modifiers += said.modifiers
            for phrase in said.relations:
                landmarks = [index.number[each.referent or ""] for each in phrase.landmarks]
                gap = near[witness] if landmarks == [witness] else max(self._distances(g, landmarks).values())
                if gap <= limit and usable[landmarks].all() and not phrase.landmarks[0].plural:
                    choices.append(_Choice(phrase, said.view, landmarks, chance, gap))
        return modifiers, choices

    def _distances(self, g: int, others: Ints | list[int]) -> dict[int, float]:
        """The gap in the plan to each of the others."""
        distinct, shapes = np.unique(others), self.index.shapes
        return dict(
            zip(distinct.tolist(), shapely.distance(shapes[g], shapes[distinct]).tolist(), strict=True)
        )

    def _looseness(self, holder: _Choice) -> tuple[bool, float]:
        """Least for the smallest thing that the target is in, and then for the topmost that it is on."""
        thing, on = self.index.things[holder.landmarks[0]], holder.phrase.relation == "on"
        return on, -thing["top"] if on else thing["area"]

    def _is_itself(self, g: int, h: int) -> bool:
        """Whether a holder on a map only repeats the target: nobody says that a bakery is "in a shop"."""
        thing, holder = self.index.objects[g], self.index.objects[h]
        is_unsigned = self.index.space == "map" and not (holder.name or holder.refs)
        return is_unsigned and concept(holder.label) in (*kinds(thing.label), "shop" if thing.name else "")

    def _hall(self, g: int, choices: list[_Choice]) -> list[_Choice]:
        """The named hall or concourse that the target opens on, if there is one."""
        things = self.index.things
        halls = [
            each._replace(phrase=replace(each.phrase, wording=OFF))
            for each in choices
            if each.phrase.relation == "next to" and each.gap <= ADJOINING
            for h in each.landmarks
            if things["backdrop"][h] and things["area"][h] and h not in self.around.screens
        ]
        return [] if things["backdrop"][g] and g not in self.around.screens else halls[:1]

    def _leads(self, g: int, choice: _Choice, holders: list[_Choice]) -> bool:
        """Whether a neighbour is any help: it is not the target's like, nor harder to find, nor out of sight."""
        index, phrase, things = self.index, choice.phrase, self.index.things
        if phrase.relation == "supporting" or RELATIONS[phrase.relation].frame == "compass":
            return False
        for h, landmark in zip(choice.landmarks, phrase.landmarks, strict=True):
            signed = index.objects[h].name or index.objects[h].refs
            slight = not (signed or landmark.definite) and things["size"][h] < SMALLER * things["size"][g]
            if slight or self._is_tiny(g)[h] or self.around.signs[h] == self.around.signs[g]:
                return False
            if index.space == "map" and (
                self.around.is_hidden(g, h) or (phrase.landmarks[1:] and self._differs(g, h))
            ):
                return False
        if index.space == "map" or not holders:
            return True
        return (
            phrase.landmarks[0].definite
            and choice.gap <= NEAR * things["scale"][[g, *choice.landmarks]].max()
        )

    def _drawback(self, g: int, choice: _Choice, identified: Bools, held: bool) -> tuple[float, ...]:
        """Least for the neighbour to give. In a room, of those that are as good, it is the one that people choose."""
        index, landmarks, vague = self.index, choice.landmarks, not identified[choice.landmarks].all()
        own, theirs = index.things[g], index.things[landmarks]
        if index.space != "map":
            small = theirs["size"].min() < SMALLER * own["size"]
            hides = held and choice.phrase.relation == "behind" and theirs["top"].min() > own["top"]
            return vague, small, choice.gap > BESIDE * own["scale"], not hides, -choice.chance
        things = [index.objects[h] for h in landmarks]
        signed = all(each.name or each.refs for each in things)
        loose = choice.phrase.relation != "next to" and choice.gap > BESIDE * index.unit
        return (
            vague and not signed,
            theirs["backdrop"].any(),
            loose,
            vague,
            not signed,
            loose or choice.phrase.relation != "between",
            round(choice.gap, 1),
            -choice.chance,
        )

    def _is_enough(self, g: int, said: list[_Choice], identified: Bools) -> bool:
        """On a map, "next to a bench" leads nowhere, and nor does one street or platform alone."""
        things = self.index.things
        if self.index.space != "map":
            return bool(said or self.index.space == "image" or things["shell"][g])
        lengths = [things["length"][h] for each in said for h in each.landmarks if identified[h]]
        return len(lengths) > 1 or any(length <= max(COMPACT, 2 * things["length"][g]) for length in lengths)

    def _bearings(
        self, g: int, floors: tuple[str, ...], landmarks: Landmarks, used: set[int]
    ) -> tuple[Bearing, ...]:
        """One bearing, or one on each floor for an object that may be on any of a few."""
        if not self.index.objects[g].regions and len(floors) > 1:
            known = {each: self.around.landmarks_on((each,), False).identified for each in floors}
            gaps = {each: self._gaps(g, known[each], used) for each in floors}
            nearest = {each: min(own.values()) for each, own in gaps.items() if own}
            likeliest = sorted(nearest, key=lambda each: (each != self.floor, nearest[each]))[:ALTERNATIVES]
            if close := [each for each in likeliest if nearest[each] <= SAME_FLOOR]:
                return tuple(
                    self._bearing(g, gaps[each], (), known[each])._replace(floor=each) for each in close
                )
        large = ~self._is_tiny(g)
        found = self._gaps(g, landmarks.identified & large, used)
        outdoors = self.around.outdoors
        if min(found.values(), default=np.inf) > SAME_FLOOR:
            found |= self._gaps(g, outdoors, used)
        if not found and not used:  # "a bench" is better than nothing
            others = landmarks.usable & (self.index.things["label"] != self.index.things["label"][g])
            found = self._gaps(g, others & large, used) or self._gaps(g, others, used)
        return (self._bearing(g, found, floors, landmarks.identified | outdoors),) if found else ()

    def _bearing(self, g: int, gaps: dict[int, float], floors: tuple[str, ...], identified: Bools) -> Bearing:
        """From the nearest of these landmarks, or one nearly as near that is in sight and serves better."""
        index, things, limit = self.index, self.index.things, 2 * min(gaps.values()) + self.index.unit
        close = [h for h, gap in gaps.items() if gap <= limit]
        close.sort(key=lambda h: (things["length"][h] > COMPACT, things["backdrop"][h], gaps[h]))
        h = next((h for h in close if not self.around.is_hidden(g, h)), close[0])
        landmark = Utterance(
            self.planner.naming.landmarks[h], definite=bool(identified[h]), referent=index.ids[h]
        )
        return Bearing(self._with_floor(g, h, landmark, floors), _offset(index.shapes[h], index.shapes[g]))

    def _is_tiny(self, g: int) -> Bools:
        """Which objects are too small to lead to this one. On a map, a size says little: a shop may be a point."""
        sizes = self.index.things["size"]
        return np.asarray(sizes < TINY * sizes[g] * (self.index.space == "room"))

    def _gaps(self, g: int, landmarks: Bools, used: set[int]) -> dict[int, float]:
        """To the nearest few of these that are not used already and stand apart from the target, nearest first."""
        others = np.array([h for h in np.flatnonzero(landmarks).tolist() if h not in used], dtype=np.intp)
        gaps = shapely.distance(self.index.shapes[g], self.index.shapes[others]).round(1)
        order = np.argsort(gaps, kind="stable")
        order = order[gaps[order] >= ADJOINING][:CONSIDERED]
        return dict(zip(others[order].tolist(), gaps[order].tolist(), strict=True))

    def _reworded(
        self, g: int, choice: _Choice, used: set[int], floors: tuple[str, ...], identified: Bools
    ) -> Phrase:
        """The phrase with "the table by the window" for "a table", or on a map "the" for the one on its floor."""
        landmarks = []
        for h, landmark in zip(choice.landmarks, choice.phrase.landmarks, strict=True):
            if self.index.space == "map":
                landmark = self._with_floor(g, h, replace(landmark, definite=bool(identified[h])), floors)
            elif not landmark.definite and choice.phrase.relation in HOLDING:
                landmark = next(self._descriptions(h, {g, *used}), landmark)
            landmarks.append(landmark)
        return replace(choice.phrase, landmarks=tuple(landmarks))

    def _descriptions(self, h: int, unsaid: set[int]) -> Iterator[Utterance]:
        """The ways to single out a landmark without these: the target, yet to be found, and what is said anyway."""
        if marks := self.planner.described:
            for mark in np.flatnonzero(marks.parts["about"] == h).tolist():
                if marks.parts["inner"][mark] not in unsaid:
                    yield marks.say(mark)

    def _differs(self, g: int, h: int) -> bool:
        """Whether a landmark's floor needs saying: a lift is next to a cafe on only one of its floors."""
        own, its = self.index.objects[g].regions, self.index.objects[h].regions
        return len(self.around.floors) > 1 and bool(its) and not (own and set(own) <= set(its))

    def _with_floor(self, g: int, h: int, landmark: Utterance, floors: tuple[str, ...]) -> Utterance:
        shared = [floor for floor in floors if floor in self.index.objects[h].regions]
        if not shared or not self._differs(g, h):
            return landmark
        return replace(landmark, modifiers=(Modifier("region", shared[0]),))

    def _floors_to_search(self, g: int) -> tuple[str, ...]:
        """The floors to take landmarks from. With none of its own, they are those mapped around it.

        A lift is placed on one of its floors: the viewer's, or else the one with the nearest landmark.
        """
        own: tuple[str, ...] = self.index.objects[g].regions
        if not own:
            return tuple(self.around.floors_around(g))
        if len(own) == 1 or not self.around.floors:
            return own

        def remoteness(floor: str) -> tuple[bool, float]:
            identified = self.around.landmarks_on((floor,), False).identified & ~self.index.things["backdrop"]
            gap = min(self._gaps(g, identified, {g}).values(), default=np.inf)
            return floor != self.floor or gap > SAME_FLOOR, gap

        return (min(own, key=remoteness),)

    def _course(self, g: int) -> complex | None:
        """From the viewer to the nearest point of the target, in metres east and north."""
        if not self.index.posed:
            return None
        return _offset(shapely.Point(self.spot.real, self.spot.imag), self.index.shapes[g])


def _offset(start: shapely.Geometry, end: shapely.Geometry) -> complex:
    """The shortest way from one shape to another."""
    first, last = shapely.get_coordinates(shapely.shortest_line(start, end)) @ (1, 1j)
    return complex(last - first)
