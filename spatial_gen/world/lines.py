"""Straight, parallel lines among points in the plan.

Lengths are in *spacings*: the usual distance from a point to its nearest neighbour.
"""

from bisect import bisect
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

import numpy as np

from spatial_gen.arrays import Floats, Ints, Points, Records

SHORTEST = 3  # points
SAMPLE = 48  # points that show which way the lines run
SQUARED = 0.1  # how much better lines must fit at a slant than along the walls
OUTLIERS = 1  # point that may lie beyond the first line: a teacher's chair does not make a row
STRAIGHT = 0.25  # the root mean square of the distances from its middle, for a line that everyone sees
IN_LINE, NEARLY_IN_LINE = 0.6, 0.8  # from the middle of a line
CLOSE_SET, LOOSELY_SET = 1.8, 2.2  # the usual gap along a line
DETACHED = 1.75  # usual gaps: past this, not everyone counts the last point in its line
DISTINCT = 1.3  # across, under which two lines that lie end to end may be one bent line
AISLE, BROKEN = 2.8, 4.5  # a gap that needs other lines to show that the line goes on, and one that ends it

_NORMALS: Points = np.exp(1j * np.radians(np.arange(0, 180, 3)))
_COMPONENTS = np.array([_NORMALS.real, _NORMALS.imag])


def mean(values: list[float]) -> float:
    """Several times as quick as `statistics.fmean`."""
    return sum(values) / len(values)


@lru_cache(maxsize=64)
def _favour(turn: complex) -> Floats:
    """A weight for each of `_NORMALS`, in a room whose walls run that way."""
    return 1 + SQUARED * (((_NORMALS * turn.conjugate()) ** 4).real > 0.99)


@lru_cache(maxsize=256)
def _near(way: complex) -> tuple[Ints, Floats]:
    """Those of `_NORMALS` within 16 degrees of a way, and a little for each that breaks a tie."""
    cosines = abs((_NORMALS * way.conjugate()).real)
    return (cosines > 0.96).nonzero()[0], 1e-6 * cosines[cosines > 0.96]


class Line(NamedTuple):
    """`depth` is across the lines. Some people would count its `strays` in it; all see an `evident` one.

    `span` is where it starts and ends, along the lines.
    """

    depth: float
    members: list[int]
    strays: list[int]
    evident: bool
    unbroken: bool
    span: tuple[float, float]


class Pattern:
    """The centres of some objects, in a room whose walls run the way of `turn`."""

    def __init__(self, own: Records, turn: complex) -> None:
        points = sample = own["centre"].copy()
        if len(points) > SAMPLE:
            sample = points[np.argsort(abs(points - points[len(points) // 2]), kind="stable")[:SAMPLE]]
        offsets = sample[:, None] - sample
        apart = abs(offsets)
        nearest = median_low(np.partition(apart, 1)[:, 1].tolist())
        self.spacing = spacing = max(nearest, mean(own["width"].tolist())) or 1.0
        once = (offsets.real > 0) & (apart < 5 * spacing) | (offsets.real == 0) & (offsets.imag > 0)
        close = offsets[once] / spacing
        joins = np.maximum(IN_LINE - abs(close.view(float).reshape(-1, 2) @ _COMPONENTS), 0)
        self.points = points / spacing
        # How well lines across each of `_NORMALS` would join points, the nearest most of all.
        self._fits: Floats = (1 / (abs(close) + 0.5) @ joins).round(9) * _favour(turn)
        self._length, self._axes = mean(own["length"].tolist()) / spacing, own["axis"]

    def normal(self, roughly: complex | None = None) -> complex:
        """The way across the best lines: of all, or of those within 16 degrees of a way given."""
        if roughly is None:
            return complex(_NORMALS[self._fits.argmax()])
        near, nudges = _near(roughly)
        return complex(_NORMALS[near[(self._fits[near] + nudges).argmax()]])

    def beside(self, normal: complex, some: set[int]) -> set[int]:
        """Those of some points that lie past the ends of the lines that the others make."""
        sides = (self.points * normal.conjugate()).imag.tolist()
        inner = [side for place, side in enumerate(sides) if place not in some]
        low, high = min(inner) - 1, max(inner) + 1
        return {place for place in some if not low <= sides[place] <= high}

    def lines(self, normal: complex, taken: set[int], faces: bool, skipped: set[int]) -> list[Line]:
        """Peel off the fullest narrow bands. One is a line if it is close set, and not mostly of `taken` points.

        Things that all face across the bands (`faces`) make lines however far apart they are, and long things that
        lie end to end are close set by their length.
        """
        step = 1.0
        if self._length > 1:
            step = max(self._length * mean(abs((self._axes * normal.conjugate()).imag).tolist()), 1.0)
        turned = (self.points * normal.conjugate()).tolist()
        ranked = sorted(
            [(at.real, place, at.imag / step) for place, at in enumerate(turned) if place not in skipped]
        )
        depths, places, sides = zip(*ranked, strict=True)
        ends = [bisect(depths, depth + 1.6 * IN_LINE) for depth in depths]
        bands = [
            (at - end, depths[end - 1] - depths[at], at, end)
            for at, end in enumerate(ends)
            if end - at >= SHORTEST
        ]
        found, used = [], bytearray(len(ranked))
        for _, _, first, end in sorted(bands):
            if 1 in used[first:end]:
                continue
            middle = sum(depths[first:end]) / (end - first)
            low, high = bisect(depths, middle - IN_LINE), bisect(depths, middle + IN_LINE)
            if taken and 2 * len(set(places[low:high]) - taken) < SHORTEST:
                continue
            run = sorted([each for each in range(low, high) if not used[each]], key=sides.__getitem__)
            if len(run := run if faces else _longest_run(run, sides)) < SHORTEST:
                continue
            members, gaps = [places[each] for each in run], [sides[b] - sides[a] for a, b in pairwise(run)]
            if 2 * len(set(members) - taken) < len(run):
                continue
            if (gap := median_low(gaps)) * step > IN_LINE / 2 and (faces or gap <= LOOSELY_SET):
                used[low:high] = b"\1" * (high - low)
                straight = mean([(depths[each] - middle) ** 2 for each in run]) <= STRAIGHT**2
                evident, unbroken = faces or (gap <= CLOSE_SET and straight), faces or max(gaps) <= AISLE
                if not faces and len(run) > SHORTEST:
                    attached = slice(gaps[0] > DETACHED * gap, len(run) - (gaps[-1] > DETACHED * gap))
                    run, members = run[attached], members[attached]
                around = places[
                    bisect(depths, middle - NEARLY_IN_LINE) : bisect(depths, middle + NEARLY_IN_LINE)
                ]
                strays, span = sorted(set(around) - set(members)), (sides[run[0]], sides[run[-1]])
                found.append(Line(middle, members, strays, evident, unbroken, span))
        return sorted(found)

    def countable(
        self, lines: list[Line], normal: complex, lined: set[int], skipped: set[int], others: list[complex]
    ) -> tuple[int, int]:
        """How many lines, from the first and from the last, come before any doubt about what to count.

        A line may be doubtful itself, or so may two or more points that are not `lined` and lie before it.
        `others` are the centres of objects that some people would count too.
        """
        turned = (self.points * normal.conjugate()).tolist()
        depths = [at.real for place, at in enumerate(turned) if place not in skipped]
        unlined = [at.real for place, at in enumerate(turned) if place not in lined]
        if others:
            sides = [turned[place].imag for line in lines for place in line.members]
            low, high, into = min(sides) - 1, max(sides) + 1, normal.conjugate() / self.spacing
            in_view = [at.real for centre in others if low <= (at := centre * into).imag <= high]
            depths, unlined = depths + in_view, unlined + in_view
        blurred = {line.depth for pair in pairwise(lines) if _staggered(*pair) for line in pair}
        counts = []
        for way in (1, -1):
            start = lines[::way][0].depth
            ahead = sorted([(depth - start) * way for depth in depths])
            loose = sorted([(depth - start) * way for depth in unlined])
            beyond, count, passed = bisect(ahead, -NEARLY_IN_LINE), 0, -1.0
            if beyond <= OUTLIERS and len(ahead) - bisect(ahead, NEARLY_IN_LINE) > beyond + 1:
                for line in lines[::way]:
                    depth = (line.depth - start) * way
                    between = bisect(loose, depth - NEARLY_IN_LINE) - bisect(loose, passed + NEARLY_IN_LINE)
                    if (
                        between > 1
                        or line.depth in blurred
                        or not (line.evident and (line.unbroken or len(lines) > 2))
                    ):
                        break
                    count, passed = count + 1, depth
            counts.append(count)
        return counts[0], counts[1]


def _staggered(a: Line, b: Line) -> bool:
    """Whether two lines lie end to end, and so nearly in line that they may be one."""
    shared = min(a.span[1], b.span[1]) - max(a.span[0], b.span[0])
    return b.depth - a.depth < DISTINCT and shared < 1


def _longest_run(band: list[int], sides: Sequence[float]) -> list[int]:
    runs = [band[:1]]
    for before, each in pairwise(band):
        if sides[each] - sides[before] > BROKEN:
            runs.append([])
        runs[-1].append(each)
    return max(runs, key=len)
