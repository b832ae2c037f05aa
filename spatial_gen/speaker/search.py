"""The rational speaker's exact search:

    argmax over w of  alpha^|w| f(w) p_L(o | w) + (1 - alpha^|w|) / n

f is the product of the phrases' factors. Less the constant 1 / n, that is the gain alpha^|w| (f p_L - 1 / n). Since
p_L is at most 1, an utterance is heard only if its f could beat the best so far.
"""

import math
from typing import NamedTuple

import numpy as np

from spatial_gen.arrays import Bools, Floats, Ints, Levels, Record, Records, record_type
from spatial_gen.compiled import inlined, kernel, step
from spatial_gen.listener.belief import mixed, tally
from spatial_gen.listener.rows import Sets
from spatial_gen.speaker.language import COMPARES, EXCLUSIVE, SHARES
from spatial_gen.world.levels import UNKNOWN
from spatial_gen.world.pairs import find

MAX_SIZE = 5  # the search grows exponentially with it, and people stop following well before
CONJUNCTS = 24  # a target's shortest and likeliest phrases that rule something out: conjunctions are of these
CROWD = 500  # candidates, among more of which only a speaker who must be unique tries conjunctions
LIKELY = 0.95  # the p_L that is assumed of a unique utterance until its phrases are weighed
DECIMALS = 11  # gains that agree this far are tied, and the shorter or likelier utterance wins

ANY, UNIQUE, FEWEST_RIVALS = range(3)  # which utterances count; the last are of one phrase at most
UNWEIGHED, NEEDED = -1, -2

# `focus` and `nesting` are alpha for a phrase about the target and about a landmark, and `chance` is 1 / n.
# No phrase may have a `forbidden` slot. `mixing` is false for the literal listener.
# The search keeps in it whether the present target `waits` for weights.
GOAL = record_type(
    f8="focus nesting chance", i8="wanted max_size max_effort forbidden", b1="truthful mixing waits"
)
# `count` is of its options, or -1 if there is no such utterance.
FOUND = record_type(f8="gain probability", i8="rivals count")
_HOLDERS, _HEARD = 4, 5  # what a line of `Cells.tallies` has after the sums of `belief.tally`
TALLIES = 6
WORK = 5, CONJUNCTS


class Cells(NamedTuple):
    """The table's numbers. A row has a level and a weight for each entry of its group.

    `groups` are weighted as heads of which more is said, and `bare` is beside them for a noun alone. A row's weights
    start at `weighed[row]`, unless that is `UNWEIGHED`, which the search turns to `NEEDED` if it is.
    `tallies` starts as zeros, with a line for a conjunction, then one for each head, and one for each row.
    """

    groups: Sets
    bare: Floats
    options: Records
    levels: Levels
    weights: Floats
    weighed: Ints
    tallies: Floats


class Best(NamedTuple):
    """For each of the `targets`, its n best utterances as `FOUND` records, and the options that make each."""

    targets: Ints
    found: Records
    paths: Ints

    @classmethod
    def blank(cls, targets: Ints, n: int) -> "Best":
        return cls(
            targets, np.empty((len(targets), n), FOUND), np.zeros((len(targets), n, MAX_SIZE), np.int64)
        )


@kernel
def search(
    cells: Cells,
    firsts: Ints,
    heads: Ints,
    goals: Records,
    work: Ints,
    unsettled: Bools,
    kept: Best,
    rows: Records,
    needed: Records,
) -> tuple[int, int]:
    """Find the utterances that are `kept` for each target.

    The `rows` that must be weighed first are copied to `needed`. Returns how many they are, and their weights.
    The targets that wait for them stay `unsettled`, and only those are searched.
    `work` is room to work in, of the shape `WORK`.
    """
    goal, options, (targets, found, paths) = goals[0], cells.options, kept
    chosen, places, conjuncts, left_by, left = work[0], work[1], work[2], work[3], work[4]
    for number in range(len(targets)):
        if not unsettled[number]:
            continue
        target, head, best, goal.waits = targets[number], heads[targets[number]], found[number], False
        for place in range(len(best)):
            best[place].gain, best[place].count = -math.inf, -1
        everyone, _ = _consider(cells, goal, target, head, chosen[:0], best, paths[number])
        crowded = goal.wanted == FEWEST_RIVALS or (goal.wanted == ANY and everyone > CROWD)
        chosen[0], count = firsts[target], 0
        while chosen[0] >= 0:
            option = options[chosen[0]]
            is_part = option.size < goal.max_size and not (option.slots & COMPARES or crowded)
            if option.size <= goal.max_size and (
                is_part
                or _attention(goal, option.size, option.nested) * (option.factor - goal.chance)
                > best[-1].gain
            ):
                rivals, extensible = _consider(cells, goal, target, head, chosen[:1], best, paths[number])
                if is_part and extensible and rivals < everyone and count < len(conjuncts):
                    conjuncts[count], left_by[count] = chosen[0], _leaves(cells, option)
                    count += 1
            chosen[0] = option.next
        depth, places[0] = 0, -1  # then conjunctions, depth first
        while depth >= 0 and goal.max_size > 1:
            places[depth] += 1
            if places[depth] >= count:
                depth -= 1
                continue
            chosen[depth] = conjuncts[places[depth]]
            left[depth] = left_by[places[depth]] & (left[depth - 1] if depth else -1)
            extensible = (
                depth == 0
                or (goal.wanted == UNIQUE and left[depth] != 0)
                or _consider(cells, goal, target, head, chosen[: depth + 1], best, paths[number])[1]
            )
            if extensible and depth + 1 < goal.max_size:
                places[depth + 1] = places[depth]
                depth += 1
        unsettled[number] = goal.waits
    return _take_needed(cells, rows, needed)


@inlined
def _take_needed(cells: Cells, rows: Records, needed: Records) -> tuple[int, int]:
    """Copy the `NEEDED` rows, whose weights will follow those that there are."""
    count, width, starts = 0, 0, cells.groups.starts
    for number in range(len(rows)):
        if cells.weighed[number] == NEEDED:
            needed[count] = rows[number]
            needed[count].out, cells.weighed[number] = width, len(cells.weights) + width
            count, width = count + 1, width + starts[rows[number].group + 1] - starts[rows[number].group]
    return count, width


@step
def _consider(
    cells: Cells, goal: Record, target: int, head: int, chosen: Ints, best: Records, paths: Ints
) -> tuple[int, bool]:
    """Keep an utterance if it is among the best. Returns its rivals, and whether to add to it."""
    options, size, nested, effort, factor, trust, slots = cells.options, 0, 0, 0, 1.0, 1.0, 0
    for place in range(len(chosen)):
        option = options[chosen[place]]
        clashes = option.slots & (goal.forbidden | slots & EXCLUSIVE) != 0
        for earlier in range(place):
            clashes |= _repeats(option, options[chosen[earlier]])
        if clashes:
            return 0, False
        size, nested, effort, slots = (
            size + option.size,
            nested + option.nested,
            effort + option.effort,
            slots | option.slots,
        )
        factor, trust = factor * option.factor, trust * option.trust
    if size > goal.max_size or effort > goal.max_effort:
        return 0, False
    attention, bar = _attention(goal, size, nested), best[-1].gain
    bound = attention * (factor - goal.chance)
    if bound <= bar and len(chosen) > 1:
        return 0, bound < 0 and bar < 0 and size < goal.max_size

    group = options[chosen[0]].group if len(chosen) else head
    start, entries = cells.groups.starts[group], cells.groups.starts[group + 1] - cells.groups.starts[group]
    own = find(cells.groups.objects, start, start + entries, target) - start
    first_row = len(cells.tallies) - len(cells.weighed)
    line = cells.tallies[
        0 if len(chosen) > 1 else first_row + options[chosen[0]].row if len(chosen) else 1 + head
    ]
    if len(chosen) > 1 or line[_HOLDERS] == 0:
        line[_HOLDERS], line[_HEARD] = 0.5, 0  # the half marks it as counted
        for tried in range(entries):  # outward from the target, where a rival is soonest found
            i = own + (tried + 1) // 2 * (1 if tried % 2 else -1)
            line[_HOLDERS] += (
                _level(cells, chosen, start, i + entries * ((i < 0) - (i >= entries))) >= UNKNOWN
            )
            if len(chosen) > 1 and goal.wanted == UNIQUE and line[_HOLDERS] > 2:
                break
    level = _level(cells, chosen, start, own)
    rivals = int(line[_HOLDERS]) - (level >= UNKNOWN)
    # A truthful speaker adds nothing to what is unique, and nobody adds to a comparison.
    extensible = not (goal.truthful and rivals == 0) and not slots & COMPARES
    penalty = 10.0 * rivals if goal.wanted == FEWEST_RIVALS else 0.0
    if (goal.wanted == UNIQUE and rivals) or bound - penalty <= bar:
        return rivals, extensible

    p = LIKELY if goal.wanted == UNIQUE else 0.0
    if _are_weighed(cells, goal, chosen):
        for kind in range(4 if not line[_HEARD] else 0):
            line[kind] = 0.0
        for i in range(entries if not line[_HEARD] else 0):
            tally(line, _weight(cells, chosen, start, i), _level(cells, chosen, start, i))
        line[_HEARD], p = 1, trust * mixed(line, _weight(cells, chosen, start, own), level, goal.mixing)
    gain = (
        math.floor(attention * (factor * p - goal.chance) * 10.0**DECIMALS + 0.5) / 10.0**DECIMALS - penalty
    )
    place = len(best)
    while place and gain > best[place - 1].gain:
        place -= 1
        if place + 1 < len(best):
            best[place + 1] = best[place]
            for depth in range(MAX_SIZE):
                paths[place + 1, depth] = paths[place, depth]
    if place < len(best):
        best[place].gain, best[place].probability, best[place].rivals, best[place].count = (
            gain,
            p,
            rivals,
            len(chosen),
        )
        for depth in range(len(chosen)):
            paths[place, depth] = chosen[depth]
    return rivals, extensible


@inlined
def _leaves(cells: Cells, option: Record) -> int:
    """A bit for each of the first rivals that an option leaves. Phrases that share a bit are not unique together."""
    groups, bits = cells.groups, 0
    for i in range(min(option.width, 63)):
        entry = groups.starts[option.group] + i
        fits = groups.levels[entry] >= UNKNOWN and cells.levels[option.cells + i] >= UNKNOWN
        bits |= (fits and groups.objects[entry] != option.target) << i
    return bits


@step
def _attention(goal: Record, size: int, nested: int) -> float:
    """alpha^|w|."""
    attention = 1.0
    for phrase in range(size):
        attention *= goal.nesting if phrase < nested else goal.focus
    return attention


@inlined
def _repeats(one: Record, other: Record) -> bool:
    """Whether two phrases name one landmark. A side may: "to the left of the bed and next to it"."""
    same = (
        one.about == other.about
        or one.about == other.also
        or one.also == other.about
        or one.also == other.also >= 0
    )
    return bool(same and one.about >= 0 and other.about >= 0 and not (one.slots | other.slots) & SHARES)


@inlined
def _are_weighed(cells: Cells, goal: Record, chosen: Ints) -> bool:
    """Whether the listener's weights are there for these options. Those that are not are marked as needed."""
    ready = True
    for place in range(len(chosen)):
        number = chosen[place]
        while number >= 0:
            row, number = cells.options[number].row, cells.options[number].within
            if cells.weighed[row] < 0:
                cells.weighed[row], goal.waits, ready = NEEDED, True, False
    return ready


@inlined
def _level(cells: Cells, chosen: Ints, start: int, i: int) -> int:
    """How true the noun and the chosen phrases are of entry i of the group that begins at `start`."""
    level = int(cells.groups.levels[start + i])
    for place in range(len(chosen)):
        level = min(level, int(cells.levels[cells.options[chosen[place]].cells + i]))
    return level


@inlined
def _weight(cells: Cells, chosen: Ints, start: int, i: int) -> float:
    """The product of their factors for it."""
    groups, weight = cells.groups, cells.groups.shares[start + i] if len(chosen) else cells.bare[start + i]
    for place in range(len(chosen)):
        option = cells.options[chosen[place]]
        weight *= cells.weights[cells.weighed[option.row] + i]
        if option.within >= 0:
            outer = cells.options[option.within]
            first = groups.starts[outer.group]
            entry = find(groups.objects, first, groups.starts[outer.group + 1], groups.objects[start + i])
            weight *= cells.weights[cells.weighed[outer.row] + entry - first]
    return float(weight)
