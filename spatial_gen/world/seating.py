"""Rows side by side in the plan, as of seats or desks, and which of them is the front."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from spatial_gen.arrays import Bools, Record, Records
from spatial_gen.world.grids import FACING, FEWEST_IN_LINES, SQUARE, Grid, taken
from spatial_gen.world.lines import AISLE, SAMPLE, SHORTEST, Line, Pattern, mean

AGREED = 0.9  # the length of the mean of the fronts, from which objects face one way
FEW = 0.25  # of the objects in some rows: so many may stand crosswise, and the rows still have a front
BACK_TO_BACK = 1.3  # of their own width: desks in rows this close have no room for a seat between them
BY_THE_WALL = 0.6  # units
MOSTLY = 0.6  # share of the objects that must be in rows, or the rows may be chance


def rows_in_plan(own: Records, things: Records, frame: Record) -> Iterator[Grid]:
    """The main rows in the plan, and any that the other objects make at right angles to them, as round a table."""
    turn, fringe, fronts = complex(frame["turn"]), _fringe(own), own["front"].tolist()
    pattern = block = Pattern(own, turn)
    if fringe:
        inner = sorted(set(range(len(own))) - fringe)
        block, fronts = Pattern(taken(own, inner), turn), [fronts[place] for place in inner]
    ahead, either_way = _facing(fronts)
    normal = block.normal(either_way or None)
    fringe = pattern.beside(normal, fringe) if fringe else fringe
    if not (main := pattern.lines(normal, set(), bool(either_way), fringe)):
        return
    in_main = {place for line in main for place in line.members}
    crosswise, others = 0j, list[Line]()
    if 2 * (len(own) - len(in_main)) >= SHORTEST:
        crosswise = pattern.normal(normal * 1j)
        others = pattern.lines(crosswise, in_main, False, set())
    lined = in_main.union(*[line.members for line in others])
    opposed = either_way and not ahead
    has_front = len(main) > 1 and not opposed and len(lined - in_main - fringe) <= FEW * len(in_main)
    front = _front(own, main, normal, ahead, things, frame) if has_front else ()
    for lines, across, ends, skipped in ((main, normal, front, fringe), (others, crosswise, (), set())):
        sure = 0, 0
        if lines and len(lined) >= MOSTLY * len(own):
            sure = pattern.countable(lines, across, lined, skipped, _other_seats(own, things))
        if any(sure) and not ends and _at_separate_tables(own, things):
            sure = 0, 0
        if lines:
            yield Grid([line.members for line in lines], [line.strays for line in lines], sure, across, ends)


def _front(
    own: Records, lines: list[Line], across: complex, ahead: complex, things: Records, frame: Record
) -> tuple[str, ...]:
    """The names of the first and the last row, if one is the front. `ahead` is the way that the objects face, or 0."""
    if own["table"][0] or (own["seat"][0] and not ahead):  # a desk's front may be either of its long sides
        ahead = _audience(own, lines, across, things)
    elif not ahead:
        ahead = -frame["viewer_heading"]
    along = (ahead * across.conjugate()).real
    return () if abs(along) <= SQUARE else FACING if along < 0 else FACING[::-1]


def _facing(fronts: list[complex]) -> tuple[complex, complex]:
    """The way that most of them face, and the line that they face along one way or the other. Either may be 0."""
    known = [front for front in fronts if front]
    if 2 * len(known) <= len(fronts):
        return 0j, 0j
    if abs(ahead := sum(known) / len(known)) >= AGREED:
        return ahead, ahead / abs(ahead)
    doubled = sum(front * front for front in known) / len(known)
    return 0j, (doubled / abs(doubled)) ** 0.5 if abs(doubled) >= AGREED else 0j


def _fringe(own: Records) -> set[int]:
    """The objects along the walls, if the rest are enough for rows and stand well away from them."""
    walled = [place for place, gap in enumerate(own["to_wall"].tolist()) if gap <= BY_THE_WALL]
    if not SHORTEST <= len(walled) <= len(own) - FEWEST_IN_LINES:
        return set()
    centres, aisle = own["centre"], AISLE * mean(own["width"].tolist())
    inner = np.delete(centres, walled)
    fringe = {place for place in walled if abs(inner - centres[place]).min() > aisle}
    return fringe if len(fringe) >= SHORTEST else set()


def _other_seats(own: Records, things: Records) -> list[complex]:
    """Where the seats of other kinds are. Whoever counts rows of chairs will not skip a row of stools."""
    if not own["seat"][0] or np.count_nonzero(things["seat"]) == len(own):
        return []
    here = (
        things["seat"] & (things["region"] == own["region"][0]) & (things["twin"] == np.arange(len(things)))
    )
    return list(set(things["centre"][here].tolist()) - set(own["centre"].tolist()))


def _at_separate_tables(own: Records, things: Records) -> bool:
    """Then people see the seats at each table as a group, and no rows."""
    if not own["seat"][0] or len(numbers := things["table"].nonzero()[0][:SAMPLE]) < 2:
        return False
    tables, slack = taken(things, numbers), own["unit"][0] / 2
    seated = taken(tables, (_touching(tables, own[:SAMPLE], 0).sum(axis=1) > 1).nonzero()[0])
    return len(seated) > 1 and bool((_touching(seated, seated, slack).sum(axis=1) == 1).any())


def _touching(some: Records, others: Records, slack: float) -> Bools:
    x0, y0, x1, y1 = (some[name][:, None] for name in ("x0", "y0", "x1", "y1"))
    gaps = x0 - others["x1"], y0 - others["y1"], others["x0"] - x1, others["y0"] - y1
    return np.asarray(np.maximum.reduce(gaps) <= slack)


def _audience(own: Records, lines: list[Line], across: complex, things: Records) -> complex:
    """The way that rows of seats or desks face a board or a screen; 0 if there is none, or they face each other."""
    if not len(numbers := (things["board"] & (things["region"] == own["region"][0])).nonzero()[0]):
        return 0j
    boards = taken(things, numbers)
    depths = (own["centre"] * across.conjugate()).real.tolist()
    rows = [mean([depths[place] for place in line.members]) for line in lines]
    turned = ((boards[name] * across.conjugate()).real.tolist() for name in ("centre", "axis"))
    side = sum(
        {
            1 if depth >= rows[-1] else -1
            for depth, slant in zip(*turned, strict=True)
            if abs(slant) < 0.5 and not rows[0] < depth < rows[-1]
        }
    )
    return across * side if side and not _face_to_face(own, lines, across * side, things) else 0j


def _face_to_face(own: Records, lines: list[Line], ahead: complex, things: Records) -> bool:
    """Whether the furniture shows that rows face each other, and so cannot all face `ahead`."""
    depths, width = (own["centre"] * ahead.conjugate()).real.tolist(), mean(own["width"].tolist())
    rows = sorted((mean([depths[place] for place in line.members]), line.members) for line in lines)
    if own["table"][0] and min(b - a for (a, _), (b, _) in pairwise(rows)) < BACK_TO_BACK * width:
        return True
    tables = taken(things, (things["table"] & (things["region"] == own["region"][0])).nonzero()[0])
    (back, _), (front, seats), at = rows[0], rows[-1], (tables["centre"] * ahead.conjugate()).real
    if ((back < at) & (at < front) & (tables["width"] > 1.5 * width)).any():  # wide enough to share
        return True
    if not own["seat"][0]:
        return False
    # A first row with tables at its back, and none before it, is turned round.
    drawn_up = _touching(tables, taken(own, seats), width / 2)
    return bool(not drawn_up[at > front].any() and 2 * drawn_up.any(axis=0).sum() > len(seats))
