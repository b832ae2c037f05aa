"""The rows that people see among objects of one kind: one over another, or side by side on the floor or a table."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import fmean, median
from typing import NamedTuple

import numpy as np

from spatial_gen.arrays import Bools, Levels, Record, Records
from spatial_gen.world.levels import CLEAR, DOUBTFUL, FALSE, HOLDS
from spatial_gen.world.lines import SAMPLE, Pattern
from spatial_gen.world.places import PLACES

FEWEST_IN_TIERS = 4  # objects: two rows of two
FEWEST_IN_LINES = 6  # two rows of three
LEVEL_WITH = 0.5  # of the objects' own height: nearer than this, two are in one tier
RAGGED = 0.7  # of the gap between two tiers: how far the objects of one may differ in height
AGREED = 0.9  # the length of the mean of the fronts, from which objects face one way
SQUARE = 0.8  # cosine, about 37 degrees: within it, rows run across a line of sight or along it
TIER_PITCH, ROW_PITCH = (
    1.15,
    1.6,
)  # of the objects' own height or width: the usual way from one row to the next
MOSTLY = 0.6  # share of the objects that must be in rows, or the rows may be chance

Rows = list[list[int]]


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
    regions = defaultdict(list)
    for member, region in zip(members, things["region"].take(members).tolist(), strict=True):
        regions[region].append(member)
    for here in regions.values():
        own = things.take(here)
        if len(here) >= FEWEST_IN_TIERS and len(tiers := _tiers(own)) > 1:
            sure = _evident_tiers(own, tiers), _evident_tiers(own, tiers[::-1])
            yield Grid(_among(here, tiers), [[] for _ in tiers], sure, ends=_UPRIGHT)
        elif len(here) >= FEWEST_IN_LINES and (own[0]["furniture"] or len(_levels_of(own)) == 1):
            for grid in _lines(own, things, frame):
                yield grid._replace(rows=_among(here, grid.rows), strays=_among(here, grid.strays))


def rough_row(things: Records, members: list[int], name: str, rank: int, heading: complex) -> list[int]:
    """The best guess at "the second row from the top", among objects that show no such rows."""
    own = things.take(members)
    if way := heading * _SEEN_ENDS.get(name, 0):
        depths, pitch = -(own["centre"] * way.conjugate()).real, ROW_PITCH * median(own["width"].tolist())
    elif name in (*_UPRIGHT, MIDDLE_ROW) and not own[0]["furniture"] and own["measured"].all():
        depths, pitch = (
            own["level"] * (-1 if name == _UPRIGHT[0] else 1),
            TIER_PITCH * median(own["height"].tolist()),
        )
    else:
        return []
    depths = np.maximum(depths - depths[depths <= depths.min() + pitch].mean(), 0)
    within = abs(depths - (depths.max() / 2 if name == MIDDLE_ROW else (rank - 1) * pitch)) <= pitch / 2
    return [] if within.all() else np.compress(within, members).tolist()


def _among(members: list[int], rows: Rows) -> Rows:
    return [[members[place] for place in row] for row in rows]


def _levels_of(own: Records) -> Rows:
    """Runs of objects at like heights, from the top; none unless every run is level."""
    heights, slack = own["level"].tolist(), LEVEL_WITH * fmean(own["height"].tolist())
    order = sorted(range(len(heights)), key=heights.__getitem__, reverse=True)
    rows = [[order[0]]]
    for above, place in pairwise(order):
        if heights[above] - heights[place] > slack:
            rows.append([])
        rows[-1].append(place)
    return rows if all(heights[row[0]] - heights[row[-1]] <= 1.5 * slack for row in rows) else []


def _tiers(own: Records) -> Rows:
    """One over another, as on shelves or in a grid of pictures. One stack has no rows."""
    if own[0]["furniture"] or not own["measured"].all() or len(own) < 1.5 * len(rows := _levels_of(own)):
        return []
    centres, slack = own["centre"].tolist(), fmean(own["length"].tolist())
    for upper, lower in pairwise(rows):
        above, below = ([centres[place] for place in row] for row in (upper, lower))
        extent = max(abs(centre - row[0]) for row in (above, below) for centre in row)
        if abs(sum(above) / len(above) - sum(below) / len(below)) > extent / 2 + slack:
            return []
    return rows


def _evident_tiers(own: Records, tiers: Rows) -> int:
    """How many come before a lone object, or a tier that is ragged beside its gap to the next, as in a collage."""
    heights = own["level"].tolist()
    levels = [[heights[g] for g in tier] for tier in tiers]
    for count, tier in enumerate(levels):
        following = levels[count + 1] if count + 1 < len(levels) else levels[count - 1]
        gap = max(min(tier) - max(following), min(following) - max(tier))
        if len(tier) == 1 or max(tier) - min(tier) > RAGGED * gap:
            return count
    return len(tiers)


def _lines(own: Records, things: Records, frame: Record) -> Iterator[Grid]:
    """The main rows in the plan, and any that the other objects make at right angles to them, as round a table."""
    pattern = Pattern(own["centre"].copy(), fmean(own["width"].tolist()), complex(frame["turn"]))
    fronts = [front for front in own["front"].tolist() if front]
    ahead = sum(fronts) / len(fronts) if 2 * len(fronts) > len(own) else 0j
    faces = abs(ahead) >= AGREED
    normal = pattern.normal(ahead / abs(ahead) if faces else None)
    main, crosswise = pattern.lines(normal, set(), faces), pattern.normal(normal * 1j)
    in_main = {place for line in main for place in line.members}
    others = pattern.lines(crosswise, in_main, False) if len(in_main) < len(own) else []
    lined = in_main.union(*[line.members for line in others])
    for lines, across in ((main, normal), (others, crosswise)):
        if not lines:
            continue
        grid = Grid([line.members for line in lines], [line.strays for line in lines], (0, 0), across)
        if len(main) > 1 and not others:
            if own[0]["table"]:  # a desk's front may be either of its long sides
                ahead = _audience(own, grid, things)
            elif not faces:
                ahead = _audience(own, grid, things) if own[0]["seat"] else -frame["viewer_heading"]
            if abs(along := (ahead * across.conjugate()).real) > SQUARE:
                grid = grid._replace(ends=_FACING if along < 0 else _FACING[::-1])
        if len(lined) >= MOSTLY * len(own) and (grid.ends or not _at_separate_tables(own, things)):
            grid = grid._replace(
                sure=(pattern.countable(lines, across, lined, 1), pattern.countable(lines, across, lined, -1))
            )
        yield grid


def _at_separate_tables(own: Records, things: Records) -> bool:
    """Then people see the seats at each table as a group, and no rows."""
    if not own[0]["seat"]:
        return False
    tables, slack = things.take(things["table"].nonzero()[0][:SAMPLE]), own[0]["unit"] / 2
    seated = tables.take((_touching(tables, own[:SAMPLE], 0).sum(axis=1) > 1).nonzero()[0])
    return len(seated) > 1 and bool((_touching(seated, seated, slack).sum(axis=1) == 1).any())


def _touching(some: Records, others: Records, slack: float) -> Bools:
    x0, y0, x1, y1 = (some[name][:, None] for name in ("x0", "y0", "x1", "y1"))
    gaps = x0 - others["x1"], y0 - others["y1"], others["x0"] - x1, others["y0"] - y1
    return np.asarray(np.maximum.reduce(gaps) <= slack)


def _audience(own: Records, grid: Grid, things: Records) -> complex:
    """The way that rows of seats face a board or a screen; 0 if there is none, or two rows share a table."""
    depths = (own["centre"] * grid.across.conjugate()).real
    first, last = depths[grid.rows[0]].mean(), depths[grid.rows[-1]].mean()
    sides, here = set(), things["region"] == own[0]["region"]
    for h in things.take(((things["board"] | things["table"]) & here).nonzero()[0]):
        depth, is_parallel = (
            (h["centre"] * grid.across.conjugate()).real,
            abs((h["axis"] * grid.across.conjugate()).real) < 0.5,
        )
        if h["board"] and is_parallel and not first < depth < last:
            sides.add(1 if depth >= last else -1)
        elif h["table"] and first < depth < last and h["width"] > 1.5 * own["width"].mean():
            return 0j
    return grid.across * sum(sides)
