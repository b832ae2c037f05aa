"""`features.PROFILE`: what any word may turn out to be about, for each object by itself.

Each feature is scaled so that a difference which is plain to see is about 1.
"""

import math

import numpy as np

from spatial_gen.arrays import Floats, Record, Records, record_type
from spatial_gen.compiled import kernel, step
from spatial_gen.listener.features import PROFILE, RELATIVE, squash
from spatial_gen.listener.prominence import MINOR, share
from spatial_gen.world.index import Index, World
from spatial_gen.world.pairs import distance, lift
from spatial_gen.world.things import IMAGE, dot, norm, reach, together, toward

ARMS_REACH = 1.0  # metres
AFAR = 12.0  # units: the distance to a fixture, a table or a seat where there is none
EDGE = 0.49  # of a picture's breadth from its centre: a box that reaches so far is cut off
_RECORD = record_type(f8=" ".join(name.replace(" ", "_") for name in PROFILE))
_COMPARED = len(RELATIVE)


def profile_of(index: Index) -> Floats:
    """(objects, `PROFILE`)."""
    profile = np.zeros((index.n, len(PROFILE)))
    _fill(index.world, index.palette.colors, profile.view(_RECORD)[:, 0], profile)
    return profile


@kernel
def _fill(world: World, colors: Records, records: Records, profile: Floats) -> None:
    """`records` and `profile` are the same numbers, by name and by place."""
    things, frame = world.things, world.frames[0]
    for number in range(len(things)):
        g, own, color = things[number], records[number], colors[number]
        own.brightness, own.saturation = 6 * color.value, 6 * color.saturation
        own.warmth, own.coolness = 8 * color.tint.real, -8 * color.tint.imag
        own.to_the_middle = 3 * norm(complex(g.along, g.across))
        _among_neighbours(own, world, number)
        if g.space == IMAGE:
            _in_picture(own, g, frame)
        else:
            _in_room(own, g, frame)
    first = 0
    for last in range(1, len(things) + 1):
        if last == len(things) or things[last].label != things[first].label:
            _against_fellows(records[first:last], profile[first:last], things[first].space == IMAGE)
            first = last


@step
def _among_neighbours(own: Record, world: World, number: int) -> None:
    g = world.things[number]
    crowding, load, overhang, hidden = 0.0, 0.0, 0.0, 0.0
    fixture, table, seat, fellow, fellows = AFAR, AFAR, AFAR, 99.0, 1.0
    for item in range(world.starts[number], world.starts[number + 1]):
        h, p = world.things[world.figures[item]], world.pairs[item]  # the pair is the other way round
        if world.figures[item] == number or h.shell or not together(g, h):
            continue
        apart = distance(g, h, p) / g.unit
        crowding += math.exp(-2 * apart) if apart < 3 else 0.0
        if g.measured:
            load += p.cover * (lift(h, g) > 0 and apart < 0.3)
            overhang += p.covered * (lift(h, g) > 0)
        else:  # what stands lower in a picture is in front
            load += p.cover * (2 * h.size < g.size and h.label != g.label)
            overhang += p.covered * (h.y0 < g.y0)
            hidden += p.covered * (h.y0 < g.y0 and h.label == g.label)
        fixture = min(fixture, apart) if h.fixture else fixture
        table = min(table, apart) if h.table else table
        seat = min(seat, apart) if h.seat or h.soft else seat
        if h.label == g.label:
            apart = norm(g.centre - h.centre) / g.unit
            fellow, fellows = min(fellow, apart), fellows + apart
    own.crowding, own.load = 2 * math.log(1 + crowding), 2 * math.log(1 + load)
    own.overhang, own.outermost = 2 * min(overhang, 1.0), 4 * math.log(fellows)
    own.to_a_fellow = 2 * math.log(fellow + 0.1)
    if g.space == IMAGE:
        own.hidden = min(hidden, 1.0)
    else:
        own.to_a_fixture, own.to_a_table = 1.5 * math.log(1 + fixture), 1.5 * math.log(1 + table)
        own.to_a_seat = 1.5 * math.log(1 + seat)


@step
def _in_room(own: Record, g: Record, frame: Record) -> None:
    """Or on a map."""
    own.length, own.width = 3 * math.log(g.length + g.unit / 10), 3 * math.log(g.width + g.unit / 10)
    own.height, own.elongation = 3 * math.log(g.height + g.unit / 10), own.length - own.width
    own.bottom, own.top = 2 * g.bottom / g.unit, 2 * g.top / g.unit
    own.to_a_wall, own.to_a_corner = math.log(g.to_any_wall + 0.3), math.log(g.to_any_corner + 0.3)
    own.faces_inward, heading = dot(g.front, toward(g.middle - g.centre)), frame.viewer_heading
    if frame.addressee_heading != 0:
        seen = g.centre * heading.conjugate() * (1 / (frame.span / 3 + g.unit))
        own.ahead, own.aside = seen.real, abs(seen.imag)
    elif heading != 0 and g.measured:
        offset = g.centre - frame.viewer
        edge = max(norm(offset) - reach(g, toward(offset)), 0.0) / ARMS_REACH
        aside = max(abs(dot(offset, heading * 1j)) - reach(g, heading * 1j), 0.0) / ARMS_REACH
        own.at_hand, own.out_of_reach = math.exp(-edge * edge), squash(edge / 2)
        own.in_view = (dot(offset, heading) + reach(g, heading) > 0) * math.exp(-edge / 2 - 2 * aside)


@step
def _in_picture(own: Record, g: Record, frame: Record) -> None:
    whole = frame.extent if frame.extent != 0 else 2 * g.half
    wide, tall = math.log(g.x1 - g.x0 + g.unit / 10), math.log(g.y1 - g.y0 + g.unit / 10)
    own.length, own.width, own.height, own.elongation = wide + tall, 2 * wide, 2 * tall, 2 * (wide - tall)
    own.bottom, own.top = 6 * g.y0 / whole.imag, 6 * g.y1 / whole.imag
    x, own.y = 2 * g.centre.real / whole.real, 2 * g.centre.imag / whole.imag
    own.off_centre, own.x_squared, own.y_squared = abs(x), x * x, own.y * own.y
    own.share_of_the_picture = 2 * math.log(share(g, frame) + 0.05)
    own.minor = 4 / (1 + (share(g, frame) / MINOR) ** 12)
    own.cut_off = max(-g.x0, g.x1) > EDGE * whole.real
    own.cut_below, own.cut_above = -g.y0 > EDGE * whole.imag, g.y1 > EDGE * whole.imag


@step
def _against_fellows(records: Records, profile: Floats, pictured: bool) -> None:
    """For the objects of one label: make the `RELATIVE` features differences from their mean.

    A picture's minor objects hardly count in it.
    """
    prominent = 0.0
    for i in range(len(records)):
        prominent += 1.002 - records[i].minor / 4
    for i in range(len(records) if pictured else 0):
        records[i].has_a_fellow = min(prominent - (1.002 - records[i].minor / 4), 1.0)
    for feature in range(_COMPARED):
        total = 0.0
        for i in range(len(records)):
            total += profile[i, feature] * (1.002 - records[i].minor / 4)
        for i in range(len(records)):
            profile[i, feature] = squash(profile[i, feature] - total / prominent)
