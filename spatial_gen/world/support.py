"""What is on, in, over or under what. Heights are judged in the scene's unit, about 0.6 m in a furnished room."""

from spatial_gen.arrays import Ints, Levels, Record, Records
from spatial_gen.compiled import step
from spatial_gen.world.levels import CLEAR, DOUBTFUL, HOLDS, UNKNOWN
from spatial_gen.world.pairs import item_of, lift, rise, scale
from spatial_gen.world.pictures import alike_in_size
from spatial_gen.world.things import IMAGE, MAP, dot, norm
from spatial_gen.world.truth import at_least, at_most, clear_if, false_unless, only_if

RESTING, NEARLY_RESTING = 0.17, 0.3  # units: how far a scanned box floats over or sinks into what carries it
CLUTTER = 0.4  # units: how far a scanned table's box rises over its top, by taking in some of what is on it
SUPPORTED, PARTLY_SUPPORTED = 0.55, 0.3  # share of the figure's footprint over what carries it
OVERHANG, WIDE_OVERHANG = 1.6, 3.0  # how many times as large as what carries it a thing may be
LEGS, SHORT_LEGS = 0.25, 0.15  # share of a bed's or a chair's height that is only legs
LYING = 0.25  # height over width, under which even a laptop or a board is something to put things on
ADRIFT = 0.5  # scales: how far from a thing's footprint a rough box may be, and still be on it
ASKEW = 0.4  # scales: how far apart two footprints may be, with one thing still over the other


@step
def surfaces(g: Record, h: Record, cover: float, covered: float) -> tuple[int, int]:
    """The levels at which the figure lies on the landmark's top, and on a tier within its box."""
    over = min(
        at_least(cover, SUPPORTED, PARTLY_SUPPORTED),
        clear_if(not h.bare or (h.height <= LYING * h.width and g.size < h.size)),
    )
    tiered, above_base = h.tiered and not (g.furniture or g.fixture), g.bottom - h.bottom
    like_a_pan_on_its_burner = tiered and covered >= 0.7
    on_top = min(
        at_most(abs(g.bottom - h.top) / g.unit, RESTING, NEARLY_RESTING),
        at_most(4 * (h.top - g.top) / g.unit, RESTING, NEARLY_RESTING),
        # In its upper half, or one of two flat things side by side would be on the other.
        only_if(g.level > h.level and above_base > h.height / 2),
        CLEAR if like_a_pan_on_its_burner else min(over, at_most(g.size / h.size, OVERHANG, WIDE_OVERHANG)),
    )
    # Off the ground, where it would be under the bed or beside it.
    legs, short_legs = (LEGS, SHORT_LEGS) if h.legged else (0.02, 0.02)
    aloft = at_least(above_base, legs * h.height + 1e-9, short_legs * h.height - 0.05 * g.unit)
    return on_top, min(only_if(tiered and g.bottom < h.top), over, at_most(g.size / h.size, 0.9, 1.2), aloft)


@step
def at_table_top(g: Record, h: Record, cover: float) -> bool:
    """The figure's base is over a table and at about the height of its top, if within its box."""
    sunk, loose = h.top - g.bottom, not (g.furniture or g.fixture or g.built_in or g.table)
    return bool(
        h.table
        and loose
        and cover >= PARTLY_SUPPORTED
        and 0 <= sunk <= CLUTTER * g.unit
        and g.bottom > h.bottom + h.height / 4
    )


@step
def resting(g: Record, h: Record, gap: float, cover: float, covered: float) -> int:
    """The level at which the figure rests or hangs on the landmark."""
    if not (g.measured and h.measured):
        return UNKNOWN if gap == 0 and not g.shell else DOUBTFUL
    if g.shell or h.wall or h.ceiling:
        return DOUBTFUL
    loose, above_base = not (g.furniture or g.fixture), g.bottom - h.bottom
    if h.floor:  # a scanned floor's box is thick, and a scanned chair may have lost its legs
        afloat = (above_base - min(h.height, 0.25 * g.unit)) / g.unit
        grounded = (
            at_most(afloat, RESTING, NEARLY_RESTING) if g.top >= h.bottom - RESTING * g.unit else DOUBTFUL
        )
        standing = max(grounded, HOLDS if g.furniture else DOUBTFUL)
        return min(standing, at_least(cover, 0.3, 0.01), clear_if(not (g.fixture or g.trim or g.built_in)))
    on_top, on_tier = surfaces(g, h, cover, covered)
    at_top = at_table_top(g, h, cover)
    # The boxes of two pillows run into each other, and still the higher one lies on the lower.
    heaped = loose and g.label == h.label and cover >= SUPPORTED and g.level > h.level and g.bottom <= h.top
    level = max(on_top, on_tier, HOLDS if at_top or heaped else DOUBTFUL)
    # Something small that floats within a table's box, with nothing else to carry it, is on a shelf of the table.
    small = loose and not (g.bin or g.carried) and g.size <= 0.25 * h.size and cover >= 0.9
    if h.table and small and g.bottom < h.top and above_base > SHORT_LEGS * h.height + g.unit / 10:
        level = CLEAR

    # Where the boxes say "on", but something else is likelier.
    if g.fixture or g.trim or (g.built_in and on_top < CLEAR):
        level = min(level, HOLDS)
    # The keyboard on a desk is also within the box of the chair that is pushed under the desk.
    if g.on_table and (h.seat or not (on_top == CLEAR or at_top)):
        level = min(level, HOLDS)
    # A worktop lies between a drawer and the kettle, and a frame between one drawer and the next.
    if h.built_in and not h.table and (g.on_table or g.label == h.label):
        level = min(level, HOLDS)
    # A lamp within a sofa's box more likely stands behind it, and books within it on the shelf behind.
    if h.soft and ((g.bare and (g.top > h.top or g.over_table)) or g.table or g.shelved):
        level = min(level, HOLDS)
    # The fork in one drawer is not on the drawer beneath, nor a chair that lost its legs on its table.
    sunk = g.bottom - h.top < -0.03 * g.unit or (h.table and g.seat)
    if (h.container and g.contained) or (sunk and not loose):
        level = min(level, HOLDS)

    limp = loose and not (g.trim or g.hanger or g.container) and g.size <= 4 * h.size
    if h.hanger and limp:  # a towel on its rail
        held = at_most((abs(g.top - h.level) - h.height / 2) / g.unit, RESTING, NEARLY_RESTING)
        central = at_most(norm(g.centre - h.centre) - 0.1 * g.unit, 0.3 * h.length, 0.6 * h.length)
        level = max(level, min(held, central, at_most(gap / g.unit, 0.0, 0.1)))
    return level


@step
def pile_up(
    things: Records, starts: Ints, figures: Ints, pairs: Records, ons: Levels, supportings: Levels
) -> None:
    """Raise those two relations to HOLDS for all of a pile, and whatever carries its bottom.

    Four boxes in a stack are all on the pallet, but each is on only one box.
    """
    for landmark in range(len(things)):
        h = things[landmark]
        for item in range(starts[landmark], starts[landmark] if h.shell else starts[landmark + 1]):
            g = things[figures[item]]
            under = g.piled_on - 1 if pairs[item].cover > 0 and g.label != h.label else -1
            while under >= 0 and ons[item] < HOLDS:
                lower, reverse = (
                    item_of(starts, figures, under, landmark),
                    item_of(starts, figures, landmark, figures[item]),
                )
                if lower >= 0 and pairs[lower].rests >= HOLDS:
                    ons[item] = HOLDS
                    if reverse >= 0 and supportings[reverse] < HOLDS:
                        supportings[reverse] = HOLDS
                under = things[under].piled_on - 1


@step
def enclosure(g: Record, h: Record, cover: float) -> int:
    """The level at which the figure is within the landmark."""
    if g.space == MAP:
        one_floor = clear_if((g.region != 0 or h.region == 0) and g.label != h.label)
        return min(at_least(cover, 0.95, 0.5), at_most(g.area + 1e-9, 0.7 * h.area, h.area), one_floor)
    if g.space == IMAGE:
        return min(at_least(cover, 0.9, 0.5), only_if(g.size < h.size), HOLDS)
    ratio, measured = g.size / h.size, g.measured and h.measured
    within = min(
        at_least(cover, 0.8, 0.55), at_most(ratio, 0.85, 1.1), clear_if(not (g.furniture or g.fixture))
    )
    over_base = at_most(2 * (h.bottom - g.bottom) / g.unit, RESTING, NEARLY_RESTING)
    if h.container and not g.shell:  # it may stick out
        least = min(g.height, h.height)
        return (
            min(within, over_base, at_least(h.top - g.bottom, 0.5 * least, 0.2 * least))
            if measured
            else within
        )
    # Of a kind of thing that no list knows, only a box wholly within its box counts.
    known = (
        h.shell or h.furniture or h.fixture or h.tiered or h.table or h.bare or h.solid or h.vague or h.trim
    )
    whole = only_if(measured and g.top <= h.top and not (known or h.hanger or h.built_in or g.shell))
    return min(within, over_base, whole, at_least(cover, 0.98, 0.8), at_most(ratio, 0.6, 1.0))


@step
def _could_carry(g: Record, h: Record, gap: float) -> bool:
    """People mix up "on" and "in", and say "on" of what is fixed to a thing's side."""
    under = g.measured and h.measured and g.top < h.bottom - h.unit
    return bool(gap <= ADRIFT * scale(g, h) + (0.5 * h.unit if h.shell else 0.0) and not under)


@step
def on(g: Record, h: Record, p: Record) -> int:
    hung = (h.wall or h.ceiling) and p.gap <= 0.2 * h.unit
    return HOLDS if hung else false_unless(_could_carry(g, h, p.gap), int(p.rests))


@step
def supporting(g: Record, h: Record, p: Record) -> int:
    """The landmark is on or in the figure, or hangs on it if it is a wall."""
    level = DOUBTFUL if g.floor else int(p.carries)
    if g.wall and g.measured and h.measured:
        flat = h.width < 0.5 * g.unit and g.width < g.unit and abs(dot(g.axis, h.axis)) > 0.9
        off_floor = h.bottom > g.unit and p.covered > 0.3 and h.bottom < g.top and h.top > g.bottom
        level = min(at_most(p.gap / g.unit, 0.05, 0.4), clear_if(flat and off_floor))
    return false_unless(_could_carry(h, g, p.gap), level)


@step
def inside(g: Record, h: Record, p: Record) -> int:
    return false_unless(p.gap == 0 if g.space == MAP else _could_carry(g, h, p.gap), int(p.within))


@step
def _in_column(g: Record, h: Record, p: Record) -> int:
    """The figure is higher in a picture, and close by. What stands on the ground is only farther off."""
    offset, wide, tall = g.centre - h.centre, g.x1 - g.x0 + h.x1 - h.x0, g.y1 - g.y0 + h.y1 - h.y0
    plain = not (g.grounded or h.worn or g.label == h.label) and alike_in_size(g, h)
    in_line = at_most(2 * abs(offset.real), 0.6 * wide, 1.3 * wide)
    higher = at_least(2 * offset.imag, 0.85 * tall + 1e-9, 0.25 * tall + 1e-9)
    return min(in_line, higher, at_most(p.gap / scale(g, h), 1.6, 3.0), clear_if(plain))


@step
def _stacked(g: Record, h: Record, p: Record, upright: int) -> int:
    """The footprints lie over one another, and g's height over h's is right to the level given."""
    if not (g.measured and h.measured):
        return false_unless(p.gap <= scale(g, h), UNKNOWN if p.gap == 0 else DOUBTFUL)
    squarely = max(p.cover, p.covered) >= 0.4 and not (g.shell or h.shell)
    level = min(CLEAR if squarely else at_most(p.gap / scale(g, h), -1.0, ASKEW), upright)
    # Of things that lie on one table, people say "above" and "below" as of a page.
    return false_unless(
        g.top > h.bottom and (p.gap <= 2 * scale(g, h) or abs(lift(g, h)) < g.unit / 4), level
    )


@step
def above(g: Record, h: Record, p: Record) -> int:
    if g.space == IMAGE:
        return _in_column(g, h, p)
    if p.gap / scale(g, h) > ASKEW:
        return _stacked(g, h, p, DOUBTFUL)
    higher = min(at_least(rise(g, h) / g.unit, 0.1, -0.3), only_if(lift(g, h) > 0))
    return _stacked(g, h, p, min(higher, clear_if(p.rests < CLEAR and not g.furniture)))


@step
def below(g: Record, h: Record, p: Record) -> int:
    if g.space == IMAGE:
        return _in_column(h, g, p)
    if p.gap / scale(g, h) > ASKEW:
        return _stacked(h, g, p, DOUBTFUL)
    # A floating chair is a scan's doing, and a desk has a monitor on it rather than being below one.
    plain = not (h.furniture or ((g.furniture or g.table) and p.carries == CLEAR))
    lower = min(at_least(rise(h, g) / g.unit, -0.1, -0.3), only_if(lift(g, h) < 0), clear_if(plain))
    tucked = min(
        only_if(h.legged and p.rests < CLEAR and g.level < h.top),
        at_least((h.top - g.top) / g.unit, 0.2, -0.1),
        at_least(p.cover, 0.7, 0.3),
        clear_if(lift(g, h) < 0 and not g.seat and p.rests < HOLDS),
    )
    return _stacked(h, g, p, max(lower, tucked))
