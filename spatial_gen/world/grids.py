"""The rows that people see among objects of one kind: one over another, or side by side on the floor or a table."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median, median_low
from typing import Any, NamedTuple

import numpy as np

from spatial_gen.arrays import Bools, Floats, Ints, Levels, Record, Records
from spatial_gen.world.levels import CLEAR, DOUBTFUL, FALSE, HOLDS
from spatial_gen.world.lines import AISLE, SAMPLE, SHORTEST, Line, Pattern, mean
from spatial_gen.world.places import PLACES
from spatial_gen.world.things import THING

FEWEST_IN_TIERS = 4  # objects: two rows of two
FEWEST_IN_LINES = 6  # two rows of three
LEVEL_WITH = 0.5  # of the objects' own height: nearer than this, two are in one tier
RAGGED = 0.7  # of the gap between two tiers: how far the objects of one may differ in height
AGREED = 0.9  # the length of the mean of the fronts, from which objects face one way
SQUARE = 0.8  # cosine, about 37 degrees: within it, rows run across a line of sight or along it
TIER_PITCH, ROW_PITCH = 1.15, 1.6  # of the objects' height or width: the usual way from row to row
FEW = 0.25  # of the objects in some rows: so many may stand crosswise, and the rows still have a front
ONE_ROW = 0.7  # of the way from one row to the next: how far apart noise puts the objects of one
MOST_UNEVEN = 4  # tiers that people count without a slip, unless all are equally full
THIN = 0.25  # units: from one layer to the next, under which things are a pile and not in rows
APART = 1.5  # times the objects' length, and their usual gap: a gap that parts two racks
BACK_TO_BACK = 1.3  # of their own width: desks in rows this close have no room for a seat between them
BY_THE_WALL = 0.6  # units
MOST_RANKED = 500  # objects, among which a guess at tiers looks for those in one column
MOSTLY = 0.6  # share of the objects that must be in rows, or the rows may be chance

Rows = list[list[int]]
_BYTES = np.dtype((np.void, THING.itemsize))


class Grid(NamedTuple):
    """Parallel rows, in order.

    strays  for each row, the objects that some people would count in it
    sure    how many rows everyone would count alike, from the first and from the last
    across  the way from the first row to the last, or 0 for tiers
    ends    the names of the first and the last row, where they need no line of sight
    """

    rows: Rows
    strays: Rows
    sure: tuple[int, int]
    across: complex = 0j
    ends: tuple[str, ...] = ()

    def names(self, heading: complex) -> Iterator[tuple[str, int]]:
        """What someone who looks that way calls each end row, with 0 for the first row or 1 for the last."""
        yield from zip(self.ends, (0, 1), strict=False)
        for name, way in _SEEN_ENDS.items():
            if abs(along := (self.across * (heading * way).conjugate()).real) > SQUARE:
                yield name, int(along > 0)

    def mark(self, name: str, rank: int, heading: complex, levels: Levels) -> None:
        """Set the levels of a place such as "in the top row". The rows beside it are doubtful, and the rest false."""
        count, end = len(self.rows), dict(self.names(heading)).get(name)
        if name == MIDDLE_ROW and self.has_middle:
            end, rank = 0, count // 2 + 1
        if end is None:
            return
        place = count - rank if end else rank - 1
        for number, row in enumerate(self.rows):
            levels[row] = DOUBTFUL if abs(number - place) == 1 and rank <= count else FALSE
        if rank <= count:
            levels[self.strays[place]] = HOLDS
            levels[self.rows[place]] = CLEAR if rank <= self.sure[end] else HOLDS

    @property
    def has_middle(self) -> bool:
        return bool(self.ends) and len(self.rows) % 2 == 1 and min(self.sure) == len(self.rows)


MIDDLE_ROW = "in the middle row"
_SEEN_ENDS = {name: place.way for name, place in PLACES.items() if place.family == "row" and place.way}
_UPRIGHT, _FACING = ("in the top row", "in the bottom row"), ("in the front row", "in the back row")


def grids_of(things: Records, frame: Record, members: Sequence[int]) -> Iterator[Grid]:
    """Those that objects of one kind make in each region."""
    is_furniture = things["furniture"].item(members[0])
    if len(members) < (FEWEST_IN_LINES if is_furniture else FEWEST_IN_TIERS):
        return
    regions = defaultdict(list)
    for member, region in zip(members, things["region"].take(members).tolist(), strict=True):
        regions[region].append(member)
    for here in regions.values():
        levels = [here] if is_furniture else _levels_of(things, here)
        if len(levels) == 1:
            if len(here) >= FEWEST_IN_LINES:
                for grid in _lines(_taken(things, here), things, frame):
                    yield Grid(_among(here, grid.rows), _among(here, grid.strays), *grid[2:])
        elif len(here) >= FEWEST_IN_TIERS and all(things["measured"].take(here).tolist()):
            yield from _racks(things, here, levels, complex(frame["turn"]))


def rough_row(things: Records, members: list[int], name: str, rank: int, heading: complex) -> list[int]:
    """The best guess at "the second row from the top", among objects that show no such rows."""
    own = things.take(members)
    if way := heading * _SEEN_ENDS.get(name, 0):
        depths, pitch = -(own["centre"] * way.conjugate()).real, ROW_PITCH * median(own["width"].tolist())
    elif name in (*_UPRIGHT, MIDDLE_ROW) and not own[0]["furniture"] and own["measured"].all():
        depths, pitch = _evened(own)
        depths *= -1 if name == _UPRIGHT[0] else 1
    else:
        return []
    depths = np.maximum(depths - depths[depths <= depths.min() + ONE_ROW * pitch].mean(), 0)
    within = abs(depths - (depths.max() / 2 if name == MIDDLE_ROW else (rank - 1) * pitch)) <= pitch / 2
    return [] if within.all() else np.compress(within, members).tolist()


def _evened(own: Records) -> tuple[Floats, float]:
    """Heights with less noise, and the way from one tier to the next. The things in a column are evenly spaced."""
    heights, pitch = own["level"].copy(), TIER_PITCH * median(own["height"].tolist())
    if len(own) > MOST_RANKED:
        return heights, pitch
    column = abs(own["centre"][:, None] - own["centre"]) <= median(own["length"].tolist()) / 2
    counts = column.sum(axis=1)
    ranks = (column * np.sign(heights[:, None] - heights)).sum(axis=1) / 2  # from the column's middle
    middles = column @ heights / counts
    if ranks.any():
        pitch = max(float(ranks @ (heights - middles) / (ranks @ ranks)), pitch / TIER_PITCH)
    even = middles + ranks * pitch
    gapped = column @ (abs(even - heights) > ONE_ROW * pitch)
    return np.where(gapped, heights, even), pitch


def _among(members: list[int], rows: Rows) -> Rows:
    return [[members[place] for place in row] for row in rows]


def _taken(things: Records, members: Sequence[int] | Ints) -> Records:
    """Twice as quick as `things.take`, which goes through the fields."""
    return np.frombuffer(things.view(_BYTES).take(members), THING)


def _read(things: Records, field: str, members: list[int]) -> list[Any]:
    values: list[Any] = things[field].take(members).tolist()
    return values


def _levels_of(things: Records, members: list[int]) -> Rows:
    """Runs of objects at like heights, from the top; none unless every run is level."""
    slack, rows = LEVEL_WITH * mean(_read(things, "height", members)), list[list[int]]()
    first = last = math.inf
    for depth, member in sorted(zip([-z for z in _read(things, "level", members)], members, strict=True)):
        if not rows or depth - last > slack:
            first = depth
            rows.append([])
        if depth - first > 1.5 * slack:
            return []
        last = depth
        rows[-1].append(member)
    return rows


def _racks(things: Records, members: list[int], levels: Rows, turn: complex) -> list[Grid]:
    """The tiers of each cluster in the plan if each has its own or the whole has none, or else the whole's."""
    whole = [_tiered(things, levels)] if _are_tiers(things, levels) else []
    if len(members) == FEWEST_IN_TIERS or (whole and len(set(map(len, levels))) == 1):
        return whole
    found, ragged = [], []
    for cluster in _clusters(things, members, turn):
        own = _levels_of(things, cluster) if len(cluster) >= FEWEST_IN_TIERS else [cluster]
        found += (grids := _racks(things, cluster, own, turn) if len(own) != 1 else [])
        if whole and not grids and len(cluster) > 1:
            return whole
        if not (grids or own):
            ragged.append(cluster)
    # Beside a tidy rack, an untidy one has a top row too.
    return [*found, *[_guessed(things, cluster) for cluster in ragged]] if found else whole


def _clusters(things: Records, members: list[int], turn: complex) -> Rows:
    """The objects between the widest gaps along one of the room's axes; none if it has no wide gaps."""
    turned, length = things["centre"].take(members) * turn.conjugate(), mean(_read(things, "length", members))
    axes = turned.real.tolist(), turned.imag.tolist()
    gaps = [[b - a for a, b in pairwise(sorted(axis))] for axis in axes]
    usual = median_low([gap for gap in gaps[0] + gaps[1] if gap > length / 2] or [0.0])
    wide, which = APART * max(length, usual), max(gaps[1]) > max(gaps[0])
    if (widest := max(gaps[which])) <= wide:
        return []
    order = [member for _, member in sorted(zip(axes[which], members, strict=True))]
    clusters = [order[:1]]
    for member, gap in zip(order[1:], gaps[which], strict=True):
        if gap > max(wide, widest / APART):
            clusters.append([])
        clusters[-1].append(member)
    return clusters


def _are_tiers(things: Records, levels: Rows) -> bool:
    """Whether they are one over another, as on shelves or in a grid of pictures. One stack has no rows."""
    members = [member for level in levels for member in level]
    if len(levels) < 2 or len(members) < 1.5 * len(levels):
        return False
    slack = mean(_read(things, "length", members))
    for above, below in pairwise([_read(things, "centre", level) for level in levels]):
        extent = max([abs(centre - row[0]) for row in (above, below) for centre in row])
        if abs(sum(above) / len(above) - sum(below) / len(below)) > extent / 2 + slack:
            return False
    return True


def _tiered(things: Records, tiers: Rows) -> Grid:
    heights, least = [_read(things, "level", tier) for tier in tiers], THIN * things["unit"].item(0)
    most = len(tiers) if len(set(map(len, tiers))) == 1 else MOST_UNEVEN
    sure = min(_evident_tiers(heights, least), most), min(_evident_tiers(heights[::-1], least), most)
    return Grid(tiers, [[] for _ in tiers], sure, ends=_UPRIGHT)


def _evident_tiers(heights: list[list[float]], least: float) -> int:
    """How many come before a lone object, or a tier that is ragged beside its gap to the next, as in a collage.

    A gap of less than `least` is within a pile.
    """
    for count, tier in enumerate(heights):
        following = heights[count + 1] if count + 1 < len(heights) else heights[count - 1]
        gap = max(tier[-1] - following[0], following[-1] - tier[0])
        if len(tier) == 1 or tier[0] - tier[-1] > RAGGED * gap or gap < least:
            return count
    return len(heights)


def _guessed(things: Records, members: list[int]) -> Grid:
    """Tiers that a listener might find among ragged objects. None is sure."""
    heights, pitch = _evened(things.take(members))
    numbers = ((heights.max() - heights) / (pitch or 1.0)).round()
    tiers = [np.compress(numbers == number, members).tolist() for number in np.unique(numbers)]
    return Grid(tiers, [[] for _ in tiers], (0, 0), ends=_UPRIGHT)


def _lines(own: Records, things: Records, frame: Record) -> Iterator[Grid]:
    """The main rows in the plan, and any that the other objects make at right angles to them, as round a table."""
    turn, fringe, fronts = complex(frame["turn"]), _fringe(own), own["front"].tolist()
    pattern = block = Pattern(own, turn)
    if fringe:
        inner = sorted(set(range(len(own))) - fringe)
        block, fronts = Pattern(_taken(own, inner), turn), [fronts[place] for place in inner]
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
    return () if abs(along) <= SQUARE else _FACING if along < 0 else _FACING[::-1]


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
    tables, slack = _taken(things, numbers), own["unit"][0] / 2
    seated = _taken(tables, (_touching(tables, own[:SAMPLE], 0).sum(axis=1) > 1).nonzero()[0])
    return len(seated) > 1 and bool((_touching(seated, seated, slack).sum(axis=1) == 1).any())


def _touching(some: Records, others: Records, slack: float) -> Bools:
    x0, y0, x1, y1 = (some[name][:, None] for name in ("x0", "y0", "x1", "y1"))
    gaps = x0 - others["x1"], y0 - others["y1"], others["x0"] - x1, others["y0"] - y1
    return np.asarray(np.maximum.reduce(gaps) <= slack)


def _audience(own: Records, lines: list[Line], across: complex, things: Records) -> complex:
    """The way that rows of seats or desks face a board or a screen; 0 if there is none, or they face each other."""
    if not len(numbers := (things["board"] & (things["region"] == own["region"][0])).nonzero()[0]):
        return 0j
    boards = _taken(things, numbers)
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
    tables = _taken(things, (things["table"] & (things["region"] == own["region"][0])).nonzero()[0])
    (back, _), (front, seats), at = rows[0], rows[-1], (tables["centre"] * ahead.conjugate()).real
    if ((back < at) & (at < front) & (tables["width"] > 1.5 * width)).any():  # wide enough to share
        return True
    if not own["seat"][0]:
        return False
    # A first row with tables at its back, and none before it, is turned round.
    drawn_up = _touching(tables, _taken(own, seats), width / 2)
    return bool(not drawn_up[at > front].any() and 2 * drawn_up.any(axis=0).sum() > len(seats))
