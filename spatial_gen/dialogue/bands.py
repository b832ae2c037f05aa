"""A crowd of look-alikes cut into two or three bands that a person can see: left, middle and right."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from spatial_gen.arrays import Floats, Ints
from spatial_gen.english.tree import Modifier, Noun, Phrase, Utterance
from spatial_gen.world.index import Index
from spatial_gen.world.traits import Trait, traits

Group = tuple[Utterance, list[int]]  # a description, and the numbers of the objects that it is meant of

VISIBLE_GAP = 0.25  # of the widest gap between neighbours: a band ends only at one as wide as this
MOST_LANDMARKS = 5  # the largest of those that a bare noun names
_UNFIT = (Trait.VAGUE | Trait.TRIM | Trait.SHELL).value


def bandings(index: Index, noun: Noun, chances: dict[int, float]) -> Iterator[list[Group]]:
    """Ways of cutting some objects into bands. `chances` has the probability of each."""
    members, p = np.array(list(chances)), np.array(list(chances.values()))
    for readings, names in _axes(index, Utterance(noun), members):
        order = readings.argsort(kind="stable")
        gaps = np.diff(readings[order])
        if not len(gaps) or gaps.max() < index.things["scale"][members].min() / 2:
            continue
        places = (gaps >= VISIBLE_GAP * gaps.max()).nonzero()[0]
        before = p[order].cumsum()[places] / p.sum()
        cuts = sorted({int(places[abs(before - k / len(names)).argmin()]) + 1 for k in range(1, len(names))})
        chosen = names if len(cuts) == len(names) - 1 else (names[0], names[-1])
        yield [
            (name, members[np.sort(band)].tolist())
            for name, band in zip(chosen, np.split(order, cuts), strict=True)
        ]


def _axes(index: Index, head: Utterance, members: Ints) -> Iterator[tuple[Floats, tuple[Utterance, ...]]]:
    """Each object's reading along a line, and the descriptions of the bands from the lowest reading up."""

    def ends(first: str, last: str) -> tuple[Utterance, ...]:
        names = (first, "middle", last)
        return tuple(
            replace(head, modifiers=(Modifier("comparison", name, comparative=True),)) for name in names
        )

    centres = index.things["centre"][members]
    if index.space == "map":
        yield centres.real, ends("westernmost", "easternmost")
        yield -centres.imag, ends("northernmost", "southernmost")
    elif index.space == "image":
        yield centres.real, ends("leftmost", "rightmost")
        yield -centres.imag, ends("topmost", "bottommost")
    elif heading := complex(index.frame["viewer_heading"][0]):
        yield -(centres / heading).imag, ends("leftmost", "rightmost")
        yield (centres / heading).real, ends("frontmost", "backmost")
    else:
        for g in _landmarks(index, set(members.tolist())):
            landmark = (Utterance(Noun(index.objects[g].label)),)
            names = (
                replace(head, relations=(Phrase(name, landmark),)) for name in ("closest to", "farthest from")
            )
            yield abs(centres - index.things["centre"][g]), tuple(names)
    if index.space == "room" and index.things["measured"][members].all():
        yield -index.things["bottom"][members], ends("highest", "lowest")


def _landmarks(index: Index, members: set[int]) -> list[int]:
    lone = [
        own[0]
        for label, own in index.labelled.items()
        if len(index.of_kind(label)) == 1 and not traits(label) & _UNFIT
    ]
    return sorted(set(lone) - members, key=lambda g: (-index.things["size"][g], g))[:MOST_LANDMARKS]
