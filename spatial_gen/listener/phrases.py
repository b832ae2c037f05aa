"""From what a tree says to the row that the compiled functions read, and the keys of its weights.

The listener, the speaker and training all weigh phrases through `weigh`.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from spatial_gen.arrays import Floats, Ints, Levels, Records
from spatial_gen.compiled import kernel
from spatial_gen.english.tree import Modifier, Phrase
from spatial_gen.lexicon import LABELS
from spatial_gen.listener import comparing, placing, ranking
from spatial_gen.listener.features import Keys, keys_of
from spatial_gen.listener.rows import (
    ALONG_SIGHT,
    BETWEEN,
    COMPARISON,
    MIDDLE,
    PLAIN,
    RANKING,
    RELATION,
    ROW,
    WIDTH,
    Answers,
    Members,
    Sets,
    Workspace,
    members_of,
    workspace_of,
)
from spatial_gen.world.colors import spelling
from spatial_gen.world.comparisons import COMPARISONS, MEASURES, Comparison
from spatial_gen.world.index import Index, World
from spatial_gen.world.levels import UNKNOWN
from spatial_gen.world.places import PLACES
from spatial_gen.world.relations import COLUMNS, RELATIONS
from spatial_gen.world.scene import Space

LITERAL: Floats = np.zeros((1, 0))  # the theta of the literal listener
NO_TAPE: Floats = np.zeros((0, 0))
_FRAMES = {"viewer": placing.BY_VIEWER, "landmark": placing.BY_LANDMARK, "compass": placing.BY_COMPASS}


class Form(NamedTuple):
    """A modifier or a relation phrase, apart from its landmarks. `row` is an array of one, not to be changed.

    `view` is "viewer" if it depends on a line of sight, and "north" if on the top of a map.
    """

    kind: int
    keys: Keys
    row: Records
    view: Literal["", "viewer", "north"] = ""


def form_of(space: Space, posed: bool, said: Modifier | Phrase) -> Form:
    """In a scene of this space, where someone has a pose or nobody does."""
    if isinstance(said, Modifier):
        return _modifier_form(space, posed, said)
    return _relation_form(space, said.relation, said.rank, said.distance, said.cue, said.role)


@lru_cache(maxsize=LABELS)
def _relation_form(space: Space, name: str, rank: int, distance: float | None, cue: str, role: str) -> Form:
    relation = RELATIONS[name]
    fields = {"way": relation.way, "sign": relation.sign, "rank": rank, "distance": distance or 0}
    fields["lined"] = relation.seating
    if relation.sign:
        return _form(
            RANKING, keys_of(space, "ordinal ranking" if rank > 1 else "ranking", name, cue, role), fields
        )
    if name == "between":
        return _form(BETWEEN, keys_of(space, "between", name, cue, role), fields)
    family = relation.family
    if relation.frame or name == "within":
        fields["entry"] = _FRAMES.get(relation.frame, placing.WITHIN)
    elif distance:
        fields["entry"], family = placing.AS_FAR_AS, "within"
    else:
        fields["entry"] = COLUMNS[name]
    kind = "borrowed relation" if relation.frame == "compass" and space != "map" else "relation"
    keys = keys_of(space, kind, family, cue, role) + ("distance",) * bool(distance)
    keys += ("side of a table",) * relation.seating
    return _form(RELATION, keys, fields)._replace(view="viewer" if relation.frame == "viewer" else "")


@lru_cache(maxsize=LABELS)
def _modifier_form(space: Space, posed: bool, modifier: Modifier) -> Form:
    name, role, cue = modifier.name, modifier.role, modifier.cue
    if modifier.kind != "comparison":
        family = PLACES[name].family if modifier.kind == "place" else spelling(name)
        own = (f"{modifier.kind}: {family}: {name}",) if family == "row" else ()
        form = _form(PLAIN, keys_of(space, modifier.kind, family, cue, role) + own, {})
        return form._replace(view="viewer") if own and PLACES[name].way else form
    comparison = COMPARISONS[name]
    entry = _entry(comparison, space, posed)
    keys = keys_of(space, "comparison", comparison.family, cue or "of two" * modifier.comparative, role)
    keys += ("ordinal",) * (modifier.rank > 1 and role == "stated")
    keys += ("place in a layout",) * (comparison.spaces == ("room",) and comparison.way != 0 and not cue)
    fields = {"entry": entry, "way": comparison.way, "sign": comparison.sign, "lined": comparison.lined}
    form = _form(COMPARISON, keys, fields | {"rank": modifier.rank})
    if entry != ALONG_SIGHT:
        return form
    return form._replace(view="north" if comparison.spaces == ("map",) == (space,) else "viewer")


def _entry(comparison: Comparison, space: Space, posed: bool) -> int:
    if comparison.measure and (not comparison.way or space == "image" or (comparison.personal and posed)):
        return MEASURES.index(comparison.measure)
    return ALONG_SIGHT if comparison.way else MIDDLE


def _form(kind: int, keys: Keys, fields: dict[str, complex]) -> Form:
    row = np.zeros(1, ROW)
    for name, value in (fields | {"kind": kind, "only": -1, "witness": -1, "other": kind == BETWEEN}).items():
        row[name] = value
    return Form(kind, keys, row)


def modifier_mark(index: Index, kind: str, name: str, rank: int, heading: complex = 0j) -> Members:
    """What `placing.plain` reads of a modifier."""
    levels = index.levels(kind, name, rank, heading)
    if kind == "color":
        unlikeness = index.palette.compared(spelling(name))[0]
    elif kind == "place" and PLACES[name].family == "row":  # even a guess at a row tells against the rest
        unlikeness = (levels < UNKNOWN).astype(float)
    else:
        unlikeness = np.zeros(index.n)
    return Members(np.arange(index.n), levels, unlikeness)


def weigh(
    index: Index,
    rows: Records,
    groups: Sets,
    marks: Sets,
    sights: Records,
    count: int,
    theta: Floats | None,
    tape: Floats = NO_TAPE,
    world: World | None = None,
) -> tuple[Levels, Floats]:
    """The `count` levels of some rows, and their weights unless there is no theta."""
    levels, weights = np.zeros(count, np.uint8), np.zeros(0 if theta is None else count)
    work, theta = index.kept(workspace_of), LITERAL if theta is None else theta
    weigh_rows(world or index.world, work, rows, groups, marks, sights, theta, levels, weights, tape)
    return levels, weights


@kernel
def weigh_rows(
    world: World,
    work: Workspace,
    rows: Records,
    groups: Sets,
    marks: Sets,
    sights: Records,
    theta: Floats,
    levels: Levels,
    weights: Floats,
    tape: Floats,
) -> None:
    for number in range(len(rows)):
        row = rows[number]
        group, mark, seen = (
            members_of(groups, row.group),
            members_of(marks, row.mark),
            sights[row.sight : row.sight + row.sights],
        )
        end, own = (
            row.out + (1 if row.only >= 0 else len(group.objects)),
            theta[row.keys if theta.shape[1] else 0],
        )
        out = Answers(max(row.only, 0), levels[row.out : end], weights[row.out : end], own, tape)
        if len(tape):
            tape[0, 1] = row.out
        if row.kind == RELATION:
            placing.relation(world, row, group.objects, mark, seen, work.phi, out)
        elif row.kind == RANKING:
            ranking.ranking(world, row, group, mark, work, out)
        elif row.kind == COMPARISON:
            comparing.comparison(world, row, group, seen, work, out)
        elif row.kind == PLAIN:
            placing.plain(row, group.objects, mark, work.profile, work.phi, out)
        else:
            placing.between(
                world.things, row, group.objects, mark, members_of(marks, row.other), work.phi, out
            )


def taped(run: Callable[[Floats], object]) -> tuple[Ints, Floats]:
    """The items that `run(tape)` weighs: their three places as in `Answers`, and their phi after any profile."""
    run(counter := np.zeros((1, 2)))
    run(tape := np.zeros((int(counter[0, 0]) + 1, 3 + WIDTH)))
    return tape[1:, :3].astype(np.intp), tape[1:, 3:].astype(np.float32)
