"""Compiles about half of the kernels, by calling them with nothing to do. `compiled` runs this on a spare core."""

import numpy as np

from spatial_gen.listener.phrases import LITERAL, NO_TAPE, weigh_rows
from spatial_gen.listener.rows import ROW, SIGHT, Sets, workspace
from spatial_gen.speaker.language import PART
from spatial_gen.speaker.narrowing import as_groups, as_landmarks
from spatial_gen.speaker.offers import OPTION, RULES, Pieces, enter
from spatial_gen.speaker.search import Cells
from spatial_gen.world.index import World
from spatial_gen.world.pairs import PAIR
from spatial_gen.world.things import FRAME, THING


def precompile() -> None:
    ints, levels, floats, table = np.zeros(0, np.int64), np.zeros(0, np.uint8), np.zeros(0), np.zeros((0, 0))
    sets, rows, sights = Sets(ints, ints, levels, floats), np.zeros(0, ROW), np.zeros(0, SIGHT)
    world = World(
        np.zeros(0, THING),
        np.zeros(1, FRAME),
        ints,
        np.zeros(0, np.int32),
        np.zeros(0, PAIR),
        levels[:, None].copy(),
    )
    work = workspace(table, np.zeros((0, 0, 0)))
    weigh_rows(world, work, rows, sets, sets, sights, LITERAL, levels, floats, NO_TAPE)

    parts, options, ruled = np.zeros(0, PART), np.zeros(0, OPTION), np.zeros(1, RULES)
    pieces = Pieces(rows, parts, sets, parts, sets, parts)
    enter(world.things, pieces, rows, rows, (levels, floats), table, ruled, floats, ints, options, 0)
    cells = Cells(sets, floats, options, levels, floats, ints, table)
    as_landmarks(cells, world.things, ints, floats, False, 0.0, sets, parts)
    as_groups(cells, ints, 0, parts, np.zeros(0, np.bool_), sets, parts)


if __name__ == "__main__":
    precompile()
