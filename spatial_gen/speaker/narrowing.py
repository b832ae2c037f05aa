"""What one phrase leaves of its noun: a group to compare within, or a landmark that it singles out.

Each loop writes a set and a `PART` for each phrase, and returns how many it wrote.
"""

from spatial_gen.arrays import Bools, Floats, Ints, Record, Records
from spatial_gen.compiled import kernel, step
from spatial_gen.listener.rows import Sets
from spatial_gen.speaker.language import (
    COLOR,
    COMPARES,
    DEEP,
    DEFINITE,
    DISTANT,
    FACEABLE,
    FIRM,
    GROUPS,
    IDENTIFIED,
    LINEAR,
    OWN_SIGHT,
    PLACE,
    PROMINENT,
    RANKS,
    ROW_SLOT,
    SCATTERED,
    SEATING,
    SIDED,
    SINGULAR,
    THAT_IS,
    UNCLEAR,
    VIEW,
)
from spatial_gen.speaker.search import Cells
from spatial_gen.world.levels import FALSE, UNKNOWN
from spatial_gen.world.things import IMAGE


@step
def _restrict(cells: Cells, option: Record, priors: Floats, weighted: bool, sets: Sets, number: int) -> int:
    """Write the set that an option makes of its group. Returns how many of them it may be true of.

    Its shares are the `priors` or, if `weighted`, the normalised product of those and the option's weights.
    """
    groups, end, count, total = cells.groups, sets.starts[number], 0, 1e-300
    for i in range(option.width):
        entry = groups.starts[option.group] + i
        level = min(groups.levels[entry], cells.levels[option.cells + i])
        if level > FALSE:
            share = priors[entry] * (cells.weights[cells.weighed[option.row] + i] if weighted else 1.0)
            sets.objects[end], sets.levels[end], sets.shares[end] = groups.objects[entry], level, share
            end, count, total = end + 1, count + (level >= UNKNOWN), total + share
    sets.starts[number + 1] = end
    for entry in range(sets.starts[number], end if weighted else 0):
        sets.shares[entry] /= total
    return count


@kernel
def as_groups(
    cells: Cells, heads: Ints, size: int, wholes: Records, taken: Bools, sets: Sets, parts: Records
) -> int:
    """For each row that is clear of a target, has the size and can make a group.

    `wholes` are the parts of the nouns' own groups, and no row is `taken` at first.
    """
    number = 0
    for place in range(len(cells.options)):
        option = cells.options[place]
        if option.slots & (GROUPS | UNCLEAR) != GROUPS or option.size != size:
            continue
        if heads[option.target] < 0 or taken[option.row]:
            continue
        count, part = _restrict(cells, option, cells.groups.shares, False, sets, number), parts[number]
        part.size, part.effort, part.slots = option.size, option.effort, option.slots
        part.about, part.sight, part.within, part.head = option.about, option.sight, option.row, option.group
        part.flags = SCATTERED * (option.slots & (FIRM | COLOR) != 0 and option.slots & ROW_SLOT == 0)
        part.flags |= LINEAR * (count > 2 or option.slots & ROW_SLOT != 0)
        part.count = count * (count < wholes[option.group].count)  # it must leave some candidates out
        taken[option.row], number = True, number + 1
    return number


@kernel
def as_landmarks(
    cells: Cells,
    things: Records,
    numbers: Ints,
    priors: Floats,
    turns: bool,
    slip: float,
    sets: Sets,
    parts: Records,
) -> int:
    """For each of these options, which the search has weighed. `turns` says that a view must be stated."""
    for number in range(len(numbers)):
        option, part = cells.options[numbers[number]], parts[number]
        _restrict(cells, option, priors, True, sets, number)
        part.size, part.effort, part.about, part.inner = 1, option.effort, option.target, option.witness
        part.sight, part.score = max(option.sight, OWN_SIGHT), option.score + slip * (option.effort - 1)
        part.flags = SINGULAR | IDENTIFIED | DEFINITE | PROMINENT | FACEABLE * (not turns)
        part.flags |= SEATING * things[option.target].table
        part.slots = option.slots & (RANKS | SIDED | VIEW | DEEP) | THAT_IS * (option.slots & DISTANT != 0)
        if things[option.target].space == IMAGE and option.slots & (COMPARES | PLACE):
            part.slots |= RANKS  # finding "the leftmost cup" in a picture is as much work as a ranking
    return len(numbers)
