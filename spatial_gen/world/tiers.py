"""Rows one over another, as on shelves or in a grid of pictures."""

import math
from itertools import pairwise
from statistics import median, median_low
from typing import Any

import numpy as np

from spatial_gen.arrays import Floats, Records
from spatial_gen.world.grids import (
    FEWEST_IN_TIERS,
    ONE_ROW,
    UPRIGHT,
    Grid,
    Rows,
    taken,
)
from spatial_gen.world.lines import mean

LEVEL_WITH = 0.5  # of the objects' own height: nearer than this, two are in one tier
RAGGED = 0.7  # of the gap between two tiers: how far the objects of one may differ in height
TIER_PITCH = 1.15  # of the objects' height: the usual way from one shelf to the next
MOST_UNEVEN = 4  # tiers that people count without a slip, unless all are equally full
THIN = 0.25  # units: from one layer to the next, under which things are a pile and not in rows
APART = 1.5  # times the objects' length, and their usual gap: a gap that parts two racks
MOST_RANKED = 500  # objects, among which a guess at tiers looks for those in one column


def levels_of(things: Records, members: list[int]) -> Rows:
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


def tiers_of(things: Records, members: list[int], levels: Rows, turn: complex) -> list[Grid]:
    """The tiers of each cluster in the plan if each has its own or the whole has none, or else the whole's."""
    whole = [_tiered(things, levels)] if _are_tiers(things, levels) else []
    if len(members) == FEWEST_IN_TIERS or (whole and len(set(map(len, levels))) == 1):
        return whole
    found, ragged = [], []
    for cluster in _clusters(things, members, turn):
        own = levels_of(things, cluster) if len(cluster) >= FEWEST_IN_TIERS else [cluster]
        found += (grids := tiers_of(things, cluster, own, turn) if len(own) != 1 else [])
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
    return Grid(tiers, [[] for _ in tiers], sure, ends=UPRIGHT)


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
    heights, pitch = evened(taken(things, members))
    numbers = ((heights.max() - heights) / (pitch or 1.0)).round()
    tiers = [np.compress(numbers == number, members).tolist() for number in np.unique(numbers)]
    return Grid(tiers, [[] for _ in tiers], (0, 0), ends=UPRIGHT)


def evened(own: Records) -> tuple[Floats, float]:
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


def _read(things: Records, field: str, members: list[int]) -> list[Any]:
    values: list[Any] = things[field].take(members).tolist()
    return values
