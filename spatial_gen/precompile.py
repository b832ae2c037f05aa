"""Compiles the two largest kernels, by calling them with nothing to do. `compiled` runs this on a spare core."""

import numpy as np

from spatial_gen.listener.phrases import LITERAL, NO_TAPE, weigh_rows
from spatial_gen.listener.rows import ROW, SIGHT, Sets, workspace
from spatial_gen.speaker.offers import OPTION
from spatial_gen.speaker.search import FOUND, GOAL, MAX_SIZE, WORK, Cells, search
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

    cells = Cells(sets, floats, np.zeros(0, OPTION), levels, floats, ints, table)
    found, paths = np.zeros((0, 1), FOUND), np.zeros((0, 1, MAX_SIZE), np.int64)
    search(
        cells,
        ints,
        ints,
        ints,
        np.zeros(1, GOAL),
        np.zeros(WORK, np.int64),
        np.zeros(0, np.bool_),
        found,
        paths,
        rows,
        rows,
    )


if __name__ == "__main__":
    precompile()
