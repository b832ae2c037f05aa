"""Parallel rows of like things, and what each is called. `throngs` finds them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from spatial_gen.arrays import Ints, Levels, Records
from spatial_gen.world.levels import CLEAR, DOUBTFUL, FALSE, HOLDS
from spatial_gen.world.places import PLACES
from spatial_gen.world.things import THING

FEWEST_IN_TIERS = 4  # objects: two rows of two
FEWEST_IN_LINES = 6  # two rows of three
SQUARE = 0.8  # cosine, about 37 degrees: within it, rows run across a line of sight or along it
ONE_ROW = 0.7  # of the way from one row to the next: how far apart noise puts the objects of one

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
        for name, way in SEEN_ENDS.items():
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
SEEN_ENDS = {name: place.way for name, place in PLACES.items() if place.family == "row" and place.way}
UPRIGHT, FACING = ("in the top row", "in the bottom row"), ("in the front row", "in the back row")


def taken(things: Records, members: Sequence[int] | Ints) -> Records:
    """Twice as quick as `things.take`, which goes through the fields."""
    return np.frombuffer(things.view(_BYTES).take(members), THING)
