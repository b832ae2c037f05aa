"""What the phrases about some targets are made of: templates, marks and groups.

A *template* is a modifier, or a relation that awaits its landmark. A *mark* is what a landmark denotes, or the objects
that have a plain modifier. A *group* is the candidates among which a phrase chooses.
"""

import weakref
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from spatial_gen.arrays import Floats, Ints, Records, full, joined
from spatial_gen.english.tree import Modifier, Noun, Utterance
from spatial_gen.listener import nouns
from spatial_gen.listener.features import Keys
from spatial_gen.listener.model import Model, Role
from spatial_gen.listener.phrases import LITERAL, modifier_mark
from spatial_gen.listener.rows import NAMES, PLAIN, ROW, WIDTH, Sets, side_by_side
from spatial_gen.speaker import language, views
from spatial_gen.speaker.landmarks import BareMarks, Naming, around, has_plural, largest_fixtures
from spatial_gen.speaker.language import (
    ITS_OWN,
    LINEAR,
    OWN_SIGHT,
    PART,
    PLURAL,
    SCATTERED,
    SEATED,
    SEEN,
    WHOLE,
    Rules,
    parts,
)
from spatial_gen.speaker.modifiers import clear_modifiers, row_modifiers
from spatial_gen.speaker.offers import Pieces
from spatial_gen.world.grids import FEWEST_IN_TIERS
from spatial_gen.world.index import Index
from spatial_gen.world.levels import HOLDS, UNKNOWN
from spatial_gen.world.scene import Space
from spatial_gen.world.traits import Trait

CROWD = 5  # objects of one kind, from which a view is worth a longer landmark


class Described(NamedTuple):
    """Landmarks that take a phrase: what each denotes, its part, and `say(number)` for its tree."""

    sets: Sets
    parts: Records
    say: Callable[[int], Utterance]


class Inventory:
    """The first groups are the candidates of each of `nouns`, and phrases narrow the rest from those.

    The marks are the `bare` ones, then one for each plain modifier, and then any described ones.

    heads  each target's group, and -1 for other objects
    alone  beside the first groups, their shares when nothing more is said of the noun; `landmark_shares` likewise
    said   the templates' modifiers and phrases
    """

    def __init__(
        self, index: Index, rules: Rules, naming: Naming, targets: Ints, called: Sequence[Noun]
    ) -> None:
        """`called` has each object's noun."""
        self.index, self.rules, self.views = index, rules, index.kept(views.Views)
        numbers: dict[Noun, int] = {}
        self.heads: Ints = full(index.n, -1)
        self.heads[targets] = [numbers.setdefault(called[g], len(numbers)) for g in targets.tolist()]
        self.nouns, self.bare = (
            list(numbers),
            index.kept(BareMarks, naming, rules.listener, around(index, targets)),
        )
        self.described: Callable[[int], Utterance] | None = None
        self._viewless: list[int] = []  # the crowds that have no bare noun to face
        self._add_heads()
        self._add_templates([] if rules.paper else self._modifiers(targets))

    @property
    def pieces(self) -> Pieces:
        return Pieces(self._rows, self._needs, self.marks, self._mark_parts, self.groups, self.group_parts)

    @property
    def keys(self) -> list[Keys]:
        """Of each template."""
        return [*self._catalogued.keys, *self._plain_keys]

    def _add_heads(self) -> None:
        index, count = self.index, len(self.nouns)
        uses = nouns.DESCRIBED, nouns.BARE, nouns.LANDMARK
        sets = nouns.denote_nouns(index, self.rules.listener, self.nouns, *uses)[0]
        self.groups, (_, self.alone, self.landmark_shares) = sets.first(count), sets.shares.reshape(3, -1)
        own = self.group_parts = parts(count)
        own["sight"] = self.views.toward(index, self.nouns, self.groups)
        if self.rules.among is not None:
            kept = np.array([g in self.rules.among for g in self.groups.objects.tolist()])
            self.groups, self.alone = self.groups.only(kept), self.alone[kept]
        fits, starts = (self.groups.levels >= UNKNOWN).tobytes(), self.groups.starts.tolist()
        counts = [fits.count(1, *ends) for ends in pairwise(starts)]
        firsts = map(self.groups.objects.item, starts[:-1])
        own["head"] = np.arange(count)
        own["count"] = [
            size * _comparable(index, noun) for noun, size in zip(self.nouns, counts, strict=True)
        ]
        own["flags"] = [
            WHOLE
            | SCATTERED
            | PLURAL * has_plural(index, noun)
            | LINEAR * (size > 2)
            | SEATED * bool(index.traits[g] & _SEAT)
            for noun, size, g in zip(self.nouns, counts, firsts, strict=True)
        ]
        self._choose_views(0)

    def _choose_views(self, first: int) -> None:
        """Give each group from the first its line of sight, where it has one."""
        index, own = self.index, self.group_parts
        if not self.views.turns:
            own["sight"][first:] = OWN_SIGHT
            own["flags"][first:] |= SEEN
            return
        views.choose(
            index.things, self.views.sights, self.bare.sets, self.bare.parts, self.groups, own, first
        )
        if not first:
            heads = enumerate(zip(own["sight"].tolist(), own["count"].tolist(), strict=True))
            self._viewless = [head for head, (sight, count) in heads if sight < 0 and count >= CROWD]
        if self._viewless:
            chosen, (marks, anchors) = joined(own), index.kept(largest_fixtures, self.bare)
            views.choose(index.things, self.views.sights, marks, anchors, self.groups, chosen, first)
            wanted = (own["sight"] < 0) & np.equal.outer(own["head"], self._viewless).any(axis=1)
            own[wanted] = chosen[wanted]

    def _modifiers(self, targets: Ints) -> list[tuple[Modifier, int, int]]:
        """The targets' plain modifiers. A row's is for one head, and may go by that head's line of sight."""
        index, found = self.index, [(each, -1, -1) for each in clear_modifiers(self.index, targets)]
        for head, count in enumerate(self.group_parts["count"].tolist()):
            if count >= FEWEST_IN_TIERS and index.grids:
                members, sight = (
                    set((self.heads == head).nonzero()[0].tolist()),
                    self.group_parts["sight"].item(head),
                )
                found += [
                    (each, head, sight) for each in row_modifiers(index, members, self.views.heading(sight))
                ]
        return found

    def _add_templates(self, modifiers: list[tuple[Modifier, int, int]]) -> None:
        """The catalogues' templates, and then these plain modifiers, each with its mark."""
        index, rules = self.index, self.rules
        self._catalogued = catalogued = language.catalogued(index.space, index.posed, rules.paper)
        plain = [language.template(index.space, index.posed, each) for each, _, _ in modifiers]
        self.said = (*catalogued.said, *[each for each, _, _ in modifiers])
        self._plain_keys = [keys for keys, _, _ in plain]
        self._rows = np.frombuffer(bytearray().join([catalogued.rows, *[row for _, row, _ in plain]]), ROW)
        self._needs = np.frombuffer(
            bytearray().join([catalogued.parts, *[part for _, _, part in plain]]), PART
        )
        marks = []
        for number, (each, head, sight) in enumerate(modifiers, len(catalogued.said)):
            heading = 0j
            if head >= 0:
                needs = self._needs[number]
                needs["head"] = head
                if needs["sight"] == ITS_OWN:
                    needs["sight"], heading = sight, self.views.heading(sight)
            marks.append(index.kept(modifier_mark, each.kind, each.name, each.rank, heading))
        own, first = self._rows[len(catalogued.said) :], len(self.bare.nouns)
        own["mark"] = np.arange(first, first + len(marks))
        if rules.listener is None:
            own["sign"] = [mark.levels.max() >= HOLDS for mark in marks]
        self.marks = self.bare.sets.followed_by(side_by_side(marks)) if marks else self.bare.sets
        self._mark_parts = joined(self.bare.parts, parts(len(marks)))
        self._first_described = len(self._mark_parts)

    def theta(self, model: Model | None, role: Role) -> Floats:
        """(templates, `WIDTH`)."""
        if model is None:
            return LITERAL
        own = [model.kept(_padded_theta, role, keys, PLAIN) for keys in self._plain_keys]
        catalogued = model.kept(_catalogued_theta, role, self.index.space, self.index.posed, self.rules.paper)
        return np.frombuffer(bytearray().join([catalogued, *own])).reshape(-1, WIDTH)

    def add_described(self, described: Described) -> None:
        # The planner keeps them. They may lead back to this table, and a cycle would hold all its arrays.
        self.described, self.marks = weakref.proxy(described.say), self.marks.followed_by(described.sets)
        self._mark_parts = joined(self._mark_parts, described.parts)

    def add_groups(self, sets: Sets, own: Records) -> None:
        """Those that some phrases make, with their parts."""
        first = len(self.group_parts)
        self.groups, self.group_parts = self.groups.followed_by(sets), joined(self.group_parts, own)
        self._choose_views(first)

    def landmark(self, mark: int, witness: int) -> Utterance:
        """A mark's tree."""
        if self.described and mark >= self._first_described:
            return self.described(mark - self._first_described)
        return self.bare.say(mark, witness)


_SEAT, _VAGUE = Trait.SEAT.value, Trait.VAGUE.value


def _padded_theta(model: Model, role: Role, keys: Keys, kind: int) -> bytes:
    """A phrase's theta, as wide as any."""
    return model.theta(role, (keys,), NAMES[kind]).tobytes().ljust(8 * WIDTH, b"\0")


def _catalogued_theta(model: Model, role: Role, space: Space, posed: bool, paper: bool) -> bytes:
    templates = language.catalogued(space, posed, paper)
    kinds = np.frombuffer(templates.rows, ROW)["kind"].tolist()
    return b"".join(
        _padded_theta(model, role, keys, kind) for keys, kind in zip(templates.keys, kinds, strict=True)
    )


def _comparable(index: Index, noun: Noun) -> bool:
    """Nobody ranks an "object" against everything else in a room."""
    own = index.labelled.get(noun.word) if noun.kind == "class" and index.space == "room" else None
    return not own or not index.traits[own[0]] & _VAGUE or 2 * len(own) > len(index.kept(nouns.fitted, noun))
