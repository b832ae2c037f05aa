"""Phrases as rows of numbers: what the compiled function for each kind of phrase reads and writes.

Each such function gives a phrase's level of truth for every candidate g and, if asked, its factor

    sum over items of  p(h | NP) exp(theta . phi(g, item))

where an item is one landmark h that the phrase may mean, or one way of seeing the candidates. With an empty theta it
is the literal listener's: p(g | r, h) is uniform where r(g, h) holds.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from spatial_gen.arrays import Bools, Floats, Ints, Levels, Records, record_type
from spatial_gen.compiled import step, summing
from spatial_gen.listener import features
from spatial_gen.listener.profile import profile_of
from spatial_gen.world.groups import CLUSTER
from spatial_gen.world.index import Index

PLAIN, RELATION, BETWEEN, RANKING, COMPARISON = range(5)  # the kinds of phrase
NAMES = (features.PLAIN, features.RELATION, features.BETWEEN, features.RANKING, features.COMPARISON)
# The features that go on a tape: those that depend on more than the candidate.
TAPED = tuple(
    names[len(features.PROFILE) * (kind in (PLAIN, COMPARISON)) :] for kind, names in enumerate(NAMES)
)
WIDTH = max(map(len, NAMES))
ALONG_SIGHT, MIDDLE = -1, -2  # a comparison's `entry`, if it is not a place in `MEASURES`
MOST_CLUSTERS = 8

# entry    the number of its relation or measure; `way`, `sign` and `rank` are as in the catalogues
# group    the set of its candidates; `mark` and `other` are the sets of its landmarks
# sight    the first of its `sights` lines of sight
# keys     its row of theta
# only     the one candidate that is asked about, or -1 for all; `witness` is set to the landmark that suits it best
# least    the level that a speaker wants: lesser landmarks add nothing, and a comparison that cannot reach it is false
# out      where its answers start; `source` is the row that it was copied from, for whoever copies rows
# among    how many the text says that the object is one of
# soft     it cannot be false; `plural`: its landmark is a group, of which the nearest counts
# lead     is set to how far the winner of a comparison by place is from a tie, in errors of the eye
# lined    it compares only along a row or, of a direction, is a side of a table
ROW = record_type(
    c16="way",
    f8="distance lead",
    i4="kind entry sign rank group mark other sight sights keys only least witness source out among",
    b1="soft plural lined",
)
# `kind` is a place in `features.SIGHTS`. `posed`: someone really stands at `spot`.
SIGHT = record_type(c16="heading spot", i8="kind", b1="settled posed")
# A candidate in a comparison: its level, the entry of the landmark nearest to it, and whether it takes part.
STANDING = record_type(i8="level nearest", b1="counted inside")


class Members(NamedTuple):
    """What a noun phrase denotes: objects in order, each with its level and its probability."""

    objects: Ints
    levels: Levels
    shares: Floats


class Sets(NamedTuple):
    """`Members` side by side. Set i has the entries from `starts[i]` up to `starts[i + 1]`."""

    starts: Ints
    objects: Ints
    levels: Levels
    shares: Floats

    @classmethod
    def blank(cls, sets: int, entries: int) -> "Sets":
        """Room for a compiled loop to write at most so many."""
        return cls(
            np.zeros(sets + 1, np.int64),
            np.empty(entries, np.int64),
            np.empty(entries, np.uint8),
            np.empty(entries),
        )

    def first(self, count: int) -> "Sets":
        end = self.starts[count]
        return Sets(self.starts[: count + 1], self.objects[:end], self.levels[:end], self.shares[:end])

    def followed_by(self, more: "Sets") -> "Sets":
        return Sets(
            np.concatenate([self.starts, more.starts[1:] + self.starts[-1]]),
            np.concatenate([self.objects, more.objects]),
            np.concatenate([self.levels, more.levels]),
            np.concatenate([self.shares, more.shares]),
        )

    def only(self, kept: Bools) -> "Sets":
        """With only some of the entries."""
        starts = np.concatenate([[0], kept.cumsum()])[self.starts]
        return Sets(starts, self.objects[kept], self.levels[kept], self.shares[kept])


def one_set(objects: Ints, levels: Levels, shares: Floats) -> Sets:
    return Sets(_bounds(len(objects)), objects, levels, shares)


@lru_cache(maxsize=1024)
def _bounds(count: int) -> Ints:
    return np.array((0, count))


def side_by_side(denotations: Sequence[tuple[Any, ...]]) -> Sets:
    """The `Sets` of anything that starts as `Members` does."""
    if len(denotations) == 1:
        return one_set(*denotations[0][:3])
    starts = np.array([0, *accumulate([len(each[0]) for each in denotations])])
    return Sets(starts, *[np.concatenate([each[field] for each in denotations]) for field in range(3)])


class Answers(NamedTuple):
    """A level and a weight for each candidate from `first` on. `weights` is empty when only truth is wanted.

    For training, `tape` takes a line for each item: its answer's place, its entries in its two landmarks, and its phi.
    The first line counts the items, even those that it has no room for, and holds the place of the first answer.
    """

    first: int
    levels: Levels
    weights: Floats
    theta: Floats
    tape: Floats


class Workspace(NamedTuple):
    """What the functions know beyond the world, and room for them to work in."""

    profile: Floats
    measured: Floats
    phi: Floats
    readings: Floats
    places: Floats
    standings: Records
    members: Ints
    part: Ints
    clusters: Records
    looks: Records


def workspace_of(index: Index) -> Workspace:
    return workspace(index.kept(profile_of), index.readings)


def workspace(profile: Floats, measured: Floats) -> Workspace:
    room = len(profile) + 8
    return Workspace(
        profile,
        measured,
        np.empty(WIDTH),
        np.zeros((4, room)),
        np.empty((4, 3)),
        np.empty(room, STANDING),
        np.empty(room, np.int64),
        np.empty(room, np.int64),
        np.empty(MOST_CLUSTERS, CLUSTER),
        np.empty(1, SIGHT),
    )


@step
def members_of(sets: Sets, number: int) -> Members:
    low, high = sets.starts[number], sets.starts[number + 1]
    return Members(sets.objects[low:high], sets.levels[low:high], sets.shares[low:high])


@summing
def logit(theta: Floats, phi: Floats) -> float:
    """theta . phi over phi's features, within what `exp` can take."""
    total = 0.0
    for feature in range(len(phi)):
        total += theta[feature] * phi[feature]
    return min(max(total, -50.0), 50.0)


@step
def weight(
    phi: Floats, first: int, last: int, theta: Floats, tape: Floats, answer: int, mark: int, other: int
) -> float:
    """exp(theta . phi) over the features from `first` up to `last`."""
    if len(tape):
        tape[0, 0] += 1
        line = int(tape[0, 0])
        if line < len(tape):
            tape[line, 0], tape[line, 1], tape[line, 2] = tape[0, 1] + answer, mark, other
            for feature in range(first, last):
                tape[line, 3 + feature - first] = phi[feature]
    return math.exp(logit(theta[first:last], phi[first:last]))
