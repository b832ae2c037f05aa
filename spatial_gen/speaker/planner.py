"""A speaker at work in one scene: it grows a table of phrases, size by size, for as long as a target might gain."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from spatial_gen.arrays import Floats, Records, record
from spatial_gen.english.tree import Noun, Utterance
from spatial_gen.listener import nouns
from spatial_gen.listener.denotation import Denotation, Listener
from spatial_gen.speaker.inventory import Described
from spatial_gen.speaker.landmarks import Naming, is_prominent, is_proper
from spatial_gen.speaker.language import (
    COUNTS,
    KINDRED,
    LIKELIEST,
    RANKS,
    THAT_IS,
    TWO_ENDED,
    UNCLEAR,
    VAGUE,
    VIEW,
    Rules,
)
from spatial_gen.speaker.search import ANY, DECIMALS, FEWEST_RIVALS, GOAL, UNIQUE, Best
from spatial_gen.speaker.table import Said, Table
from spatial_gen.world.index import Index
from spatial_gen.world.levels import UNKNOWN

COLUMNS = 2000  # candidates, up to which nouns share a table
CELLS = 10_000_000  # targets times candidates in one table
SHARING = (
    5000  # targets that a table may have all the same, if the scene has so few nouns that they share its rows
)
FEW_NOUNS = 100
LISTED_RIVALS = 20
LANDMARK_DESCRIPTIONS = 3  # the best of one phrase, by which a landmark may go
LONGEST_CAPTION = 2  # in size
LONGEST_PHRASE = 3  # in size; only a conjunction is longer

_NOT_IN_A_LANDMARK = COUNTS | TWO_ENDED | UNCLEAR | VAGUE
_NOT_IN_VAIN = VIEW | RANKS | THAT_IS | KINDRED | COUNTS  # too much work for a text that is not unique anyway


class Focus(NamedTuple):
    """The chance that the listener keeps up with one more phrase: about the target, or about a landmark."""

    conjunction: float
    nesting: float

    def gain(self, found: "Found", objects: int) -> float:
        """What the search maximises."""
        utterance = found.said.utterance
        own = len(utterance.modifiers) + len(utterance.relations)
        attention = self.conjunction**own * self.nesting ** (utterance.size - own)
        return round(attention * (math.exp(found.said.score) * found.probability - 1 / objects), DECIMALS)


class Found(Struct, frozen=True):
    """An utterance that the search kept, with p_L(target) and how many other objects it may be true of."""

    said: Said
    probability: float
    rivals: int
    fitting: Sequence[int] = ()  # the target and its rivals, if they are few and were at hand


_UNWAVERING = Focus(1.0, 1.0)


class Planner:
    def __init__(self, index: Index, rules: Rules) -> None:
        self.index, self.rules = index, rules
        self.naming = index.kept(Naming, rules.taboo, rules.ids, rules.paper)
        self._table: Table | None = None
        self._heard: dict[Utterance, tuple[Denotation, Floats]] = {}
        self._likeliest: dict[Utterance, list[int]] = {}

    def hear(self, utterance: Utterance) -> tuple[Denotation, Floats]:
        """What the speaker's listener makes of a whole tree."""
        if utterance not in self._heard:
            if len(self._heard) * self.index.n > CELLS:
                self._heard.clear()
            among = None if self.rules.among is None else sorted(self.rules.among)
            denotation, p = Listener(self.index, self.rules.listener, among=among).hear(utterance)
            self._heard[utterance] = denotation._replace(factors=()), p
        return self._heard[utterance]

    def found(self, target: int, said: Said) -> Found:
        """An utterance that did not come from the search."""
        (objects, levels, _, _), p = self.hear(said.utterance)
        own = objects == target
        return Found(said, float(p[own].sum()), int(np.count_nonzero(levels[~own] >= UNKNOWN)))

    def rivals(self, target: int, found: Found) -> tuple[str, ...]:
        """The ids of the likeliest other objects of which an utterance may be true, in the scene's order."""
        utterance = found.said.utterance
        if not found.fitting and utterance not in self._likeliest:
            (objects, levels, _, _), p = self.hear(utterance)
            order = np.argsort(-p[levels >= UNKNOWN].round(12), kind="stable")
            self._likeliest[utterance] = objects[levels >= UNKNOWN][order[: LISTED_RIVALS + 1]].tolist()
        others = [g for g in found.fitting or self._likeliest[utterance] if g != target][:LISTED_RIVALS]
        return tuple([self.index.ids[g] for g in sorted(others, key=self.index.positions.item)])

    def tables(self, targets: Iterable[int]) -> Iterator[Table]:
        """Tables of single phrases that between them have these targets."""
        return (table.add_singles(table.targets) for table in self._bare_tables(self._by_noun(targets)))

    def _by_noun(self, targets: Iterable[int]) -> dict[Noun, list[int]]:
        by_noun, heads = defaultdict(list), self.naming.heads
        for target in sorted(targets):
            by_noun[heads[target]].append(target)
        return by_noun

    def _bare_tables(self, by_noun: dict[Noun, list[int]]) -> Iterator[Table]:
        """Tables with no phrases yet. One noun's targets stay together."""
        batches: list[list[int]] = [[]]
        columns = 0
        shared = not self.rules.ids and len(self.index.labelled) + len(self.index.named) <= FEW_NOUNS
        for noun, own in by_noun.items():
            size = len(self.index.kept(nouns.fitted, noun))
            for first in range(0, len(own), step := max(CELLS // size, SHARING if shared else 1)):
                if (columns := columns + size) > COLUMNS and batches[-1]:
                    batches, columns = [*batches, []], size
                batches[-1] += own[first : first + step]
        for batch in filter(None, batches):
            self._table = Table(self.index, self.rules, self.naming, batch, self.naming.heads)
            yield self._table

    def best(
        self, targets: Iterable[int], focuses: Sequence[Focus], max_size: int, n: int, careful: bool
    ) -> dict[int, list[list[Found]]]:
        """For each target and each focus, its n best utterances, best first. The last focus must be the highest.

        With `careful`, only those that are true of the target alone or, failing that, of the fewest others.
        """
        found: dict[int, list[list[Found]]] = defaultdict(list)
        index, wanted = self.index, UNIQUE if careful else ANY
        max_size = min(max_size, LONGEST_CAPTION) if self.rules.caption else max_size
        by_noun = self._by_noun(targets)
        for noun, own in list(by_noun.items()):  # nothing beats a noun that fits it alone
            if len(own) == 1 == len(index.kept(nouns.fitted, noun)) and (n == 1 or is_proper(index, noun)):
                said = Said(Utterance(noun, referent=index.ids[own[0]]), 0, True, None, 0.0)
                found[by_noun.pop(noun)[0]] = [[Found(said, 1.0, 0)]] * len(focuses)
        for table in self._bare_tables(by_noun):
            best, own_targets = Best.blank(table.targets, n), table.targets.tolist()
            self._grow(table, best, focuses[-1], max_size, wanted)
            for focus in focuses:
                if len(focuses) > 1:
                    table.search(self.goal(focus, wanted, max_size), best)
                lacking = best.found["count"][:, 0] < 0
                if careful and index.specks:
                    lacking |= [target in index.specks for target in own_targets]
                if np.count_nonzero(lacking):
                    table.search(
                        self.goal(focus, FEWEST_RIVALS, min(max_size, 2), _NOT_IN_VAIN), best, lacking
                    )
                for target, ranked, options in zip(
                    own_targets, best.found.tolist(), best.paths.tolist(), strict=True
                ):
                    kept = []
                    for (_, p, rivals, count), path in zip(ranked, options, strict=True):
                        if count >= 0 and not (careful and rivals > ranked[0][2]):
                            fitting = (
                                table.fitting(target, path[:count]) if 0 < rivals <= LISTED_RIVALS else ()
                            )
                            kept.append(Found(table.say(target, path[:count]), p, rivals, fitting))
                    found[target].append(kept)
        return found

    def goal(self, focus: Focus, wanted: int, max_size: int, forbidden: int = 0) -> Records:
        rules, chance = self.rules, 1 / self.index.n
        limits = max_size, rules.max_effort, forbidden
        return record(
            GOAL, *focus, chance, wanted, *limits, rules.truthful, rules.listener is not None, False
        )

    def _grow(self, table: Table, best: Best, focus: Focus, max_size: int, wanted: int) -> None:
        """Search sizes from the shortest. Size s cannot gain more than alpha^s (f_max^s - 1 / n)."""
        goal, least = self.goal(focus, wanted, 0), best.found["gain"][:, -1]
        table.search(goal, best)
        for size in range(1, max_size + 1):
            attention = focus.conjunction * max(focus) ** (size - 1)
            hopeful = least < attention * max(LIKELIEST ** (size * self.rules.strength) - 1 / self.index.n, 0)
            if not len(targets := table.targets[hopeful]):
                break
            if size == 1:
                table.add_singles(targets)
            elif size <= LONGEST_PHRASE:
                table.add_longer(size, targets, None if self.rules.caption else self.described)
            goal["max_size"] = size
            table.search(goal, best, hopeful)

    @cached_property
    def described(self) -> Described | None:
        """The prominent landmarks that their noun does not identify, each singled out in one phrase."""
        index, naming, table = self.index, self.naming, self._table
        if self.rules.among is not None:  # a landmark is told from all its fellows, whoever the target's are
            return index.kept(Planner, replace(self.rules, among=None)).described
        usable = [h for h in index.prominent.nonzero()[0].tolist() if naming.usable[h]]
        several = {
            noun
            for noun in {naming.landmarks[h] for h in usable}
            if len(index.kept(nouns.literal_members, noun)) > 1 and is_prominent(index, noun)
        }
        if not len(landmarks := np.array([h for h in usable if naming.landmarks[h] in several], np.intp)):
            return None
        if (
            table is None
            or naming.landmarks != naming.heads
            or not table.phrased.issuperset(landmarks.tolist())
        ):
            table = Table(index, self.rules, naming, landmarks.tolist(), naming.landmarks).add_singles(
                landmarks
            )
        goal = self.goal(_UNWAVERING, UNIQUE, 1, _NOT_IN_A_LANDMARK)
        _, found, paths = table.search(goal, Best.blank(landmarks, LANDMARK_DESCRIPTIONS))
        numbers = paths[:, :, 0][found["count"] == 1]
        return table.as_landmarks(numbers) if len(numbers) else None
