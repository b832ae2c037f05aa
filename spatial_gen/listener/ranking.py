""" "Closest to" and "farthest from": the candidates ranked by their distance from a landmark. See `rows`."""

import math

from spatial_gen.arrays import Record
from spatial_gen.compiled import step
from spatial_gen.listener import features
from spatial_gen.listener.features import pair_features
from spatial_gen.listener.limits import CROWDED, can_judge
from spatial_gen.listener.rows import Answers, Members, Workspace, weight
from spatial_gen.listener.standing import EYE, ONE, OTHER, THIRD, count_in, judge, stand, standing_features
from spatial_gen.world.index import World
from spatial_gen.world.levels import CLEAR, DOUBTFUL, FALSE, HOLDS, UNKNOWN
from spatial_gen.world.pairs import DISTANCE_STEP
from spatial_gen.world.things import together

_PAIR, _RANKING = len(features.PAIR), len(features.RANKING)


@step
def ranking(world: World, row: Record, group: Members, mark: Members, work: Workspace, out: Answers) -> None:
    """Each landmark must be paired with every object. Of a plural one, each candidate takes its nearest member."""
    things, pairs, starts, readings, standings = (
        world.things,
        world.pairs,
        world.starts,
        work.readings,
        work.standings,
    )
    size, count = len(group.objects), count_in(group.objects, group.levels, work.standings, work.members)
    for i in range(size):
        figure, least = group.objects[i], 1e12
        standings[i].nearest = 0
        for j in range(len(mark.objects) if row.plural or len(out.theta) else 0):
            p = pairs[starts[mark.objects[j]] + figure]
            # Failing a landmark that fits, a doubtful one; then the figure itself; never one that is ruled out.
            unfit = (
                3 if mark.levels[j] == FALSE else 2 if mark.objects[j] == figure else mark.levels[j] < UNKNOWN
            )
            apart = p.edge + 1e-6 * p.centre + 1e6 * unfit
            if apart < least:
                standings[i].nearest, least = j, apart
    for j in range(1 if row.plural else len(mark.objects)):
        if mark.levels[j] < row.least and not row.plural:
            continue
        if mark.levels[j] == DOUBTFUL and row.rank <= size and not (len(out.weights) or row.plural):
            for answer in range(len(out.levels)):  # whoever is nearest to a doubtful landmark, it is doubtful
                if out.levels[answer] == FALSE and group.objects[out.first + answer] != mark.objects[j]:
                    out.levels[answer] = DOUBTFUL
            continue
        for i in range(size):
            figure, own = group.objects[i], standings[i]
            landmark = mark.objects[own.nearest if row.plural else j]
            p = pairs[starts[landmark] + figure]
            readings[ONE, i], readings[OTHER, i] = (
                row.sign * p.edge,
                row.sign * (p.edge if things[figure].crowd else p.centre),
            )
            readings[THIRD, i] = row.sign * pairs[starts[mark.objects[own.nearest]] + figure].edge
            own.inside = own.counted and figure != landmark
        winner, lead = judge(
            things, group.objects, group.levels, readings, standings, row.rank, work.places, row.lined
        )
        if (
            row.only >= 0 and winner == row.only
        ):  # a step grows with the distance; the landmark is misplaced too
            row.lead = (
                lead * DISTANCE_STEP * math.exp(abs(readings[OTHER, winner]) * DISTANCE_STEP) / (1.3 * EYE)
            )
            if (row.sign < 0 or row.rank > 1) and count >= CROWDED:  # many long ways to measure by eye
                row.lead = min(row.lead, lead)
        if len(out.theta):
            stand(readings, THIRD, size, standings, row.rank, work.places)
        for answer in range(len(out.levels)):
            i = out.first + answer
            figure, entry = group.objects[i], standings[i].nearest if row.plural else j
            landmark, share, level = (
                mark.objects[entry],
                1.0 if row.plural else mark.shares[j],
                standings[i].level,
            )
            g, h = things[figure], things[landmark]
            if level == CLEAR and not can_judge(row, g, h, pairs[starts[landmark] + figure].gap):
                level = HOLDS
            level = FALSE if figure == landmark else HOLDS if level == CLEAR and not together(g, h) else level
            if min(level, int(mark.levels[entry])) > out.levels[answer]:
                out.levels[answer], row.witness = min(level, int(mark.levels[entry])), landmark
            if len(out.weights) and not len(out.theta):
                out.weights[answer] += share * (level >= UNKNOWN)
            elif len(out.weights) and (level > FALSE or row.soft):
                phi = work.phi
                pair_features(phi, g, h, pairs[starts[landmark] + figure], world.frames[0].viewer_heading)
                standing_features(phi[_PAIR:], readings, THIRD, i, work.places, row.rank, level, lead, count)
                phi[_PAIR + 6] = not standings[i].counted
                for feature in range(_RANKING if figure == landmark else 0):
                    phi[feature] = feature == _PAIR - 1
                out.weights[answer] += share * weight(
                    phi, 0, _RANKING, out.theta, out.tape, answer, -1 if row.plural else j, -1
                )
