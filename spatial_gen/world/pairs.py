"""Pairs of objects: a figure g, and the landmark h that it is placed against."""

import math
from typing import NamedTuple

import numpy as np
import shapely

from spatial_gen.arrays import Bools, Ints, Record, Records, record_type
from spatial_gen.compiled import kernel, step
from spatial_gen.errors import InputError
from spatial_gen.world.things import Geometry, dot

REACH = 3.0  # times a pair's scale: no local relation holds across a wider gap in the plan
DISTANCE_STEP = 0.07  # of the distance plus two units: 8 cm close by in a room, and 30 cm at three metres
MAX_PAIRS = 20_000_000  # within reach of each other in one scene; about 2 GB of tables
BATCH = 500  # objects whose neighbours are found at once, so that a heap is refused before it fills memory
SHAPES_AT_ONCE = (
    200_000  # pairs given to shapely in one call, which bounds the memory for their intersections
)

# `gap` is between the footprints. `cover` is the share of the figure's footprint within the landmark's, and
# `covered` the other way round. `lag` is how many times as far the figure is as the nearest with
# its label. `edge` and `centre` are its `remoteness` by nearest points and by centres.
# The levels are of the figure resting on the landmark, carrying it, and being within it.
PAIR = record_type(f8="gap cover covered lag edge centre", u1="rests carries within", b1="walled_off")


class Pairs(NamedTuple):
    """Landmark h has the items from `starts[h]` up to `starts[h + 1]`, in order of their `figures`."""

    starts: Ints
    figures: Ints
    records: Records


@step
def find(values: Ints, low: int, high: int, value: int) -> int:
    """Where a value is in a sorted stretch of an array, or -1."""
    end = high
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if values[middle] < value else (low, middle)
    return low if low < end and values[low] == value else -1


@step
def item_of(starts: Ints, figures: Ints, figure: int, landmark: int) -> int:
    """Where a pair is among the `Pairs`, or -1."""
    low, high = starts[landmark], starts[landmark + 1]
    return int(low + figure) if high - low == len(starts) - 1 else find(figures, low, high, figure)


@step
def scale(g: Record, h: Record) -> float:
    """The length that nearness is judged by: two mugs are next to each other at less than two beds."""
    return float(min(g.scale, h.scale))


@step
def rise(g: Record, h: Record) -> float:
    """From the landmark's top up to the figure's bottom."""
    return float(g.bottom - h.top) if g.measured and h.measured else 0.0


@step
def lift(g: Record, h: Record) -> float:
    """From the landmark's centre up to the figure's."""
    return float(g.level - h.level) if g.measured and h.measured else 0.0


@step
def vertical_gap(g: Record, h: Record) -> float:
    return float(max(g.bottom - h.top, h.bottom - g.top, 0.0)) if g.measured and h.measured else 0.0


@step
def distance(g: Record, h: Record, p: Record) -> float:
    """Between the objects' nearest points."""
    return math.sqrt(p.gap * p.gap + vertical_gap(g, h) * vertical_gap(g, h))


@step
def centre_distance(g: Record, h: Record) -> float:
    return math.sqrt(dot(g.centre - h.centre, g.centre - h.centre) + lift(g, h) * lift(g, h))


@step
def remoteness(g: Record, distance: float) -> float:
    """A distance in the steps that a person can just see, which grow with it."""
    return math.log(distance / g.unit + 2) / DISTANCE_STEP


def pairs_of(geometry: Geometry, prominent: Bools, nearby: bool = True) -> Pairs:
    """Every object against each prominent landmark and, if `nearby`, against the others within its reach."""
    n, things = geometry.n, geometry.things
    starts: Ints
    figures: Ints
    if np.count_nonzero(prominent) == n:
        starts, figures = np.arange(n + 1) * n, np.arange(n, dtype=np.int32)[None].repeat(n, axis=0).ravel()
    else:
        starts, figures = _sparse(things, prominent, nearby)
    pairs = Pairs(starts, figures, np.zeros(len(figures), PAIR))
    _measure_bounds(things, *pairs)
    if not geometry.upright:
        for first in range(0, len(figures), SHAPES_AT_ONCE):
            _measure_shapes(geometry, pairs, np.arange(first, min(first + SHAPES_AT_ONCE, len(figures))))
    return pairs


def _sparse(things: Records, prominent: Bools, nearby: bool) -> tuple[Ints, Ints]:
    n, reach = len(things), REACH * things["scale"]
    x0, y0, x1, y1 = (things[name].copy() for name in ("x0", "y0", "x1", "y1"))
    tree = shapely.STRtree(shapely.box(x0, y0, x1, y1))
    around = np.where(nearby & ~prominent, shapely.box(x0 - reach, y0 - reach, x1 + reach, y1 + reach), None)
    counts, figures, room = np.zeros(n + 1, dtype=np.int64), [], MAX_PAIRS
    for first in range(0, n, BATCH):
        h, g = tree.query(around[first : first + BATCH])
        h += first
        close = np.maximum.reduce([x0[h] - x1[g], y0[h] - y1[g], x0[g] - x1[h], y0[g] - y1[h]]) <= reach[g]
        if (room := room - int(close.sum())) < 0:
            raise InputError(
                f"the scene is too crowded: over {MAX_PAIRS:,} pairs of objects are close together"
            )
        whole = (first + np.flatnonzero(prominent[first : first + BATCH]))[:, None] * n + np.arange(n)
        h, g = np.divmod(np.sort(np.concatenate([(h * n + g)[close], whole.ravel()])), n)
        counts += np.bincount(h + 1, minlength=n + 1)
        figures.append(g.astype(np.int32))
    return counts.cumsum(), np.concatenate(figures)


@kernel
def _measure_bounds(things: Records, starts: Ints, figures: Ints, records: Records) -> None:
    for landmark in range(len(things)):
        h = things[landmark]
        hair = h.unit * 1e-6  # gives points and lines an area
        for item in range(starts[landmark], starts[landmark + 1]):
            g, p = things[figures[item]], records[item]
            x, y = min(g.x1, h.x1) - max(g.x0, h.x0), min(g.y1, h.y1) - max(g.y0, h.y0)
            p.gap = math.sqrt(min(x, 0.0) * min(x, 0.0) + min(y, 0.0) * min(y, 0.0))
            if x > -hair and y > -hair:
                p.cover = (x + hair) * (y + hair) / ((g.x1 - g.x0 + hair) * (g.y1 - g.y0 + hair))
                p.covered = (x + hair) * (y + hair) / ((h.x1 - h.x0 + hair) * (h.y1 - h.y0 + hair))


def _measure_shapes(geometry: Geometry, pairs: Pairs, items: Ints) -> None:
    """Correct the pairs for which bounds are not the whole story. Each is measured once for both its orders."""
    upright, n = geometry.things["upright"], geometry.n
    g, h = pairs.figures[items], pairs.starts.searchsorted(items, "right") - 1
    shaped = ~(upright[g] & upright[h]) & (g != h)
    if geometry.space == "image":  # a picture's distances mean little, so bounds will do for things far apart
        shaped &= pairs.records["gap"][items] < geometry.unit
    items, g, h = items[shaped], g[shaped], h[shaped]
    distinct, which = np.unique(np.minimum(g, h) * n + np.maximum(g, h), return_inverse=True)
    ends = np.array(np.divmod(distinct, n))
    gap, covers = shapely.distance(*geometry.shapes[ends]).round(9), np.zeros(ends.shape)
    shapes, areas = geometry.shapes[ends[:, gap == 0]], geometry.things["area"][ends[:, gap == 0]]
    thin = shapely.covers(shapes[::-1], np.where(areas > 0, None, shapes)).astype(float)
    shared = shapely.area(shapely.intersection(*shapes))
    covers[:, gap == 0] = np.divide(shared, areas, out=thin, where=areas > 0).round(9)
    pairs.records["gap"][items] = gap[which]
    pairs.records["cover"][items] = covers[(g > h).astype(np.intp), which]
    pairs.records["covered"][items] = covers[(g < h).astype(np.intp), which]
