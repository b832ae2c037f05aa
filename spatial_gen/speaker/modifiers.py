"""The plain modifiers that a speaker considers: those that its targets clearly have."""

from functools import lru_cache

import numpy as np

from spatial_gen.arrays import Ints
from spatial_gen.english.tree import Modifier
from spatial_gen.lexicon import LABELS
from spatial_gen.world.grids import MIDDLE_ROW
from spatial_gen.world.index import Index
from spatial_gen.world.levels import CLEAR
from spatial_gen.world.places import MEASURED, PLACES
from spatial_gen.world.scene import Space

ATTRIBUTES = 8  # an object's first few, which are all that a speaker considers

_modifier = lru_cache(maxsize=LABELS)(Modifier)


def clear_modifiers(index: Index, targets: Ints) -> list[Modifier]:
    own, colors = set(), index.palette.names
    for g in targets.tolist():
        thing = index.objects[g]
        if colors[g] and (colors[g] == thing.color or colors[g] not in thing.attributes):
            own.add(("color", colors[g], 1))
        if thing.attributes or thing.region or thing.refs:
            own |= {("attribute", word, 1) for word in thing.attributes[:ATTRIBUTES]}
            own |= {("region", region, 1) for region in thing.regions}
            own |= {("number", ref, 1) for ref in thing.refs if not index.name_of(g)}
    if index.qualified:  # a word that is any object's colour is heard as a colour
        own -= {("attribute", word, 1) for word in index.kept(_color_words)}
    best = np.maximum.reduce(index.places.take(targets, axis=1), axis=1).tobytes()
    own |= {("place", name, 1) for place, name in _places(index.space) if best[place] == CLEAR}
    return [_modifier(*each) for each in sorted(own)]


def row_modifiers(index: Index, members: set[int], heading: complex) -> list[Modifier]:
    """The names of the rows that these objects are in, each counted from its nearer end."""
    own = set()
    for grid in index.grids:
        for place, row in enumerate(grid.rows):
            ranks = place + 1, len(grid.rows) - place
            if members.isdisjoint(row):
                continue
            if grid.has_middle and ranks == (2, 2):
                own.add((MIDDLE_ROW, 1))
            elif sure := [ranks[end] for end in (0, 1) if ranks[end] <= grid.sure[end]]:
                names = grid.names(0j if grid.ends else heading)  # a front row is not also "the far row"
                own |= {(name, ranks[end]) for name, end in names if ranks[end] == min(sure)}
    return [_modifier("place", name, rank) for name, rank in sorted(own)]


def _color_words(index: Index) -> set[str]:
    return {thing.color for thing in index.objects if thing.color}


@lru_cache
def _places(space: Space) -> list[tuple[int, str]]:
    return [(place, name) for place, name in enumerate(MEASURED) if space in PLACES[name].spaces]
