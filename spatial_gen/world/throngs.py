"""The rows that people see in a throng: many objects of one kind."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import median

import numpy as np

from spatial_gen.arrays import Record, Records
from spatial_gen.world.grids import (
    FEWEST_IN_LINES,
    FEWEST_IN_TIERS,
    MIDDLE_ROW,
    ONE_ROW,
    SEEN_ENDS,
    UPRIGHT,
    Grid,
    Rows,
    taken,
)
from spatial_gen.world.seating import rows_in_plan
from spatial_gen.world.tiers import evened, levels_of, tiers_of

ROW_PITCH = 1.6  # of the objects' width: the usual way from one row to the next


def grids_of(things: Records, frame: Record, members: Sequence[int]) -> Iterator[Grid]:
    """Those that objects of one kind make in each region."""
    is_furniture = things["furniture"].item(members[0])
    if len(members) < (FEWEST_IN_LINES if is_furniture else FEWEST_IN_TIERS):
        return
    regions = defaultdict(list)
    for member, region in zip(members, things["region"].take(members).tolist(), strict=True):
        regions[region].append(member)
    for here in regions.values():
        levels = [here] if is_furniture else levels_of(things, here)
        if len(levels) == 1:
            if len(here) >= FEWEST_IN_LINES:
                for grid in rows_in_plan(taken(things, here), things, frame):
                    yield grid._replace(rows=_among(here, grid.rows), strays=_among(here, grid.strays))
        elif len(here) >= FEWEST_IN_TIERS and all(things["measured"].take(here).tolist()):
            yield from tiers_of(things, here, levels, complex(frame["turn"]))


def rough_row(things: Records, members: list[int], name: str, rank: int, heading: complex) -> list[int]:
    """The best guess at "the second row from the top", among objects that show no such rows."""
    own = taken(things, members)
    if way := heading * SEEN_ENDS.get(name, 0):
        depths, pitch = -(own["centre"] * way.conjugate()).real, ROW_PITCH * median(own["width"].tolist())
    elif name in (*UPRIGHT, MIDDLE_ROW) and not own[0]["furniture"] and own["measured"].all():
        depths, pitch = evened(own)
        depths *= -1 if name == UPRIGHT[0] else 1
    else:
        return []
    depths = np.maximum(depths - depths[depths <= depths.min() + ONE_ROW * pitch].mean(), 0)
    within = abs(depths - (depths.max() / 2 if name == MIDDLE_ROW else (rank - 1) * pitch)) <= pitch / 2
    return [] if within.all() else np.compress(within, members).tolist()


def _among(members: list[int], rows: Rows) -> Rows:
    return [[members[place] for place in row] for row in rows]
