"""The compiled loops that fill the table: every phrase that its parts allow, and those that suit each target.

`heads` has the group of each target's noun, and -1 for other objects. A loop that writes as much as it finds returns
how much there is, even if it had no room for it all.
"""

import math
from typing import NamedTuple

from spatial_gen.arrays import Floats, Ints, Levels, Record, Records, record_type
from spatial_gen.compiled import kernel, step
from spatial_gen.listener.limits import CROWDED
from spatial_gen.listener.placing import BY_LANDMARK
from spatial_gen.listener.rows import BETWEEN, COMPARISON, PLAIN, RANKING, RELATION, Members, Sets, members_of
from spatial_gen.listener.standing import SUBITIZED
from spatial_gen.speaker.language import (
    BARE,
    CHAIN_EFFORT,
    COMPARES,
    COUNTS,
    CROWDED_TIE,
    DEEP,
    FIRM,
    GROUPS,
    IDENTIFIED,
    KINDRED,
    KINDRED_EFFORT,
    LIKELIEST,
    MEASURING_EFFORT,
    NEAR_TIE_EFFORT,
    NONE,
    PROMINENT,
    RANKS,
    ROW_EFFORT,
    ROW_SLOT,
    SEATING,
    SEEN,
    SIDED,
    SIDEWAYS,
    SINGULAR,
    THAT_IS,
    UNCLEAR,
    UNSIGHTED,
    UPWARD,
    VAGUE,
    VIEW,
    VIEW_EFFORT,
)
from spatial_gen.world import nearness
from spatial_gen.world.index import World
from spatial_gen.world.levels import CLEAR, FALSE, HOLDS, UNKNOWN
from spatial_gen.world.pairs import REACH, item_of
from spatial_gen.world.relations import WIDTH
from spatial_gen.world.things import IMAGE, MAP, ROOM, together

# One phrase, as said of one target.
#   row      its row of the table, whose `width` levels start at `cells` and follow the entries of `group`
#   template, mark and other are as in that row
#   within   for a comparison within a phrase, that phrase's option; else -1
#   about    the object that it names, and `also` a second; `witness` is the landmark that makes it true
#   sight    its line of sight, or -1
#   next     the target's next option, by size and then likeliest first
#   chance   log p_S(phrase | target), `factor` f, `score` log f, and `trust` the listener's factor for its level
OPTION = record_type(
    f8="chance score factor trust",
    i4="target row width cells group template mark other within size nested effort slots about also witness "
    "level sight next",
)
# `least` is the level that a phrase must reach, and `size` that of the phrases wanted now. Their rows and cells
# follow the `first_row` and the `first_cell` that the table has, and `cross` sets how many `cells` they take.
RULES = record_type(f8="strength slip", i8="least size max_effort first_row first_cell cells")
SMALLEST_LANDMARK = 0.25  # of the size of a target in a picture
SMALLEST_GATHERER = 0.8  # of the target's size: people disagree on which things are "next to" a smaller one
PEEKED = 100  # members of a landmark, up to which a relation gets a row only if it is true of some target


class Pieces(NamedTuple):
    """An `Inventory` as arrays: the templates' `ROW`s, the marks' and groups' sets, and a `PART` for each."""

    templates: Records
    template_parts: Records
    marks: Sets
    mark_parts: Records
    groups: Sets
    group_parts: Records


@step
def _effort(t: Record, m: Record, g: Record) -> int:
    """Of a phrase with these parts: a template's, a mark's and a group's."""
    rests_on = m.slots & (RANKS | VIEW) | g.slots & RANKS
    chained = (t.slots & (RANKS | COUNTS)) != 0 and rests_on != 0
    turned = (t.slots & (g.slots | m.slots) & VIEW) != 0  # one turns only once
    return int(t.effort + m.effort + g.effort + CHAIN_EFFORT * chained - VIEW_EFFORT * turned)


@step
def _go_together(t: Record, m: Record, g: Record, rank: int) -> bool:
    """Whether a template may take a mark and a group."""
    if t.flags & ~(m.flags | g.flags) or g.head != t.head >= 0:
        return False
    if t.slots & g.slots & (SIDEWAYS | UPWARD):  # "the leftmost on the left side"
        return False
    if t.slots & COUNTS and g.slots & (SIDEWAYS | UPWARD):  # "on the left side, the second from the bottom"
        return False
    if t.flags & SEATING and m.slots & (THAT_IS | DEEP):  # "on the far side of the table on the far side"
        return False
    # A comparison counts no further than the middle, or a few places along a group. "The larger" is of exactly two.
    fewest = rank + 1 if t.slots & SIDED and g.slots & ROW_SLOT and rank <= SUBITIZED else 2 * rank - 1
    return not t.slots & COMPARES or not (g.count < max(fewest, max(t.count, 2)) or g.count > 2 == t.count)


@step
def _true_columns(world: World, figures: Ints, heads: Ints, head: int, landmarks: Ints, least: int) -> int:
    """A bit for each column of truths that reaches the level for one of a noun's targets and one of the landmarks.

    The bit after them says that they are close enough for a landmark's own side to be clear.
    """
    if len(landmarks) > PEEKED:
        return -1
    found = 0
    for i in range(len(figures)):
        for j in range(len(landmarks) if heads[figures[i]] == head else 0):
            item = item_of(world.starts, world.figures, figures[i], landmarks[j])
            if item >= 0:
                for column in range(WIDTH):
                    found |= (world.truths[item, column] >= least) << column
                close = world.pairs[item].gap <= nearness.NEAR * world.things[figures[i]].scale * 1.001
                found |= (close or least < CLEAR) << WIDTH
    return found


@step
def _first_places(world: World, members: Members, heads: Ints, head: int, landmark: int) -> tuple[bool, bool]:
    """Whether one of a noun's targets is the closest of some members to a prominent landmark, and the farthest."""
    least, most, closest, farthest = math.inf, -math.inf, False, False
    for i in range(len(members.objects)):
        g = members.objects[i]
        if members.levels[i] >= UNKNOWN and g != landmark:
            edge = world.pairs[world.starts[landmark] + g].edge
            if edge < least:
                least, closest = edge, heads[g] == head
            if edge > most:
                most, farthest = edge, heads[g] == head
    return closest, farthest


@kernel
def cross(world: World, pieces: Pieces, heads: Ints, triples: Ints, ruled: Records, rows: Records) -> int:
    """Write a row for each template, mark and group that go together and have the size.

    `triples` has a target and two marks that it is between.
    """
    templates, needs, marks, mark_parts, groups, group_parts = pieces
    rules, count, relations = ruled[0], 0, 0
    rules.cells = 0
    for number in range(len(needs)):
        relations += not needs[number].flags & NONE
    for group in range(len(group_parts)):
        g, members, wanted = group_parts[group], members_of(groups, group), False
        for i in range(len(members.objects)):
            is_in = g.within < 0 or members.levels[i] == CLEAR
            wanted = wanted or (heads[members.objects[i]] == g.head and is_in)
        for mark in range(len(mark_parts) if wanted else 0):
            m, first, true = mark_parts[mark], count, 0
            if (
                1 + m.size + g.size != rules.size
                or (m.size and g.size)
                or m.about == g.about >= 0
                or not m.flags
            ):
                continue
            if g.within < 0:
                true = _true_columns(
                    world, members.objects, heads, g.head, members_of(marks, mark).objects, rules.least
                )
            closest = farthest = True
            if m.flags & PROMINENT and m.about >= 0 and rules.least == CLEAR:
                closest, farthest = _first_places(world, members, heads, g.head, m.about)
            low, high = (relations, len(needs)) if m.flags & NONE else (0, relations)
            for number in range(low, high):
                t, template = needs[number], templates[number]
                column = WIDTH if template.entry == BY_LANDMARK else template.entry
                if template.kind == RELATION and column >= 0 and not true >> column & 1:
                    continue
                if (
                    template.kind == RANKING
                    and template.rank == 1
                    and not (closest if template.sign > 0 else farthest)
                ):
                    continue
                if not _go_together(t, m, g, template.rank) or _effort(t, m, g) > rules.max_effort:
                    continue
                for triple in range(len(triples) if template.kind == BETWEEN else 1):
                    other = 0
                    if template.kind == BETWEEN:  # one row for each second end
                        if heads[triples[triple, 0]] == g.head and triples[triple, 1] == mark:
                            other = triples[triple, 2]
                        for earlier in range(first, min(count, len(rows)) if other else 0):
                            other *= rows[earlier].other != other
                        if not other:
                            continue
                    if count < len(rows):
                        rows[count] = templates[number]
                        row, groups_own = rows[count], t.flags & SEEN and not m.slots & VIEW
                        row.keys, row.group, row.other, row.out = number, group, other, rules.cells
                        row.mark = template.mark if template.kind == PLAIN else mark
                        row.least = rules.least * (template.kind == COMPARISON)
                        row.plural, row.sights = not m.flags & SINGULAR, t.sight != UNSIGHTED
                        row.sight = max(t.sight, g.sight if groups_own else m.sight) * row.sights
                    count += 1
                    rules.cells += len(members.objects)
    return count


@kernel
def ask(rows: Records, pieces: Pieces, levels: Levels, heads: Ints, ruled: Records, asked: Records) -> int:
    """For each row and each target of which it reaches the level, write a row about that target alone."""
    count = 0
    for number in range(len(rows)):
        row, least = rows[number], CLEAR
        members, head = members_of(pieces.groups, row.group), pieces.group_parts[row.group].head
        if row.kind != PLAIN and row.kind != BETWEEN:
            least = max(ruled[0].least, HOLDS if pieces.template_parts[row.keys].slots & COMPARES else FALSE)
        for i in range(len(members.objects)):
            if levels[row.out + i] >= least and heads[members.objects[i]] == head:
                if count < len(asked):
                    asked[count] = rows[number]
                    own = asked[count]
                    own.only, own.out, own.witness, own.source = i, count, -1, number
                    own.least = levels[row.out + i]
                count += 1
    return count


@step
def _on_its_floor(target: Record, h: Record) -> bool:
    """Whether a map gives no reason to think that a landmark is above or below the target."""
    if target.region == 0:
        return bool(target.presumed == 0 or h.region == 0 or h.region == target.presumed)
    return bool(h.region != 0 and together(target, h))


@step
def _suits(things: Records, target: Record, witness: int, t: Record, m: Record) -> bool:
    """Whether a phrase and its landmark will do for this target."""
    if t.slots & UPWARD and not t.slots & COMPARES and target.grounded and target.centre.imag > 0:
        return False  # what stands on the ground is high in a picture because it is far off, and is not "at the top"
    if witness >= 0:
        h = things[witness]
        if target.space == MAP and not _on_its_floor(target, h):
            return False
        is_small = h.size < SMALLEST_LANDMARK * target.size and not t.slots & FIRM
        if target.space == IMAGE and (is_small or (m.size > 0 and things[m.about].label == target.label)):
            return False  # nor "the toothbrush next to the rightmost toothbrush"
    if target.space == MAP and m.inner >= 0 and not _on_its_floor(target, things[m.inner]):
        return False  # a lift's landmark may be on another of its floors
    if m.slots & RANKS and things[m.about].label == target.label:
        return (
            False  # "the chair next to the chair that is farthest from the door" is two searches of one crowd
        )
    # It is not picked out by the target's own kind, and is not of that kind if the phrase ranks.
    named = m.inner if m.inner >= 0 or not t.slots & RANKS else m.about
    return bool(named < 0 or things[named].label != target.label)


@step
def _slots(t: Record, m: Record, g: Record, is_relation: bool) -> int:
    """Of a phrase with these parts. Only a landmark that everyone finds at once makes a group."""
    slots = t.slots | m.slots | g.slots & (THAT_IS | RANKS | SIDED | VIEW)
    if is_relation:
        slots |= VAGUE * (not m.flags & IDENTIFIED and not t.slots & FIRM)
        if not (m.flags & IDENTIFIED and m.flags & PROMINENT and (m.flags & BARE or t.slots & FIRM)):
            slots &= ~GROUPS
    return int(slots)


@kernel
def enter(
    things: Records,
    pieces: Pieces,
    rows: Records,
    asked: Records,
    answers: tuple[Levels, Floats],
    trust: Floats,
    ruled: Records,
    totals: Floats,
    firsts: Ints,
    options: Records,
    count: int,
) -> int:
    """Add an option for each row asked, after the `count` that there are. Returns how many there now are.

    The `answers` are each one's level and exp(theta_S . phi). Its factor is

        f = min(p_S(phrase | target), LIKELIEST) ^ strength * exp(-slip * (effort past its size + doubt))

    where p_S is among the target's clear single phrases, whose `totals` the first size sets.
    Each target's options are linked from `firsts`.
    """
    rules, start, groups = ruled[0], count, pieces.groups
    levels, weights = answers
    for number in range(len(asked)):
        row, option = asked[number], options[count]
        t, m, g = pieces.template_parts[row.keys], pieces.mark_parts[row.mark], pieces.group_parts[row.group]
        option.target = groups.objects[groups.starts[row.group] + row.only]
        target, within = things[option.target], firsts[option.target] if g.within >= 0 else -1
        while within >= 0 and not (
            options[within].row == g.within and options[within].slots & (GROUPS | UNCLEAR) == GROUPS
        ):
            within = options[within].next
        if within < 0 <= g.within or not _suits(things, target, row.witness, t, m):
            continue
        option.row, option.cells = rules.first_row + row.source, rules.first_cell + rows[row.source].out
        option.group, option.width = row.group, groups.starts[row.group + 1] - groups.starts[row.group]
        option.template, option.mark, option.other, option.witness = (
            row.keys,
            row.mark,
            row.other,
            row.witness,
        )
        option.about, option.also = m.about, pieces.mark_parts[row.other].about
        option.size, option.nested, option.effort = rules.size, m.size + max(g.size - 1, 0), _effort(t, m, g)
        option.within, option.level, option.trust = within, levels[number], trust[t.said, levels[number]]
        option.sight = (
            row.sight if row.sights else m.sight if m.slots & VIEW else g.sight if g.slots & VIEW else -1
        )
        option.slots = _slots(t, m, g, row.kind == RELATION) | UNCLEAR * (option.level < CLEAR)
        if row.witness >= 0 and target.space == ROOM and not t.slots & FIRM:
            option.slots &= ~(GROUPS * (things[row.witness].size < SMALLEST_GATHERER * target.size))
        option.slots |= KINDRED * (row.witness >= 0 and things[row.witness].label == target.label)
        doubt = NEAR_TIE_EFFORT * math.exp(-row.lead * row.lead / 4) if row.lead > 0 else 0.0
        doubt *= CROWDED_TIE if target.namesakes >= CROWDED else 1
        if t.slots & RANKS and g.slots & ROW_SLOT:  # along a row, people point to an end and measure nothing
            doubt += MEASURING_EFFORT
        doubt += ROW_EFFORT * (row.kind == PLAIN and t.slots & ROW_SLOT != 0)
        doubt += KINDRED_EFFORT * (m.size > 0 and option.slots & KINDRED != 0)
        option.chance = math.log(weights[number] + 1e-300) + t.score
        option.score = m.score - rules.slip * (option.effort - option.size + doubt)
        if within >= 0:
            option.score += options[within].score + rules.slip * (
                options[within].effort - options[within].size
            )
        if rules.size == 1 and option.level == CLEAR:
            totals[option.target] += math.exp(option.chance)
        count += 1
    for number in range(start, count):
        option = options[number]
        option.chance -= math.log(totals[option.target] + 1e-300)
        option.score += rules.strength * min(option.chance, math.log(LIKELIEST))
        option.factor = math.exp(option.score)
        before, after = -1, firsts[option.target]
        while after >= 0 and (
            options[after].size < option.size or options[after].chance > option.chance - 1e-9
        ):
            before, after = after, options[after].next
        option.next = after
        if before < 0:
            firsts[option.target] = number
        else:
            options[before].next = number
    return count


@kernel
def betweens(world: World, figures: Ints, marks: Ints, near: Ints, triples: Ints) -> int:
    """Write each figure with the `marks` of every two objects that it is clearly between; 0 is no mark.

    `near` is room to work in.
    """
    things, count = world.things, 0
    for number in range(len(figures)):
        figure, found = figures[number], 0
        g = things[figure]
        for item in range(world.starts[figure], world.starts[figure + 1] * (not (g.floor or g.ceiling))):
            landmark = world.figures[item]
            within_reach = world.pairs[item].gap <= REACH * g.scale and together(g, things[landmark])
            if marks[landmark] and landmark != figure and within_reach:
                near[found], found = landmark, found + 1
        for one in range(found):
            for other in range(one + 1, found):
                a, b = things[near[one]], things[near[other]]
                opposed = ((a.centre - g.centre) * (b.centre - g.centre).conjugate()).real < 0
                if opposed and together(a, b) and nearness.between(g, a, b)[0] == CLEAR:
                    if count < len(triples):
                        first, second = marks[near[one]], marks[near[other]]
                        triples[count, 0], triples[count, 1], triples[count, 2] = (
                            figure,
                            min(first, second),
                            max(first, second),
                        )
                    count += 1
    return count
