"""Who comes first, second and so on, among the candidates that are `inside` a comparison.

`readings` is (4, candidates) in visible steps, lowest first: the mean of the next two, which decides; two ways of
measuring; and a third that only features use. `places` has each reading's value at the rank, its least and its most.
"""

import math

from spatial_gen.arrays import Floats, Ints, Levels, Records
from spatial_gen.compiled import inlined, step
from spatial_gen.world.levels import CLEAR, DOUBTFUL, FALSE, HOLDS, UNKNOWN
from spatial_gen.world.things import together

MEAN, ONE, OTHER, THIRD = range(4)
THERE, LEAST, MOST = range(3)
EYE = 1 / 6  # units: how far off a listener may be about where something is, which is 10 cm in a room
SUBITIZED = 4  # objects that people take in without counting
AGREE = 0.1  # steps by which each reading alone must bear out a clear case


@step
def count_in(objects: Ints, levels: Levels, standings: Records, members: Ints) -> int:
    """Mark and list the candidates that the rest of the noun phrase fits, or fits best. Returns how many."""
    best, count = FALSE, 0
    for i in range(len(objects)):
        best = max(best, int(levels[i]))
    for i in range(len(objects)):
        standings[i].counted, members[count] = levels[i] >= min(best, UNKNOWN), objects[i]
        count += standings[i].counted
    return count


@inlined
def stand(readings: Floats, reading: int, size: int, standings: Records, rank: int, places: Floats) -> int:
    """Fill in one reading's places. Returns who is at the rank, or last if there are too few; -1 for nobody."""
    there, value, least, most = -1, -math.inf, math.inf, -math.inf
    for _ in range(min(rank, size)):
        found, lowest = -1, math.inf
        for i in range(size):
            own = readings[reading, i]
            if standings[i].inside:
                least, most = own if own < least else least, own if own > most else most
                if own < lowest and (own > value or (own == value and i > there)):
                    found, lowest = i, own
        if found >= 0:
            there, value = found, lowest
    places[reading, THERE], places[reading, LEAST], places[reading, MOST] = value, least, most
    return there


@step
def judge(
    things: Records,
    objects: Ints,
    levels: Levels,
    readings: Floats,
    standings: Records,
    rank: int,
    places: Floats,
    along_a_row: bool,
) -> tuple[int, float]:
    """Write each candidate's level. Returns the winner, and its lead in steps.

    A place holds of every object tied for it, or there by either reading. It is clear of one that is alone there on
    both readings, if nothing that people might not count comes before it. People count from the nearer end,
    or a few places along a row.
    """
    size, count, lead = len(objects), 0, math.inf
    for i in range(size):
        readings[MEAN, i] = (readings[ONE, i] + readings[OTHER, i]) / 2
    winner = -1
    for reading in range(OTHER, -1, -1):
        winner = stand(readings, reading, size, standings, rank, places)
    clear, placed = winner >= 0 and levels[winner] == CLEAR, things[objects[max(winner, 0)]]
    for i in range(size):
        lag, own = readings[MEAN, i] - places[MEAN, THERE], standings[i]
        tied = (lag if rank == 1 else abs(lag)) < 1
        tied = tied or readings[ONE, i] == places[ONE, THERE] or readings[OTHER, i] == places[OTHER, THERE]
        own.level = (
            DOUBTFUL if not own.inside else UNKNOWN if math.isnan(lag) else HOLDS if tied else DOUBTFUL
        )
        count += own.inside
        if own.inside and i != winner and winner >= 0:
            lead, order = min(lead, abs(lag)), -1.0 if lag < 0 else 1.0
            if clear:
                g, best = things[objects[i]], things[objects[winner]]
                one, other = (
                    readings[ONE, i] - readings[ONE, winner],
                    readings[OTHER, i] - readings[OTHER, winner],
                )
                sure = lag > 0 or (levels[i] == CLEAR and g.label == best.label)
                clear = (
                    own.level == DOUBTFUL
                    and min(one * order, other * order) >= AGREE
                    and sure
                    and together(g, placed)
                )
                placed = (
                    g if placed.region == 0 else placed
                )  # all whose floors or rooms are known must share one
    for i in range(size if rank > count else 0):
        standings[i].level = FALSE if rank > size else DOUBTFUL
    nearer_half = 2 * places[MEAN, THERE] <= places[MEAN, LEAST] + places[MEAN, MOST]
    from_nearer_end = 2 * rank <= count or (2 * rank == count + 1 and nearer_half)
    if clear and count > 1 and (from_nearer_end or (along_a_row and rank <= SUBITIZED and rank < count)):
        standings[winner].level = CLEAR
    return winner, lead


@step
def standing_features(
    phi: Floats,
    readings: Floats,
    last: int,
    i: int,
    places: Floats,
    rank: int,
    level: int,
    lead: float,
    count: int,
) -> None:
    """Write candidate i's standing by each reading up to the `last`, leaving a place for whether it is counted."""
    phi[0], phi[1], phi[2] = 1.0, level == CLEAR, level >= HOLDS
    phi[3] = math.log(1 + min(lead, 10.0)) if level >= HOLDS else 0.0
    phi[4], phi[5] = math.log(rank), math.log(max(count, 2) / 2)
    for reading in range(ONE, last + 1):
        lag = readings[reading, i] - places[reading, THERE]
        # One that is not counted and is ahead of the winner is no worse than the winner.
        lag = 1.0 if not abs(lag) < math.inf else max(lag, 0.0) if rank == 1 else abs(lag)
        spread, at = max(places[reading, MOST] - places[reading, LEAST], 0.0), 3 + 4 * reading
        phi[at], phi[at + 1], phi[at + 2] = lag == 0, 1 / ((1 + lag / 2) * (1 + lag / 2)), math.log(1 + lag)
        phi[at + 3] = min(lag / (spread + 0.5), 1.5)
