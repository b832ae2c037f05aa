"""Every relation that is clear between the objects of a scene."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from spatial_gen.arrays import Ints, filled
from spatial_gen.english.tree import Noun, Phrase
from spatial_gen.listener import sights
from spatial_gen.listener.nouns import BARE, denote_nouns
from spatial_gen.listener.phrases import form_of, weigh
from spatial_gen.listener.rows import Sets
from spatial_gen.speaker import offers
from spatial_gen.world.index import Index, index_of
from spatial_gen.world.levels import CLEAR
from spatial_gen.world.relations import BETWEEN, COLUMNS, RELATIONS
from spatial_gen.world.scene import Scene

_NAMES = list(RELATIONS)


@dataclass(frozen=True, slots=True)
class Fact:
    scene: str
    object: str
    relation: str
    landmarks: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        return {
            "scene": self.scene,
            "object": self.object,
            "relation": self.relation,
            "landmarks": list(self.landmarks),
        }


def true_relations(scene: Scene) -> Iterator[Fact]:
    """By object, then relation, then landmark, each in the order of the scene or the catalogue.

    The viewer's directions need a viewpoint. "Closest to" and "farthest from" rank an object among those that
    its noun fits. In a scene too large to take in, an object is related to the prominent ones and to those
    within its reach.
    """
    index = index_of(scene)
    if index.n < 2:
        return iter(())
    r, g, h, other = np.concatenate([*_tabulated(index), *_weighed(index), _between(index)], axis=1)
    position, ids = np.append(index.positions, -1), [thing.id for thing in scene.objects]
    rows = np.array([position[other], position[h], r, position[g]])
    return (
        Fact(
            scene.id,
            ids[figure],
            _NAMES[relation],
            (ids[first],) if second < 0 else (ids[first], ids[second]),
        )
        for second, first, relation, figure in rows[:, np.lexsort(rows)].T.tolist()
    )


def _facts(relation: str, g: Ints, h: Ints, other: Ints | int = -1) -> Ints:
    """Rows of relation, figure, landmark and second landmark."""
    return np.array(np.broadcast_arrays(_NAMES.index(relation), g, h, other))


def _tabulated(index: Index) -> Iterator[Ints]:
    world = index.world
    for name, column in COLUMNS.items():
        if index.space in RELATIONS[name].spaces:
            items = np.flatnonzero(world.truths[:, column] == CLEAR)
            yield _facts(name, world.figures[items], world.starts.searchsorted(items, "right") - 1)


def _weighed(index: Index) -> Iterator[Ints]:
    """The directions and the rankings, against each prominent landmark."""
    things, n = index.things, index.n
    landmarks = np.flatnonzero(index.prominent & ~things["floor"] & ~things["ceiling"])
    marks = Sets(
        np.arange(len(landmarks) + 1),
        landmarks,
        np.full(len(landmarks), CLEAR, np.uint8),
        np.ones(len(landmarks)),
    )
    everything = Sets(np.array([0, n]), np.arange(n), np.full(n, CLEAR, np.uint8), np.ones(n))
    seen = sights.of_poses(index, "speaker")
    for name, relation in RELATIONS.items():
        if index.space not in relation.spaces or not (relation.frame or relation.sign):
            continue
        form = form_of(index.space, index.posed, Phrase(name, ()))
        for label, own in index.labelled.items() if relation.sign else [("", [])]:
            groups = index.kept(denote_nouns, None, (Noun(label),), BARE)[0] if label else everything
            if (size := len(groups.objects)) > 1:
                rows = form.row.repeat(len(landmarks))
                rows["mark"], rows["out"], rows["sights"] = (
                    marks.starts[:-1],
                    marks.starts[:-1] * size,
                    len(seen),
                )
                levels = weigh(index, rows, groups, marks, seen, len(rows) * size, None)[0].reshape(-1, size)
                row, column = np.nonzero(
                    (levels == CLEAR) & (np.isin(groups.objects, own) if label else True)
                )
                yield _facts(name, groups.objects[column], landmarks[row])


def _between(index: Index) -> Ints:
    objects = np.arange(index.n)
    marks = (objects + 1) * ~index.things["shell"]  # 0 is no mark
    write = partial(offers.betweens, index.world, objects, marks, np.empty(index.n, np.int64))
    figures, first, second = filled(write, np.dtype((np.int64, 3))).T
    return _facts(BETWEEN.name, figures, first - 1, second - 1)
