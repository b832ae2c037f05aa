"""A crowd of look-alikes cut into two or three bands that a person can see: left, middle and right."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, pairwise

import numpy as np

from spatial_gen.arrays import Floats, Ints
from spatial_gen.english.tree import Modifier, Noun, Phrase, Utterance
from spatial_gen.lexicon import LABELS
from spatial_gen.world.index import Index
from spatial_gen.world.traits import Trait, traits

Group = tuple[Utterance, list[int]]  # a description, and the numbers of the objects that it is meant of

VISIBLE_GAP = 0.25  # of the widest gap between neighbours: a band ends only at one as wide as this
MOST_LANDMARKS = 5  # the largest of those that a bare noun names
_UNFIT = (Trait.VAGUE | Trait.TRIM | Trait.SHELL).value


def bandings(index: Index, noun: Noun, chances: dict[int, float]) -> Iterator[list[Group]]:
    """Ways of cutting some objects into bands. `chances` has the probability of each."""
    numbers, p = list(chances), list(chances.values())
    if len(numbers) < 2:
        return
    members, total = np.array(numbers), float(np.add.reduce(p))
    least = min(index.things["scale"][members].tolist()) / 2
    for along, names in _axes(index, noun, members):
        readings = along.tolist()
        order = sorted(range(len(readings)), key=readings.__getitem__)
        gaps = [readings[after] - readings[before] for before, after in pairwise(order)]
        if (widest := max(gaps)) < least:
            continue
        below = list(accumulate([p[place] for place in order]))
        shares = {
            cut: below[cut - 1] / total for cut, gap in enumerate(gaps, 1) if gap >= VISIBLE_GAP * widest
        }
        cuts = sorted({_nearest(shares, k / len(names)) for k in range(1, len(names))})
        chosen = names if len(cuts) == len(names) - 1 else (names[0], names[-1])
        yield [
            (name, [numbers[place] for place in sorted(order[start:end])])
            for name, (start, end) in zip(chosen, pairwise([0, *cuts, len(order)]), strict=True)
        ]


def _nearest(shares: dict[int, float], wanted: float) -> int:
    """The cut that has most nearly the wanted share of the probability below it."""
    return min(shares, key=lambda cut: abs(shares[cut] - wanted))


@lru_cache(maxsize=LABELS)
def _ends(noun: Noun, first: str, last: str) -> tuple[Utterance, ...]:
    return tuple(
        Utterance(noun, (Modifier("comparison", name, comparative=True),)) for name in (first, "middle", last)
    )


def _axes(index: Index, noun: Noun, members: Ints) -> Iterator[tuple[Floats, tuple[Utterance, ...]]]:
    """Each object's reading along a line, and the descriptions of the bands from the lowest reading up."""
    centres = index.things["centre"][members]
    if index.space == "map":
        yield centres.real, _ends(noun, "westernmost", "easternmost")
        yield -centres.imag, _ends(noun, "northernmost", "southernmost")
    elif index.space == "image":
        yield centres.real, _ends(noun, "leftmost", "rightmost")
        yield -centres.imag, _ends(noun, "topmost", "bottommost")
    elif heading := complex(index.frame["viewer_heading"][0]):
        yield -(centres / heading).imag, _ends(noun, "leftmost", "rightmost")
        yield (centres / heading).real, _ends(noun, "frontmost", "backmost")
    else:
        banded = set(members.tolist())
        for g in [g for g in index.kept(_landmarks) if g not in banded][:MOST_LANDMARKS]:
            landmark = (Utterance(Noun(index.objects[g].label)),)
            names = (
                Utterance(noun, relations=(Phrase(name, landmark),))
                for name in ("closest to", "farthest from")
            )
            yield abs(centres - index.things["centre"][g]), tuple(names)
    if index.space == "room" and index.things["measured"][members].all():
        yield -index.things["bottom"][members], _ends(noun, "highest", "lowest")


def _landmarks(index: Index) -> list[int]:
    """The objects that a bare noun names, largest first."""
    lone = [
        own[0]
        for label, own in index.labelled.items()
        if len(index.of_kind(label)) == 1 and not traits(label) & _UNFIT
    ]
    return sorted(set(lone), key=lambda g: (-index.things["size"][g], g))
