"""The speaker's language, listed plainly, which the search must equal.

It shares no code with the speaker. It builds every tree from the catalogues and the scene, prunes nothing, and has the
listener hear each one whole. One choice is taken from the speaker's own texts: what a group is told to face, in a room
where nobody has a pose. It is for small scenes with no walls, names, regions or tiny objects.
"""

from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import NamedTuple

from msgspec.structs import replace

from spatial_gen.english.tree import SOMETHING, Modifier, Noun, Phrase, Utterance, View
from spatial_gen.listener.denotation import Listener
from spatial_gen.world.colors import BASIC
from spatial_gen.world.comparisons import COMPARISONS
from spatial_gen.world.index import index_of
from spatial_gen.world.levels import CLEAR, DOUBTFUL, FALSE, HOLDS, UNKNOWN
from spatial_gen.world.places import PLACES
from spatial_gen.world.relations import RELATIONS

METRES = (5, 10, 20, 30, 50, 100, 200, 300, 500, 1000)
FIRM = {"on", "inside", "at", "supporting", "holding", "riding", "wearing"}
GROUPING = {"on", "inside", "at", "above", "below", "next to"}
ONCE_IN_A_TEXT = {"view", "color", "place", "row", "that is", "vague", "near"}


@dataclass(frozen=True)
class Option:
    """A phrase, or a comparison with the phrase that it is made within. `named` are the objects that it names."""

    said: tuple[Modifier | Phrase, ...] = ()
    effort: int = 0
    tags: frozenset[str] = frozenset()
    named: frozenset[int] = frozenset()
    view: View | None = None


class Landmark(NamedTuple):
    """`one` is the object that it identifies, if any, and `phrase` what singles that out."""

    tree: Utterance
    one: int | None
    phrase: Option = Option()


class Entry(NamedTuple):
    """A text. One that is `padded` has three phrases of which two are enough, and the search may pass over it."""

    tree: Utterance
    probability: float
    rivals: int
    true: bool
    effort: int
    padded: bool


def tags(*always, **perhaps):
    return frozenset([*always, *(name.replace("_", " ") for name, holds in perhaps.items() if holds)])


def tree_of(noun, *options):
    said = [each for option in options for each in option.said]
    return Utterance(
        noun,
        tuple(each for each in said if isinstance(each, Modifier)),
        tuple(each for each in said if isinstance(each, Phrase)),
        view=next((option.view for option in options if option.view), None),
    )


def meaning(tree):
    """A tree apart from the order of its parts and its own article."""
    relations = frozenset(
        (each.relation, each.rank, each.distance, frozenset((meaning(h), h.definite) for h in each.landmarks))
        for each in tree.relations
    )
    return tree.noun, frozenset(tree.modifiers), relations, tree.plural, tree.view


def is_sided(modifier):
    if modifier.kind == "comparison":
        comparison = COMPARISONS[modifier.name]
        return bool(comparison.way) and not comparison.measure
    return modifier.kind == "place" and PLACES[modifier.name].family == "row" and PLACES[modifier.name].way


def viewed_group(tree):
    """The meaning of the group that a text's view was chosen for, if it was for a group."""
    for landmark in (landmark for phrase in tree.relations for landmark in phrase.landmarks):
        if group := viewed_group(landmark):
            return group
    sided = {each.kind for each in tree.modifiers if is_sided(each)}
    if "place" in sided or any(RELATIONS[phrase.relation].seating for phrase in tree.relations):
        return meaning(Utterance(tree.noun))
    plain = tuple(each for each in tree.modifiers if each.kind != "comparison")
    return meaning(Utterance(tree.noun, plain, tree.relations)) if sided else None


class Language:
    """All that a speaker may say in a scene. `model` is its listener's, and `spoken` are trees to take views from."""

    def __init__(self, scene, speaker, model, spoken):
        self.index, self.speaker, self.model = index_of(scene), speaker, model
        self.space, self.things, self.objects = scene.space, self.index.things, self.index.objects
        self.posed = scene.space != "image" and scene.viewpoint is not None
        self.turns = scene.space == "room" and not self.posed
        self.truthful = speaker.name != "rational-learned"
        self.views = {viewed_group(tree): tree.view for tree in spoken if tree.view}
        self.hear, self.phrases, self.landmarks = map(cache, (self.hear, self.phrases, self.landmarks))
        self.unsaid = {g for word in speaker.taboo for g in self.fitting(Utterance(Noun(word)))}

    def hear(self, tree):
        """Each candidate's level and probability."""
        denotation, p = Listener(self.index, self.model).hear(tree)
        return dict(zip(denotation.objects.tolist(), zip(denotation.levels.tolist(), p.tolist())))  # noqa: B905

    def level(self, tree, g):
        return self.hear(tree).get(g, (FALSE, 0))[0]

    def fitting(self, tree):
        return {g for g, (level, _) in self.hear(tree).items() if level >= UNKNOWN}

    def head(self, g):
        return SOMETHING if g in self.unsaid or self.speaker.paper else Noun(self.objects[g].label)

    def landmark_noun(self, h):
        if h in self.unsaid or self.objects[h].id in self.speaker.taboo:
            return SOMETHING
        return Noun(self.objects[h].id, "id") if self.speaker.ids or self.speaker.paper else self.head(h)

    def texts(self, id):
        """Every text for an object, by its meaning."""
        g = self.index.number[id]
        noun, most = self.head(g), self.speaker.max_size
        options = [each for size in range(1, most + 1) for each in self.phrases(noun, g, size)]

        def rivals(*chosen):
            return len(self.fitting(tree_of(noun, *chosen)) - {g})

        # Each part of a conjunction rules something out and, if the speaker is truthful, is not enough alone.
        parts = [
            each
            for each in options
            if "compares" not in each.tags and self.truthful <= rivals(each) < rivals()
        ]
        texts = [(), *zip(options)]
        for count in range(2, most + 1):
            small = [each for each in parts if tree_of(noun, each).size <= most - count + 1]
            texts += [
                chosen
                for chosen in combinations(small, count)
                if tree_of(noun, *chosen).size <= most and all(map(go_together, combinations(chosen, 2)))
            ]
        found = {}
        for chosen in texts:
            tree, effort = tree_of(noun, *chosen), sum(each.effort for each in chosen)
            if effort <= self.speaker.max_effort:
                level, p = self.hear(tree)[g]
                padded = self.truthful and any(
                    not rivals(*some)
                    for count in range(2, len(chosen))
                    for some in combinations(chosen, count)
                )
                found[meaning(tree)] = Entry(tree, p, rivals(*chosen), level == CLEAR, effort, padded)
        return found

    def phrases(self, noun, g, size):
        """The options of one size that are true enough of an object, and not too hard."""
        options = [*self.relations(noun, g, size - 1), *self.comparisons(noun, g, Option(), size - 1)]
        if size == 1:
            options += [*self.modifiers(noun, g), *self.betweens()]
        elif not self.speaker.paper:
            for group in self.phrases(noun, g, size - 1):
                if self.gathers(group, g) and self.level(tree_of(noun, group), g) == CLEAR:
                    options += self.comparisons(noun, g, group, 0)
        return [
            each
            for each in options
            if each.effort <= self.speaker.max_effort
            and self.level(tree_of(noun, each), g) >= self.least(each)
        ]

    def gathers(self, phrase, g):
        """Whether it makes a group. In a room, a small landmark does so only by touch."""
        small = any(self.things[h]["size"] < 0.8 * self.things[g]["size"] for h in phrase.named)
        return "groups" in phrase.tags and not (small and self.space == "room" and "firm" not in phrase.tags)

    def least(self, option):
        if self.truthful or option.tags & {"plain", "between"}:
            return CLEAR
        return HOLDS if "compares" in option.tags else DOUBTFUL

    def landmarks(self, size):
        """Of size 0, nouns alone and plurals that stand together. Of size 1, objects that one phrase singles out."""
        found = []
        for noun in dict.fromkeys(map(self.landmark_noun, range(self.index.n))):
            members = sorted(self.fitting(Utterance(noun)))
            hides = noun != SOMETHING and any(self.objects[h].id in self.speaker.taboo for h in members)
            if size == 0 and not hides:
                one = members[0] if len(members) == 1 else None
                found.append(Landmark(Utterance(noun, definite=one is not None), one))
                if one is None and noun.kind == "class" and self.stand_together(members):
                    found.append(Landmark(Utterance(noun, plural=True), None))
            elif size == 1 and len(members) > 1:
                found += [
                    Landmark(replace(tree, view=None), h, phrase)
                    for h in members
                    if self.landmark_noun(h) == noun
                    for phrase in self.phrases(noun, h, 1)
                    if not phrase.tags & {"counts", "between", "vague"}
                    and self.fitting(tree := tree_of(noun, phrase)) == {h}
                    and self.level(tree, h) == CLEAR
                ]
        return found

    def stand_together(self, members):
        own = self.things[members]
        huddled = (
            abs(own["centre"] - own["centre"].mean()).max() <= (1.5 + len(own) ** 0.5 / 2) * self.index.unit
        )
        return abs(own["heading"] - own["heading"][0]).max() < 0.3 if own[0]["fixture"] else huddled

    def modifiers(self, noun, g):
        if self.speaker.paper:
            return
        for name in BASIC:
            yield Option((Modifier("color", name),), 1, tags("plain", "groups", "color"))
        for name in self.objects[g].attributes:
            yield Option((Modifier("attribute", name),), 1, tags("plain", "groups"))
        for place in PLACES.values():
            far_off = "top" in place.name and self.things[g]["grounded"]
            if self.space in place.spaces and place.family != "row" and not far_off:
                cell = place.way if self.space == "image" else None
                own = tags("plain", "place", groups=cell != 0)
                yield Option(
                    (Modifier("place", place.name),), 1, own | self.axes(cell and cell.conjugate() * 1j)
                )
        yield from self.rows(noun, g)

    def rows(self, noun, g):
        """Each is counted from its nearer end."""
        names, view = {}, self.views.get(meaning(Utterance(noun)))
        for place in PLACES.values():
            turns = self.turns and bool(place.way)
            if place.family == "row" and len(self.fitting(Utterance(noun))) > 3 and (view or not turns):
                for rank in range(1, 4 if place.ordinal else 2):
                    said = Modifier("place", place.name, rank)
                    own = tags("plain", "groups", "row", counts=rank > 1, view=turns)
                    option = Option((said,), counting(rank) + turns, own, view=view if turns else None)
                    if self.level(tree := tree_of(noun, option), g) == CLEAR:
                        names.setdefault(frozenset(self.fitting(tree)), []).append(option)
        for options in names.values():
            options = [each for each in options if not is_sided(each.said[0])] or options
            yield from (each for each in options if each.said[0].rank == min(o.said[0].rank for o in options))

    def axes(self, way):
        """Along which a way, with 1 for up and 1j for left, gives a position in a picture."""
        return tags(sideways=way.imag, upward=way.real) if way and self.space == "image" else tags()

    def betweens(self):
        for one, other in combinations([each for each in self.landmarks(0) if each.one is not None], 2):
            said = Phrase("between", (one.tree, other.tree))
            yield Option((said,), 1, tags("between"), frozenset({one.one, other.one}))

    def relations(self, noun, g, size):
        for relation in RELATIONS.values():
            if self.space in relation.spaces and relation.spoken and not relation.sign:
                for landmark in self.landmarks(size):
                    if self.takes(noun, relation, landmark) and not self.is_circular(landmark, g):
                        yield from self.placed(noun, relation, landmark)

    def takes(self, noun, relation, landmark):
        described = landmark.tree.size > 0
        if relation.name == "between" or landmark.tree.plural:
            return False
        if described and not relation.wording.endswith("{}"):
            return False
        if relation.local or landmark.one is None:
            return relation.local
        h = self.things[landmark.one]
        if relation.seating:
            seated = self.things[min(self.hear(Utterance(noun)))]["seat"] and not self.speaker.paper
            seen = not self.turns or meaning(Utterance(noun)) in self.views
            return h["table"] and seated and seen and not landmark.phrase.tags & {"distant", "deep"}
        if relation.frame == "viewer":
            return (self.posed or not relation.way.real) and (
                not self.turns or (h["faceable"] and not described)
            )
        return relation.frame != "landmark" or (h["front"] != 0 and not described)

    def placed(self, noun, relation, landmark):
        firm, turns = relation.name in FIRM or relation.seating, self.turns and relation.frame == "viewer"
        groups = relation.name in GROUPING or relation.seating
        view = None
        if turns:
            view = self.views[meaning(Utterance(noun))] if relation.seating else View("facing", landmark.tree)
        for distance in (None, *(METRES if relation.frame == "compass" else ())):
            own = tags(
                firm=firm,
                view=turns,
                row=relation.seating,
                near=relation.name == "near",
                vague=landmark.one is None and not firm,
                distant=not (relation.local or relation.seating),
                groups=groups and landmark.one is not None and (firm or not landmark.tree.size),
                shares=relation.frame in ("viewer", "compass") and not (distance or relation.seating),
            )
            said = Phrase(relation.name, (landmark.tree,), distance=distance)
            yield self.combined(Option((said,), 1 + turns, own, view=view), landmark, Option())

    def is_circular(self, landmark, g):
        """No landmark is picked out by way of the target's kind or, by a ranking or in a picture, from it."""
        is_slow = landmark.tree.size and (self.space == "image" or "ranks" in landmark.phrase.tags)
        if is_slow and self.objects[landmark.one].label == self.objects[g].label:
            return True
        if not landmark.tree.relations:
            return False
        [phrase], figure = landmark.tree.relations, self.objects[landmark.one].footprint

        def claim(h):
            if phrase.landmarks[0].plural:
                return -figure.distance(self.objects[h].footprint)
            exact = replace(phrase, landmarks=(Utterance(Noun(self.objects[h].id, "id")),))
            return self.level(Utterance(landmark.tree.noun, relations=(exact,)), landmark.one)

        others = self.fitting(Utterance(phrase.landmarks[0].noun)) - {landmark.one}
        return self.objects[max(sorted(others), key=claim)].label == self.objects[g].label

    def comparisons(self, noun, g, group, size):
        """Among all that the noun fits or within a phrase, with a landmark of this size."""
        count = len(self.fitting(tree_of(noun, group)))
        if self.speaker.paper or count < 2 or (group.said and count == len(self.fitting(Utterance(noun)))):
            return
        yield from self.rankings(g, group, size, count)
        for comparison in COMPARISONS.values() if size == 0 else ():
            depth = comparison.measure and comparison.way
            sensible = self.posed if comparison.personal else self.space == "image" or not depth
            axes = self.axes(1 + 1j if comparison.measure else comparison.way)
            if self.space in comparison.spaces and sensible and not axes & group.tags:
                yield from self.superlatives(noun, group, count, comparison)

    def rankings(self, g, group, size, count):
        for relation in (RELATIONS["closest to"], RELATIONS["farthest from"]):
            for landmark in self.landmarks(size):
                if size and relation.sign < 0 and self.space == "map":
                    continue
                if landmark.one is None:
                    usable = landmark.tree.plural and relation.sign > 0
                elif landmark.tree.relations:
                    usable = not self.is_circular(landmark, g)
                else:
                    usable = self.objects[landmark.one].label != self.objects[g].label
                ordinals = not (group.said or size or landmark.tree.plural)
                for rank in range(1, min(relation.ranks if ordinals else 1, (count + 1) // 2) + 1):
                    if usable and landmark.one not in group.named:
                        own = tags("compares", "ranks", "distant", counts=rank > 1)
                        said = Phrase(relation.name, (landmark.tree,), rank)
                        yield self.combined(Option((said,), 2 + 2 * (rank - 1) ** 2, own), landmark, group)

    def superlatives(self, noun, group, count, comparison):
        most = (
            comparison.ranks
            if self.space != "image"
            else 1
            if comparison.measure
            else min(comparison.ranks, 4)
        )
        turns = self.turns and is_sided(Modifier("comparison", comparison.name))
        view = group.view or self.views.get(meaning(tree_of(noun, group))) if turns else None
        side = self.space == "room" and comparison.way.real and not (comparison.measure or comparison.lined)
        scattered = not group.said or (group.tags & {"firm", "color"} and "row" not in group.tags)
        if (turns and not view) or (comparison.lined and count < 3 and "row" not in group.tags):
            return
        if side and (not scattered or (comparison.way.imag and count < 4)):
            return
        most = 1 if group.tags & {"sideways", "upward"} or (group.said and comparison.personal) else most
        halfway = (count + 1) // 2
        along_a_row = is_sided(Modifier("comparison", comparison.name)) and "row" in group.tags
        for rank in range(1, min(most, max(halfway, min(4, count - 1)) if along_a_row else halfway) + 1):
            of_two = count == 2 and comparison.of_two != comparison.wording
            said = Modifier("comparison", comparison.name, rank, comparative=of_two)
            own = tags(
                "compares",
                ranks=comparison.personal,
                counts=rank > 1,
                view=turns,
                deep=side and not comparison.way.imag,
            )
            yield self.combined(Option((said,), counting(rank) + turns, own, view=view), None, group)

    def combined(self, own, landmark, group):
        """A phrase with its landmark and its group. Chains cost more, and one turns only once."""
        inner = landmark.phrase if landmark else Option()
        carried = inner.tags & {"ranks", "view", "deep"} | tags(
            that_is="distant" in inner.tags,
            ranks=self.space == "image" and inner.tags & {"compares", "place"},
        )
        chained = bool(
            own.tags & {"ranks", "counts"} and (carried & {"ranks", "view"} or "ranks" in group.tags)
        )
        turned = "view" in own.tags and "view" in carried | group.tags
        return Option(
            group.said + own.said,
            own.effort + inner.effort + group.effort + 5 * chained - turned,
            own.tags | carried | group.tags & {"that is", "ranks", "view"},
            frozenset({landmark.one} - {None} if landmark else ()),
            inner.view or group.view or own.view,
        )


def counting(rank):
    """The effort of counting to a place: three at a glance."""
    return 1 + (rank + 1) // 3


def go_together(pair):
    one, other = pair
    repeats = one.named & other.named and "shares" not in one.tags | other.tags
    return not (repeats or one.tags & other.tags & ONCE_IN_A_TEXT)


def utility(tree, probability, focus, nesting, objects):
    """The paper's: a listener who has lost the thread picks at random."""
    own = len(tree.modifiers) + len(tree.relations)
    attention = focus**own * nesting ** (tree.size - own)
    return attention * probability + (1 - attention) / objects
