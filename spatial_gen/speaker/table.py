"""One flat table of phrases for some targets: a row for each phrase, with a cell for each candidate of its noun.

An *option* is a row as said of one target. Rows of each size are added only for the targets that might gain by them.
Levels are found for every row at once, and the listener's weights only for the rows that the search asks for.
"""

from collections.abc import Sequence
from functools import partial
from typing import Self

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from spatial_gen.arrays import Bools, Floats, Ints, Levels, Records, filled, full, record, with_room
from spatial_gen.english.tree import Modifier, Noun, Phrase, Utterance
from spatial_gen.listener import belief
from spatial_gen.listener.phrases import NO_TAPE, weigh
from spatial_gen.listener.rows import ROW, Sets
from spatial_gen.speaker import narrowing, offers
from spatial_gen.speaker.inventory import Described, Inventory
from spatial_gen.speaker.landmarks import Naming
from spatial_gen.speaker.language import COMPARES, PART, SIDED, UNCLEAR, Rules, parts
from spatial_gen.speaker.offers import OPTION, RULES
from spatial_gen.speaker.search import (
    TALLIES,
    UNWEIGHED,
    WORK,
    Best,
    Cells,
    search,
)
from spatial_gen.world.index import Index
from spatial_gen.world.levels import CLEAR, DOUBTFUL, UNKNOWN

ROOM, MOST_ROOM = 600, 6000  # rows and options to start with, for each noun and in all

_ORDER = ("attribute", "color", "number", "region", "place", "comparison")  # of a noun's modifiers
_WORDED = ["effort", "slots", "score", "within", "template", "mark", "witness", "other", "also", "sight"]
_FULL_TRUST = np.ones((len(belief.SAID), CLEAR + 1))
_TRIPLE = np.dtype((np.int64, 3))
_NO_TRIPLES = np.zeros((0, 3), np.int64)


class Said(Struct, frozen=True):
    """An utterance, with what the table knows of it. Its `heading` is in degrees, and `score` is log f."""

    utterance: Utterance
    effort: int
    true: bool
    heading: float | None
    score: float


class Table:
    def __init__(
        self, index: Index, rules: Rules, naming: Naming, targets: Sequence[int], called: Sequence[Noun]
    ) -> None:
        """With no phrases yet. `called` has each object's noun."""
        self.index, self.rules, self.targets = index, rules, np.array(sorted(targets), dtype=np.intp)
        self.inventory = inventory = Inventory(index, rules, naming, self.targets, called)
        self.nouns, self.heads, self._called = inventory.nouns, inventory.heads, called
        self._speaker, self._listener = (
            inventory.theta(rules.model, "speaker"),
            inventory.theta(rules.listener, "listener"),
        )
        room = min(ROOM * len(self.nouns), MOST_ROOM)
        self._rows, self._options = np.empty(room, ROW), np.empty(room, OPTION)
        self._work = np.empty(WORK, np.int64)
        self.rows, self.options = self._rows[:0], self._options[:0]
        self._levels: Levels = np.zeros(0, np.uint8)
        self._weights: Floats = np.zeros(0)
        self._weighed: Ints = np.zeros(0, np.int64)
        self._tallies = np.zeros((1 + len(self.nouns), TALLIES))
        self._firsts, self._totals = full(index.n, -1), np.zeros(index.n)
        self.phrased: set[int] = set()  # the targets that have their single phrases

    def add_singles(self, targets: Ints) -> Self:
        """The phrases of size one, for some targets."""
        self.phrased.update(targets.tolist())
        ends, near = self.inventory.bare.ends, np.empty(self.index.n, np.int64)
        triples = filled(partial(offers.betweens, self.index.world, targets, ends, near), _TRIPLE)
        self._add(1, self._heads_of(targets), triples)
        return self

    def add_longer(self, size: int, targets: Ints, described: Described | None) -> None:
        """The phrases of this size, 2 or 3, for some targets."""
        heads, inventory, rows = self._heads_of(targets), self.inventory, len(self.rows)
        if described and not inventory.described:
            inventory.add_described(described)
        if not self.rules.paper:
            sets, own = Sets.blank(rows, len(self._levels)), np.empty(rows, PART)
            wholes, taken = inventory.group_parts, np.zeros(rows, np.bool_)
            if count := narrowing.as_groups(self._cells, heads, size - 1, wholes, taken, sets, own):
                inventory.add_groups(sets.first(count), own[:count])
            elif size > 2:  # a landmark adds only one, so these all compare within a group
                return
        self._add(size, heads, _NO_TRIPLES)

    @property
    def _cells(self) -> Cells:
        own = self.inventory
        return Cells(
            own.groups, own.alone, self.options, self._levels, self._weights, self._weighed, self._tallies
        )

    def _heads_of(self, targets: Ints) -> Ints:
        heads = full(self.index.n, -1)
        heads[targets] = self.heads.take(targets)
        return heads

    def _add(self, size: int, heads: Ints, triples: Ints) -> None:
        """Add the rows of a size, and an option for each target of which one reaches the level wanted.

        `triples` has each target with every two marks that it is clearly between.
        """
        index, rules, pieces = self.index, self.rules, self.inventory.pieces
        least, first, known = CLEAR if rules.truthful else DOUBTFUL, len(self.rows), len(self.options)
        ruled = record(
            RULES, rules.strength, rules.slip, least, size, rules.max_effort, first, len(self._levels), 0
        )
        cross = partial(offers.cross, index.world, pieces, heads, triples, ruled)
        while first + (count := cross(self._rows[first:])) > len(self._rows):
            self._rows = with_room(self._rows, first, count)
        if not count:
            return
        # The search copies the rows that it needs weighed to the end of the store.
        self._rows = with_room(self._rows, first + count, first + count)
        rows = self._rows[first : first + count]
        levels, _ = self.weigh(rows, ruled["cells"].item(), None)
        asked = filled(partial(offers.ask, rows, pieces, levels, heads, ruled), ROW, 2 * count)
        answers = self.weigh(asked, len(asked), self._speaker)
        trust = _FULL_TRUST if rules.listener is None else rules.listener.kept(belief.trust_table)
        self._options = with_room(self._options, known, len(asked) + 1)
        linked = self._totals, self._firsts, self._options, known
        known = offers.enter(index.things, pieces, rows, asked, answers, trust, ruled, *linked)
        self.rows, self.options = self._rows[: first + count], self._options[:known]
        self._worded = self._options[_WORDED]
        self._levels = np.concatenate([self._levels, levels])
        self._weighed = np.concatenate([self._weighed, full(len(rows), UNWEIGHED)])
        self._tallies = np.zeros((1 + len(self.nouns) + len(self.rows), TALLIES))

    def weigh(
        self, rows: Records, cells: int, theta: Floats | None, tape: Floats = NO_TAPE
    ) -> tuple[Levels, Floats]:
        own = self.inventory
        return weigh(self.index, rows, own.groups, own.marks, own.views.sights, cells, theta, tape)

    def search(self, goal: Records, best: Best, wanted: Bools | None = None) -> Best:
        """Fill in the best utterances of its targets: all of them, or the `wanted` ones."""
        unsettled = full(len(best.targets), True, np.bool_) if wanted is None else wanted.copy()
        needed = self._rows[len(self.rows) :]
        while True:
            cells = self._cells
            count, width = search(
                cells, self._firsts, self.heads, goal, self._work, unsettled, best, self.rows, needed
            )
            if not count:
                return best
            weights = self.weigh(needed[:count], width, self._listener)[1]
            self._weights = np.concatenate([self._weights, weights])

    def singles(self, target: int) -> Ints:
        """The target's options of size one."""
        return np.flatnonzero((self.options["target"] == target) & (self.options["size"] == 1))

    def fitting(self, target: int, path: Sequence[int]) -> list[int]:
        """The objects of which the target's noun and these options may be true."""
        groups, group = (
            self.inventory.groups,
            self.options["group"].item(path[0]) if path else self.heads.item(target),
        )
        first, last = groups.starts[group : group + 2].tolist()
        levels = groups.levels[first:last]
        for number in path:
            cell = self.options["cells"].item(number)
            levels = np.minimum(levels, self._levels[cell : cell + last - first])
        fitting: list[int] = groups.objects[first:last].compress(levels >= UNKNOWN).tolist()
        return fitting

    def as_landmarks(self, numbers: Ints) -> Described:
        """The targets of these options, which the search has weighed, each with its noun and that one phrase."""
        inventory = self.inventory
        sets, own = Sets.blank(len(numbers), self.options["width"].take(numbers).sum()), parts(len(numbers))
        settings = inventory.landmark_shares, inventory.views.turns, self.rules.slip
        narrowing.as_landmarks(self._cells, self.index.things, numbers, *settings, sets, own)

        def say(mark: int) -> Utterance:
            tree = self.say(own["about"].item(mark), [numbers.item(mark)]).utterance
            return replace(tree, view=None) if tree.view else tree

        return Described(sets.first(len(numbers)), own, say)

    def say(self, target: int, path: Sequence[int]) -> Said:
        """The tree, in the order of speech: a phrase about the faced landmark first, as "it", and a long one last."""
        inventory, modifiers, phrases = self.inventory, [], []
        effort, slots, score, sight = 0, 0, 0.0, 0
        for number in path:
            option = self._worded.item(number)
            effort, slots, score = effort + option[0], slots | option[1], score + option[2]
            for each in (option,) if option[3] < 0 else (self._worded.item(option[3]), option):
                template, mark, witness, other, also, seen = each[4:]
                said, sight = inventory.said[template], max(sight, seen)
                if isinstance(said, Modifier):
                    modifiers.append(said)
                else:
                    first = inventory.landmark(mark, witness)
                    ends = (first, inventory.landmark(other, also)) if other else (first,)
                    phrases.append(Phrase(said.relation, ends, said.rank, said.distance))
        view, degrees = inventory.views.worded(self.index, sight) if slots & SIDED else (None, None)
        if len(modifiers) > 1:
            modifiers.sort(key=lambda modifier: _ORDER.index(modifier.kind))
        if len(phrases) > 1 and not slots & COMPARES:
            faced = (view.landmark,) if view else ()
            phrases.sort(
                key=lambda each: (each.landmarks != faced, sum(mark.size for mark in each.landmarks))
            )
        tree = Utterance(
            self._called[target], tuple(modifiers), tuple(phrases), view=view, referent=self.index.ids[target]
        )
        return Said(tree, effort, not slots & UNCLEAR, degrees, score)
